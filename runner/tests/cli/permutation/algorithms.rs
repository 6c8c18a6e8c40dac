//! `analyse --slack` on the cube, against brute force in space.

use super::simulator::{Cube, Turn, powers};
use crate::support::run;

/// Whether a cuber would write `next` after `moves`: not the same face again, except to make a half
/// turn of two clockwise quarters, and opposite faces in the order of `families`.
fn may_follow(moves: &[&str], next: &str, families: &str, metric: &str) -> bool {
    let [.., last] = moves else { return true };
    let [own, other] = [next, last].map(|it| &it[..1]);
    if own == other {
        let is_second = moves.len() < 2 || moves[moves.len() - 2] != next;
        return metric == "quarter-turn" && next == own && *last == own && is_second;
    }
    let axis = |face| "UDRLFB".find(face).unwrap() / 2;
    axis(own) != axis(other) || families.find(other) < families.find(own)
}

/// All solutions of up to `most` moves, shortest first and then in the order of the moves.
fn solutions(scramble: &str, families: &str, metric: &str, most: usize) -> Vec<String> {
    let names = powers(families, metric);
    let turns = Vec::from_iter(names.iter().map(|name| (name.as_str(), Turn::named(name))));
    let (mut layer, mut solutions) = (vec![(Cube::after(scramble), Vec::new())], Vec::new());
    for _ in 0..most {
        for (cube, moves) in std::mem::take(&mut layer) {
            for (name, turn) in turns.iter().filter(|it| may_follow(&moves, it.0, families, metric))
            {
                let (cube, moves) = (cube.turned(turn), [&moves[..], &[*name]].concat());
                match cube.is_solved(3) {
                    true => solutions.push(moves.join(" ")),
                    false => layer.push((cube, moves)),
                }
            }
        }
    }
    solutions
}

#[test]
fn the_listed_algorithms_are_all_that_a_cuber_would_tell_apart() {
    for (scramble, families, metric, slack) in [
        ("R2 U2 R2 U2 R2 U2", "R U", "half-turn", 3),
        ("R2 L2 U2 D2", "U D R L", "half-turn", 1),
        ("R2 L2 U2 D2", "U D R L", "quarter-turn", 0),
    ] {
        let moves = Vec::from_iter(families.split(' ').map(|it| format!("'{it}'"))).join(",");
        let keys = format!("--set puzzle.moves=[{moves}] --set puzzle.metric={metric}");
        let analyse = format!("analyse cube {keys} --list 1000 --slack {slack} --json");
        let record = run(&analyse, scramble).records().remove(0);
        let most = record["cost"].as_u64().unwrap() as usize + slack;
        let truth = solutions(scramble, families, metric, most);
        assert!(truth.len() > 1, "{scramble}: {truth:?}");
        assert_eq!(record["solutions"], serde_json::json!(truth), "{scramble}");
        let lengths = Vec::from_iter(truth.iter().map(|it| it.split(' ').count()));
        assert_eq!(record["solution_costs"], serde_json::json!(lengths));
    }
}

#[test]
fn a_last_layer_case_is_listed_with_all_moves_in_little_memory() {
    let case = "F U R U' R' F'";
    let analyse = "analyse cube --set puzzle.goal=oll --list 100 --slack 1 --memory-limit 100MiB";
    let listed = run(analyse, case).ok();
    assert!(listed.lines().any(|it| it == "F R U R' U' F'") && listed.lines().count() > 2);
    for algorithm in listed.lines() {
        let Cube(stickers) = Cube::after(&format!("{case} {algorithm}"));
        let is_side_of_top = |it: usize| ![0, 3].contains(&(it / 9)) && it % 9 < 3;
        assert!((0..54).all(|it| is_side_of_top(it) || usize::from(stickers[it]) == it / 9));
    }
}
