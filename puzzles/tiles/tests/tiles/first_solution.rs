//! The first solution on every kind of shape and goal.

use statewalk_core::{
    Cost, Puzzle, Rng, Solvability, Solver, engines::FirstSolution, rand::SeedableRng,
};
use statewalk_tiles::{Board, Manhattan, Tiles};

use crate::shuffled;

type Large = Tiles<[u8; 256]>;

/// Its moves, and the Manhattan distance.
fn solve(puzzle: &Large) -> (Cost, Cost) {
    let engine = FirstSolution::default();
    let outcome = Solver::new().solve(puzzle, &engine, &Manhattan::new(puzzle)).unwrap();
    (outcome.cost.unwrap(), outcome.initial_estimate.unwrap())
}

fn solvable(goal: &Board, rng: &mut Rng) -> Large {
    loop {
        let puzzle = Large::new(&shuffled(goal.width(), goal.height(), rng), goal).unwrap();
        if puzzle.solvability() == Solvability::Solvable {
            return puzzle;
        }
    }
}

#[test]
fn every_shape_is_solved_for_any_goal() {
    let rng = &mut Rng::seed_from_u64(1);
    let small = (1..=5).flat_map(|width| (1..=5).map(move |height| (width, height))).skip(1);
    for (width, height) in small.cycle().take(24 * 4).chain([(2, 40), (33, 2), (3, 20)]) {
        let (moves, manhattan) = solve(&solvable(&shuffled(width, height, rng), rng));
        assert!(moves >= manhattan && moves % 2 == manhattan % 2, "{width}×{height}");
    }
}

#[test]
fn a_large_board_takes_little_more_than_twice_its_manhattan_distance() {
    let goal = Board::new(10, (0..100).collect()).unwrap();
    let (moves, manhattan) = solve(&solvable(&goal, &mut Rng::seed_from_u64(2)));
    assert!(2 * moves < 5 * manhattan, "{moves} moves, {manhattan}");
}

#[test]
fn lines_that_are_solved_stay_as_they_are() {
    let mut tiles: Vec<u8> = (0..36).collect();
    let goal = Board::new(6, tiles.clone()).unwrap();
    tiles.swap(0, 1);
    tiles.swap(1, 7);
    assert_eq!(solve(&Large::new(&Board::new(6, tiles).unwrap(), &goal).unwrap()), (2, 2));
}
