//! The ways to end a search early.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::Cost;

/// The limits on one search. Memory is limited across searches, by a [`MemoryPool`](crate::MemoryPool).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Wall time, including that for any table that is built on the way.
    pub time: Option<Duration>,
    /// Once this has passed, the search stops as soon as it has a solution.
    pub soft_time: Option<Duration>,
    /// Expanded nodes.
    pub nodes: Option<u64>,
    /// The dearest solution that is wanted.
    pub cost: Option<Cost>,
    /// The worst solution that is wanted, in the terms of the puzzle's
    /// [`Objective`](crate::Objective). Without one, a value is a cost. It must not be NaN.
    pub value: Option<f64>,
}

impl Eq for Limits {}

/// A switch that stops searches from any thread. They return their best solutions.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops the searches that run, and all later ones.
    pub fn trigger(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the switch was triggered.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Relaxed)
    }
}
