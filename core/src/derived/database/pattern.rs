//! The pieces that a database keeps, and the numbering of their placements.

use super::placements::{self, MAX_PLACES};
use crate::{Backward, Piece, Pieces, Puzzle};

/// The place and the orientation of each piece of a state.
pub(crate) struct Locations {
    pub(crate) places: [u8; Piece::MAX_COUNT],
    pub(crate) orientations: [u8; Piece::MAX_COUNT],
}

impl Locations {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { places: [0; Piece::MAX_COUNT], orientations: [0; Piece::MAX_COUNT] }
    }

    #[inline(always)]
    pub(crate) fn read<S>(&mut self, rules: &impl Pieces<S>, state: &S) -> &Self {
        rules.locate(state, &mut self.places);
        rules.orient(state, &mut self.orientations);
        self
    }
}

/// Those of some pieces in a row, for a vector's worth of multiplications.
type Weights = [u32; WIDTH];
const WIDTH: usize = 16;

pub(crate) struct Pattern {
    forgotten: Vec<usize>,
    /// Pieces that never share a place, and the number of their placements.
    orbits: Vec<(Vec<u8>, usize)>,
    /// What the place of each other piece counts in an entry, and what each orientation does.
    weights: [Vec<Weights>; 2],
    /// A number above the sum of those.
    weighted: usize,
    /// The number of places, if all pieces are in one orbit and none turns.
    plain_places: Option<usize>,
    /// `usize::MAX` for more than can be numbered.
    pub(crate) entries: usize,
}

impl Pattern {
    pub(crate) fn new(all: &[Piece], kept: &[usize]) -> Self {
        let (mut orbits, mut loose, mut turning) = (Vec::<Vec<u8>>::new(), Vec::new(), Vec::new());
        for &number in kept {
            let (piece, number) = (all[number], number as u8);
            let is_mate = |orbit: &&mut Vec<u8>| all[usize::from(orbit[0])].orbit == piece.orbit;
            match orbits.iter_mut().find(is_mate) {
                _ if piece.orbit.is_none() || piece.places > MAX_PLACES => {
                    loose.push((number, piece.places));
                }
                Some(orbit) => orbit.push(number),
                None => orbits.push(vec![number]),
            }
            turning.extend((piece.orientations > 1).then_some((number, piece.orientations)));
        }
        let places = |orbit: &Vec<u8>| all[usize::from(orbit[0])].places;
        let is_plain = orbits.len() == 1 && loose.is_empty() && turning.is_empty();
        let plain_places = orbits.first().map(places).filter(|_| is_plain);
        let count = |orbit| (placements::entries(places(&orbit), orbit.len()), orbit);
        let orbits: Vec<_> = orbits.into_iter().map(count).map(|(n, orbit)| (orbit, n)).collect();
        // Earlier pieces matter least and tend to move most, so their moves get near entries.
        let mut weighted = 1usize;
        let weights = [loose, turning].map(|digits| {
            let mut weights = Vec::<Weights>::new();
            for (piece, count) in digits.into_iter().map(|(it, count)| (usize::from(it), count)) {
                weights.resize(weights.len().max(piece / WIDTH + 1), [0; WIDTH]);
                weights[piece / WIDTH][piece % WIDTH] = weighted as u32;
                weighted = weighted.saturating_mul(count);
            }
            weights
        });
        let weighted = if (weighted - 1) as u64 > u32::MAX.into() { usize::MAX } else { weighted };
        let entries = orbits.iter().map(|it| it.1).fold(weighted, usize::saturating_mul);
        let forgotten = (0..all.len()).filter(|piece| !kept.contains(piece)).collect();
        Self { forgotten, orbits, weights, weighted, plain_places, entries }
    }

    /// The pieces and the number of their places, if they are of one orbit and do not turn.
    pub(super) fn plain_orbit(&self) -> Option<(&[u8], usize)> {
        self.plain_places.map(|places| (&self.orbits[0].0[..], places))
    }

    #[inline(always)]
    pub(crate) fn entry(&self, at: &Locations) -> usize {
        let mut entry = 0;
        for (pieces, count) in &self.orbits {
            let places = pieces.iter().map(|&piece| at.places[usize::from(piece)]);
            entry = entry * count + placements::entry(places);
        }
        let mut sum = 0;
        for (weights, digits) in self.weights.iter().zip([&at.places, &at.orientations]) {
            for (weights, digits) in weights.iter().zip(digits.as_chunks::<WIDTH>().0) {
                sum += (0..WIDTH).map(|it| weights[it] * u32::from(digits[it])).sum::<u32>();
            }
        }
        entry * self.weighted + sum as usize
    }

    /// `state` with only the pattern's pieces.
    pub(crate) fn project<S>(&self, rules: &impl Pieces<S>, mut state: S) -> S {
        self.forgotten.iter().for_each(|&piece| rules.forget(&mut state, piece));
        state
    }

    pub(crate) fn goals<P: Puzzle>(&self, puzzle: &P) -> impl Iterator<Item = P::State> {
        let goals = puzzle.backward().into_iter().flat_map(Backward::goals);
        goals.filter_map(|goal| Some(self.project(puzzle.pieces()?, goal)))
    }
}
