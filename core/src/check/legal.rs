//! The law of the moves that are legal but not searched.

use super::{
    Law, Report,
    distances::{Evidence, add, at_least},
    law::Verdict,
    survey::Survey,
};
use crate::{INFINITE, rules::boxed::successor};

impl Survey<'_> {
    pub(super) fn check_legal_actions(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let (puzzle, distances) = (self.trial.puzzle, evidence.distances);
        for node in self.sample().filter(|&node| !self.space.nodes[node].is_goal) {
            let state = self.state(node);
            let (legal, searched) = (puzzle.legal_actions(state), puzzle.actions(state));
            if legal == searched {
                continue;
            }
            let missing = searched.iter().find(|action| !legal.contains(action));
            let finding = || format!("they lack {:?}", missing.expect("one is missing"));
            self.require(report, (Law::LegalActions, node), missing.is_none(), &finding)?;
            for action in legal.iter().filter(|action| !searched.contains(action)) {
                let child = successor(puzzle, state, action);
                let rest = match self.states.find(&child) {
                    _ if puzzle.is_goal(&child) => 0,
                    found => found.map_or(INFINITE, |child| distances.most[child as usize]),
                };
                let (cost, least) = (add(puzzle.cost(state, action), rest), distances.least[node]);
                let finding = || {
                    let proved = at_least(least);
                    format!(
                        "{action:?} begins a solution of cost {cost}, but by `actions` {proved}"
                    )
                };
                self.require(report, (Law::LegalActions, node), cost >= least, &finding)?;
            }
        }
        Ok(())
    }
}
