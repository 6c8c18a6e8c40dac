//! Generic state-space search: describe a [`Puzzle`] once and run any of the [`engines`] on it.
//!
//! ```
//! use statewalk_core::{engines::Bfs, Puzzle, Solver, Status, Zero};
//!
//! /// Reach a number from 1 by doubling and adding one.
//! struct Reach(u32);
//!
//! impl Puzzle for Reach {
//!     type State = u32;
//!     type Action = char;
//!     fn start(&self) -> u32 { 1 }
//!     fn is_goal(&self, number: &u32) -> bool { *number == self.0 }
//!     fn actions(&self, _: &u32) -> impl Iterator<Item = char> { ['+', '*'].into_iter() }
//!     fn apply(&self, number: &mut u32, action: char) {
//!         *number += if action == '+' { 1 } else { *number };
//!     }
//! }
//!
//! let outcome = Solver::new().solve(&Reach(10), &Bfs::default(), &Zero)?;
//! assert_eq!(outcome.status, Status::Optimal);
//! assert_eq!(outcome.actions.unwrap(), ['+', '*', '+', '*']);
//! # Ok::<(), statewalk_core::SearchError>(())
//! ```
//!
//! [`Problem`] takes closures in place of a `Puzzle`. This crate does no I/O and installs no signal
//! handler.
//!
//! | feature, on by default | adds |
//! |---|---|
//! | `plugin` | the module that makes puzzles, heuristics and engines selectable from a config |
//! | `state-graph` | a state space as a petgraph graph |

// Each module imports only from those above it.
pub mod permutations;
pub mod simd;
mod wording;

mod rules;

mod control;

pub mod store;

#[cfg(feature = "analysis")]
pub mod analysis;
pub mod derived;
pub mod engines;
mod explore;
mod problem;

pub mod check;

#[cfg(feature = "plugin")]
pub mod plugin;

pub use control::{
    Cancel, Cores, Engine, Improvement, Iteration, Lease, Limits, MemoryPool, Meter, Monitor,
    Outcome, Progress, Search, SearchError, Solver, Status, Stop,
};
pub use explore::Exploration;
#[cfg(feature = "state-graph")]
pub use explore::StateGraph;
pub use problem::Problem;
pub use rand;
pub use rules::{
    Action, Backward, Cost, Dominance, FirstSolution, GaveUp, Guarantee, Heuristic, INFINITE,
    MoveFilter, MoveList, Objective, Packing, Piece, Pieces, Properties, Pruning, Puzzle,
    Resources, Scratch, Solvability, State, Symmetry, Zero, estimate_of_value,
};
pub use smallvec;

/// The random generator: a seed gives the same numbers on every machine.
pub type Rng = rand_pcg::Pcg64;
