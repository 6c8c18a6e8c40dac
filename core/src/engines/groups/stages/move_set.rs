//! The moves of one stage, and which of them may follow each other.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};

use crate::{
    Rng,
    engines::groups::Move,
    group::{Permutation, logarithm::ln},
};

/// A set of moves, with a bit for each.
pub(super) type Mask = u128;
pub(super) const MOST_MOVES: usize = Mask::BITS as usize;
pub(super) const MOST_COST: usize = 24;

/// The moves in `mask`, from the first.
#[inline(always)]
pub(super) fn moves_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        number
    })
}

pub(super) fn mask_of(numbers: impl IntoIterator<Item = usize>) -> Mask {
    numbers.into_iter().fold(0, |mask, number| mask | 1 << number)
}

pub(super) struct MoveSet {
    /// Each one's inverse is among them.
    pub(super) list: Vec<Move>,
    /// Where each move takes the sticker from each place.
    pub(super) destinations: Vec<Permutation>,
    /// The actions that count as a cost of 1. It is more than one only where moves are long words.
    pub(super) unit: u32,
    pub(super) costs: Vec<u8>,
    /// For each cost, the moves that cost just so much, and those that cost no more.
    pub(super) costing: [Mask; MOST_COST + 1],
    affordable: [Mask; MOST_COST + 1],
    commuting: Vec<Mask>,
    /// For each move, those that it cancels, or with which it makes one move.
    pub(super) merging: Vec<Mask>,
}

impl MoveSet {
    pub(super) fn new(list: Vec<Move>) -> Self {
        let mut lengths = Vec::from_iter(list.iter().map(|it| it.actions.len()));
        lengths.sort_unstable();
        let unit = lengths.get(list.len() / 2).map_or(1, |median| (median / 5).max(1));
        let cost = |it: &Move| ((it.actions.len() + unit / 2) / unit).clamp(1, MOST_COST) as u8;
        let costs = Vec::from_iter(list.iter().map(cost));
        let those = |fits: &dyn Fn(usize) -> bool| mask_of((0..list.len()).filter(|&it| fits(it)));

        let lengths: HashMap<_, _, ahash::RandomState> =
            list.iter().map(|it| (&it.effect, it.actions.len())).collect();
        let (mut commuting, mut merging) = (vec![0; list.len()], vec![0; list.len()]);
        for (number, first) in list.iter().enumerate() {
            for (other, second) in list.iter().enumerate() {
                let (a, b) = (&first.effect, &second.effect);
                let commutes = a.0.iter().zip(&b.0).all(|(&x, &y)| b.of(x) == a.of(y));
                let (product, length) = (a.then(b), first.actions.len() + second.actions.len());
                let merges =
                    product.is_identity() || lengths.get(&product).is_some_and(|&it| it <= length);
                commuting[number] |= Mask::from(commutes) << other;
                merging[number] |= Mask::from(merges) << other;
            }
        }
        Self {
            destinations: list.iter().map(|it| it.effect.inverse()).collect(),
            unit: unit as u32,
            costing: std::array::from_fn(|cost| those(&|it| usize::from(costs[it]) == cost)),
            affordable: std::array::from_fn(|cost| those(&|it| usize::from(costs[it]) <= cost)),
            costs,
            commuting,
            merging,
            list,
        }
    }

    pub(super) fn all(&self) -> Mask {
        self.affordable[MOST_COST]
    }

    #[inline(always)]
    pub(super) fn affordable(&self, cost: u8) -> Mask {
        self.affordable[usize::from(cost).min(MOST_COST)]
    }

    /// The moves that may not follow `last`, before which those in `forbidden` might not. Of the
    /// sequences that differ only in the order of moves that commute, this leaves the least.
    #[inline(always)]
    pub(super) fn forbidden_after(&self, forbidden: Mask, last: usize) -> Mask {
        let earlier = (1 << last) - 1;
        (forbidden | earlier) & self.commuting[last] | self.merging[last]
    }

    /// Whether some move of `path` is among `wanted`, and commutes with all that come after it.
    pub(super) fn can_end_with(&self, path: &[u8], mut wanted: Mask) -> bool {
        path.iter().rev().map(|&it| usize::from(it)).any(|number| {
            let is_wanted = wanted >> number & 1 == 1;
            wanted &= self.commuting[number];
            is_wanted
        })
    }

    /// An endless random sequence of the moves in `mask`, each with those that were open in its place.
    fn random_walk(&self, mask: Mask) -> impl Iterator<Item = (Option<usize>, Mask)> {
        let (mut rng, mut forbidden) = (Rng::seed_from_u64(0), 0);
        std::iter::repeat_with(move || {
            let open: Mask = mask & !forbidden;
            let chosen = moves_in(open).nth(rng.random_range(0..open.count_ones().max(1)) as usize);
            forbidden = chosen.map_or(0, |chosen| self.forbidden_after(forbidden, chosen));
            (chosen, open)
        })
    }

    /// The share of long sequences that [cannot end](Self::can_end_with) with one of these moves.
    pub(super) fn share_not_ending_with(&self, moves: Mask) -> f64 {
        const STEPS: usize = 1000;
        let walk = Vec::from_iter(
            self.random_walk(self.all()).take(STEPS).filter_map(|it| Some(it.0? as u8)),
        );
        let count = walk.windows(8).filter(|path| !self.can_end_with(path, moves)).count();
        (count + 1) as f64 / STEPS as f64
    }

    /// The logarithm of the factor by which the sequences of the moves in `mask` multiply with each
    /// unit of cost. It is estimated along a random walk.
    pub(super) fn ln_branching(&self, mask: Mask) -> f64 {
        const STEPS: u32 = 200;
        const LEAST: f64 = 0.1;
        let mut open = [0; MOST_COST + 1];
        for (_, allowed) in self.random_walk(mask).take(STEPS as usize) {
            for (count, costing) in open.iter_mut().zip(self.costing) {
                *count += (allowed & costing).count_ones();
            }
        }
        // With the branching b, the sum of b to the power of minus each open move's cost is 1.
        let sum = |x: f64| open.iter().rev().fold(0.0, |sum, &count| sum * x + f64::from(count));
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..30 {
            let middle = (low + high) / 2.0;
            *if sum(middle) < f64::from(STEPS) { &mut low } else { &mut high } = middle;
        }
        (-ln(high)).max(LEAST)
    }
}
