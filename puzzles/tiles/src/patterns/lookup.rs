//! Finding groups of tiles in their databases.

use std::sync::Arc;

use statewalk_core::{
    Cost,
    derived::database,
    plugin::{
        Fill, Setup, SetupError,
        host::{Scope, Storage, TableKey},
    },
    simd::{ones, vectorized},
};

use super::{image, pattern::Pattern};
use crate::{Board, WORD_CELLS};

/// The cell of each tile.
pub(super) type CellOf = [u8; WORD_CELLS];

/// One group of tiles, and its database.
pub(super) struct Lookup {
    /// In the order of their goal cells in the database.
    pub(super) tiles: Vec<u8>,
    /// For each cell of the board, the database's cell.
    pub(super) symmetry: [u8; WORD_CELLS],
    pub(super) table: Arc<Vec<u8>>,
}

/// Groups that are turned or mirrored copies of each other share the database of the first. This
/// gives its pattern, and the symmetry that leads there.
pub(super) fn first_copy<'a>(
    goal: &Board,
    group: u64,
    symmetries: &'a [Vec<u8>],
) -> (Pattern, &'a [u8]) {
    let blank = goal.cell_of(0);
    let copies = symmetries.iter().map(|symmetry| {
        (Pattern::new(goal.shape, image(symmetry, group), symmetry[blank].into()), &symmetry[..])
    });
    copies.min_by_key(|(pattern, _)| pattern.key()).expect("the identity is a symmetry")
}

impl Lookup {
    /// A small database that is only a stage on the way is not worth a file.
    pub(super) fn new(
        goal: &Board,
        group: u64,
        symmetries: &[Vec<u8>],
        is_final: bool,
        setup: &Setup,
    ) -> Result<Self, SetupError> {
        let (pattern, symmetry) = first_copy(goal, group, symmetries);
        let mut homes: Vec<usize> = ones(group).collect();
        homes.sort_by_key(|&home| symmetry[home]);
        let (name, length) = (pattern.name(), pattern.entries());
        let fill: &mut Fill = &mut |table, report| pattern.fill(table, setup.solver, report);
        let storage = if is_final || length > 1 << 20 { Storage::File } else { Storage::Memory };
        let key = TableKey { name: &name, scope: Scope::Shipped, storage };
        let table = setup.tables.keyed_table(key, length, fill)?;
        Ok(Self {
            tiles: homes.iter().map(|&home| goal.tiles()[home]).collect(),
            symmetry: std::array::from_fn(|cell| symmetry.get(cell).copied().unwrap_or_default()),
            table,
        })
    }

    /// The fewest moves of this group's tiles.
    #[inline(always)]
    pub(super) fn entry(&self, cell_of: &CellOf) -> &u8 {
        let cell = |&tile: &u8| {
            self.symmetry[usize::from(cell_of[usize::from(tile) % WORD_CELLS]) % WORD_CELLS]
        };
        // With the usual size spelt out, the compiler unrolls the loops for it.
        &self.table[match &self.tiles[..] {
            six @ [_, _, _, _, _, _] => database::entry(six.iter().map(cell)),
            tiles => database::entry(tiles.iter().map(cell)),
        }]
    }
}

/// The lookups for a partition of all tiles.
pub(super) struct View {
    pub(super) groups: Vec<Lookup>,
    group_of: [u8; WORD_CELLS],
}

impl View {
    pub(super) fn new(groups: Vec<Lookup>) -> Self {
        let mut group_of = [0; WORD_CELLS];
        for (number, group) in (0..).zip(&groups) {
            group.tiles.iter().for_each(|&tile| group_of[usize::from(tile)] = number);
        }
        Self { groups, group_of }
    }

    #[inline(always)]
    pub(super) fn group_of(&self, tile: u8) -> &Lookup {
        &self.groups[usize::from(self.group_of[usize::from(tile) % WORD_CELLS])]
    }

    pub(super) fn sum(&self, cell_of: &CellOf) -> Cost {
        vectorized(
            #[inline(always)]
            || {
                let mut sum = 0;
                for group in &self.groups {
                    sum += Cost::from(*group.entry(cell_of));
                }
                sum
            },
        )
    }
}
