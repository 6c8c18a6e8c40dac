//! Heuristics that are derived from a puzzle's rules.
//!
//! [`Simplified`] needs only a [`Simplification`](crate::Simplification). [`Perimeter`] needs
//! [`Backward`](crate::Backward), and [`Abstraction`] needs [`Pieces`](crate::Pieces) too. Those two
//! use any [`Symmetry`](crate::Symmetry). [`Cosets`] is for a [`Group`](crate::Group). Built from here, a table has its full size at once; under a
//! config it starts small, and may be cached.
//!
//! ```
//! use statewalk_core::{Backward, Heuristic, Puzzle, Solver, derived::Perimeter};
//!
//! /// Walk round a ring of 100 places, in steps of 1 or 7.
//! struct Ring(u8);
//!
//! impl Puzzle for Ring {
//!     type State = u8;
//!     type Action = u8;
//!     fn start(&self) -> u8 { self.0 }
//!     fn is_goal(&self, place: &u8) -> bool { *place == 0 }
//!     fn actions(&self, _: &u8) -> impl Iterator<Item = u8> { [1, 7, 93, 99].into_iter() }
//!     fn apply(&self, place: &mut u8, step: u8) { *place = (*place + step) % 100 }
//!     fn backward(&self) -> Option<&impl Backward<u8>> { Some(self) }
//! }
//!
//! impl Backward<u8> for Ring {
//!     fn goals(&self) -> impl Iterator<Item = u8> { [0].into_iter() }
//! }
//!
//! let perimeter = Perimeter::default().build(&Ring(50), &Solver::new())?;
//! assert_eq!(perimeter.estimate(&Ring(50), &50), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exact;
mod layout;
mod tables;

pub mod database;
mod max;

mod abstraction;
mod perimeter;
mod simplified;

mod cosets;

pub use abstraction::Abstraction;
pub use cosets::Cosets;
pub(crate) use cosets::{CosetTable, Level, Node, Sieve};
pub use max::Max;
pub use perimeter::Perimeter;
pub use simplified::Simplified;
