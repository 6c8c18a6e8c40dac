//! Open lists that take turns. An entry is an expanded node, and stands for its untried moves. So
//! unlike in [`AlternatingLists`] it stays until those are used up, and of equal entries the oldest is first.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{Cost, Lease, Monitor, Stop, store::AlternatingLists};

/// Lower comes first, and then the older node.
pub(super) type Priority = (Cost, Cost);

struct List {
    entries: BinaryHeap<Reverse<(Priority, u32)>>,
    /// Whether it takes only the preferred moves of its nodes.
    is_of_preferred: bool,
    /// Its turns so far, less its boosts.
    turns: i64,
}

pub(super) struct OpenLists {
    lists: Vec<List>,
    lease: Lease,
}

impl OpenLists {
    pub(super) fn new(monitor: &Monitor) -> Self {
        Self { lists: Vec::new(), lease: monitor.lease() }
    }

    /// Each ordering has a list of all moves, and a list of the preferred ones.
    pub(super) fn push(
        &mut self,
        ordering: usize,
        (priority, node): (Priority, u32),
        has_preferred: bool,
    ) -> Result<(), Stop> {
        while self.lists.len() < 2 * (ordering + 1) {
            let is_of_preferred = self.lists.len() % 2 == 1;
            self.lists.push(List { entries: BinaryHeap::new(), is_of_preferred, turns: 0 });
        }
        for list in &mut self.lists[2 * ordering..][..1 + usize::from(has_preferred)] {
            self.lease.push_on_heap(&mut list.entries, Reverse((priority, node)))?;
        }
        Ok(())
    }

    pub(super) fn boost_preferred(&mut self) {
        for list in self.lists.iter_mut().filter(|list| list.is_of_preferred) {
            list.turns -= i64::from(AlternatingLists::BOOST);
        }
    }

    /// The best node of the list whose turn it is. `has_move` says whether a node has an untried move,
    /// or an untried preferred one.
    pub(super) fn next(&mut self, has_move: impl Fn(u32, bool) -> bool) -> Option<u32> {
        loop {
            let filled = self.lists.iter_mut().filter(|list| !list.entries.is_empty());
            let list = filled.min_by_key(|list| list.turns)?;
            let &Reverse((_, node)) = list.entries.peek()?;
            if has_move(node, list.is_of_preferred) {
                list.turns += 1;
                return Some(node);
            }
            list.entries.pop();
        }
    }
}
