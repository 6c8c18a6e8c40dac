//! Fills a database by Dijkstra's algorithm from the goals, with a bit for each state that is settled.

use std::sync::{
    Mutex,
    atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed},
};

use zerocopy::FromBytes;

use super::{Locations, Pattern, UNREACHABLE};
use crate::{
    Cost, INFINITE, Lease, Monitor, Pieces, Puzzle, State, Stop, Symmetry,
    rules::for_each_predecessor,
    simd::{prefetch, vectorized},
    store::Buckets,
};

/// Some states with their entries, and the claim on their memory.
type Batch<S> = (Vec<(S, usize)>, Lease);
const BATCH_SIZE: usize = 1024;

/// The open states by cost. A state may be there several times.
type Open<S> = Buckets<Vec<Batch<S>>>;

pub(super) fn fill<P: Puzzle, K: Pieces<P::State>>(
    puzzle: &P,
    rules: &K,
    pattern: &Pattern,
    table: &mut [u8],
    monitor: &Monitor,
    report: &(dyn Fn(f64) + Sync),
) -> Result<Cost, Stop> {
    let (states, mut lease) = (pattern.entries.saturating_mul(rules.contexts()), monitor.lease());
    let mut settled = lease.filled(0u8, states.div_ceil(8))?;
    let search = Search { puzzle, rules, pattern, monitor, settled: shared(&mut settled) };
    let mut open = Open::new();
    for goal in pattern.goals(puzzle) {
        monitor.poll()?;
        let entry = pattern.entry(Locations::new().read(rules, &goal));
        search.push(&mut open, 0, goal, entry)?;
    }

    // Until the end an entry is one more than its value, so that 0 means none.
    let (entries, mut shift, count) = (shared(table), 0, AtomicUsize::new(0));
    while let Some((cost, mut batches)) = open.pop_first() {
        while cost >> shift >= Cost::from(UNREACHABLE - 1) {
            // A dear way to a state that is settled is no reason for a coarser unit.
            let mut states = batches.iter().flat_map(|(batch, _)| batch);
            if states.all(|(state, entry)| search.is_settled(state, *entry)) {
                break;
            }
            entries.iter().for_each(|it| it.store(it.load(Relaxed).div_ceil(2), Relaxed));
            shift += 1;
        }
        monitor.cores().for_each(batches.iter_mut(), |(batch, _)| {
            let value = ((cost >> shift) as u8).wrapping_add(1);
            let new = vectorized(
                #[inline(always)]
                || search.settle(batch, entries, value),
            );
            report(((count.fetch_add(new, Relaxed) + new) as f64 / states as f64).min(1.0));
            monitor.poll()
        })?;
        let all = Mutex::new(&mut open);
        let groups = std::iter::from_fn(|| {
            Some(batches.split_off(batches.len().saturating_sub(8))).filter(|it| !it.is_empty())
        });
        monitor.cores().for_each(groups.collect::<Vec<_>>().into_iter(), |group| {
            let mut own = Open::new();
            for (batch, _) in &group {
                vectorized(
                    #[inline(always)]
                    || search.expand(batch, cost, &mut own),
                )?;
            }
            let mut all = all.lock().expect("no merge panicked");
            while let Some((cost, mut batches)) = own.pop_first() {
                all.at(cost, Vec::new).append(&mut batches);
            }
            Ok(())
        })?;
    }
    table.iter_mut().for_each(|entry| *entry = entry.wrapping_sub(1));
    Ok(1 << shift)
}

fn shared(bytes: &mut [u8]) -> &[AtomicU8] {
    <[AtomicU8]>::mut_from_bytes(bytes).expect("bytes need no alignment")
}

struct Search<'a, P, K> {
    puzzle: &'a P,
    rules: &'a K,
    pattern: &'a Pattern,
    monitor: &'a Monitor<'a>,
    settled: &'a [AtomicU8],
}

