//! Random positions, which no exact search reaches, against stickers in space.

use std::collections::HashMap;

use serde_json::Value;

use super::{geometry::Shape, simulator::Cube};
use crate::support::{Folder, run};

const STAGES: &str = "--set engine.kind=subgroup-chain --set engine.grow=false";

fn answers(records: &[Value]) -> Vec<String> {
    records.iter().map(|it| super::answer(it).unwrap_or_else(|| panic!("{it}"))).collect()
}

#[test]
fn a_random_cube_is_solved_in_few_moves_with_the_moves_in_use() {
    let cases = [
        ("", "UDRLFB", 23),
        ("--set puzzle.metric=quarter-turn", "UDRLFB", 33),
        (r#"--set puzzle.moves=["R","U","F"]"#, "RUF", 30),
    ];
    for (keys, faces, most) in cases {
        let scrambles = run(&format!("generate cube --count 3 {keys}"), "").ok();
        let limits = "--set engine.table_mib=12 --node-limit 400000";
        let records =
            run(&format!("solve cube --json {keys} {STAGES} {limits}"), &scrambles).records();
        assert_eq!(records.len(), 3);
        for (scramble, answer) in scrambles.lines().zip(answers(&records)) {
            assert!(
                Cube::after(&format!("{scramble} {answer}")).is_solved(3),
                "{scramble}: {answer}"
            );
            assert!(answer.split(' ').count() <= most, "{keys}: {answer}");
            assert!(answer.split(' ').all(|it| faces.contains(&it[..1])), "{keys}: {answer}");
            assert!(!keys.contains("quarter") || !answer.contains('2'), "{answer}");
        }
    }
}

#[test]
fn the_default_config_answers_a_random_position_of_each_competition_puzzle() {
    for name in ["4x4x4", "5x5x5", "skewb", "megaminx", "fto"] {
        let keys = format!("permutation --set puzzle.definition={name}");
        let scramble = run(&format!("generate {keys} --set puzzle.length=150"), "").ok();
        let limits = "--set limits.soft_time=0s --memory-limit 400MiB";
        let answer = run(&format!("solve {keys} {limits}"), &scramble).ok();
        let shape = Shape::named(name);
        assert!(shape.is_solved(&shape.after(&format!("{scramble} {answer}"))), "{name}: {answer}");
    }
}

#[test]
fn stages_shorten_a_solution_with_identical_pieces_and_where_no_move_can_be_dropped() {
    for name in ["fto", "topspin"] {
        let keys = format!("permutation --set puzzle.definition={name}");
        let scramble = run(&format!("generate {keys} --set puzzle.length=150"), "").ok();
        let cost = |engine: &str| {
            let record =
                run(&format!("solve {keys} --json {engine}"), &scramble).records().remove(0);
            if name == "fto" {
                let (shape, answer) = (Shape::named(name), super::answer(&record).unwrap());
                assert!(shape.is_solved(&shape.after(&format!("{scramble} {answer}"))), "{answer}");
            }
            record["cost"].as_u64().unwrap()
        };
        let in_stages = cost(&format!("{STAGES} --set engine.table_mib=12 --node-limit 400000"));
        assert!(in_stages < cost("--set engine.kind=short-words"), "{name}");
    }
}

#[test]
fn an_answer_depends_on_neither_the_scramble_nor_the_cache_nor_the_threads() {
    let scramble = run("generate cube --seed 5", "").ok();
    let stickers = Cube::after(&scramble).0.map(|face| b"URFDLB"[usize::from(face)]);
    let longer = format!("(R U R' U')6 {scramble}");
    let input = format!("{scramble}{longer}{}\n", String::from_utf8_lossy(&stickers));
    let folder = Folder::new();
    for engine in ["short-words", "subgroup-chain"] {
        let solve = format!("solve cube --json --set engine.kind={engine} --node-limit 100000");
        let [cold, warm] = [1, 2].map(|it| folder.run(&format!("{solve} --threads {it}"), &input));
        let all = [answers(&cold.records()), answers(&warm.records())].concat();
        assert!(all.len() == 6 && all.iter().all(|it| *it == all[0]), "{all:?}");
        assert_eq!(cold.err.contains("building the table"), engine == "subgroup-chain", "{cold:?}");
        assert!(!warm.err.contains("building") && !cold.err.contains("perimeter"), "{warm:?}");
    }
}

#[test]
fn a_partial_goal_is_reached_from_a_random_cube() {
    let scramble = run("generate cube", "").ok();
    let keys =
        format!("--set puzzle.goal=f2l {STAGES} --set engine.table_mib=2 --node-limit 100000");
    let answer = run(&format!("solve cube {keys}"), &scramble).ok();
    let cube = Cube::after(&format!("{scramble} {answer}"));
    for piece in ["DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL", "DFR", "DLF", "DBL", "DRB"] {
        assert_eq!(cube.faces_at(piece), piece, "{answer}");
    }
    assert!(answer.split(' ').count() < 24, "{answer}");
}

#[test]
fn a_position_with_identical_pieces_is_unsolvable_without_a_search() {
    // Each move flips two of the twelve identical coins, so one cannot be flipped alone.
    let numbers =
        |each: fn(usize) -> usize| Vec::from_iter((0..12).map(|it| each(it).to_string())).join(" ");
    let (alike, first) = (numbers(|_| 1), numbers(|it| usize::from(it == 0)));
    let definition = format!(
        "Set COINS 12 2\nSolved\nCOINS\n{alike}\nEnd\nMove R\nCOINS\n{}\nEnd\nMove F\nCOINS\n{}\n{}\nEnd\n",
        numbers(|it| (it + 1) % 12 + 1),
        numbers(|it| if it < 2 { 2 - it } else { it + 1 }),
        numbers(|it| usize::from(it < 2)),
    );
    let solve = "solve permutation --set puzzle.definition=d --json --node-limit 1";
    let ran = Folder::new()
        .with("d", definition)
        .run(solve, &format!("Scramble s\nCOINS\n{alike}\n{first}\nEnd\n"));
    assert_eq!(ran.records()[0]["status"], "unsolvable");
}

#[test]
fn a_twisted_corner_cannot_be_oriented() {
    let position = "Scramble s\nCORNERS\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 0\nEnd";
    let ran = run("solve cube --set puzzle.goal=oll --json --node-limit 1", position);
    assert_eq!(ran.records()[0]["status"], "unsolvable");
}

#[test]
fn generated_cubes_have_each_piece_in_each_place_equally_often() {
    const CUBES: usize = 480;
    let scrambles = run(&format!("generate cube --count {CUBES}"), "").ok();
    for slot in ["UF", "DBL"] {
        let mut counts = HashMap::<_, usize>::new();
        scrambles
            .lines()
            .for_each(|it| *counts.entry(Cube::after(it).faces_at(slot)).or_default() += 1);
        // With 23 degrees of freedom, chance exceeds 60 once in 25,000 times.
        let expected = CUBES as f64 / 24.0;
        let chi_square: f64 =
            counts.values().map(|&it| (it as f64 - expected).powi(2) / expected).sum();
        assert!(counts.len() == 24 && chi_square < 60.0, "{counts:?}");
    }
    assert!(scrambles.lines().all(|it| it.split(' ').count() < 32), "{scrambles}");
}
