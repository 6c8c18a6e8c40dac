//! The nogoods of one level, and the index that finds those of which a state holds no fact.
//!
//! The index is a tree that splits the nogoods on one fact after another. A query skips each subtree
//! whose nogoods all have a fact of the state. In a leaf, one vector for each fact marks the nogoods
//! that have it, so a few ORs test all of them.

use crate::{
    Lease, Stop,
    simd::{BitSet, Lanes, ones, prefetch},
};

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Nogood<const W: usize> {
    pub(super) facts: BitSet<W>,
    pub(super) sources: BitSet<W>,
}

#[derive(Default)]
pub(super) struct Store<const W: usize> {
    /// In the order in which they were learnt.
    pub(super) nogoods: Vec<Nogood<W>>,
    /// The root comes first.
    nodes: Vec<Node<W>>,
    /// The nodes that a query has yet to visit.
    pending: Vec<usize>,
}

struct Node<const W: usize> {
    /// The facts that all nogoods below have.
    common: BitSet<W>,
    shape: Shape<W>,
}

enum Shape<const W: usize> {
    Leaf(Leaf<W>),
    /// The nogoods that lack `fact` are below the node `without`, and the others below the next one.
    Split {
        fact: usize,
        without: usize,
    },
}

struct Leaf<const W: usize> {
    /// The place in the store of the nogood in each lane.
    places: Vec<u32>,
    union: BitSet<W>,
    /// For each fact, by word and bit, the lanes that have it.
    columns: Vec<[Lanes; 64]>,
}

impl<const W: usize> Store<W> {
    /// The facts fit so many `words`.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        nogood: Nogood<W>,
        words: usize,
        lease: &mut Lease,
    ) -> Result<(), Stop> {
        if self.nodes.is_empty() {
            self.add_leaf(words, lease)?;
        }
        lease.push(&mut self.nogoods, nogood)?;
        let full = self.insert(0, self.nogoods.len() - 1);
        full.map_or(Ok(()), |node| self.split(node, words, lease))
    }

    /// Puts the nogood at `place` into a leaf below `node`. Gives that leaf if it is now full.
    #[inline(always)]
    fn insert(&mut self, mut node: usize, place: usize) -> Option<usize> {
        let facts = self.nogoods[place].facts;
        loop {
            let Node { common, shape } = &mut self.nodes[node];
            *common = *common & facts;
            match shape {
                Shape::Split { fact, without } => {
                    node = *without + usize::from(facts.contains(*fact));
                }
                Shape::Leaf(Leaf { places, union, columns }) => {
                    let lane = Lanes::only(places.len());
                    for (columns, word) in columns.iter_mut().zip(facts.0) {
                        ones(word).for_each(|bit| columns[bit] |= lane);
                    }
                    union.union_with(&facts);
                    places.push(place as u32);
                    return (places.len() == Lanes::COUNT).then_some(node);
                }
            }
        }
    }

    fn add_leaf(&mut self, words: usize, lease: &mut Lease) -> Result<(), Stop> {
        let mut places = Vec::new();
        lease.reserve(&mut places, Lanes::COUNT)?;
        let columns = lease.filled([Lanes::NONE; 64], words)?;
        let shape = Shape::Leaf(Leaf { places, union: BitSet::EMPTY, columns });
        lease.push(&mut self.nodes, Node { common: !BitSet::EMPTY, shape })
    }

    /// Splits a full leaf on the fact that is nearest to half of its nogoods. They all differ, since none
    /// would have been learnt with an equal one at hand.
    #[inline(never)]
    fn split(&mut self, node: usize, words: usize, lease: &mut Lease) -> Result<(), Stop> {
        self.add_leaf(words, lease)?;
        let without = self.nodes.len() - 1;
        let Shape::Leaf(leaf) = &mut self.nodes[node].shape else { unreachable!("it was full") };
        let columns = leaf.columns.as_flattened_mut();
        let imbalance = |&fact: &usize| columns[fact].len().abs_diff(Lanes::COUNT / 2);
        let fact = leaf.union.iter().min_by_key(imbalance).expect("a nogood has a fact");

        // The emptied leaf becomes one of the two halves.
        let places = leaf.places.clone();
        columns.fill(Lanes::NONE);
        leaf.places.clear();
        leaf.union = BitSet::EMPTY;
        lease.reserve(&mut self.nodes, 1)?;
        let split = Shape::Split { fact, without };
        let shape = std::mem::replace(&mut self.nodes[node].shape, split);
        self.nodes.push(Node { common: !BitSet::EMPTY, shape });
        for place in places {
            self.insert(node, place as usize);
        }
        Ok(())
    }

    /// Adds to `found` the place of each nogood that has none of the `held` facts.
    #[inline(always)]
    pub(super) fn find(&mut self, held: &BitSet<W>, found: &mut Vec<u32>) {
        self.pending.extend((!self.nodes.is_empty()).then_some(0));
        while let Some(node) = self.pending.pop() {
            let Node { common, shape } = &self.nodes[node];
            match shape {
                _ if meet(common, held) => {}
                &Shape::Split { without, .. } => self.pending.extend([without, without + 1]),
                Shape::Leaf(leaf) => leaf.clear_of(held).for_each(|lane| {
                    found.push(leaf.places[lane]);
                    prefetch(&self.nogoods[leaf.places[lane] as usize].sources);
                }),
            }
        }
    }
}

impl<const W: usize> Leaf<W> {
    /// The lanes whose nogoods have none of the `held` facts.
    #[inline(always)]
    fn clear_of(&self, held: &BitSet<W>) -> Lanes {
        let mut ruled_out = !Lanes::first(self.places.len());
        // The highest facts are in the most nogoods.
        for (columns, word) in self.columns.iter().zip((*held & self.union).0).rev() {
            ones(word).for_each(|bit| ruled_out |= columns[bit]);
            if ruled_out == Lanes::ALL {
                break;
            }
        }
        !ruled_out
    }
}

/// Like [`BitSet::intersects`], but without a branch for large sets too.
#[inline(always)]
pub(super) fn meet<const W: usize>(one: &BitSet<W>, other: &BitSet<W>) -> bool {
    (0..W).fold(0, |shared, word| shared | one.0[word] & other.0[word]) != 0
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn finds_what_a_look_at_each_nogood_finds() {
        let rng = &mut crate::Rng::seed_from_u64(1);
        let mut set = |one_in| (0..300).filter(|_| rng.random_ratio(1, one_in)).collect();
        let (mut store, mut lease) = (Store::<8>::default(), crate::MemoryPool::default().lease());
        for _ in 0..1500 {
            let (held, mut found) = (set(50), Vec::new());
            store.find(&held, &mut found);
            found.sort_unstable();
            let clear = (0..).zip(&store.nogoods).filter(|it| !it.1.facts.intersects(&held));
            assert_eq!(found, Vec::from_iter(clear.map(|it| it.0)));
            store.add(Nogood { facts: set(3), sources: BitSet::EMPTY }, 5, &mut lease).unwrap();
        }
        assert!(store.nodes.len() > 8);
    }
}
