//! The scramble and then the answer must solve a real puzzle, however that is held.

use std::collections::HashSet;

use statewalk::{
    Rng,
    rand::{RngExt, SeedableRng},
};

use super::{
    POCKET, costs,
    simulator::{Cube, Turn, powers, sequence, undone},
};
use crate::support::{Folder, run};

const FACES: &str = "U R F D L B";
const ROTATIONS: &str = "x y z";
const METRICS: [&str; 2] = ["half-turn", "quarter-turn"];
const LIMITS: &str = "--memory-limit 200MiB";

fn all_moves(side: usize) -> String {
    let inner = if side == 3 { "M E S u r f d l b Uw Rw Fw Dw Lw Bw" } else { "" };
    format!("{FACES} {ROTATIONS} {inner}")
}

fn keys(side: usize, moves: &str, metric: &str) -> String {
    let moves = Vec::from_iter(moves.split_whitespace().map(|it| format!("'{it}'"))).join(",");
    let definition = format!("--set puzzle.definition={side}x{side}x{side}");
    format!("permutation {definition} --set puzzle.metric={metric} --set puzzle.moves=[{moves}]")
}

/// The fewest of `turns` that solve `start`, by breadth-first search, if that is at most `most`.
fn distance(start: Cube, side: usize, turns: &[Turn], most: usize) -> Option<usize> {
    let (mut seen, mut layer) = (HashSet::from([start]), vec![start]);
    for depth in 0..=most {
        if layer.iter().any(|cube| cube.is_solved(side)) {
            return Some(depth);
        }
        if depth == most || layer.is_empty() {
            break;
        }
        let next = layer.iter().flat_map(|cube| turns.iter().map(|turn| cube.turned(turn)));
        layer = next.filter(|&cube| seen.insert(cube)).collect();
    }
    None
}

/// Holds each answer against the simulator, and counts the scrambles that have none. Brute force
/// looks for a shorter answer up to `depth` moves.
fn check_answers(
    (side, moves, metric): (usize, &str, &str),
    strategy: &str,
    scrambles: &[String],
    depth: usize,
) -> usize {
    let names = powers(if moves.is_empty() { FACES } else { moves }, metric);
    let turns = Vec::from_iter(names.iter().map(|name| Turn::named(name)));
    let (keys, folder) =
        (keys(side, moves, metric), Folder::new().with("in", scrambles.join("\n")));
    let ran = folder.run(&format!("solve {keys} in --json {LIMITS} {strategy}"), "");
    assert_eq!(ran.records().len(), scrambles.len(), "{keys} {ran:?}");
    let mut unsolvable = 0;
    for (scramble, record) in scrambles.iter().zip(ran.records()) {
        let (start, context) =
            (Cube::after(scramble), format!("{keys} {strategy}: {scramble}: {record}"));
        if record["status"] == "unsolvable" {
            assert_eq!(distance(start, side, &turns, depth), None, "{context}");
            unsolvable += 1;
            continue;
        }
        assert_eq!(record["status"], "optimal", "{context}");
        let answer: Vec<String> = serde_json::from_value(record["moves"].clone()).unwrap();
        assert!(answer.iter().all(|name| names.contains(name)), "{context}");
        assert!(
            Cube::after(&format!("{scramble} {}", answer.join(" "))).is_solved(side),
            "{context}"
        );
        if let Some(shorter) = answer.len().checked_sub(1) {
            assert_eq!(distance(start, side, &turns, shorter.min(depth)), None, "{context}");
        }
    }
    unsolvable
}

#[test]
fn answers_with_the_default_moves_solve_a_real_cube() {
    let rng = &mut Rng::seed_from_u64(1);
    for side in [2, 3] {
        for metric in METRICS {
            let most = if (side, metric) == (3, "quarter-turn") { 3 } else { 5 };
            let scrambles = Vec::from_iter((0..40).map(|_| sequence(rng, &all_moves(side), most)));
            assert_eq!(check_answers((side, "", metric), "", &scrambles, 3), 0);
        }
    }
}

#[test]
fn answers_with_chosen_moves_solve_a_real_cube() {
    let choices = [
        (3, "U M"),
        (3, "R U"),
        (3, "R r U M"),
        (3, "R L M U"),
        (3, "M E S"),
        (3, "U R F D L B M E S"),
        (3, "Uw Rw Fw"),
        (3, "R x y"),
        (2, "U R F"),
        (2, "U D R"),
        (2, "L D"),
        (2, "U R F D L B"),
    ];
    let strategies = [
        "",
        "--set engine.kind=a-star",
        "--set engine.kind=bidirectional --set heuristic.kind=zero",
        "--set heuristic.kind=abstraction --set heuristic.memory=64KiB",
    ];
    let rng = &mut Rng::seed_from_u64(2);
    for (side, moves) in choices {
        for (metric, most) in METRICS.into_iter().zip([5, 3]) {
            for strategy in strategies {
                // The cube is picked up in any way, and then scrambled with the moves in use.
                let scramble =
                    |_| [(ROTATIONS, 2), (moves, most)].map(|(it, most)| sequence(rng, it, most));
                let scrambles = Vec::from_iter((0..6).map(scramble).map(|it| it.join(" ")));
                assert_eq!(
                    check_answers((side, moves, metric), strategy, &scrambles, 3),
                    0,
                    "{moves}"
                );
            }
        }
    }
}

