//! Random files of every puzzle read back as their instances, or give an error.

use statewalk::{
    Rng,
    plugin::{
        InputError, PuzzleSpec,
        input::{Reading, Source},
    },
    puzzles::*,
    rand::{
        RngExt, SeedableRng,
        seq::{IndexedRandom, SliceRandom},
    },
};

const TITLES: [&str; 12] = [
    "My boards",
    "Level 7",
    "Puzzle #12 (hard)",
    "Test",
    "easy",
    "board 3:",
    "Case 10",
    "Größe egal",
    "a really long title that goes on for more than forty characters",
    "Daily 2024-05-01",
    "red and green apples, from the garden",
    "Round 2, table 4",
];

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all.choose(rng).unwrap()
}

/// A file, and the plain text of each of its instances.
#[derive(Default)]
struct File {
    lines: Vec<String>,
    plain: Vec<String>,
}

impl File {
    fn maybe(&mut self, rng: &mut Rng, chance: f64, lines: &[&str]) {
        if rng.random_bool(chance) {
            self.lines.push(pick(rng, lines).to_owned());
        }
    }

    /// Boards from so many `cells`, in one style.
    fn of_grids(rng: &mut Rng, sides: &[usize], cells: fn(&mut Rng, usize) -> Vec<String>) -> Self {
        let (mut file, count) = (Self::default(), rng.random_range(1..5));
        let (header, is_one_line) = (rng.random_range(0..6), rng.random_bool(0.2));
        let separator = pick(rng, &["", "", " ", " ", ",", ", ", ";", "\t", " | "]);
        let title_chance = *[0.0, 0.0, 0.5, 1.0].choose(rng).unwrap();
        file.maybe(rng, 0.3, &TITLES);
        file.maybe(rng, 0.3, &[&count.to_string()]);
        for _ in 0..count {
            let height = *sides.choose(rng).unwrap();
            let is_square = is_one_line || header == 0 || rng.random_bool(0.7);
            let width = if is_square { height } else { *sides.choose(rng).unwrap() };
            let cells = cells(rng, height * width);
            let is_packable = cells.iter().all(|cell| cell.len() == 1);
            let separator = if separator.is_empty() && !is_packable { " " } else { separator };
            let rows = |width, separator| cells.chunks(width).map(move |row| row.join(separator));
            let rows_apart = rows(width, " ").collect::<Vec<_>>().join("\n");
            file.plain.push(format!("{width}x{height}\n{rows_apart}"));

            file.maybe(rng, title_chance, &TITLES);
            file.maybe(rng, 0.2, &["# a comment", "// 1 2 3"]);
            let headers =
                [height.to_string(), format!("{height} {width}"), format!("{width}x{height}")];
            file.lines.extend(headers.get(header).cloned());
            file.lines.extend(rows(if is_one_line { cells.len() } else { width }, separator));
            file.maybe(rng, if header < 3 || is_one_line { 0.5 } else { 1.0 }, &[""]);
        }
        file.maybe(rng, if header < 2 { 0.5 } else { 0.0 }, &["0"]);
        file
    }

    /// Instances as `spec` writes them, with `comment` lines, and spaces as one of `spaces`.
    fn of_samples(rng: &mut Rng, spec: &impl PuzzleSpec, comment: &str, spaces: &[&str]) -> Self {
        let (mut file, space) = (Self::default(), pick(rng, spaces));
        for _ in 0..rng.random_range(1..5) {
            let plain = spec.write(&spec.sample(rng).unwrap()).unwrap();
            file.maybe(
                rng,
                if file.plain.is_empty() || comment == ";" { 0.6 } else { 0.0 },
                &TITLES,
            );
            file.maybe(rng, 0.3, &[&format!("{comment} a comment")]);
            file.lines.extend(plain.lines().map(|line| line.replace(' ', space)));
            file.plain.push(plain);
        }
        file
    }

    /// The lines, with a slip of the hand in one that is not blank.
    fn damaged(&self, rng: &mut Rng) -> Vec<String> {
        let mut lines = self.lines.clone();
        let mut filled: Vec<_> = lines.iter_mut().filter(|line| !line.is_empty()).collect();
        filled.shuffle(rng);
        let line = &mut *filled[0];
        let places: Vec<usize> = line.char_indices().map(|(place, _)| place).collect();
        let place = *places.choose(rng).unwrap();
        let slip = pick(rng, &["x", "O", "?", "7", " ", ",", ".", "-", "é"]);
        match rng.random_range(0..5) {
            0 if places.len() > 1 => _ = line.remove(place),
            1 => line.insert_str(place, slip),
            2 => {
                line.remove(place);
                line.insert_str(place, slip);
            }
            3 => line.insert_str(0, pick(rng, &["row ", "Board 1: ", "oops"])),
            _ => line.push_str(pick(rng, &[" hard one", " ok", "?"])),
        }
        lines
    }
}

fn symbols(rng: &mut Rng, count: usize, alphabets: &[&str]) -> Vec<String> {
    let alphabet: Vec<&str> = pick(rng, alphabets).split(' ').collect();
    (0..count).map(|_| pick(rng, &alphabet).to_owned()).collect()
}

