//! Paths on grid maps, in the formats of Sturtevant's Moving AI benchmarks.
//!
//! ```
//! use statewalk_core::{Solver, engines::AStar};
//! use statewalk_grid::{Connect, Grid, Map, Octile};
//!
//! let map = Map::new(&["...", "@@.", "..."])?.into();
//! let puzzle = Grid::new(&map, Connect::Four, [0, 0], [0, 2])?;
//! let outcome = Solver::new().solve(&puzzle, &AStar::default(), &Octile::default())?;
//! assert_eq!(outcome.cost, Some(6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod direction;
mod jumps;
mod map;
mod notation;
mod octile;
mod read;
mod rules;
mod spec;

pub use direction::Direction;
pub use map::Map;
pub use octile::Octile;
pub use rules::{Connect, Grid};
pub use spec::{GridSpec, Query};
use statewalk_core::plugin::{EngineSet, Registry};

/// Adds the puzzle `grid` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<GridSpec>().heuristic::<GridSpec, Octile>("octile");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
