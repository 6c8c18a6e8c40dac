//! Passes over the places of a layer, which need not know what the nodes are and so are compiled once.

use std::ops::Range;

use crate::{Cost, Lease, Monitor, Stop};

/// Writes a result for each of these places.
type Batch<'a, T> = dyn Fn(Range<usize>, &mut [T]) + Sync + 'a;

/// The rank and the place of each of `count` nodes. Each thread's task has whole batches.
pub(super) fn ranks(
    monitor: &Monitor,
    count: usize,
    (task_size, batch_size): (usize, usize),
    lease: &mut Lease,
    rank: &Batch<Cost>,
) -> Result<Vec<(Cost, u32)>, Stop> {
    let mut ranked = lease.filled((0, 0), count)?;
    let size = task_size.next_multiple_of(batch_size);
    monitor.cores().for_each(ranked.chunks_mut(size).enumerate(), |(task, entries)| {
        let (mut first, mut ranks) = (task * size, vec![0; batch_size.min(entries.len())]);
        for batch in entries.chunks_mut(batch_size) {
            monitor.poll()?;
            rank(first..first + batch.len(), &mut ranks[..batch.len()]);
            for ((entry, &rank), place) in batch.iter_mut().zip(&ranks).zip(first as u32..) {
                *entry = (rank, place);
            }
            first += batch.len();
        }
        Ok(())
    })?;
    Ok(ranked)
}

/// For each of `count` nodes, whether `refute` leaves it unmarked.
pub(super) fn unrefuted(
    monitor: &Monitor,
    count: usize,
    batch_size: usize,
    lease: &mut Lease,
    refute: &Batch<bool>,
) -> Result<Vec<bool>, Stop> {
    let mut is_kept = lease.filled(false, count)?;
    monitor.cores().for_each(is_kept.chunks_mut(batch_size).enumerate(), |(batch, marks)| {
        let first = batch * batch_size;
        refute(first..first + marks.len(), marks);
        marks.iter_mut().for_each(|mark| *mark = !*mark);
        monitor.poll()
    })?;
    Ok(is_kept)
}

/// Brings equal `keys` together, and tells `swap` how to do the same to a list of their owners.
/// It gives the ranges of equal keys.
pub(super) fn group(
    keys: &mut [Cost],
    lease: &mut Lease,
    swap: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Range<usize>>, Stop> {
    if !keys.is_sorted() {
        let mut sorted = Vec::new();
        lease.reserve(&mut sorted, keys.len())?;
        sorted.extend_from_slice(keys);
        sorted.sort_unstable();
        // As in American flag sort, each group's range is filled from its front.
        let mut unfilled = ranges(&sorted, lease)?;
        for own in 0..unfilled.len() {
            while let Some(place) = unfilled[own].clone().next() {
                let home = match keys[place] == sorted[place] {
                    true => own,
                    false => unfilled.partition_point(|it| sorted[it.end - 1] < keys[place]),
                };
                let target = unfilled[home].start;
                unfilled[home].start += 1;
                if keys[target] != keys[place] {
                    keys.swap(place, target);
                    swap(place, target);
                }
            }
        }
    }
    ranges(keys, lease)
}

fn ranges(sorted: &[Cost], lease: &mut Lease) -> Result<Vec<Range<usize>>, Stop> {
    let (mut ranges, mut first) = (Vec::new(), 0);
    for equal in sorted.chunk_by(Cost::eq) {
        lease.push(&mut ranges, first..first + equal.len())?;
        first += equal.len();
    }
    Ok(ranges)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn grouping_sorts_the_keys_and_moves_their_owners_along() {
        let mut rng = crate::Rng::seed_from_u64(1);
        for (count, kinds) in [(0, 1), (1, 1), (50, 1), (50, 3), (200, 10), (200, 1000)] {
            let given: Vec<Cost> = (0..count).map(|_| rng.random_range(0..kinds)).collect();
            let (mut keys, mut owners) = (given.clone(), Vec::from_iter(0..count));
            let lease = &mut crate::MemoryPool::default().lease();
            let groups = group(&mut keys, lease, &mut |a, b| owners.swap(a, b)).unwrap();
            assert!(keys.is_sorted());
            assert!(owners.iter().map(|&owner| given[owner]).eq(keys.iter().copied()));
            assert!(groups.iter().map(|it| &keys[it.clone()]).eq(keys.chunk_by(Cost::eq)));
        }
    }
}
