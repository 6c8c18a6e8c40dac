//! Files of boards.

// Each module imports only from those above it.
mod row;

mod layout;

mod format;

mod block;
mod header;
mod sheet;

mod breaks;
mod titles;

mod pass;

mod count;

pub use format::GridFormat;
pub use header::size_line;
pub use layout::{Grid, Layout, Lines};
pub use row::Row;
use statewalk_core::plugin::{InputError, Reading};

use self::{pass::Pass, row::Kind, sheet::Sheet};

/// The boards in `text`: grids, one board a line, lists, game IDs and saved games, with any titles,
/// sizes and count. Only a count that does not fit is an error of the whole text.
pub fn read_grids<F: GridFormat>(text: &str, format: &F) -> Result<Reading<F::Board>, InputError> {
    let Sheet { mut rows, games } = Sheet::new(text, format);
    titles::mark(&mut rows, format);
    let pass = Pass { format, layout: format.layout(), games: &games };

    let (titles, rows) = rows.split_at(rows.iter().take_while(|it| it.kind == Kind::Title).count());
    let mut reading = pass.read(titles);
    reading.append(count::read(&pass, rows)?);
    Ok(reading)
}
