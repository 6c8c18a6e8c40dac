//! The search of the LAMA planner (Richter and Westphal, 2010), with the open list for novelty of Corrêa
//! and Seipp (2025).

mod open_lists;
mod pass;
mod space;

use self::{pass::Pass, space::Space};
use super::Guide;
use crate::{Engine, Heuristic, Monitor, Puzzle, Search, Stop};

engine! {
    /// Lazy best-first search whose open lists take turns, as in the planner LAMA. It suits slow
    /// heuristics and many moves.
    ///
    /// Each part of a `max` heuristic orders an open list of its own, and another for the preferred
    /// moves. A successor is made and evaluated only when its turn comes. It stores every state, so in
    /// a finite space it finds a solution.
    pub struct Alternation("alternation", Ranking) {
        /// Whether the heuristics estimate the `distance` in moves, which leads to a goal sooner, or
        /// the `cost`.
        guide: Guide = Guide::Distance => with_guide,
        /// Without it, the search is greedy and ends at its first solution. With it, states are ordered
        /// by their cost plus so many times their estimate of the cost. Each solution then starts the
        /// search again with a lower weight, until none is left to find.
        #[range(min = 1, max = 1_000_000)]
        weight: Option<f64> = None => with_weight,
        /// If the puzzle has features, a further list takes the states first that have a new fact (1),
        /// or a new pair of facts (2). With 0 there is no such list.
        #[range(max = 2)]
        novelty: u8 = 1 => with_novelty,
    }
}

impl Engine for Alternation {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let counts_moves = self.guide == Guide::Distance && self.weight.is_none();
        self.run(search, &|| space::of(search, heuristic, counts_moves))
    }
}

impl Alternation {
    fn run<'a>(
        &self,
        monitor: &'a Monitor<'a>,
        new_space: &dyn Fn() -> Box<dyn Space + 'a>,
    ) -> Result<(), Stop> {
        let search = |weight, reopens| {
            Pass::new(monitor, new_space(), weight, reopens, self.novelty).reaches_goal()
        };
        if let Some(mut weight) = self.weight {
            while !monitor.is_decided() && search(Some(weight), true)? {
                weight = weight.midpoint(1.0);
            }
            return Ok(());
        }
        // A cheaper path matters only if the dearer one may be too dear.
        let is_limited = monitor.cost_limit().is_some();
        if !search(None, is_limited)? && !is_limited && monitor.has_overflowed() {
            search(None, true)?;
        }
        Ok(())
    }
}
