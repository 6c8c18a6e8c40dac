//! What the blank lines and comments between lines of one length mean.

use statewalk_core::plugin::counted;

use super::{
    block::BlockReader,
    format::GridFormat,
    header::is_size,
    row::{Kind, Row, side, usual_row},
};

/// Reads the blocks of one width at the start of `rows`, and gives the number of their rows.
/// `is_titled` says that a title stands above them.
pub(super) fn read<F: GridFormat>(
    reader: &mut BlockReader<F>,
    rows: &[Row],
    is_titled: bool,
) -> usize {
    let run = &rows[..run_length(rows)];
    let (layout, width) = (*reader.layout, usual_row(run).width());
    let is_even = run.iter().all(|row| row.width() == width);
    let fits_height = layout.height.is_some_and(|it| is_even && run.len().is_multiple_of(it));
    if run[0].list().is_some() || reader.are_boards(run) || fits_height {
        reader.read(run);
        return run.len();
    }
    // Where a blank line follows every row, only a longer gap ends a block.
    let spacing = run[1..].iter().map(Row::gap).min().unwrap_or(0);
    let blocks: Vec<&[Row]> = run
        .chunk_by(|_, next| next.gap() == spacing && (spacing > 0 || !next.entry.is_below_comment))
        .collect();
    let is_whole = |block: &[Row]| block.len() == width || side(width) >= Some(3);
    if let ([block], [title, next, ..]) = (&blocks[..], &rows[run.len()..])
        && (title.kind, title.gap(), next.gap(), next.width()) == (Kind::Title, 0, 0, width)
        && !(is_titled || is_whole(block) || layout.height.is_some())
    {
        let cause = "this may be a title or a damaged row: put a blank line above a title";
        reader.reading.instances.push(Err(title.error(cause)));
        return run.len() + 1 + run_length(&rows[run.len() + 1..]);
    }
    let is_sure = |block: &[Row]| {
        let is_damaged = block.iter().any(|row| row.width() != width);
        block.len() == width || is_damaged || layout.lines.is_some() || layout.height.is_some()
    };
    let mut start = 0;
    for stretch in blocks.chunk_by(|block, next| !is_sure(block) && !is_sure(next)) {
        let end = start + stretch.iter().map(|block| block.len()).sum::<usize>();
        match stretch {
            [block] if blocks.len() == 1 || is_sure(block) => reader.read(block),
            _ => read_stretch(reader, &run[start..end], stretch, stretch.len() == blocks.len()),
        }
        start = end;
    }
    run.len()
}

/// The number of rows in the first block, and in those of the same width that follow it.
fn run_length(rows: &[Row]) -> usize {
    let is_plain = |row: &Row| row.has_cells() && !has_rows(row.text());
    let (mut length, mut width) = (1, None);
    while let Some(next) = rows.get(length).filter(|it| it.list() == rows[0].list() && is_plain(it))
    {
        // Among rows of its length, `1x30` is a row with a slip.
        let above = &rows[length - 1];
        if is_size(next) && !(next.touches(above) && next.has_shape_of(above) && next.width() > 3) {
            break;
        }
        let is_like = |width| next.width() == width && next.is_packed == rows[length - 1].is_packed;
        if !next.touches(&rows[length - 1])
            && !is_like(*width.get_or_insert_with(|| usual_row(&rows[..length]).width()))
        {
            break;
        }
        length += 1;
    }
    length
}

/// Whether semicolons part a line into rows, as in `0 1; 1 0`.
pub(super) fn has_rows(line: &str) -> bool {
    let is_row = |part: &&str| crate::cells(part).nth(1).is_some();
    line.contains(';') && line.split(';').filter(is_row).nth(1).is_some()
}

/// Reads `blocks`, none of which is a square. They make up `rows`, and `are_all` of their width.
fn read_stretch<F: GridFormat>(
    reader: &mut BlockReader<F>,
    rows: &[Row],
    blocks: &[&[Row]],
    are_all: bool,
) {
    let (layout, height, width) = (*reader.layout, rows.len(), rows[0].width());
    let are_lone = blocks.iter().all(|block| block.len() == 1);
    let has_lone_row = blocks.iter().any(|block| block.len() == 1);
    let has_only_comments = rows[1..].iter().all(|row| row.gap() == 0);
    let are_alike = blocks.iter().all(|block| block.len() == blocks[0].len());
    let are_too_many = !layout.has_room(height, width) && side(width) >= Some(3);
    // A row by itself is no board, so the break beside it lies within one.
    if height == width && (has_lone_row || has_only_comments)
        || are_all && (are_lone || are_too_many)
    {
        return reader.read(rows);
    }
    if are_all && are_alike && height != width && !has_only_comments {
        return blocks.iter().for_each(|block| reader.read(block));
    }
    let remedy = layout.setting("`puzzle.height`");
    reader.reading.instances.push(Err(match blocks {
        [_, second, ..] => second[0].error(format!(
            "the {} above may lie within one {width}×{height} board, or there are {} boards: remove it, or {remedy}",
            if second[0].gap() > 0 { "blank line" } else { "comment" },
            blocks.len()
        )),
        _ => rows[0].error(format!(
            "this board has {}, unlike the others: it may be damaged or whole. If it is whole, write `{width}x{height}` above it",
            counted(height, "row")
        )),
    }));
}
