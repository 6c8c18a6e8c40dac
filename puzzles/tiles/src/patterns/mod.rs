//! Additive pattern databases (Korf and Felner, 2002).
//!
//! A database holds, for each placement of some tiles, the fewest moves *of those tiles* that
//! bring them home. A move counts in one database only, so the values of disjoint groups add up.

mod lookup;
mod packed;
mod partition;
mod pattern;

use std::{cmp::Ordering, collections::BTreeMap};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic,
    plugin::{HeuristicSpec, Setup, SetupError, host::Scope},
    simd::{ones, vectorized},
};

use self::{
    lookup::{CellOf, Lookup, View, first_copy},
    packed::Packed,
};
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
        let mut groups = match &self.partition {
            Some(tiles) => partition::given(goal, tiles).map_err(SetupError::Unfit)?,
            None => partition::usual(goal),
        };
        let setup = if self.grow { *setup } else { setup.pinned() };
        let symmetries: Vec<_> = goal.shape.symmetries().collect();
        let largest = |groups: &[u64]| {
            let group = groups.iter().max_by_key(|it| it.count_ones()).expect("there are tiles");
            first_copy(goal, *group, &symmetries).0
        };
        for groups in
            partition::beyond_usual(goal).filter(|_| self.partition.is_none() && !setup.is_pinned())
        {
            let build = || self.views(goal, &groups, &symmetries, true, &setup);
            // An entry of these takes about half the time of a node.
            let price = groups.iter().map(|it| largest(&[*it]).entries() as u64).sum::<u64>() / 2;
            if setup.is_due(&largest(&groups).name(), price) {
                return build();
            }
        }
        let mut is_final = true;
        loop {
            let build = || self.views(goal, &groups, &symmetries, is_final, &setup);
            let Some(smaller) = partition::smaller(goal.shape, &groups) else { return build() };
            // A pinned partition is built as the user gave it, or not at all.
            if self.partition.is_some() && setup.is_pinned() {
                return build();
            }
            let leaves_room = self.partition.is_some()
                || bytes(goal, &groups, &symmetries) <= setup.share_of_memory(3);
            let pattern = largest(&groups);
            // The builder fills about this many entries in the time of one node.
            let price = pattern.entries() as u64 / 8;
            if leaves_room && setup.is_due(&pattern.name(), price) {
                return build();
            }
            (groups, is_final) = (smaller, false);
        }
    }

    fn views(
        &self,
        goal: &Board,
        groups: &[u64],
        symmetries: &[Vec<u8>],
        is_final: bool,
        setup: &Setup,
    ) -> Result<PatternDatabases, SetupError> {
        let blank = goal.cell_of(0);
        let views = symmetries.iter().filter(|symmetry| usize::from(symmetry[blank]) == blank);
        let lookups = |view: &Vec<u8>| {
            let lookup =
                |&group| Lookup::new(goal, image(view, group), symmetries, is_final, setup);
            groups.iter().map(lookup).collect::<Result<_, _>>().map(View::new)
        };
        let views = views.take(1 + usize::from(self.reflection)).map(lookups);
        let views: Vec<View> = views.collect::<Result<_, _>>()?;
        let packed = (goal.shape.cells() <= packed::CELLS).then(|| Packed::new(&views));
        Ok(PatternDatabases { views, packed })
    }
}

/// The size of the databases of `groups`, where copies share one.
fn bytes(goal: &Board, groups: &[u64], symmetries: &[Vec<u8>]) -> usize {
    let patterns = groups.iter().map(|&group| first_copy(goal, group, symmetries).0);
    let sizes: BTreeMap<_, _> = patterns.map(|it| (it.key(), it.entries())).collect();
    sizes.values().sum()
}

/// The heuristic that a [`PatternDatabasesSpec`] builds.
pub struct PatternDatabases {
    /// The partition, and then any mirror image of it.
    views: Vec<View>,
    /// The same lookups for a small board, so fast that they need not be incremental.
    packed: Option<Packed>,
}

