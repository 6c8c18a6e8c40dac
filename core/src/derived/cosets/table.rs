//! Looking positions up in a subgroup's filters, one at a time or as the children of many nodes.

use std::{ops::Range, sync::Arc};

use smallvec::{SmallVec, smallvec};

use super::{
    hasher::{Hasher, Hashes},
    items::{Item, Items},
    level::{Level, Node},
    rules::Rules,
    subgroup::Subgroup,
};
use crate::{
    Cost, INFINITE,
    derived::layout::{Filter, Prefetcher},
    simd::vectorized,
    store::Sequences,
};

/// Writes a state's colours in some places.
type Read<'a> = dyn Fn(usize, &[u16], &mut [u16]) + 'a;

pub(crate) struct CosetTable {
    pub(super) rules: Arc<Rules>,
    /// Its number in `rules`.
    pub(super) subgroup: usize,
    pub(super) has_inverses: bool,
    /// For each distance from 0 on, the cosets within it.
    pub(super) filters: Vec<Filter>,
    pub(super) sequences: Arc<Sequences<u16>>,
}

impl CosetTable {
    pub(crate) fn items(&self) -> &Items {
        &self.rules.items
    }

    #[inline(always)]
    pub(crate) fn is_goal(&self, position: &[Item]) -> bool {
        self.rules.is_goal(position)
    }

    fn subgroup(&self) -> &Subgroup {
        &self.rules.subgroup(self.subgroup).subgroup
    }

    fn hasher(&self) -> &Hasher {
        self.subgroup().hasher(self.items(), self.has_inverses)
    }

    /// Estimates some states, which `read` knows by their numbers.
    pub(super) fn estimate_each(&self, estimates: &mut [Cost], read: &Read) {
        let (items, hasher) = (self.items(), self.hasher());
        let views = self.subgroup().views.len() << usize::from(self.has_inverses);
        let prefetcher = Prefetcher::of(&self.filters.last().expect("it has the goals").0);
        let mut colours: SmallVec<[u16; 64]> = smallvec![0; items.telling_places.len()];
        let mut position: SmallVec<[Item; 64]> = smallvec![0; items.width()];
        let mut hashes: SmallVec<[u64; 64]> = smallvec![0; estimates.len() * views];
        for (number, hashes) in hashes.chunks_mut(views).enumerate() {
            read(number, &items.telling_places, &mut colours);
            let is_known = items.read(&colours, &mut position).is_some();
            estimates[number] = if is_known { 0 } else { INFINITE };
            hasher.hash(&position, hashes);
            hashes.iter().for_each(|&hash| prefetcher.fetch(hash));
        }
        for (estimate, hashes) in estimates.iter_mut().zip(hashes.chunks(views)) {
            *estimate = self.bound(hashes).max(*estimate);
        }
    }

    /// The bound on a position with these `hashes`.
    fn bound(&self, hashes: &[u64]) -> Cost {
        let subgroup = self.subgroup();
        let distance =
            |&hash| self.filters.iter().rposition(|it| it.lacks(hash)).map_or(0, |it| it + 1);
        if subgroup.is_trivial() {
            return distance(&hashes[0]) as Cost;
        }
        let distances: SmallVec<[usize; 16]> = hashes.iter().map(distance).collect();
        let farthest = distances.iter().copied().fold(0, usize::max);
        if farthest == 0 {
            return 0;
        }
        let nearest = distances.chunks(subgroup.views.len()).flat_map(|side| side.iter().min());
        nearest.fold(farthest, |bound, nearest| bound.max(nearest + 1)) as Cost
    }
}

/// The children of some nodes at one depth, of which a table keeps those that may lead to a goal.
pub(crate) struct Sieve<'a> {
    table: &'a CosetTable,
    subgroup: &'a Subgroup,
    hasher: &'a Hasher,
    pub(crate) children: Vec<Node>,
    hashes: Hashes,
    /// The places of the children that have passed the tests so far.
    passed: Vec<u32>,
    /// Whether any child was left out for its distance.
    pub(crate) is_cut: bool,
}

