//! The cheapest known cost of each state.

use std::cmp::Ordering;

use super::StateSet;
use crate::{Cost, Lease, Monitor, State, Stop};

/// A [`StateSet`] with the least cost at which each state was offered.
pub(crate) struct CostTable<'a, S> {
    states: StateSet<'a, S>,
    costs: Vec<Cost>,
    lease: Lease,
}

impl<'a, S: State> CostTable<'a, S> {
    pub(crate) fn new(monitor: &'a Monitor<'a>) -> Self {
        Self { states: StateSet::new(monitor), costs: Vec::new(), lease: monitor.lease() }
    }

    pub(crate) fn states(&self) -> &StateSet<'a, S> {
        &self.states
    }

    /// How `cost` compares with the known cost of `state`, if there is one.
    #[inline]
    pub(crate) fn compare(&self, state: &S, cost: Cost) -> Option<Ordering> {
        self.states.find(state).map(|number| cost.cmp(&self.costs[number as usize]))
    }

    /// Records that `state` was reached at `cost`. Tells whether it is new, or cheaper than before.
    #[inline]
    pub(crate) fn improve(&mut self, state: S, cost: Cost) -> Result<bool, Stop> {
        Ok(self.improve_numbered(state, cost)?.is_some())
    }

    /// The same, and gives the number of such a state.
    #[inline]
    pub(crate) fn improve_numbered(&mut self, state: S, cost: Cost) -> Result<Option<u32>, Stop> {
        self.lease.reserve(&mut self.costs, 1)?;
        let (number, is_new) = self.states.insert(state)?;
        if is_new {
            self.costs.push(cost);
            return Ok(Some(number));
        }
        let known = &mut self.costs[number as usize];
        Ok((cost < std::mem::replace(known, cost.min(*known))).then_some(number))
    }
}
