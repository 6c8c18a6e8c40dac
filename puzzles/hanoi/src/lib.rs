//! The Towers of Hanoi, with any number of pegs. It has no heuristic of its own: core derives one.
//!
//! ```
//! use statewalk_core::{Solver, derived::Abstraction, engines::AStar};
//! use statewalk_hanoi::Hanoi;
//!
//! let (puzzle, solver) = (Hanoi::new(4, &[0; 8])?, Solver::new());
//! let heuristic = Abstraction::default().with_memory(5000).build(&puzzle, &solver)?;
//! assert_eq!(solver.solve(&puzzle, &AStar::default(), &heuristic)?.cost, Some(33));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capabilities;
mod first_solution;
mod notation;
mod read;
mod rules;
mod spec;

pub use rules::{Hanoi, Move, Towers};
pub use spec::HanoiSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// A peg is a letter, and 25 of them are stored in 128 bits.
const MAX_PEGS: usize = 26;
const MAX_DISCS: usize = 25;

/// Adds the puzzle `hanoi`.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<HanoiSpec>();
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