impl<'a> Sieve<'a> {
    pub(crate) fn new(table: &'a CosetTable) -> Self {
        let (subgroup, hasher) = (table.subgroup(), table.hasher());
        let (children, hashes, passed) = Default::default();
        Self { table, subgroup, hasher, children, hashes, passed, is_cut: false }
    }

    /// Adds the children of the node at `place`.
    ///
    /// A first move of a position is a last move of its inverse. If a view's subgroup has that move, the
    /// child's inverse is as far in that view as the parent's was, and it has one move less left.
    #[inline(always)]
    pub(crate) fn add_children(&mut self, parents: &Level, place: usize) {
        let (first, barred) = (self.children.len(), parents.nodes[place].barred_views);
        parents.list_children(place, &self.table.sequences, &mut self.children);
        if barred != 0 {
            let mut kept = first;
            for place in first..self.children.len() {
                let child = self.children[place];
                self.children[kept] = child;
                kept +=
                    usize::from(self.subgroup.kept_views[usize::from(child.action)] & barred == 0);
            }
            self.children.truncate(kept);
            self.is_cut = true;
        }
    }

    /// Keeps, in order, the children that may be within `budget` moves of a goal.
    pub(crate) fn sift(&mut self, parents: &Level, budget: Cost) {
        let (table, views) = (self.table, self.subgroup.views.len());
        let filter_of = |moves: Cost| table.filters.get(usize::try_from(moves).ok()?);
        // In some view the last move changes nothing.
        let nearest = if self.subgroup.is_trivial() { budget } else { budget.saturating_sub(1) };
        let Some(inner) = filter_of(nearest) else { return };
        let family = (parents, &self.children[..]);
        self.hasher.hash_children(family, (Prefetcher::of(&inner.0), views), &mut self.hashes);
        self.passed.clear();
        self.passed.extend(0..self.children.len() as u32);

        self.test(inner, 0..views, Test::Any);
        if table.has_inverses {
            self.fetch(inner, views..2 * views);
            self.test(inner, views..2 * views, Test::AnyAndBarTheRest);
        }
        if let Some(outer) = filter_of(budget).filter(|_| budget > nearest) {
            let all = 0..views << usize::from(table.has_inverses);
            self.fetch(outer, all.clone());
            self.test(outer, all, Test::All);
        }
        self.is_cut |= self.passed.len() < self.children.len();
        for (kept, &place) in self.passed.iter().enumerate() {
            self.children[kept] = self.children[place as usize];
        }
        self.children.truncate(self.passed.len());
    }

    fn fetch(&self, filter: &Filter, views: Range<usize>) {
        let prefetcher = Prefetcher::of(&filter.0);
        for view in views {
            self.passed.iter().for_each(|&it| prefetcher.fetch(self.hashes.of(it as usize, view)));
        }
    }

    fn test(&mut self, filter: &Filter, views: Range<usize>, test: Test) {
        vectorized(
            #[inline(always)]
            || {
                let (words, every_view) = (filter.words(), (1u32 << views.len()) - 1);
                let mut kept = 0;
                for turn in 0..self.passed.len() {
                    let (place, mut lacking) = (self.passed[turn] as usize, 0);
                    for (bit, view) in views.clone().enumerate() {
                        lacking |= u32::from(words.lack(self.hashes.of(place, view))) << bit;
                    }
                    if test == Test::AnyAndBarTheRest {
                        self.children[place].barred_views = lacking as u8;
                    }
                    // Whether a child passes cannot be predicted, so no branch asks.
                    self.passed[kept] = place as u32;
                    kept +=
                        usize::from(lacking != every_view && (test != Test::All || lacking == 0));
                }
                self.passed.truncate(kept);
            },
        );
    }
}

/// In which views a filter must have a child.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Any,
    AnyAndBarTheRest,
    All,
}
