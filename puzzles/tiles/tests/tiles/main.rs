//! The rules and heuristics against plain searches.

mod databases;
mod first_solution;

use statewalk_core::{
    Heuristic, Puzzle, Rng, Solvability, Solver, Status, Zero,
    engines::Bfs,
    rand::{RngExt, SeedableRng, seq::SliceRandom},
};
use statewalk_tiles::{Board, Cells, LinearConflict, Manhattan, Tiles};

fn shuffled(width: usize, height: usize, rng: &mut Rng) -> Board {
    let mut tiles: Vec<u8> = (0..width * height).map(|tile| tile as u8).collect();
    tiles.shuffle(rng);
    Board::new(width, tiles).unwrap()
}

/// Walks from the goal at random. No estimate may pass the steps taken, or differ from its update or
/// from that in a batch.
fn assert_sound_on_a_walk<C: Cells>(
    puzzle: &Tiles<C>,
    heuristic: &impl Heuristic<Tiles<C>>,
    rng: &mut Rng,
) {
    let (mut position, mut estimate) = (puzzle.start(), 0);
    let (mut positions, mut estimates) = (Vec::new(), Vec::new());
    for steps in 1..3000 {
        let directions: Vec<_> = puzzle.actions(&position).collect();
        let (parent, direction) = (position, directions[rng.random_range(0..directions.len())]);
        puzzle.apply(&mut position, direction);
        estimate = heuristic.update(puzzle, &parent, estimate, direction, &position);
        assert_eq!(estimate, heuristic.estimate(puzzle, &position), "{position:?}");
        assert!(estimate <= steps && estimate % 2 == steps % 2, "{position:?}");
        positions.push(position);
        estimates.push(estimate);
    }
    let mut in_a_batch = vec![0; positions.len()];
    heuristic.estimate_batch(puzzle, &Vec::from_iter(&positions), &mut in_a_batch);
    assert_eq!(in_a_batch, estimates);
}

#[test]
fn parity_agrees_with_a_search_from_the_goal() {
    let rng = &mut Rng::seed_from_u64(1);
    for (width, height) in [(2, 1), (4, 1), (1, 3), (2, 2), (3, 2), (2, 3), (2, 4)] {
        let goal = shuffled(width, height, rng);
        let reached = Solver::new().state_graph(&Tiles::<u64>::new(&goal, &goal).unwrap()).unwrap();
        for _ in 0..40 {
            let puzzle = Tiles::<u64>::new(&shuffled(width, height, rng), &goal).unwrap();
            let is_reached = reached.node_weights().any(|&state| state == puzzle.start());
            assert_eq!(puzzle.solvability() == Solvability::Solvable, is_reached, "{puzzle:?}");
        }
    }
}

#[test]
fn every_storage_keeps_the_laws_for_any_goal() {
    fn check<C: Cells>(rng: &mut Rng) {
        for (width, height) in [(5, 1), (2, 2), (3, 2), (2, 3)].repeat(3) {
            let (start, goal) = (shuffled(width, height, rng), shuffled(width, height, rng));
            let puzzle = Tiles::<C>::new(&start, &goal).unwrap();
            Solver::new().check(&puzzle, &LinearConflict::new(&puzzle)).unwrap();
        }
    }
    let rng = &mut Rng::seed_from_u64(2);
    check::<u64>(rng);
    check::<u128>(rng);
    check::<[u8; 64]>(rng);
}

#[test]
fn updates_hold_on_the_largest_boards_of_each_storage() {
    fn walk<C: Cells>(width: usize, height: usize) {
        let rng = &mut Rng::seed_from_u64(3);
        let goal = shuffled(width, height, rng);
        let puzzle = Tiles::<C>::new(&goal, &goal).unwrap();
        assert_sound_on_a_walk(&puzzle, &Manhattan::new(&puzzle), rng);
        assert_sound_on_a_walk(&puzzle, &LinearConflict::new(&puzzle), rng);
    }
    walk::<u64>(4, 4);
    walk::<u128>(5, 5);
    for (width, height) in [(8, 8), (32, 2), (2, 32), (64, 1)] {
        walk::<[u8; 64]>(width, height);
    }
}

#[test]
fn manhattan_prefers_the_moves_that_lower_it() {
    let (rng, mut preferred_in_all) = (&mut Rng::seed_from_u64(7), 0);
    for (width, height) in [(4, 4), (5, 1), (2, 7), (3, 3)].repeat(20) {
        let (start, goal) = (shuffled(width, height, rng), shuffled(width, height, rng));
        let puzzle = Tiles::<u64>::new(&start, &goal).unwrap();
        let (manhattan, mut preferred) = (Manhattan::new(&puzzle), Vec::new());
        let estimate = manhattan.estimate_with_preferred(&puzzle, &puzzle.start(), &mut preferred);
        assert_eq!(estimate, manhattan.estimate(&puzzle, &puzzle.start()));
        let lowers = |&direction: &_| {
            let mut child = puzzle.start();
            puzzle.apply(&mut child, direction);
            manhattan.estimate(&puzzle, &child) < estimate
        };
        assert_eq!(preferred, Vec::from_iter(puzzle.actions(&puzzle.start()).filter(lowers)));
        preferred_in_all += preferred.len();
    }
    assert!(preferred_in_all > 0);
}

#[test]
fn three_tiles_in_reverse_cost_two_detours_and_not_three() {
    let goal = Board::new(3, (0..9).collect()).unwrap();
    let start = Board::new(3, vec![0, 1, 2, 5, 4, 3, 6, 8, 7]).unwrap();
    let puzzle = Tiles::<u64>::new(&start, &goal).unwrap();
    assert_eq!(Manhattan::new(&puzzle).estimate(&puzzle, &puzzle.start()), 6);
    assert_eq!(LinearConflict::new(&puzzle).estimate(&puzzle, &puzzle.start()), 6 + 4 + 2);
    assert_eq!(
        Solver::new().solve(&puzzle, &Bfs::default(), &Zero).unwrap().status,
        Status::Optimal
    );
}
