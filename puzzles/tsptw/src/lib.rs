//! The travelling salesman problem with time windows.
//!
//! ```
//! use statewalk_core::{Solver, engines::BranchAndBound};
//! use statewalk_tsptw::{Aim, Bound, Cities, Tsptw};
//!
//! let travel = [0.0, 2.5, 4.0, 2.5, 0.0, 1.0, 4.0, 1.0, 0.0];
//! let cities = Cities::new(&travel, &[(0.0, 20.0), (6.0, 9.0), (0.0, 5.0)])?;
//! let puzzle = Tsptw::<1>::new(&cities, Aim::TravelTime).expect("3 cities fit in a word");
//! let outcome = Solver::new().solve(&puzzle, &BranchAndBound::default(), &Bound::new(&puzzle))?;
//! assert_eq!((outcome.actions, outcome.value), (Some(vec![2, 1, 0]), Some(7.5)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod cities;
mod distances;
mod picture;
mod read;
mod routes;
mod rules;
mod spec;
mod times;
mod trees;
mod ways;

pub use bound::Bound;
pub use cities::Cities;
pub use rules::{Aim, Tour, Tsptw};
pub use spec::TsptwSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// A move is a byte.
const MAX_CITIES: usize = 256;

/// Adds the puzzle `tsptw` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<TsptwSpec>().heuristic::<TsptwSpec, bound::BoundSpec>("bound");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
