//! Boards under a line with their side or their size.

use statewalk_core::plugin::{InputError, Reading};

use super::{
    format::GridFormat,
    layout::{Grid, Layout},
    row::{Kind, Row, side},
};
use crate::numbers::is_digits;

/// A line that may give a size: `4`, `3 4`, or `4x3`, which is the width and then the height.
#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    row: Row<'a>,
    /// The height and the width, or the reverse if the rows show that.
    size: [usize; 2],
    /// Whether it has the form with an x, which is never a row.
    is_certain: bool,
}

impl<'a> Header<'a> {
    pub(super) fn parse(row: &Row<'a>) -> Option<Self> {
        let with_x = || {
            let text = Some(row.text()).filter(|it| it.len() < 48 && row.has_cells())?;
            let (width, height) = text.split_once(['x', 'X', '×'])?;
            let side = |side: &str| side.trim().parse().ok();
            Some([side(height)?, side(width)?])
        };
        let (size, is_certain) = match row.numbers().as_deref() {
            Some(&[side]) => ([side, side], false),
            Some(&[height, width]) => ([height, width], false),
            _ => (with_x()?, true),
        };
        (!size.contains(&0)).then_some(Self { row: *row, size, is_certain })
    }

    /// Reads the boards below it, and gives how many of `rows` they take with it. That is 0 if it is
    /// a row after all. `is_expected` says that the board before had a header too.
    pub(super) fn read<F: GridFormat>(
        &self,
        format: &F,
        layout: &Layout,
        rows: &[Row],
        is_expected: bool,
        reading: &mut Reading<F::Board>,
    ) -> usize {
        let titles = rows[1..].iter().take_while(|row| row.kind == Kind::Title).count();
        let body = &rows[1 + titles..];
        let Some(first) = body.first().filter(|row| row.has_cells()) else {
            return self.without_board(reading);
        };
        let may_be_row = !self.is_certain && titles == 0 && first.list().is_none();
        let has_row_shape = !self.is_certain && !is_expected && self.row.has_shape_of(first);
        let is_row_like = may_be_row && has_row_shape;
        // Nobody declares a board of one row above a row that looks the same.
        if has_row_shape && self.size.contains(&1) && first.list().is_none() {
            return 0;
        }
        let boards = self.grids(layout, body).map(|(grids, taken)| {
            let has_digits = grids[0].cells.iter().any(|(_, cell)| is_digits(cell));
            (Vec::from_iter(grids.into_iter().map(|grid| format.board(grid))), taken, has_digits)
        });
        let (boards, taken) = match boards {
            Ok(_) if is_row_like && layout.lines.is_some() => return 0,
            Ok((_, taken, true)) if is_row_like && self.is_row(format, layout, &rows[..=taken]) => {
                let remedy = layout.setting("`puzzle.height`");
                let cause = format!("this may be the board's size or its first row: {remedy}");
                (vec![Err(self.row.error(cause))], taken)
            }
            Ok((boards, taken, _)) => (boards, taken),
            Err(_) if may_be_row && self.could_top(layout, first) => return 0,
            Err(error) => (vec![Err(error)], block_length(body)),
        };
        rows[1..=titles].iter().for_each(|title| reading.title(title.line(), title.text()));
        reading.instances.extend(boards);
        1 + titles + taken
    }

    fn without_board<T>(&self, reading: &mut Reading<T>) -> usize {
        if self.is_certain {
            reading.instances.push(Err(self.row.error("no board follows this size")));
        }
        self.is_certain.into()
    }

    fn is_row(&self, format: &impl GridFormat, layout: &Layout, rows: &[Row]) -> bool {
        layout.grid(rows, self.row.width()).and_then(|grid| format.board(grid)).is_ok()
    }

