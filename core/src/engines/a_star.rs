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
        /// With `lazy` or `preferred` it always reopens, expands one state at a time, and keeps
        /// every guarantee.
        reopen: bool = true => with_reopen,
        /// How many of the best states are expanded at a time. The heuristic gets all their children
        /// in one batch, which suits a neural network. Some states come before their turn, so above 1
        /// it always reopens, and keeps every guarantee.
        #[range(min = 1, max = 1_000_000)]
        batch: usize = 1 => with_batch,
        /// Whether a state is evaluated only when its turn comes, and waits until then with its
        /// parent's estimate. That pays where the heuristic is slow and the moves are many.
        lazy: bool = false => with_lazy,
        /// Whether the moves that the heuristic prefers get an open list of their own, which takes
        /// turns with that of all moves.
        preferred: bool = false => with_preferred,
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
        self.search_with(search, heuristic)
    }
}

impl AStar {
    pub(super) fn search_with<P: Puzzle>(
        &self,
        search: &Search<P>,
        heuristic: &dyn Heuristic<P>,
    ) -> Result<(), Stop> {
        let options = TreeOptions {
            is_exact: self.reopens() && self.weight <= 1.0,
            batch: self.batch.max(1),
            // A goal that is taken out of turn need not be the best, so the search goes on until it is.
            is_anytime: self.batch > 1 || self.preferred,
            is_lazy: self.lazy,
            uses_preferred: self.preferred,
            ..TreeOptions::USUAL
        };
        grow(search, heuristic, options, &|tree| self.run(tree))
    }

    fn reopens(&self) -> bool {
        self.reopen || self.batch > 1 || self.lazy || self.preferred
    }

    fn run(&self, tree: &mut Tree) -> Result<(), Stop> {
        let is_rounded = self.reopens() || self.weight <= 1.0;
        let order =
            if is_rounded { Order::Weighted(self.weight) } else { Order::ratio(self.weight) };
        let mut frontier = Frontier::new(tree, order, self.tie_break, !self.reopens())?;
        while !frontier.search(tree)?
            && tree.monitor.own_best_cost().is_none()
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
