//! Feature space search, or FESS (Shoham and Schaeffer, 2020).

mod advised;
mod tree;

use self::{
    advised::Attempts,
    tree::{End, Space, Tree},
};
use super::described::{Described, Graph, Reached, describe, search_in_passes};
use crate::{
    Advisor, Engine, Heuristic, Monitor, Outlook, Puzzle, Rating, Search, Stop,
    rules::boxed::{BoxedAction, BoxedState},
};

engine! {
    /// Feature space search (FESS): takes turns among the kinds of state that it has reached.
    ///
    /// It needs a puzzle that has features or pieces. States with the same numbers share a cell, and the
    /// cells take turns, so a dead end that looks good holds up only its own cell. Within a cell it
    /// follows the moves that improve a number or the estimate most, and states that bring a new fact. It
    /// stores every state, so in a finite space it finds a solution or proves that there is none.
    pub struct FeatureSpace("feature-space", Ranking) {
        /// Whether it takes the puzzle's macro moves, if there are any.
        macros: bool = true => with_macros,
        /// Whether it follows the puzzle's advisor, if there is one, in place of its features, macros and
        /// heuristic. It then proves nothing.
        advisor: bool = true => with_advisor,
        /// How often it begins again with that advisor once it has a solution, to find a cheaper one.
        restarts: u32 = 0 => with_restarts,
    }
}

impl Engine for FeatureSpace {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        describe(search, heuristic, &|described| self.run(described))
    }
}

impl FeatureSpace {
    fn run(&self, described: &Described) -> Result<(), Stop> {
        let monitor = described.monitor;
        match described.knowledge.advisor(monitor.seed()).filter(|_| self.advisor) {
            Some(mut advisor) => self.follow(described, &mut *advisor),
            None => search_in_passes(described, self.macros, &|graph| by_features(monitor, graph)),
        }
    }

    fn follow(
        &self,
        described: &Described,
        advisor: &mut dyn Advisor<BoxedState, BoxedAction>,
    ) -> Result<(), Stop> {
        let monitor = described.monitor;
        for run in 0..=self.restarts {
            if run > 0 || monitor.best_cost().is_some() {
                // A later phase with more restarts does not repeat an earlier one's.
                advisor.restart(monitor.seed() ^ (u64::from(self.restarts) << 32 | u64::from(run)));
            }
            if !Attempts::new(described, advisor).run()? || monitor.is_decided() {
                break;
            }
        }
        Ok(())
    }
}

/// Tells whether it has reached a goal.
fn by_features(monitor: &Monitor, graph: &mut Graph) -> Result<bool, Stop> {
    let (start, _) = graph.take_up(0)?;
    graph.rate(&start, &mut Vec::new())?;
    // The estimate comes after the numbers, and spans the space only if there are none.
    let mut tree = Tree::new(monitor, graph.numbers().max(1), graph.numbers() + 1);
    Ok(tree.search(graph, 1, &|_| false)? == End::Goal)
}

impl Space for Graph<'_> {
    fn rate(&mut self, node: u32, outlook: &mut Outlook) -> Result<(), Stop> {
        let (state, steps) = self.take_up(node)?;
        for step in 0..steps {
            let child = self.child(step)?;
            let rating = match child.is_goal {
                true => Some([i32::MIN; _]),
                false => Graph::rate(self, &child.state, &mut outlook.facts)?,
            };
            outlook.steps.extend(rating.map(|rating| (step as u64, rating)));
        }
        outlook.rating = Graph::rate(self, &state, &mut outlook.facts)?.unwrap_or([i32::MAX; _]);
        Ok(())
    }

    fn take(&mut self, node: u32, step: u64, _: &Rating) -> Result<Reached, Stop> {
        // Only a puzzle that changes its steps lacks this one.
        if step as usize >= self.take_up(node)?.1 {
            return Ok(Reached::DeadEnd);
        }
        let child = self.child(step as usize)?;
        self.add(step as usize, &child)
    }
}