    /// Whether it is too large for a size, or as long as the row `next` but for a slip.
    fn could_top(&self, layout: &Layout, next: &Row) -> bool {
        let row = &self.row;
        let is_same_style = (row.word_count() == 1) == (next.word_count() == 1);
        is_same_style && row.width().abs_diff(next.width()) < row.width().min(2)
            || row.is_packed && self.size[0] > layout.max_side
    }

    /// The grids that stand right below one another at the start of `rows`, and their rows.
    fn grids<'r>(
        &self,
        layout: &Layout,
        rows: &[Row<'r>],
    ) -> Result<(Vec<Grid<'r>>, usize), InputError> {
        let (first, mut taken) = self.grid(layout, rows)?;
        let mut grids = vec![first];
        while !ends_at(layout, &rows[taken - 1], &rows[taken..]) {
            let extra =
                || rows[taken].error(format!("more cells than line {} declares", self.row.line()));
            let (grid, length) = self.grid(layout, &rows[taken..]).map_err(|_| extra())?;
            // The size holds only within its block.
            if rows[taken..][..length].iter().any(|row| row.gap() != rows[taken].gap()) {
                return Err(extra());
            }
            // Lines of four cells are rows, and no boards of 2×2.
            if self.size == [2, 2] && length == 1 {
                return Err(extra());
            }
            grids.push(grid);
            taken += length;
        }
        Ok((grids, taken))
    }

    /// The grid at the start of `rows`, and how many rows it takes.
    fn grid<'r>(&self, layout: &Layout, rows: &[Row<'r>]) -> Result<(Grid<'r>, usize), InputError> {
        let [height, width] = self.size;
        let under = |size| layout.grid_under(&self.row, rows, size);
        let (grid, taken) =
            under(self.size).or_else(|error| under([width, height]).or(Err(error)))?;
        let is_shown = taken == grid.cells.len() / grid.width || self.is_certain;
        if height != width && !is_shown && layout.width.or(layout.height).is_none() {
            return Err(self.row.error(format!(
                "this may be {height} rows of {width} or {width} rows of {height}: set `puzzle.width`"
            )));
        }
        Ok((grid, taken))
    }
}

/// Whether `row` has the form `4x3`.
pub(super) fn is_size(row: &Row) -> bool {
    Header::parse(row).is_some_and(|header| header.is_certain)
}

/// Whether `rest` begins with something else than a further row below `last`.
fn ends_at(layout: &Layout, last: &Row, rest: &[Row]) -> bool {
    let is_spaced = |next: &Row| {
        next.has_cells() && last.gap() > 0 && next.gap() == last.gap() && next.has_shape_of(last)
    };
    let Some(next) = rest.first().filter(|next| next.touches(last) || is_spaced(next)) else {
        return true;
    };
    let is_header = Header::parse(next).is_some_and(|header| {
        header.is_certain || !next.has_shape_of(last) || header.grid(layout, &rest[1..]).is_ok()
    });
    is_header || is_final_zero(rest) && !next.has_shape_of(last)
}

/// Whether `rows` are only the `0` or `0 0` with which judges end a file.
pub(super) fn is_final_zero(rows: &[Row]) -> bool {
    matches!(rows, [only] if only.numbers().is_some_and(|it| it.len() < 3 && it.iter().all(|&it| it == 0)))
}

/// The number of rows that touch at the start of `rows`, up to the next header.
fn block_length(rows: &[Row]) -> usize {
    let is_header = |row: &Row, above: &Row| {
        Header::parse(row).is_some_and(|it| it.is_certain || row.width() + 1 < above.width())
    };
    let goes_on = |pair: &&[Row]| pair[1].touches(&pair[0]) && !is_header(&pair[1], &pair[0]);
    1 + rows.windows(2).take_while(goes_on).count()
}

/// The line such as `4x3` that a grid needs above it to be read back beside others, if it needs one.
pub fn size_line(width: usize, height: usize) -> Option<String> {
    let is_clear = width == height && width > 2 && side(width) < Some(3);
    (!is_clear).then(|| format!("{width}x{height}\n"))
}
