//! Boards under `rows cols colours` with perhaps the optimum, or 0, below; and Aaron Puchert's,
//! under `rows cols` and the start's row and column.

use statewalk_core::plugin::InputError;
use statewalk_input::{GridFormat, Row, counted};

use super::{Form, REMEDY, Reader, palette::Entry};
use crate::board::Format;

/// The board at the start of `rows`, if they begin with a header and not with a short row.
pub(super) fn read(reader: &Reader, rows: &[Row]) -> Option<Form> {
    let first = &rows[0];
    let header = first.numbers().filter(|numbers| numbers.len() > 1 && !numbers.contains(&0))?;
    let is_as_wide = |row: &Row| row.width() == header.len() && row.text().len() > row.width();
    let read = |start| sized(reader, rows, &header, start);
    let start = rows.get(1).and_then(Row::numbers).filter(|it| it.len() == 2 && header.len() == 2);
    let with_start = start.and_then(|start| read(Some([start[0], start[1]])).ok());
    let has_start = with_start.is_some();
    let (entry, taken) = match with_start.map_or_else(|| read(None), Ok) {
        Ok(found) => found,
        Err(error) => {
            let is_header = reader.format == Format::Sized
                || rows.get(1).is_some_and(|next| next.has_cells() && !is_as_wide(next))
                    && first.width() == header.len();
            return is_header.then(|| (Err(error), length(rows)));
        }
    };
    let is_sure = reader.format == Format::Sized
        || !rows[..taken].iter().all(is_as_wide)
        || has_start && !entry.board.names.iter().any(|name| name.starts_with(char::is_numeric));
    match header.len() {
        // The shared reader decides whether two numbers are a size or a row.
        2 if !has_start && is_as_wide(&rows[1]) && reader.format != Format::Sized => None,
        _ if is_sure => Some((Ok(entry), taken)),
        _ => {
            Some((Err(first.error(format!("this may be a header or a row: set {REMEDY}"))), taken))
        }
    }
}

fn sized(
    reader: &Reader,
    rows: &[Row],
    header: &[usize],
    start: Option<[usize; 2]>,
) -> Result<(Entry, usize), InputError> {
    let (first, [height, width]) = (&rows[0], [header[0], header[1]]);
    let mut taken = 1 + usize::from(start.is_some());
    let (grid, length) = reader.layout().grid_under(first, &rows[taken..], [height, width])?;
    // The number of colours, if it is declared, catches a slip.
    let mut entry = match header.get(2) {
        Some(_) => reader.palette.board(width, grid.cells.into_iter())?,
        None => reader.board(grid)?,
    };
    let board = &mut entry.board;
    taken += length;
    if let Some(&colours) = header.get(2).filter(|&&colours| board.names.len() > colours) {
        let (declared, found) = (counted(colours, "colour"), board.names.len());
        return Err(
            first.error(format!("the header declares {declared}, but the board has {found}"))
        );
    }
    if let Some([row, column]) = start {
        if row >= height || column >= width {
            return Err(rows[1].error("the start, counted from 0, is outside the board"));
        }
        (board.start, board.has_own_start) = (row * width + column, true);
    }

    let is_end = |place: usize| {
        let is_header = |row: &Row| {
            row.numbers()
                .is_some_and(|it| it.len() > 1 && (it.len() != width || it.len() == header.len()))
        };
        rows.get(place).is_none_or(|row| row.gap() > 0 || !row.has_cells() || is_header(row))
    };
    if let Some(&[optimum]) = rows.get(taken).and_then(Row::numbers).as_deref()
        && optimum <= height * width
        && is_end(taken + 1)
    {
        board.stated_optimum = (optimum > 0).then_some(optimum as u64);
        taken += 1;
    }
    match is_end(taken) {
        true => Ok((entry, taken)),
        false => Err(rows[taken].error(format!("more cells than line {} declares", first.line()))),
    }
}

/// The rows of a board that does not fit its header: up to a blank line, or the next header.
pub(super) fn length(rows: &[Row]) -> usize {
    let is_header = |pair: &[Row]| {
        pair[1].numbers().is_some_and(|it| it.len() == rows[0].width())
            && pair[1].width().abs_diff(pair[0].width()) > 1
    };
    let goes_on = |pair: &&[Row]| pair[1].gap() == 0 && pair[1].has_cells() && !is_header(pair);
    let body = rows.get(1..).filter(|body| body.first().is_some_and(Row::has_cells));
    1 + body.map_or(0, |body| 1 + body.windows(2).take_while(goes_on).count())
}
