//! A search with nothing to choose.

use std::{num::NonZeroUsize, time::Duration};

use crate::{Outcome, Puzzle, SearchError, Solver, Zero, engines::Auto};

/// The best solution that [`Auto`] finds from the rules alone, on all cores.
///
/// It returns when it has a proof, or after 10 seconds as soon as it has a solution. A [`Solver`] sets
/// other limits, and takes a heuristic.
pub fn solve<P: Puzzle>(puzzle: &P) -> Result<Outcome<P::Action>, SearchError> {
    solver().solve(puzzle, &Auto::default(), &Zero)
}

pub(crate) fn solver() -> Solver {
    let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let mut solver = Solver::new().with_threads(threads);
    solver.limits.soft_time = Some(Duration::from_secs(10));
    solver
}
