//! What a tile and a board are, for the shared reader.
//!
//! A board holds each number once. So it ends where its numbers are complete, and files need not
//! say whether a line is a row or a whole board.

mod game;
mod positions;

use std::cell::OnceCell;

use statewalk_input::{
    Game, Grid, GridFormat, InputError, Layout, Reading, Row, cells, number, quoted, read_grids,
};

pub(crate) use self::positions::LABELS;
use crate::{Board, MAX_CELLS, MAX_SIDE};

/// A board as a file has it.
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) board: Board,
    pub(crate) is_game_id: bool,
    /// The goal, if the file gives one.
    pub(crate) goal: Option<Board>,
}

struct Reader<'a> {
    layout: Layout,
    /// The width of a board from its number of cells, for one that is not written as a grid.
    width_of: &'a dyn Fn(usize) -> Result<usize, String>,
    /// Whether the first long line begins with a serial number, as in Korf's list. Then all do.
    is_numbered: OnceCell<bool>,
    /// The first line that has cells.
    first_line: OnceCell<usize>,
}

/// The boards in `text`, given the width and the height in the config.
pub(crate) fn boards(
    text: &str,
    [width, height]: [Option<usize>; 2],
    width_of: &dyn Fn(usize) -> Result<usize, String>,
) -> Result<Reading<Entry>, InputError> {
    let mut layout = Layout::up_to(MAX_SIDE, MAX_CELLS);
    (layout.width, layout.height) = (width, height);
    let (is_numbered, first_line) = Default::default();
    read_grids(text, &Reader { layout, width_of, is_numbered, first_line })
}

impl GridFormat for Reader<'_> {
    type Board = Entry;
    const GAME: &'static str = "Fifteen";

    fn layout(&self) -> Layout {
        self.layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        tile(cell).is_some()
    }

    fn is_packed(&self, word: &str, is_alone: bool) -> bool {
        // No tile has so long a number, so the fault is in one of its digits.
        is_alone && (is_run(word) || word.len() == 9 && word.parse::<u32>().is_ok())
    }

    fn board(&self, grid: Grid) -> Result<Entry, InputError> {
        let read = |&(line, cell): &(usize, &str)| {
            tile(cell).ok_or_else(|| InputError::new(line, no_tile(cell)))
        };
        let numbers: Vec<usize> = grid.cells.iter().map(read).collect::<Result<_, _>>()?;
        let line = grid.cells[0].0;
        let board = board(grid.width, &numbers).map_err(|cause| InputError::new(line, cause))?;
        Ok(Entry { line, board, is_game_id: false, goal: None })
    }

    fn game(&self, game: &Game) -> Result<Entry, String> {
        Ok(Entry { line: game.line, board: game::read(game)?, is_game_id: true, goal: None })
    }

    fn own_form(&self, rows: &[Row], reading: &mut Reading<Entry>) -> usize {
        let form = positions::read(&self.layout, rows)
            .or_else(|| self.numbered_line(&rows[0]))
            .or_else(|| self.below_column_numbers(rows, reading))
            .or_else(|| self.board_at(rows).map(|(entry, length)| (Ok(entry), length)))
            .or_else(|| self.damaged_line(rows));
        let Some((entry, length)) = form else { return 0 };
        reading.instances.push(entry);
        length
    }
}

/// A board, or why it cannot be read, and the number of rows that it takes.
type Form = (Result<Entry, InputError>, usize);

