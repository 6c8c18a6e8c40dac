//! What a cell and a board are, for the shared reader.

use statewalk_input::{
    Game, Grid, GridFormat, InputError, Layout, Reading, Row, counted, number, numbers, quoted,
};

use crate::{Board, MAX_SIDE, board::EMPTY};

/// The smallest board that is played is 5×5.
const SMALLEST_SIDE: usize = 5;

pub(crate) struct Reader {
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
}

fn symbol(cell: &str) -> Option<char> {
    if cell == "-1" {
        return Some(EMPTY);
    }
    let symbol = cell.parse().ok().filter(|it: &char| it.is_ascii_alphanumeric() || *it == EMPTY);
    symbol.map(|it| it.to_ascii_uppercase())
}

impl GridFormat for Reader {
    type Board = Board;
    const GAME: &'static str = "Same Game";

    fn layout(&self) -> Layout {
        let mut layout = Layout::up_to(MAX_SIDE, MAX_SIDE * MAX_SIDE);
        (layout.width, layout.height) = (self.width, self.height);
        layout.smallest_side = SMALLEST_SIDE;
        layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        symbol(cell).is_some()
    }

    /// Several numbers of two digits are cells, which are refused, and not rows side by side.
    fn is_packed(&self, word: &str, is_alone: bool) -> bool {
        let is_one_number = word.contains(['-', '+']) && number::<i8>(word).is_ok();
        !is_one_number && (is_alone || word.len() > 2)
    }

    fn board(&self, grid: Grid) -> Result<Board, InputError> {
        let read = |&(line, cell): &(usize, &str)| {
            let cause = || {
                format!(
                    "{} is no colour: write one digit or letter, or `.` or -1 for none",
                    quoted(cell)
                )
            };
            symbol(cell).ok_or_else(|| InputError::new(line, cause()))
        };
        let cells: Vec<char> = grid.cells.iter().map(read).collect::<Result<_, _>>()?;
        Board::new(grid.width, &cells)
            .map_err(|(place, cause)| InputError::new(grid.cells[place].0, cause))
    }

    /// The game's Copy writes a space for an empty cell, so that its top row may look like a header.
    fn own_form(&self, rows: &[Row], reading: &mut Reading<Board>) -> usize {
        let [top, next, ..] = rows else { return 0 };
        let length = |row: &Row| row.raw().chars().count();
        let is_padded =
            top.raw().contains(' ') && length(top) == next.width() && length(next) == next.width();
        let are_digits = top.raw().chars().all(|it| it == ' ' || it.is_ascii_digit());
        if !(is_padded && are_digits && next.gap() == 0 && next.has_cells()) {
            return 0;
        }
        let cause = "this may be a count or a size, or a row with spaces for empty cells: write `.` for an empty cell, or remove the spaces";
        reading.instances.push(Err(top.error(cause)));
        1 + rows[1..].iter().take_while(|row| row.gap() == 0 && row.has_cells()).count()
    }

    /// The colours in reading order, from 1. A move lists the places that it removed.
    fn game(&self, game: &Game) -> Result<Board, String> {
        let options = game.options.split_once('s');
        if let Some((_, scoring)) = options.filter(|(_, scoring)| !scoring.starts_with('2')) {
            let scoring = String::from_iter(scoring.chars().take_while(char::is_ascii_digit));
            return Err(format!(
                "this game has the scoring rule s{scoring}, but only s2, with (n − 2)² for n cells, is played here. To score its board so, write s2"
            ));
        }
        let (width, size) = (game.width, game.width * game.height);
        let colour =
            |it: u32| char::from_digit(it, 10).ok_or(format!("{it} is no colour from 1 to 9"));
        let colours = numbers(&game.description)?
            .into_iter()
            .map(|it| if it == 0 { Ok(EMPTY) } else { colour(it) });
        let mut cells: Vec<char> = colours.collect::<Result<_, _>>()?;
        if cells.len() != size {
            return Err(format!("the game has {}, and not {size}", counted(cells.len(), "cell")));
        }
        for step in &game.moves {
            let unknown = || format!("{} is no move of Same Game", quoted(step));
            for place in numbers::<usize>(step.strip_prefix('M').ok_or_else(unknown)?)? {
                *cells.get_mut(place).ok_or_else(unknown)? = EMPTY;
            }
            let column = |at| {
                cells[at..].iter().step_by(width).rev().copied().filter(|&it| it != EMPTY).collect()
            };
            let columns: Vec<Vec<char>> =
                (0..width).map(column).filter(|it: &Vec<_>| !it.is_empty()).collect();
            let cell = |place: usize| {
                columns.get(place % width)?.get(game.height - 1 - place / width).copied()
            };
            cells = (0..size).map(|place| cell(place).unwrap_or(EMPTY)).collect();
        }
        Board::new(width, &cells).map_err(|(_, cause)| cause)
    }
}