fn check<S: PuzzleSpec>(spec: &S, mut make: impl FnMut(&mut Rng) -> File) {
    let rounds = std::env::var("STATEWALK_RANDOM_FILES").map_or(3000, |it| it.parse().unwrap());
    let read = |text: &str| -> Result<Vec<String>, InputError> {
        let reading: Reading<_> = spec.read_source(&mut Source::new(text.as_bytes()))?;
        // A Sokoban level is written after its name.
        let unnamed = |text: String| {
            text.lines().skip_while(|it| it.starts_with(';')).collect::<Vec<_>>().join("/")
        };
        Ok(reading.into_instances()?.iter().map(|it| unnamed(spec.write(it).unwrap())).collect())
    };
    let (mut understood, mut faults) = (0, Vec::new());
    for seed in 0..rounds {
        let rng = &mut Rng::seed_from_u64(seed);
        let (file, end) = (make(rng), pick(rng, &["\n", "\r\n", "\r"]));
        let expected: Result<Vec<_>, _> = file.plain.iter().map(|plain| read(plain)).collect();
        let text = file.lines.join(end);
        let (Ok(expected), Ok(found)) = (expected, read(&text)) else { continue };
        // Short lines are one grid by the manual, and a note names the other reading.
        let remarks = spec.read_source(&mut Source::new(text.as_bytes())).unwrap().remarks();
        if remarks.iter().any(|(_, remark)| remark.contains("are read as one")) {
            continue;
        }
        understood += 1;
        if found != expected.concat() {
            faults.push(format!("misread: {text:?} as {found:?}"));
        }
        let damaged = file.damaged(rng);
        // A slip can turn an instance of one letter into a blank row.
        let blank = |lines: &[String]| {
            lines.iter().filter(|it| it.trim_matches([' ', ',']).is_empty()).count()
        };
        if blank(&damaged) > blank(&file.lines) {
            continue;
        }
        let damaged = damaged.join(end);
        // The commands refuse a file without any instance.
        if read(&damaged).is_ok_and(|left| (1..found.len()).contains(&left.len())) {
            faults.push(format!("lost: {damaged:?} from {text:?}"));
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
    assert!(understood > rounds * 3 / 4, "only {understood} of {rounds} files were read");
}

#[test]
fn flood_it() {
    let alphabets = |rng: &mut Rng, count| {
        symbols(rng, count, &["0 1 2", "1 2 3 4 5 6", "r g b y", "A B C D", "red green blue"])
    };
    check(&floodit::FloodItSpec::default(), |rng| File::of_grids(rng, &[3, 4, 5, 6, 9], alphabets));
}

#[test]
fn lights_out() {
    let alphabets = |rng: &mut Rng, count| symbols(rng, count, &["0 1", "0 1", "b w", "on off"]);
    check(&lights_out::LightsOutSpec::default(), |rng| {
        File::of_grids(rng, &[3, 4, 5, 7], alphabets)
    });
}

#[test]
fn inverso() {
    let letters = |rng: &mut Rng, count| symbols(rng, count, &["b w", "B W"]);
    check(&inverso::InversoSpec::default(), |rng| File::of_grids(rng, &[3], letters));
}

#[test]
fn tiles() {
    let shuffled = |rng: &mut Rng, count| {
        let mut tiles: Vec<String> = (0..count).map(|tile: usize| tile.to_string()).collect();
        tiles.shuffle(rng);
        tiles
    };
    check(&tiles::TilesSpec::default(), |rng| File::of_grids(rng, &[3, 4, 5], shuffled));
}

#[test]
fn sokoban() {
    let spec = sokoban::SokobanSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, ";", &[" ", "-", "_"]));
}

#[test]
fn graph() {
    let spec = graph::GraphSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "c", &[" ", "\t", ",", ";"]));
}

#[test]
fn hanoi() {
    let spec = hanoi::HanoiSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" "]));
}

#[test]
fn permutation() {
    let spec = permutation::PermutationSpec::default();
    // One move beside a remark is a title, so these scrambles are longer than the samples.
    check(&spec, |rng| {
        let (mut file, space) = (File::default(), pick(rng, &[" ", "\t", ", ", ";"]));
        for _ in 0..rng.random_range(1..5) {
            let plain = spec.write(&spec.generate(rng).unwrap()).unwrap();
            file.maybe(rng, 0.5, &TITLES);
            file.lines.push(plain.trim().replace(' ', space));
            file.plain.push(plain);
        }
        file
    });
}

#[test]
fn samegame() {
    let alphabets =
        |rng: &mut Rng, count| symbols(rng, count, &["0 1 2 3 4", "1 2 3", "r g b y", "A B C D"]);
    check(&samegame::SameGameSpec::default(), |rng| {
        File::of_grids(rng, &[3, 4, 5, 6, 9], alphabets)
    });
}

#[test]
fn tsptw() {
    let spec = tsptw::TsptwSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" ", "\t", ",", ";"]));
}

#[test]
fn pancake() {
    let spec = pancake::PancakeSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" ", "\t", ",", "; "]));
}

#[test]
fn grid() {
    let spec = grid::GridSpec::default();
    check(&spec, |rng| File::of_samples(rng, &spec, "#", &[" ", "\t", ": "]));
}
