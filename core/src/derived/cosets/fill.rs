//! Filling the filter of all cosets within some distance of the goals.
//!
//! Only a small ball is stored. Depth-first walks from its rim reach the rest.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{
    ball::Ball,
    hasher::{Hasher, Hashes},
    items::Items,
    level::{Level, Node},
    rules::Rules,
    subgroup::Subgroup,
};
use crate::{
    Monitor, Solver, Stop,
    derived::{
        layout::{Filter, Header, OpenFilter},
        tables::builder,
    },
    simd::vectorized,
    store::Sequences,
};

/// A stored node takes some thirty times as long as one of a walk, so the ball gets a small share.
const WORK_PER_STORED: f64 = 160.0;
const LEAST_STORED: f64 = 256.0;
const ROOTS_PER_TASK: usize = 16;

/// Writes the filter of the cosets within `radius`, which takes about so much `work`. The filter before
/// it has so many `inner_keys`.
pub(super) fn filter(
    (rules, subgroup): (&Rules, &Subgroup),
    (radius, work, inner_keys): (usize, f64, u64),
    table: &mut [u8],
    solver: &Solver,
    report: &(dyn Fn(f64) + Sync),
) -> Result<(), Stop> {
    let (solver, items, sequences) = (builder(solver), &rules.items, &*rules.sequences(work));
    let monitor = &Monitor::new(&solver);
    let mut ball = Ball::new((items, subgroup), &rules.goals, sequences, monitor)?;
    let room = (table.len() / 2 / Ball::bytes_each(items)) as f64;
    let most = (work / WORK_PER_STORED).min(room).max(LEAST_STORED);
    while ball.layers.len() <= radius && ball.rim().len() as f64 * rules.branching <= most {
        ball.grow(monitor)?;
    }

    let filter = OpenFilter::new(table, monitor.cores().idle() > 0);
    ball.by_hash.keys().for_each(|&hash| filter.insert(hash));

    let (rim, moves_left) = (ball.rim(), radius + 1 - ball.layers.len());
    let (work, done) = (AtomicU64::new(ball.work), AtomicUsize::new(0));
    let hasher = subgroup.own_hasher(items);
    let walk_from = |first: usize| {
        let (mut roots, mut lease) = (Level::new(items), monitor.lease());
        for place in first..rim.len().min(first + ROOTS_PER_TASK) {
            roots.push(rim.nodes[place], rim.position(place), &mut lease)?;
        }
        let (children, hashes) = Default::default();
        let mut walk =
            Walk { items, sequences, hasher, filter, monitor, children, hashes, work: 0 };
        walk.below(&roots, &mut Vec::from_iter((1..moves_left).map(|_| Level::new(items))))?;
        work.fetch_add(walk.work, Relaxed);
        report((done.fetch_add(roots.len(), Relaxed) + roots.len()) as f64 / rim.len() as f64);
        Ok(())
    };
    let mut tasks = (0..if moves_left > 0 { rim.len() } else { 0 }).step_by(ROOTS_PER_TASK);
    match filter.is_shared {
        true => monitor.cores().for_each(tasks, walk_from),
        false => tasks.try_for_each(walk_from),
    }?;
    let (keys, work) = (Filter::count_keys(table), work.into_inner());
    Header { beyond: radius as u64 + 1, keys, inner_keys, work }.write(table);
    Ok(())
}

/// One thread's walks.
struct Walk<'a> {
    items: &'a Items,
    sequences: &'a Sequences<u16>,
    hasher: &'a Hasher,
    filter: OpenFilter<'a>,
    monitor: &'a Monitor<'a>,
    children: Vec<Node>,
    hashes: Hashes,
    work: u64,
}

impl Walk<'_> {
    const WORK_PER_POLL: u64 = 1 << 14;

    /// Adds all that lies below `parents`, down to one move past the last of the `spares`.
    fn below(&mut self, parents: &Level, spares: &mut [Level]) -> Result<(), Stop> {
        let (mut place, mut lease) = (0, self.monitor.lease());
        while place < parents.len() {
            self.children.clear();
            while place < parents.len() && self.children.len() < Level::BATCH {
                parents.list_children(place, self.sequences, &mut self.children);
                place += 1;
            }
            self.add_children(parents)?;
            if let Some((level, spares)) = spares.split_first_mut() {
                level.truncate(0);
                for &child in &self.children {
                    level.push_child((self.items, parents), child, &mut lease)?;
                }
                self.below(level, spares)?;
            }
        }
        Ok(())
    }

    fn add_children(&mut self, parents: &Level) -> Result<(), Stop> {
        let (count, filter) = (self.children.len(), self.filter);
        let family = (parents, &self.children[..]);
        self.hasher.hash_children(family, (filter.prefetcher(), 1), &mut self.hashes);
        vectorized(
            #[inline(always)]
            || {
                for &[hash, _] in self.hashes.first_pair() {
                    filter.insert(hash);
                }
            },
        );
        self.work += count as u64;
        if self.work % Self::WORK_PER_POLL < count as u64 { self.monitor.poll() } else { Ok(()) }
    }
}
