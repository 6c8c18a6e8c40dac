//! The grammar of input files, which all puzzles share. `docs/input.md` states it.
//!
//! [`each_line`] reads one instance a line, and [`read_grids`] reads boards. Both account for every
//! line: it is part of an instance, a header that was checked, a comment or a title. Where two
//! readings fit, the instance is an error that names both. A format of another shape is put together
//! from [`lines`], [`cells`] and [`is_title`].
//!
//! ```
//! use statewalk_input::{Reading, each_line, numbers};
//!
//! let reading: Reading<Vec<u8>> = each_line("My stacks\n3, 1, 2\n2,,1", numbers)?;
//! assert_eq!(reading.instances[0], Ok(vec![3, 1, 2]));
//! assert!(reading.instances[1].is_err());
//! # Ok::<(), statewalk_input::InputError>(())
//! ```
//!
//! In a program that depends on `statewalk`, this crate is `statewalk::plugin::input`.

// Each module imports only from those above it.
mod cells;

mod lines;
mod numbers;

mod game;
mod lists;
mod title;

mod entries;

mod each_line;
mod grid;

pub use cells::{cells, has_empty_cell};
pub use each_line::{FromReading, each_line, read_entries};
pub use entries::{Entry, List, entries};
pub use game::Game;
pub use grid::{Grid, GridFormat, Layout, Lines, Row, read_grids, size_line};
pub use lines::{lines, raw_lines};
pub use numbers::{number, numbers};
pub use statewalk_core::plugin::{InputError, Reading, Source, counted, quoted};
pub use title::is_title;
