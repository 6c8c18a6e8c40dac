//! From costs back to values, and what a solution is worth without rounding.

use super::{
    Cost, INFINITE, Objective, Puzzle,
    objective::{potential, to_come},
    outlined,
    units::{TOLERANCE, Units, tolerance_of},
};

/// What the cost of a solution says of its value, for one instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Valuation {
    units: Units,
    /// The units that a solution of no cost would have.
    origin: i64,
    is_own: bool,
}

impl Valuation {
    /// That of a puzzle without an objective.
    pub(crate) const COSTS: Self =
        Self { units: Units { per_value: 1.0 }, origin: 0, is_own: false };

    pub(crate) fn of<P: Puzzle>(puzzle: &P, start: &P::State) -> Self {
        let is_own = puzzle.objective().is_some();
        Self { units: Units::of(puzzle), origin: potential(puzzle, start), is_own }
    }

    /// Why the start has no place on the scale.
    pub(crate) fn fault<P: Puzzle>(puzzle: &P) -> Option<String> {
        puzzle.objective()?;
        let value = to_come(puzzle, &puzzle.start());
        let units = Units::of(puzzle).at_most(value);
        let cause = || format!("{value} is to come at the start: that is not a number in range");
        (units.is_nan() || units.abs() >= Units::MOST).then(cause)
    }

    pub(crate) fn maximises(self) -> bool {
        self.units.per_value < 0.0
    }

    /// Whether a unit is no more than the last bits of what is to come at the start.
    pub(crate) fn is_as_fine_as_floats(self) -> bool {
        self.origin.unsigned_abs() >= 1 << 49
    }

    /// The best value that a solution of this cost can have, if the puzzle has an objective.
    pub(crate) fn value(self, cost: Cost) -> Option<f64> {
        let units = i128::from(self.origin) + i128::from(cost);
        // Adding zero turns −0 into 0.
        (self.is_own && cost != INFINITE).then(|| units as f64 / self.units.per_value + 0.0)
    }

    /// The least cost at which every solution is worse than `value`.
    pub(crate) fn cost_past(self, value: f64) -> Cost {
        let Units { per_value } = self.units;
        let units = (value * per_value + tolerance_of(value) * per_value.abs()).floor();
        let cost = (units as i128).saturating_sub(self.origin.into());
        cost.saturating_add(1).clamp(0, INFINITE.into()) as Cost
    }

    /// By how much two costs can differ if their values differ by at most `difference`.
    #[cfg_attr(not(feature = "analysis"), expect(dead_code))]
    pub(crate) fn cost_of_difference(self, difference: f64) -> Cost {
        ((difference + tolerance_of(difference)) * self.units.per_value.abs()) as Cost
    }

    /// What `solution` is worth, if the puzzle has an objective, or why the unrounded numbers deny it.
    #[inline(never)]
    pub(crate) fn total<P: Puzzle>(
        self,
        puzzle: &P,
        solution: &[P::Action],
    ) -> Result<Option<Total>, String> {
        let Some(objective) = puzzle.objective() else { return Ok(None) };
        let mut total = Total { valuation: self, whole: 0, remainder: 0.0, size: 0.0 };
        if let Some(value) = objective.unrounded_total(solution) {
            total.add(value?);
            return Ok(Some(total));
        }
        let mut state = puzzle.start();
        for &action in solution {
            total.add(objective.value(&state, action));
            outlined::apply(puzzle, &mut state, action);
        }
        total.add(objective.bonus(&state));
        Ok(Some(total))
    }
}

/// A sum of values. Whole units are added apart, so that 0.1 + 0.2 is 0.3.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Total {
    valuation: Valuation,
    whole: i128,
    remainder: f64,
    /// The units in all the values, whatever their signs.
    size: f64,
}

impl Total {
    fn add(&mut self, value: f64) {
        let units = self.valuation.units;
        self.whole += units.at_most(value) as i128;
        self.remainder += units.remainder(value);
        self.size += (value * units.per_value).abs();
    }

    pub(crate) fn value(self) -> f64 {
        (self.whole as f64 + self.remainder) / self.valuation.units.per_value + 0.0
    }

    pub(crate) fn is_better_than(self, other: Self) -> bool {
        (self.whole - other.whole) as f64 + (self.remainder - other.remainder) < 0.0
    }

    /// Whether it is worse than a limit on the value.
    pub(crate) fn misses(self, limit: f64) -> bool {
        (self.value() - limit) * self.valuation.units.per_value.signum() > tolerance_of(limit)
    }

    /// Whether it is as good as a `bound` on the cost allows.
    pub(crate) fn meets(self, bound: Cost) -> bool {
        self.units_above(bound) <= TOLERANCE * self.size
    }

    /// Whether it is better than a `bound` on the cost allows.
    pub(crate) fn breaks(self, bound: Cost) -> bool {
        self.units_above(bound) < -TOLERANCE * self.size
    }

    fn units_above(self, cost: Cost) -> f64 {
        (self.whole - i128::from(self.valuation.origin) - i128::from(cost)) as f64 + self.remainder
    }
}
