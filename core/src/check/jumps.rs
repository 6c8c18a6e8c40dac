//! The law of jumps.

use super::{Law, Report, distances::add, law::Verdict, survey::Survey};
use crate::{
    Cost, Jumps,
    rules::boxed::{BoxedAction, BoxedState},
    wording::text_of,
};

type BoxedJumps<'a> = dyn Jumps<BoxedState, BoxedAction> + 'a;

impl Survey<'_> {
    /// The moves that are played for one instance.
    const MOVES_IN_JUMPS: usize = 20_000;

    pub(super) fn check_jumps(&self, report: &mut Report) -> Verdict {
        let Some(jumps) = self.trial.puzzle.jumps() else { return Ok(()) };
        let mut moves_left = Self::MOVES_IN_JUMPS;
        for node in self.sample().filter(|&node| !self.space.nodes[node].is_goal) {
            for action in self.trial.puzzle.actions(self.state(node)) {
                let flaw = self.flaw_of_jump(&*jumps, (self.state(node), &action), &mut moves_left);
                let finding =
                    || format!("the jump {action:?} {}", flaw.clone().unwrap_or_default());
                self.require(report, (Law::Jumps, node), flaw.is_none(), &finding)?;
                if moves_left == 0 {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// What is wrong with one jump, as far as the moves that are left can show.
    fn flaw_of_jump(
        &self,
        jumps: &BoxedJumps,
        (from, action): (&BoxedState, &BoxedAction),
        moves_left: &mut usize,
    ) -> Option<String> {
        let (puzzle, end) = (self.trial.puzzle, jumps.jump(from, action.clone()));
        let (mut state, mut cost, mut has_free_move): (_, Cost, _) = (from.clone(), 0, false);
        for played in 1.. {
            *moves_left = moves_left.checked_sub(1)?;
            let step = puzzle.cost(&state, action);
            (cost, has_free_move) = (add(cost, step), has_free_move || step == 0);
            puzzle.apply(&mut state, action);
            if played > 1 && has_free_move {
                return Some("has several moves, and one is free".to_owned());
            }
            if let Some((end, price)) = end.as_ref().filter(|it| it.1 <= cost) {
                let [end, own] = [(end, price), (&state, &cost)];
                let text = |(state, cost): (&BoxedState, _)| {
                    format!("{} at the cost {cost}", text_of(state))
                };
                return (end != own).then(|| format!("ends in {}, not {}", text(end), text(own)));
            }
            let kept = puzzle.actions_after(&state, Some(action));
            let turn =
                kept.iter().find(|&it| it != action && jumps.jump(&state, it.clone()).is_some());
            if let Some(turn) = turn {
                return Some(format!("passes {}, where {turn:?} has a jump", text_of(&state)));
            }
            if puzzle.is_goal(&state) {
                return Some(format!("passes the goal {}", text_of(&state)));
            }
            if !kept.contains(action) {
                break;
            }
        }
        end.map(|_| format!("cannot go on from {}", text_of(&state)))
    }
}
