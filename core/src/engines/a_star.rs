//! A* (Hart, Nilsson and Raphael, 1968), and weighted A* (Pohl, 1970).

use super::best_first::{Frontier, Order, Tree, TreeOptions, grow};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// A*: optimal with an admissible heuristic and a weight of at most 1.
    ///
    /// It stores every state, and reopens one when it finds a cheaper path to it, so the heuristic
    /// need not be consistent.
    pub struct AStar("a-star", Bound) {
        /// The factor on the heuristic. Above 1 the search is faster, and its solution costs at most
        /// this many times the lower bound.
        #[range(min = 0, max = 1_000_000)]
        weight: f64 = 1.0 => with_weight,
        /// Which of the states of equal priority goes first: that with the higher or the lower cost
        /// so far, or that which was opened first or last.
        tie_break: TieBreak = TieBreak::HighG => with_tie_break,
        /// Whether a state is expanded again when a cheaper path reaches it. Without that, the weight
        /// bounds the cost only if the heuristic is consistent and no state is dropped for another.
        reopen: bool = true => with_reopen,
        /// How many of the best states are expanded at a time. The heuristic gets all their children
        /// in one batch, which suits a neural network. Some states come before their turn, so above 1
        /// it always reopens, and keeps every guarantee.
        #[range(min = 1, max = 1_000_000)]
        batch: usize = 1 => with_batch,
    }
}

/// Which of the states of equal priority A* expands first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "plugin", serde(rename_all = "kebab-case"), schemars(inline))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TieBreak {
    #[default]
    HighG,
    LowG,
    Fifo,
    Lifo,
}

impl Engine for AStar {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let (is_exact, batch) = (self.reopens() && self.weight <= 1.0, self.batch.max(1));
        // In a batch, a goal need not be the best node, so the search goes on until it is.
        let options = TreeOptions { is_exact, batch, is_anytime: batch > 1, ..TreeOptions::USUAL };
        grow(search, heuristic, options, &|tree| self.run(tree))
    }
}

impl AStar {
    fn reopens(&self) -> bool {
        self.reopen || self.batch > 1
    }

    fn run(&self, tree: &mut Tree) -> Result<(), Stop> {
        let is_rounded = self.reopens() || self.weight <= 1.0;
        let order =
            if is_rounded { Order::Weighted(self.weight) } else { Order::ratio(self.weight) };
        let mut frontier = Frontier::new(tree, order, self.tie_break, !self.reopens())?;
        while !frontier.search(tree)?
            && tree.monitor.best_cost().is_none()
            && frontier.waiting(tree).next().is_some()
        {
            if !tree.needs_cheaper_paths() {
                // Every state has been expanded, though not at its least cost.
                if tree.guarantee.is_admissible() {
                    tree.prove(crate::INFINITE);
                }
                break;
            }
            frontier.reorder(tree, order)?;
        }
        Ok(())
    }
}
