//! What the engine needs to learn nogoods. A fact is a reached region, and a colour uses its regions.
//!
//! A move reaches a region exactly if it has the colour of a reached neighbour. So the sources of a set
//! of regions are their neighbours. The forced moves are those that wipe a colour, and each colour is
//! wiped once.
//!
//! A set of regions is *closed* if it has a region of each colour that touches it. While none of it is
//! reached, none of those colours can be wiped, so no forced move reaches into it. If it is not empty,
//! the game is not over either. That is what the law asks of a nogood.

use statewalk_core::{
    Puzzle, Regression,
    simd::{BitSet, ones, vectorized},
};

use crate::{Flood, FloodIt};

impl<const W: usize> Regression<Flood<W>, u8> for FloodIt<W> {
    fn fact_count(&self) -> usize {
        self.regions().len()
    }

    fn facts(&self, flood: &Flood<W>, facts: &mut [u64]) {
        facts.copy_from_slice(&flood.reached.0[..facts.len()]);
    }

    fn moves(&self) -> Vec<(u8, Vec<u64>)> {
        let words = self.regions().len().div_ceil(64);
        let regions = |colour| self.of_colour(colour).0[..words].to_vec();
        (0..self.names.len()).map(|colour| (colour as u8, regions(colour))).collect()
    }

    fn complete(&self, flood: &Flood<W>, nogood: &mut [u64], sources: &mut [u64]) {
        let (mut set, mut around) = (BitSet::EMPTY, BitSet::EMPTY);
        set.0[..nogood.len()].copy_from_slice(nogood);
        if set.is_empty() {
            set = self.last_to_be_reached(flood);
        }
        let mut added = set;
        loop {
            let missing = vectorized(
                #[inline(always)]
                || {
                    self.spread(&added, &mut around);
                    let absent = self.colours_where(flood.colours_left, |it| !it.intersects(&set));
                    self.colours_where(absent, |regions| regions.intersects(&around))
                },
            );
            let Some(colour) = ones(missing).next() else { break };
            // No move is forced, so each colour that is left has a region that is not reached.
            let unreached = self.of_colour(colour).without(&flood.reached);
            added = BitSet::from_iter(unreached.iter().last());
            set.union_with(&added);
        }
        nogood.copy_from_slice(&set.0[..nogood.len()]);
        sources.copy_from_slice(&around.0[..sources.len()]);
    }

    fn forced_moves(&self) -> usize {
        self.start().colours_left()
    }
}

impl<const W: usize> FloodIt<W> {
    /// A closed set that is far from the flood, and holds no smaller one. The flood gets waves and then single regions
    /// for nothing, as long as wiping colours does not end the game.
    fn last_to_be_reached(&self, flood: &Flood<W>) -> BitSet<W> {
        let mut flood = flood.clone();
        loop {
            let mut next = Flood { flooded: flood.reached, ..flood };
            self.spread(&flood.frontier_set(), &mut next.reached);
            let Some(next) = self.after_wipes(next, 0) else { break };
            flood = next;
        }
        // The colours whose wipe would end the game. More regions cannot change that.
        let mut deciding = 0;
        let all = BitSet::from_iter(0..self.regions().len());
        for region in all.without(&flood.reached).iter() {
            let (mut next, colour) = (flood.clone(), self.regions()[region].colour);
            next.reached.insert(region);
            if !self.of_colour(colour.into()).is_subset(&next.reached) {
                flood = next;
            } else if let Some(next) = self.after_wipes(next, deciding) {
                flood = next;
            } else {
                deciding |= 1 << colour;
            }
        }
        all.without(&flood.reached)
    }

    /// The flood after all forced moves, unless they end the game or wipe one of the `deciding` colours.
    #[inline(never)]
    fn after_wipes(&self, mut flood: Flood<W>, deciding: u64) -> Option<Flood<W>> {
        loop {
            let wiped =
                self.colours_where(flood.colours_left, |regions| regions.is_subset(&flood.reached));
            if wiped == flood.colours_left || wiped & deciding != 0 {
                return None;
            }
            if wiped == 0 {
                return Some(flood);
            }
            let mut taken = BitSet::EMPTY;
            ones(wiped).for_each(|colour| taken.union_with(self.of_colour(colour)));
            self.spread(&taken.without(&flood.flooded), &mut flood.reached);
            flood.flooded.union_with(&taken);
            flood.colours_left &= !wiped;
        }
    }
}
