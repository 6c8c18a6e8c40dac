//! The shapes that a puzzle's boards may have, and rows as a grid of such a shape.

use statewalk_core::plugin::{InputError, counted};

use super::row::{Kind, Row, usual_row};
use crate::cells::EMPTY_CELL;

const NUMBERED: &str = "the rows and columns are numbered: save the grid without that";

/// What each line of a block is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    /// A row of one board.
    Rows,
    /// A whole board.
    Boards,
}

/// What a puzzle and its config say of the shape of every board.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The value of `puzzle.width`. It is checked, and settles whether a line is a row or a board.
    pub width: Option<usize>,
    /// The value of `puzzle.height`. It is checked, and settles where a grid ends.
    pub height: Option<usize>,
    /// The most rows, and the most columns.
    pub max_side: usize,
    /// The most cells.
    pub max_cells: usize,
    /// What lines are, if a key says so. Nothing is then in doubt.
    pub lines: Option<Lines>,
    /// The side of the smallest board that anyone plays. A square block is one grid if its lines
    /// would make smaller boards.
    pub smallest_side: usize,
    /// A key that settles a doubt, beside the width and the height.
    pub remedy: Option<&'static str>,
}

/// The cells of one board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grid<'a> {
    /// The number of columns.
    pub width: usize,
    /// Row by row, each after the number of its line.
    pub cells: Vec<(usize, &'a str)>,
}

impl Layout {
    /// Boards of any shape within these limits.
    pub fn up_to(max_side: usize, max_cells: usize) -> Self {
        let (width, height, lines, remedy) = (None, None, None, None);
        Self { width, height, max_side, max_cells, lines, smallest_side: 3, remedy }
    }

    /// Why a board cannot have this size, if it cannot.
    pub fn check(&self, height: usize, width: usize) -> Result<(), String> {
        let size = format_args!("{width}×{height}");
        if height.saturating_mul(width) > self.max_cells && self.max_cells < self.max_side.pow(2) {
            return Err(format!("a board has at most {} cells, and not {size}", self.max_cells));
        }
        if !self.has_room(height, width) {
            return Err(format!(
                "a board of {size}: each side must be 1 to {} cells",
                self.max_side
            ));
        }
        for (key, given, side) in [("width", self.width, width), ("height", self.height, height)] {
            if let Some(given) = given.filter(|&given| given != side) {
                return Err(format!("the board is {size}, but `puzzle.{key}` is {given}"));
            }
        }
        Ok(())
    }

