//! The pancake puzzle: sort a stack by turning over its top part.
//!
//! ```
//! use statewalk_core::{Solver, engines::IdaStar};
//! use statewalk_pancake::{Gap, Pancakes};
//!
//! let puzzle = Pancakes::new(&[3, 1, 4, 2])?;
//! let outcome = Solver::new().solve(&puzzle, &IdaStar::default(), &Gap::default())?;
//! assert_eq!(outcome.cost, Some(4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod first_solution;
mod gap;
mod read;
mod rules;
mod spec;
mod strips;

pub use gap::Gap;
pub use rules::{Pancakes, Stack};
pub use spec::PancakeSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// With the plate, a stack has 128 bytes.
const MAX_SIZE: usize = 127;

/// Adds the puzzle `pancake` and its heuristics.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry
        .puzzle::<PancakeSpec>()
        .heuristic::<PancakeSpec, Gap>("gap")
        .heuristic::<PancakeSpec, strips::StripsSpec>("strips");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
