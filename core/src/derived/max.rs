//! The largest of several estimates.

use std::any::Any;

use smallvec::{SmallVec, smallvec};

use crate::{
    Cost, Evaluation, Guarantee, Heuristic, INFINITE, Properties, Puzzle, rules::stable_hash,
};

/// The largest estimate of several heuristics, which promises what they all do. Of none it is 0.
///
/// Its parts are behind pointers, so engines are compiled once for all heuristics in this form.
pub struct Max<P> {
    parts: Vec<Box<dyn Heuristic<P>>>,
    guarantee: Guarantee,
    /// Those of the parts.
    scales: Vec<Cost>,
    properties: Properties,
}

impl<P: Puzzle> Max<P> {
    /// The largest estimate of `parts`.
    pub fn new(parts: Vec<Box<dyn Heuristic<P>>>) -> Self {
        let guarantees = parts.iter().map(|part| part.guarantee());
        let guarantee = guarantees.fold(Guarantee::Consistent, Guarantee::weaker);
        let each = || parts.iter().map(|part| part.properties());
        let scales = each().map(|it| it.scale).collect();
        let both = |one: Properties, other: Properties| Properties {
            scale: one.scale.max(other.scale),
            batch_size: one.batch_size.min(other.batch_size),
            prefers_batches: one.prefers_batches || other.prefers_batches,
            is_incremental: false,
            is_slow: one.is_slow || other.is_slow,
        };
        let properties = each().reduce(both).unwrap_or_default();
        Self { parts, guarantee, scales, properties }
    }

    /// The one part of a derived heuristic.
    pub(crate) fn into_part(mut self) -> Box<dyn Heuristic<P>> {
        self.parts.swap_remove(0)
    }

    /// An estimate in the finest of the parts' units.
    fn rescaled(&self, estimate: Cost, scale: Cost) -> Cost {
        if scale == self.properties.scale || estimate == INFINITE {
            return estimate;
        }
        (estimate.saturating_mul(self.properties.scale) / scale).min(INFINITE - 1)
    }
}

// A method that is not passed on to the parts would silently lose what they know.
#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle + 'static> Heuristic<P> for Max<P> {
    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let parts = self.parts.iter().zip(&self.scales);
        let estimates = parts.map(|(it, &scale)| self.rescaled(it.estimate(puzzle, state), scale));
        estimates.max().unwrap_or(0)
    }

    #[inline]
    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// The parent's estimate is that of one part only, so several parts must start afresh.
    #[inline]
    fn update(
        &self,
        puzzle: &P,
        parent: &P::State,
        parent_estimate: Cost,
        action: P::Action,
        child: &P::State,
    ) -> Cost {
        match &self.parts[..] {
            [only] => only.update(puzzle, parent, parent_estimate, action, child),
            _ => self.estimate(puzzle, child),
        }
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        if let [only] = &self.parts[..] {
            return only.estimate_batch(puzzle, states, estimates);
        }
        estimates.fill(0);
        let mut own: SmallVec<[Cost; 32]> = smallvec![0; states.len()];
        for (part, &scale) in self.parts.iter().zip(&self.scales) {
            part.estimate_batch(puzzle, states, &mut own);
            for (largest, &estimate) in estimates.iter_mut().zip(&own) {
                *largest = self.rescaled(estimate, scale).max(*largest);
            }
        }
    }

    #[inline]
    fn properties(&self) -> Properties {
        self.properties
    }

    /// A move is preferred if any part prefers it.
    fn estimate_with_preferred(
        &self,
        puzzle: &P,
        state: &P::State,
        preferred: &mut Vec<P::Action>,
    ) -> Cost {
        let mut largest = 0;
        for (part, &scale) in self.parts.iter().zip(&self.scales) {
            let estimate = part.estimate_with_preferred(puzzle, state, preferred);
            largest = self.rescaled(estimate, scale).max(largest);
        }
        largest
    }

    /// Each part gives its own estimate.
    fn evaluate(&self, puzzle: &P, state: &P::State, evaluation: &mut Evaluation<P::Action>) {
        self.parts.iter().for_each(|part| part.evaluate(puzzle, state, evaluation));
        if self.parts.is_empty() {
            evaluation.add_estimate(0);
        }
    }

    fn refute(&self, puzzle: &P, states: &[&P::State], budgets: &[Cost], is_refuted: &mut [bool]) {
        self.parts.iter().for_each(|part| part.refute(puzzle, states, budgets, is_refuted));
    }

    fn toward_start(&self, puzzle: &P) -> Option<Box<dyn Heuristic<P>>> {
        let parts = self.parts.iter().filter_map(|part| part.toward_start(puzzle));
        Some(Box::new(Self::new(parts.collect())))
    }

    fn as_coset_table(&self) -> Option<&dyn Any> {
        if let [only] = &self.parts[..] { only.as_coset_table() } else { None }
    }

    fn distance_to_go(&self, puzzle: &P, state: &P::State) -> Option<u64> {
        self.parts.iter().filter_map(|part| part.distance_to_go(puzzle, state)).max()
    }

    /// Two states share a niche if they share one in every part that has niches.
    fn niche(&self, puzzle: &P, state: &P::State) -> Option<u64> {
        let niches = self.parts.iter().filter_map(|part| part.niche(puzzle, state));
        niches.reduce(|all, niche| stable_hash(&(all, niche)))
    }
}