impl<P: Puzzle, K: Pieces<P::State>> Search<'_, P, K> {
    const LOOKUPS_AT_ONCE: usize = 64;

    /// The byte of `settled` for a state, and its bit there.
    #[inline(always)]
    fn mark(&self, state: &P::State, entry: usize) -> (&AtomicU8, u8) {
        let number = entry * self.rules.contexts() + self.rules.context(state);
        (&self.settled[number / 8], 1 << (number % 8))
    }

    #[inline(always)]
    fn is_settled(&self, state: &P::State, entry: usize) -> bool {
        let (byte, bit) = self.mark(state, entry);
        byte.load(Relaxed) & bit != 0
    }

    /// Settles the states of `batch` with their images, and drops those that were settled before.
    /// Gives the number of new states.
    #[inline(always)]
    fn settle(&self, batch: &mut Vec<(P::State, usize)>, entries: &[AtomicU8], value: u8) -> usize {
        let symmetry = self.puzzle.symmetry().filter(|_| self.rules.keep_their_names());
        let (mut at, mut new, mut images) = (Locations::new(), Vec::new(), Vec::new());
        let mut claim = |(byte, bit): (&AtomicU8, u8), entry: usize| {
            let is_new = byte.load(Relaxed) & bit == 0 && byte.fetch_or(bit, Relaxed) & bit == 0;
            if is_new {
                prefetch(&entries[entry]);
                new.push(entry);
            }
            is_new
        };
        batch.iter().for_each(|(state, entry)| prefetch(self.mark(state, *entry).0));
        // Whoever claims a state keeps one of its class, so no class is lost between threads.
        batch.retain(|(state, entry)| claim(self.mark(state, *entry), *entry));
        if let Some(symmetry) = symmetry {
            for (state, _) in &*batch {
                for image in (1..symmetry.count()).map(|it| symmetry.image(state, it)) {
                    let entry = self.pattern.entry(at.read(self.rules, &image));
                    let mark = self.mark(&image, entry);
                    prefetch(mark.0);
                    images.push((mark, entry));
                }
                if images.len() >= Self::LOOKUPS_AT_ONCE {
                    images.drain(..).for_each(|(mark, entry)| _ = claim(mark, entry));
                }
            }
            images.into_iter().for_each(|(mark, entry)| _ = claim(mark, entry));
        }
        // An entry is the least over the contexts, so the first to come stays.
        for entry in new.iter().map(|&entry| &entries[entry]) {
            if self.rules.contexts() == 1 || entry.load(Relaxed) == 0 {
                entry.store(value, Relaxed);
            }
        }
        new.len()
    }

    #[inline(always)]
    fn expand(
        &self,
        batch: &[(P::State, usize)],
        cost: Cost,
        open: &mut Open<P::State>,
    ) -> Result<(), Stop> {
        let (mut at, mut found) = (Locations::new(), Vec::new());
        for states in batch.chunks(32) {
            for (state, own) in states {
                for_each_predecessor(
                    self.puzzle,
                    state,
                    #[inline(always)]
                    |before, step| {
                        let entry = self.pattern.entry(at.read(self.rules, &before));
                        let is_free = entry == *own && self.rules.move_one_at_a_time();
                        prefetch(self.mark(&before, entry).0);
                        found.push((before, entry, if is_free { 0 } else { step }));
                    },
                );
            }
            for (state, entry, step) in found.drain(..) {
                if !self.is_settled(&state, entry) {
                    self.push(open, cost.saturating_add(step).min(INFINITE - 1), state, entry)?;
                }
            }
        }
        self.monitor.poll()
    }

    #[inline(always)]
    fn push(
        &self,
        open: &mut Open<P::State>,
        cost: Cost,
        state: P::State,
        entry: usize,
    ) -> Result<(), Stop> {
        let batches = open.at(cost, Vec::new);
        if batches.last().is_none_or(|(batch, _)| batch.len() == BATCH_SIZE) {
            batches.push((Vec::new(), self.monitor.lease()));
        }
        let (batch, lease) = batches.last_mut().expect("one was pushed");
        lease.grow(state.heap_bytes())?;
        lease.push(batch, (state, entry))
    }
}
