//! The rounds in which the shards of A* advance. Nothing here knows the puzzle.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
};

use super::{Pauses, earned_ties};
use crate::{
    Cost, INFINITE, Monitor, Stop,
    control::{Steps, lock},
    store::OpenList,
};

pub(super) const SHARDS: usize = 8;
const MAX_TIES: u64 = 8192;
/// After so many rounds, the search borrows the cores that are idle by then.
const ROUNDS_AT_ONCE: usize = 64;
/// How rare duplicates are is judged after so many lookups. They are if they are one in so many, or fewer.
const LOOKUPS_PER_VERDICT: u64 = 1 << 14;
const LOOKUPS_PER_DUPLICATE: u64 = 4;

/// What the shards tell each other between steps.
#[derive(Default)]
pub(super) struct Schedule {
    /// For each shard: its lowest priority, and the shards that have posted to it.
    lowest: [AtomicU64; SHARDS],
    pub(super) senders: [AtomicU32; SHARDS],
    /// The priority of this round, and how many nodes each shard may take. None while messages are read.
    pub(super) level: AtomicU64,
    pub(super) quota: AtomicU64,
    /// The most states in any shard.
    pub(super) largest: AtomicU32,
    /// The lowest number of a goal that was taken.
    pub(super) goal: Mutex<Option<u32>>,
    stop: Mutex<Option<Stop>>,
    /// Whether a node was left out for its cost.
    pub(super) is_cut: AtomicBool,
    /// The lookups since the last verdict, and those that found their state.
    lookups: AtomicU64,
    duplicates: AtomicU64,
    pub(super) are_duplicates_rare: AtomicBool,
}

impl Schedule {
    /// Runs `step` for the shards that have work, round after round. Gives the goal, if there is one.
    pub(super) fn run(
        &self,
        monitor: &Monitor,
        mut pauses: Pauses,
        step: &(dyn Fn(usize) -> Result<(), Stop> + Sync),
    ) -> Result<Option<u32>, Stop> {
        let work = |shard| _ = step(shard).map_err(|stop| lock(&self.stop).replace(stop));
        let mut is_over = false;
        while !is_over && !pauses.take(monitor, monitor.expanded_in_turn())? {
            monitor.in_steps(|steps| {
                let mut turns = 0..2 * ROUNDS_AT_ONCE;
                let mut plan = || {
                    let tasks = turns.next().map(|_| self.plan(monitor, steps));
                    is_over = tasks == Some(0);
                    tasks.unwrap_or(0)
                };
                monitor.cores().in_rounds(SHARDS as u32, &mut plan, &work);
            });
            is_over |= lock(&self.goal).is_some() || lock(&self.stop).is_some();
        }
        match (*lock(&self.goal), *lock(&self.stop)) {
            (None, Some(stop)) => Err(stop),
            (goal, _) => Ok(goal),
        }
    }

    /// The shards of the next step, as bits.
    fn plan(&self, monitor: &Monitor, steps: Steps) -> u32 {
        let those =
            |test: &dyn Fn(usize) -> bool| (0..SHARDS).map(|it| u32::from(test(it)) << it).sum();
        if lock(&self.goal).is_some() || lock(&self.stop).is_some() {
            return 0;
        }
        let receivers = those(&|shard| self.senders[shard].load(Relaxed) != 0);
        if receivers != 0 {
            self.quota.store(0, Relaxed);
            return receivers;
        }
        let level = self.lowest.iter().map(|it| it.load(Relaxed)).fold(INFINITE, Cost::min);
        let most = if self.is_cut.load(Relaxed) { monitor.ceiling() } else { INFINITE };
        monitor.raise_lower_bound(level.min(most));
        if monitor.is_decided() {
            return 0;
        }
        if self.lookups.load(Relaxed) >= LOOKUPS_PER_VERDICT {
            let (lookups, duplicates) =
                (self.lookups.swap(0, Relaxed), self.duplicates.swap(0, Relaxed));
            self.are_duplicates_rare.store(duplicates * LOOKUPS_PER_DUPLICATE <= lookups, Relaxed);
        }
        let ties = earned_ties(monitor.expanded()).min(MAX_TIES);
        self.level.store(level, Relaxed);
        let quota = 1 + ties / SHARDS as u64;
        self.quota.store(quota, Relaxed);
        if let Err(stop) = steps.take(quota * SHARDS as u64) {
            *lock(&self.stop) = Some(stop).filter(|_| level != INFINITE);
            return 0;
        }
        those(&|shard| level != INFINITE && self.lowest[shard].load(Relaxed) == level)
    }

    pub(super) fn count_lookups(&self, lookups: usize, new_states: u32) {
        self.lookups.fetch_add(lookups as u64, Relaxed);
        self.duplicates.fetch_add(lookups as u64 - u64::from(new_states), Relaxed);
    }

    pub(super) fn note_lowest(&self, shard: usize, open: &mut OpenList) -> Result<(), Stop> {
        let first = open.pop_up_to(INFINITE);
        self.lowest[shard].store(first.map_or(INFINITE, |(priority, ..)| priority), Relaxed);
        first.map_or(Ok(()), |(priority, estimate, place)| open.push(priority, estimate, place))
    }
}
