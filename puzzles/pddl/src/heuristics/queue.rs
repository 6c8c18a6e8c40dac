//! The priority queue of an exploration.

use std::{cmp::Reverse, collections::BinaryHeap};

/// Propositions by their costs. Low costs have buckets, which need no comparisons.
#[derive(Default)]
pub(super) struct Queue {
    buckets: Vec<Vec<u32>>,
    /// Only the buckets from `lowest` and below `end` may hold something.
    lowest: usize,
    end: usize,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Queue {
    const BUCKETS: usize = 1024;

    pub(super) fn clear(&mut self) {
        self.buckets[..self.end].iter_mut().skip(self.lowest).for_each(Vec::clear);
        (self.lowest, self.end) = (Self::BUCKETS, 0);
        self.heap.clear();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cost: u32, proposition: u32) {
        let place = cost as usize;
        match self.buckets.get_mut(place) {
            Some(bucket) => bucket.push(proposition),
            None => return self.push_past_buckets(cost, proposition),
        }
        (self.lowest, self.end) = (self.lowest.min(place), self.end.max(place + 1));
    }

    #[inline(never)]
    fn push_past_buckets(&mut self, cost: u32, proposition: u32) {
        if cost as usize >= Self::BUCKETS {
            return self.heap.push(Reverse(u64::from(cost) << 32 | u64::from(proposition)));
        }
        self.buckets.resize_with(cost as usize + 1, Vec::new);
        self.push(cost, proposition);
    }

    /// A proposition of the lowest cost, after that cost.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(u32, u32)> {
        while self.lowest < self.end {
            if let Some(proposition) = self.buckets[self.lowest].pop() {
                return Some((self.lowest as u32, proposition));
            }
            self.lowest += 1;
        }
        self.heap.pop().map(|Reverse(entry)| ((entry >> 32) as u32, entry as u32))
    }
}
