//! The law of simplifying.

use super::{
    Law, Report,
    law::Verdict,
    survey::{Survey, text_of},
};
use crate::{
    Cost, Simplification,
    rules::boxed::{BoxedState, successor},
};

impl Survey<'_> {
    pub(super) fn check_simplification(&self, report: &mut Report) -> Verdict {
        let Some(rules) = self.trial.puzzle.simplification() else { return Ok(()) };
        for node in (0..self.space.nodes.len()).filter(|&node| self.space.nodes[node].is_goal) {
            self.focus.set(Some(node));
            let simple = rules.simplify(self.state(node));
            self.require(
                report,
                (Law::Simplification, node),
                rules.is_simplified_goal(&simple),
                &|| {
                    format!(
                        "this goal is simplified to {}, which is no simplified goal",
                        text_of(&simple)
                    )
                },
            )?;
        }
        self.all_or_sample().try_for_each(|node| self.check_simplified_moves(&*rules, node, report))
    }

    fn check_simplified_moves(
        &self,
        rules: &dyn Simplification<BoxedState>,
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (puzzle, simple) = (self.trial.puzzle, rules.simplify(self.state(node)));
        let step = |action| {
            (rules.simplify(&successor(puzzle, &simple, action)), puzzle.cost(&simple, action))
        };
        let actions = puzzle.legal_actions(&simple);
        let steps: Vec<(BoxedState, Cost)> = actions.iter().map(step).collect();
        for place in self.space.edges_from(node) {
            let edge = &self.space.edges[place];
            let next = rules.simplify(self.state(edge.to));
            let is_joined = next == simple
                || steps.iter().any(|(after, cost)| *after == next && *cost <= edge.cost);
            self.require(report, (Law::Simplification, node), is_joined, &|| {
                let (name, simple, next) =
                    (self.subject().spell(&[place]), text_of(&simple), text_of(&next));
                format!("simplified, {name} leads from {simple} to {next}, but no move that is as cheap does")
            })?;
        }
        Ok(())
    }
}
