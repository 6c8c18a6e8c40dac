//! All lookups for up to 16 places, worked out side by side in the lanes of a vector.

use std::{array::from_fn, sync::LazyLock};

use wide::i16x8;

use super::{Database, Locations, UNREACHABLE, placements};
use crate::{Cost, derived::tables::Table};

const PLACES: usize = 16;
const LANES: usize = 8;
/// The orders of a larger group do not fit in a lane.
const MAX_GROUP: usize = 8;

/// For each set of places, the entry of a group that stands there in rising order.
static FIRST_ENTRY: LazyLock<Box<[u32; 1 << PLACES]>> = LazyLock::new(|| {
    let first = |set: u64| match set.count_ones() as usize {
        size @ ..=MAX_GROUP => (placements::set_rank(set, size) * placements::orders(size)) as u32,
        _ => 0,
    };
    Vec::from_iter((0..1 << PLACES).map(first)).try_into().expect("each set has one")
});

pub(super) struct Packed {
    blocks: Vec<Block>,
    first_entry: &'static [u32; 1 << PLACES],
}

/// Up to eight groups, one a lane.
struct Block {
    /// By place, and then by the [`nibble`] of the piece that stands there.
    parts: [[Part; PLACES]; PLACES],
    /// For each seat in a group, the weight of its digit in an order. It is 0 past the group's end.
    weights: [i16x8; MAX_GROUP],
    largest: usize,
    /// Each table, and a factor that puts its values in the half word of its view.
    tables: Vec<(Table, u32)>,
}

/// What one piece in one place adds to each group. Its seat in the group chooses four bits of the first
/// two vectors, which get the table's name for the place. The third has a bit for that name.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Part([i16x8; 3]);

/// A piece counted from 1. The sixteenth can have 0, since with it no place is empty.
#[inline(always)]
fn nibble(piece: usize) -> usize {
    (piece + 1) % PLACES
}

impl Packed {
    /// `None` unless all databases of the one or two `views` fit in lanes.
    pub(super) fn new(views: &[Vec<Database>]) -> Option<Self> {
        let mut lanes = Vec::new();
        for (view, factor) in views.iter().zip([1, 1 << 16]) {
            for database in view {
                let places = database.plain_places().filter(|it| it.len() <= PLACES)?;
                let has_nibbles = database.pieces.iter().all(|&it| usize::from(it) < PLACES);
                if !has_nibbles || database.pieces.len() > MAX_GROUP {
                    return None;
                }
                lanes.push((database, places, factor));
            }
        }
        let blocks = lanes.chunks(LANES).map(Block::new).collect();
        Some(Self { blocks, first_entry: &FIRST_ENTRY })
    }

    /// Whether there are so many groups that lanes are faster even without the pieces in nibbles.
    #[inline(always)]
    pub(super) fn is_worth_locating(&self) -> bool {
        const MANY_GROUPS: usize = 3;
        self.blocks.first().is_some_and(|block| block.tables.len() >= MANY_GROUPS)
    }

    /// The larger sum of entries for the pieces in these nibbles, unless one may be [`UNREACHABLE`].
    #[inline]
    pub(super) fn largest_sum(&self, nibbles: u64) -> Option<Cost> {
        let mut sums = 0;
        for block in &self.blocks {
            sums += block.sums(nibbles, self.first_entry);
        }
        let largest = (sums >> 16).max(sums & 0xffff);
        (largest < UNREACHABLE.into()).then_some(largest.into())
    }

    /// Visits the entry of each database, for the pieces `at` these locations.
    #[inline(always)]
    pub(super) fn for_each_entry<'a>(&'a self, at: &Locations, mut visit: impl FnMut(&'a u8)) {
        for block in &self.blocks {
            let part = |piece| &block.parts[usize::from(at.places[piece]) % PLACES][nibble(piece)];
            block.for_each_entry(part, self.first_entry, |entry, _| visit(entry));
        }
    }
}

impl Block {
    /// Each lane has a database, its names for the places, and the factor of its view.
    fn new(lanes: &[(&Database, &[u8], u32)]) -> Self {
        let mut block = Self {
            parts: Default::default(),
            weights: Default::default(),
            largest: 0,
            tables: Vec::new(),
        };
        for (lane, &(database, places, factor)) in lanes.iter().enumerate() {
            block.largest = block.largest.max(database.pieces.len());
            block.tables.push((database.table.clone(), factor));
            for (seat, &piece) in database.pieces.iter().enumerate() {
                block.weights[seat].as_mut_array()[lane] = placements::orders(seat) as i16;
                for (parts, &place) in block.parts.iter_mut().zip(places) {
                    let Part(part) = &mut parts[nibble(piece.into())];
                    // The flipped bit makes signed comparisons right.
                    part[seat / 4].as_mut_array()[lane] =
                        i16::from(place ^ 8) << (12 - 4 * (seat % 4));
                    part[2].as_mut_array()[lane] = 1 << place;
                }
            }
        }
        block
    }

