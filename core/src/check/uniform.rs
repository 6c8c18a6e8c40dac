//! The law of moves that do not depend on the state.

use super::{
    Law, Report,
    law::Verdict,
    survey::{Survey, some_of, text_of},
};
use crate::{rules::boxed::successor, store::StateSet};

/// How many sequences are tried for equal effects.
const SEQUENCES: usize = 2000;

impl Survey<'_> {
    pub(super) fn check_uniform(&self, report: &mut Report) -> Verdict {
        let puzzle = self.trial.puzzle;
        let Some(reference) = puzzle.reference_state() else { return Ok(()) };
        let moves_of = |state| {
            let priced = |action| {
                let cost = puzzle.cost(state, &action);
                (action, cost)
            };
            Vec::from_iter(puzzle.actions(state).into_iter().map(priced))
        };
        let moves = moves_of(&reference);
        for node in self.sample() {
            let own = moves_of(self.state(node));
            let finding = || {
                let (own, moves) = (text_of(&own), text_of(&moves));
                format!("its moves and costs are {own}, and those of `reference_state` {moves}")
            };
            self.require(report, (Law::Uniform, node), own == moves, &finding)?;
        }

        // The first word with each effect.
        let (mut effects, mut words, mut twins) =
            (StateSet::new(self.monitor), vec![Vec::new()], Vec::new());
        let Ok(_) = effects.insert(reference.clone()) else { return Ok(()) };
        for tried in 0..SEQUENCES.min(SEQUENCES * moves.len()) {
            let (place, action) = (tried / moves.len(), &moves[tried % moves.len()].0);
            let Some(mut word) = words.get(place).cloned() else { break };
            word.push(action);
            match effects.insert(successor(puzzle, effects.get(place as u32), action)) {
                Ok((_, true)) => words.push(word),
                Ok((first, false)) => twins.push([words[first as usize].clone(), word]),
                Err(_) => break,
            }
        }
        for (turn, node) in self.sample().enumerate() {
            let play = |word: &Vec<_>| {
                let mut state = self.state(node).clone();
                word.iter().for_each(|&action| puzzle.apply(&mut state, action));
                state
            };
            for [one, other] in some_of(twins.len(), turn).map(|place| &twins[place]) {
                let finding = || {
                    format!("{one:?} and {other:?} do the same to `reference_state`, but not here")
                };
                self.require(report, (Law::Uniform, node), play(one) == play(other), &finding)?;
            }
        }
        Ok(())
    }
}
