//! What the runner's commands do with a whole state space.

use super::{ErasedPuzzle, Labelled};
use crate::{Exploration, Monitor, SearchError, Solver, Stop, analysis::Hardest};

/// A whole state space as text. State 0 is the start.
pub struct LabelledGraph {
    /// Each state's `Debug` form, and whether it is a goal.
    pub states: Vec<(String, bool)>,
    /// The two states of each move, and its name.
    pub moves: Vec<(u32, u32, String)>,
}

impl dyn ErasedPuzzle + '_ {
    /// Each state as an input or, if the puzzle writes none, in its `Debug` form.
    pub fn hardest(&self, solver: &Solver) -> Result<Hardest<Result<String, String>>, SearchError> {
        let hardest = self.hardest_states(solver)?;
        let text = |state| self.rules().write_start(state).ok_or_else(|| format!("{state:?}"));
        Ok(hardest.with_states(hardest.states.iter().map(text).collect()))
    }

    pub fn graph(&self, solver: &Solver) -> Result<LabelledGraph, Stop> {
        let (puzzle, monitor) = (self.rules(), Monitor::new(solver));
        let (mut targets, mut lease) = (Vec::new(), monitor.lease());
        let walk =
            self.walk(&monitor, &mut |_| {}, Some(&mut |_, to| lease.push(&mut targets, to)));
        walk.stopped_by.map_or(Ok(()), Err)?;
        let mut graph = LabelledGraph { states: Vec::new(), moves: Vec::new() };
        let mut targets = targets.into_iter();
        for from in 0..walk.count {
            let state = (walk.state)(from);
            graph.states.push((format!("{state:?}"), puzzle.is_goal(&state)));
            for (action, to) in puzzle.legal_actions(&state).iter().zip(&mut targets) {
                graph.moves.push((from, to, puzzle.move_name(&state, action)));
            }
        }
        Ok(graph)
    }

    /// The states of the layers that were completed, each with its depth.
    pub fn states_by_depth(&self, solver: &Solver) -> (Exploration, Labelled) {
        let (monitor, mut layers) = (Monitor::new(solver), Vec::new());
        let walk = self.walk(&monitor, &mut |count| layers.push(count), None);
        let mut labelled = Labelled::default();
        for (depth, &count) in layers.iter().enumerate() {
            for _ in 0..count {
                let state = (walk.state)(labelled.labels.len() as u32);
                self.rules().write_numbers(&state, &mut labelled.rows);
                labelled.labels.push(depth as f64);
            }
        }
        (Exploration { layers, stopped_by: walk.stopped_by }, labelled)
    }
}
