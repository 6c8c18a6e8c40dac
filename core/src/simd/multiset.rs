//! A hash of bytes that ignores their order.

/// 32 bytes, in two halves.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Bytes(pub(crate) [u8; 32]);

impl Bytes {
    pub(crate) const ZERO: Self = Self([0; 32]);

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self) {
        self.0 = std::array::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane]));
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, other: &Self) {
        self.0 = std::array::from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane]));
    }
}

/// Two sums over some bytes, each of a function that looks random.
pub(crate) type Sums = [u32; 2];

/// Computes [`Sums`], with vector multiplications where the processor has them.
#[derive(Clone, Copy)]
pub(crate) struct MultisetHasher {
    /// True only if the processor has AVX2.
    #[cfg(target_arch = "x86_64")]
    is_vector: bool,
}

const FACTORS: [i16; 2] = [0x9e37_u16 as i16, 0x85eb_u16 as i16];

/// What each byte adds to the sums.
static TERMS: [Sums; 256] = {
    let (mut terms, mut byte) = ([[0; 2]; 256], 0);
    while byte < 256 {
        let first = (byte as i16).wrapping_mul(FACTORS[0]);
        let second = (first ^ first >> 7).wrapping_mul(FACTORS[1]) as i32;
        terms[byte] = [(first as i32 * second) as u32, (second * second) as u32];
        byte += 1;
    }
    terms
};

impl MultisetHasher {
    pub(crate) fn new() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            is_vector: super::takes_avx2(),
        }
    }

    /// The sums over the lower halves of `vectors`, and those over their upper halves.
    #[inline(always)]
    pub(crate) fn sums<const N: usize>(self, vectors: &[Bytes; N]) -> [Sums; 2] {
        #[cfg(target_arch = "x86_64")]
        if self.is_vector {
            // SAFETY: `is_vector` is true only if the processor has AVX2.
            #[allow(unsafe_code)]
            return unsafe { sums_with_avx2(vectors) };
        }
        sums_bytewise(*vectors)
    }
}

#[inline(never)]
fn sums_bytewise<const N: usize>(vectors: [Bytes; N]) -> [Sums; 2] {
    let mut sums = [[0u32; 2]; 2];
    for vector in &vectors {
        for (sums, half) in sums.iter_mut().zip(vector.0.as_chunks::<16>().0) {
            for terms in half.iter().map(|&byte| TERMS[usize::from(byte)]) {
                *sums = [sums[0].wrapping_add(terms[0]), sums[1].wrapping_add(terms[1])];
            }
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn sums_with_avx2<const N: usize>(vectors: &[Bytes; N]) -> [Sums; 2] {
    use std::arch::x86_64::*;

    use zerocopy::transmute;
    let (mut firsts, mut seconds) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for vector in vectors {
        let pairs: __m256i = transmute!(vector.0);
        let even = _mm256_and_si256(pairs, _mm256_set1_epi16(0xff));
        for bytes in [even, _mm256_srli_epi16::<8>(pairs)] {
            let first = _mm256_mullo_epi16(bytes, _mm256_set1_epi16(FACTORS[0]));
            let folded = _mm256_xor_si256(first, _mm256_srai_epi16::<7>(first));
            let second = _mm256_mullo_epi16(folded, _mm256_set1_epi16(FACTORS[1]));
            firsts = _mm256_add_epi32(firsts, _mm256_madd_epi16(first, second));
            seconds = _mm256_add_epi32(seconds, _mm256_madd_epi16(second, second));
        }
    }
    let low = _mm256_unpacklo_epi32(firsts, seconds);
    let pairs = _mm256_add_epi32(low, _mm256_unpackhi_epi32(firsts, seconds));
    let totals = _mm256_add_epi32(pairs, _mm256_shuffle_epi32::<0b0100_1110>(pairs));
    let [lower, _, upper, _]: [Sums; 4] = transmute!(totals);
    [lower, upper]
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, seq::SliceRandom};

    use super::*;

    #[test]
    fn both_paths_agree_and_ignore_the_order_within_a_half() {
        let mut rng = crate::Rng::seed_from_u64(1);
        for _ in 0..1000 {
            let mut vectors = [Bytes(rng.random()), Bytes(rng.random())];
            let sums = MultisetHasher::new().sums(&vectors);
            vectors.reverse();
            vectors[0].0[..16].shuffle(&mut rng);
            assert_eq!(sums_bytewise(vectors), sums);
            vectors[1].0[31] ^= 1;
            let [lower, upper] = sums_bytewise(vectors);
            assert!(lower == sums[0] && upper != sums[1]);
        }
    }
}
