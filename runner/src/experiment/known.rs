//! Known optima, which are only as exact as they were written.

use serde_json::{Map, Number, Value};

/// The field in which a puzzle passes on an optimum that its input states.
const STATED_OPTIMUM: &str = "stated_optimum";
/// The field in which it says how far from the truth that may be.
const STATED_TOLERANCE: &str = "stated_tolerance";

#[derive(Clone)]
pub(super) struct Known {
    pub(super) number: Number,
    /// How far the true value may be from it. A whole-number cost is exact all the same.
    pub(super) tolerance: f64,
}

impl Known {
    /// `number`, which a file has as `text`.
    pub(super) fn listed(number: Number, text: &str) -> Self {
        Self { number, tolerance: rounding(text) }
    }

    /// The optimum that an instance's `details` state.
    pub(super) fn stated(details: &Map<String, Value>) -> Option<Self> {
        let number = details.get(STATED_OPTIMUM)?.as_number()?.clone();
        let tolerance = stated_tolerance(details).unwrap_or_else(|| rounding(&number.to_string()));
        Some(Self { number, tolerance })
    }
}

/// The tolerance of a `number` whose plan does not say how, or in which file, it was written.
pub(super) fn widest_tolerance(number: &Number, details: &Map<String, Value>) -> f64 {
    rounding(&number.to_string()) + stated_tolerance(details).unwrap_or(0.0)
}

fn stated_tolerance(details: &Map<String, Value>) -> Option<f64> {
    details.get(STATED_TOLERANCE)?.as_f64()
}

/// Half a unit of the last digit. Zeros at the end of a fraction may be padding, and do not count.
fn rounding(text: &str) -> f64 {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, it)| it.trim_end_matches('0').len());
    0.5 * 10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_as_exact_as_its_last_digit() {
        let cases =
            [("1014", 0.5), ("1014.0", 0.5), ("-7.25", 0.005), ("1.2e3", 50.0), ("15E-3", 0.0005)];
        for (text, expected) in cases {
            assert!((super::rounding(text) / expected - 1.0).abs() < 1e-9, "{text}");
        }
    }
}
