//! The heuristics. They share one type, so that each engine is compiled once for them all.

mod sliced;
pub(crate) mod specs;
mod waves;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic, Properties,
    simd::{Lanes, vectorized},
};

use self::waves::Waves;
use crate::{Flood, FloodIt};

/// A heuristic for Flood-It.
#[derive(Clone, Debug)]
pub struct Estimate(Formula);

#[derive(Clone, Debug)]
enum Formula {
    Bound,
    Ranking { weight: Cost },
    Sum { terms: Vec<(Term, Cost)>, scale: Cost },
}

/// A measure of what is left to do: lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Term {
    Components,
    Border,
    Sides,
    Frontier,
    Bound,
}

impl Estimate {
    /// The consistent lower bound of Aaron and Simon Puchert.
    pub fn bound() -> Self {
        Self(Formula::Bound)
    }

    /// The ranking for beams that is derived from that bound.
    pub fn ranking<const W: usize>(puzzle: &FloodIt<W>) -> Self {
        // The other term grows with the board, and the weight keeps pace.
        Self(Formula::Ranking { weight: (puzzle.regions().len() as Cost / 7).max(1) })
    }

    /// The value for a state with these waves, unless the formula is a sum.
    #[inline(always)]
    fn of_waves(&self, colours_left: usize, waves: Waves) -> Cost {
        let bound = colours_left as Cost + waves.count;
        match self.0 {
            Formula::Ranking { weight } => weight * bound + waves.unreached,
            _ => bound,
        }
    }
}

impl<const W: usize> Heuristic<FloodIt<W>> for Estimate {
    fn estimate(&self, puzzle: &FloodIt<W>, flood: &Flood<W>) -> Cost {
        vectorized(
            #[inline(always)]
            || match &self.0 {
                Formula::Sum { terms, .. } => {
                    terms.iter().map(|&(term, weight)| weight * term.value(puzzle, flood)).sum()
                }
                _ => self.of_waves(flood.colours_left(), Waves::of(puzzle, flood)),
            },
        )
    }

    fn estimate_batch(&self, puzzle: &FloodIt<W>, floods: &[&Flood<W>], estimates: &mut [Cost]) {
        /// A sliced pass costs about as much as this many single ones.
        const MIN_SLICED: usize = 10;
        for (floods, estimates) in
            floods.chunks(Lanes::COUNT).zip(estimates.chunks_mut(Lanes::COUNT))
        {
            if floods.len() < MIN_SLICED || matches!(self.0, Formula::Sum { .. }) {
                for (flood, estimate) in floods.iter().zip(estimates) {
                    *estimate = self.estimate(puzzle, flood);
                }
            } else {
                let sums_unreached = matches!(self.0, Formula::Ranking { .. });
                puzzle.links.waves(floods, sums_unreached, estimates, |flood, waves| {
                    self.of_waves(flood.colours_left(), waves)
                });
            }
        }
    }

    fn properties(&self) -> Properties {
        let sliced = Properties::default().with_batch_size(Lanes::COUNT);
        match self.0 {
            Formula::Bound => sliced,
            Formula::Ranking { weight } => sliced.with_scale(weight),
            Formula::Sum { scale, .. } => Properties::default().with_scale(scale),
        }
    }

    fn guarantee(&self) -> Guarantee {
        if matches!(self.0, Formula::Bound) { Guarantee::Consistent } else { Guarantee::None }
    }
}

impl Term {
    #[inline(always)]
    fn value<const W: usize>(self, puzzle: &FloodIt<W>, flood: &Flood<W>) -> Cost {
        let regions = puzzle.regions();
        let flooded_edge =
            || (flood.flooded & puzzle.on_edge).iter().map(|number| &regions[number]);
        let done = match self {
            _ if flood.colours_left == 0 => return 0,
            Self::Bound => return flood.colours_left() as Cost + Waves::of(puzzle, flood).count,
            Self::Components => flood.flooded.len(),
            Self::Border => flooded_edge().map(|region| usize::from(region.edge_cells)).sum(),
            Self::Sides => {
                flooded_edge().fold(0, |sides, region| sides | region.sides).count_ones() as usize
            }
            Self::Frontier => {
                flood.frontier().map(|number| usize::from(regions[number].cells)).sum()
            }
        };
        self.most(puzzle) - done as Cost
    }

    /// No value is higher than this.
    #[inline(always)]
    fn most<const W: usize>(self, puzzle: &FloodIt<W>) -> Cost {
        let (cells, width) = (puzzle.regions.of_cell.len(), puzzle.width);
        (match self {
            Self::Components | Self::Bound => puzzle.regions().len(),
            Self::Border => cells - width.saturating_sub(2) * (cells / width).saturating_sub(2),
            Self::Sides => 4,
            Self::Frontier => cells,
        }) as Cost
    }
}
