//! Sokoban: push every box onto a goal, in the fewest pushes or steps.
//!
//! A move of the search is one push. The walk before it is a shortest one, and is found again when
//! the solution is printed.

mod advisor;
mod board;
mod box_move;
mod corral;
mod cuts;
mod deadlock;
mod features;
mod game;
mod level;
mod lurd;
mod matching;
mod names;
mod picture;
mod routes;
mod rows;
mod rules;
mod runs;
mod sample;
mod slc;
mod spec;
mod walk;
mod xsb;

pub use level::Level;
pub use matching::{Matching, MatchingSpec};
pub use rules::{Metric, Position, Push, Sokoban};
pub use spec::SokobanSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// Adds the puzzle `sokoban` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<SokobanSpec>().heuristic::<SokobanSpec, MatchingSpec>("matching");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
