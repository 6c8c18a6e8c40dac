//! A heuristic together with its puzzle, for boxed states.

use super::Step;
use crate::{
    Cost, Guarantee, Heuristic, Properties, Puzzle, State, check::law::Verdict,
    rules::boxed::BoxedState,
};

/// What the laws ask of a [`Heuristic`].
pub(crate) trait BoxedHeuristic {
    fn estimate(&self, state: &BoxedState) -> Cost;
    fn guarantee(&self) -> Guarantee;
    fn properties(&self) -> Properties;
    fn update(&self, step: Step, parent_estimate: Cost) -> Cost;
    fn estimate_batch(&self, states: &[&BoxedState], estimates: &mut [Cost]);
    fn refute(&self, states: &[&BoxedState], budgets: &[Cost], is_refuted: &mut [bool]);
    /// Runs `test` on the heuristic toward the start, if there is one.
    fn test_toward_start(&self, test: &mut dyn FnMut(&dyn BoxedHeuristic) -> Verdict) -> Verdict;
}

pub(crate) struct HeuristicOf<'a, P: Puzzle> {
    pub(crate) puzzle: &'a P,
    pub(crate) heuristic: &'a dyn Heuristic<P>,
}

impl<P: Puzzle> BoxedHeuristic for HeuristicOf<'_, P> {
    fn estimate(&self, state: &BoxedState) -> Cost {
        self.heuristic.estimate(self.puzzle, state.typed())
    }

    fn guarantee(&self) -> Guarantee {
        self.heuristic.guarantee()
    }

    fn properties(&self) -> Properties {
        self.heuristic.properties()
    }

    fn update(&self, (parent, action, child): Step, parent_estimate: Cost) -> Cost {
        let (parent, action, child) = (parent.typed(), action.typed(), child.typed());
        self.heuristic.update(self.puzzle, parent, parent_estimate, action, child)
    }

    fn estimate_batch(&self, states: &[&BoxedState], estimates: &mut [Cost]) {
        self.heuristic.estimate_batch(self.puzzle, &typed(states), estimates);
    }

    fn refute(&self, states: &[&BoxedState], budgets: &[Cost], is_refuted: &mut [bool]) {
        self.heuristic.refute(self.puzzle, &typed(states), budgets, is_refuted);
    }

    fn test_toward_start(&self, test: &mut dyn FnMut(&dyn BoxedHeuristic) -> Verdict) -> Verdict {
        let Some(heuristic) = self.heuristic.toward_start(self.puzzle) else { return Ok(()) };
        test(&HeuristicOf { puzzle: self.puzzle, heuristic: &*heuristic })
    }
}

#[inline(never)]
fn typed<'a, S: State>(states: &[&'a BoxedState]) -> Vec<&'a S> {
    states.iter().map(|state| state.typed()).collect()
}
