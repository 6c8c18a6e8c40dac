//! What a cell and a board are, for the shared reader.

mod game;
mod palette;
mod sized;

pub(crate) use palette::{Palette, find_name};
use statewalk_input::{Game, Grid, GridFormat, InputError, Layout, Lines, Reading, Row, cells};

use self::palette::Entry;
use crate::board::{Format, MAX_SIDE, SMALLEST_SIDE};

pub(crate) struct Reader<'a> {
    pub(crate) format: Format,
    pub(crate) palette: Palette<'a>,
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
}

const REMEDY: &str = "`puzzle.format` to \"grid\", \"lines\" or \"sized\"";

impl GridFormat for Reader<'_> {
    type Board = Entry;
    const GAME: &'static str = "Flood";

    fn layout(&self) -> Layout {
        let mut layout = Layout::up_to(MAX_SIDE, MAX_SIDE * MAX_SIDE);
        (layout.width, layout.height, layout.remedy) = (self.width, self.height, Some(REMEDY));
        layout.lines = match self.format {
            Format::Grid => Some(Lines::Rows),
            Format::Lines => Some(Lines::Boards),
            _ => None,
        };
        layout.smallest_side = SMALLEST_SIDE;
        layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        self.palette.knows(cell)
    }

    /// Two digits are one colour beside others, and two colours by themselves.
    fn is_packed(&self, word: &str, is_alone: bool) -> bool {
        let is_short_row = is_alone && number(word).is_some() && !self.palette.lists_words();
        is_short_row || !self.is_cell(word)
    }

    fn board(&self, grid: Grid) -> Result<Entry, InputError> {
        let entry = self.palette.board(grid.width, grid.cells.iter().copied())?;
        self.palette.refuse_slips(&entry.board, &grid.cells)?;
        Ok(entry)
    }

    fn game(&self, game: &Game) -> Result<Entry, String> {
        game::read(game, &self.palette)
    }

    fn own_form(&self, rows: &[Row], reading: &mut Reading<Entry>) -> usize {
        let form = match self.format {
            Format::Auto => sized::read(self, rows),
            Format::Sized => sized::read(self, rows).or_else(|| {
                Some((
                    Err(rows[0].error("expected the header `rows cols colours`")),
                    sized::length(rows),
                ))
            }),
            Format::GameId => Some((Err(rows[0].error("not a game ID, WxH:cells,limit")), 1)),
            Format::Grid | Format::Lines => None,
        };
        let Some((board, length)) = form else { return 0 };
        reading.instances.push(board);
        length
    }
}

/// A board, or why it cannot be read, and the number of rows that it takes.
type Form = (Result<Entry, InputError>, usize);

/// The words of `text` or, if it has no separator, its characters.
pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_packed = cells(text).nth(1).is_none();
    cells(text).flat_map(move |word| word.split_inclusive(move |_| is_packed))
}

/// A run of digits, as a number that saturates.
fn number(digits: &str) -> Option<usize> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(usize::MAX))
}
