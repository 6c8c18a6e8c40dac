//! Game IDs of Flip: `WxH:matrix,grid`, both parts in hex with the first cell in the highest bit.

use statewalk_input::{Game, cells, counted, quoted};

use crate::{
    Board,
    bits::Bits,
    board::{Goal, Wiring},
};

pub(crate) fn read(game: &Game, goal: Goal) -> Result<Board, String> {
    let Game { width, height, .. } = *game;
    let count = width * height;
    let mut parts = cells(&game.description);
    let (Some(matrix), Some(grid), None) = (parts.next(), parts.next(), parts.next()) else {
        return Err("a game ID is `WxH:matrix,grid`".into());
    };
    let (matrix, grid) =
        (from_hex("matrix", matrix, count * count)?, from_hex("grid", grid, count)?);
    let set = |bits: &[bool]| (0..count).filter(|&cell| bits[cell]).collect();
    let wiring =
        Wiring::Matrix { rows: matrix.chunks(count).map(set).collect(), is_from_game_id: true };
    let mut board = Board { width, height, lit: set(&grid), wiring, goal };
    // `S` only shows a solution.
    for step in game.moves.iter().filter(|step| !step.starts_with('S')) {
        let cell = step.strip_prefix('M').and_then(|place| {
            let (column, row) = place.split_once(',')?;
            let (column, row): (usize, usize) = (column.parse().ok()?, row.parse().ok()?);
            (column < width && row < height).then(|| row * width + column)
        });
        board.lit = board.lit
            ^ board.toggled_by(cell.ok_or_else(|| format!("{} is no move", quoted(step)))?);
    }
    Ok(board)
}

fn from_hex(part: &str, hex: &str, count: usize) -> Result<Vec<bool>, String> {
    if let Some(stray) = hex.chars().find(|digit| !digit.is_ascii_hexdigit()) {
        return Err(format!("{} in the {part} is not a hex digit", quoted(&stray.to_string())));
    }
    if hex.len() != count.div_ceil(4) {
        let found = counted(hex.len(), "hex digit");
        return Err(format!("the {part} has {found}, not {}", count.div_ceil(4)));
    }
    let digits = hex.chars().filter_map(|digit| digit.to_digit(16));
    Ok(digits.flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0)).take(count).collect())
}

/// The first `count` cells of each of `sets`, as in a game ID.
pub(crate) fn to_hex(sets: &[Bits], count: usize) -> String {
    let bits: Vec<bool> =
        sets.iter().flat_map(|set| (0..count).map(|cell| set.contains(cell))).collect();
    let digit = |bits: &[bool]| {
        bits.iter().zip([8, 4, 2, 1]).map(|(&bit, value)| value * u32::from(bit)).sum()
    };
    bits.chunks(4).filter_map(|bits| char::from_digit(digit(bits), 16)).collect()
}
