//! Branch and bound: beams find solutions, and an exact search proves the best one optimal.

use super::{
    layers::{self, Sweep},
    nogoods::{self, Prover},
};
use crate::{
    Cost, Engine, Heuristic, Monitor, PhaseEnd, Puzzle, Search, Stop,
    rules::{has_no_cycles, outlined},
    store::Trail,
};

engine! {
    /// A beam for an upper bound, then breadth-first search of all that could beat it: optimal.
    ///
    /// Each move by which the upper bound is too high multiplies the work. So whenever the layers have
    /// outgrown the last beam, a wider one runs on from the current layer.
    ///
    /// If the puzzle has `regression`, the proof is a depth-first search that learns nogoods. It takes
    /// turns with ever wider beams.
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
/// Each further beam is at least this many times wider than the last one.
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
    let beam = |width| layers::beam(search, ranking, width);
    let before = search.expanded();
    search.phase("beam", None, || beam(width))?.into_result()?;
    let beam_nodes = search.expanded() - before;
    let proof = || match nogoods::prover(search, ranking) {
        Some(mut prover) => prove_by_nogoods(search, &mut *prover, &beam, width, beam_nodes),
        None => prove_by_layers(search, ranking, width),
    };
    search.phase("proof", None, proof)?.into_result()
}

/// Gives the prover turns, with a wider `beam` after each. The last had this `width` and so many nodes.
fn prove_by_nogoods(
    monitor: &Monitor,
    prover: &mut dyn Prover,
    beam: &dyn Fn(usize) -> Result<(), Stop>,
    mut width: usize,
    mut beam_nodes: u64,
) -> Result<(), Stop> {
    let mut turn = |nodes, cost: &dyn Fn() -> Cost| {
        let decide = || {
            while !monitor.is_decided() {
                prover.decide(cost())?;
            }
            Ok(())
        };
        match monitor.phase("", nodes, decide)? {
            PhaseEnd::OutOfMemory => Err(Stop::Memory),
            _ => Ok(()),
        }
    };
    let beat_the_best = || monitor.ceiling() - 1;
    while !monitor.is_decided() {
        let nodes = proof_nodes(beam_nodes, monitor.ceiling() - monitor.lower_bound());
        turn(Some(nodes), &beat_the_best)?;
        // Low costs are quick to rule out. That gives a bound in case a limit ends the search, and shows
        // how far off the proof is.
        turn(Some((nodes / 8).max(beam_nodes / 2)), &|| monitor.lower_bound())?;

        width = width.saturating_mul(GROWTH).min(layers::MAX_WIDTH);
        let before = monitor.expanded();
        if monitor.phase("", None, || beam(width))? == PhaseEnd::OutOfMemory {
            return turn(None, &beat_the_best);
        }
        // A ceiling that prunes the beams must not keep the turns short.
        beam_nodes = (monitor.expanded() - before).max(2 * beam_nodes);
    }
    Ok(())
}

/// The prover's nodes for a turn. Each move between the bounds makes a proof several times as dear,
/// and where it is out of reach, beams make better use of the time.
fn proof_nodes(beam_nodes: u64, gap: Cost) -> u64 {
    let eighths = match gap {
        ..=4 => 256,
        5 => 128,
        6 => 32,
        7 => 8,
        8 => 2,
        _ => 1,
    };
    beam_nodes.max(1).saturating_mul(eighths).div_ceil(8)
}

/// Breadth-first search of all that could beat the best solution. The last beam had this `width`.
fn prove_by_layers<P: Puzzle>(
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
