//! Best-first width search (Lipovetzky and Geffner, 2017).

use std::{cmp::Reverse, collections::BinaryHeap};

use super::described::{Described, Graph, Reached, describe, search_in_passes};
use crate::{Engine, Heuristic, Monitor, Puzzle, Search, Stop, store::NoveltyTable};

engine! {
    /// Best-first width search: prefers a state in which something is true for the first time.
    ///
    /// It needs a puzzle that has features or pieces. A state is novel if it has a fact, or else a pair of
    /// facts, that no earlier state with the same numbers and estimate had. Among equally novel states,
    /// the lowest numbers come first and then the lowest estimate. It stores every state, so in a finite
    /// space it finds a solution or proves that there is none.
    pub struct Novelty("novelty", Ranking) {
        /// The most facts that are looked at together. Pairs tell more states apart, and take time
        /// quadratic in the facts of a state.
        #[range(min = 1, max = 2)]
        width: u8 = 2 => with_width,
        /// Whether it takes the puzzle's macro moves, if there are any.
        macros: bool = true => with_macros,
    }
}

impl Engine for Novelty {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        describe(search, heuristic, &|described| self.run(described))
    }
}

impl Novelty {
    fn run(&self, described: &Described) -> Result<(), Stop> {
        search_in_passes(described, self.macros, &|graph| self.best_first(described.monitor, graph))
    }

    /// Tells whether it has reached a goal.
    fn best_first(&self, monitor: &Monitor, graph: &mut Graph) -> Result<bool, Stop> {
        let (mut table, mut facts) = (NoveltyTable::new(monitor, self.width > 1), Vec::new());
        let (mut meter, mut lease) = (monitor.meter(), monitor.lease());
        let (start, _) = graph.take_up(0)?;
        let Some(rating) = graph.rate(&start, &mut facts)? else { return Ok(false) };
        let mut open = BinaryHeap::from([Reverse((table.record(rating, &facts)?, rating, 0))]);
        while let Some(Reverse((_, _, parent))) = open.pop() {
            meter.expand()?;
            for step in 0..graph.take_up(parent)?.1 {
                meter.generate(1);
                let child = graph.child(step)?;
                if child.is_goal {
                    meter.flush();
                }
                match graph.add(step, &child)? {
                    Reached::New(node) => {
                        if let Some(rating) = graph.rate(&child.state, &mut facts)? {
                            let entry = Reverse((table.record(rating, &facts)?, rating, node));
                            lease.push_on_heap(&mut open, entry)?;
                        }
                    }
                    Reached::Known | Reached::DeadEnd => {}
                    Reached::Goal => return Ok(true),
                }
            }
        }
        Ok(false)
    }
}
