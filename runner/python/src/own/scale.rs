//! The units in which a search counts a user's costs.
//!
//! Nobody knows the costs before the search meets them. So it begins with whole numbers, and starts
//! again whenever a cost shows that the units do not suit it.

/// No amount is counted as more units. A larger cost is cut to this, which keeps every bound true.
const MOST_UNITS: f64 = 1e18;
/// The same while all amounts are whole.
pub(super) const MOST_WHOLE: i64 = 2_000_000_000_000_000_000;
/// The units in a typical cost. Rounding then takes less than floating point does from a long sum,
/// and a total still has room for many thousands of moves.
const UNITS_PER_COST: f64 = 5e14;
/// The units in a whole solution, or in a bound on its score.
const UNITS_PER_TOTAL: f64 = 1e17;
/// A power of ten beyond this is not far from overflow.
const MOST_DECIMALS: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scale {
    Whole,
    /// All amounts so far have at most so many decimals.
    Exact(i32),
    /// Amounts are rounded to so many decimals.
    Rounded(i32),
    /// The same, where the decimals suit a total that an earlier attempt has found.
    Final(i32),
}

fn decimals_for(size: f64, units: f64) -> i32 {
    (units / size.abs()).log10().floor().min(MOST_DECIMALS) as i32
}

impl Scale {
    pub(super) fn for_total(size: f64) -> Self {
        Self::Final(decimals_for(size, UNITS_PER_TOTAL))
    }

    /// One on which `amount` is counted in full.
    pub(super) fn holding(amount: f64) -> Self {
        Self::Rounded(decimals_for(amount, UNITS_PER_COST))
    }

    /// The same, which no smaller amount makes finer again.
    pub(super) fn holding_for_good(amount: f64) -> Self {
        Self::Final(Self::holding(amount).decimals())
    }

    pub(super) fn decimals(self) -> i32 {
        match self {
            Self::Whole => 0,
            Self::Exact(decimals) | Self::Rounded(decimals) | Self::Final(decimals) => decimals,
        }
    }

    pub(super) fn units_per_one(self) -> f64 {
        format!("1e{}", self.decimals()).parse().expect("it is a number")
    }

    /// The scale to try when totals have overflowed this one.
    pub(super) fn coarser(self) -> Option<Self> {
        let is_open = matches!(self, Self::Exact(0..) | Self::Rounded(0..));
        is_open.then(|| Self::Rounded(self.decimals() - 4))
    }
}

/// One attempt's scale, and what it takes to choose the next.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    pub(super) scale: Scale,
    pub(super) units_per_one: f64,
    /// The user's `decimals`, which are tried first.
    preferred: i32,
}

impl Ruler {
    pub(super) fn new(scale: Scale, preferred: i32) -> Self {
        Self { scale, units_per_one: scale.units_per_one(), preferred }
    }

    /// The largest amount that is counted in full.
    pub(super) fn most(self) -> f64 {
        if self.scale == Scale::Whole { MOST_WHOLE as f64 } else { MOST_UNITS / self.units_per_one }
    }

    /// The scale that `amount` calls for, unless this one will do. In a search for a score,
    /// `to_come` is the largest bound on it so far.
    pub(super) fn for_amount(self, amount: f64, to_come: Option<f64>) -> Option<Scale> {
        let (units, fits) = (amount * self.units_per_one, amount.abs() <= self.most());
        let is_exact = || (units - units.round()).abs() <= 2.0 * f64::EPSILON * units.abs();
        let suited = || match to_come {
            Some(to_come) => decimals_for(to_come.max(amount.abs()), UNITS_PER_TOTAL),
            None => decimals_for(amount, UNITS_PER_COST),
        };
        match self.scale {
            Scale::Whole if amount.fract() == 0.0 => None,
            Scale::Whole => {
                let preferred = Self::new(Scale::Exact(self.preferred), self.preferred);
                Some(match amount.abs() <= preferred.most() {
                    true => preferred.for_amount(amount, to_come).unwrap_or(preferred.scale),
                    false => Scale::Rounded(suited()),
                })
            }
            Scale::Exact(decimals) if fits && !is_exact() => {
                Some(Scale::Rounded(suited().max(decimals)))
            }
            Scale::Rounded(decimals) if !fits && decimals > self.preferred => {
                Some(Scale::Rounded(suited().max(self.preferred)))
            }
            _ => None,
        }
    }

    /// The scale that a bound on the score calls for, since that cannot be cut.
    pub(super) fn for_bound(self, bound: f64) -> Option<Scale> {
        let is_too_large = bound.is_finite() && bound.abs() > self.most();
        (is_too_large && !matches!(self.scale, Scale::Final(_)))
            .then(|| Scale::Rounded(decimals_for(bound, UNITS_PER_TOTAL)))
    }
}
