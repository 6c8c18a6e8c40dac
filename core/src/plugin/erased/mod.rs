//! Puzzles, heuristics and engines with their types erased, for a runner that names none of them.

// Only the runner sees these, and each is named after the documented item that it erases.
#![allow(missing_docs)]

mod answers;
mod boxed;
mod check;
mod compiled;
mod phases;
mod portfolio;
mod puzzle;
mod replay;
mod solution_value;
mod space;
mod strategy;

pub use answers::Labelled;
pub(super) use check::Solution;
pub use check::{CheckError, Contenders};
pub use compiled::Compiled;
pub(super) use compiled::{BuildFn, SearchFn, downcast};
pub use puzzle::{Analysed, Answer, AnyPuzzle, ErasedPuzzle};
pub use replay::{Played, Replay};
pub use solution_value::SolutionValue;
pub use space::LabelledGraph;
pub use strategy::{AnyHeuristicSpec, Defaults, PhaseSpec, SolveError, Strategy};
