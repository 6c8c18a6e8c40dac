//! A hash that is the same for a position, its images and its inverse, and computes none of them.
//!
//! A Zobrist hash is a sum over slots, so that of an image is a sum over the position's own slots
//! too. Each image has one byte-wide lane of a vector for its sum. Taking an image only reorders the
//! lanes, so a function that ignores their order is the same for the whole class.

use statewalk_core::{
    Rng,
    group::Permutation,
    rand::{RngExt, SeedableRng},
    simd::vectorized,
};

use crate::stickers::Layout;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Vector([u8; WIDTH]);

const WIDTH: usize = 32;
const MAX_VECTORS: usize = 8;
const MAX_TABLE_BYTES: usize = 4 << 20;

pub(crate) struct Classes {
    symmetries: Vec<Symmetry>,
    /// For each slot, its first row. It has one for each colour.
    first_rows: Vec<u32>,
    /// What each row adds to the lanes.
    rows: Vec<Vector>,
    vectors: usize,
}

struct Symmetry {
    sources: Permutation,
    /// For each set of the image, its colour for each colour of the source.
    colours: Vec<Vec<u8>>,
}

impl Classes {
    /// The most symmetries for which there are lanes.
    pub(crate) fn most(layout: &Layout) -> usize {
        (MAX_TABLE_BYTES / row_count(layout).max(1)).clamp(WIDTH, WIDTH * MAX_VECTORS) / 2
    }

    /// The classes of positions that differ in the first `slots` only. Nothing, if every class would
    /// be one position, or if the puzzle is too large for the table.
    pub(crate) fn new(
        layout: &Layout,
        slots: usize,
        group: Vec<Permutation>,
        has_inverses: bool,
    ) -> Option<Self> {
        let (count, solved) = (group.len(), layout.spread(&layout.solved));
        let images = count * (1 + usize::from(has_inverses));
        if images == 1 || row_count(layout) * WIDTH > MAX_TABLE_BYTES {
            return None;
        }
        let symmetry = |sources: Permutation| {
            let mut colours: Vec<_> =
                layout.sets.iter().map(|set| vec![0; set.colours.len()]).collect();
            for (sticker, from) in sources.rearranged(&solved).into_iter().enumerate() {
                colours[layout.set_number(sticker)][usize::from(from)] = solved[sticker];
            }
            Symmetry { sources, colours }
        };
        let (mut first_rows, mut rows) = (Vec::new(), Vec::new());
        for slot in 0..slots {
            first_rows.push(rows.len() as u32);
            rows.extend((0..layout.set_of(slot).colours.len() as u8).map(|colour| (slot, colour)));
        }
        let row = |slot: usize, colour: u8| first_rows[slot] as usize + usize::from(colour);
        let vectors = images.div_ceil(WIDTH);
        let vectors = if vectors > 4 { MAX_VECTORS } else { vectors };
        let mut table = vec![Vector([0; WIDTH]); rows.len() * vectors];
        let symmetries: Vec<_> = group.into_iter().map(symmetry).collect();

        let (mut rng, homes) = (Rng::seed_from_u64(1), layout.homes());
        // Where lanes are left over, further hashes with other keys fill them.
        for first_lane in (0..vectors * WIDTH / images).map(|copy| copy * images) {
            let keys: Vec<u8> = rows.iter().map(|_| rng.random()).collect();
            for (lane, symmetry) in (first_lane..).zip(&symmetries) {
                let mut put = |row: usize, lane: usize, key| {
                    table[row * vectors + lane / WIDTH].0[lane % WIDTH] = key;
                };
                for &(slot, colour) in &rows {
                    let (source, turns) = layout.place(symmetry.sources[slot].into());
                    let set = layout.set_of(source);
                    let seen = usize::from(set.turned(colour, turns));
                    let key = keys[row(slot, symmetry.colours[layout.set_number(slot)][seen])];
                    put(row(source, colour), lane, key);
                    if has_inverses {
                        let home = homes[layout.set_number(source)][usize::from(colour)];
                        let (home, turns) = layout.place(home.into());
                        let undone = set.turned(solved[source], set.orientations - turns);
                        put(row(home, undone), lane + count, key);
                    }
                }
            }
        }
        Some(Self { symmetries, first_rows, rows: table, vectors })
    }

