//! Random positions, written in every form, read back as themselves.

use statewalk::{
    Rng,
    rand::{
        RngExt, SeedableRng,
        seq::{IndexedRandom, SliceRandom},
    },
};

use super::simulator::{Cube, sequence, undone};
use crate::support::{Folder, Ran};

const MOVES: &str = "U R F D L B M E S x y z u r Fw Dw Lv Bv 2U 2R 2F 2D 2L 2B";
const TITLES: [&str; 10] = [
    "My scrambles",
    "Scramble 3",
    "A hard one",
    "Superflip",
    "Plan B",
    "Ub",
    "Daily 2024-05-01",
    "avg of 5: 12.07",
    "No.;Time;Comment;Scramble;Date",
    "-----",
];
const SETS: [(&str, &str); 3] = [
    ("EDGES", "UF UR UB UL DF DR DB DL FR FL BR BL"),
    ("CORNERS", "URF UBR ULB UFL DFR DLF DBL DRB"),
    ("CENTERS", "U L F R B D"),
];

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all.choose(rng).unwrap()
}

fn as_moves(rng: &mut Rng, scramble: &str) -> String {
    let names = Vec::from_iter(scramble.split(' '));
    let (first, second) = names.split_at(names.len() / 2);
    let (first, second) = (first.join(" "), second.join(" "));
    let moves = match rng.random_range(0..9) {
        0 => names.join(pick(rng, &[",", ", ", "\t", ";", "  "])),
        1 => format!("{first} . {second}"),
        2 => format!("({})' {second}", undone(&first)),
        3 => format!("[{first}: {second}] {first}"),
        4 => format!(
            "({first}){} {} {second}",
            pick(rng, &["2", "x2", " * 2", "×2"]),
            undone(&first)
        ),
        5 => format!("^({}) {first}", undone(&second)),
        6 => scramble.replace('\'', pick(rng, &["3", "’"])),
        7 => format!("{first} /* a pair */ {second}"),
        _ => scramble.to_owned(),
    };
    let before = pick(
        rng,
        &[
            "",
            "",
            "7. ",
            "12) ",
            "3\t",
            "1. 5.31   ",
            "2. (1:04.07+) ",
            "4. DNF(9.50) ",
            "Ub: ",
            "F2L 1: ",
        ],
    );
    let after =
        pick(rng, &["", "", " (21f)", " (18f*)", "  @2024-05-01 12:00:00", " // nice", " # 3"]);
    format!("{before}{moves}{after}")
}

/// For each set, the piece in each slot and its orientation.
fn pieces(cube: &Cube) -> [Vec<(usize, usize)>; 3] {
    SETS.map(|(_, slots)| {
        let occupant = |slot: &str| {
            let shown = cube.faces_at(slot).repeat(2);
            slots.split(' ').enumerate().find_map(|(piece, name)| Some((piece, shown.find(name)?)))
        };
        slots.split(' ').map(|slot| occupant(slot).unwrap()).collect()
    })
}

fn as_block(rng: &mut Rng, cube: &Cube) -> String {
    let header = pick(rng, &["Scramble", "ScrambleState", "StartState", "CPOS"]);
    let mut text = format!("{header} ");
    for (orientations, ((name, _), set)) in [2, 3, 1].into_iter().zip(SETS.iter().zip(pieces(cube)))
    {
        if header == "CPOS" {
            let digit =
                |it: &(usize, usize)| char::from_digit((it.0 * orientations + it.1) as u32, 36);
            text.extend(set.iter().map(|it| digit(it).unwrap().to_ascii_uppercase()));
            continue;
        }
        let first = usize::from(header == "Scramble");
        let (numbers, turns): (Vec<_>, Vec<_>) =
            set.iter().map(|it| ((it.0 + first).to_string(), it.1.to_string())).unzip();
        text += &format!("\n{name}\n{}\n{}", numbers.join(" "), turns.join(" "));
    }
    if header == "CPOS" { text } else { text + "\nEnd" }
}

