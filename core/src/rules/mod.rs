//! The traits through which a puzzle gives its rules and its knowledge.

mod absent;
mod advisor;
mod backward;
pub(crate) mod boxed;
mod dominance;
mod evaluation;
mod features;
mod first_solution;
mod group;
mod heuristic;
mod jumps;
mod macros;
mod move_filter;
mod objective;
pub(crate) mod outlined;
mod packing;
mod pieces;
mod pruning;
mod puzzle;
mod regression;
mod resources;
mod scratch;
mod simplification;
mod stable_hash;
mod state;
mod symmetry;
mod units;
mod valuation;

pub(crate) use absent::{given, may_have};
pub use advisor::{Advisor, Attempt, Course, Outlook, Rating};
pub use backward::Backward;
pub(crate) use backward::{for_each_predecessor, is_undirected, with_backward};
pub use dominance::Dominance;
pub use evaluation::Evaluation;
pub use features::Features;
pub(crate) use features::MOST_NUMBERS;
pub use first_solution::{FirstSolution, GaveUp, MoveList};
pub use group::Group;
pub use heuristic::{Guarantee, Heuristic, Properties, Zero};
pub use jumps::Jumps;
pub use macros::Macros;
pub use move_filter::MoveFilter;
pub use objective::{Objective, estimate_of_value};
pub(crate) use objective::{
    charge, is_overcharged, is_rounded, potential, too_fine_value, value_fault,
};
pub use packing::Packing;
pub(crate) use pieces::with_pieces;
pub use pieces::{Piece, Pieces};
pub use pruning::Pruning;
#[cfg(feature = "plugin")]
pub use puzzle::cost_by_objective;
pub use puzzle::{Puzzle, Solvability};
pub(crate) use puzzle::{has_no_cycles, successor};
pub use regression::Regression;
pub use resources::Resources;
pub use scratch::Scratch;
pub use simplification::Simplification;
pub(crate) use simplification::with_simplification;
pub(crate) use stable_hash::stable_hash;
pub use state::{Action, State};
pub use symmetry::Symmetry;

/// The cost of an action or a path.
pub type Cost = u64;

/// The cost of what cannot be reached. Every real cost is below it.
pub const INFINITE: Cost = Cost::MAX;
pub(crate) use units::TOLERANCE;
#[cfg(feature = "plugin")]
pub(crate) use units::tolerance_of;
pub(crate) use valuation::{Total, Valuation};
