//! Sliding tiles on any rectangle of up to 256 cells: the 8-, 15- and 24-puzzle and their kin.
//!
//! ```
//! use statewalk_core::{Solver, engines::IdaStar};
//! use statewalk_tiles::{Board, Manhattan, Tiles};
//!
//! let start = Board::new(3, vec![1, 4, 2, 3, 0, 5, 6, 7, 8])?;
//! let goal = Board::new(3, (0..9).collect())?;
//! let puzzle = Tiles::<u64>::new(&start, &goal)?;
//! let outcome = Solver::new().solve(&puzzle, &IdaStar::default(), &Manhattan::new(&puzzle))?;
//! assert_eq!(outcome.cost, Some(2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod capabilities;
mod cells;
mod direction;
mod disorder;
mod distance;
mod first_solution;
mod goals;
mod lines;
mod patterns;
mod ranking;
mod read;
mod rules;
mod spec;
mod weighted;

pub use board::Board;
pub use cells::Cells;
pub use direction::Direction;
pub use distance::{LinearConflict, Manhattan};
pub use patterns::{PatternDatabases, PatternDatabasesSpec};
pub use rules::{Position, Tiles};
pub use spec::{Instance, TilesSpec};
use statewalk_core::plugin::{EngineSet, Registry};

/// The most cells of a board: a tile is one byte.
const MAX_CELLS: usize = 256;
/// The most cells in a row or column: a set of them is one word.
const MAX_SIDE: usize = 64;
/// The most cells of a board whose sets of cells are one word, as pattern databases need.
const WORD_CELLS: usize = 64;

type Small = Tiles<u64>;
type Medium = Tiles<u128>;
type Large = Tiles<[u8; WORD_CELLS]>;
type Huge = Tiles<[u8; MAX_CELLS]>;
type SmallWeighted = weighted::Weighted<u64>;
type LargeWeighted = weighted::Weighted<[u8; WORD_CELLS]>;

type AllBoards = (Small, Medium, Large, Huge, SmallWeighted, LargeWeighted);
/// The boards whose moves all cost 1.
type UnitBoards = (Small, Medium, Large, Huge);
/// The boards of up to [`WORD_CELLS`] cells.
type WordBoards = (Small, Medium, Large, SmallWeighted, LargeWeighted);

/// Adds the puzzle `tiles` and its heuristics.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry
        .puzzle::<TilesSpec>()
        .heuristic_for::<TilesSpec, distance::ManhattanSpec, AllBoards>("manhattan")
        .heuristic_for::<TilesSpec, distance::LinearConflictSpec, AllBoards>("linear-conflict")
        .heuristic_for::<TilesSpec, PatternDatabasesSpec, WordBoards>("pattern-databases")
        .heuristic_for::<TilesSpec, ranking::DisorderSpec, AllBoards>("disorder")
        .heuristic_for::<TilesSpec, ranking::LineByLineSpec, UnitBoards>("line-by-line");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
