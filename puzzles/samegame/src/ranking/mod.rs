//! The order of positions in a beam: by the score that a small network expects of them.

mod features;
mod network;
pub mod training;

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Heuristic, Objective, Properties, Puzzle,
    plugin::{HeuristicSpec, Setup, SetupError},
    simd::vectorized,
};

use self::{features::Features, network::Network};
use crate::{Position, SameGame, cells::Cells};

/// The score that a network, trained on random boards, expects to come. Not admissible.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct RankingSpec {
    /// Positions that agree in so many rows from the bottom share a niche. 0 means no niches.
    #[schemars(range(max = crate::MAX_SIDE))]
    niche_rows: usize,
}

impl Default for RankingSpec {
    fn default() -> Self {
        Self { niche_rows: 4 }
    }
}

impl<const W: usize, const PLANES: usize> HeuristicSpec<SameGame<W, PLANES>> for RankingSpec {
    type Heuristic = Ranking;

    fn build(&self, _: &SameGame<W, PLANES>, _: &Setup) -> Result<Ranking, SetupError> {
        Ok(Ranking { niche_rows: self.niche_rows, ..Ranking::default() })
    }
}

/// A heuristic for beams.
#[derive(Clone, Debug)]
pub struct Ranking {
    network: Arc<Network>,
    niche_rows: usize,
}

impl Default for Ranking {
    fn default() -> Self {
        static TRAINED: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::read(training::SHIPPED_WEIGHTS)));
        Self { network: TRAINED.clone(), niche_rows: RankingSpec::default().niche_rows }
    }
}

impl Ranking {
    const SCALE: Cost = 8;
    /// The network may expect more than is possible, and an estimate cannot be negative.
    const MARGIN: f32 = 10_000.0;
}

impl<const W: usize, const PLANES: usize> Heuristic<SameGame<W, PLANES>> for Ranking {
    fn estimate(&self, game: &SameGame<W, PLANES>, position: &Position<W, PLANES>) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(game, &[position], &mut estimate);
        estimate[0]
    }

    fn estimate_batch(
        &self,
        game: &SameGame<W, PLANES>,
        positions: &[&Position<W, PLANES>],
        estimates: &mut [Cost],
    ) {
        vectorized(
            #[inline(always)]
            || {
                for (position, estimate) in positions.iter().zip(estimates) {
                    let missed = game.best_to_come(position) as f32
                        - self.network.score(&Features::of(game, position));
                    *estimate = if game.is_goal(position) {
                        0
                    } else {
                        ((missed + Self::MARGIN) * Self::SCALE as f32) as u32
                    }
                    .into();
                }
            },
        );
    }

    fn properties(&self) -> Properties {
        Properties::default().with_scale(Self::SCALE).with_batch_size(256)
    }

    /// The lowest rows change last, so what is stuck there decides a game long before it ends.
    fn niche(&self, _: &SameGame<W, PLANES>, position: &Position<W, PLANES>) -> Option<u64> {
        let rows = Cells::rows(self.niche_rows);
        let hash = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (self.niche_rows > 0)
            .then(|| position.planes.into_iter().flat_map(|plane| (plane & rows).0).fold(0, hash))
    }
}
