//! Games of Fifteen, from Simon Tatham's Portable Puzzle Collection: `WxH:tile,tile,…`.

use statewalk_input::{Game, quoted};

use super::{board, numbers};
use crate::{Board, board::Shape};

pub(super) fn read(game: &Game) -> Result<Board, String> {
    let shape = Shape { width: game.width, height: game.height };
    let numbers = numbers(&game.description)?;
    if numbers.len() != shape.cells() {
        return Err(format!("a {shape} board has {} cells, not {}", shape.cells(), numbers.len()));
    }
    game.moves.iter().try_fold(board(shape.width, &numbers)?, |board, step| {
        play(board, step).ok_or_else(|| format!("{} is no move", quoted(step)))
    })
}

/// `S` solves the board, and `Mx,y` takes the blank along its row or column to that cell.
fn play(mut board: Board, step: &str) -> Option<Board> {
    if step == "S" {
        return Some(Board::blank_last(board.shape));
    }
    let (column, row) = step.strip_prefix('M')?.split_once(',')?;
    let (column, row): (usize, usize) = (column.parse().ok()?, row.parse().ok()?);
    let (width, mut blank) = (board.width(), board.cell_of(0));
    let is_in_line = row == blank / width || column == blank % width;
    let target =
        (column < width && row < board.height() && is_in_line).then(|| row * width + column)?;
    let stride = if row == blank / width { 1 } else { width };
    while blank != target {
        let next = if blank < target { blank + stride } else { blank - stride };
        board.tiles_mut().swap(blank, next);
        blank = next;
    }
    Some(board)
}
