//! Additive pattern databases (Korf and Felner, 2002).
//!
//! A database holds, for each placement of some tiles, the fewest moves *of those tiles* that
//! bring them home. A move counts in one database only, so the values of disjoint groups add up.

mod partition;
mod pattern;
mod tables;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic,
    derived::database::{self, Databases, Sizes},
    plugin::{HeuristicSpec, Setup, SetupError, host::Scope},
};

use self::tables::Tables;
use crate::{Board, Cells, Direction, Manhattan, Position, Tiles, WORD_CELLS};

/// Additive pattern databases: exact costs for disjoint groups of tiles, summed. Admissible.
///
/// Each database is built when a search needs it, and then kept in the cache folder.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct PatternDatabasesSpec {
    /// Groups of up to 8 tiles, such as `[[1, 2, 3], [4, 5, 6, 7, 8]]`. A tile in no group counts
    /// its Manhattan distance. Without it: 6-6-3 on 4×4, 6-6-6-6 on 5×5, and on other boards the
    /// largest groups that are built within seconds.
    pub partition: Option<Vec<Vec<u8>>>,
    /// Whether to look up the mirror image of the partition too, and take the larger sum. It takes
    /// no more memory. It applies where a mirror keeps the blank's goal cell in place.
    pub reflection: bool,
    /// Whether the groups start small, and grow when the search has earned it.
    pub grow: bool,
}

impl Default for PatternDatabasesSpec {
    fn default() -> Self {
        Self { partition: None, reflection: true, grow: true }
    }
}

impl<C: Cells> HeuristicSpec<Tiles<C>> for PatternDatabasesSpec {
    type Heuristic = PatternDatabases;

    fn build(&self, puzzle: &Tiles<C>, setup: &Setup) -> Result<PatternDatabases, SetupError> {
        setup.within(Scope::Shipped, |setup| self.databases(puzzle.goal(), setup))
    }
}

impl PatternDatabasesSpec {
    fn databases(&self, goal: &Board, setup: &Setup) -> Result<PatternDatabases, SetupError> {
        if goal.shape.cells() > WORD_CELLS {
            return Err(SetupError::Unfit(format!("it serves boards of up to {WORD_CELLS} cells")));
        }
        let setup = if self.grow { *setup } else { setup.pinned() };
        let tables = Tables::new(goal, self.reflection, &setup);
        let sizes = match &self.partition {
            Some(tiles) => {
                let given = partition::given(goal, tiles).map_err(SetupError::Unfit)?;
                Sizes::Given(tables.pieces(&given))
            }
            None => Sizes::Presets {
                usual: tables.pieces(&partition::usual(goal)),
                beyond: partition::beyond_usual(goal).map(|it| tables.pieces(&it)).collect(),
            },
        };
        database::grow(&tables, sizes, &setup).map(PatternDatabases)
    }
}

/// The heuristic that a [`PatternDatabasesSpec`] builds.
pub struct PatternDatabases(Databases);

impl PatternDatabases {
    /// The estimate, if the board is small enough for the fastest lookup.
    #[inline(always)]
    fn of_small<C: Cells>(&self, position: &Position<C>) -> Option<Cost> {
        self.0.of_nibbles(position.cells.nibbles()?)
    }

    /// The least weight of the moves beyond Manhattan distance: in each group, its lightest tile may
    /// make them all.
    pub(crate) fn weight_of_detours<C: Cells>(
        &self,
        puzzle: &Tiles<C>,
        position: &Position<C>,
        manhattan: &Manhattan,
        weight: impl Fn(u8) -> Cost,
    ) -> Cost {
        self.0.largest_sum_of(puzzle, position, |pieces, cells, moves| {
            let (mut direct, mut lightest) = (0, Cost::MAX);
            for &piece in pieces {
                direct += manhattan.distance::<C>(piece + 1, cells[usize::from(piece)].into());
                lightest = lightest.min(weight(piece + 1));
            }
            moves.saturating_sub(direct).saturating_mul(lightest)
        })
    }
}

impl<C: Cells> Heuristic<Tiles<C>> for PatternDatabases {
    fn estimate(&self, puzzle: &Tiles<C>, position: &Position<C>) -> Cost {
        self.of_small(position).unwrap_or_else(|| self.0.estimate(puzzle, position))
    }

    /// An entry is the least over all places of the blank, so one move can lower it by more than 1.
    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Tiles<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        _: Direction,
        child: &Position<C>,
    ) -> Cost {
        self.of_small(child).unwrap_or_else(|| {
            let piece = parent.tile(child.blank()) - 1;
            self.0.after_move(puzzle, parent_estimate, (piece, child.blank), child)
        })
    }

    fn estimate_batch(
        &self,
        puzzle: &Tiles<C>,
        positions: &[&Position<C>],
        estimates: &mut [Cost],
    ) {
        self.0.estimate_batch(puzzle, positions, estimates);
    }
}
