//! A state, and its compact form.

use std::fmt;

use smallvec::{SmallVec, smallvec};
use statewalk_core::{Packing, State};

use super::Literal;

/// A state: the facts that are true, the derived ones among them, as one bit each.
#[derive(PartialEq, Eq, Hash)]
pub struct Facts(SmallVec<[u64; 6]>);

impl Clone for Facts {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl State for Facts {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl fmt::Debug for Facts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

impl Facts {
    /// A state in which all of so many facts are false.
    pub(crate) fn none(count: u32) -> Self {
        Self(smallvec![0; count.div_ceil(64) as usize])
    }

    #[inline(always)]
    pub(crate) fn has(&self, fact: u32) -> bool {
        self.0[fact as usize / 64] >> (fact % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn satisfies(&self, literal: Literal) -> bool {
        self.has(literal.fact()) == literal.is_true()
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, literal: Literal) {
        let (word, place) = (&mut self.0[literal.fact() as usize / 64], literal.fact() % 64);
        *word = *word & !(1 << place) | u64::from(literal.is_true()) << place;
    }

    /// Makes the facts from `first` on false.
    pub(crate) fn truncate(&mut self, first: u32) {
        if let [partial, rest @ ..] = &mut self.0[first as usize / 64..] {
            *partial &= (1 << (first % 64)) - 1;
            rest.fill(0);
        }
    }

    /// The true facts, in order.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        let (mut next_word, mut rest) = (0, 0u64);
        std::iter::from_fn(move || {
            while rest == 0 {
                rest = *self.0.get(next_word)?;
                next_word += 1;
            }
            let place = rest.trailing_zeros();
            rest &= rest - 1;
            Some(64 * (next_word as u32 - 1) + place)
        })
    }
}

/// Stores a state as its bits or as the gaps between its true facts, whichever is shorter. In most tasks
/// few facts are true at once, so this needs no knowledge of which exclude each other.
pub(crate) struct Gaps {
    pub(crate) facts: u32,
}

/// A state has as many bytes as its bits need, or else fewer, and then they are gaps.
type Packed = SmallVec<[u8; INLINE_BYTES]>;
const INLINE_BYTES: usize = 32;
/// The byte that skips so many facts. Any other skips its value, and then marks one.
const LONG_GAP: u8 = u8::MAX;

impl Gaps {
    fn bytes(&self) -> usize {
        self.facts.div_ceil(8) as usize
    }

    fn gaps(&self, state: &Facts) -> Option<Packed> {
        let count: u32 = state.0.iter().map(|word| word.count_ones()).sum();
        if self.bytes() <= INLINE_BYTES.max(count as usize) {
            return None;
        }
        let (mut packed, mut next) = (Packed::with_capacity(count as usize), 0);
        state.iter().for_each(|fact| {
            while fact - next >= LONG_GAP.into() {
                packed.push(LONG_GAP);
                next += u32::from(LONG_GAP);
            }
            packed.push((fact - next) as u8);
            next = fact + 1;
        });
        Some(packed).filter(|packed| packed.len() < self.bytes())
    }
}

impl Packing<Facts> for Gaps {
    type Packed = Packed;

    #[inline(never)]
    fn pack(&self, state: &Facts) -> Packed {
        self.gaps(state).unwrap_or_else(|| {
            let mut packed: Packed = smallvec![0; 8 * state.0.len()];
            for (bytes, word) in packed.as_chunks_mut().0.iter_mut().zip(&state.0) {
                *bytes = word.to_le_bytes();
            }
            packed.truncate(self.bytes());
            packed
        })
    }

    #[inline(never)]
    fn unpack(&self, packed: &Packed) -> Facts {
        let mut state = Facts::none(self.facts);
        if packed.len() == self.bytes() {
            for (word, bytes) in state.0.iter_mut().zip(packed.chunks(8)) {
                *word = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            }
            return state;
        }
        let mut next = 0;
        for &gap in packed {
            next += u32::from(gap);
            if gap != LONG_GAP {
                state.set(Literal::new(next, true));
                next += 1;
            }
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        Rng,
        rand::{RngExt, SeedableRng},
    };

    use super::*;

    #[test]
    fn packing_loses_nothing_and_never_takes_more_than_the_bits() {
        let rng = &mut Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let (facts, rarity) = (rng.random_range(0..3000), 1 << rng.random_range(0..11));
            let chosen = Vec::from_iter((0..facts).filter(|_| rng.random_ratio(1, rarity)));
            let mut state = Facts::none(facts);
            chosen.iter().for_each(|&fact| state.set(Literal::new(fact, true)));
            let packed = Gaps { facts }.pack(&state);
            assert!(
                packed.len()
                    <= (facts.div_ceil(8) as usize).min(INLINE_BYTES.max(chosen.len() + 12))
            );
            assert_eq!(Vec::from_iter(Gaps { facts }.unpack(&packed).iter()), chosen);
        }
    }
}
