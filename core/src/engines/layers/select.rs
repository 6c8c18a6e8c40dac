//! Choosing which candidates make the next layer.

use super::{NodeOf, batches, maximal, poll_now_and_then, task_size};
use crate::{
    Cost, Dominance, Heuristic, Lease, Packing, Puzzle, Resources, Search, Stop,
    rules::given,
    store::{Fronts, StateSet, paid},
};

/// Candidates that are still in the running. They stay where they are until the choice is made.
pub(super) struct Candidates<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    pub(super) nodes: Vec<&'a NodeOf<P>>,
    lease: Lease,
}

impl<'a, P: Puzzle> Candidates<'a, P> {
    /// A beam tests this many candidates for dominance for each place that it has.
    const TESTED_PER_PLACE: usize = 3;

    pub(super) fn with_room(search: &'a Search<'a, P>, count: usize) -> Result<Self, Stop> {
        let (mut nodes, mut lease) = (Vec::new(), search.lease());
        lease.reserve(&mut nodes, count)?;
        Ok(Self { search, nodes, lease })
    }

    #[inline(never)]
    pub(super) fn extend(&mut self, nodes: &'a [NodeOf<P>]) -> Result<(), Stop> {
        self.lease.reserve(&mut self.nodes, nodes.len())?;
        self.nodes.extend(nodes);
        Ok(())
    }

    pub(super) fn push(&mut self, node: &'a NodeOf<P>) -> Result<(), Stop> {
        self.lease.push(&mut self.nodes, node)
    }

