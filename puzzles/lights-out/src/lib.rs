//! Lights Out: switch off all lights of a grid, where a press toggles several cells.
//!
//! Presses commute and undo themselves, so a solution is a set of cells, and the solutions are
//! those of a linear system over GF(2) (Anderson and Feil, 1998). The heuristics come from that.

mod algebra;
mod bits;
mod board;
mod first_solution;
mod game_id;
mod parent;
mod presses;
mod read;
mod rules;
mod spec;

pub use board::Board;
pub use presses::Presses;
pub use rules::LightsOut;
pub use spec::LightsOutSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// Adds the puzzle `lights-out` and its heuristics.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry
        .puzzle::<LightsOutSpec>()
        .heuristic::<LightsOutSpec, presses::BoundSpec>("algebra")
        .heuristic::<LightsOutSpec, presses::KnownSpec>("known-solution");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
