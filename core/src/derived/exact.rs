//! Distances that are found by the state itself, and not by its hash alone.

use std::collections::HashMap;

use crate::{Cost, Lease, Monitor, State, Stop};

/// It lives in memory only, and serves one instance.
pub(super) struct ExactTable<S> {
    distances: HashMap<S, Cost, ahash::RandomState>,
    /// The value of every other state.
    otherwise: Cost,
    _lease: Lease,
}

impl<S: State> ExactTable<S> {
    /// A table of at most `count` `entries`.
    pub(super) fn new(
        (entries, count): (impl Iterator<Item = (S, Cost)>, usize),
        otherwise: Cost,
        monitor: &Monitor,
    ) -> Result<Self, Stop> {
        let mut lease = monitor.solver().memory.lease();
        let slots = (count * 8 / 7).next_power_of_two();
        lease.grow(slots * (size_of::<(S, Cost)>() + 1))?;
        let mut distances = HashMap::with_capacity_and_hasher(count, ahash::RandomState::new());
        for (place, (state, distance)) in entries.enumerate() {
            if place % 1024 == 0 {
                monitor.poll()?;
            }
            lease.grow(state.heap_bytes())?;
            distances.insert(state, distance);
        }
        Ok(Self { distances, otherwise, _lease: lease })
    }

    pub(super) fn get(&self, state: &S) -> Cost {
        self.distances.get(state).copied().unwrap_or(self.otherwise)
    }
}
