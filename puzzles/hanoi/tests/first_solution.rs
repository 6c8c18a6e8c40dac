//! The first solution against the published lengths of full towers, and against optima.

use statewalk_core::{
    Cost, MemoryPool, Rng, Solver, Stop, Zero,
    check::Law,
    engines::{Bfs, FirstSolution},
    rand::{RngExt, SeedableRng},
};
use statewalk_hanoi::Hanoi;

/// Frame and Stewart's numbers for four pegs, from one disc on (OEIS A007664).
const FOUR_PEGS: [Cost; 25] = [
    1, 3, 5, 9, 13, 17, 25, 33, 41, 49, 65, 81, 97, 113, 129, 161, 193, 225, 257, 289, 321, 385,
    449, 513, 577,
];

fn length(pegs: usize, start: &[u8]) -> Cost {
    let puzzle = Hanoi::new(pegs, start).unwrap();
    Solver::new().solve(&puzzle, &FirstSolution::default(), &Zero).unwrap().cost.unwrap()
}

fn random(pegs: usize, discs: usize, rng: &mut Rng) -> Vec<u8> {
    (0..discs).map(|_| rng.random_range(0..pegs as u8)).collect()
}

#[test]
fn full_towers_take_the_moves_of_frame_and_stewart() {
    for (discs, moves) in (1..).zip(FOUR_PEGS) {
        assert_eq!(length(4, &vec![0; discs]), moves);
    }
    for (pegs, discs, moves) in [(3, 10, 1023), (5, 20, 111), (6, 15, 49), (26, 25, 49)] {
        assert_eq!(length(pegs, &vec![1; discs]), moves);
    }
}

#[test]
fn no_position_on_four_pegs_takes_more_than_twice_a_full_tower() {
    let rng = &mut Rng::seed_from_u64(1);
    let mut positions: Vec<_> = (0..100).map(|turn| random(4, 25 - turn % 25, rng)).collect();
    // Discs that take turns on the spare pegs leave none of them free.
    for (pegs, together) in [(2, 1), (3, 1), (3, 2), (3, 3), (3, 6), (4, 1), (4, 2)] {
        for discs in [20, 21, 25] {
            positions.push((0..discs).rev().map(|disc| disc / together % pegs).collect());
        }
    }
    for position in positions {
        assert!(length(4, &position) <= 2 * FOUR_PEGS[position.len() - 1], "{position:?}");
    }
}

#[test]
fn small_positions_are_solved_near_their_optima() {
    let rng = &mut Rng::seed_from_u64(2);
    // From any position to a tower, the plain recursion is optimal.
    for (pegs, discs, most) in [(3, 7, 1.0), (4, 6, 1.15), (5, 5, 1.15)] {
        let (mut first, mut optimal) = (0, 0);
        for _ in 0..20 {
            let position = random(pegs, discs, rng);
            let puzzle = Hanoi::new(pegs, &position).unwrap();
            optimal += Solver::new().solve(&puzzle, &Bfs::default(), &Zero).unwrap().cost.unwrap();
            first += length(pegs, &position);
        }
        assert!(first as f64 <= most * optimal as f64, "{pegs} pegs: {first}, {optimal}");
    }
}

#[test]
fn it_keeps_its_law_and_solves_on_any_number_of_pegs() {
    let rng = &mut Rng::seed_from_u64(3);
    let report = Solver::new().check(&Hanoi::new(4, &random(4, 4, rng)).unwrap(), &Zero).unwrap();
    assert!(report.tests(Law::FirstSolution) > 0);
    for pegs in [5, 6, 8, 13, 26] {
        assert!(length(pegs, &random(pegs, 25, rng)) < FOUR_PEGS[24]);
    }
}

#[test]
fn a_solution_that_is_too_long_to_store_ends_at_the_memory_limit() {
    let mut solver = Solver::new();
    solver.memory = MemoryPool::new(1 << 16);
    let outcome = solver.solve(&Hanoi::new(3, &[0; 25]).unwrap(), &FirstSolution::default(), &Zero);
    assert_eq!(outcome.unwrap().stopped_by, Some(Stop::Memory));
}
