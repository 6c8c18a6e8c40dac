//! The two kinds of hashed table. Each is a header and then words, all of 64 bits and little-endian.
//!
//! A collision of hashes can only make a state seem nearer, so both are admissible.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zerocopy::FromBytes;

use crate::{Cost, derived::tables::Table, simd::prefetch};

/// What a table says of itself, from which the size and the price of the next are foretold.
#[derive(Clone, Copy)]
pub(super) struct Header {
    /// No state that the table lacks is nearer than this.
    pub(super) beyond: Cost,
    /// The hashes of the states that are nearer than `beyond`, and than `beyond - 1`.
    pub(super) keys: u64,
    pub(super) inner_keys: u64,
    /// The nodes that building it took.
    pub(super) work: u64,
}

impl Header {
    pub(super) const BYTES: usize = 32;

    pub(super) fn of(table: &[u8]) -> Self {
        let word = |place: usize| u64::from_le_bytes(table.as_chunks().0[place]);
        Self { beyond: word(0), keys: word(1), inner_keys: word(2), work: word(3) }
    }

    pub(super) fn write(self, table: &mut [u8]) {
        let words = [self.beyond, self.keys, self.inner_keys, self.work].map(u64::to_le_bytes);
        table[..Self::BYTES].copy_from_slice(words.as_flattened());
    }
}

#[inline(always)]
fn words(table: &[u8]) -> &[[u8; 8]] {
    table[Header::BYTES..].as_chunks().0
}

/// The word that the upper bits of `hash` pick.
#[inline(always)]
fn home(hash: u64, words: usize) -> usize {
    ((u128::from(hash) * words as u128) >> 64) as usize
}

/// Fetches the words at which lookups in a table begin.
#[derive(Clone, Copy)]
pub(super) struct Prefetcher {
    first: *const [u8; 8],
    count: usize,
}

impl Prefetcher {
    pub(super) const NONE: Self = Self { first: std::ptr::null(), count: 0 };

    #[inline(always)]
    pub(super) fn of(table: &[u8]) -> Self {
        Self { first: words(table).as_ptr(), count: words(table).len() }
    }

    #[inline(always)]
    pub(super) fn fetch(self, hash: u64) {
        prefetch(self.first.wrapping_add(home(hash, self.count)));
    }
}

/// Distances by hash, with linear probing. A word is 31 bits of a hash, a 1, and a distance.
pub(super) struct Distances(pub(super) Table);

impl Distances {
    pub(super) const BYTES_EACH: usize = 16;

    /// The place that has `hash`, or the empty one where it belongs, and the word there.
    #[inline(always)]
    fn probe(table: &[u8], hash: u64) -> (usize, u64) {
        let words = words(table);
        let mut place = home(hash, words.len());
        loop {
            let word = u64::from_le_bytes(words[place]);
            if word == 0 || word >> 32 == u64::from(hash as u32 | 1) {
                return (place, word);
            }
            place = if place + 1 == words.len() { 0 } else { place + 1 };
        }
    }

    /// Adds a state that is no nearer than any before it. Tells whether its hash is new.
    pub(super) fn insert(table: &mut [u8], hash: u64, distance: Cost) -> bool {
        let (place, word) = Self::probe(table, hash);
        if word == 0 {
            let word = (hash | 1) << 32 | distance.min(u32::MAX.into());
            table[Header::BYTES + 8 * place..][..8].copy_from_slice(&word.to_le_bytes());
        }
        word == 0
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64) -> Option<Cost> {
        let (_, word) = Self::probe(&self.0, hash);
        (word != 0).then_some((word as u32).into())
    }
}

/// A Bloom filter of all states within some distance. A state's four bits lie in one word, so that
/// a lookup waits for memory once (Putze, Sanders and Singler, 2007).
pub(super) struct Filter(pub(super) Table);

impl Filter {
    /// One lookup in 200 is then a false hit, and one in 10 at the least.
    pub(super) const BITS_EACH: u64 = 16;
    pub(super) const LEAST_BITS_EACH: u64 = 5;

    #[inline(always)]
    fn bits(hash: u64) -> u64 {
        (0..4).fold(0, |bits, part| bits | 1 << (hash >> (6 * part) & 63))
    }

    #[inline(always)]
    pub(super) fn lacks(&self, hash: u64) -> bool {
        self.words().lack(hash)
    }

    #[inline(always)]
    pub(super) fn words(&self) -> FilterWords<'_> {
        FilterWords(words(&self.0))
    }

    /// About how many hashes it takes to set the bits that are set.
    pub(super) fn count_keys(table: &[u8]) -> u64 {
        let ones = |word: &[u8; 8]| u64::from(u64::from_le_bytes(*word).count_ones());
        let set = crate::simd::vectorized(
            #[inline(always)]
            || words(table).iter().map(ones).sum::<u64>(),
        );
        let bits = 64.0 * words(table).len() as f64;
        // Four bits drawn from 64 are 3.9 different ones.
        (-bits / 3.9 * (1.0 - set as f64 / (bits + 1.0)).ln()) as u64
    }
}

/// A filter's words, for a loop of lookups.
#[derive(Clone, Copy)]
pub(super) struct FilterWords<'a>(&'a [[u8; 8]]);

impl FilterWords<'_> {
    #[inline(always)]
    pub(super) fn lack(self, hash: u64) -> bool {
        Filter::bits(hash) & !u64::from_le_bytes(self.0[home(hash, self.0.len())]) != 0
    }
}

/// A filter that is being filled.
#[derive(Clone, Copy)]
pub(super) struct OpenFilter<'a> {
    words: &'a [AtomicU64],
    /// Whether several threads fill it, which makes each write some times slower.
    pub(super) is_shared: bool,
}

impl<'a> OpenFilter<'a> {
    pub(super) fn new(table: &'a mut [u8], is_shared: bool) -> Self {
        let words = <[AtomicU64]>::mut_from_bytes(&mut table[Header::BYTES..]);
        Self { words: words.expect("an allocation is aligned for words"), is_shared }
    }

    #[inline(always)]
    pub(super) fn prefetcher(self) -> Prefetcher {
        Prefetcher { first: self.words.as_ptr().cast(), count: self.words.len() }
    }

    #[inline(always)]
    pub(super) fn insert(self, hash: u64) {
        let (word, bits) = (&self.words[home(hash, self.words.len())], Filter::bits(hash).to_le());
        let known = word.load(Relaxed);
        if !self.is_shared {
            word.store(known | bits, Relaxed);
        } else if bits & !known != 0 {
            word.fetch_or(bits, Relaxed);
        }
    }
}
