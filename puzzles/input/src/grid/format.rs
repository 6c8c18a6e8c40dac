//! What a puzzle tells the reader of grids.

use statewalk_core::plugin::{InputError, Reading};

use super::{
    layout::{Grid, Layout},
    row::Row,
};
use crate::{game::Game, numbers::plain};

/// A puzzle's cells and boards, for [`read_grids`](crate::read_grids).
pub trait GridFormat {
    /// One instance.
    type Board;
    /// The puzzle's name in Simon Tatham's Portable Puzzle Collection, if it is there.
    const GAME: &'static str = "";

    /// The shapes that boards may have.
    fn layout(&self) -> Layout;

    /// Whether a board could have `cell`. If `#` is one, it begins a comment only before words.
    fn is_cell(&self, cell: &str) -> bool;

    /// The board with these cells, which have not been checked.
    fn board(&self, grid: Grid) -> Result<Self::Board, InputError>;

    /// Whether each character of `word` is a cell, given whether the word is alone on its line.
    fn is_packed(&self, word: &str, _is_alone: bool) -> bool {
        !self.is_cell(plain(word))
    }

    /// The board of a game ID or a saved game, whose size fits the layout.
    fn game(&self, _game: &Game) -> Result<Self::Board, String> {
        Err("this puzzle has no game IDs".to_owned())
    }

    /// Reads a form of the puzzle's own, if one begins at the first of `rows`, and gives the number
    /// of rows that it takes. It is asked before the shared forms, wherever a board may begin.
    fn own_form(&self, _rows: &[Row], _reading: &mut Reading<Self::Board>) -> usize {
        0
    }
}
