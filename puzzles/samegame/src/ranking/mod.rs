//! The order of positions in a beam: by the score that a small network expects of them.

mod features;
mod network;
pub mod training;
mod whitening;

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
    /// Positions share a niche if they agree in so many rows from the bottom, once the groups of all
    /// colours but the commonest are gone. 0 means no niches.
    #[schemars(range(max = crate::MAX_SIDE))]
    niche_rows: usize,
}

impl Default for RankingSpec {
    fn default() -> Self {
        Self { niche_rows: 2 }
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
        // Short loops let the processor work on several positions at once.
        const CHUNK: usize = 16;
        let mut features = [Features::default(); CHUNK];
        for (positions, estimates) in positions.chunks(CHUNK).zip(estimates.chunks_mut(CHUNK)) {
            Features::of_each(game, positions, &mut features);
            vectorized(
                #[inline(always)]
                || {
                    for ((position, features), estimate) in
                        positions.iter().zip(&features).zip(estimates)
                    {
                        let missed =
                            game.best_to_come(position) as f32 - self.network.score(features);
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
    }

    fn properties(&self) -> Properties {
        Properties::default().with_scale(Self::SCALE).with_batch_size(256)
    }

    /// The lowest rows change last, so what is stuck there decides a game long before it ends. Groups
    /// that can go at any time make no difference to that.
    fn niche(&self, game: &SameGame<W, PLANES>, position: &Position<W, PLANES>) -> Option<u64> {
        let lasting = vectorized(
            #[inline(always)]
            || features::lasting(game, position).planes,
        );
        let (rows, mut hash) = (Cells::rows(self.niche_rows), 0u64);
        for plane in lasting {
            for word in (plane & rows).0 {
                hash = (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
        }
        (self.niche_rows > 0).then_some(hash)
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{Rng, rand::SeedableRng, simd::force_portable};

    use super::*;
    use crate::{Large, Small, spec::random};

    fn check_estimates<const W: usize, const PLANES: usize>(game: &SameGame<W, PLANES>) {
        let (mut position, mut positions) = (game.start(), Vec::new());
        while !game.is_goal(&position) {
            let group = game.actions(&position).last().unwrap();
            game.apply(&mut position, group);
            positions.push(position);
        }
        let ranking = Ranking::default();
        let mut batch = vec![0; positions.len()];
        ranking.estimate_batch(game, &Vec::from_iter(&positions), &mut batch);
        force_portable(true);
        let alone = Vec::from_iter(positions.iter().map(|it| ranking.estimate(game, it)));
        force_portable(false);
        assert_eq!(batch, alone);
        assert_eq!(batch.iter().position(|&it| it == 0), Some(batch.len() - 1));
    }

    #[test]
    fn a_batch_on_the_vector_path_gives_the_portable_estimates() {
        let rng = &mut Rng::seed_from_u64(1);
        check_estimates(&Small::new(&random(15, 15, 5, rng).unwrap(), true).unwrap());
        check_estimates(&Large::new(&random(20, 20, 6, rng).unwrap(), true).unwrap());
    }
}
