//! Inverso, problem 1048 of the Sicily online judge: make a 3×3 grid all white. A click inverts a
//! field and all its neighbours, diagonals included.
//!
//! This is the smallest complete puzzle crate: the rules are here, and the file format beside them.

mod read;
mod spec;

pub use spec::InversoSpec;
use statewalk_core::{
    Cost, Heuristic, Puzzle, Solvability,
    plugin::{Cell, Description, Draw, EngineSet, Notation, Picture, Registry},
};
use statewalk_input::cells;

/// Adds the puzzle `inverso` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<InversoSpec>().heuristic::<InversoSpec, BlackFields>("black-fields");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}

/// One board to solve.
#[derive(Clone, Copy, Debug)]
pub struct Inverso {
    black: u16,
    writes_empty_as_11: bool,
}

impl Inverso {
    /// The board on which field `i + 1` is black if `black` has bit `i`.
    pub fn new(black: u16) -> Self {
        Self { black: black & 0o777, writes_empty_as_11: false }
    }
}

/// The fields that each click inverts. An octal digit is a row, and field 1 is the lowest bit.
const INVERTED: [u16; 9] = [0o033, 0o077, 0o066, 0o333, 0o777, 0o666, 0o330, 0o770, 0o660];

impl Puzzle for Inverso {
    /// The black fields.
    type State = u16;
    /// A field, from 1 to 9.
    type Action = u8;

    fn start(&self) -> u16 {
        self.black
    }

    fn is_goal(&self, black: &u16) -> bool {
        *black == 0
    }

    fn actions(&self, _: &u16) -> impl Iterator<Item = u8> {
        1..=9
    }

    fn apply(&self, black: &mut u16, field: u8) {
        *black ^= INVERTED[usize::from(field - 1)];
    }

    fn undo(&self, field: u8) -> Option<u8> {
        Some(field)
    }

    /// Clicks commute, so they may as well come in rising order.
    fn is_better_swapped(&self, _: &u16, last: u8, _: &u16, field: u8) -> bool {
        field < last
    }

    /// The nine clicks are linearly independent, so they reach all 512 boards.
    fn solvability(&self) -> Solvability {
        Solvability::Solvable
    }
}

impl Notation for Inverso {
    fn write_numbers(&self, black: &u16, numbers: &mut Vec<i32>) {
        numbers.extend((0..9).map(|cell| i32::from(black >> cell & 1)));
    }

    fn write_start(&self, &black: &u16) -> Option<String> {
        Some(spec::text(black))
    }

    fn write_answer(&self, fields: &[u8]) -> String {
        match fields {
            [] if self.writes_empty_as_11 => "11".to_owned(),
            _ => self.move_names(fields).concat(),
        }
    }

    fn read_answer(&self, line: &str) -> Result<Vec<u8>, String> {
        let field = |click: char| match click {
            '1'..='9' => Ok(click as u8 - b'0'),
            _ => Err(format!("{click:?} is not a field from 1 to 9")),
        };
        let fields = cells(line).flat_map(str::chars).map(field).collect::<Result<_, _>>()?;
        Ok(if self.black == 0 && fields == [1, 1] { Vec::new() } else { fields })
    }
}

impl Draw for Inverso {
    fn draw(&self, black: &u16) -> Picture {
        Picture::grid(3, 3, |row, column| match black >> (3 * row + column) & 1 {
            1 => Cell::new("b").plain(0x222222).meaning("black"),
            _ => Cell::new("w").plain(0xf4f4f4).meaning("white"),
        })
    }

    fn describe(&self, black: &u16, field: u8) -> Option<Description> {
        let inverted = INVERTED[usize::from(field - 1)];
        let sentence = format!(
            "A click on field {field} inverts {} fields: {} to white and {} to black.",
            inverted.count_ones(),
            (inverted & black).count_ones(),
            (inverted & !black).count_ones(),
        );
        let fields = (0..9).filter(|place| inverted >> place & 1 == 1);
        Some(Description::new(sentence).affecting(fields.map(|place| (place / 3, place % 3))))
    }
}

/// The number of black fields. Not admissible: one click can turn nine.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct BlackFields {}

impl Heuristic<Inverso> for BlackFields {
    fn estimate(&self, _: &Inverso, black: &u16) -> Cost {
        black.count_ones().into()
    }
}
