//! What all engines share: limits, cancellation, memory, cores, progress, and the outcome.

mod cores;
mod found;
mod growth;
mod huge_pages;
mod limits;
mod memory;
mod meter;
mod monitor;
mod outcome;
mod rounds;
mod search;
#[cfg_attr(not(feature = "plugin"), allow(dead_code))]
mod setup;
mod solve;
mod solver;
mod stack;
#[cfg_attr(not(feature = "plugin"), allow(dead_code))]
mod tables;
mod ticker;

pub use cores::Cores;
#[cfg(feature = "plugin")]
pub(crate) use growth::Effort;
#[cfg(feature = "plugin")]
pub use growth::Growth;
pub use limits::{Cancel, Limits};
pub use memory::{Lease, MemoryPool};
pub use meter::Meter;
pub use monitor::Monitor;
pub use outcome::{Improvement, Iteration, Outcome, SearchError, Status, Stop};
#[cfg(feature = "plugin")]
pub(crate) use search::replay;
pub use search::{Engine, Search};
pub use setup::{Setup, SetupError};
pub use solver::{Progress, Solver};
pub(crate) use stack::Stack;
pub(crate) use tables::FreshTables;
pub use tables::{Fill, Scope, Storage, TableKey};
#[cfg(feature = "plugin")]
pub use tables::{Origin, TableStore};
