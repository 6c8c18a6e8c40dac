//! What earlier layers say about the next: which candidates are repeats.
//!
//! Dropping a state that was held before at the same cost relies on that visit's successors having
//! been kept. Dominance drops some of them, in favour of a state whose own cheapest solution may
//! lead back through the repeat. So the two rules are never both used in full for a proof.

use std::cmp::Ordering;

use super::{NodeOf, has_dominance, poll_now_and_then};
use crate::{
    Cost, Packing, Puzzle, Search, Stop,
    rules::has_no_cycles,
    store::{CostTable, LOOKUPS_AT_ONCE},
};

/// The states of all layers so far and their costs, unless the puzzle is acyclic.
pub(super) struct History<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    costs: CostTable<'a, K::Packed>,
    is_acyclic: bool,
    rule: Rule,
    /// The highest that the least cost in a layer has been.
    floor: Cost,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Dominance, and only the repeats that cost more: those lie on no cheapest path. Each layer
    /// then holds a state of a cheapest solution.
    Dominance,
    /// All repeats and no dominance, which is plain breadth-first search.
    Repeats,
    /// Both, where there are no repeats or nothing is to be proved.
    Both,
}

impl<'a, P: Puzzle, K: Packing<P::State>> History<'a, P, K> {
    pub(super) fn new(search: &'a Search<'a, P>, packing: &'a K) -> Self {
        let puzzle = search.puzzle();
        let is_acyclic = has_no_cycles(puzzle, &puzzle.start());
        let may_clash = !is_acyclic && has_dominance(search);
        let rule = if may_clash { Rule::Dominance } else { Rule::Both };
        Self { search, packing, costs: CostTable::new(search), is_acyclic, rule, floor: 0 }
    }

    pub(super) fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }

    pub(super) fn give_up_proof(&mut self) {
        self.rule = Rule::Both;
    }

    pub(super) fn allows_dominance(&self) -> bool {
        self.rule != Rule::Repeats
    }

    /// Whether an undo may be left out: it may be free, and then repeats at the same cost.
    pub(super) fn drops_all_repeats(&self) -> bool {
        self.rule == Rule::Both
    }

    /// Visits those of `nodes` that are no repeats.
    pub(super) fn for_each_new<'n>(
        &self,
        nodes: &'n [NodeOf<P>],
        mut visit: impl FnMut(&'n NodeOf<P>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if self.costs.states().is_empty() {
            return nodes.iter().try_for_each(visit);
        }
        let mut packed = Vec::new();
        for batch in nodes.chunks(LOOKUPS_AT_ONCE) {
            self.prepare(batch, &mut packed);
            for (node, packed) in batch.iter().zip(packed.drain(..)) {
                match self.costs.compare(&packed, node.cost) {
                    Some(Ordering::Greater) => {}
                    Some(Ordering::Equal) if self.rule != Rule::Dominance => {}
                    _ => visit(node)?,
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn prepare(&self, batch: &[NodeOf<P>], packed: &mut Vec<K::Packed>) {
        packed.extend(batch.iter().map(|node| self.packing.pack(&node.state)));
        self.costs.states().prefetch(packed.iter());
    }

    pub(super) fn add(&mut self, layer: &[NodeOf<P>]) -> Result<(), Stop> {
        if self.is_acyclic {
            return Ok(());
        }
        let has_news = self.record(layer)?;
        let least = layer.iter().map(|node| node.cost).min().unwrap_or(Cost::MAX);
        // Free cycles could repeat for ever. Breadth-first search from this layer ends, and loses
        // nothing if it forgets the layers that dominance has thinned.
        if self.rule == Rule::Dominance && !has_news && least <= self.floor {
            (self.rule, self.costs) = (Rule::Repeats, CostTable::new(self.search));
            self.record(layer)?;
        }
        self.floor = self.floor.max(least);
        Ok(())
    }

    /// Empties `batch`. Each node that is no repeat is added and then visited.
    pub(super) fn add_new<T>(
        &mut self,
        batch: &mut Vec<(NodeOf<P>, T)>,
        mut visit: impl FnMut(NodeOf<P>, T) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let packed = Vec::from_iter(batch.iter().map(|(node, _)| self.packing.pack(&node.state)));
        self.costs.states().prefetch(packed.iter());
        for ((node, extra), packed) in batch.drain(..).zip(packed) {
            if self.costs.improve(packed, node.cost)? {
                visit(node, extra)?;
            }
        }
        Ok(())
    }

    /// Forgets all but the last two layers, if that frees much. A beam that has just come nearer to a
    /// goal than ever seldom goes back far. This happens finitely often, so the beam still ends.
    pub(super) fn forget_older(&mut self, last_two: [&[NodeOf<P>]; 2]) -> Result<(), Stop> {
        const LAYERS_HELD: usize = 12;
        const STATES_HELD: usize = 1 << 16;
        let held = self.costs.states().len() as usize;
        if held > STATES_HELD.max(LAYERS_HELD * last_two[1].len()) {
            self.costs = CostTable::new(self.search);
            for layer in last_two {
                self.record(layer)?;
            }
        }
        Ok(())
    }

    /// Tells whether some state is new, or cheaper than before.
    fn record(&mut self, layer: &[NodeOf<P>]) -> Result<bool, Stop> {
        let (mut has_news, mut packed, mut count) = (false, Vec::new(), 0);
        for batch in layer.chunks(LOOKUPS_AT_ONCE) {
            self.prepare(batch, &mut packed);
            for (node, packed) in batch.iter().zip(packed.drain(..)) {
                poll_now_and_then::<P>(self.search, count)?;
                has_news |= self.costs.improve(packed, node.cost)?;
                count += 1;
            }
        }
        Ok(has_news)
    }
}
