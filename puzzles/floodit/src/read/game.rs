//! Games of Flood, from Simon Tatham's Portable Puzzle Collection: `WxH:cells,limit`.

use statewalk_input::{Game, cells, quoted};

use super::palette::{Entry, Palette};

pub(super) fn read(game: &Game, palette: &Palette) -> Result<Entry, String> {
    let Game { width, height, .. } = *game;
    let mut words = cells(&game.description);
    let mut colours: Vec<&str> =
        words.next().unwrap_or_default().split_inclusive(|_| true).take(1 << 16).collect();
    if colours.len() != width * height {
        return Err(format!(
            "{} cells, but {width}×{height} makes {}",
            colours.len(),
            width * height
        ));
    }
    let mut move_limit: Option<u64> = match (words.next(), words.next()) {
        (None, _) => None,
        (Some(limit), None) if let Ok(limit) = limit.parse() => Some(limit),
        (Some(word), extra) => {
            let word = quoted(extra.unwrap_or(word));
            return Err(format!("{word}: only the move limit may follow the cells"));
        }
    };
    // `S` only shows a solution.
    for step in game.moves.iter().filter(|step| !step.starts_with('S')) {
        const NAMES: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let name = step
            .strip_prefix('M')
            .and_then(|it| NAMES.split_inclusive(|_| true).nth(it.parse().ok()?));
        flood(&mut colours, width, name.ok_or_else(|| format!("{} is no move", quoted(step)))?);
        move_limit = move_limit.map(|limit| limit.saturating_sub(1));
    }
    let cells = Vec::from_iter(colours.into_iter().map(|colour| (game.line, colour)));
    let mut entry = palette.board(width, cells.iter().copied()).map_err(|error| error.message)?;
    palette.refuse_slips(&entry.board, &cells).map_err(|error| error.message)?;
    entry.board.move_limit = move_limit;
    Ok(entry)
}

/// Gives the top left region the colour `new`.
fn flood<'a>(cells: &mut [&'a str], width: usize, new: &'a str) {
    let (old, mut pending) = (cells[0], vec![0]);
    while let Some(cell) = pending.pop() {
        if old != new && cells.get(cell) == Some(&old) {
            cells[cell] = new;
            pending.extend([cell + width, cell.wrapping_sub(width)]);
            pending.extend((cell % width > 0).then(|| cell - 1));
            pending.extend((cell % width + 1 < width).then_some(cell + 1));
        }
    }
}
