//! Breadth-first search from the goals, on one position of each class of cosets.
//!
//! Layers are in the order of the moves, so each class is reached by the first of its shortest
//! sequences. The beginning of such a sequence is one too, and no part of it is redundant. So walks
//! from a layer may go on with the automaton where each node left it, and still meet every class.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::{
    hasher::{Hasher, Hashes},
    items::{Item, Items},
    level::{Level, Node},
    subgroup::Subgroup,
};
use crate::{Lease, Monitor, Stop, derived::layout::Prefetcher, store::Sequences};

pub(super) struct Ball<'a> {
    items: &'a Items,
    subgroup: &'a Subgroup,
    hasher: &'a Hasher,
    sequences: &'a Sequences<u16>,
    pub(super) layers: Vec<Level>,
    /// The layer and the place of each node, by its hash.
    pub(super) by_hash: HashMap<u64, SmallVec<[[u32; 2]; 2]>, ahash::RandomState>,
    /// The positions that were generated.
    pub(super) work: u64,
    lease: Lease,
}

impl<'a> Ball<'a> {
    /// About what the index takes for each node, while it grows.
    const BYTES_IN_INDEX: usize = 96;

    pub(super) fn bytes_each(items: &Items) -> usize {
        Self::BYTES_IN_INDEX + 2 * (size_of::<Node>() + items.width() * size_of::<Item>())
    }

    pub(super) fn new(
        (items, subgroup): (&'a Items, &'a Subgroup),
        goals: &[Vec<Item>],
        sequences: &'a Sequences<u16>,
        monitor: &Monitor,
    ) -> Result<Self, Stop> {
        let mut ball = Self {
            items,
            subgroup,
            hasher: subgroup.own_hasher(items),
            sequences,
            layers: vec![Level::new(items)],
            by_hash: HashMap::default(),
            work: 0,
            lease: monitor.lease(),
        };
        for goal in goals {
            ball.layers[0].push(Node::default(), goal, &mut ball.lease)?;
            let mut hash = [0];
            ball.hasher.hash(goal, &mut hash);
            ball.keep_if_new(hash[0])?;
        }
        Ok(ball)
    }

    pub(super) fn rim(&self) -> &Level {
        self.layers.last().expect("the goals are a layer")
    }

    /// Adds the next layer.
    pub(super) fn grow(&mut self, monitor: &Monitor) -> Result<(), Stop> {
        let (mut children, mut hashes) = (Vec::new(), Hashes::default());
        let depth = self.layers.len() - 1;
        self.layers.push(Level::new(self.items));
        for place in 0..self.layers[depth].len() {
            if place % 64 == 0 {
                monitor.poll()?;
            }
            children.clear();
            self.layers[depth].list_children(place, self.sequences, &mut children);
            let family = (&self.layers[depth], &children[..]);
            self.hasher.hash_children(family, (Prefetcher::NONE, 0), &mut hashes);
            self.work += children.len() as u64;
            for (number, &child) in children.iter().enumerate() {
                let [above, rim] = &mut self.layers[depth..] else { unreachable!("it was added") };
                rim.push_child((self.items, above), child, &mut self.lease)?;
                self.keep_if_new(hashes.of(number, 0))?;
            }
        }
        Ok(())
    }

    /// Takes the last node out again if its class is known. A hash alone could lose a class.
    fn keep_if_new(&mut self, hash: u64) -> Result<(), Stop> {
        let (depth, place) = (self.layers.len() - 1, self.rim().len() - 1);
        let position = self.layers[depth].position(place);
        let is_same = |&[depth, place]: &[u32; 2]| {
            let known = self.layers[depth as usize].position(place as usize);
            self.subgroup.matches(self.items, [position, known]).next().is_some()
        };
        let alike = self.by_hash.entry(hash).or_default();
        if alike.iter().any(is_same) {
            self.layers[depth].truncate(place);
            return Ok(());
        }
        alike.push([depth as u32, place as u32]);
        self.lease.grow(Self::BYTES_IN_INDEX)
    }

    /// The cosets in the layer at `depth`, with each image of a class counted.
    pub(super) fn cosets_at(&self, depth: usize) -> f64 {
        let (layer, symmetries) = (&self.layers[depth], self.subgroup.symmetries.len());
        let images = |place: usize| {
            symmetries / self.subgroup.matches(self.items, [layer.position(place); 2]).count()
        };
        (0..layer.len()).map(images).sum::<usize>() as f64
    }
}
