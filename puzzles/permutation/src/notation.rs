//! The names of moves, and the picture.

use statewalk_core::{
    Backward, Puzzle,
    plugin::{Cell, Draw, Notation, Picture},
};

use crate::{
    Scrambled, Stickers, algorithm::without_comment, answers, input::Entry, net::Net,
    position::Position, stickers::Occupant,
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

impl<S: Stickers> Draw for Scrambled<S> {
    fn draw(&self, state: &S) -> Picture {
        let (whole, layout) = (self.whole(), &self.model.definition.layout);
        let Some(side) = whole.cube_side() else { return self.rows_of_pieces(state) };
        Net::new(side, (&whole.layout, &self.given), (layout, self.start().as_ref()))
            .draw(state.as_ref())
    }
}

impl<S: Stickers> Scrambled<S> {
    /// Rows for each set, after the start of its name. `5+1` is piece 5 in orientation 1. A piece
    /// is green where it belongs, and yellow if it only lies wrong. `?` is one that the goal does
    /// not name.
    fn rows_of_pieces(&self, state: &S) -> Picture {
        const WIDTH: usize = 12;
        let differences =
            |goal: &S| goal.as_ref().iter().zip(state.as_ref()).filter(|(a, b)| a != b).count();
        let goal = self.goals().min_by_key(differences).expect("there is a goal");
        let mut rows = Vec::new();
        for set in self.model.sets_in_play() {
            let cell = |slot: usize| {
                let [own, wanted] =
                    [state, &goal].map(|it| set.colours[usize::from(it.as_ref()[slot])]);
                let name = match own.number {
                    Occupant::ANY if own.period == 1 => {
                        return Cell::new("?").on(0x80_80_80).meaning("ignored");
                    }
                    Occupant::ANY => "?".to_owned(),
                    number => (number + 1).to_string(),
                };
                let cell = Cell::new(match own.orientation {
                    0 => name,
                    orientation => format!("{name}+{orientation}"),
                });
                let is_home = own.number == wanted.number;
                match own == wanted {
                    true => cell.on(0xa6_db_a0).meaning("solved"),
                    false if is_home => cell.on(0xfe_e0_8b).meaning("in place, but turned"),
                    false => cell.on(0xd9_d9_d9).meaning("out of place"),
                }
            };
            let mut name: String = set.name.chars().filter(|it| !it.is_control()).take(4).collect();
            for cells in set.slots.clone().map(cell).collect::<Vec<_>>().chunks(WIDTH) {
                rows.push([&[Cell::new(std::mem::take(&mut name))], cells].concat());
            }
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Picture::grid(rows.len(), width, |row, at| {
            rows[row].get(at).cloned().unwrap_or(Cell::new(""))
        })
    }
}
