//! One block of lines: the rows of a grid, or a board on each line.

use statewalk_core::plugin::{InputError, Reading, counted, quoted};

use super::{
    format::GridFormat,
    layout::{Layout, Lines, counts_up},
    row::{Row, side, usual_row},
};
use crate::{
    cells::cells,
    numbers::is_digits,
    title::{characters, has_vowel},
};

/// Reads blocks that state no size.
pub(super) struct BlockReader<'r, F: GridFormat> {
    pub(super) format: &'r F,
    pub(super) layout: &'r Layout,
    pub(super) reading: &'r mut Reading<F::Board>,
}

impl<F: GridFormat> BlockReader<'_, F> {
    pub(super) fn read(&mut self, rows: &[Row]) {
        match self.lines_of(rows) {
            Ok(Lines::Boards) => {
                let boards: Vec<_> = rows.iter().map(|row| self.board_on_line(row)).collect();
                self.reading.instances.extend(boards);
            }
            Ok(Lines::Rows) => {
                // With a row missing, no cut between stacked grids could be trusted.
                let height = self.layout.height.filter(|&it| rows.len().is_multiple_of(it));
                for rows in rows.chunks(height.unwrap_or(rows.len())) {
                    let board = refuse_numbering(self.layout, rows).and_then(|()| self.grid(rows));
                    self.reading.instances.push(board);
                }
            }
            Err(error) => self.reading.instances.push(Err(error)),
        }
    }

    fn grid(&self, rows: &[Row]) -> Result<F::Board, InputError> {
        self.format.board(self.layout.grid(rows, usual_row(rows).width())?)
    }

    fn board_on_line(&self, row: &Row) -> Result<F::Board, InputError> {
        let Some(width) = self.width_on_line(row) else {
            // The puzzle has the best words for a symbol that it does not know.
            let is_unknown = |cell: &str| cell.len() == 1 && !self.format.is_cell(cell);
            let fault =
                row.cells().any(is_unknown).then(|| self.grid(std::slice::from_ref(row)).err());
            return Err(fault.flatten().unwrap_or_else(|| row.error(self.why_no_board(row))));
        };
        self.format.board(self.layout.grid(std::slice::from_ref(row), width)?)
    }

    /// The width of the board that `row` would be.
    fn width_on_line(&self, row: &Row) -> Option<usize> {
        let Layout { width, height, lines, .. } = *self.layout;
        let square = side(row.width()).filter(|&side| side > 1);
        let by_height = height.filter(|&it| row.width().is_multiple_of(it));
        let groups = Some(row.word_count()).filter(|&count| row.is_packed && count > 1);
        match groups {
            Some(count) if lines.is_some() || height == Some(count) => Some(row.width() / count),
            Some(count) => width.or(square.filter(|&side| side == count)),
            None => width.or(by_height.map(|height| row.width() / height)).or(square),
        }
    }

    fn why_no_board(&self, row: &Row) -> String {
        let is_foreign = |word: &&str| !characters(word).all(|cell| self.format.is_cell(cell));
        let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_alphabetic);
        let stray = cells(row.text()).filter(|it| !self.format.is_cell(it)).filter(is_word);
        if let Some(word) =
            stray.clone().find(is_foreign).or(stray.clone().next().filter(|_| !row.is_packed))
        {
            return format!("{} is no cell: start a note with #", quoted(word));
        }
        let (cells, remedy) = (counted(row.width(), "cell"), self.layout.setting("`puzzle.width`"));
        format!("no square board has {cells} on a line alone: write a grid, or {remedy}")
    }

    /// Whether the lines of `rows` are too long or too many for a grid, or a key calls them boards.
    pub(super) fn are_boards(&self, rows: &[Row]) -> bool {
        let (layout, row) = (self.layout, usual_row(rows));
        match (layout.lines, layout.width) {
            (Some(lines), _) => lines == Lines::Boards,
            (_, Some(width)) => width < row.width() && row.width().is_multiple_of(width),
            _ => row.width() > layout.max_side && self.width_on_line(row).is_some(),
        }
    }

    fn lines_of(&self, rows: &[Row]) -> Result<Lines, InputError> {
        let (layout, row) = (self.layout, usual_row(rows));
        let (height, width) = (rows.len(), row.width());
        if self.are_boards(rows) {
            return Ok(Lines::Boards);
        }
        let is_one_row = height == 1 && layout.width != Some(width) && layout.height != Some(1);
        if layout.lines.is_some() || row.list().is_some() || layout.width.is_some() && !is_one_row {
            return Ok(Lines::Rows);
        }
        let is_board = |row: &Row| self.width_on_line(row).is_some() && row.width() > 4;
        let is_ragged = rows.iter().any(|row| row.width() != width);
        if is_one_row || is_ragged && rows.iter().all(is_board) {
            return Ok(Lines::Boards);
        }
        if width == 1 && !is_ragged {
            let remedy = layout.setting("`puzzle.width` to 1");
            return Err(rows[0].error(format!(
                "these may be headers, or a board of one column: remove them, or {remedy}"
            )));
        }
        let has_groups = row.is_packed && row.word_count() > 1;
        let board_width = match self.width_on_line(row).filter(|_| width > 4) {
            Some(board_width) if layout.height.is_none_or(|it| it == board_width) => board_width,
            _ if has_groups && layout.height.is_none() => width / row.word_count(),
            _ => return Ok(Lines::Rows),
        };
        let grid_height = layout.height.filter(|&it| height.is_multiple_of(it)).unwrap_or(height);
        let is_square = grid_height == width;
        // Groups such as `123 231 312` show rows, unless they may be words.
        let shows_rows = has_groups && is_board(row) && !has_vowel(row.text());
        if !is_square && (layout.check(grid_height, width).is_err() || shows_rows) {
            return Ok(Lines::Boards);
        }
        if is_square && board_width < layout.smallest_side && !has_groups {
            return Ok(Lines::Rows);
        }
        if layout.has_room(grid_height, width) {
            self.grid(&rows[..grid_height])?;
        }
        let board_height = width / board_width;
        Err(rows[0].error(format!(
            "{height} lines of {width} cells may be one {width}×{height} board or {height} of {board_width}×{board_height}: {}",
            layout.setting(&format!("`puzzle.width` to {width} or {board_width}"))
        )))
    }
}

