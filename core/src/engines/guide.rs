//! What an engine that promises no cost steers by.

use crate::{Cost, Heuristic, INFINITE, Properties, Puzzle};

/// What makes a state look good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "plugin", serde(rename_all = "kebab-case"), schemars(inline))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Guide {
    #[default]
    Cost,
    Distance,
}

impl Guide {
    /// Calls `beam` with the ranking that this guide makes of `ranking`.
    pub(super) fn steer<P: Puzzle, R>(
        self,
        ranking: &dyn Heuristic<P>,
        puzzle: &P,
        beam: impl FnOnce(&dyn Heuristic<P>) -> R,
    ) -> R {
        let by_distance = (self == Self::Distance).then(|| ByDistance::new(ranking, puzzle));
        beam(by_distance.as_ref().map_or(ranking, |it| it))
    }
}

/// The heuristic's distance to go, or else its estimate, which orders states much as moves would.
#[inline(always)]
pub(super) fn distance<P: Puzzle>(
    heuristic: &dyn Heuristic<P>,
    puzzle: &P,
    state: &P::State,
    estimate: Cost,
) -> u64 {
    heuristic.distance_to_go(puzzle, state).unwrap_or(estimate)
}

/// The ranking of bead search (Lemons, Linares López, Holte and Ruml, 2022): by distance to go, and
/// then by cost plus estimate. The distance takes the upper part of the rank.
struct ByDistance<'a, P> {
    ranking: &'a dyn Heuristic<P>,
    /// States that are farther count as this far.
    farthest: u64,
}

impl<'a, P: Puzzle> ByDistance<'a, P> {
    const HIGHEST_RANK: Cost = 1 << 62;

    fn new(ranking: &'a dyn Heuristic<P>, puzzle: &P) -> Self {
        let start = puzzle.start();
        let at_start = distance(ranking, puzzle, &start, ranking.estimate(puzzle, &start));
        Self {
            ranking,
            farthest: at_start.saturating_add(64).saturating_mul(16).min(Self::HIGHEST_RANK),
        }
    }
}

impl<P: Puzzle> Heuristic<P> for ByDistance<'_, P> {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let mut rank = [INFINITE];
        self.estimate_batch(puzzle, &[state], &mut rank);
        rank[0]
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        self.ranking.estimate_batch(puzzle, states, estimates);
        let per_move = Self::HIGHEST_RANK / self.farthest;
        for (state, estimate) in states.iter().zip(estimates) {
            let moves = distance(self.ranking, puzzle, state, *estimate).min(self.farthest);
            *estimate = estimate.saturating_add(moves * per_move);
        }
    }

    fn properties(&self) -> Properties {
        self.ranking.properties().with_incremental(false)
    }

    fn niche(&self, puzzle: &P, state: &P::State) -> Option<u64> {
        self.ranking.niche(puzzle, state)
    }
}
