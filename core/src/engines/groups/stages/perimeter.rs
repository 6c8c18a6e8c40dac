//! A table of the cosets near a stage's goal, with their distances.
//!
//! It is a hash table of 16-bit entries in buckets of eight. An entry has a distance in its low bits,
//! and a part of the hash in the rest. A collision can make a distance too low, which costs time, and
//! can hide a few cosets, which costs solutions. No bound rests on it.
//!
//! The first bucket is a header: the radius, the bits of a distance, and at byte 8 the number of entries.

use std::sync::Arc;

use super::{
    coordinate::Item,
    move_set::{MOST_COST, MOST_MOVES, moves_in},
    stage::Stage,
};
use crate::{
    Stop,
    engines::groups::Metered,
    group::{Allowance, Permutation, logarithm::exp},
    simd::{prefetch, vectorized},
};

type Bucket = [u8; 16];
/// A 1 in each entry of a bucket.
const ONES: u128 = u128::MAX / 0xffff;
/// The parts of a table that it is planned to fill, and that it may fill.
const USUAL_LOAD: f64 = 0.55;
const MOST_LOAD: f64 = 0.88;
pub(super) const MOST_RADIUS: u8 = 120;

/// The size of a table for about so many entries.
pub(super) fn bytes_for(entries: f64) -> usize {
    ((entries / USUAL_LOAD / 8.0) as usize).saturating_add(9).saturating_mul(size_of::<Bucket>())
}

pub(super) fn entries_in(bytes: usize) -> f64 {
    (bytes / 2) as f64 * USUAL_LOAD
}

pub(super) struct Perimeter {
    table: Arc<Vec<u8>>,
    /// A coset that it lacks is further away.
    pub(super) radius: u8,
    pub(super) entries: u64,
}

impl Perimeter {
    pub(super) fn new(table: Arc<Vec<u8>>) -> Self {
        let entries = u64::from_le_bytes(std::array::from_fn(|byte| table[8 + byte]));
        Self { radius: table[0], entries, table }
    }

    #[inline(always)]
    pub(super) fn lookup(&self) -> Lookup<'_> {
        let buckets = &self.table.as_chunks().0[1..];
        Lookup { buckets, distance_mask: (1 << self.table[1]) - 1 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    buckets: &'a [Bucket],
    distance_mask: u16,
}

impl Lookup<'_> {
    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize
    }

    /// It is never 0, which marks an empty entry.
    #[inline(always)]
    fn fingerprint(self, hash: u64) -> u16 {
        (hash as u16 & !self.distance_mask).max(self.distance_mask + 1)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, hash: u64) {
        prefetch(&self.buckets[self.home(hash)]);
    }

    /// The distance of `hash`, or else the bucket that has room for it.
    #[inline(always)]
    pub(super) fn find(self, hash: u64) -> Result<u8, usize> {
        let (wanted, mask) = (u128::from(self.fingerprint(hash)), u128::from(!self.distance_mask));
        let mut place = self.home(hash);
        loop {
            let bucket = u128::from_le_bytes(self.buckets[place]);
            let differences = (bucket & (mask * ONES)) ^ (wanted * ONES);
            // The lowest bit of this is the top bit of the first entry that does not differ.
            let equal = differences.wrapping_sub(ONES) & !differences & (0x8000 * ONES);
            if equal != 0 {
                return Ok(
                    ((bucket >> (equal.trailing_zeros() - 15)) as u16 & self.distance_mask) as u8
                );
            }
            if bucket >> 112 == 0 {
                return Err(place);
            }
            place = if place + 1 == self.buckets.len() { 0 } else { place + 1 };
        }
    }
}

/// How a coset was first reached.
#[derive(Clone, Copy)]
struct Step {
    parent: u32,
    last: u8,
}

struct Filling<'a> {
    stage: &'a Stage,
    buckets: &'a mut [Bucket],
    distance_mask: u16,
    entries: u64,
    /// One for each coset of the layers that may yet be expanded. The goal is the first.
    steps: Vec<Step>,
    /// The steps from the goal to the coset that was last expanded, and the items after each.
    trail: Vec<u32>,
    items: Vec<Item>,
}

