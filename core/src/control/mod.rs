//! What all engines share: limits, cancellation, memory, cores, progress, and the outcome.

#[cfg_attr(not(feature = "plugin"), allow(dead_code))]
mod build;
mod cores;
mod found;
mod growing;
#[cfg_attr(not(feature = "plugin"), allow(dead_code))]
mod growth;
mod huge_pages;
mod limits;
mod memory;
mod meter;
mod monitor;
mod outcome;
mod phase;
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

pub(crate) use build::lock;
pub use cores::Cores;
pub(crate) use growing::{Builder, Growing};
pub use growth::Growth;
pub use limits::{Cancel, Limits};
pub use memory::{Lease, MemoryPool};
pub use meter::Meter;
pub use monitor::Monitor;
pub use outcome::{Improvement, Iteration, Outcome, PhaseWork, SearchError, Status, Stop};
pub(crate) use phase::{Budget, Interlude, Steps};
pub use phase::{PhaseEnd, PhaseName};
#[cfg(feature = "plugin")]
pub(crate) use search::replay;
pub use search::{Engine, Search};
pub(crate) use setup::build_largest;
pub use setup::{Setup, SetupError};
pub use solve::Phase;
pub use solver::{Progress, Solver};
pub(crate) use stack::Stack;
#[cfg(feature = "plugin")]
pub(crate) use tables::FreshTables;
#[cfg(feature = "plugin")]
pub use tables::Origin;
pub use tables::{Fill, Scope, Storage, TableKey, TableStore};