    /// The sum of its entries for each view, in a half word.
    #[inline(never)]
    fn sums(&self, nibbles: u64, first_entry: &[u32; 1 << PLACES]) -> u32 {
        let part = |place: usize| &self.parts[place][(nibbles >> (4 * place)) as usize % PLACES];
        let mut sums = 0;
        self.for_each_entry(part, first_entry, |&entry, factor| sums += u32::from(entry) * factor);
        sums
    }

    /// Visits each lane's entry and factor. The entries are found as in [`placements::entry`], from the
    /// `part` of each of 16 places or pieces.
    #[inline(always)]
    fn for_each_entry<'a>(
        &'a self,
        part: impl Fn(usize) -> &'a Part,
        first_entry: &[u32; 1 << PLACES],
        mut visit: impl FnMut(&'a u8, u32),
    ) {
        let [mut early, mut late, mut sets] = [i16x8::ZERO; 3];
        for number in 0..PLACES {
            let Part(part) = part(number);
            (early, late, sets) = (early | part[0], late | part[1], sets | part[2]);
        }
        // The bits below a place decide no comparison, since places differ.
        let places: [i16x8; MAX_GROUP] =
            from_fn(|seat| [early, late][seat / 4] << (4 * (seat % 4)) as u32);
        let digit = |seat: usize| {
            let is_past = places[..seat].iter().map(|earlier| earlier.simd_gt(places[seat]));
            is_past.fold(i16x8::ZERO, |count, minus_one| count - minus_one) * self.weights[seat]
        };
        let mut orders = digit(1) + digit(2) + digit(3) + digit(4) + digit(5);
        if self.largest > 6 {
            orders += digit(6) + digit(7);
        }
        let lanes = sets.as_array().iter().zip(orders.as_array());
        for ((table, factor), (&set, &order)) in self.tables.iter().zip(lanes) {
            let entry = first_entry[usize::from(set as u16)] + u32::from(order as u16);
            visit(&table[entry as usize], *factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{ptr, sync::Arc};

    use rand::{RngExt, SeedableRng, seq::SliceRandom};

    use super::*;
    use crate::Rng;

    fn shuffled(count: usize, rng: &mut Rng) -> Vec<u8> {
        let mut numbers = Vec::from_iter(0..count as u8);
        numbers.shuffle(rng);
        numbers
    }

    /// Groups of up to `largest` pieces, with tables of small random numbers and renamed places.
    fn random_view(places: usize, pieces: usize, largest: usize, rng: &mut Rng) -> Vec<Database> {
        let mut view = Vec::new();
        for group in shuffled(pieces, rng).chunks(largest) {
            let length = placements::entries(places, group.len());
            let table = Vec::from_iter((0..length).map(|_| rng.random_range(0..15)));
            view.push(Database::new(group.to_vec(), &shuffled(places, rng), Arc::new(table)));
        }
        view
    }

    #[test]
    fn lanes_find_the_same_entries_as_single_lookups() {
        let rng = &mut Rng::seed_from_u64(1);
        for (places, pieces, largest) in
            [(16, 16, 3), (16, 15, 1), (12, 7, 4), (8, 8, 8), (8, 7, 7)]
        {
            let views = [(); 2].map(|()| random_view(places, pieces, largest, rng));
            let packed = Packed::new(&views).unwrap();
            for _ in 0..200 {
                let (mut at, mut nibbles) = (Locations::new(), 0);
                for (piece, &place) in shuffled(places, rng)[..pieces].iter().enumerate() {
                    at.places[piece] = place;
                    nibbles |= (nibble(piece) as u64) << (4 * place);
                }
                let mut found = Vec::new();
                packed.for_each_entry(&at, |entry| found.push(ptr::from_ref(entry)));
                let single = views.iter().flatten().map(|it| ptr::from_ref(it.entry(&at)));
                assert_eq!(found, Vec::from_iter(single));
                let sum =
                    |view: &Vec<Database>| view.iter().map(|it| it.cost(*it.entry(&at))).sum();
                assert_eq!(packed.largest_sum(nibbles), views.iter().map(sum).max());
            }
        }
    }
}
