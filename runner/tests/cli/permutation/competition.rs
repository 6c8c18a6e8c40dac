//! The puzzles of competitions, and the cubes' nets, against stickers in space.

use statewalk::{
    Rng,
    rand::{SeedableRng, seq::IndexedRandom},
};

use super::{counts, geometry::Shape, simulator::powers};
use crate::support::{Folder, data, run};

/// Each puzzle, the moves of its solutions, and the further moves of its scrambles.
const PUZZLES: [(&str, &str, &str); 5] = [
    ("4x4x4", "U D R L F B Uw Rw Fw", "Dw Lw Bw 3Rw 3Uw 3Bw x y z"),
    ("5x5x5", "U D R L F B Uw Dw Rw Lw Fw Bw", "3Rw 3Uw 3Fw 3Lw 4Dw x y z"),
    ("skewb", "R U L B", "x y z"),
    ("megaminx", "U F L BL BR R FR FL DL B DR D", "R++ R-- D++ D-- R++ D-- Rv Dv FLv Bv"),
    ("fto", "R L U D F B BR BL", "Uv Rv Lv BRv Bv"),
];

fn keys(name: &str) -> String {
    format!("permutation --set puzzle.definition={name} --memory-limit 300MiB")
}

fn scramble(rng: &mut Rng, families: &str, length: usize) -> String {
    let mut names = powers(families, "half-turn");
    names.retain(|name| !name.contains(['+', '-']) || name.ends_with(['+', '-']));
    Vec::from_iter((0..length).map(|_| names.choose(rng).unwrap().as_str())).join(" ")
}

#[test]
fn an_answer_solves_the_puzzle_as_the_scramble_left_it() {
    let rng = &mut Rng::seed_from_u64(1);
    for (name, turns, others) in PUZZLES {
        let (shape, all) = (Shape::named(name), format!("{turns} {others}"));
        let scrambles = Vec::from_iter((0..30).map(|it| scramble(rng, &all, 1 + it % 4)));
        let listed = (1..).zip(&scrambles).map(|(number, it)| format!("{number}. {it}\n"));
        let folder = Folder::new().with("in", String::from_iter(listed));
        let answers = folder.run(&format!("solve {} in", keys(name)), "").ok();
        assert_eq!(answers.lines().count(), scrambles.len(), "{name}");
        for (scramble, answer) in scrambles.iter().zip(answers.lines()) {
            let context = format!("{name}: {scramble}: {answer}");
            assert!(shape.is_solved(&shape.after(&format!("{scramble} {answer}"))), "{context}");
            assert!(answer.split_whitespace().count() <= scramble.split(' ').count(), "{context}");
            let mut families = answer.split_whitespace().map(|it| it.trim_end_matches(['2', '\'']));
            assert!(families.all(|it| turns.split(' ').any(|turn| turn == it)), "{context}");
        }
    }
}

/// A wrong piece or twist in any move, or pieces that should be identical, would change some order.
#[test]
fn a_sequence_solves_the_puzzle_after_as_many_repeats_as_in_space() {
    let rng = &mut Rng::seed_from_u64(2);
    for (name, turns, others) in PUZZLES {
        let (shape, all) = (Shape::named(name), format!("{turns} {others}"));
        let (mut scrambles, mut truth) = (String::new(), Vec::new());
        while truth.len() < 80 {
            let moves = scramble(rng, &all, 3);
            let mut repeats = shape.repeating(&moves).take(400);
            let Some(order) = repeats.position(|it| shape.is_solved(&it)).map(|it| it + 1) else {
                continue;
            };
            for part in [1, 2, 3, 5].into_iter().filter(|it| order % it == 0) {
                scrambles += &format!("{}. ({moves}){}\n", truth.len() + 1, order / part);
                truth.push(part == 1);
            }
        }
        let records =
            run(&format!("solve {} --max-cost 0 --json", keys(name)), &scrambles).records();
        let solved = Vec::from_iter(records.iter().map(|it| it["cost"] == 0));
        assert_eq!(solved, truth, "{name}:\n{scrambles}");
        assert!(records.iter().all(|it| it["status"] != "unsolvable"), "{name}");
    }
}

