//! The instance files of Ethan Burns's search library: the width and height, and then for each tile
//! from the blank on its cell at the start and its cell in the goal.

use statewalk_core::plugin::InputError;
use statewalk_input::{Layout, Row, cells, number};

use super::{Entry, board};
use crate::Board;

pub(crate) const LABELS: [&str; 2] = ["starting positions for each tile", "goal positions"];

/// What follows `label` in `row`, if it begins with that.
fn after<'a>(label: &str, row: &Row<'a>) -> Option<&'a str> {
    let (start, rest) = row.text().split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then(|| rest.trim_start_matches(':'))
}

/// The instance at the start of `rows`, if it has this form, and how many rows it takes.
pub(super) fn read(layout: &Layout, rows: &[Row]) -> Option<(Result<Entry, InputError>, usize)> {
    // Without its size, the first list would pass for a board.
    let size_rows = rows.iter().take(2).position(|row| after(LABELS[0], row).is_some())?;
    let is_next = |pair: &&[Row]| after(LABELS[0], &pair[1]).is_some();
    let later = rows[size_rows + 1..].windows(2).take_while(|pair| !is_next(pair)).count();
    let length = match rows.len() - size_rows - 1 {
        left if later + 1 >= left => rows.len(),
        _ => size_rows + 1 + later,
    };
    Some((entry(layout, &rows[..length]), length))
}

fn entry(layout: &Layout, rows: &[Row]) -> Result<Entry, InputError> {
    let first = &rows[0];
    let Some(&[width, height]) = first.numbers().as_deref() else {
        return Err(first.error("the width and the height must stand above the starting positions"));
    };
    layout.check(height, width).map_err(|cause| first.error(cause))?;
    let mut lists: Vec<(&Row, Vec<usize>)> = Vec::new();
    for row in &rows[1..] {
        let labelled = LABELS.get(lists.len()).and_then(|label| after(label, row));
        lists.extend(labelled.map(|_| (row, Vec::new())));
        let list = &mut lists.last_mut().expect("the first row has a label").1;
        for cell in cells(labelled.unwrap_or(row.text())).take(width * height + 1) {
            list.push(number(cell).map_err(|_| row.error("this is no position of a tile"))?);
        }
    }
    let placed = |(label, positions): &(&Row, Vec<usize>)| -> Result<Board, InputError> {
        if positions.len() != width * height {
            let count = positions.len();
            return Err(
                label.error(format!("{count} positions follow, but the board is {width}×{height}"))
            );
        }
        if !positions.contains(&0) {
            return Err(label.error("the cells are counted from 0"));
        }
        let inverse = board(width, positions).map_err(|cause| label.error(cause))?;
        let tiles: Vec<usize> =
            (0..positions.len()).map(|cell| inverse.cell_of(cell as u8)).collect();
        board(width, &tiles).map_err(|cause| label.error(cause))
    };
    let [start, goal] = &lists[..] else { return Err(first.error("no goal positions follow")) };
    Ok(Entry {
        line: first.line(),
        board: placed(start)?,
        is_game_id: false,
        goal: Some(placed(goal)?),
    })
}
