//! Flood-It: a move recolours the region at the start cell, and the goal is a board of one colour.
//!
//! ```
//! use statewalk_core::{Solver, Status, engines::BranchAndBound, plugin::PuzzleSpec};
//! use statewalk_floodit::{Estimate, FloodIt, FloodItSpec};
//!
//! let boards = FloodItSpec::default().read("012\n120\n201")?.into_instances()?;
//! let puzzle = FloodIt::<2>::new(&boards[0]).expect("128 bits hold its regions");
//! let (engine, ranking) = (BranchAndBound::default(), Estimate::ranking(&puzzle));
//! let outcome = Solver::new().solve_bounded(&puzzle, &engine, &ranking, &Estimate::bound())?;
//! assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(4)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod heuristics;
mod links;
mod nogoods;
mod notation;
mod read;
mod regions;
mod rules;
mod spec;

pub use board::Board;
pub use heuristics::Estimate;
use heuristics::specs;
pub use regions::Region;
pub use rules::{Flood, FloodIt};
pub use spec::FloodItSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// Adds the puzzle `floodit` and its heuristics.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry
        .puzzle::<FloodItSpec>()
        .heuristic::<FloodItSpec, specs::Bound>("bound")
        .heuristic::<FloodItSpec, specs::Ranking>("ranking")
        .heuristic::<FloodItSpec, specs::Components>("components")
        .heuristic::<FloodItSpec, specs::Border>("border")
        .heuristic::<FloodItSpec, specs::Sides>("sides")
        .heuristic::<FloodItSpec, specs::Frontier>("frontier")
        .heuristic::<FloodItSpec, specs::Combination>("combination");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
