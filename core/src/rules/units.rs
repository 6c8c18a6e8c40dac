//! The whole units in which engines count real values.

use super::{Objective, Puzzle};

/// Totals that differ by less than this share of their size count as equal. Adding the same
/// floating-point numbers in another order can move a total that far.
pub(crate) const TOLERANCE: f64 = 1e-13;

/// By how much a total may pass `limit` and still count as equal to it. Whole numbers never do.
pub(crate) fn tolerance_of(limit: f64) -> f64 {
    (TOLERANCE * limit.abs()).min(0.25)
}

/// Turns values into numbers of which less is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Units {
    /// Negative for a score.
    pub(super) per_value: f64,
}

impl Units {
    /// Three such numbers add up without overflow.
    pub(super) const MOST: f64 = 2e18;

    #[inline(always)]
    pub(super) fn of<P: Puzzle + ?Sized>(puzzle: &P) -> Self {
        let per_value = puzzle.objective().map_or(1.0, |objective| {
            let size = objective.units_per_one();
            if objective.maximises() { -size } else { size }
        });
        Self { per_value }
    }

    /// The whole units in `value`. Floating point may have moved it to just below the unit that
    /// was meant, as in 0.7 − 0.4, and then that unit counts.
    #[inline(always)]
    pub(super) fn at_most(self, value: f64) -> f64 {
        let units = value * self.per_value;
        let (above, noise) = (units.ceil(), (units.abs() * (TOLERANCE / 2.0)).min(0.25));
        if above - units <= noise { above } else { units.floor() }
    }

    /// The part of a unit that [`at_most`](Self::at_most) leaves out, beyond the last bits of `value`.
    pub(super) fn remainder(self, value: f64) -> f64 {
        let units = value * self.per_value;
        let remainder = units - self.at_most(value);
        if remainder.abs() <= 2.0 * f64::EPSILON * units.abs() { 0.0 } else { remainder }
    }
}
