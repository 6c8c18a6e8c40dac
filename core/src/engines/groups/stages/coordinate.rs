//! A hash that is the same for all positions in one coset of a subgroup.
//!
//! The subgroup only shuffles the stickers of each of its orbits among themselves. So the set of
//! places that an orbit's stickers are in depends on the coset alone, and likewise for an orbit of
//! pairs. The hash is the Zobrist hash of those sets. It may be the same for several cosets.

use rand::{RngExt, SeedableRng};

use super::move_set::MoveSet;
use crate::{
    Rng, Stop,
    engines::groups::Metered,
    group::{Allowance, Partition, Permutation, partners},
};

/// An orbit of the subgroup on pairs of stickers. A single sticker is paired with itself.
pub(super) type Feature = Vec<[u16; 2]>;

/// A feature, and the places of one of its members.
pub(super) type Item = u16;

/// The hashes of so many successors are computed side by side.
const LANES: usize = 8;
type Keys = [u64; LANES];

pub(super) struct Coordinate {
    tracked: Vec<Tracked>,
    /// The number of items in a position.
    pub(super) width: usize,
    /// For each move and item, the item after that move.
    successors: Vec<Vec<Item>>,
    keys: Vec<u64>,
    /// For each group of moves and each item, the keys of its successors.
    successor_keys: Vec<Vec<Keys>>,
}

struct Tracked {
    members: Feature,
    /// The item of the places `[a, b]` is at `a * stride + b`. The stride is 0 for single stickers.
    stride: usize,
    items: Vec<Item>,
}

impl Coordinate {
    /// It leaves out features that would make the items too many to number.
    pub(super) fn new(
        features: Vec<Feature>,
        moves: &MoveSet,
        work: &mut Metered,
    ) -> Result<Self, Stop> {
        let size = moves.list[0].effect.0.len();
        let (mut tracked, mut successors) = (Vec::new(), vec![Vec::new(); moves.list.len()]);
        let mut count = 0;
        for members in features {
            let stride = if members[0][0] == members[0][1] { 0 } else { size };
            let index = |[a, b]: [u16; 2]| usize::from(a) * stride + usize::from(b);
            let places = orbit_of_pair(members[0], &moves.destinations, usize::MAX);
            let places = places.expect("it has no limit");
            if count + places.len() > usize::from(Item::MAX) {
                continue;
            }
            let mut items = vec![0; size * stride.max(1)];
            (count..).zip(&places).for_each(|(item, &pair)| items[index(pair)] = item as Item);
            for (row, destinations) in successors.iter_mut().zip(&moves.destinations) {
                row.extend(
                    places.iter().map(|pair| items[index(pair.map(|it| destinations.of(it)))]),
                );
            }
            count += places.len();
            work.keep(2 * items.len() + 12 * places.len() * (moves.list.len() + LANES))?;
            work.spend(items.len() + 12 * places.len() * moves.list.len())?;
            tracked.push(Tracked { members, stride, items });
        }

        let mut rng = Rng::seed_from_u64(0);
        let keys: Vec<u64> = (0..count).map(|_| rng.random()).collect();
        let keys_after = |rows: &[Vec<Item>], item: usize| -> Keys {
            std::array::from_fn(|lane| rows.get(lane).map_or(0, |row| keys[usize::from(row[item])]))
        };
        let groups = successors.chunks(LANES);
        let successor_keys = groups.map(|rows| (0..count).map(|it| keys_after(rows, it)).collect());
        let successor_keys = successor_keys.collect();
        let width = tracked.iter().map(|it| it.members.len()).sum();
        Ok(Self { tracked, width, successors, keys, successor_keys })
    }

    /// Appends the items of the position in which each sticker is at its entry of `places`.
    pub(super) fn push_items(&self, places: &Permutation, items: &mut Vec<Item>) {
        for Tracked { members, stride, items: numbers } in &self.tracked {
            let index =
                |&[a, b]: &[u16; 2]| usize::from(places.of(a)) * stride + usize::from(places.of(b));
            items.extend(members.iter().map(|member| numbers[index(member)]));
        }
    }

    pub(super) fn items(&self, places: &Permutation) -> Vec<Item> {
        let mut items = Vec::with_capacity(self.width);
        self.push_items(places, &mut items);
        items
    }

    #[inline(always)]
    pub(super) fn after<'a>(
        &'a self,
        items: &'a [Item],
        number: usize,
    ) -> impl Iterator<Item = Item> {
        let row = &self.successors[number];
        items.iter().map(|&item| row[usize::from(item)])
    }

    pub(super) fn play(&self, items: &mut [Item], number: usize) {
        items.iter_mut().for_each(|item| *item = self.successors[number][usize::from(*item)]);
    }

    pub(super) fn hash(&self, items: &[Item]) -> u64 {
        items.iter().fold(0, |hash, &item| hash ^ self.keys[usize::from(item)])
    }

    /// Writes the hash after each move, without playing any.
    #[inline(always)]
    pub(super) fn hash_successors(&self, items: &[Item], hashes: &mut [u64]) {
        for (hashes, keys) in hashes.as_chunks_mut::<LANES>().0.iter_mut().zip(&self.successor_keys)
        {
            let mut sums = [0; LANES];
            for &item in items {
                sums.iter_mut().zip(&keys[usize::from(item)]).for_each(|(sum, key)| *sum ^= key);
            }
            *hashes = sums;
        }
    }
}

/// The pairs that `generators` can take `first` to, unless they are more than `most`.
pub(super) fn orbit_of_pair(
    first: [u16; 2],
    generators: &[Permutation],
    most: usize,
) -> Option<Feature> {
    let mut seen = std::collections::HashSet::<_, ahash::RandomState>::from_iter([first]);
    let (mut orbit, mut next) = (vec![first], 0);
    while let Some(&pair) = orbit.get(next) {
        let images = generators.iter().map(|generator| pair.map(|point| generator.of(point)));
        orbit.extend(images.filter(|&image| seen.insert(image)));
        if orbit.len() > most {
            return None;
        }
        next += 1;
    }
    Some(orbit)
}

/// The orbits of the `subgroup` on single stickers, less those whose places follow from the others'.
pub(super) fn single_features(group: &[Permutation], subgroup: &[Permutation]) -> Vec<Feature> {
    let size = group[0].0.len();
    let mut wholes = Partition::orbits(size, group);
    let mut parts = Partition::orbits(size, subgroup).sets();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let (mut features, mut has_rest) = (Vec::<Feature>::new(), vec![false; size]);
    for part in parts {
        // The largest part of each whole orbit lies where the others do not.
        if !std::mem::replace(&mut has_rest[usize::from(wholes.label(part[0]))], true) {
            continue;
        }
        let follows =
            |known: &Feature| part.iter().any(|&it| partners(known[0][0], it, group).is_some());
        if !features.iter().filter(|known| known.len() == part.len()).any(follows) {
            features.push(part.iter().map(|&point| [point; 2]).collect());
        }
    }
    features
}
