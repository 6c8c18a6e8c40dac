//! The order in which jobs start.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::Pool;
use crate::config::in_each_phase;
use crate::experiment::plan::Plan;

/// The number of the variants that have one `[puzzle]` and `[heuristic]`, and so the same tables.
pub(super) type Group = usize;

/// Jobs in their given order, except that a worker that has loaded tables goes on with their group.
pub(crate) struct Queue<'a> {
    jobs: &'a [usize],
    /// For each group, the places of its jobs that wait.
    waiting: Vec<VecDeque<usize>>,
    /// The first of each.
    firsts: BTreeSet<(usize, Group)>,
}

impl<'a> Queue<'a> {
    pub(crate) fn new(plan: &Plan, jobs: &'a [usize]) -> Self {
        let mut known = HashMap::new();
        let groups = Vec::from_iter(plan.variants.iter().map(|variant| {
            let next = known.len();
            *known
                .entry((variant.reading, in_each_phase(&variant.config, "heuristic")))
                .or_insert(next)
        }));
        let mut waiting = vec![VecDeque::new(); known.len()];
        for (place, job) in jobs.iter().enumerate() {
            waiting[groups[job / plan.jobs_of(0).len()]].push_back(place);
        }
        let firsts = waiting.iter().zip(0..).filter_map(|(it, group)| Some((*it.front()?, group)));
        Self { jobs, firsts: firsts.collect(), waiting }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.firsts.is_empty()
    }

    /// The job that `pool` should start next, if it `fits`.
    pub(crate) fn next_if(
        &mut self,
        pool: &Pool,
        fits: impl Fn(usize) -> bool,
    ) -> Option<(usize, Group)> {
        let (own, taken) = pool.stays();
        let mut in_order = self.firsts.iter().map(|it| it.1);
        let first = in_order.clone().next()?;
        let own = own.filter(|&group| !self.waiting[group].is_empty());
        let group = own.or_else(|| in_order.find(|it| !taken.contains(it))).unwrap_or(first);
        let place = self.waiting[group].pop_front_if(|place| fits(self.jobs[*place]))?;
        self.firsts.remove(&(place, group));
        self.firsts.extend(self.waiting[group].front().map(|&next| (next, group)));
        Some((self.jobs[place], group))
    }
}
