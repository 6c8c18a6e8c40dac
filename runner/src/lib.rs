//! statewalk as a library: the command line, to which a program adds its own puzzles, heuristics
//! and engines, and the same solving without a command line.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     statewalk::Statewalk::new().main()
//! }
//! ```
//!
//! `statewalk new NAME` writes such a program. Everything in `statewalk-core` is also here, under
//! the same names. The manual, in the repository's folder `docs`, has tutorials for a puzzle and
//! for an engine.
//!
//! # Where to look
//!
//! | to | use |
//! |---|---|
//! | import what a puzzle, a heuristic or an engine needs | The [`prelude`] |
//! | write a puzzle's rules | [`Puzzle`], whose page also lists its optional methods |
//! | read its files and print its moves | [`plugin::PuzzleSpec`], [`plugin::input`], [`plugin::Notation`] and [`plugin::Draw`] |
//! | write a heuristic | [`Heuristic`], and [`plugin::HeuristicSpec`] if it builds tables |
//! | write an engine | [`Engine`] and [`plugin::EngineSpec`]. It gets a [`Search`], and the module [`store`] has its data structures |
//! | add any of those to the command line | [`Statewalk`] |
//! | solve text by a config, without printing | [`Statewalk::load`], which gives a [`Runner`]. That returns a [`Record`] for each instance |
//! | solve a [`Puzzle`] without a config | A [`Solver`] and one of the [`engines`] |
//! | test a puzzle's promises | [`Statewalk::check`] |
//! | use a built-in puzzle's types | The module [`puzzles`] |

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
#[doc = include_str!("../../docs/extending.md")]
#[doc = include_str!("../../docs/groups.md")]
#[doc = include_str!("../../docs/writing-an-engine.md")]
struct Manual;