/// Fills a zeroed table with as many whole layers as fit, which should be about `radius`. Gives the
/// number of cosets within each distance, and whether those are all.
pub(super) fn fill(
    table: &mut [u8],
    stage: &Stage,
    radius: u8,
    progress: &dyn Fn(f64),
    work: &mut Metered,
) -> Result<(Vec<u64>, bool), Stop> {
    let dearest = usize::from(stage.moves.costs.iter().copied().max().unwrap_or(1));
    let distance_bits = (usize::from(radius) + dearest).min(MOST_RADIUS.into()).ilog2() as u8 + 1;
    let (header, buckets) =
        table.as_chunks_mut().0.split_first_mut().expect("a table has a header");
    let room = (8.0 * buckets.len() as f64 * MOST_LOAD) as u64;
    let mut filling = Filling {
        items: stage.coordinate.items(&Permutation::identity(stage.moves.list[0].effect.0.len())),
        distance_mask: (1 << distance_bits) - 1,
        stage,
        buckets,
        entries: 0,
        steps: vec![Step { parent: 0, last: 0 }],
        trail: vec![0],
    };
    filling.insert(stage.goal_hash, 0);

    let (mut within, mut lease) = (vec![1], work.monitor.lease());
    let mut is_whole = false;
    'layers: for distance in 1..=usize::from(filling.distance_mask.min(MOST_RADIUS.into())) {
        let growth = if distance > 2 {
            within[distance - 1] as f64 / within[distance - 2] as f64
        } else {
            1.0
        };
        let fits = |entries: f64| entries.min(exp(stage.ln_cosets)) <= room as f64;
        is_whole = distance > dearest && within[distance - 1 - dearest] == filling.entries;
        if is_whole || !fits(filling.entries as f64 * growth) {
            break;
        }
        // The steps of the last layer would take more room than the table.
        let is_last = !fits(filling.entries as f64 * growth * (1.0 + (growth - 1.0) / 2.0));
        for cost in 1..=distance.min(MOST_COST) {
            let parents = (distance - cost).checked_sub(1).map_or(0, |it| within[it])
                ..within[distance - cost];
            let moves = stage.moves.costing[cost];
            for batch in parents.clone().step_by(Filling::BATCH).filter(|_| moves != 0) {
                let batch = batch as u32..parents.end.min(batch + Filling::BATCH as u64) as u32;
                let most = batch.len() * moves.count_ones() as usize;
                if filling.entries + most as u64
                    > room.max(8 * filling.buckets.len() as u64 * 15 / 16)
                {
                    break 'layers;
                }
                lease.reserve(&mut filling.steps, if is_last { 0 } else { most })?;
                vectorized(
                    #[inline(always)]
                    || filling.expand(batch.clone(), cost, distance as u8, is_last),
                );
                work.spend(24 * most + 4 * batch.len() * stage.coordinate.width)?;
                if batch.start % (1 << 12) < Filling::BATCH as u32 {
                    progress(
                        (filling.entries as f64 / room as f64 * MOST_LOAD / USUAL_LOAD).min(1.0),
                    );
                }
            }
        }
        within.push(filling.entries);
        if is_last {
            break;
        }
    }
    (header[0], header[1]) = (within.len() as u8 - 1, distance_bits);
    header[8..].copy_from_slice(&filling.entries.to_le_bytes());
    Ok((within, is_whole))
}

impl Filling<'_> {
    /// The cosets whose successors are fetched from memory together.
    const BATCH: usize = 4;

    #[inline(always)]
    fn lookup(&self) -> Lookup<'_> {
        Lookup { buckets: self.buckets, distance_mask: self.distance_mask }
    }

    /// Tells whether `hash` is new.
    #[inline(always)]
    fn insert(&mut self, hash: u64, distance: u8) -> bool {
        let Err(place) = self.lookup().find(hash) else { return false };
        let entry = u128::from(self.lookup().fingerprint(hash) | u16::from(distance));
        let bucket = u128::from_le_bytes(self.buckets[place]);
        let used_bits = (128 - bucket.leading_zeros()).next_multiple_of(16);
        self.buckets[place] = (bucket | entry << used_bits).to_le_bytes();
        self.entries += 1;
        true
    }

    /// Inserts what the moves of one `cost` make of the `parents`.
    #[inline(always)]
    fn expand(&mut self, parents: std::ops::Range<u32>, cost: usize, distance: u8, is_last: bool) {
        let Stage { moves, coordinate, .. } = self.stage;
        let mut hashes = [[0; MOST_MOVES]; Self::BATCH];
        let open = |steps: &[Step], parent: u32| match parent {
            0 => moves.costing[cost],
            _ => moves.costing[cost] & !moves.merging[usize::from(steps[parent as usize].last)],
        };
        for (parent, hashes) in parents.clone().zip(&mut hashes) {
            self.go_to(parent);
            coordinate.hash_successors(&self.items[self.items.len() - coordinate.width..], hashes);
            moves_in(open(&self.steps, parent)).for_each(|it| self.lookup().prefetch(hashes[it]));
        }
        for (parent, hashes) in parents.zip(&hashes) {
            for number in moves_in(open(&self.steps, parent)) {
                if self.insert(hashes[number], distance) && !is_last {
                    self.steps.push(Step { parent, last: number as u8 });
                }
            }
        }
    }

    /// Makes the trail end at `step`. Steps that follow each other share most of their trails.
    fn go_to(&mut self, step: u32) {
        let width = self.stage.coordinate.width;
        if let Ok(place) = self.trail.binary_search(&step) {
            self.trail.truncate(place + 1);
            self.items.truncate(self.trail.len() * width);
            return;
        }
        let Step { parent, last } = self.steps[step as usize];
        self.go_to(parent);
        let start = self.items.len();
        self.items.resize(start + width, 0);
        let (before, after) = self.items.split_at_mut(start);
        let moved = self.stage.coordinate.after(&before[start - width..], last.into());
        after.iter_mut().zip(moved).for_each(|(item, moved)| *item = moved);
        self.trail.push(step);
    }
}
