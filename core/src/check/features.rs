//! The laws of features, of macros and of advisors.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Law, Report,
    distances::{Evidence, add},
    law::Verdict,
    survey::{Survey, text_of},
};
use crate::{
    Cost, Course, INFINITE, Macros, Outlook,
    rules::{
        MOST_NUMBERS,
        boxed::{BoxedAction, BoxedAdvisor, BoxedState},
    },
};

type BoxedMacros<'a> = dyn Macros<BoxedState, BoxedAction> + 'a;

fn macros_of(macros: &BoxedMacros, state: &BoxedState) -> Vec<Vec<BoxedAction>> {
    let mut all = Vec::new();
    macros.offer(state, &mut |moves| all.push(moves.to_vec()));
    all
}

impl Survey<'_> {
    /// A state may have hundreds of macros, so only so many states are asked for them.
    const MACRO_STATES: usize = 16;
    /// A search for the optimum through macros gives up after so many of them.
    const MACROS_IN_SEARCH: usize = 4000;
    /// An advisor is followed through so many attempts, for so many steps in each.
    const ATTEMPTS: usize = 6;
    const STEPS: usize = 8;

    pub(super) fn check_features(&self, report: &mut Report) -> Verdict {
        let Some(features) = self.trial.puzzle.features() else { return Ok(()) };
        let describe = |state: &BoxedState| {
            let (mut facts, mut numbers) = (Vec::new(), Vec::new());
            features.facts(state, &mut facts);
            features.numbers(state, &mut numbers);
            facts.sort_unstable();
            (facts, numbers)
        };
        let (puzzle, expected) = (self.trial.puzzle, describe(self.state(0)).1.len());
        for node in self.sample() {
            let own = describe(self.state(node));
            let count = own.1.len();
            let finding = || format!("it has {count} numbers, and the start has {expected}");
            let fits = count == expected && count <= MOST_NUMBERS;
            self.require(report, (Law::Features, node), fits, &finding)?;
            let actions = if self.space.nodes[node].is_goal {
                Vec::new()
            } else {
                puzzle.actions(self.state(node))
            };
            for action in actions.chunks(1).take(4) {
                let Ok((child, _)) = self.play(self.state(node), action) else { continue };
                let Some(stored) = self.states.find(&child) else { continue };
                let (one, other) = (describe(&child), describe(self.state(stored as usize)));
                let finding = || {
                    format!("after {action:?} they are {one:?}, and in an equal state {other:?}")
                };
                self.require(report, (Law::Features, node), one == other, &finding)?;
            }
        }
        Ok(())
    }

    pub(super) fn check_macros(&self, evidence: Evidence, report: &mut Report) -> Verdict {
        let Some(macros) = self.trial.puzzle.macros() else { return Ok(()) };
        let nodes = &self.space.nodes;
        let sample = (0..nodes.len()).step_by(nodes.len().div_ceil(Self::MACRO_STATES));
        let mut macros_left = Self::MACROS_IN_SEARCH;
        for node in sample.filter(|&node| !nodes[node].is_goal) {
            self.focus.set(Some(node));
            let all = macros_of(&*macros, self.state(node));
            let is_repeated = all == macros_of(&*macros, self.state(node));
            let finding = || "`offer` gives other macros when it is asked again".to_owned();
            self.require(report, (Law::Repeatable, node), is_repeated, &finding)?;
            for moves in &all {
                let fault = self.play(self.state(node), moves).err();
                let finding = || fault.clone().unwrap_or_default();
                self.require(report, (Law::Macros, node), fault.is_none(), &finding)?;
            }
            let most = evidence.distances.most[node];
            if macros.keep_an_optimum()
                && most != INFINITE
                && let Some(is_kept) = self.macros_solve(&*macros, node, most, &mut macros_left)
            {
                let finding = || format!("{}, but no macros do as well", evidence.witness(node));
                self.require(report, (Law::Macros, node), is_kept, &finding)?;
            }
        }
        Ok(())
    }

    /// The state after `moves`, as far as the first goal, and their cost. The error says what is wrong with them.
    fn play(
        &self,
        state: &BoxedState,
        moves: &[BoxedAction],
    ) -> Result<(BoxedState, Cost), String> {
        let (puzzle, mut state, mut cost) = (self.trial.puzzle, state.clone(), 0);
        if moves.is_empty() {
            return Err("a step has no moves".to_owned());
        }
        for action in moves {
            if !puzzle.legal_actions(&state).contains(action) {
                return Err(format!(
                    "in the step {}, the move {action:?} is not legal",
                    text_of(&moves)
                ));
            }
            cost = add(cost, puzzle.cost(&state, action));
            puzzle.apply(&mut state, action);
            if puzzle.is_goal(&state) {
                break;
            }
        }
        Ok((state, cost))
    }

    /// Whether macros lead from `node` to a goal at a cost of at `most`, if Dijkstra's algorithm can tell
    /// with the macros that are `left` to it.
    fn macros_solve(
        &self,
        macros: &BoxedMacros,
        node: usize,
        most: Cost,
        left: &mut usize,
    ) -> Option<bool> {
        let mut states = vec![self.state(node).clone()];
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut closed = crate::store::StateSet::new(self.monitor);
        while let Some(Reverse((cost, number))) = open.pop() {
            let state = states[number].clone();
            if self.trial.puzzle.is_goal(&state) {
                return Some(true);
            }
            if !closed.insert(state.clone()).ok()?.1 {
                continue;
            }
            for moves in macros_of(macros, &state) {
                *left = left.checked_sub(1)?;
                let (child, more) = self.play(&state, &moves).ok()?;
                if add(cost, more) <= most {
                    open.push(Reverse((add(cost, more), states.len())));
                    states.push(child);
                }
            }
        }
        Some(false)
    }

    /// Follows the advisor a few steps into each of its first attempts.
    pub(super) fn check_advisor(&self, report: &mut Report) -> Verdict {
        let Some(mut advisor) = self.trial.puzzle.advisor(0) else { return Ok(()) };
        if self.space.nodes[0].is_goal {
            return Ok(());
        }
        self.focus.set(Some(0));
        let mut path = Vec::new();
        for number in 0..Self::ATTEMPTS {
            let Some(attempt) = advisor.next_attempt(&path) else { break };
            path = attempt.roots.into_iter().take(1).collect();
            while let Some(state) = path.last().filter(|_| path.len() <= Self::STEPS) {
                if attempt.course == Course::Forward && self.trial.puzzle.is_goal(state) {
                    break;
                }
                let mut steps = steps_of(&mut advisor, state);
                let turn = (7 * number + path.len()) % steps.len().max(1);
                steps.rotate_left(turn);
                let taken = steps.into_iter().find_map(|it| Some((it, advisor.take(state, it)?)));
                let Some((step, next)) = taken else { break };
                let fault = match attempt.course {
                    Course::Forward => self.fault_of_step(&mut advisor, state, step, &next),
                    Course::Backward => self.fault_of_step(&mut advisor, &next, step, state),
                    Course::Relaxed => None,
                };
                let finding = || fault.clone().unwrap_or_default();
                self.require(report, (Law::Advisor, 0), fault.is_none(), &finding)?;
                path.push(next);
            }
        }
        Ok(())
    }

    fn fault_of_step(
        &self,
        advisor: &mut BoxedAdvisor,
        from: &BoxedState,
        step: u64,
        to: &BoxedState,
    ) -> Option<String> {
        let (puzzle, mut moves) = (self.trial.puzzle, Vec::new());
        if puzzle.is_goal(from) {
            return None;
        }
        advisor.moves(from, step, &mut moves);
        let fault = match self.play(from, &moves) {
            Ok((reached, _)) if puzzle.is_goal(&reached) => return None,
            Ok((reached, _)) if steps_of(advisor, &reached) == steps_of(advisor, to) => {
                return None;
            }
            Ok((reached, _)) => {
                format!("{} leads to {reached:?} and not to {to:?}", text_of(&moves))
            }
            Err(fault) => fault,
        };
        Some(format!("from {from:?}, {fault}"))
    }
}

fn steps_of(advisor: &mut BoxedAdvisor, state: &BoxedState) -> Vec<u64> {
    let mut outlook = Outlook::default();
    advisor.rate(state, &mut outlook);
    outlook.steps.iter().map(|step| step.0).collect()
}
