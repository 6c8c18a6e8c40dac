//! Telling a beam that gets nearer to a goal from one that wanders.
//!
//! On a puzzle with cycles, a beam that has lost the way never runs out of states.

use crate::{Cost, INFINITE};

/// Watches the estimate of the best-ranked state of each layer.
pub(super) struct Stall {
    lowest_estimate: Cost,
    /// The layers since that estimate was reached.
    layers: usize,
    /// The most such layers before the beam is given up.
    patience: Option<usize>,
}

impl Stall {
    pub(super) fn new(patience: Option<usize>) -> Self {
        Self { lowest_estimate: INFINITE, layers: 0, patience }
    }

    /// Notes the estimate of the next layer. Tells whether it is the lowest so far.
    pub(super) fn note(&mut self, estimate: Cost) -> bool {
        let is_lowest = estimate < self.lowest_estimate;
        self.layers = if is_lowest { 0 } else { self.layers + 1 };
        self.lowest_estimate = self.lowest_estimate.min(estimate);
        is_lowest
    }

    pub(super) fn is_too_long(&self) -> bool {
        self.patience.is_some_and(|patience| self.layers >= patience)
    }
}
