//! Boards, in every form of the shared reader.

use statewalk::{
    Rng,
    puzzles::*,
    rand::{
        RngExt,
        seq::{IndexedRandom, SliceRandom},
    },
};

use crate::file::{File, TITLES, check, nested, pick, spelling};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Rows,
    OneLine,
    Semicolons,
    List,
    Quoted,
    /// A spreadsheet's table that begins in the second column.
    Indented,
    DoubleSpaced,
}

/// Boards in one style. `cells` gives those of a board of so many rows and columns.
fn boards(
    rng: &mut Rng,
    sides: &[usize],
    cells: impl Fn(&mut Rng, [usize; 2]) -> Vec<String>,
) -> File {
    use Form::*;
    let (mut file, count) = (File::default(), rng.random_range(1..5));
    let forms = [Rows, Rows, Rows, OneLine, Semicolons, List, Quoted, Indented, DoubleSpaced];
    let (form, header) = (*forms.choose(rng).unwrap(), rng.random_range(0..6));
    let (separator, spell) =
        (pick(rng, &["", "", " ", " ", ",", ", ", ";", "\t", " | "]), spelling(rng));
    let title_chance = *[0.0, 0.0, 0.5, 1.0].choose(rng).unwrap();
    file.maybe(rng, 0.3, &TITLES);
    file.maybe(rng, 0.3, &[&count.to_string()]);
    for _ in 0..count {
        let height = *sides.choose(rng).unwrap();
        let is_square = form == OneLine || header == 0 || rng.random_bool(0.7);
        let width = if is_square { height } else { *sides.choose(rng).unwrap() };
        let cells = cells(rng, [height, width]);
        let rows = Vec::from_iter(
            cells.chunks(width).map(|row| Vec::from_iter(row.iter().map(|it| spell(it)))),
        );
        let plain = Vec::from_iter(cells.chunks(width).map(|row| row.join(" "))).join("\n");
        file.plain.push(format!("{width}x{height}\n{plain}"));

        file.maybe(rng, title_chance, &TITLES);
        file.maybe(rng, 0.2, &["# a comment", "// 1 2 3"]);
        let headers =
            [height.to_string(), format!("{height} {width}"), format!("{width}x{height}")];
        file.lines.extend(headers.get(header).filter(|_| form != Semicolons).cloned());
        let is_packable = rows.iter().flatten().all(|cell| cell.len() == 1);
        let separator = if separator.is_empty() && !is_packable { " " } else { separator };
        let joined = |separator| Vec::from_iter(rows.iter().map(|row| row.join(separator)));
        file.lines.extend(match form {
            Rows => joined(separator),
            OneLine => vec![rows.concat().join(separator)],
            Semicolons => vec![joined(" ").join("; ")],
            List => nested(rng, &rows),
            Quoted => joined("\",\"").iter().map(|row| format!("\"{row}\"")).collect(),
            Indented => joined(",").iter().map(|row| format!(",{row},,")).collect(),
            DoubleSpaced => {
                joined(separator).into_iter().flat_map(|it| [it, String::new()]).collect()
            }
        });
        let may_touch = header < 3 || matches!(form, OneLine | Semicolons | List);
        file.maybe(rng, if may_touch { 0.5 } else { 1.0 }, &[""]);
    }
    file.maybe(rng, if header < 2 { 0.5 } else { 0.0 }, &["0"]);
    file
}

/// Cells from one of the `alphabets`, which is the same for a whole file.
fn of_symbols(rng: &mut Rng, sides: &[usize], alphabets: &[&str]) -> File {
    let alphabet: Vec<&str> = pick(rng, alphabets).split(' ').collect();
    boards(rng, sides, |rng, [height, width]| {
        (0..height * width).map(|_| pick(rng, &alphabet).to_owned()).collect()
    })
}

#[test]
fn flood_it() {
    let alphabets = ["0 1 2", "1 2 3 4 5 6", "r g b y", "A B C D", "red green blue", "8 9 10 11"];
    check(&floodit::FloodItSpec::default(), |rng| of_symbols(rng, &[3, 4, 5, 6, 9], &alphabets));
}

#[test]
fn lights_out() {
    let alphabets = ["0 1", "0 1", "b w", "on off"];
    check(&lights_out::LightsOutSpec::default(), |rng| of_symbols(rng, &[3, 4, 5, 7], &alphabets));
}

#[test]
fn inverso() {
    check(&inverso::InversoSpec::default(), |rng| of_symbols(rng, &[3], &["b w", "B W"]));
}

#[test]
fn samegame() {
    check(&samegame::SameGameSpec::default(), |rng| {
        let alphabet =
            Vec::from_iter(pick(rng, &["0 1 2 3 4", "1 2 3", "r g b y", "A B C D"]).split(' '));
        let empty = pick(rng, &[".", "-1"]);
        boards(rng, &[3, 4, 5, 6, 9], |rng, [height, width]| {
            let tops =
                Vec::from_iter((0..width).map(|_| rng.random_range(0..6_u32).saturating_sub(3)));
            let is_empty = |cell: usize| cell / width < tops[cell % width] as usize;
            let cell = |cell| if is_empty(cell) { empty } else { pick(rng, &alphabet) }.to_owned();
            (0..height * width).map(cell).collect()
        })
    });
}

#[test]
fn tiles() {
    let spec: tiles::TilesSpec = serde_json::from_str(r#"{ "goal": "blank-first" }"#).unwrap();
    check(&spec, |rng| {
        let blank = pick(rng, &["0", "0", "-1", "_", "highest"]);
        boards(rng, &[3, 4, 5], |rng, [height, width]| {
            let blank = blank.replace("highest", &(height * width).to_string());
            let mut tiles =
                Vec::from_iter((1..height * width).map(|it| it.to_string()).chain([blank]));
            tiles.shuffle(rng);
            tiles
        })
    });
}
