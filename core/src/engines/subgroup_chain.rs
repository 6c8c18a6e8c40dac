//! Search in stages, through a chain of subgroups.

use super::{
    Builtin,
    groups::{GroupSearch, stages},
};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Solves a puzzle whose moves form a group in stages, as Thistlethwaite and Kociemba solved the
    /// cube. It finds the stages itself, and gives ever shorter solutions.
    ///
    /// It begins with `short-words`, and proves only what that does. It seldom ends by itself, so give
    /// it a `soft_time` or another limit.
    pub struct SubgroupChain("subgroup-chain", Unused) {
        /// The most that its tables may take, in MiB.
        #[range(min = 1, max = 65_536)]
        table_mib: usize = 768 => with_table_mib,
        /// Whether the tables start small, and grow as the search goes on. Otherwise the largest are
        /// built before the clock starts.
        grow: bool = true => with_grow,
    }
}

impl Engine for SubgroupChain {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        let bytes = self.table_mib.saturating_mul(1 << 20);
        GroupSearch::run(search, Self::KIND, &|search| stages::solve(search, bytes, self.grow))
    }
}
