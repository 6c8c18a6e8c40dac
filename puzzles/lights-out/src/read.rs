//! What a light and a board are, for the shared reader.

use statewalk_core::plugin::InputError;
use statewalk_input::{Game, Grid, GridFormat, Layout, cells, numbers, quoted, raw_lines};

use crate::{
    Board,
    bits::{Bits, MAX_CELLS},
    board::{Goal, Wiring},
    game_id,
};

/// How lights are written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Symbols<'a> {
    on: Option<&'a str>,
    off: Option<&'a str>,
}

impl<'a> Symbols<'a> {
    /// With a symbol for on, the one for off is the other in the first row of `text` that has both,
    /// or else the only one in the first row that has one.
    pub(crate) fn new(on: Option<&'a str>, text: &'a str) -> Self {
        let Some(on) = on else { return Self::default() };
        let is_header = |line: &str| {
            numbers::<u16>(line).is_ok_and(|it| it.len() < 3 && line.len() < 3 * it.len())
        };
        let other_symbol = |(_, line): (usize, &'a str)| {
            let is_packed = on.chars().nth(1).is_none() && !cells(line).any(|word| word == on);
            let symbols = cells(line).flat_map(|word| word.split_inclusive(move |_| is_packed));
            let mut others = symbols.clone().filter(|&symbol| symbol != on);
            let other = others.next().filter(|&first| others.all(|symbol| symbol == first))?;
            Some((other, { symbols }.any(|symbol| symbol == on), is_header(line)))
        };
        // A line that may be a size or a count is asked last.
        let rows = raw_lines(text).filter_map(other_symbol);
        let off = rows.min_by_key(|&(_, has_on, is_header)| (is_header, !has_on)).map(|row| row.0);
        Self {
            on: Some(on),
            off: off.filter(|off| !off.eq_ignore_ascii_case(on) || text.contains(on)),
        }
    }

    pub(crate) fn is_lit(self, cell: &str) -> Result<bool, String> {
        let is_one_of = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(cell));
        match (self.on, self.off) {
            (_, Some(off)) if cell == off => Ok(false),
            (Some(on), _) if is_one_of(&[on]) => Ok(true),
            (_, Some(off)) if is_one_of(&[off]) => Ok(false),
            (None, _) if is_one_of(&["1", "b", "on", "true"]) => Ok(true),
            (_, None) if is_one_of(&["0", "w", "off", "false"]) => Ok(false),
            (None, _) => Err(format!(
                "{} is not 0, 1, b or w. For other symbols, name the lit one in `puzzle.on`",
                quoted(cell)
            )),
            (Some(on), off) => Err(format!(
                "{} is not {}, which is on, nor {}, which is off",
                quoted(cell),
                quoted(on),
                quoted(off.unwrap_or("0"))
            )),
        }
    }
}

/// What the config says of every board.
pub(crate) struct Reader<'a> {
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
    pub(crate) wiring: Wiring,
    pub(crate) goal: Goal,
    pub(crate) symbols: Symbols<'a>,
}

impl GridFormat for Reader<'_> {
    /// A board after the number of its first line.
    type Board = (usize, Board);
    const GAME: &'static str = "Flip";

    fn layout(&self) -> Layout {
        let mut layout = Layout::up_to(MAX_CELLS, MAX_CELLS);
        (layout.width, layout.height) = (self.width, self.height);
        layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        self.symbols.is_lit(cell).is_ok()
    }

    fn board(&self, grid: Grid) -> Result<(usize, Board), InputError> {
        let mut lit = Bits::EMPTY;
        for (place, &(line, cell)) in grid.cells.iter().enumerate() {
            if self.symbols.is_lit(cell).map_err(|cause| InputError::new(line, cause))? {
                lit.insert(place);
            }
        }
        let (width, height) = (grid.width, grid.cells.len() / grid.width);
        Ok((
            grid.cells[0].0,
            Board { width, height, lit, wiring: self.wiring.clone(), goal: self.goal },
        ))
    }

    fn game(&self, game: &Game) -> Result<(usize, Board), String> {
        Ok((game.line, game_id::read(game, self.goal)?))
    }
}