impl Reader<'_> {
    /// A square board after a serial number.
    fn numbered_line(&self, row: &Row) -> Option<Form> {
        const SHORTEST: usize = 15;
        let read = || {
            let numbers = numbers(row.text())?;
            let side = (numbers.len() - 1).isqrt();
            if side * side + 1 != numbers.len() {
                return Err(
                    "the first line has a serial number, and then a square board".to_owned()
                );
            }
            self.layout.check(side, side)?;
            board(side, &numbers[1..])
        };
        if row.width() < SHORTEST || !*self.is_numbered.get_or_init(|| read().is_ok()) {
            return None;
        }
        let entry = |board| Entry { line: row.line(), board, is_game_id: false, goal: None };
        Some((read().map(entry).map_err(|cause| row.error(cause)), 1))
    }

    /// What stands below a first line `0,1,2,…`, with which pandas numbers the columns of a table.
    fn below_column_numbers(&self, rows: &[Row], reading: &mut Reading<Entry>) -> Option<Form> {
        let [first, next, ..] = rows else { return None };
        let is_counting = first.line() == *self.first_line.get_or_init(|| first.line())
            && (next.width(), next.gap(), first.list()) == (first.width(), 0, None)
            && tiles(first).eq((0..first.width()).map(Some));
        let is_table = first.text().contains([',', ';', '\t']) && self.layout.width.is_none();
        match is_counting.then(|| self.complete_board(&rows[1..]))?? {
            (entry, length) if length > 1 && length + 1 == rows.len() => {
                reading.title(first.line(), first.text());
                Some((Ok(entry), rows.len()))
            }
            (_, 1) if is_table => {
                let cause = "this may be a board, or only number the columns: remove it, or set `puzzle.width`";
                Some((Err(first.error(cause)), 1))
            }
            _ => None,
        }
    }

    /// The board that the first of `rows` begin, unless that may be the top of a damaged larger one.
    fn board_at(&self, rows: &[Row]) -> Option<(Entry, usize)> {
        let (entry, length) = self.complete_board(rows)?;
        let (first, rest) = (&rows[0], &rows[length..]);
        let spacing = if length > 1 { rows[1].gap() } else { 0 };
        let is_below = |row: &&Row| {
            let is_as_wide = row.width().abs_diff(first.width()) < 2;
            row.gap() <= spacing && row.has_cells() && row.list() == first.list() && is_as_wide
        };
        let below = rest.iter().take(length).take_while(is_below).count();
        let is_square = length == first.width() && length > 2 && below == length
            || length == 1 && first.width() > 5;
        let is_header =
            || rest[0].width() != first.width() && rest[0].width() < 3 && rest.len() > 1;
        let is_end = below == 0
            || is_square
            || is_header()
            || rest[0].text() == "0"
            || self.complete_board(rest).is_some();
        is_end.then_some((entry, length))
    }

    /// The board that the first of `rows` make before a tile comes again, and how many they are.
    fn complete_board(&self, rows: &[Row]) -> Option<(Entry, usize)> {
        let first = rows.first()?;
        let (mut is_seen, mut length) = ([false; MAX_CELLS + 1], 0);
        for row in rows {
            let is_new = |tile: Option<usize>| {
                let is_seen = tile.and_then(|tile| is_seen.get_mut(tile));
                is_seen.is_some_and(|is_seen| !std::mem::replace(is_seen, true))
            };
            let is_alike =
                row.has_cells() && (row.width(), row.list()) == (first.width(), first.list());
            if !is_alike || !tiles(row).all(is_new) {
                break;
            }
            length += 1;
        }
        // A list of one row has its shape. Longer lists may hold a board in each row.
        let is_only_row = first.list().is_some_and(|list| list.rows == 1);
        let is_grid = is_only_row || length > 1 && (first.width() > 1 || first.list().is_some());
        (length > 0)
            .then(|| self.entry(&rows[..length], is_grid).ok())?
            .map(|entry| (entry, length))
    }

    /// One damaged line of a list is an error by itself.
    fn damaged_line(&self, rows: &[Row]) -> Option<Form> {
        let first = &rows[0];
        let is_board = |place: usize| {
            let is_as_long =
                rows.get(place).is_some_and(|it| it.width().abs_diff(first.width()) < 2);
            is_as_long && matches!(self.complete_board(&rows[place..]), Some((_, 1)))
        };
        let is_alone = first.list().is_none() && rows.get(1).is_none_or(|next| !next.has_cells());
        let is_in_list =
            first.width() > 2 && is_board(1) || first.width() > 5 && (is_board(2) || is_alone);
        is_in_list.then(|| (self.entry(&rows[..1], false), 1))
    }

    fn entry(&self, rows: &[Row], is_grid: bool) -> Result<Entry, InputError> {
        let columns = rows[0].width();
        if let Some(word) = rows[0].cells().find(|cell| !cell.is_empty() && tile(cell).is_none()) {
            return Err(rows[0].error(no_tile(word)));
        }
        let width = if is_grid { Ok(columns) } else { (self.width_of)(rows.len() * columns) };
        self.board(self.layout.grid(rows, width.map_err(|cause| rows[0].error(cause))?)?)
    }
}

/// The number of a tile, with 0 for a blank.
fn tile(cell: &str) -> Option<usize> {
    match cell {
        "_" | "__" | "." | "-" | "-1" | "*" | "x" | "X" => Some(0),
        _ => cell.parse().ok(),
    }
}

fn no_tile(cell: &str) -> String {
    format!("{} is not the number of a tile", quoted(cell))
}

fn tiles<'a>(row: &Row<'a>) -> impl Iterator<Item = Option<usize>> + use<'a> {
    row.cells().map(tile)
}

/// Whether `word` is tiles side by side, such as `142305678`.
fn is_run(word: &str) -> bool {
    (3..=10).contains(&word.len())
        && word.char_indices().all(|(place, it)| it.is_ascii() && word.find(it) == Some(place))
}

/// The numbers in a key or on a line, with 0 for a blank.
pub(crate) fn numbers(text: &str) -> Result<Vec<usize>, String> {
    let is_packed = is_run(text) && cells(text).count() == 1;
    let read = |cell: &str| {
        let written_as_real = || tile(&number::<i16>(cell).ok()?.to_string());
        tile(cell).or_else(written_as_real).ok_or_else(|| no_tile(cell))
    };
    match is_packed {
        true => text.split_inclusive(|_| true).map(read).collect(),
        false => cells(text).take(MAX_CELLS + 2).map(read).collect(),
    }
}

/// The board with `numbers` in rows of `width`. Without a 0, the highest number is the blank.
pub(crate) fn board(width: usize, numbers: &[usize]) -> Result<Board, String> {
    let count = numbers.len();
    let blank = if numbers.contains(&0) { 0 } else { count };
    let mut is_seen = vec![false; count];
    let mut tiles = Vec::with_capacity(count);
    for &number in numbers {
        let tile = if number == blank { 0 } else { number };
        match is_seen.get_mut(tile).map(|is_seen| std::mem::replace(is_seen, true)) {
            Some(false) => tiles.push(tile as u8),
            Some(true) => return Err(format!("{number} is twice on the board")),
            None => {
                let last = count - 1;
                return Err(format!(
                    "{count} cells hold the tiles 1 to {last} and a blank, not {number}"
                ));
            }
        }
    }
    Board::new(width, tiles)
}
