//! The moves and the table size of each stage, and their stored form.
//!
//! That is a list of little-endian 16-bit numbers: the number of stages, and for each stage its radius,
//! its bytes in four numbers, the number of its moves, and for each move its length and its actions.

use crate::{engines::groups::Move, group::MoveGroup};

#[derive(Default)]
pub(super) struct Plan {
    pub(super) stages: Vec<PlannedStage>,
}

pub(super) struct PlannedStage {
    pub(super) moves: Vec<Move>,
    /// What is expected to fit in a table of so many `bytes`.
    pub(super) radius: u8,
    pub(super) bytes: usize,
}

impl Plan {
    pub(super) const BYTES: usize = 256 << 10;

    /// That of the plan for tables of so many `bytes` in all.
    pub(super) fn name(bytes: usize) -> String {
        format!("subgroup chain for {} MiB", bytes >> 20)
    }

    /// Leaves the zeroed `table` as a plan without stages, if the moves are too long for it.
    pub(super) fn write(&self, table: &mut [u8]) {
        let mut numbers = vec![self.stages.len() as u16];
        for PlannedStage { moves, radius, bytes } in &self.stages {
            numbers.push(u16::from(*radius));
            numbers.extend([0, 16, 32, 48].map(|shift| (*bytes as u64 >> shift) as u16));
            numbers.push(moves.len() as u16);
            for Move { actions, .. } in moves {
                numbers.push(actions.len() as u16);
                numbers.extend(actions);
            }
        }
        let bytes = Vec::from_iter(numbers.into_iter().flat_map(u16::to_le_bytes));
        if let Some(start) = table.get_mut(..bytes.len()) {
            start.copy_from_slice(&bytes);
        }
    }

    pub(super) fn read(group: &MoveGroup, table: &[u8]) -> Self {
        let mut numbers = table.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let mut next = || numbers.next().expect("a plan is whole");
        let mut stages = Vec::new();
        for _ in 0..next() {
            let radius = next() as u8;
            let bytes = [0, 16, 32, 48].map(|shift| u64::from(next()) << shift).iter().sum::<u64>()
                as usize;
            let moves =
                (0..next()).map(|_| Move::new(group, (0..next()).map(|_| next()).collect()));
            stages.push(PlannedStage { moves: moves.collect(), radius, bytes });
        }
        Self { stages }
    }
}