#[test]
fn a_cube_is_unsolvable_only_if_no_sequence_of_the_moves_solves_it() {
    let rng = &mut Rng::seed_from_u64(3);
    // These groups are small enough to search whole.
    for (side, moves) in [(3, "M E S"), (3, "R L M"), (3, "U2 M2 R2"), (2, "U D"), (2, "R2 L2 U2")]
    {
        let mut scrambles = Vec::from_iter((0..20).map(|_| sequence(rng, &all_moves(side), 2)));
        let families = format!("{moves} {ROTATIONS}");
        scrambles.extend((0..30).map(|_| sequence(rng, &families, 6)));
        for metric in METRICS {
            let unsolvable = check_answers((side, moves, metric), "", &scrambles, usize::MAX);
            assert!((1..scrambles.len()).contains(&unsolvable), "{moves}: {unsolvable}");
        }
    }
}

#[test]
fn verify_accepts_just_what_solves_a_real_cube() {
    let rng = &mut Rng::seed_from_u64(4);
    for (side, moves) in [(2, ""), (3, ""), (3, "U M"), (3, "R r U M"), (2, "U R")] {
        let families = if moves.is_empty() { all_moves(side) } else { moves.to_owned() };
        let pair = |_| {
            let (turns, regrip) = (sequence(rng, &families, 8), sequence(rng, ROTATIONS, 2));
            let slip = if rng.random() { sequence(rng, &families, 1) } else { String::new() };
            let [first, last] = [(); 2].map(|()| sequence(rng, ROTATIONS, 2));
            let answer = format!("{regrip} {} {slip} {} {last}", undone(&regrip), undone(&turns));
            (format!("{first} {turns}"), answer)
        };
        let (scrambles, answers): (Vec<_>, Vec<_>) = (0..100).map(pair).unzip();
        let folder = Folder::new().with("in", scrambles.join("\n"));
        for metric in METRICS {
            let verify = format!("verify {} in - --json", keys(side, moves, metric));
            let verdicts = folder.run(&verify, &answers.join("\n")).records();
            assert_eq!(verdicts.len(), answers.len());
            for ((scramble, answer), verdict) in scrambles.iter().zip(&answers).zip(verdicts) {
                let is_solved = Cube::after(&format!("{scramble} {answer}")).is_solved(side);
                let cost = |name: &str| {
                    let layers = match &name[..1] {
                        "x" | "y" | "z" => 0,
                        "M" | "E" | "S" if moves.is_empty() => 2,
                        _ => 1,
                    };
                    layers * if name.ends_with('2') && metric == "quarter-turn" { 2 } else { 1 }
                };
                let cost = is_solved.then(|| answer.split_whitespace().map(cost).sum());
                assert_eq!(
                    verdict["cost"].as_u64(),
                    cost,
                    "{verify}: {scramble}: {answer}: {verdict}"
                );
            }
        }
    }
}

#[test]
fn slices_carry_the_centres_and_a_rotation_is_no_move() {
    let folder = Folder::new().with("wide", "r U R'");
    let slices = "M U\nM2 U M2 U M' U2 M2 U2 M' U2";
    assert_eq!(costs(&folder, "solve cube --set puzzle.moves=['U','M']", slices), [2, 9]);
    assert_eq!(folder.run("verify cube wide -", "R U' r'").ok(), "valid 3\n");
    let refused = folder.run("verify cube wide - --set puzzle.moves=['R','U']", "R U' r'");
    assert!(refused.out.contains("not among the moves in use"), "{refused:?}");
    assert_eq!(costs(&folder, &format!("solve {POCKET}"), "R L'\nR L\nU D' R"), [0, 1, 1]);
    let fixed = format!("solve {POCKET} --set puzzle.moves=['U','R','F']");
    assert_eq!(costs(&folder, &fixed, "F U' R2 D y"), [4]);
}

#[test]
fn the_pyraminx_is_solved_however_it_is_held() {
    // After `Uv`, the corner that was on the right is on the left.
    let answers = run("solve permutation --set puzzle.definition=pyraminx", "R Uv\nLv u\nBv Rv' y");
    assert_eq!(answers.ok(), "L'\nu'\n\n");
}

#[test]
fn face_turns_search_the_cube_without_its_centres() {
    assert!(run("solve cube", "M x").err.contains("20 pieces, 18 moves, 48 symmetries"));
}

#[test]
fn the_laws_hold_with_several_goals() {
    for (side, moves) in [(3, "M E S"), (3, "R L M U"), (2, "U D R"), (2, FACES)] {
        run(&format!("check {} --node-limit 300", keys(side, moves, "half-turn")), "").ok();
    }
}

#[test]
fn a_users_definition_has_just_the_goal_that_it_gives() {
    let swaps =
        "Set P 4 1\nMove A\nP\n2 1 3 4\nEnd\nMove B\nP\n1 3 2 4\nEnd\nMove C\nP\n1 2 4 3\nEnd";
    for rotation in ["x", "y2", "z'", "UF_v"] {
        let folder = Folder::new()
            .with("d.tws", format!("{swaps}\nMove {rotation}\nP\n4 3 2 1\nEnd"))
            .with("in", "A\n".repeat(2));
        let keys = "permutation --set puzzle.definition=d.tws";
        let reversed = format!("Scramble s\nP\n4 3 2 1\nEnd\n{rotation}");
        assert_eq!(costs(&folder, &format!("solve {keys}"), &reversed), [6, 6]);
        let answers = format!("{rotation} C {rotation}\nA {rotation}");
        let verdicts = folder.run(&format!("verify {keys} in -"), &answers).out;
        assert!(
            verdicts.starts_with("valid 1\ninvalid") && verdicts.contains("must cancel"),
            "{verdicts}"
        );
    }
}
