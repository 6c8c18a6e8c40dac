//! A number at the top of a file, which counts the boards, gives a side, or is a row.

use statewalk_core::plugin::{InputError, Reading, counted, quoted};

use super::{
    format::GridFormat,
    layout::{Layout, Lines},
    pass::Pass,
    row::{Kind, Row, side},
};

/// Reads `rows`, the first of which is no title.
pub(super) fn read<F: GridFormat>(
    pass: &Pass<F>,
    rows: &[Row],
) -> Result<Reading<F::Board>, InputError> {
    let rest = rows.get(1..).unwrap_or_default();
    let numbers = rows.first().and_then(Row::numbers);
    let next = rest.iter().find(|row| row.kind != Kind::Title);
    let (Some(&[count @ (1..)]), Some(next)) = (numbers.as_deref(), next) else {
        return Ok(pass.read(rows));
    };
    if pass.format.own_form(rows, &mut Reading::default()) > 1 {
        return Ok(pass.read(rows));
    }
    let (top, width) = (&rows[0], next.width());
    let may_be_row = rest[0].has_cells() && next.has_shape_of(top);
    let is_long = top.is_packed && count > rest.len() && next.is_packed;
    let plain = (may_be_row || is_long).then(|| pass.read(rows));
    if let Some(plain) = plain.filter(|plain| is_long || plain.is_faultless()) {
        return Ok(plain);
    }
    // A spreadsheet saves the packed row `0001` as `1`.
    let block = rest.iter().take_while(|row| row.gap() == 0 && row.has_shape_of(next)).count();
    if next.is_packed && block == rest.len() && block + 1 == width && count == 1 {
        return Err(top.error(format!(
            "this may count the boards, or be the first row of a {width}×{width} board without its leading zeros: remove it, or write the row in full"
        )));
    }

    let is_counted = |it: &Reading<F::Board>| it.instances.len() == count;
    let below = pass.read(rest);
    if is_counted(&below) && (!may_be_row || below.is_faultless()) {
        return Ok(below);
    }
    let with = |layout| {
        Some(Pass { layout, ..*pass }.read(rest)).filter(|it| is_counted(it) && it.is_faultless())
    };
    let given = pass.layout;
    let is_open = given.lines.is_none() && given.width.is_none() && side(width) >= Some(3);
    let lines = is_open.then(|| with(Layout { lines: Some(Lines::Boards), ..given })).flatten();
    let plain = pass.read(rows);
    if plain.instances.first().is_some_and(Result::is_ok) {
        let small = width.isqrt();
        if lines.is_some() && !is_counted(&plain) && small >= given.smallest_side {
            return Err(top.error(format!(
                "this may be the side of one {count}×{count} board, or count {count} of {small}×{small}: set `puzzle.width` to {count} or {small}"
            )));
        }
        return Ok(plain);
    }
    // The count settles what lines are. Judges also leave no blank line between square grids.
    let grids = || is_open.then(|| with(Layout { lines: Some(Lines::Rows), ..given })).flatten();
    let stacked = || with(Layout { height: given.height.or(Some(width.max(1))), ..given });
    if let Some(reading) = lines.or_else(grids).or_else(stacked) {
        return Ok(reading);
    }
    let is_side = count == width || count.checked_pow(2) == Some(width);
    if is_side || may_be_row || top.width() > 1 && top.width().abs_diff(width) == 1 {
        return Ok(plain);
    }
    Err(top.error(format!(
        "{} is no board, nor the side of the next, nor the count of the file's {}. If boards touch, set `puzzle.height`",
        quoted(top.text()),
        counted(below.instances.len(), "board")
    )))
}
