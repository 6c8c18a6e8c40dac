//! Sets of bits, shuffles of bytes, and bit-sliced work on 256 states at once, on the processor's vector path.

mod bit_set;
mod multiset;
mod shuffle;

use std::{
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

pub use bit_set::BitSet;
pub(crate) use multiset::{Bytes, MultisetHasher, Sums};
pub use shuffle::Shuffle;

static PORTABLE: AtomicBool = AtomicBool::new(false);

/// Makes the whole process use the portable path, or lets it choose again. Results are the same.
pub fn force_portable(portable: bool) {
    PORTABLE.store(portable, Relaxed);
}

/// Runs `kernel` compiled for AVX2 where the processor has it, and as plain code elsewhere.
///
/// Only code that is inlined into the kernel gains, so mark the closure and what it calls
/// `#[inline(always)]`.
#[inline]
pub fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn on_portable_path<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
    #[cfg(target_arch = "x86_64")]
    if takes_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn on_avx2_path<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `takes_avx2` has found each of these features on this processor.
        #[allow(unsafe_code)]
        return unsafe { on_avx2_path(kernel) };
    }
    on_portable_path(kernel)
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn takes_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    !PORTABLE.load(Relaxed)
        && has!("avx2")
        && has!("bmi1")
        && has!("bmi2")
        && has!("lzcnt")
        && has!("popcnt")
}

/// Has `item` fetched into the cache. Unlike a read, this lets the work after it go on meanwhile.
#[inline(always)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address only affects the cache.
    #[allow(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(item.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// One bit for each of 256 states. State `i` is bit `i / 4` of word `i % 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Lanes([u64; 4]);

impl Lanes {
    /// The number of lanes.
    pub const COUNT: usize = 256;
    /// No lane set.
    pub const NONE: Self = Self([0; 4]);
    /// Every lane set.
    pub const ALL: Self = Self([!0; 4]);

    /// The lanes below `count`.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        let low_bits = |word: usize| ((1u128 << ((count + 3 - word) / 4).min(64)) - 1) as u64;
        Self([low_bits(0), low_bits(1), low_bits(2), low_bits(3)])
    }

    /// Whether any lane is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) != 0
    }

    /// Only `lane`, or none if there is no such lane.
    #[inline(always)]
    pub(crate) fn only(lane: usize) -> Self {
        static SINGLE: [Lanes; Lanes::COUNT + 1] = {
            let (mut single, mut lane) = ([Lanes::NONE; Lanes::COUNT + 1], 0);
            while lane < Lanes::COUNT {
                single[lane].0[lane % 4] = 1 << (lane / 4);
                lane += 1;
            }
            single
        };
        SINGLE[lane.min(Self::COUNT)]
    }

    /// Whether `test` holds for a lane that is set. The lanes come in no particular order.
    // Inlined, its look at single words makes the caller keep the vector in halves.
    #[inline(never)]
    pub(crate) fn any_where(self, test: impl Fn(usize) -> bool) -> bool {
        let [a, b, c, d] = self.0.map(|word| u64::from(word != 0));
        for word in ones(a | b << 1 | c << 2 | d << 3) {
            for bit in ones(self.0[word]) {
                if test(bit * 4 + word) {
                    return true;
                }
            }
        }
        false
    }

    /// How many lanes are set.
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        BitSet(self.0).len()
    }

    /// Calls `visit` for each lane that is set, in a fixed order.
    #[inline(always)]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize)) {
        let [a, b, c, d] = self.0.map(|word| u64::from(word != 0));
        for word in ones(a | b << 1 | c << 2 | d << 3) {
            ones(self.0[word]).for_each(|bit| visit(bit * 4 + word));
        }
    }

    /// Slices one word of each of `count` states: lane `i` of `columns[b]` becomes bit `b` of
    /// `word_of(i)`. Lanes from `count` on are clear.
    #[inline(always)]
    pub fn slice(count: usize, word_of: impl Fn(usize) -> u64, columns: &mut [Lanes; 64]) {
        columns[count / 4..].fill(Self::NONE);
        for lane in 0..count.min(Self::COUNT) {
            columns[lane / 4].0[lane % 4] = word_of(lane);
        }
        transpose(columns);
    }

    /// The inverse of [`slice`](Self::slice): `words[i]` gets lane `i` of `columns[b]` as bit `b`.
    #[inline(always)]
    pub fn unslice(mut columns: [Lanes; 64], words: &mut [u64]) {
        transpose(&mut columns);
        for (lane, word) in words.iter_mut().take(Self::COUNT).enumerate() {
            *word = columns[lane / 4].0[lane % 4];
        }
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
    }
}

/// The positions of the set bits of `word`, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Transposes four 64×64 bit matrices side by side, by swapping ever smaller blocks.
#[inline(always)]
fn transpose(rows: &mut [Lanes; 64]) {
    #[inline(always)]
    fn swap_blocks<const SIZE: usize>(rows: &mut [Lanes; 64]) {
        let low_halves = u64::MAX / ((1 << SIZE) + 1);
        for pair in 0..32 {
            let upper = pair / SIZE * 2 * SIZE + pair % SIZE;
            let (a, b) = (rows[upper], rows[upper + SIZE]);
            let differing = a.zip(b, |a, b| ((a >> SIZE) ^ b) & low_halves);
            rows[upper] = a.zip(differing, |a, differing| a ^ (differing << SIZE));
            rows[upper + SIZE] = b ^ differing;
        }
    }
    swap_blocks::<32>(rows);
    swap_blocks::<16>(rows);
    swap_blocks::<8>(rows);
    swap_blocks::<4>(rows);
    swap_blocks::<2>(rows);
    swap_blocks::<1>(rows);
}

macro_rules! lanewise {
    ($operator:ident $method:ident $symbol:tt $(, $assigning:ident $assign:ident)?) => {
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $symbol b)
            }
        }
        $(impl $assigning for Lanes {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = *self $symbol other;
            }
        })?
    };
}
lanewise!(BitAnd bitand &, BitAndAssign bitand_assign);
lanewise!(BitOr bitor |, BitOrAssign bitor_assign);
lanewise!(BitXor bitxor ^);

impl Not for Lanes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn set_lanes(lanes: Lanes) -> Vec<usize> {
        (0..Lanes::COUNT).filter(|&wanted| lanes.any_where(|lane| lane == wanted)).collect()
    }

    #[test]
    fn slicing_puts_each_bit_in_its_lane_and_back() {
        let mut rng = crate::Rng::seed_from_u64(1);
        for count in [0, 1, 3, 64, 65, 255, 256] {
            let words: Vec<u64> = (0..count).map(|_| rng.random()).collect();
            let mut columns = [Lanes::ALL; 64];
            Lanes::slice(count, |lane| words[lane], &mut columns);
            for (bit, column) in columns.iter().enumerate() {
                let expected: Vec<_> = (0..count).filter(|&i| words[i] >> bit & 1 == 1).collect();
                assert_eq!(set_lanes(*column), expected);
            }
            let mut back = vec![0; count];
            Lanes::unslice(columns, &mut back);
            assert_eq!(back, words);
            assert!(set_lanes(Lanes::first(count)).into_iter().eq(0..count));
            assert!(set_lanes(Lanes::only(count)).into_iter().eq((count < 256).then_some(count)));
        }
    }
}