impl PatternDatabases {
    #[inline(always)]
    fn packed_estimate<C: Cells>(&self, position: &Position<C>) -> Option<Cost> {
        let tiles = position.cells.nibbles()?;
        Some(self.packed.as_ref()?.estimate(tiles))
    }

    #[inline(never)]
    fn largest_sum<C: Cells>(&self, position: &Position<C>) -> Cost {
        let cell_of = cell_of(position);
        self.views.iter().map(|view| view.sum(&cell_of)).max().unwrap_or_default()
    }

    /// The least weight of the moves beyond Manhattan distance: in each group, its lightest tile may
    /// make them all.
    pub(crate) fn weight_of_detours<C: Cells>(
        &self,
        position: &Position<C>,
        manhattan: &Manhattan,
        weight: impl Fn(u8) -> Cost,
    ) -> Cost {
        let cell_of = cell_of(position);
        let of_group = |group: &Lookup| {
            let direct =
                |&tile: &u8| manhattan.distance::<C>(tile, cell_of[usize::from(tile)].into());
            let detours = Cost::from(*group.entry(&cell_of))
                .saturating_sub(group.tiles.iter().map(direct).sum());
            detours * group.tiles.iter().map(|&tile| weight(tile)).min().unwrap_or(0)
        };
        self.views.iter().map(|view| view.groups.iter().map(of_group).sum()).max().unwrap_or(0)
    }

    /// The estimate after a move, which changes one group in each view.
    #[inline(never)]
    fn after_move<C: Cells>(
        &self,
        parent: &Position<C>,
        estimate: Cost,
        child: &Position<C>,
    ) -> Cost {
        let (before, tile, after) = (&cell_of(parent), parent.tile(child.blank()), &cell_of(child));
        let (first, last) = (&self.views[0], &self.views[self.views.len() - 1]);
        let [first_change, last_change] = vectorized(
            #[inline(always)]
            || {
                let (first, last) = (first.group_of(tile), last.group_of(tile));
                // All four addresses come first, so that the reads wait for memory together.
                let entries = [
                    (first.entry(before), first.entry(after)),
                    (last.entry(before), last.entry(after)),
                ];
                entries.map(|(&before, &after)| i64::from(after) - i64::from(before))
            },
        );
        // The view that gains less matters only if it held the estimate.
        let at_least = estimate.saturating_add_signed(first_change.min(last_change));
        match first_change.cmp(&last_change) {
            Ordering::Equal => at_least,
            Ordering::Greater => at_least.max(first.sum(after)),
            Ordering::Less => at_least.max(last.sum(after)),
        }
    }
}

/// The cells to which `symmetry` takes a set of `cells`.
fn image(symmetry: &[u8], cells: u64) -> u64 {
    ones(cells).map(|cell| 1 << symmetry[cell]).sum()
}

/// Where each tile is. The blank's entry has no meaning.
#[inline(always)]
fn cell_of<C: Cells>(position: &Position<C>) -> CellOf {
    let mut cell_of = [0; WORD_CELLS];
    for cell in 0..C::CAPACITY {
        cell_of[usize::from(position.tile(cell)) % WORD_CELLS] = cell as u8;
    }
    cell_of
}

impl<C: Cells> Heuristic<Tiles<C>> for PatternDatabases {
    fn estimate(&self, _: &Tiles<C>, position: &Position<C>) -> Cost {
        self.packed_estimate(position).unwrap_or_else(|| self.largest_sum(position))
    }

    /// An entry is the least over all places of the blank, so one move can lower it by more than 1.
    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    #[inline(always)]
    fn update(
        &self,
        _: &Tiles<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        _: Direction,
        child: &Position<C>,
    ) -> Cost {
        self.packed_estimate(child)
            .unwrap_or_else(|| self.after_move(parent, parent_estimate, child))
    }
}
