//! Generic state-space search: describe a [`Puzzle`] once and run any of the [`engines`] on it.
//!
//! ```
//! use statewalk_core::{Puzzle, Status};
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
//! let outcome = statewalk_core::solve(&Reach(10))?;
//! assert_eq!(outcome.status, Status::Optimal);
//! assert_eq!(outcome.cost, Some(4));
//! # Ok::<(), statewalk_core::SearchError>(())
//! ```
//!
//! This crate does no I/O and installs no signal handler. The crate `statewalk` adds the command
//! line, configs and the built-in puzzles.
//!
//! # Where to look
//!
//! | to | use |
//! |---|---|
//! | write a puzzle's rules | [`Puzzle`], whose page also lists its optional methods. [`Problem`] takes closures instead |
//! | have real costs or a score | [`Objective`] and [`Resources`] |
//! | write a heuristic | [`Heuristic`], with its [`Guarantee`]. [`Scratch`] gives it working memory |
//! | get a heuristic from the rules | [`Simplification`], or [`Backward`], [`Pieces`] and [`Symmetry`], and then the module [`derived`] |
//! | solve deep positions of a twisty puzzle | [`Group`], and the module [`group`] |
//! | search where no estimate helps | [`Features`] and [`Macros`], or an [`Advisor`] |
//! | run a search | [`solve`], or a [`Solver`], which holds the [`Limits`], and one of the [`engines`]. They return an [`Outcome`] |
//! | run searches in turn | [`Solver::solve_in_phases`], or within an engine [`Monitor::phase`] |
//! | watch or stop a search | [`Solver::with_observer`] and [`Cancel`] |
//! | count states or solutions | [`Solver::explore`], and the module `analysis` |
//! | test a puzzle's promises | [`Solver::check`] |
//! | write an engine | [`Engine`]. It gets a [`Search`], which also has the methods of [`Monitor`]. The module [`store`] has its data structures |
//! | let a config choose what you wrote | The module `plugin`, and its traits `PuzzleSpec`, `Notation`, `HeuristicSpec` and `EngineSpec` |
//! | make a puzzle faster | [`Packing`], and the modules [`simd`] and [`permutations`] |
//!
//! # Features
//!
//! | feature, on by default | adds |
//! |---|---|
//! | `plugin` | the module that makes puzzles, heuristics and engines selectable from a config |
//! | `analysis` | the module that counts solutions and finds the hardest starts |
//! | `state-graph` | a state space as a petgraph graph |

// Each module imports only from those above it.
pub mod permutations;
pub mod simd;
mod wording;

pub mod group;

mod rules;

mod control;

pub mod store;

#[cfg(feature = "analysis")]
pub mod analysis;
pub mod derived;

pub mod engines;
mod explore;
mod short_form;

mod problem;

pub mod check;

#[cfg(feature = "plugin")]
pub mod plugin;

pub use control::{
    Cancel, Cores, Engine, Improvement, Iteration, Lease, Limits, MemoryPool, Meter, Monitor,
    Outcome, Phase, PhaseEnd, PhaseName, PhaseWork, Progress, Search, SearchError, Solver, Status,
    Stop,
};
pub use explore::Exploration;
#[cfg(feature = "state-graph")]
pub use explore::StateGraph;
pub use problem::Problem;
pub use rand;
pub use rules::{
    Action, Advisor, Attempt, Backward, Cost, Course, Dominance, Evaluation, Features,
    FirstSolution, GaveUp, Group, Guarantee, Heuristic, INFINITE, Jumps, Macros, MoveFilter,
    MoveList, Objective, Outlook, Packing, Piece, Pieces, Properties, Pruning, Puzzle, Rating,
    Regression, Resources, Scratch, Simplification, Solvability, State, Symmetry, Zero,
    estimate_of_value,
};
pub use short_form::solve;
pub use smallvec;

/// The random generator: a seed gives the same numbers on every machine.
pub type Rng = rand_pcg::Pcg64;
