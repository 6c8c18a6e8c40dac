//! A stabiliser chain whose entries are short words.

use super::{
    Builtin,
    groups::{GroupSearch, words},
};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Solves any position of a puzzle whose moves form a group, piece by piece, from a table of short
    /// sequences (Minkwitz, 1998). It is quick, and its solutions are long.
    ///
    /// It proves only that a position cannot be solved.
    pub struct ShortWords("short-words", Unused) {
        /// How many solutions it compares. Each but the first begins with some random moves.
        #[range(min = 1)]
        attempts: usize = 1000 => with_attempts,
    }
}

impl Engine for ShortWords {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        GroupSearch::run(search, Self::KIND, &|search| words::solve(search, self.attempts))
    }
}
