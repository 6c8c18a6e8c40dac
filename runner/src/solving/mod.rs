//! Solving instances under a config. Nothing here prints, or ends the process.

mod advice;
mod batch;
mod call;
mod findings;
mod generator;
mod record;
mod runner;
mod session;
mod tables;
mod verdict;

pub(crate) use batch::in_order;
pub use call::{Call, Input, Instances};
pub(crate) use findings::{Findings, checked_slack, hardest_as_json};
pub(crate) use generator::{Criteria, Generator};
pub use record::Record;
pub use runner::{Options, Runner};
pub(crate) use session::Session;
pub(crate) use tables::{CacheFolder, Reporter, Tables};
pub(crate) use verdict::Verdict;
