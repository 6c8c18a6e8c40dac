//! The ranks of the nodes that wait for one layer of a beam with niches.
//!
//! Once the layer has a node from as many niches as it has places, a node that ranks behind all of
//! those can never be chosen. So most nodes need not be stored, and none is ranked twice.

use super::select::{SECOND, demote_seconds, sort_ranks};
use crate::{Cost, Lease, Monitor, Stop};

pub(super) struct Shortlist {
    /// The rank and the niche of each node.
    entries: Vec<(Cost, u64)>,
    /// No node of a higher rank can be chosen.
    cutoff: Cost,
    lease: Lease,
}

impl Shortlist {
    pub(super) fn new(monitor: &Monitor) -> Self {
        Self { entries: Vec::new(), cutoff: Cost::MAX, lease: monitor.lease() }
    }

    #[inline]
    pub(super) fn admits(&self, rank: Cost) -> bool {
        rank <= self.cutoff
    }

    pub(super) fn push(&mut self, rank: Cost, niche: u64) -> Result<(), Stop> {
        self.lease.push(&mut self.entries, (rank, niche))
    }

    /// Keeps the `width` best entries, and gives the places that they had, best first. `is_new` says
    /// whether it is asked about the state at a place for the first time.
    pub(super) fn keep_best(
        &mut self,
        monitor: &Monitor,
        width: usize,
        is_new: &mut dyn FnMut(usize) -> Result<bool, Stop>,
    ) -> Result<Vec<usize>, Stop> {
        let (mut lease, count) = (monitor.lease(), self.entries.len());
        let mut ranked = Vec::new();
        lease.reserve(&mut ranked, count)?;
        ranked.extend(self.entries.iter().map(|&(rank, _)| rank).zip(0..));
        demote_seconds(monitor, &mut ranked, &|place| self.entries[place].1)?;

        // Only nodes that share a niche can be duplicates.
        let has_seconds = ranked.iter().filter(|&&(rank, _)| rank < SECOND).count() < width;
        sort_ranks(monitor, &mut ranked, if has_seconds { count } else { width })?;
        if !has_seconds {
            self.cutoff = ranked[width - 1].0;
        }
        let (mut places, mut kept) = (Vec::new(), Vec::new());
        self.lease = monitor.lease();
        for (seen, &(_, place)) in ranked.iter().enumerate() {
            if places.len() == width {
                break;
            }
            if (seen + 1).is_multiple_of(256) {
                monitor.poll()?;
            }
            if !has_seconds || is_new(place as usize)? {
                self.lease.push(&mut places, place as usize)?;
                self.lease.push(&mut kept, self.entries[place as usize])?;
            }
        }
        self.entries = kept;
        Ok(places)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{RngExt, SeedableRng};

    use super::*;

    /// A rank and a state. The state's niche is its remainder.
    type Node = (Cost, u64);

    fn thin(list: &mut Shortlist, monitor: &Monitor, nodes: &[Node], width: usize) -> Vec<Node> {
        let mut seen = HashSet::new();
        let places = list.keep_best(monitor, width, &mut |place| Ok(seen.insert(nodes[place].1)));
        places.unwrap().into_iter().map(|place| nodes[place]).collect()
    }

    #[test]
    fn thinning_on_the_way_keeps_what_one_choice_among_all_would() {
        let (rng, solver) = (&mut crate::Rng::seed_from_u64(1), crate::Solver::new());
        let (monitor, mut refused) = (solver.monitor(), 0);
        for _ in 0..300 {
            let (width, niches) = (rng.random_range(1..8u32) as usize, rng.random_range(1..20));
            let node = |id: u64| (rng.random_range(0..1000u64) * 100 + id, rng.random_range(0..30));
            let mut all: Vec<Node> = (0..100).map(node).collect();
            let (mut list, mut kept) = (Shortlist::new(&monitor), Vec::new());
            for &(rank, state) in &all {
                if !list.admits(rank) {
                    refused += 1;
                    continue;
                }
                list.push(rank, state % niches).unwrap();
                kept.push((rank, state));
                if kept.len() == 2 * width {
                    kept = thin(&mut list, &monitor, &kept, width);
                }
            }

            all.sort_unstable();
            let (mut states, mut taken) = (HashSet::new(), HashSet::new());
            all.retain(|&(_, state)| states.insert(state));
            let (leaders, seconds): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|&(_, state)| taken.insert(state % niches));
            assert_eq!(
                thin(&mut list, &monitor, &kept, width),
                [leaders, seconds].concat()[..width]
            );
        }
        assert!(refused > 0);
    }
}
