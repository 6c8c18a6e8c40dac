//! All that a heuristic says of the last state of a path.

use crate::Cost;

/// What [`Heuristic::evaluate`](crate::Heuristic::evaluate) is asked, and the place for its answer.
///
/// A heuristic may keep a *history*: some words of bits that pass from a state to its successors, such
/// as the subgoals that the path has achieved.
#[derive(Clone, Debug)]
pub struct Evaluation<A> {
    counts_moves: bool,
    estimates: Vec<Cost>,
    preferred: Vec<A>,
    history: Vec<u64>,
    /// The words of the history that were handed out for this state.
    taken: usize,
}

impl<A> Evaluation<A> {
    /// For an engine that wants estimates in moves, or else in cost.
    pub fn new(counts_moves: bool) -> Self {
        let (estimates, preferred, history) = Default::default();
        Self { counts_moves, estimates, preferred, history, taken: 0 }
    }

    /// Makes it ready for a successor of the state that had this `history`, which is empty at the start.
    pub fn begin(&mut self, history: &[u64]) {
        self.estimates.clear();
        self.preferred.clear();
        self.history.clear();
        self.history.extend_from_slice(history);
        self.taken = 0;
    }

    /// Whether estimates should count moves, whatever those cost.
    pub fn counts_moves(&self) -> bool {
        self.counts_moves
    }

    /// Adds an estimate. A heuristic adds equally many for every state, and at least one.
    pub fn add_estimate(&mut self, estimate: Cost) {
        self.estimates.push(estimate);
    }

    /// The estimates that were added.
    pub fn estimates(&self) -> &[Cost] {
        &self.estimates
    }

    /// The moves that look most promising, to add to.
    pub fn preferred(&mut self) -> &mut Vec<A> {
        &mut self.preferred
    }

    /// So many words of the history, as the heuristic left them for the state before, or zeros at the
    /// start. It must take equally many for every state.
    pub fn take_history(&mut self, words: usize) -> &mut [u64] {
        self.taken += words;
        if self.history.len() < self.taken {
            self.history.resize(self.taken, 0);
        }
        &mut self.history[self.taken - words..self.taken]
    }

    /// The history to pass on to the state's successors.
    pub fn history(&self) -> &[u64] {
        &self.history
    }
}
