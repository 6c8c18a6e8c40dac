//! Beam search.

use super::{Guide, layers};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Beam search: goes breadth first, and keeps the best-ranked states of each layer.
    ///
    /// Duplicates, dominated states and states that an earlier layer held are removed first. It proves
    /// something only for as long as it has dropped nothing else.
    pub struct Beam("beam", Ranking) {
        /// The most states in a layer.
        #[range(min = 1, max = layers::MAX_WIDTH)]
        width: usize = 64 => with_width,
        /// What ranks a state: `cost`, for its cost plus estimate, or `distance`, for the moves that
        /// are still to go. Where moves differ in cost, `distance` is much the better guide.
        guide: Guide = Guide::Cost => with_guide,
        /// Whether a wider beam is never worse (Lemons et al., 2022). At any one width it is likely
        /// to be worse than the usual beam, and it uses no dominance.
        monotonic: bool = false => with_monotonic,
        /// Gives up after so many layers in which the estimate of the best state reaches no new low.
        /// Without it, a narrow beam on a puzzle with cycles can wander until a limit stops it. It has
        /// no effect on a monotonic beam, or before a state is lost to the width.
        #[range(min = 1)]
        patience: Option<usize> = None => with_patience,
    }
}

impl Engine for Beam {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        ranking: &H,
    ) -> Result<(), Stop> {
        let width = self.width.max(1);
        self.guide.steer(ranking, search.puzzle(), |ranking| match self.monotonic {
            true => layers::monotonic_beam(search, ranking, width),
            false => layers::beam_with_patience(search, ranking, width, self.patience),
        })
    }
}