    /// The grid whose cells are all those of `rows`, which are of one length, `width` to a row.
    pub fn grid<'a>(&self, rows: &[Row<'a>], width: usize) -> Result<Grid<'a>, InputError> {
        let first = rows.first().ok_or_else(|| InputError::new(0, "a grid needs a row"))?;
        let is_settled = self.lines.is_some() || self.height.is_some();
        if let Some(row) = rows.iter().find(|row| row.kind == Kind::Doubtful && !is_settled) {
            return Err(row.error(format!(
                "this may be a title or a row: start a title with #, and remove a row's label. If it is a row, {}",
                self.setting("`puzzle.height`")
            )));
        }
        refuse_empty_cells(rows)?;
        let usual = usual_row(rows);
        if let Some(odd) = rows.iter().find(|row| row.width() != usual.width()) {
            if odd.width() + 1 == usual.width() && !odd.is_packed && counts_up(odd.cells()) {
                return Err(odd.error(NUMBERED));
            }
            return Err(odd.error(format!(
                "the board is ragged: this row has {}, but line {} has {}",
                counted(odd.width(), "cell"),
                usual.line(),
                usual.width()
            )));
        }
        let count = rows.len() * usual.width();
        if !count.is_multiple_of(width) {
            return Err(first.error(format!("{count} cells do not make rows of {width}")));
        }
        self.check(count / width.max(1), width).map_err(|cause| first.error(cause))?;
        let mut cells = Vec::with_capacity(count);
        for row in rows {
            cells.extend(row.cells().map(|cell| (row.line(), cell)));
        }
        Ok(Grid { width, cells })
    }

    /// The grid that `header` declares, from the first of `rows`, and how many rows it takes. Each
    /// is a row, or all, or one cell, so that a missing cell or a swapped header cannot pass.
    pub fn grid_under<'a>(
        &self,
        header: &Row,
        rows: &[Row<'a>],
        [height, width]: [usize; 2],
    ) -> Result<(Grid<'a>, usize), InputError> {
        let is_further_left = |row: &Row| row.entry.margin.before < header.entry.margin.before;
        if rows.first().is_some_and(|row| row.touches(header) && is_further_left(row)) {
            return Err(empty_cell_in(header));
        }
        self.check(height, width).map_err(|cause| header.error(cause))?;
        let misfit = |row: &Row, count, place| {
            let (cells, line) = (counted(count, "cell"), header.line());
            row.error(format!("{cells}{place}, but line {line} declares {height} rows of {width}"))
        };
        let total = height * width;
        let (mut cells, mut taken) = (Vec::new(), 0);
        while cells.len() < total {
            let last = rows[..taken].last().unwrap_or(header);
            let row = rows.get(taken).filter(|row| row.has_cells() && row.list() == rows[0].list());
            let row = row.ok_or_else(|| misfit(last, cells.len(), ""))?;
            let each = cells.len().checked_div(taken);
            let fits = |row: &Row| match each {
                Some(each) => row.width() == each,
                None => row.width() == width || row.width() == total && row.list().is_none(),
            };
            // The header settles whether `10` is one cell or two.
            let is_short = row.text().len() < 3 && !row.has_shape_of(header);
            let is_one_a_line = each.is_none() && is_short && rows.len() >= total;
            let fitting = [*row, row.unpacked()].into_iter().find(fits);
            let row = fitting
                .or(Some(row.unpacked()).filter(|row| is_one_a_line && row.width() == 1))
                .ok_or_else(|| misfit(row, row.width(), " on this line"))?;
            cells.extend(row.cells().map(|cell| (row.line(), cell)));
            taken += 1;
        }
        refuse_empty_cells(&rows[..taken])?;
        Ok((Grid { width, cells }, taken))
    }

    pub(super) fn has_room(&self, height: usize, width: usize) -> bool {
        [height, width].iter().all(|side| (1..=self.max_side).contains(side))
            && height * width <= self.max_cells
    }

    /// The advice to set `key`, or the puzzle's own remedy.
    pub(super) fn setting(&self, key: &str) -> String {
        match self.remedy {
            Some(remedy) => format!("set {key}, or {remedy}"),
            None => format!("set {key}"),
        }
    }
}

/// Whether there are three cells or more, which count up from 0 or 1.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |first: usize| (first..).zip(cells.clone()).all(|(it, cell)| cell.parse() == Ok(it));
    cells.clone().nth(2).is_some() && (from(0) || from(1))
}

/// Empty cells at the ends are only a margin if it is the same on all rows. Even then, where all
/// other cells are alike, they may stand for the second kind.
fn refuse_empty_cells(rows: &[Row]) -> Result<(), InputError> {
    rows.iter().try_for_each(|row| row.entry.check())?;
    let least = rows.iter().map(|row| row.entry.margin.before).min().unwrap_or(0);
    let has_margin = |row: &Row| row.entry.margin.before > 0 || row.entry.margin.has_after;
    let is_plain = || {
        let mut cells = rows.iter().flat_map(Row::cells);
        cells.next().is_some_and(|first| first != "0" && cells.all(|cell| cell == first))
    };
    let is_doubtful = rows.len() > 1 && rows.iter().all(has_margin) && is_plain();
    let is_open = |row: &&Row| row.has_empty_cell || row.entry.margin.before > least || is_doubtful;
    rows.iter().find(is_open).map_or(Ok(()), |row| Err(empty_cell_in(row)))
}

fn empty_cell_in(row: &Row) -> InputError {
    let is_numbering = row.entry.margin.before == 1 && counts_up(row.cells());
    row.error(if is_numbering { NUMBERED } else { EMPTY_CELL })
}
