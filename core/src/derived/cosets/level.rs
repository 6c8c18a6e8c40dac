//! Positions at one depth of a walk, which are expanded many at a time.

use super::items::{Item, Items};
use crate::{Lease, Stop, store::Sequences};

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    /// The parent's place in the level above.
    pub(crate) parent: u32,
    /// The state of the automaton of sequences.
    pub(super) sequence: u32,
    pub(crate) action: u16,
    /// A bit for each view whose subgroup's moves cannot begin a solution from here.
    pub(super) barred_views: u8,
}

pub(crate) struct Level {
    width: usize,
    pub(crate) nodes: Vec<Node>,
    positions: Vec<Item>,
}

impl Level {
    /// Enough children to keep the memory busy, and few enough for what is fetched to stay in the cache.
    pub(crate) const BATCH: usize = 128;

    pub(crate) fn new(items: &Items) -> Self {
        Self { width: items.width(), nodes: Vec::new(), positions: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(crate) fn position(&self, place: usize) -> &[Item] {
        &self.positions[place * self.width..][..self.width]
    }

    pub(crate) fn truncate(&mut self, count: usize) {
        self.nodes.truncate(count);
        self.positions.truncate(count * self.width);
    }

    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        node: Node,
        position: &[Item],
        lease: &mut Lease,
    ) -> Result<(), Stop> {
        lease.reserve(&mut self.positions, position.len())?;
        self.positions.extend_from_slice(position);
        lease.push(&mut self.nodes, node)
    }

    /// Adds `child`, whose parent is in `above`, and gives its position.
    #[inline(always)]
    pub(crate) fn push_child(
        &mut self,
        (items, above): (&Items, &Self),
        child: Node,
        lease: &mut Lease,
    ) -> Result<&[Item], Stop> {
        let (parent, first) = (above.position(child.parent as usize), self.positions.len());
        self.push(child, parent, lease)?;
        items.play(parent, child.action, &mut self.positions[first..]);
        Ok(&self.positions[first..])
    }

    /// Appends the children of the node at `place` that the automaton allows.
    #[inline(always)]
    pub(super) fn list_children(
        &self,
        place: usize,
        sequences: &Sequences<u16>,
        children: &mut Vec<Node>,
    ) {
        let parent = place as u32;
        let child = |&(action, sequence): &_| Node { parent, sequence, action, barred_views: 0 };
        children.extend(sequences.allowed(self.nodes[place].sequence).iter().map(child));
    }
}
