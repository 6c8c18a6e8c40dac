//! Breadth-first branch and bound.

use super::layers::{self, Sweep};
use crate::{
    Cost, Engine, Heuristic, Puzzle, Search, Stop,
    rules::{has_no_cycles, outlined},
    store::Trail,
};

engine! {
    /// A beam for an upper bound, then breadth-first search of all that could beat it: optimal.
    ///
    /// Each move by which the upper bound is too high multiplies the work. So whenever the layers have
    /// outgrown the last beam, a wider one runs on from the current layer.
    pub struct BranchAndBound("branch-and-bound", Ranking) {
        /// The width of the beam that gives the first upper bound.
        #[range(min = 1, max = layers::MAX_WIDTH)]
        width: usize = 8 => with_width,
    }
}

impl Engine for BranchAndBound {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        ranking: &H,
    ) -> Result<(), Stop> {
        branch_and_bound(search, ranking, self.width.max(1))
    }
}

/// A further beam is this many times narrower than the layer that it starts from, which keeps its
/// cost below that of the proof.
const LAYER_PER_WIDTH: usize = 12;
/// It runs only if it is this many times wider than the last one.
const GROWTH: usize = 3;
/// From this bound on, even the first beam may take seconds, so a blind run of moves and the narrowest
/// beam answer before it.
const LONG: Cost = 100;

fn branch_and_bound<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    width: usize,
) -> Result<(), Stop> {
    if search.lower_bound() >= LONG && width > 1 {
        search.phase("blind run", None, || play_blindly(search))?;
        search.phase("narrow beam", None, || layers::beam(search, ranking, 1))?;
    }
    search.phase("beam", None, || layers::beam(search, ranking, width))?.into_result()?;
    search.phase("proof", None, || prove(search, ranking, width))?.into_result()
}

/// Breadth-first search of all that could beat the best solution. The last beam had this `width`.
fn prove<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    mut width: usize,
) -> Result<(), Stop> {
    let packing = search.puzzle().packing();
    let mut trail = Trail::new(search);
    let mut sweep = Sweep::from_start(search, &packing, ranking, None)?;
    while sweep.advance(&mut trail)? {
        if sweep.len() / LAYER_PER_WIDTH >= width * GROWTH {
            width = sweep.len() / LAYER_PER_WIDTH;
            let newest = trail.newest();
            sweep.narrowed(width)?.finish(&mut trail)?;
            trail.rewind(newest);
        }
    }
    Ok(())
}

/// Takes the moves in turn without a look at where they lead, if that is sure to end.
fn play_blindly<P: Puzzle>(search: &Search<P>) -> Result<(), Stop> {
    let (puzzle, mut state) = (search.puzzle(), search.puzzle().start());
    let (mut played, mut meter, mut lease) = (Vec::new(), search.meter(), search.lease());
    while !outlined::is_goal(puzzle, &state) {
        let mut actions = outlined::actions(puzzle, &state);
        let choice = actions.nth(played.len() % actions.len().max(1));
        let Some(action) = choice.filter(|_| has_no_cycles(puzzle, &state)) else { return Ok(()) };
        meter.expand()?;
        meter.generate(1);
        outlined::apply(puzzle, &mut state, action);
        lease.push(&mut played, action)?;
    }
    drop(meter);
    search.report(played);
    Ok(())
}