    pub(crate) fn count(&self) -> usize {
        self.symmetries.len()
    }

    pub(crate) fn write_image(
        &self,
        layout: &Layout,
        colours: &[u8],
        symmetry: usize,
        image: &mut [u8],
    ) {
        let Symmetry { sources, colours: renamed } = &self.symmetries[symmetry];
        for (sticker, (&source, colour)) in sources.0.iter().zip(image).enumerate() {
            *colour =
                renamed[layout.set_number(sticker)][usize::from(colours[usize::from(source)])];
        }
    }

    /// Some symmetries, which give the same images for every position of a class.
    pub(crate) fn least(&self, colours: &[u8]) -> impl Iterator<Item = usize> {
        let mut lanes = [0; WIDTH * MAX_VECTORS];
        self.with_lanes(colours, |own| lanes[..own.len()].copy_from_slice(own));
        let least = lanes[..self.count()].iter().min().copied();
        (0..self.count()).filter(move |&lane| Some(lanes[lane]) == least)
    }

    #[inline(always)]
    pub(crate) fn hash(&self, colours: &[u8]) -> u64 {
        self.with_lanes(
            colours,
            #[inline(always)]
            |lanes| {
                // Three sums of 16 bits, since narrow multiplications go many to a vector.
                let mut sums = [[0u16; WIDTH / 2]; 3];
                for vector in lanes.as_chunks::<WIDTH>().0 {
                    for (at, &pair) in vector.as_chunks().0.iter().enumerate() {
                        let pair = u16::from_le_bytes(pair);
                        let (low, high) = (scattered(pair | 0xff00), scattered(pair >> 8 | 0xff00));
                        for (sum, (low, high)) in sums.iter_mut().zip(low.into_iter().zip(high)) {
                            sum[at] = sum[at].wrapping_add(low).wrapping_add(high);
                        }
                    }
                }
                let total = |sum: [u16; WIDTH / 2]| sum.into_iter().fold(0, u16::wrapping_add);
                sums.into_iter().fold(0, |hash, sum| hash << 16 | u64::from(total(sum)))
            },
        )
    }

    #[inline(always)]
    fn with_lanes<R>(&self, colours: &[u8], take: impl FnOnce(&[u8]) -> R) -> R {
        vectorized(
            #[inline(always)]
            || match self.vectors {
                1 => take(self.sums::<1>(colours).as_flattened()),
                2 => take(self.sums::<2>(colours).as_flattened()),
                3 => take(self.sums::<3>(colours).as_flattened()),
                4 => take(self.sums::<4>(colours).as_flattened()),
                _ => take(self.sums::<MAX_VECTORS>(colours).as_flattened()),
            },
        )
    }

    // Indices with constant bounds are what keeps the sums in vector registers.
    #[allow(clippy::needless_range_loop)]
    #[inline(always)]
    fn sums<const VECTORS: usize>(&self, colours: &[u8]) -> [[u8; WIDTH]; VECTORS] {
        let (rows, mut sums) = (self.rows.as_chunks::<VECTORS>().0, [[0u8; WIDTH]; VECTORS]);
        for (&first, &colour) in self.first_rows.iter().zip(colours) {
            let row = &rows[first as usize + usize::from(colour)];
            for vector in 0..VECTORS {
                for lane in 0..WIDTH {
                    sums[vector][lane] = sums[vector][lane].wrapping_add(row[vector].0[lane]);
                }
            }
        }
        sums
    }
}

fn row_count(layout: &Layout) -> usize {
    layout.sets.iter().map(|set| set.slots.len() * set.colours.len()).sum()
}

/// Three numbers that look random, and whose sums over lanes tell nothing of each other.
#[inline(always)]
fn scattered(lane: u16) -> [u16; 3] {
    let first = lane.wrapping_mul(0x9e37);
    let second = (first ^ first >> 7).wrapping_mul(0x85eb);
    let third = second.wrapping_mul(second >> 3);
    [second, third, third ^ second >> 5]
}