#[test]
fn the_skewb_has_the_published_layers() {
    let explored = run(&format!("explore {} --node-limit 3000", keys("skewb")), "").out;
    assert_eq!(counts(&explored)[..6], [1, 8, 48, 288, 1728, 10248]);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_first_layers_are_those_of_twsearchs_definitions() {
    for (name, file) in [("5x5x5", "5x5x5obtm"), ("megaminx", "megaminx"), ("fto", "FTO")] {
        let folder = Folder::new().with("d.tws", data(&format!("permutation/{file}.tws")));
        let [own, theirs] = [name, "d.tws"].map(|it| {
            counts(&folder.run(&format!("explore {} --node-limit 2000", keys(it)), "").out)
        });
        assert!(own.len() > 3 && own == theirs, "{name}: {own:?} {theirs:?}");
    }
}

/// The faces of the first net that `show` prints, in the order U R F D L B.
pub fn first_net(shown: &str, side: usize) -> String {
    let rows = Vec::from_iter(shown.lines().skip(3));
    let face = |(down, right): (usize, usize)| {
        let (top, left) = (down * (side + 1), right * (side + 1));
        let rows = &rows[top..top + side];
        rows.iter().flat_map(move |row| row.chars().step_by(2).skip(left).take(side))
    };
    [(0, 1), (1, 2), (1, 1), (2, 1), (1, 0), (1, 3)].into_iter().flat_map(face).collect()
}

#[test]
fn a_net_shows_the_cube_as_the_scramble_left_it() {
    let rng = &mut Rng::seed_from_u64(3);
    for (side, wide) in [(2, ""), (3, "Rw Uw"), (4, "Uw Rw Fw Dw 3Lw"), (5, "Uw Rw Bw 3Fw")] {
        let name = format!("{side}x{side}x{side}");
        for _ in 0..2 {
            let moves = scramble(rng, &format!("U D R L F B x y z {wide}"), 60);
            let shown = run(&format!("show {} --max-cost 0", keys(&name)), &moves).out;
            let faces = Shape::named(&name).after(&moves).into_iter().map(|it| &"URFDLB"[it..=it]);
            assert_eq!(first_net(&shown, side), String::from_iter(faces), "{moves}\n{shown}");
        }
    }
}

#[test]
fn seven_rows_are_one_scramble_of_the_megaminx() {
    let rng = &mut Rng::seed_from_u64(4);
    let mut row = |_| {
        let moves = ["R++ R--", "D++ D--"].repeat(5).into_iter().chain(["U U'"]);
        let mut one_of = |both: &'static str| *Vec::from_iter(both.split(' ')).choose(rng).unwrap();
        Vec::from_iter(moves.map(&mut one_of)).join(" ")
    };
    let rows = Vec::from_iter((0..14).map(&mut row));
    let undone = |rows: &[String]| format!("({})'\n", rows.join(" "));
    let answers = undone(&rows[..7]) + &undone(&rows[7..]);
    let verify = |text: String| {
        Folder::new().with("in", text).run(&format!("verify {} in -", keys("megaminx")), &answers)
    };
    let (first, second) = (rows[..7].join("\n"), rows[7..].join("\n"));
    for text in [
        rows.join("\n"),
        rows.join("\r\n\r\n  "),
        format!("Round one\n1. {first}\n2. {second}"),
        format!("{}\n{}", rows[..7].join(" "), rows[7..].join(" ")),
    ] {
        assert_eq!(verify(text).ok(), "valid 77\nvalid 77\n");
    }
    verify(rows[..8].join("\n")).names_fault(&["in:1", "here are 8 rows"]);
    verify(format!("{first} R++")).names_fault(&["in:7", "this row has 11"]);
    verify(format!("R+ {}", &first[4..])).names_fault(&["in:1", "`R+` is no move"]);
}

#[test]
fn moves_that_could_be_cut_in_two_ways_need_gaps() {
    for (name, moves) in [("fto", "U' BRU'"), ("megaminx", "U' FRU'"), ("4x4x4", "U' R2U2")] {
        run(&format!("solve {}", keys(name)), moves).names_fault(&["is no move"]);
    }
}
