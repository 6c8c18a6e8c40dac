//! A heuristic that lives outside the program, and sees states as rows of numbers.

use std::sync::Arc;

use super::{Notation, SetupError};
use crate::{Cost, Guarantee, Heuristic, INFINITE, Properties, estimate_of_value};

/// Rates batches of states.
pub trait Model: Send + Sync {
    /// What the values promise.
    fn guarantee(&self) -> Guarantee;

    /// For each row of `width` numbers, what the rest of a solution adds in the puzzle's own terms.
    fn values(&self, rows: Vec<i32>, width: usize) -> Vec<f64>;
}

/// The units in a whole cost of an estimate that is no bound, whose fractions then break ties.
const FINE_SCALE: Cost = 64;
/// A bound that is this much above a whole cost has only been moved there by floating point.
const NOISE: f64 = 1e-4;

/// The units of [`estimate_of`] that make one unit of cost.
pub fn scale_of(puzzle: &impl crate::Puzzle, guarantee: Guarantee) -> Cost {
    if guarantee.is_admissible() || puzzle.objective().is_some() { 1 } else { FINE_SCALE }
}

/// The estimate that the rest of a solution from `state` adds `value`. A bound stays a bound.
pub fn estimate_of<P: crate::Puzzle>(
    puzzle: &P,
    state: &P::State,
    value: f64,
    guarantee: Guarantee,
) -> Cost {
    if puzzle.objective().is_some() {
        return estimate_of_value(puzzle, state, value);
    }
    let units = match guarantee.is_admissible() {
        // Costs are whole, so the next whole number is a bound too.
        true => (value - NOISE).ceil(),
        false => (value * FINE_SCALE as f64).round(),
    };
    if value == f64::INFINITY { INFINITE } else { (units as Cost).min(INFINITE - 1) }
}

pub(super) struct Learned {
    model: Arc<dyn Model>,
    width: usize,
    scale: Cost,
}

impl Learned {
    pub(super) fn new(model: &Arc<dyn Model>, puzzle: &impl Notation) -> Result<Self, SetupError> {
        let mut numbers = Vec::new();
        puzzle.write_numbers(&puzzle.start(), &mut numbers);
        Self::with_width(model, numbers.len(), scale_of(puzzle, model.guarantee()))
    }

    fn with_width(model: &Arc<dyn Model>, width: usize, scale: Cost) -> Result<Self, SetupError> {
        if width == 0 {
            return Err(SetupError::Unfit("this puzzle lacks `Notation::write_numbers`".into()));
        }
        Ok(Self { model: model.clone(), width, scale })
    }
}

impl<P: Notation> Heuristic<P> for Learned {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(puzzle, &[state], &mut estimate);
        estimate[0]
    }

    #[inline(never)]
    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        let mut rows = Vec::with_capacity(states.len() * self.width);
        states.iter().for_each(|state| puzzle.write_numbers(state, &mut rows));
        let (values, guarantee) = (self.model.values(rows, self.width), self.model.guarantee());
        for ((state, value), estimate) in states.iter().zip(values).zip(estimates) {
            *estimate = estimate_of(puzzle, state, value, guarantee);
        }
    }

    fn properties(&self) -> Properties {
        Properties::default()
            .with_scale(self.scale)
            .with_batch_size(4096)
            .with_batches_preferred(true)
    }

    fn guarantee(&self) -> Guarantee {
        self.model.guarantee()
    }
}
