//! The law of a puzzle's own first solution.

use std::time::Duration;

use super::{
    Law, Report,
    law::Verdict,
    survey::{Survey, text_of},
};
use crate::{Monitor, Solver, engines::Ending};

impl Survey<'_> {
    /// A whole solution is dear, so only so many states are asked for one.
    const FIRST_SOLUTIONS: usize = 4;
    /// A method that never ends is cut off after so many moves in all.
    const FIRST_MOVES: u64 = 1 << 20;

    pub(super) fn check_first_solution(
        &self,
        solver: &Solver,
        time: Duration,
        report: &mut Report,
    ) -> Verdict {
        let mut brief = solver.clone();
        (brief.limits.time, brief.limits.nodes) = (Some(time), Some(Self::FIRST_MOVES));
        let monitor = Monitor::new(&brief);
        let nodes = &self.space.nodes;
        let sample = (0..nodes.len()).step_by(nodes.len().div_ceil(Self::FIRST_SOLUTIONS));
        for node in sample.filter(|&node| !nodes[node].is_goal) {
            self.focus.set(Some(node));
            let ask = || self.trial.puzzle.first_solution(self.state(node), &monitor);
            let Some(Ok((actions, ending))) = ask() else { break };
            let is_sound = matches!(ending, Ending::Goal | Ending::GaveUp);
            let finding = || match ending {
                Ending::IllegalMove => {
                    let (step, action) = (actions.len(), &actions[actions.len() - 1]);
                    format!("its move {step}, {action:?}, is not legal")
                }
                _ => format!("it ends in no goal after {}", text_of(&actions)),
            };
            self.require(report, (Law::FirstSolution, node), is_sound, &finding)?;

            let Some(Ok((again, _))) = ask() else { break };
            let finding = || {
                let (first, second) = (text_of(&actions), text_of(&again));
                format!("`first_solution` plays {first}, and then {second}")
            };
            self.require(report, (Law::Repeatable, node), again == actions, &finding)?;
        }
        self.focus.set(None);
        Ok(())
    }
}
