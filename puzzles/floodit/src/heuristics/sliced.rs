//! The relaxed game of [`waves`](super::waves) for 256 states at once.
//!
//! The states are transposed, so that one vector says which of them have reached a region. A step
//! is then the same few ORs for all, with no branch that depends on a state.

use std::cell::RefCell;

use statewalk_core::{
    Cost,
    simd::{Lanes, ones, vectorized},
};

use super::waves::Waves;
use crate::{
    Flood,
    board::MAX_COLOURS,
    links::{Link, Links},
};

thread_local! {
    static SCRATCH: RefCell<Vec<Lanes>> = const { RefCell::new(Vec::new()) };
}

impl Links {
    /// Sets each of `estimates` to the `value` of a flood and its waves.
    pub(super) fn waves<const W: usize>(
        &self,
        floods: &[&Flood<W>],
        sums_unreached: bool,
        estimates: &mut [Cost],
        value: impl Fn(&Flood<W>, Waves) -> Cost,
    ) {
        let regions = self.colour_of.len() as Cost;
        SCRATCH.with_borrow_mut(|scratch| {
            if scratch.len() < 128 * W {
                scratch.resize(128 * W, Lanes::NONE);
            }
            vectorized(
                #[inline(always)]
                || {
                    let (reached, taken) = scratch[..128 * W].split_at_mut(64 * W);
                    let words = self.colour_of.len().div_ceil(64);
                    for (word, columns) in (0..words).zip(reached.as_chunks_mut().0) {
                        Lanes::slice(
                            floods.len(),
                            |lane| floods[lane].reached.0[word % W],
                            columns,
                        );
                    }
                    let live = Lanes::first(floods.len());
                    let tally = self.play::<W>(live, reached, taken, sums_unreached);
                    Lanes::unslice(tally.0, estimates);
                    for (flood, estimate) in floods.iter().zip(estimates) {
                        let count = *estimate >> Tally::WAVES;
                        let reached = *estimate % (1 << Tally::WAVES);
                        let unreached = count * regions - reached;
                        *estimate = value(flood, Waves { count, unreached });
                    }
                },
            );
        });
    }

    #[inline(always)]
    fn play<const W: usize>(
        &self,
        live: Lanes,
        reached: &mut [Lanes],
        taken: &mut [Lanes],
        sums_reached: bool,
    ) -> Tally {
        let (reached, taken) = (&mut reached[..64 * W], &mut taken[..64 * W]);
        let (regions, colours) = (self.colour_of.len(), self.colour_end.len());
        taken[..regions].fill(Lanes::NONE);
        let mut tally = Tally([Lanes::NONE; 64]);
        let mut wiped = [Lanes::NONE; MAX_COLOURS];
        let mut played = [Lanes::NONE; MAX_COLOURS];
        // Every state has reached the regions below `low`, and none those from `high` on.
        let (mut low, mut high) = (0, regions);
        for step in 1usize.. {
            while low < regions && reached[low] == live {
                low += 1;
            }
            if low == regions {
                break;
            }
            while !reached[high - 1].any() {
                high -= 1;
            }

            // First `played` is who has reached all of a colour; then those who wave are added.
            let mut may_wipe = false;
            for (played, &end) in played.iter_mut().zip(&self.colour_end) {
                may_wipe |= usize::from(end) <= high;
                *played = if usize::from(end) <= high { live } else { Lanes::NONE };
            }
            let mut waving = live;
            let sources = usize::from(self.lowest_source[low])..high;
            if may_wipe {
                for (&colour, &reached) in self.colour_of[low..high].iter().zip(&reached[low..high])
                {
                    played[usize::from(colour) % MAX_COLOURS] &= reached;
                }
                let mut finished = live;
                for (&whole, wiped) in played[..colours].iter().zip(&mut wiped) {
                    waving &= !whole | *wiped;
                    finished &= whole;
                    *wiped = whole;
                }
                waving &= !finished;
                played[..colours].iter_mut().for_each(|played| *played |= waving);
                let pairs = taken[sources.clone()].iter_mut().zip(&reached[sources.clone()]);
                for ((taken, &reached), &colour) in pairs.zip(&self.colour_of[sources]) {
                    *taken = reached & played[usize::from(colour) % MAX_COLOURS];
                }
            } else {
                taken[sources.clone()].copy_from_slice(&reached[sources]);
            }

            tally.add(waving, Tally::WAVES..Tally::WAVES + bits_for(step));
            if sums_reached {
                tally.add_reached(waving, reached, low..high, bits_for(step * regions));
            }

            high = usize::from(self.target_end[high - 1]);
            let links = &self.links[self.first_link[low] as usize..self.first_link[high] as usize];
            // The remainder changes no index, and spares the bounds checks.
            let at = |region: u16| usize::from(region) % (64 * W);
            for &Link { target, sources: [a, b, c, d] } in links {
                reached[at(target)] |=
                    (taken[at(a)] | taken[at(b)]) | (taken[at(c)] | taken[at(d)]);
            }
        }
        tally
    }
}

#[inline(always)]
fn bits_for(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

/// A 64-bit number in each lane: the waves above the sum of reached regions.
struct Tally([Lanes; 64]);

impl Tally {
    /// The lowest bit of the count of waves.
    const WAVES: usize = 32;

    /// Adds 1 to the number in `bits`, in `lanes`.
    #[inline(always)]
    fn add(&mut self, mut lanes: Lanes, bits: std::ops::Range<usize>) {
        for bit in self.0.get_mut(bits).into_iter().flatten() {
            (*bit, lanes) = (*bit ^ lanes, *bit & lanes);
        }
    }

    /// Adds, in `lanes`, the number of reached regions: all before `window`, and none after.
    #[inline(always)]
    fn add_reached(
        &mut self,
        lanes: Lanes,
        reached: &[Lanes],
        window: std::ops::Range<usize>,
        bits: usize,
    ) {
        /// Adds `a` and `b` to `bit`, and gives the carry.
        #[inline(always)]
        fn carry(bit: &mut Lanes, a: Lanes, b: Lanes) -> Lanes {
            let differ = a ^ b;
            let carry = (a & b) | (differ & *bit);
            *bit = *bit ^ differ;
            carry
        }
        let eights = window.start / 8..window.end.div_ceil(8);
        for bit in ones(eights.start as u64) {
            self.add(lanes, bit + 3..bits);
        }
        let [mut units, mut twos, mut fours] = [self.0[0], self.0[1], self.0[2]];
        for eight in &reached.as_chunks::<8>().0[eights] {
            let mut four = |at: usize| {
                let first = carry(&mut units, eight[at] & lanes, eight[at + 1] & lanes);
                let second = carry(&mut units, eight[at + 2] & lanes, eight[at + 3] & lanes);
                carry(&mut twos, first, second)
            };
            let (first, second) = (four(0), four(4));
            self.add(carry(&mut fours, first, second), 3..bits);
        }
        self.0[..3].copy_from_slice(&[units, twos, fours]);
    }
}
