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
        let order = if is_informed { Order::Distance } else { Order::Estimate };
        // A cheaper path matters only if the dearer one may be too dear, or be dropped for a rival.
        let has_dominance = search.pruning().resources_of(search.puzzle()).is_some();
        for keeps_cheaper in [has_dominance || search.cost_limit().is_some(), true] {
            let options = TreeOptions { keeps_cheaper, is_informed, ..TreeOptions::USUAL };
            grow(search, heuristic, options, &|tree| descend(tree, order))?;
            if keeps_cheaper || search.best_cost().is_some() || !search.has_overflowed() {
                break;
            }
        }
        Ok(())
    }
}

fn descend(tree: &mut Tree, order: Order) -> Result<(), Stop> {
    Frontier::new(tree, order, TieBreak::HighG, false)?.search(tree).map(drop)
}
