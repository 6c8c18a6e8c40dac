//! The perimeter of a puzzle whose hashes differ from run to run. A table of hashes would have other
//! collisions each time, and so lead to other moves.

use super::{
    Lookup,
    ball::{Ball, bytes_each},
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Monitor, Puzzle, Stop, Symmetry,
    control::Setup,
    derived::{exact::ExactTable, tables::builder},
};

pub(super) struct ByStates<S>(ExactTable<S>);

/// The largest table that is due.
pub(super) fn grown<P: Puzzle>(
    puzzle: &P,
    setup: Setup,
    memory: usize,
) -> Result<ByStates<P::State>, Stop> {
    let mut size = (memory / (3 * bytes_each(puzzle, &puzzle.start()))).clamp(1, 1 << 31);
    while size > Lookup::FIRST_SIZE
        && !setup.is_due(&format!("{size} near states"), size as u64 * Lookup::NODES_PER_STORED)
    {
        size /= Lookup::GROWTH;
    }
    let (solver, packing) = (builder(setup.solver), puzzle.packing());
    let monitor = Monitor::new(&solver);
    let mut ball = Ball::new((puzzle, &packing), size, &monitor, &|_| {})?;
    let nearest_open = ball.take_open().next();
    let beyond = nearest_open.map_or(INFINITE, |node| ball.costs[node as usize]);
    let entries = ball.settled.iter().map(|&node| (ball.state(node), ball.costs[node as usize]));
    ExactTable::new((entries, ball.settled.len()), beyond, &monitor).map(ByStates)
}

impl<P: Puzzle> Heuristic<P> for ByStates<P::State> {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        match puzzle.symmetry() {
            Some(symmetry) => self.0.get(&symmetry.representative(state)),
            None => self.0.get(state),
        }
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }
}
