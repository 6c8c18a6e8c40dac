//! Greedy best-first search.

use super::{
    Guide, TieBreak,
    best_first::{Frontier, Order, Tree, TreeOptions, grow},
};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Greedy best-first search: always expands the state that looks nearest to a goal.
    ///
    /// It stores every state, so it finds a solution in any finite space, though seldom a cheap one.
    pub struct Greedy("greedy", Ranking) {
        /// What looks near: a low estimate of the `cost`, or of the `distance` in moves. Where moves
        /// differ in cost, `distance` is much faster (speedy search: Thayer, Ruml and Kreis, 2009).
        guide: Guide = Guide::Cost => with_guide,
        /// Whether a state is evaluated only when its turn comes, and waits until then with its
        /// parent's estimate. That pays where the heuristic is slow and the moves are many.
        lazy: bool = false => with_lazy,
        /// Whether the moves that the heuristic prefers get an open list of their own, which takes
        /// turns with that of all moves.
        preferred: bool = false => with_preferred,
    }
}

impl Engine for Greedy {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        self.run(search, heuristic)
    }
}

impl Greedy {
    fn run<P: Puzzle>(&self, search: &Search<P>, heuristic: &dyn Heuristic<P>) -> Result<(), Stop> {
        let is_informed = self.guide == Guide::Distance;
        // In a lazy search, a node's distance is what its parent's evaluation gave, and siblings tie.
        let order = if is_informed || self.lazy { Order::Distance } else { Order::Estimate };
        let tie_break = if self.lazy { TieBreak::Fifo } else { TieBreak::HighG };
        // A cheaper path matters only if the dearer one may be too dear, or be dropped by dominance.
        let has_dominance = search.pruning().resources_of(search.puzzle()).is_some();
        let run = |keeps_cheaper| {
            let options = TreeOptions {
                keeps_cheaper,
                is_informed,
                is_lazy: self.lazy,
                uses_preferred: self.preferred,
                ..TreeOptions::USUAL
            };
            grow(search, heuristic, options, &|tree| descend(tree, order, tie_break))
        };
        let keeps_cheaper = has_dominance || search.cost_limit().is_some();
        run(keeps_cheaper)?;
        if keeps_cheaper || search.best_cost().is_some() || !search.has_overflowed() {
            return Ok(());
        }
        search.phase("cheaper paths", None, || run(true))?.into_result()
    }
}

fn descend(tree: &mut Tree, order: Order, tie_break: TieBreak) -> Result<(), Stop> {
    Frontier::new(tree, order, tie_break, false)?.search(tree).map(drop)
}
