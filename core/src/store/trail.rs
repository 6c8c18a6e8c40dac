//! How each stored node was reached.

use crate::{Action, Lease, Monitor, Stop};

/// The parent and last move of each node. The start is node 0, and has neither.
pub struct Trail<A> {
    parents: Vec<u32>,
    actions: Vec<A>,
    lease: Lease,
}

impl<A: Action> Trail<A> {
    /// A trail that has only the start.
    pub fn new(monitor: &Monitor) -> Self {
        Self { parents: Vec::new(), actions: Vec::new(), lease: monitor.lease() }
    }

    /// Adds a node and gives its number.
    #[inline]
    pub fn push(&mut self, parent: u32, action: A) -> Result<u32, Stop> {
        self.lease.push(&mut self.parents, parent)?;
        self.lease.push(&mut self.actions, action)?;
        u32::try_from(self.parents.len()).map_err(|_| Stop::Memory)
    }

    /// Records a better way to `node`, which is not the start.
    pub fn redirect(&mut self, node: u32, parent: u32, action: A) {
        self.parents[node as usize - 1] = parent;
        self.actions[node as usize - 1] = action;
    }

    /// The number of the newest node.
    pub(crate) fn newest(&self) -> u32 {
        self.parents.len() as u32
    }

    /// Forgets the nodes after `node`.
    pub(crate) fn rewind(&mut self, node: u32) {
        self.parents.truncate(node as usize);
        self.actions.truncate(node as usize);
    }

    /// The node before `node`. The start is its own.
    pub(crate) fn parent(&self, node: u32) -> u32 {
        node.checked_sub(1).map_or(0, |index| self.parents[index as usize])
    }

    /// The move that led to `node`, unless it is the start.
    #[inline]
    pub fn last_action(&self, node: u32) -> Option<A> {
        node.checked_sub(1).map(|index| self.actions[index as usize])
    }

    /// The moves from the start to `node`.
    #[inline(never)]
    pub fn path(&self, mut node: u32) -> Vec<A> {
        let mut path = Vec::new();
        while let Some(action) = self.last_action(node) {
            path.push(action);
            node = self.parents[node as usize - 1];
        }
        path.reverse();
        path
    }
}
