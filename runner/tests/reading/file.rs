//! A random file beside the plain text of its instances, and the test that the two agree.

use statewalk::{
    Rng,
    plugin::{InputError, PuzzleSpec, Reading},
    rand::{
        RngExt, SeedableRng,
        seq::{IndexedRandom, SliceRandom},
    },
};

pub const TITLES: [&str; 12] = [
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

pub fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all.choose(rng).unwrap()
}

/// A file, and the plain text of each of its instances.
#[derive(Default)]
pub struct File {
    pub lines: Vec<String>,
    pub plain: Vec<String>,
}

impl File {
    pub fn maybe(&mut self, rng: &mut Rng, chance: f64, lines: &[&str]) {
        if rng.random_bool(chance) {
            self.lines.push(pick(rng, lines).to_owned());
        }
    }

    /// Instances as `spec` writes them, with `comment` lines, and spaces as one of `spaces`.
    pub fn of_samples(
        rng: &mut Rng,
        spec: &impl PuzzleSpec,
        comment: &str,
        spaces: &[&str],
    ) -> Self {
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

/// How a program writes a whole number: plainly, as pandas does, or as `numpy.savetxt` does.
pub fn spelling(rng: &mut Rng) -> fn(&str) -> String {
    let spellings: [fn(&str) -> String; 3] = [
        str::to_owned,
        |cell| cell.parse::<f64>().map_or(cell.to_owned(), |it| format!("{it:.1}")),
        |cell| {
            cell.parse::<f64>()
                .map_or(cell.to_owned(), |it| format!("{it:.3e}").replace('e', "e+0"))
        },
    ];
    spellings[rng.random_range(0..8_u32).saturating_sub(5) as usize]
}

/// `rows` as a list of lists, in one of the ways that JSON, Python and NumPy print it.
pub fn nested(rng: &mut Rng, rows: &[Vec<String>]) -> Vec<String> {
    let [open, between_cells, between_rows, close] = *[
        ["[[", ",", "],[", "]]"],
        ["[[", ", ", "],\n [", "]]"],
        ["[[", " ", "]\n [", "]]"],
        ["((", ", ", "), (", "))"],
        ["[(", ", ", "),\n (", ")]"],
        ["data = [\n  [", ", ", "],\n  [", "],\n]"],
    ]
    .choose(rng)
    .unwrap();
    let rows = Vec::from_iter(rows.iter().map(|row| row.join(between_cells))).join(between_rows);
    format!("{open}{rows}{close}").lines().map(str::to_owned).collect()
}

/// The number of files in each test.
pub fn rounds() -> u64 {
    std::env::var("STATEWALK_RANDOM_FILES").map_or(3000, |it| it.parse().unwrap())
}

/// Reads random files, whole and with a slip. None may be misread, and most must be read.
pub fn check<S: PuzzleSpec>(spec: &S, mut make: impl FnMut(&mut Rng) -> File) {
    let rounds = rounds();
    let read = |text: &str| -> Result<Vec<String>, InputError> {
        let reading: Reading<_> = spec.read(text)?.into();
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
        let expected = expected.unwrap_or_else(|error| panic!("{:?}: {error}", file.plain));
        let text = file.lines.join(end);
        let Ok(found) = read(&text) else { continue };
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
