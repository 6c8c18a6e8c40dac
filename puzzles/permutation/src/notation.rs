//! The names of moves.

use statewalk_core::plugin::Notation;

use crate::{
    Scrambled, Stickers, algorithm::without_comment, answers, input::Entry, position::Position,
};

impl<S: Stickers> Notation for Scrambled<S> {
    fn write_numbers(&self, state: &S, numbers: &mut Vec<i32>) {
        for set in self.model.sets_in_play() {
            let pieces =
                set.slots.clone().map(|slot| set.colours[usize::from(state.as_ref()[slot])]);
            numbers
                .extend(pieces.flat_map(|piece| [piece.number as i32, piece.orientation as i32]));
        }
    }

    fn move_name(&self, _: &S, action: u16) -> String {
        self.model.actions.names[usize::from(action)].clone()
    }

    fn write_start(&self, state: &S) -> Option<String> {
        let definition = self.whole();
        let colours = &state.as_ref()[..definition.layout.solved.len()];
        let position = match &self.partial_goal {
            Some(goal) => goal.example(colours)?,
            None => Position { colours: colours.to_vec(), ..Position::solved(definition) },
        };
        Some(position.as_block(definition))
    }

    fn read_answer(&self, line: &str) -> Result<Vec<u16>, String> {
        let names = &self.model.definition.names;
        let entry = Entry::of(names, without_comment(line))?;
        answers::actions_of(&self.model, &names.parse(entry.content)?)
    }
}
