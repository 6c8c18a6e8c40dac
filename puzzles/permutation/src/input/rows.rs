//! A megaminx's scramble as competitions print it: seven rows such as `R++ D-- … U'`.

use statewalk_core::plugin::InputError;
use statewalk_input::counted;

use super::{Entry, Line};
use crate::{algorithm::ends_word, definition::Definition, position::Position};

const ROWS: usize = 7;
const SIGNED_MOVES_IN_A_ROW: usize = 10;

/// The scrambles in the rows with which `lines` begin, and the number of those rows.
pub(super) fn read(
    definition: &Definition,
    lines: &[Line],
) -> Option<(Vec<Result<Position, InputError>>, usize)> {
    let is_row = |line: &&Line| (1..ROWS * SIGNED_MOVES_IN_A_ROW).contains(&signed_moves(line.1));
    // Other puzzles are spared the count.
    definition.names.number("R++").or(definition.names.number("R_PLUSPLUS_"))?;
    let rows = &lines[..lines.iter().take_while(is_row).count()];
    if rows.len() < 2 {
        return None;
    }
    let odd_row = rows.iter().find(|row| signed_moves(row.1) != SIGNED_MOVES_IN_A_ROW);
    let is_short = |row: &Line| signed_moves(row.1) <= SIGNED_MOVES_IN_A_ROW / 2;
    let is_listed = |&(_, row): &Line| {
        Entry::of(&definition.names, row).is_ok_and(|it| !row.starts_with(it.content))
    };
    let scrambles = |size| rows.chunks(size).map(|rows| scramble(definition, rows)).collect();
    let (line, fault) = match odd_row {
        None if rows.len().is_multiple_of(ROWS) => return Some((scrambles(ROWS), rows.len())),
        _ if rows.iter().all(is_short) || rows.iter().all(is_listed) => {
            return Some((scrambles(1), rows.len()));
        }
        None => (rows[0].0, format!("here are {}", counted(rows.len(), "row"))),
        Some(&(line, row)) => (line, format!("this row has {}", signed_moves(row))),
    };
    let cause = format!(
        "a megaminx's scramble has {ROWS} rows with {SIGNED_MOVES_IN_A_ROW} moves such as `R++` in \
         each, but {fault}. Write any other scramble on one line, and number several of them"
    );
    Some((vec![Err(InputError::new(line, cause))], rows.len()))
}

/// Mistyped ones count too, so that their row is not parted from the others.
fn signed_moves(line: &str) -> usize {
    let is_signed = |word: &&str| {
        let sign = word.strip_prefix(['R', 'D', 'r', 'd']);
        sign.is_some_and(|sign| sign.starts_with(['+', '-', '–', '—', '−']))
    };
    line.split(ends_word).filter(is_signed).count()
}

fn scramble(definition: &Definition, rows: &[Line]) -> Result<Position, InputError> {
    let (mut name, mut steps) = ("", Vec::new());
    for &(line, row) in rows {
        let here = |cause| InputError::new(line, cause);
        let entry = Entry::of(&definition.names, row).map_err(here)?;
        steps.extend(definition.names.parse(entry.content).map_err(here)?);
        if name.is_empty() {
            name = entry.name;
        }
    }
    Ok(Position { name: name.to_owned(), ..Position::after(definition, steps) })
}
