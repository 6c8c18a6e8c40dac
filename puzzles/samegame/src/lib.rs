//! SameGame: remove groups of one colour, for the highest score.
//!
//! ```
//! use statewalk_core::{Solver, Zero, engines::AStar, plugin::PuzzleSpec};
//! use statewalk_samegame::{SameGameSpec, Small};
//!
//! let board = SameGameSpec::default().read("1 2 1\n1 2 1\n")?.into_instances()?.remove(0);
//! let puzzle = Small::new(&board, true).expect("it fits");
//! assert_eq!(Solver::new().solve(&puzzle, &AStar::default(), &Zero)?.value, Some(1004.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod cells;
mod notation;
mod ranking;
mod read;
mod rules;
mod spec;

pub use board::Board;
pub use ranking::Ranking;
#[doc(hidden)]
pub use ranking::training;
pub use rules::{Group, Position, SameGame};
pub use spec::SameGameSpec;
use statewalk_core::plugin::{EngineSet, Registry};

/// The rules for up to 16 columns, 15 rows and 7 colours.
pub type Small = SameGame<4, 3>;
/// The rules for up to 32 columns, 31 rows and 15 colours.
pub type Large = SameGame<16, 4>;

const MAX_SIDE: usize = 31;
const MAX_COLOURS: usize = 15;

/// Adds the puzzle `samegame` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<SameGameSpec>().heuristic::<SameGameSpec, ranking::RankingSpec>("ranking");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