/// Refuses a table whose first row or column may only number the others, as pandas and R write it.
fn refuse_numbering(layout: &Layout, rows: &[Row]) -> Result<(), InputError> {
    let (height, width) = (rows.len(), rows[0].width());
    let has_shape = layout.lines.is_some() || rows[0].list().is_some();
    let is_ragged = rows.iter().any(|row| row.width() != width);
    if height < 2 || width < 2 || rows[0].is_packed || has_shape || is_ragged {
        return Ok(());
    }
    let row = |place: usize| rows[place].cells();
    let column = |place| rows.iter().filter_map(move |row| row.cells().nth(place));
    let (what, key) = match () {
        _ if layout.height.is_none() && may_number(row(0), row(1), height) => ("row", "height"),
        _ if layout.width.is_none() && may_number(column(0), column(1), width) => {
            ("column", "width")
        }
        _ => return Ok(()),
    };
    let remedy = layout.setting(&format!("`puzzle.{key}`"));
    let cause = format!(
        "the first {what} may be cells or only a numbering: remove a numbering. If it is cells, {remedy}"
    );
    Err(rows[0].error(cause))
}

/// Whether `first` may only number the `second` of so many `lines`, and the others.
fn may_number<'a>(
    first: impl Iterator<Item = &'a str> + Clone,
    mut second: impl Iterator<Item = &'a str> + Clone,
    lines: usize,
) -> bool {
    if !counts_up(first.clone()) || first.clone().eq(second.clone()) {
        return false;
    }
    let length = first.count();
    // A short run is chance, unless the rest is a square or has other names.
    lines == length + 1 || length >= 5 && lines != length || !second.any(is_digits)
}
