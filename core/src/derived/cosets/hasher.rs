//! Hashes that are the same for a position and its images, and that compute none of them.
//!
//! A Zobrist hash is a sum over a position's items, so that of an image is such a sum too. Each image
//! has one byte-wide lane of a vector for its sum. Taking an image only reorders the lanes, so a hash
//! that ignores their order is the same for the whole class. A move changes few items, so a child's
//! lanes follow from its parent's.

use super::{
    items::{Change, Item, Items, Move},
    level::{Level, Node},
};
use crate::{
    derived::layout::Prefetcher,
    rules::stable_hash,
    simd::{Bytes, MultisetHasher, Sums, vectorized},
};

/// One way to hash a position: for each of its images, what becomes of each item.
pub(super) type View = Vec<Vec<Item>>;

pub(super) struct Hasher {
    pairs: Vec<Pair>,
    /// For each move, its bundle and its place in that.
    places: Vec<[u16; 2]>,
    vectors: usize,
    /// Whether there is only one view, which has both halves.
    is_whole: bool,
    multiset: MultisetHasher,
}

/// The lanes of two views. One has the lower halves of the vectors, and the other the upper halves.
struct Pair {
    /// What each item adds to the lanes.
    rows: Vec<Bytes>,
    bundles: Vec<Bundle>,
}

/// A few moves that change the same slots, as the powers of one move do. They share their index work.
struct Bundle {
    changes: Vec<Change>,
    moves: usize,
    /// For each entry of a change, what each of the moves adds to the lanes.
    differences: Vec<Bytes>,
}

const MOST_IN_A_BUNDLE: usize = 4;

impl Bundle {
    fn new(items: &Items, moves: &[Move], (rows, vectors): (&[Bytes], usize)) -> Self {
        let (changes, mut differences) = (moves[0].changes.clone(), Vec::new());
        differences.reserve_exact(moves[0].results.len() * moves.len() * vectors);
        for (entry, item) in changes.iter().flat_map(|it| items.items_of(it.source)).enumerate() {
            for result in moves.iter().map(|it| usize::from(it.results[entry])) {
                differences.extend((0..vectors).map(|vector| {
                    let mut difference = rows[result * vectors + vector];
                    difference.subtract(&rows[item * vectors + vector]);
                    difference
                }));
            }
        }
        Self { changes, moves: moves.len(), differences }
    }

    /// Writes the lanes after each move, given those of `position`.
    #[inline(always)]
    fn play<const N: usize, const MOVES: usize>(
        &self,
        (position, lanes): (&[Item], &[Bytes; N]),
        children: &mut [[Bytes; N]; MOST_IN_A_BUNDLE],
    ) {
        let by_entry = self.differences.as_chunks::<N>().0.as_chunks::<MOVES>().0;
        let mut sums = [*lanes; MOVES];
        for change in &self.changes {
            let differences = &by_entry[change.entry(position)];
            for (sums, differences) in sums.iter_mut().zip(differences) {
                add(sums, differences);
            }
        }
        children[..MOVES].copy_from_slice(&sums);
    }
}

impl Hasher {
    const HALF: usize = 16;
    /// The most images of a view that shares its vectors with another.
    pub(super) const MOST_IN_A_HALF: usize = 4 * Self::HALF;

    /// The vectors that so many `images` take, alone or beside another view.
    pub(super) fn vectors(images: usize, is_whole: bool) -> usize {
        images.div_ceil(Self::HALF << usize::from(is_whole)).next_power_of_two()
    }

    /// Items with the same entry of `classes` are not told apart.
    pub(super) fn new(items: &Items, views: &[View], classes: &[Item], is_whole: bool) -> Self {
        let images = views[0].len();
        let vectors = Self::vectors(images, is_whole);
        let lanes = (vectors * Self::HALF) << usize::from(is_whole);
        let mut rows = vec![vec![Bytes::ZERO; classes.len() * vectors]; views.len().div_ceil(2)];
        // Where lanes are left over, further hashes with other keys fill them.
        for copy in 0..lanes / images {
            let keys =
                Vec::from_iter(classes.iter().map(|class| stable_hash(&(copy, class)) as u8));
            for (number, view) in views.iter().enumerate() {
                for (lane, image) in (number % 2 * lanes + copy * images..).zip(view) {
                    let (half, within) = (lane / Self::HALF / vectors, lane % Self::HALF);
                    let column = rows[number / 2][lane / Self::HALF % vectors..].iter_mut();
                    for (row, &item) in column.step_by(vectors).zip(image) {
                        row.0[half * Self::HALF + within] = keys[usize::from(item)];
                    }
                }
            }
        }
        let have_same_slots = |a: &Move, b: &Move| {
            a.changes.iter().map(|it| it.source).eq(b.changes.iter().map(|it| it.source))
        };
        let bundles =
            items.moves.chunk_by(have_same_slots).flat_map(|it| it.chunks(MOST_IN_A_BUNDLE));
        let (bundles, mut places) = (Vec::from_iter(bundles), Vec::new());
        for (bundle, moves) in (0..).zip(&bundles) {
            places.extend((0..moves.len() as u16).map(|place| [bundle, place]));
        }
        let pair = |rows: Vec<Bytes>| {
            let bundles =
                bundles.iter().map(|it| Bundle::new(items, it, (&rows, vectors))).collect();
            Pair { rows, bundles }
        };
        let pairs = rows.into_iter().map(pair).collect();
        Self { pairs, places, vectors, is_whole, multiset: MultisetHasher::new() }
    }

