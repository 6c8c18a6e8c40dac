//! Proofs by nogoods agree with brute force, and on larger boards with the search by layers.

use statewalk_core::{
    Cost, Heuristic, Outcome, Rng, Solver, Status, Stop,
    engines::BranchAndBound,
    rand::{RngExt, SeedableRng},
};
use statewalk_floodit::{Estimate, Flood, FloodIt};

use crate::model::Grid;

/// Prefers the smallest flood.
struct Misleading;

impl Heuristic<FloodIt<2>> for Misleading {
    fn estimate(&self, _: &FloodIt<2>, flood: &Flood<2>) -> Cost {
        flood.flooded().count() as Cost
    }
}

/// With no bound and a misled beam, the nogoods do all the work.
#[test]
fn nogoods_alone_find_and_prove_the_optimum_of_brute_force() {
    let (rng, mut improved) = (&mut Rng::seed_from_u64(5), 0);
    for _ in 0..150 {
        let [height, width] = [4..=7u32, 5..=7].map(|sides| rng.random_range(sides) as usize);
        let grid = Grid::random(height, width, rng.random_range(3..=5), rng);
        let (puzzle, least) = (grid.puzzle::<2>(), grid.first_shortest().len() as Cost);
        let engine = BranchAndBound::default().with_width(1);
        let outcome = Solver::new().solve(&puzzle, &engine, &Misleading).unwrap();
        assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(least)), "{grid:?}");
        improved += usize::from(outcome.improvements.len() > 1);
    }
    assert!(improved > 30, "{improved}");
}

fn solve<const W: usize>(puzzle: &FloodIt<W>, solver: &Solver) -> Outcome<u8> {
    let (engine, ranking) = (BranchAndBound::default().with_width(1), Estimate::ranking(puzzle));
    solver.solve_bounded(puzzle, &engine, &ranking, &Estimate::bound()).unwrap()
}

fn compare<const W: usize>(side: usize, colours: u8, rng: &mut Rng) {
    let grid = Grid::random(side, side, colours, rng);
    let (puzzle, mut solver) = (grid.puzzle::<W>(), Solver::new());
    let by_nogoods = solve(&puzzle, &solver);
    // Without forced moves, nothing is learnt.
    solver.pruning.forced = false;
    let by_layers = solve(&puzzle, &solver);
    assert_eq!((by_nogoods.status, by_nogoods.cost), (Status::Optimal, by_layers.cost), "{grid:?}");

    solver = Solver::new();
    solver.limits.nodes = Some(by_nogoods.expanded * 3 / 4);
    let cut = solve(&puzzle, &solver);
    assert!(cut.stopped_by == Some(Stop::Nodes) && cut.lower_bound <= by_layers.cost, "{grid:?}");
}

#[test]
fn nogoods_agree_with_layers_for_each_size_of_set() {
    let rng = &mut Rng::seed_from_u64(6);
    for _ in 0..3 {
        compare::<2>(9, 10, rng);
        compare::<4>(15, 7, rng);
        compare::<8>(22, 5, rng);
        compare::<32>(34, 4, rng);
        compare::<32>(60, 3, rng);
    }
}