    /// Removes duplicates and dominated nodes, and then all but the `width` best-ranked.
    /// Tells whether any node was lost to the width.
    pub(super) fn select(
        &mut self,
        allows_dominance: bool,
        ranking: &dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Result<bool, Stop> {
        let width = width.unwrap_or(usize::MAX);
        let puzzle = self.search.puzzle();
        let pruning = self.search.pruning();
        let resources = pruning.resources_of(puzzle).filter(|_| allows_dominance);
        given(resources, |resources| self.remove_beaten(resources)).transpose()?;
        let dominance = pruning.dominance_of(puzzle).filter(|_| allows_dominance);
        given(dominance.as_ref(), |it| self.keep_undominated(it, ranking, width)).unwrap_or_else(
            || {
                if resources.is_none() {
                    self.remove_duplicates()?;
                }
                self.keep_best(ranking, width)
            },
        )
    }

    fn keep_undominated(
        &mut self,
        dominance: &impl Dominance<P::State>,
        ranking: &dyn Heuristic<P>,
        width: usize,
    ) -> Result<bool, Stop> {
        // Ranking is cheaper than the dominance test, and a state that dominates another is
        // seldom ranked much below it. So only the best are tested.
        let tested = width.saturating_mul(Self::TESTED_PER_PLACE);
        let is_ranked = self.keep_best(ranking, tested)?;
        self.remove_dominated(dominance)?;
        if is_ranked {
            self.nodes.truncate(width);
            return Ok(true);
        }
        self.keep_best(ranking, width)
    }

    /// Keeps the first of the cheapest nodes of each state.
    fn remove_duplicates(&mut self) -> Result<(), Stop> {
        let packing = self.search.puzzle().packing();
        let mut states = StateSet::new(self.search);
        for place in 0..self.nodes.len() {
            poll_now_and_then::<P>(self.search, place)?;
            let node = self.nodes[place];
            let (number, is_new) = states.insert(packing.pack(&node.state))?;
            if is_new || node.cost < self.nodes[number as usize].cost {
                self.nodes[number as usize] = node;
            }
        }
        self.nodes.truncate(states.len() as usize);
        Ok(())
    }

    /// Keeps, in order, the nodes that no other beats in cost and resources, and the first of equal
    /// ones.
    fn remove_beaten(&mut self, resources: &impl Resources<P::State>) -> Result<(), Stop> {
        let (search, puzzle) = (self.search, self.search.puzzle());
        let mut fronts = Fronts::new(puzzle, resources, search);
        let mut lease = search.lease();
        let mut order = lease.filled((0, 0), self.nodes.len())?;
        for ((entry, node), place) in order.iter_mut().zip(&self.nodes).zip(0..) {
            *entry = (paid(puzzle, &node.state, node.cost), place);
        }
        // Cheapest first, a node joins the end of its front, however long that is.
        sort_best(search, &mut order, self.nodes.len())?;
        for (count, &(_, place)) in order.iter().enumerate() {
            poll_now_and_then::<P>(search, count)?;
            let node = self.nodes[place as usize];
            fronts.offer(&node.state, node.cost, place)?;
        }
        let mut is_kept = lease.filled(false, self.nodes.len())?;
        fronts.nodes().for_each(|place| is_kept[place as usize] = true);
        self.retain(is_kept);
        Ok(())
    }

    #[inline(never)]
    fn retain(&mut self, is_kept: Vec<bool>) {
        let mut is_kept = is_kept.into_iter();
        self.nodes.retain(|_| is_kept.next() == Some(true));
    }

    /// Keeps, in order, the nodes that no other dominates, and the first of equal ones.
    fn remove_dominated(&mut self, dominance: &impl Dominance<P::State>) -> Result<(), Stop> {
        let search = self.search;
        let Some(first) = self.nodes.first() else { return Ok(()) };
        let mut lease = search.lease();
        let blank = maximal::Row { features: dominance.features(&first.state), id: 0 };
        let mut rows = Vec::new();
        let mut debts = lease.filled(0, self.nodes.len())?;
        lease.reserve(&mut rows, self.nodes.len())?;
        for chunk in self.nodes.chunks(1 << 12) {
            search.poll()?;
            rows.resize(rows.len() + chunk.len(), blank);
        }
        let size = 4 * task_size::<P>();
        let tasks = rows.chunks_mut(size).zip(debts.chunks_mut(size)).enumerate();
        search.cores().for_each(tasks, |(task, (rows, debts))| {
            crate::simd::vectorized(
                #[inline(always)]
                || {
                    for (id, (row, debt)) in (task * size..).zip(rows.iter_mut().zip(debts)) {
                        let node = self.nodes[id];
                        *row = maximal::Row {
                            features: dominance.features(&node.state),
                            id: id as u32,
                        };
                        *debt = node.cost.saturating_add(dominance.owed(&node.state));
                    }
                },
            );
            search.poll()
        })?;
        // Features decide only between nodes that have paid and owe the same in sum.
        let groups = batches::group(&mut debts, &mut lease, &mut |a, b| rows.swap(a, b))?;
        let mut is_kept = lease.filled(false, self.nodes.len())?;
        for peers in groups {
            for row in maximal::maximal(search, &mut rows[peers])? {
                is_kept[row.id as usize] = true;
            }
        }
        self.retain(is_kept);
        Ok(())
    }

    /// Removes the nodes of which the bound shows that they lead to no solution below `ceiling`.
    pub(super) fn remove_refuted(&mut self, ceiling: Cost) -> Result<(), Stop> {
        let (search, mut lease) = (self.search, self.search.lease());
        let (count, batch_size) = (self.nodes.len(), search.bound().properties().batch_size);
        let is_kept =
            batches::unrefuted(search, count, batch_size, &mut lease, &|places, marks| {
                let nodes = &self.nodes[places];
                let budgets = Vec::from_iter(nodes.iter().map(|node| ceiling - 1 - node.cost));
                search.bound().refute(search.puzzle(), &states_of::<P>(nodes), &budgets, marks);
            })?;
        self.retain(is_kept);
        Ok(())
    }

    /// If there are more than `count` nodes, keeps that many, best first, and says so.
    pub(super) fn keep_best(
        &mut self,
        ranking: &dyn Heuristic<P>,
        count: usize,
    ) -> Result<bool, Stop> {
        if self.nodes.len() <= count {
            return Ok(false);
        }
        let (search, mut lease) = (self.search, self.search.lease());
        let mut ranked = self.ranks(ranking, &mut lease)?;
        let niche_at = |place: usize| ranking.niche(search.puzzle(), &self.nodes[place].state);
        if niche_at(0).is_some() {
            demote_seconds(search, &mut ranked, &|place| niche_at(place).unwrap_or(0))?;
        }
        sort_ranks(search, &mut ranked, count)?;
        lease.grow(count * size_of::<usize>())?;
        self.nodes = ranked[..count].iter().map(|&(_, place)| self.nodes[place as usize]).collect();
        Ok(true)
    }

    /// Each node's cost plus estimate, and its place.
    pub(super) fn ranks(
        &self,
        ranking: &dyn Heuristic<P>,
        lease: &mut Lease,
    ) -> Result<Vec<(Cost, u32)>, Stop> {
        let (search, properties) = (self.search, ranking.properties());
        let sizes = (task_size::<P>(), properties.batch_size);
        batches::ranks(search, self.nodes.len(), sizes, lease, &|places, ranks| {
            let nodes = &self.nodes[places];
            ranking.estimate_batch(search.puzzle(), &states_of::<P>(nodes), ranks);
            for (rank, node) in ranks.iter_mut().zip(nodes) {
                *rank = node.cost.saturating_mul(properties.scale).saturating_add(*rank);
            }
        })
    }
}

/// The bit that [`demote_seconds`] sets in a rank.
pub(super) const SECOND: Cost = 1 << 63;

/// Puts each entry that is not the best of its niche behind all that are.
pub(super) fn demote_seconds(
    monitor: &crate::Monitor,
    ranked: &mut [(Cost, u32)],
    niche_at: &dyn Fn(usize) -> u64,
) -> Result<(), Stop> {
    let (mut niches, mut leaders) = (StateSet::new(monitor), Vec::new());
    let mut lease = monitor.lease();
    for place in 0..ranked.len() {
        if (place + 1).is_multiple_of(256) {
            monitor.poll()?;
        }
        let (niche, is_new) = niches.insert(niche_at(place))?;
        if is_new {
            lease.push(&mut leaders, place)?;
            continue;
        }
        let leader = &mut leaders[niche as usize];
        let second =
            if ranked[place] < ranked[*leader] { std::mem::replace(leader, place) } else { place };
        ranked[second].0 |= SECOND;
    }
    Ok(())
}

#[inline(never)]
fn states_of<'a, P: Puzzle>(nodes: &[&'a NodeOf<P>]) -> Vec<&'a P::State> {
    nodes.iter().map(|node| &node.state).collect()
}

/// The usual [`sort_best`], which is compiled once.
pub(super) fn sort_ranks(
    monitor: &crate::Monitor,
    ranks: &mut [(Cost, u32)],
    count: usize,
) -> Result<(), Stop> {
    sort_best(monitor, ranks, count)
}

/// Puts the `count` smallest entries first, in order. It splits until the parts are small, so that
/// limits are checked while millions of entries are sorted.
fn sort_best<Rank: Ord>(
    monitor: &crate::Monitor,
    entries: &mut [(Rank, u32)],
    count: usize,
) -> Result<(), Stop> {
    if count < entries.len() {
        entries.select_nth_unstable(count);
    }
    let best = &mut entries[..count];
    if count <= 1 << 16 {
        best.sort_unstable();
        return Ok(());
    }
    monitor.poll()?;
    sort_best(monitor, best, count / 2)?;
    sort_best(monitor, &mut best[count / 2..], count - count / 2)
}
