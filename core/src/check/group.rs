//! The law of moves that form a group.

use super::{
    Law, Report,
    law::Verdict,
    survey::{Survey, text_of},
};
use crate::rules::boxed::successor;

impl Survey<'_> {
    pub(super) fn check_group(&self, report: &mut Report) -> Verdict {
        let puzzle = self.trial.puzzle;
        let Some(rules) = puzzle.group() else { return Ok(()) };
        let (group, actions) = (rules.moves(), puzzle.actions(self.state(0)));
        for node in self.sample() {
            let (state, place) = (self.state(node), (Law::Group, node));
            let (own, colours) = (puzzle.actions(state), rules.colours(state));
            let finding = || {
                let (own, moves, stickers) = (text_of(&own), group.moves.len(), group.size());
                let colours = text_of(&colours);
                format!(
                    "it has the moves {own} and the colours {colours}, where the group has {moves} \
                     moves, those of the start, and {stickers} stickers"
                )
            };
            let fits =
                own == actions && own.len() == group.moves.len() && colours.len() == group.size();
            self.require(report, place, fits, &finding)?;
            let places = Vec::from_iter((0..group.size() as u16).rev());
            let mut chosen = vec![0; places.len()];
            rules.colours_at(state, &places, &mut chosen);
            let finding = || "`colours_at` disagrees with `colours`".to_owned();
            self.require(report, place, chosen.iter().rev().eq(&colours), &finding)?;

            for (action, effect) in own.iter().zip(&group.moves) {
                let played = rules.colours(&successor(puzzle, state, action));
                let expected = effect.rearranged(&colours);
                let finding = || {
                    let (played, expected) = (text_of(&played), text_of(&expected));
                    format!("{action:?} gives the colours {played}, and its permutation {expected}")
                };
                self.require(report, place, played == expected, &finding)?;
            }
            let (is_sound, finding) = match self.space.nodes[node].is_goal {
                true => (
                    group.can_solve(&colours) != Some(false),
                    "it is a goal, but no moves give it the colours of the group's goal",
                ),
                false => (
                    colours != group.goal,
                    "it has the colours of the group's goal, but is no goal",
                ),
            };
            self.require(report, place, is_sound, &|| finding.to_owned())?;
        }
        Ok(())
    }
}
