//! Beams of growing width.

use super::{
    Guide,
    layers::{self, MAX_WIDTH},
};
use crate::{Engine, Heuristic, Puzzle, Search, Stop};

engine! {
    /// Beams of growing width: an answer at once, better ones with time, and a proof in the end.
    ///
    /// Each pass drops the states whose bound cannot beat the best solution. A pass that drops nothing
    /// else proves that solution optimal. On a puzzle with cycles, a pass that comes no nearer to a goal
    /// for many layers gives way to the next.
    pub struct AnytimeBeam("anytime-beam", Ranking) {
        /// The width of the first pass.
        #[range(min = 1, max = MAX_WIDTH)]
        width: usize = 1 => with_width,
        /// The factor by which each pass is wider than the last.
        #[range(min = 2, max = 1024)]
        growth: usize = 4 => with_growth,
        /// The width of the last pass. Without it, passes go on until the proof or a limit.
        #[range(min = 1, max = MAX_WIDTH)]
        max_width: Option<usize> = None => with_max_width,
        /// Further beams after each pass, from so many points along the best solution. They help
        /// where solutions are long and a proof is out of reach.
        #[range(min = 0, max = 1024)]
        restarts: usize = 0 => with_restarts,
        /// What ranks a state, as for `beam`.
        guide: Guide = Guide::Cost => with_guide,
    }
}

impl Engine for AnytimeBeam {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        ranking: &H,
    ) -> Result<(), Stop> {
        self.guide.steer(ranking, search.puzzle(), |ranking| self.run(search, ranking))
    }
}

/// The layers for which the first pass may come no nearer to a goal. Each pass gets half as many
/// again, since some puzzles have long plateaus on every solution.
const FIRST_PATIENCE: usize = 64;

impl AnytimeBeam {
    fn run<P: Puzzle>(&self, search: &Search<P>, ranking: &dyn Heuristic<P>) -> Result<(), Stop> {
        let widest = self.max_width.unwrap_or(MAX_WIDTH);
        let mut width = self.width.clamp(1, widest.max(1));
        let mut layers_to_wait = FIRST_PATIENCE;
        loop {
            // No wider pass waits for the last one.
            let patience = (width < widest).then_some(layers_to_wait);
            let pass = search.phase(&format!("width {width}"), None, || {
                self.pass(search, ranking, width, patience)
            });
            search.end_iteration(search.lower_bound());
            pass?.into_result()?;
            if search.is_decided() || width >= widest {
                return Ok(());
            }
            width = width.saturating_mul(self.growth.max(2)).min(widest);
            layers_to_wait += layers_to_wait / 2;
        }
    }

    /// One beam from the start, and then the restarts.
    fn pass<P: Puzzle>(
        &self,
        search: &Search<P>,
        ranking: &dyn Heuristic<P>,
        width: usize,
        patience: Option<usize>,
    ) -> Result<(), Stop> {
        layers::beam_with_patience(search, ranking, width, patience)?;
        for part in 1..=self.restarts {
            layers::beam_from_best(search, ranking, width, patience, (part, self.restarts + 1))?;
        }
        Ok(())
    }
}