fn as_pattern(cube: &Cube) -> String {
    let orbit = |((name, _), set): (&(&str, &str), Vec<(usize, usize)>)| {
        let (numbers, turns): (Vec<_>, Vec<_>) = set.into_iter().unzip();
        format!(r#""{name}": {{"pieces": {numbers:?}, "orientation": {turns:?}}}"#)
    };
    format!("{{{}}}", Vec::from_iter(SETS.iter().zip(pieces(cube)).map(orbit)).join(",\n"))
}

/// With a `slip`, one sticker is left out, doubled, or given another colour.
fn as_stickers(rng: &mut Rng, cube: &Cube, slip: bool) -> String {
    let gap = pick(rng, &["", "", " ", ",", "\t"]);
    let alphabets = [
        "U R F D L B",
        "u r f d l b",
        "W R G Y O B",
        "y o g w r b",
        "0 1 2 3 4 5",
        "white red green yellow orange blue",
    ];
    let alphabet = pick(rng, &alphabets[..if gap.is_empty() { 5 } else { 6 }]);
    let symbols = Vec::from_iter(alphabet.split(' '));
    let mut stickers = cube.0.map(|face| symbols[usize::from(face)].to_owned());
    if slip {
        let place = rng.random_range(0..54);
        stickers[place] = match rng.random_range(0..3) {
            0 => String::new(),
            1 => [&*stickers[place]; 2].join(gap),
            _ => symbols[(usize::from(cube.0[place]) + rng.random_range(1..6)) % 6].to_owned(),
        };
    }
    let row = |face: usize, row: usize| stickers[9 * face + 3 * row..][..3].join(gap);
    let face = |face: usize| stickers[9 * face..][..9].join(gap);
    let rows = |face: usize| [0, 1, 2].map(|it| row(face, it)).join("\n");
    let mut order = [0, 1, 2, 3, 4, 5];
    match rng.random_range(0..7) {
        0 => stickers.join(gap),
        1 => order.map(face).join(" "),
        2 => order.map(face).join("\n"),
        3 => order.map(rows).join(pick(rng, &["\n", "\n\n"])),
        4 => {
            order.shuffle(rng);
            order.map(|it| format!("{}: {}", &"URFDLB"[it..=it], face(it))).join("\n")
        }
        5 => {
            order.shuffle(rng);
            let names = ["Up", "Right", "Front", "Down", "Left", "Back"];
            order.map(|it| format!("{}\n{}", names[it], rows(it))).join("\n")
        }
        _ => {
            let (between, border) = *[(gap, "\n"), (" | ", "\n+---+---+\n")].choose(rng).unwrap();
            let alone = |face| [0, 1, 2].map(|it| format!("      {}", row(face, it))).join("\n");
            let band = [0, 1, 2].map(|it| [4, 2, 1, 5].map(|face| row(face, it)).join(between));
            [alone(0), band.join("\n"), alone(3)].join(border)
        }
    }
}

/// An instance is the position that was meant if the inverse of its scramble solves it.
fn verify(text: &str, scrambles: &[String]) -> Ran {
    let answers = Vec::from_iter(scrambles.iter().map(|it| undone(it))).join("\n");
    Folder::new().with("in", text).run("verify cube in -", &answers)
}

fn scrambles(rng: &mut Rng, count: usize) -> Vec<String> {
    // A short scramble leaves rows of one colour, and a long one leaves none.
    let mut scramble = |most| format!("{} {}", sequence(rng, "R U", 1), sequence(rng, MOVES, most));
    (0..count).map(|index| scramble(if index % 2 == 0 { 3 } else { 30 })).collect()
}

#[test]
fn every_form_reads_back_with_and_without_titles() {
    for seed in 0..20 {
        let rng = &mut Rng::seed_from_u64(seed);
        let (scrambles, mut lines) = (scrambles(rng, 100), Vec::new());
        for scramble in &scrambles {
            if seed % 2 == 1 && rng.random() {
                lines.push(pick(rng, &TITLES).to_owned());
            }
            let cube = Cube::after(scramble);
            lines.push(match rng.random_range(0..8) {
                _ if seed == 0 => as_pattern(&cube),
                0 => format!("ScrambleAlg one\n{}\nEnd", scramble.replacen(' ', "\n", 1)),
                1 => as_block(rng, &cube),
                2..5 => as_moves(rng, scramble),
                _ => as_stickers(rng, &cube, false),
            });
        }
        let text = lines.join("\n").replace('\n', pick(rng, &["\n", "\r\n"]));
        let ran = verify(&text, &scrambles);
        assert_eq!(ran.code, 0, "{text}\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn stickers_with_a_slip_are_refused_and_never_read_as_moves() {
    let rng = &mut Rng::seed_from_u64(0);
    for scramble in scrambles(rng, 150) {
        let title = if rng.random() { pick(rng, &TITLES) } else { "" };
        let text = format!("{title}\n{}", as_stickers(rng, &Cube::after(&scramble), true));
        let ran = verify(&text, &[scramble]);
        assert!(
            ran.code == 2 && ran.out.is_empty() && ran.err.contains("stickers"),
            "{text}\n{ran:?}"
        );
    }
}
