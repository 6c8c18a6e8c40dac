//! A small neural network: the share of each stake that a position will win.

use std::fmt;

use super::features::{FEATURES, Features, STAKES};

/// The units of the hidden layer.
pub(super) const HIDDEN: usize = 16;
/// The places of the rows that follow those of the features.
pub(super) const BIASES: usize = FEATURES;
pub(super) const FIRST_STAKE: usize = BIASES + 1;

/// A number for each hidden unit.
pub(super) type Row = [f32; HIDDEN];
/// A row for each feature, the biases, and a row for each stake.
pub(super) type Rows = [Row; FIRST_STAKE + STAKES];

/// The weights. Sums are taken in a fixed order, so every machine gets the same result.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Network {
    pub(super) rows: Rows,
}

/// The form of weights.txt.
impl fmt::Display for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = |row: &Row| row.map(|weight| format!("{weight:.5}")).join(" ");
        self.rows.iter().try_for_each(|row| writeln!(formatter, "{}", line(row)))
    }
}

impl Network {
    pub(super) fn read(text: &str) -> Self {
        let mut weights = text.split_whitespace().map(|weight| weight.parse().ok());
        let mut next =
            |_| weights.next().flatten().expect("weights.txt has a number for each weight");
        Self { rows: std::array::from_fn(|_| std::array::from_fn(&mut next)) }
    }

    /// The hidden layer.
    #[inline(always)]
    pub(super) fn hidden(&self, features: &Features) -> Row {
        // Two sums, so that an addition need not wait for the one before.
        let (mut even, mut odd) = (self.rows[BIASES], [0.0; HIDDEN]);
        for pair in 0..FEATURES / 2 {
            add_scaled(&mut even, &self.rows[2 * pair], features.inputs[2 * pair]);
            add_scaled(&mut odd, &self.rows[2 * pair + 1], features.inputs[2 * pair + 1]);
        }
        add_scaled(&mut even, &odd, 1.0);
        for sum in &mut even {
            *sum = if *sum > 0.0 { *sum } else { 0.0 };
        }
        even
    }

    /// What each hidden unit adds to the score.
    #[inline(always)]
    pub(super) fn gains(&self, features: &Features) -> Row {
        let mut gains = [0.0; HIDDEN];
        for stake in 0..STAKES {
            add_scaled(&mut gains, &self.rows[FIRST_STAKE + stake], features.stakes[stake]);
        }
        gains
    }

    /// The score that is to come.
    #[inline(always)]
    pub(super) fn score(&self, features: &Features) -> f32 {
        let (mut parts, gains) = (self.hidden(features), self.gains(features));
        for unit in 0..HIDDEN {
            parts[unit] *= gains[unit];
        }
        // Otherwise the compiler cuts the vectors above into pieces that suit this sum.
        let parts = std::hint::black_box(parts);
        let quarter =
            |lane: usize| (parts[lane] + parts[lane + 8]) + (parts[lane + 4] + parts[lane + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}

/// Adds `factor` times `row` to `sums`.
#[inline(always)]
pub(super) fn add_scaled(sums: &mut Row, row: &Row, factor: f32) {
    for unit in 0..HIDDEN {
        sums[unit] += factor * row[unit];
    }
}
