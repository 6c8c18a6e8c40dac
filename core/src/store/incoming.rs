//! The moves into each node.

use crate::{Lease, Monitor, Stop};

/// For each node, a linked list of the nodes before it. Moves are numbered as they are added.
pub(crate) struct Incoming {
    latest: Vec<u32>,
    /// Each move's first node, and the move before it in its list.
    moves: Vec<(u32, u32)>,
    lease: Lease,
}

impl Incoming {
    const END: u32 = u32::MAX;

    pub(crate) fn new(monitor: &Monitor) -> Self {
        Self { latest: Vec::new(), moves: Vec::new(), lease: monitor.lease() }
    }

    pub(crate) fn add(&mut self, from: u32, to: u32) -> Result<(), Stop> {
        while self.latest.len() <= to as usize {
            self.lease.push(&mut self.latest, Self::END)?;
        }
        let number = u32::try_from(self.moves.len()).ok().filter(|&it| it != Self::END);
        let number = number.ok_or(Stop::Memory)?;
        self.lease.push(&mut self.moves, (from, self.latest[to as usize]))?;
        self.latest[to as usize] = number;
        Ok(())
    }

    #[cfg(feature = "analysis")]
    pub(crate) fn clear(&mut self, node: u32) {
        self.latest.get_mut(node as usize).into_iter().for_each(|latest| *latest = Self::END);
    }

    /// Each move into `node`, latest first: its first node, and its number.
    pub(crate) fn of(&self, node: u32) -> impl Iterator<Item = (u32, usize)> {
        let mut next = self.latest.get(node as usize).copied().unwrap_or(Self::END);
        std::iter::from_fn(move || {
            let (number, from) = (next as usize, self.moves.get(next as usize)?.0);
            next = self.moves[number].1;
            Some((from, number))
        })
    }
}
