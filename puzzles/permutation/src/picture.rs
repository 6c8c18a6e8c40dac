//! How a position looks, and what a move does.

use std::ops::Range;

use statewalk_core::{
    Backward, Puzzle,
    plugin::{Cell, Description, Draw, Picture, Place},
};
use statewalk_input::counted;

use crate::{
    Scrambled, Stickers,
    cube::FACES,
    net::Net,
    stickers::{Occupant, Set},
};

/// So many pieces in a row can be read on a phone.
const WIDTH: usize = 8;

impl<S: Stickers> Draw for Scrambled<S> {
    fn draw(&self, state: &S) -> Picture {
        self.net().map_or_else(|| self.rows_of_pieces(state), |net| net.draw(state.as_ref()))
    }

    fn describe(&self, _: &S, action: u16) -> Option<Description> {
        let (actions, action) = (&self.model.actions, usize::from(action));
        // A slot's number is that of its first sticker.
        let moves = |sticker: usize| usize::from(actions.effects[action].0[sticker]) != sticker;
        let in_set = |set: &Set| {
            let count = set.slots.clone().filter(|&slot| moves(slot)).count();
            (count > 0).then(|| format!("{} of {}", counted(count, "piece"), set.name))
        };
        let sets = Vec::from_iter(self.model.sets_in_play().filter_map(in_set));
        let pieces = match &sets[..] {
            [] => "It moves no piece that the goal asks for.".to_owned(),
            [only] => format!("It moves or turns {only}."),
            [first @ .., last] => format!("It moves or turns {} and {last}.", first.join(", ")),
        };
        Some(match self.net() {
            Some(net) => Description::new(face_turn(&actions.names[action]).unwrap_or(pieces))
                .affecting(net.places(moves)),
            None => Description::new(pieces).affecting(self.places_in_rows(moves)),
        })
    }
}

/// A cube's move such as `R'` or `Uw2` in words.
fn face_turn(name: &str) -> Option<String> {
    const SIDES: [&str; 6] = ["top", "right", "front", "bottom", "left", "back"];
    let (face, rest) = name.split_at_checked(1)?;
    let side = SIDES[FACES.find(face)?];
    let (layers, amount) = match rest.strip_prefix('w') {
        Some(amount) => (format!("The two {side} layers make"), amount),
        None => (format!("The {side} face makes"), rest),
    };
    let turn = match amount {
        "" => "a quarter turn clockwise",
        "'" => "a quarter turn anticlockwise",
        "2" => "a half turn",
        _ => return None,
    };
    Some(format!("{layers} {turn}."))
}

impl<S: Stickers> Scrambled<S> {
    fn net(&self) -> Option<Net<'_>> {
        let (whole, layout) = (self.whole(), &self.model.definition.layout);
        let side = whole.cube_side()?;
        Some(Net::new(side, (&whole.layout, &self.given), (layout, self.start().as_ref())))
    }

    /// The set and the slots of each row.
    fn rows(&self) -> impl Iterator<Item = (&Set, Range<usize>)> {
        self.model.sets_in_play().flat_map(|set| {
            let firsts = set.slots.clone().step_by(WIDTH);
            firsts.map(move |first| (set, first..set.slots.end.min(first + WIDTH)))
        })
    }

    fn places_in_rows(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Place> {
        let mut places = Vec::new();
        for (row, (_, slots)) in self.rows().enumerate() {
            let wanted = slots.enumerate().filter(|&(_, slot)| is_wanted(slot));
            places.extend(wanted.map(|(column, _)| (row, column)));
        }
        places
    }

    /// Rows for each set, after the start of its name.
    fn rows_of_pieces(&self, state: &S) -> Picture {
        let differences =
            |goal: &S| goal.as_ref().iter().zip(state.as_ref()).filter(|(a, b)| a != b).count();
        let goal = self.goals().min_by_key(differences).expect("there is a goal");
        let rows = Vec::from_iter(self.rows());
        let width = rows.iter().map(|(_, slots)| slots.len()).max().unwrap_or(0);
        let heading = |(set, slots): &(&Set, Range<usize>)| match slots.start == set.slots.start {
            true => set.name.chars().take(4).collect(),
            false => String::new(),
        };
        let cell = |row: usize, column: usize| {
            let (set, slots) = &rows[row];
            let Some(slot) = slots.clone().nth(column) else { return Cell::new("") };
            let [own, wanted] =
                [state, &goal].map(|it| set.colours[usize::from(it.as_ref()[slot])]);
            piece(own, wanted)
        };
        Picture::grid(rows.len(), width, cell)
            .with_headings(rows.iter().map(heading).collect(), Vec::new())
    }
}

/// `5+1` is piece 5 in orientation 1. A piece is green where it belongs, and yellow if it only lies
/// wrong. `?` is one that the goal does not name.
fn piece(own: Occupant, wanted: Occupant) -> Cell {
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
    match own == wanted {
        true => cell.on(0xa6_db_a0).meaning("solved"),
        false if own.number == wanted.number => cell.on(0xfe_e0_8b).meaning("in place, but turned"),
        false => cell.on(0xd9_d9_d9).meaning("out of place"),
    }
}
