//! Permutation puzzles that are defined in a text file, in twsearch's or cubing.js's format.
//!
//! Nothing here knows any one puzzle. Core derives the heuristic and the pruning from the moves.
//!
//! ```
//! use statewalk_core::{Solver, derived::Perimeter, engines::IdaStar};
//! use statewalk_permutation::{Large, Scrambled};
//!
//! let pancakes = "Set STACK 3 1 \n Move two \n STACK \n 2 1 3 \n End
//!                 Move three \n STACK \n 3 2 1 \n End";
//! let puzzle = Scrambled::<Large>::new(pancakes, "two three two three")?;
//! let solver = Solver::new();
//! let heuristic = Perimeter::default().with_memory(1 << 16).build(&puzzle, &solver)?;
//! assert_eq!(solver.solve(&puzzle, &IdaStar::default(), &heuristic)?.cost, Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module imports only from those above it.
mod names;

mod algorithm;
mod stickers;

mod cube;
mod mask;

mod definition;
mod net;

mod actions;
mod orientations;
mod picture;
mod position;

mod input;
mod reach;
mod symmetries;

mod classes;

mod model;

mod answers;
mod goal;

mod rules;

mod capabilities;
mod notation;
mod scrambles;

mod spec;

pub use rules::{Large, Scrambled, Small, Stickers};
pub use spec::PermutationSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// Adds the puzzle `permutation`.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<PermutationSpec>();
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
