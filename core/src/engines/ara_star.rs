//! Anytime repairing A* (Likhachev, Gordon and Thrun, 2003).

use super::{
    TieBreak,
    best_first::{Frontier, Order, Tree, TreeOptions, grow},
};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// ARA*: weighted A* under a falling weight. An answer soon, and with an admissible heuristic the
    /// optimum in the end.
    ///
    /// Each pass goes on from the last one's states. With a consistent heuristic it expands none twice
    /// in a pass.
    pub struct AraStar("ara-star", Bound) {
        /// The first weight: the first solution costs at most this many times the optimum.
        #[range(min = 1, max = 1_000_000)]
        weight: f64 = 3.0 => with_weight,
        /// How much the weight falls after each pass.
        #[range(min = 0.001, max = 1_000_000)]
        step: f64 = 0.2 => with_step,
    }
}

impl Engine for AraStar {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let options = TreeOptions { is_anytime: true, ..TreeOptions::USUAL };
        grow(search, heuristic, options, &|tree| self.run(tree))
    }
}

impl AraStar {
    fn run(&self, tree: &mut Tree) -> Result<(), Stop> {
        let (mut weight, step) = (self.weight.max(1.0), self.step.max(0.001));
        let defers = Frontier::needs_no_reopening(tree);
        let mut frontier = Frontier::new(tree, Order::ratio(weight), TieBreak::HighG, defers)?;
        loop {
            let pass = frontier.search(tree);
            tree.end_iteration();
            pass?;
            if weight == 1.0 || tree.monitor.is_decided() {
                return Ok(());
            }
            // Passes in which no node would come before the best solution are left out.
            let (ceiling, scale) = (tree.monitor.ceiling(), tree.scale as f64);
            let highest = frontier.waiting(tree).fold(1.0, |highest: f64, (_, cost, estimate)| {
                highest.max(ceiling.saturating_sub(cost) as f64 * scale / estimate as f64)
            });
            weight = (weight - step * ((weight - highest) / step).ceil().max(1.0)).max(1.0);
            frontier.reorder(tree, Order::ratio(weight))?;
        }
    }
}
