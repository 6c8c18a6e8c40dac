//! The children of a node in a best-first tree, and their estimates.

use crate::{
    Cost, Heuristic, INFINITE, Jumps, MoveFilter, Packing, Puzzle, Search, Stop,
    rules::{given, has_no_cycles, outlined, successor},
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
    /// Jumps skip states that `actions_after` leaves no choice, so they go with that.
    #[inline(always)]
    fn jumps(&self) -> Option<&impl Jumps<P::State, P::Action>> {
        let is_plain = self.has_dominance || self.classes.is_merging();
        let jumps = self.search.puzzle().jumps();
        jumps.filter(|_| self.is_exact && !is_plain && self.search.pruning().swaps)
    }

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
                let (state, jump) = match self.jumps().map(|it| it.jump(parent, action)) {
                    None => (successor(puzzle, parent, action), None),
                    Some(Some((end, cost))) => (end, Some(cost)),
                    Some(None) => return Ok(()),
                };
                if search.is_dead_end(&state) {
                    return Ok(());
                }
                let step = match jump {
                    Some(cost) if cost > 0 && cost < INFINITE => cost,
                    // The search must hear of a value that has no cost, or rounds to none.
                    _ => search.cost_to(parent, action, &state).max(jump.unwrap_or(0)),
                };
                let cost = cost.saturating_add(step);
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
        match self.classes.is_merging() || self.jumps().is_some() {
            true => self.heuristic.estimate(puzzle, child),
            false => self.heuristic.update(puzzle, &parent.state, parent.estimate, action, child),
        }
    }

    /// Reports the solution whose moves were each played in a representative, or begin a jump.
    pub(super) fn report(&self, actions: Vec<P::Action>) {
        let single = given(self.jumps(), |it| single_moves(self.search.puzzle(), it, &actions));
        self.search.report(single.unwrap_or_else(|| self.classes.in_start_frame(actions)));
    }
}

/// All the moves of the jumps that begin with `actions`.
fn single_moves<P: Puzzle>(
    puzzle: &P,
    jumps: &impl Jumps<P::State, P::Action>,
    actions: &[P::Action],
) -> Vec<P::Action> {
    let (mut state, mut moves) = (puzzle.start(), Vec::new());
    for &action in actions {
        let mut left = jumps.jump(&state, action).map_or(0, |(_, cost)| cost);
        // A jump that breaks its law may run into a wall, which the replay then reports.
        while outlined::actions(puzzle, &state).any(|it| it == action) {
            left = left.saturating_sub(outlined::cost(puzzle, &state, action).max(1));
            outlined::apply(puzzle, &mut state, action);
            moves.push(action);
            if left == 0 {
                break;
            }
        }
    }
    moves
}
