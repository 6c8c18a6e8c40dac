//! The laws of searching from the goals.

use std::collections::HashSet;

use super::{
    Counterexample, Law, Report,
    boxed::{BoxedBackward, BoxedHeuristic},
    law::Verdict,
    survey::{Survey, cheapest_move, some_of, text_of},
};
use crate::{Cost, Guarantee};

/// Of more goals than this, none can be shown to be missing.
const MAX_GOALS: usize = 10_000;

impl Survey<'_> {
    pub(super) fn check_backward(&self, report: &mut Report) -> Verdict {
        let Some(backward) = self.trial.puzzle.backward() else { return Ok(()) };
        self.check_goals(&*backward, report)?;
        self.sample().try_for_each(|node| self.check_predecessors(&*backward, node, report))?;
        self.trial.heuristics.iter().try_for_each(|&(name, heuristic)| {
            heuristic
                .test_toward_start(&mut |heuristic| self.check_toward_start(heuristic, report))
                .map_err(|fault| fault.blaming(name))
        })
    }

    fn check_goals(&self, backward: &dyn BoxedBackward, report: &mut Report) -> Verdict {
        let listed = backward.goals(MAX_GOALS + 1);
        if let Some(other) = listed.iter().find(|state| !self.trial.puzzle.is_goal(state)) {
            let finding = format!("`goals` lists {}, which is no goal", text_of(other));
            return Err(Counterexample::new(Law::Backward, finding));
        }
        if listed.len() > MAX_GOALS {
            return Ok(());
        }
        let listed: HashSet<_> = listed.iter().filter_map(|goal| self.states.find(goal)).collect();
        let finding = || "this goal is not among `goals`".to_owned();
        let mut goals = (0..self.space.nodes.len()).filter(|&node| self.space.nodes[node].is_goal);
        goals.try_for_each(|node| {
            self.require(report, (Law::Backward, node), listed.contains(&(node as u32)), &finding)
        })
    }

    fn check_predecessors(
        &self,
        backward: &dyn BoxedBackward,
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (puzzle, state) = (self.trial.puzzle, self.state(node));
        let source = match backward.is_undirected() {
            true => "without `predecessors`, every move must have a way back of the same cost",
            false => "`predecessors` disagrees with the moves",
        };
        let edges = self.space.edges_from(node);
        for place in some_of(edges.len(), node).map(|it| edges.start + it) {
            let edge = &self.space.edges[place];
            let ways = backward.predecessors(self.state(edge.to));
            let is_listed = ways.iter().any(|(before, cost)| before == state && *cost <= edge.cost);
            let name = || self.subject().spell(&[place]);
            let finding = || format!("{source}: {} at cost {} has none", name(), edge.cost);
            self.require(report, (Law::Backward, node), is_listed, &finding)?;
        }
        let ways = backward.predecessors(state);
        for (before, cost) in some_of(ways.len(), node).map(|place| &ways[place]) {
            let is_move = cheapest_move(puzzle, before, state).is_some_and(|it| it <= *cost);
            let finding =
                || format!("{source}: no move leads here from {} at cost {cost}", text_of(before));
            self.require(report, (Law::Backward, node), is_move, &finding)?;
        }
        Ok(())
    }

    fn check_toward_start(&self, heuristic: &dyn BoxedHeuristic, report: &mut Report) -> Verdict {
        let estimate = |node| heuristic.estimate(self.state(node));
        let is_alive = |&node: &usize| !self.space.nodes[node].is_dead_end;
        for node in self.sample().filter(is_alive).filter(|_| heuristic.guarantee().is_admissible())
        {
            let costs = self.space.path_to(node).into_iter().map(|it| self.space.edges[it].cost);
            let (own, cost) = (estimate(node), costs.fold(0, Cost::saturating_add));
            let finding = || format!("the estimate is {own}, but these moves cost {cost}");
            self.require(report, (Law::TowardStart, node), own <= cost, &finding)?;
            let edges = self.space.edges_from(node);
            for place in edges.filter(|_| heuristic.guarantee() == Guarantee::Consistent) {
                let edge = &self.space.edges[place];
                let Some(next) = Some(edge.to).filter(is_alive).map(estimate) else { continue };
                let (name, cost) = (|| self.subject().spell(&[place]), edge.cost);
                let finding =
                    || format!("{} costs {cost} and raises it from {own} to {next}", name());
                let holds = next <= own.saturating_add(cost);
                self.require(report, (Law::TowardStart, node), holds, &finding)?;
            }
        }
        Ok(())
    }
}
