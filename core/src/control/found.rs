//! The solutions that an engine has reported, and what follows from them and the lower bound.

use crate::{Cost, INFINITE, Improvement, Monitor, SearchError, Status, rules::Total};

/// A solution that was replayed.
pub(super) struct Solution<A> {
    pub(super) actions: Vec<A>,
    pub(super) cost: Cost,
    /// Its value, if the puzzle has an objective.
    pub(super) total: Option<Total>,
}

pub(crate) struct Found<A> {
    /// The cheapest solution, which sets the ceiling.
    pub(super) cheapest: Option<Solution<A>>,
    /// The answer. Where values are rounded, the cheapest can be worse, or miss the limit.
    pub(super) best: Option<Solution<A>>,
    pub(super) improvements: Vec<Improvement>,
    /// Why the cheapest solution is none by the unrounded numbers.
    pub(super) denial: Option<String>,
    pub(super) fault: Option<SearchError>,
}

impl<A> Default for Found<A> {
    fn default() -> Self {
        Self { cheapest: None, best: None, improvements: Vec::new(), denial: None, fault: None }
    }
}

impl<A: Clone> Found<A> {
    /// Takes a solution that costs less than the ceiling.
    pub(super) fn add(
        &mut self,
        monitor: &Monitor,
        (actions, cost): (Vec<A>, Cost),
        total: Result<Option<Total>, String>,
    ) {
        self.denial = total.as_ref().err().cloned();
        let total = total.unwrap_or(None);
        let earlier = self.best.as_ref().and_then(|best| best.total);
        let is_of_use = |total: Total| {
            !monitor.solver.limits.value.is_some_and(|limit| total.misses(limit))
                && earlier.is_none_or(|earlier| total.is_better_than(earlier))
        };
        // A tie that was admitted changes the moves, and is no improvement.
        let is_tie = self.best.as_ref().is_some_and(|best| {
            best.cost == cost
                && earlier.zip(total).is_none_or(|(old, new)| old.value() == new.value())
        });
        if self.denial.is_none() && is_tie {
            self.best = Some(Solution { actions: actions.clone(), cost, total });
        } else if self.denial.is_none() && total.is_none_or(is_of_use) {
            let (seconds, expanded) = (monitor.seconds(), Some(monitor.expanded()));
            let (value, phase) = (total.map(Total::value), monitor.phases.name());
            self.improvements.push(Improvement { seconds, cost, value, expanded, phase });
            self.best = Some(Solution { actions: actions.clone(), cost, total });
        }
        self.cheapest = Some(Solution { actions, cost, total });
        monitor.set_best_cost(cost);
    }

    /// The lower bound that holds for the puzzle's own values.
    pub(super) fn bound(&self, monitor: &Monitor) -> Result<Cost, SearchError> {
        let proved = match monitor.lower_bound() {
            INFINITE => INFINITE,
            bound => bound.saturating_sub(monitor.overcharge()),
        };
        let Some(Solution { cost, total, .. }) = self.cheapest else { return Ok(proved) };
        // A heuristic that bounds the values may well exceed a cost that was rounded down.
        if cost < proved && total.is_none_or(|total| total.breaks(proved)) {
            return Err(SearchError::BoundBroken { cost, lower_bound: monitor.lower_bound() });
        }
        Ok(proved.min(cost.saturating_sub(monitor.overcharge())))
    }

    /// The one place where a status is decided: engines only report solutions and bounds.
    pub(super) fn status(&self, monitor: &Monitor, bound: Cost) -> Status {
        let is_proved = |best: &Solution<A>| {
            monitor.is_decided() && best.total.is_none_or(|total| total.meets(bound))
        };
        match &self.best {
            Some(best) if is_proved(best) => Status::Optimal,
            Some(_) => Status::Solved,
            None if bound == INFINITE && !monitor.has_overflowed() => Status::Unsolvable,
            None if monitor.is_past_limit(bound) => Status::ExceedsMaxCost,
            None => Status::Unknown,
        }
    }
}
