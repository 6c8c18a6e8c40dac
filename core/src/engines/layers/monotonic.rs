//! Monotonic beam search (Lemons, Linares López, Holte and Ruml, 2022).
//!
//! A beam is a row of slots, and each slot of the next takes the best child that is left of the slots
//! up to its own. So the first slots hold the same states at any width, and a wider beam finds all
//! that a narrower one does. Nothing else may reach from a later slot to an earlier one: no
//! duplicate, no dominance, and no solution's cost.

use super::{Layer, expand::Expansion, select::Candidates};
use crate::{
    Cost, Heuristic, Lease, Monitor, Packing, Puzzle, Search, Stop,
    store::{Heap, StateSet, Trail},
};

pub(in crate::engines) fn monotonic_beam<P: Puzzle>(
    search: &Search<P>,
    ranking: &dyn Heuristic<P>,
    width: usize,
) -> Result<(), Stop> {
    let ceiling = search.ceiling();
    let Some(root) = super::root(search)? else { return Ok(()) };
    let packing = search.puzzle().packing();
    let (mut states, mut trail) = (StateSet::new(search), Trail::new(search));
    let mut slots = Slots::new(search, width.min(super::MAX_WIDTH) as u32);
    slots.admit(states.insert(packing.pack(&root.state))?.0, 0, root.cost)?;
    let mut layer = Layer::<P>::copied(search, &[&root])?;
    let expansion =
        Expansion { search, grandparents: None, uses_undo: true, ceiling, is_bounded: true };
    for depth in 0.. {
        let least_bound =
            layer.nodes.iter().map(|node| node.bound).fold(search.ceiling(), Cost::min);
        if slots.is_complete {
            search.raise_lower_bound(least_bound);
        }
        if least_bound == search.ceiling() || search.is_decided() {
            break;
        }
        search.note_depth(depth);
        let parts = expansion.children(&layer.nodes, &trail)?;
        let mut children = Candidates::with_room(search, 0)?;
        for part in &parts {
            children.extend(&part.nodes)?;
        }
        let mut lease = search.lease();
        let mut ranked = children.ranks(ranking, &mut lease)?;
        let nodes = &children.nodes;
        ranked.iter_mut().zip(nodes).for_each(|(entry, node)| entry.1 = node.parent);
        let chosen = slots.fill(&ranked, &mut lease, &mut |child| {
            Ok((states.insert(packing.pack(&nodes[child].state))?.0, nodes[child].cost))
        })?;
        layer = Layer::copied(search, &Vec::from_iter(chosen.iter().map(|&child| nodes[child])))?;
        layer.enter(&mut trail)?;
    }
    Ok(())
}

/// Gives the number of a child's state, and its cost.
type Identify<'a> = dyn FnMut(usize) -> Result<(u32, Cost), Stop> + 'a;

/// Which slots are taken, and which states they have held.
struct Slots<'a> {
    monitor: &'a Monitor<'a>,
    width: u32,
    /// The slot of each node of the layer.
    taken: Vec<u32>,
    /// For each state, the last of its visits.
    newest: Vec<u32>,
    visits: Vec<Visit>,
    /// Whether no child was lost to the width.
    is_complete: bool,
    lease: Lease,
}

struct Visit {
    slot: u32,
    cost: Cost,
    earlier: Option<u32>,
}

impl<'a> Slots<'a> {
    fn new(monitor: &'a Monitor<'a>, width: u32) -> Self {
        let (newest, visits, lease) = (Vec::new(), Vec::new(), monitor.lease());
        Self { monitor, width, taken: vec![0], newest, visits, is_complete: true, lease }
    }

    /// Records a visit, unless this slot or an earlier one has held the state at no more cost.
    fn admit(&mut self, state: u32, slot: u32, cost: Cost) -> Result<bool, Stop> {
        let earlier = self.newest.get(state as usize).copied();
        let visit = |number: Option<u32>| number.map(|number| &self.visits[number as usize]);
        let mut visits = std::iter::successors(visit(earlier), |it| visit(it.earlier));
        if visits.any(|it| it.slot <= slot && it.cost <= cost) {
            return Ok(false);
        }
        let number = u32::try_from(self.visits.len()).map_err(|_| Stop::Memory)?;
        self.lease.push(&mut self.visits, Visit { slot, cost, earlier })?;
        self.lease.put(&mut self.newest, state, number).map(|()| true)
    }

    /// Chooses among `children`, each a rank and its parent's place, in their parents' order.
    fn fill(
        &mut self,
        children: &[(Cost, u32)],
        lease: &mut Lease,
        identify: &mut Identify,
    ) -> Result<Vec<usize>, Stop> {
        let (mut waiting, mut chosen, mut taken) = (Heap::default(), Vec::new(), Vec::new());
        let (mut slot, mut next) = (0, 0);
        for tried in 1u64.. {
            if tried.is_multiple_of(1024) {
                self.monitor.poll()?;
            }
            while let Some(&(rank, parent)) = children.get(next)
                && (self.taken[parent as usize] <= slot || waiting.peek().is_none())
            {
                slot = slot.max(self.taken[parent as usize]);
                waiting.push(lease, (rank, next as Cost, 0))?;
                next += 1;
            }
            let Some((_, child, _)) = waiting.pop() else { break };
            if slot >= self.width {
                self.is_complete = false;
                break;
            }
            let (state, cost) = identify(child as usize)?;
            if self.admit(state, slot, cost)? {
                lease.push(&mut chosen, child as usize)?;
                lease.push(&mut taken, slot)?;
                slot += 1;
            }
        }
        self.taken = taken;
        Ok(chosen)
    }
}
