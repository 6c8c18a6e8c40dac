//! The heuristics against brute force and against the checker of laws.

use serde_json::{Value, json};
use statewalk_core::{
    Heuristic, INFINITE, Puzzle, Rng, Solvability, Solver, Status,
    engines::{AStar, FirstSolution, IdaStar},
    plugin::PuzzleSpec,
    rand::{RngExt, SeedableRng},
};
use statewalk_lights_out::{LightsOut, LightsOutSpec, Presses};

fn random<const WORDS: usize>(keys: Value, rng: &mut Rng) -> LightsOut<WORDS> {
    let spec: LightsOutSpec = serde_json::from_value(keys).unwrap();
    LightsOut::new(&spec.generate(rng).unwrap()).unwrap()
}

/// A matrix whose rows are sums of `rank` random rows.
fn matrix(cells: usize, rank: usize, rng: &mut Rng) -> Vec<String> {
    let basis: Vec<u64> = (0..rank).map(|_| rng.random::<u64>() >> (64 - cells)).collect();
    let mut row = || basis.iter().filter(|_| rng.random()).fold(0, |sum, row| sum ^ row);
    (0..cells).map(|_| format!("{:0cells$b}", row())).collect()
}

#[test]
fn the_estimate_is_the_smallest_set_of_presses_for_every_state() {
    let rng = &mut Rng::seed_from_u64(1);
    let mut cases = vec![
        json!({"width": 5, "height": 2}),
        json!({"width": 3, "height": 3, "wrap": true}),
        json!({"width": 2, "height": 5, "toggle": "king"}),
        json!({"width": 2, "height": 4, "toggle": "king", "wrap": true}),
    ];
    cases.extend((1..=10).map(|rank| json!({"matrix": matrix(10, rank, rng)})));
    for keys in cases {
        let puzzle = random::<1>(keys.clone(), rng);
        let cells = puzzle.actions(&[0]).count();
        let mut fewest = vec![INFINITE; 1 << cells];
        for presses in 0u32..1 << cells {
            let mut lit = [0];
            let pressed = puzzle.actions(&[0]).filter(|cell| presses >> cell & 1 == 1);
            pressed.for_each(|cell| puzzle.apply(&mut lit, cell));
            fewest[lit[0] as usize] = fewest[lit[0] as usize].min(presses.count_ones().into());
        }
        let bound = Presses::bound(&puzzle);
        let estimates: Vec<_> =
            (0..1 << cells).map(|lit| bound.estimate(&puzzle, &[lit])).collect();
        assert_eq!(estimates, fewest, "{keys}");
        Solver::new().check(&puzzle, &bound).unwrap();
    }
}

#[test]
fn updates_agree_with_fresh_estimates_on_the_way_to_the_goal() {
    let rng = &mut Rng::seed_from_u64(5);
    // Eight sets of three equal presses have more shortest solutions than are kept.
    let triples = Vec::from_iter((0..24).map(|cell| format!("{:024b}", 0b111 << (cell / 3 * 3))));
    let mut cases = vec![
        (json!({"matrix": triples}), Some([(1 << 24) - 1])),
        (json!({"width": 5}), None),
        (json!({"width": 6, "wrap": true}), None),
        (json!({"width": 5, "toggle": "king"}), None),
    ];
    cases.extend((10..=18).map(|rank| (json!({"matrix": matrix(20, rank, rng)}), None)));
    for (keys, start) in cases {
        let puzzle = random::<1>(keys.clone(), rng);
        let bound = Presses::bound(&puzzle);
        let mut lit = start.unwrap_or(puzzle.start());
        while !puzzle.is_goal(&lit) {
            let estimate = bound.estimate(&puzzle, &lit);
            let mut children = Vec::new();
            for cell in puzzle.actions(&lit) {
                let mut child = lit;
                puzzle.apply(&mut child, cell);
                let updated = bound.update(&puzzle, &lit, estimate, cell, &child);
                assert_eq!(updated, bound.estimate(&puzzle, &child), "{keys}: {lit:?}, {cell}");
                children.push((child, updated));
            }
            if rng.random_bool(0.8) {
                children.retain(|&(_, updated)| updated < estimate);
            }
            lit = children[rng.random_range(0..children.len())].0;
        }
    }
}

#[test]
fn with_too_many_solutions_the_bound_holds_and_the_ranking_claims_nothing() {
    let rng = &mut Rng::seed_from_u64(2);
    let puzzle = random::<1>(json!({"matrix": matrix(30, 4, rng)}), rng);
    Solver::new().check(&puzzle, &Presses::bound(&puzzle)).unwrap();

    let puzzle = random::<16>(json!({"width": 14, "toggle": "king"}), rng);
    let (ranking, bound) = (Presses::known_solution(&puzzle), Presses::bound(&puzzle));
    let outcome =
        Solver::new().solve_bounded(&puzzle, &AStar::default(), &ranking, &bound).unwrap();
    assert_eq!(outcome.status, Status::Solved);
    assert!(outcome.lower_bound > Some(0) && outcome.expanded < 196, "{outcome:?}");
}

#[test]
fn engines_go_straight_to_the_optimum_on_large_boards() {
    let rng = &mut Rng::seed_from_u64(3);
    let cases = [
        json!({"width": 10}),
        json!({"width": 10, "wrap": true}),
        json!({"width": 10, "toggle": "king"}),
        json!({"width": 19}),
        json!({"width": 20}),
        json!({"width": 32}),
    ];
    for keys in cases {
        let puzzle = random::<16>(keys, rng);
        assert_eq!(puzzle.solvability(), Solvability::Solvable);
        let bound = Presses::bound(&puzzle);
        let by_a_star = Solver::new().solve(&puzzle, &AStar::default(), &bound).unwrap();
        let by_ida_star = Solver::new().solve(&puzzle, &IdaStar::default(), &bound).unwrap();
        for outcome in [by_a_star, by_ida_star] {
            assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(outcome.expanded)));
        }
    }
}

#[test]
fn the_first_solution_is_the_shortest_that_the_algebra_knows() {
    let rng = &mut Rng::seed_from_u64(4);
    let cases = [
        json!({"width": 5}),
        json!({"width": 9}),
        json!({"width": 10, "wrap": true}),
        json!({"width": 14, "toggle": "king"}),
    ];
    for keys in cases {
        let puzzle = random::<16>(keys, rng);
        let known = Presses::known_solution(&puzzle);
        let outcome = Solver::new().solve(&puzzle, &FirstSolution::default(), &known).unwrap();
        assert_eq!(outcome.cost, Some(known.estimate(&puzzle, &puzzle.start())));
    }
}
