//! The children of a node in a best-first tree, and their estimates.

use crate::{
    Cost, Heuristic, MoveFilter, Packing, Puzzle, Search, Stop,
    rules::{has_no_cycles, successor},
    store::Classes,
};

/// A node that is being expanded.
pub(super) struct SearchNode<P: Puzzle> {
    pub(super) number: u32,
    pub(super) state: P::State,
    pub(super) last: Option<P::Action>,
    pub(super) cost: Cost,
    pub(super) estimate: Cost,
}

pub(super) struct Child<P: Puzzle, K: Packing<P::State>> {
    pub(super) state: P::State,
    pub(super) packed: K::Packed,
    pub(super) action: P::Action,
    pub(super) cost: Cost,
}

pub(super) struct Successors<'a, P: Puzzle, K> {
    pub(super) search: &'a Search<'a, P>,
    pub(super) heuristic: &'a dyn Heuristic<P>,
    pub(super) packing: &'a K,
    pub(super) classes: Classes<'a, P>,
    /// Whether only cheapest paths matter.
    pub(super) is_exact: bool,
    pub(super) has_dominance: bool,
}

impl<P: Puzzle, K: Packing<P::State>> Successors<'_, P, K> {
    /// Visits the children that are no dead ends, and tells how many there were in all.
    #[inline(always)]
    pub(super) fn generate(
        &self,
        &SearchNode { state: ref parent, last, cost, .. }: &SearchNode<P>,
        mut visit: impl FnMut(Child<P, K>) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let (search, puzzle) = (self.search, self.search.puzzle());
        let has_dominance = puzzle.resources().is_some() && self.has_dominance;
        // A representative's moves are not those of the state that the last move led to, and
        // forced moves that are free could lead round from one image to another.
        // Nor is a cycle safe to cut where its other states may be dropped by dominance.
        let is_plain = self.classes.is_merging() || has_dominance && !has_no_cycles(puzzle, parent);
        let filter = if is_plain { MoveFilter::NONE } else { search.moves_after(last) };
        let mut generated = 0;
        filter.try_for_each_direct(
            puzzle,
            parent,
            self.is_exact && !has_dominance,
            #[inline(always)]
            |action, _| {
                generated += 1;
                let state = successor(puzzle, parent, action);
                if search.is_dead_end(&state) {
                    return Ok(());
                }
                let cost = cost.saturating_add(search.cost_to(parent, action, &state));
                let state = self.classes.representative(state);
                let packed = self.packing.pack(&state);
                visit(Child { state, packed, action, cost })
            },
        )?;
        Ok(generated)
    }

    #[inline(always)]
    pub(super) fn estimate(
        &self,
        parent: &SearchNode<P>,
        action: P::Action,
        child: &P::State,
    ) -> Cost {
        let puzzle = self.search.puzzle();
        match self.classes.is_merging() {
            true => self.heuristic.estimate(puzzle, child),
            false => self.heuristic.update(puzzle, &parent.state, parent.estimate, action, child),
        }
    }

    /// Reports the solution whose moves were each played in a representative.
    pub(super) fn report(&self, actions: Vec<P::Action>) {
        self.search.report(self.classes.in_start_frame(actions));
    }
}
