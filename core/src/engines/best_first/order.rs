//! The priorities of best-first search.

use crate::Cost;

/// What is expanded first.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Order {
    /// The lowest cost so far plus weight times estimate, rounded down to keep priorities small.
    Weighted(f64),
    /// The same with whole factors on cost and estimate. Without reopening, rounding would add up
    /// along a path and break the bound.
    Ratio(Cost, Cost),
    Estimate,
    Distance,
}

impl Order {
    /// The ratio for `weight`, to three decimals.
    pub(in crate::engines) fn ratio(weight: f64) -> Self {
        let (mut on_cost, mut on_estimate) = (1000, (weight * 1000.0 + 1e-9) as Cost);
        for factor in [2, 2, 2, 5, 5, 5] {
            if on_estimate.is_multiple_of(factor) {
                (on_cost, on_estimate) = (on_cost / factor, on_estimate / factor);
            }
        }
        Self::Ratio(on_cost, on_estimate)
    }

    /// `cost` is in the units of `estimate`.
    #[inline(always)]
    pub(super) fn priority(self, cost: Cost, estimate: Cost, distance: u64) -> Cost {
        match self {
            Self::Weighted(1.0) => cost.saturating_add(estimate),
            Self::Weighted(weight) if weight < 1.0 => {
                // Rounding must not lift a bound above the estimate.
                cost.saturating_add(((estimate as f64 * weight) as Cost).min(estimate))
            }
            Self::Weighted(weight) => cost.saturating_add((estimate as f64 * weight) as Cost),
            Self::Ratio(on_cost, on_estimate) => {
                cost.saturating_mul(on_cost).saturating_add(estimate.saturating_mul(on_estimate))
            }
            Self::Estimate => estimate,
            Self::Distance => distance,
        }
    }
}
