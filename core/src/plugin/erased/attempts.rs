//! The attempts at one instance, each with a larger table than the last.
//!
//! IDA* gives the same moves with any table, so it takes the largest that the whole run has earned.
//! Other engines' moves depend on their estimates. Each of their instances climbs from the smallest
//! table by its own nodes, so that its moves depend neither on other instances nor on the cache.

use crate::{Limits, Outcome, Status, Stop};

/// What the attempts so far have found and spent.
pub(super) struct Attempts<A> {
    limits: Limits,
    so_far: Option<Outcome<A>>,
    /// The seconds that went into the next attempt's heuristic, and count.
    charged: f64,
}

impl<A> Attempts<A> {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, so_far: None, charged: 0.0 }
    }

    pub(super) fn charge(&mut self, seconds: f64) {
        self.charged += seconds;
    }

    /// What is left of the limits, and at most `allowance` expansions.
    pub(super) fn next_limits(&self, allowance: Option<u64>) -> Limits {
        let (seconds, expanded) =
            self.so_far.as_ref().map_or((0.0, 0), |it| (it.seconds, it.expanded));
        let spent = std::time::Duration::from_secs_f64(seconds + self.charged);
        let nodes = self.limits.nodes.map(|nodes| nodes.saturating_sub(expanded));
        Limits {
            time: self.limits.time.map(|time| time.saturating_sub(spent)),
            nodes: nodes.into_iter().chain(allowance).min(),
            ..self.limits
        }
    }

    /// Adds an attempt. Gives the outcome of all, unless the next should be made.
    pub(super) fn add(&mut self, last: Outcome<A>, allowance: Option<u64>) -> Option<Outcome<A>> {
        // Threads can overrun an allowance, which must not make their answer count.
        let stop = last.stopped_by;
        let is_open = matches!(last.status, Status::Solved | Status::Unknown);
        let is_proved = stop.is_none() && (!is_open || last.is_undecided_by_rounding);
        let is_final = allowance.is_none_or(|allowance| is_proved && last.expanded <= allowance);
        let last = delayed(last, std::mem::take(&mut self.charged));
        let all = match self.so_far.take() {
            Some(earlier) => merged(earlier, last),
            None => last,
        };
        let is_cut = match stop {
            Some(Stop::Nodes) => self.limits.nodes.is_some_and(|nodes| all.expanded >= nodes),
            // A larger table may well save memory.
            Some(Stop::Memory) | None => false,
            Some(_) => true,
        };
        if is_final || is_cut {
            return Some(all);
        }
        self.so_far = Some(all);
        None
    }
}

fn delayed<A>(mut outcome: Outcome<A>, seconds: f64) -> Outcome<A> {
    outcome.improvements.iter_mut().for_each(|improvement| improvement.seconds += seconds);
    outcome.seconds += seconds;
    outcome
}

/// The later outcome with the work of both. What the earlier found counts only if that was cut short.
fn merged<A>(earlier: Outcome<A>, later: Outcome<A>) -> Outcome<A> {
    let mut later = delayed(later, earlier.seconds);
    for expanded in later.improvements.iter_mut().flat_map(|it| &mut it.expanded) {
        *expanded += earlier.expanded;
    }
    later.iterations = [earlier.iterations, later.iterations].concat();
    later.reopened = earlier.reopened.into_iter().chain(later.reopened).reduce(|a, b| a + b);
    later.expanded += earlier.expanded;
    later.generated += earlier.generated;
    if later.stopped_by.is_none() {
        return later;
    }
    if earlier.lower_bound.is_none_or(|bound| later.lower_bound.is_some_and(|own| bound > own)) {
        (later.lower_bound, later.value_bound) = (earlier.lower_bound, earlier.value_bound);
    }
    if earlier.cost.is_some_and(|cost| later.cost.is_none_or(|own| cost < own)) {
        (later.actions, later.cost, later.depth) = (earlier.actions, earlier.cost, None);
        later.value = earlier.value;
        (later.improvements, later.status) = (earlier.improvements, Status::Solved);
    }
    if later.cost.is_some() && later.cost == later.lower_bound && later.value == later.value_bound {
        (later.status, later.stopped_by) = (Status::Optimal, None);
    }
    later
}