    /// Writes the hash of `position` in each view.
    pub(super) fn hash(&self, position: &[Item], hashes: &mut [u64]) {
        vectorized(
            #[inline(always)]
            || {
                for (Pair { rows, .. }, hashes) in self.pairs.iter().zip(hashes.chunks_mut(2)) {
                    let both = match self.vectors {
                        1 => self.finish(&lanes::<1>(rows, position)),
                        2 => self.finish(&lanes::<2>(rows, position)),
                        _ => self.finish(&lanes::<4>(rows, position)),
                    };
                    hashes.iter_mut().zip(both).for_each(|(hash, own)| *hash = own);
                }
            },
        );
    }

    /// For each pair of views, the hashes of all `children` of nodes in `parents`. The words for the
    /// first `fetched` views are fetched meanwhile.
    pub(super) fn hash_children(
        &self,
        family: (&Level, &[Node]),
        (prefetcher, fetched): (Prefetcher, usize),
        hashes: &mut Hashes,
    ) {
        let count = family.1.len();
        hashes.count = count;
        hashes.pairs.resize(hashes.pairs.len().max(count * self.pairs.len()), [0; 2]);
        let pairs = self.pairs.iter().zip(hashes.pairs.chunks_mut(count.max(1)));
        for (number, (pair, hashes)) in pairs.enumerate() {
            let fetch = (prefetcher, fetched.saturating_sub(2 * number));
            match self.vectors {
                1 => self.hash_pair::<1>(pair, family, fetch, hashes),
                2 => self.hash_pair::<2>(pair, family, fetch, hashes),
                _ => self.hash_pair::<4>(pair, family, fetch, hashes),
            }
        }
    }

    fn hash_pair<const N: usize>(
        &self,
        pair: &Pair,
        (parents, children): (&Level, &[Node]),
        (prefetcher, fetched): (Prefetcher, usize),
        hashes: &mut [[u64; 2]],
    ) {
        vectorized(
            #[inline(always)]
            move || {
                let (mut parent, mut position, mut whole) = (u32::MAX, &[][..], [Bytes::ZERO; N]);
                let (mut played, mut after) = (u16::MAX, [whole; MOST_IN_A_BUNDLE]);
                for (child, hashes) in children.iter().zip(hashes) {
                    if child.parent != parent {
                        (parent, played) = (child.parent, u16::MAX);
                        position = parents.position(parent as usize);
                        whole = lanes(&pair.rows, position);
                    }
                    let [number, place] = self.places[usize::from(child.action)];
                    if number != played {
                        played = number;
                        let bundle = &pair.bundles[usize::from(number)];
                        match bundle.moves {
                            1 => bundle.play::<N, 1>((position, &whole), &mut after),
                            2 => bundle.play::<N, 2>((position, &whole), &mut after),
                            3 => bundle.play::<N, 3>((position, &whole), &mut after),
                            _ => bundle.play::<N, 4>((position, &whole), &mut after),
                        }
                    }
                    let [first, second] = self.finish(&after[usize::from(place) % after.len()]);
                    *hashes = [first, second];
                    if fetched > 0 {
                        prefetcher.fetch(first);
                    }
                    if fetched > 1 {
                        prefetcher.fetch(second);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn finish<const N: usize>(&self, lanes: &[Bytes; N]) -> [u64; 2] {
        let [lower, upper] = self.multiset.sums(lanes);
        match self.is_whole {
            true => [mixed([lower[0].wrapping_add(upper[0]), lower[1].wrapping_add(upper[1])]), 0],
            false => [mixed(lower), mixed(upper)],
        }
    }
}

/// The hashes of some children.
#[derive(Default)]
pub(super) struct Hashes {
    count: usize,
    pairs: Vec<[u64; 2]>,
}

impl Hashes {
    #[inline(always)]
    pub(super) fn first_pair(&self) -> &[[u64; 2]] {
        &self.pairs[..self.count]
    }

    #[inline(always)]
    pub(super) fn of(&self, child: usize, view: usize) -> u64 {
        self.pairs[view / 2 * self.count + child][view % 2]
    }
}

#[inline(always)]
fn lanes<const N: usize>(rows: &[Bytes], position: &[Item]) -> [Bytes; N] {
    let (by_item, mut lanes) = (rows.as_chunks::<N>().0, [Bytes::ZERO; N]);
    for &item in position {
        add(&mut lanes, &by_item[usize::from(item)]);
    }
    lanes
}

#[inline(always)]
fn add<const N: usize>(lanes: &mut [Bytes; N], more: &[Bytes; N]) {
    for (lanes, more) in lanes.iter_mut().zip(more) {
        lanes.add(more);
    }
}

/// A filter takes its word from the highest bits, and its bits from the lowest.
#[inline(always)]
fn mixed([first, second]: Sums) -> u64 {
    let product = (u64::from(first) | u64::from(second) << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}
