//! The table of each group. Groups that are turned or mirrored copies of each other share one.

use statewalk_core::{
    derived::database::{self, Database, Databases, Partition, Source},
    plugin::{
        Setup, SetupError,
        host::{Scope, Storage, TableKey},
    },
    simd::ones,
};

use super::{
    partition::{image, set},
    pattern::Pattern,
};
use crate::Board;

/// A smaller table gets no file if it is only a stage on the way.
const WORTH_A_FILE: usize = 1 << 20;

/// The tables for one goal. Tile `t` is piece `t - 1`.
pub(super) struct Tables<'a> {
    goal: &'a Board,
    /// For each symmetry of the board, from the identity on, the image of each cell.
    symmetries: Vec<Vec<u8>>,
    is_reflected: bool,
    setup: &'a Setup<'a>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(goal: &'a Board, is_reflected: bool, setup: &'a Setup<'a>) -> Self {
        Self { goal, symmetries: goal.shape.symmetries().collect(), is_reflected, setup }
    }

    /// The pieces of groups that are sets of goal cells. Early cells go last, to stay together.
    pub(super) fn pieces(&self, groups: &[u64]) -> Partition {
        let mut partition = Vec::new();
        for &group in groups {
            let mut pieces = Vec::from_iter(ones(group).map(|home| self.piece_of(home).into()));
            pieces.reverse();
            partition.push(pieces);
        }
        partition
    }

    fn piece_of(&self, home: usize) -> u8 {
        self.goal.tiles()[home] - 1
    }

    fn homes_of(&self, pieces: &[usize]) -> u64 {
        set(pieces.iter().map(|&piece| self.goal.cell_of(piece as u8 + 1)))
    }

    /// The first symmetry after the identity that keeps the blank's goal cell in place.
    fn mirror(&self) -> Option<&Vec<u8>> {
        let blank = self.goal.cell_of(0);
        self.symmetries.iter().filter(|symmetry| usize::from(symmetry[blank]) == blank).nth(1)
    }

    /// The pattern of the first of a group's copies, and the symmetry that leads there.
    fn first_copy(&self, homes: u64) -> (Pattern, &[u8]) {
        let (shape, blank) = (self.goal.shape, self.goal.cell_of(0));
        let copies = self.symmetries.iter().map(|symmetry| {
            (Pattern::new(shape, image(symmetry, homes), symmetry[blank].into()), &symmetry[..])
        });
        copies.min_by_key(|(pattern, _)| pattern.key()).expect("the identity is a symmetry")
    }

    fn database(&self, homes: u64, is_cut: bool) -> Result<Database, SetupError> {
        let (pattern, symmetry) = self.first_copy(homes);
        let length = pattern.entries();
        let storage =
            if is_cut && length <= WORTH_A_FILE { Storage::Memory } else { Storage::File };
        let key = TableKey { name: &pattern.name(), scope: Scope::Shipped, storage };
        let table = self.setup.tables.keyed_table(key, length, &mut |table, report| {
            pattern.fill(table, self.setup.solver, report)
        })?;
        // A table has its tiles in the order of their goal cells there.
        let mut homes = Vec::from_iter(ones(homes));
        homes.sort_by_key(|&home| symmetry[home]);
        let pieces = homes.into_iter().map(|home| self.piece_of(home)).collect();
        Ok(Database::new(pieces, symmetry, table))
    }
}

impl Source for Tables<'_> {
    fn entries(&self, group: &[usize]) -> usize {
        database::entries(self.goal.shape.cells(), group.len())
    }

    fn name(&self, group: &[usize]) -> String {
        self.first_copy(self.homes_of(group)).0.name()
    }

    /// The builder fills about eight entries in the time of one node.
    fn price(&self, entries: usize) -> u64 {
        entries as u64 / 8
    }

    fn databases(&self, partition: &Partition, is_cut: bool) -> Result<Databases, SetupError> {
        let view = |symmetry: &Vec<u8>| {
            let mut databases = Vec::new();
            for group in partition {
                databases.push(self.database(image(symmetry, self.homes_of(group)), is_cut)?);
            }
            Ok::<_, SetupError>(databases)
        };
        let plain = view(&self.symmetries[0])?;
        let mirrored = self.mirror().filter(|_| self.is_reflected).map(view).transpose()?;
        Ok(Databases::additive(plain, mirrored))
    }
}
