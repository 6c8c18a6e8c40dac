//! statewalk as a library: the command line, to which a program adds its own puzzles, heuristics
//! and engines, and the same solving without a command line.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     statewalk::Statewalk::new().main()
//! }
//! ```
//!
//! `statewalk new NAME` writes such a program, and [`Statewalk::load`] gives records instead of
//! printing them. Everything in `statewalk-core` is also here, under the same names, and the
//! [`prelude`] has what a plugin needs.

// Each module imports only from those above it.
mod failure;
mod process;

mod input;
mod output;

mod config;

mod solving;

mod commands;

#[cfg(feature = "experiments")]
mod experiment;

mod cli;

mod program;

pub use statewalk_core::*;

/// What makes a puzzle, a heuristic or an engine selectable from a config, and the grammar of files.
pub mod plugin {
    pub use statewalk_core::plugin::*;
    pub use statewalk_input as input;
}

#[cfg(fuzzing)]
pub use crate::program::fuzzing;
#[doc(hidden)]
pub use crate::program::host;
pub use crate::{
    failure::Error,
    program::{Statewalk, prelude, puzzles},
    solving::{Options, Record, Runner},
};

/// The Rust in the README and the manual runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/objectives.md")]
#[doc = include_str!("../../docs/analysis.md")]
struct Manual;
