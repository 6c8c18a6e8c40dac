//! The part of a listing that knows the puzzle. The rest sees boxed states, and is compiled once.

use crate::{
    Cost, INFINITE, Puzzle, Search,
    analysis::states::actions_at,
    rules::{
        boxed::{BoxedAction, BoxedRules, BoxedState},
        given, outlined,
    },
};

/// A legal move, and where it leads.
pub(in crate::analysis) struct Step {
    pub(super) action: BoxedAction,
    pub(super) cost: Cost,
    pub(super) state: BoxedState,
    pub(super) is_goal: bool,
    /// A lower bound on the rest of a solution. It is [`INFINITE`] at a dead end.
    pub(super) estimate: Cost,
}

/// A [`Search`] of any puzzle.
pub(in crate::analysis) trait BoxedSearch {
    fn rules(&self) -> &dyn BoxedRules;

    /// Whether every move does the same in every state, as a [`Puzzle::reference_state`] promises.
    fn has_uniform_moves(&self) -> bool;

    /// The legal moves of `state`, in their order.
    fn steps(&self, state: &BoxedState) -> Vec<Step>;

    /// Reports the solution whose moves have these places among the legal ones.
    fn report_places(&self, places: &[u32]);
}

impl<P: Puzzle> BoxedSearch for Search<'_, P> {
    fn rules(&self) -> &dyn BoxedRules {
        self.puzzle()
    }

    fn has_uniform_moves(&self) -> bool {
        self.puzzle().reference_state().is_some()
    }

    fn steps(&self, state: &BoxedState) -> Vec<Step> {
        let (puzzle, state) = (self.puzzle(), state.typed());
        let actions = outlined::legal_actions(puzzle, state);
        let mut steps = Vec::with_capacity(actions.len());
        for &action in actions.as_slice() {
            let child = outlined::successor(puzzle, state, action);
            given(puzzle.objective(), |_| self.require_exact(state, action));
            steps.push(Step {
                action: BoxedAction::new(action),
                cost: self.cost_to(state, action, &child),
                is_goal: outlined::is_goal(puzzle, &child),
                estimate: if self.is_dead_end(&child) { INFINITE } else { 0 },
                state: BoxedState::new(child),
            });
        }
        estimate(&mut steps, self.bound().properties().batch_size(), &|batch, estimates| {
            let states: Vec<&P::State> = batch.iter().map(|state| state.typed()).collect();
            self.bound().estimate_batch(puzzle, &states, estimates);
        });
        steps
    }

    fn report_places(&self, places: &[u32]) {
        self.report(actions_at(self.puzzle(), places));
    }
}

type EstimateBatch<'a> = dyn Fn(&[&BoxedState], &mut [Cost]) + 'a;

/// Gives an estimate to each step that leads neither to a goal nor to a dead end.
fn estimate(steps: &mut [Step], batch_size: usize, estimate_batch: &EstimateBatch) {
    let is_open = |step: &Step| !step.is_goal && step.estimate != INFINITE;
    let mut states = Vec::with_capacity(steps.len());
    states.extend(steps.iter().filter(|step| is_open(step)).map(|step| &step.state));
    let mut estimates = vec![0; states.len()];
    for (states, estimates) in states.chunks(batch_size).zip(estimates.chunks_mut(batch_size)) {
        estimate_batch(states, estimates);
    }
    for (step, estimate) in steps.iter_mut().filter(|step| is_open(step)).zip(estimates) {
        step.estimate = estimate;
    }
}
