//! Inputs without correlation, on which gradient descent converges far sooner.
//!
//! Most counts fall together as the board empties. What tells rival positions apart is the little
//! by which they do not.

use std::array::from_fn;

use super::{
    features::{FEATURES, Features},
    network::{BIASES, Network, add_scaled},
};

/// Cholesky whitening: inputs are `means + factor × white inputs`.
pub(super) struct Whitening {
    means: [f32; FEATURES],
    /// The lower triangular factor of the covariance.
    factor: [[f32; FEATURES]; FEATURES],
}

impl Whitening {
    /// Added to each variance, so that an input which seldom varies is not blown up.
    const RIDGE: f64 = 0.05;

    pub(super) fn of(sample: &[Features]) -> Self {
        let mean = |term: &dyn Fn(&[f32; FEATURES]) -> f32| {
            sample.iter().map(|it| f64::from(term(&it.inputs))).sum::<f64>() / sample.len() as f64
        };
        let means: [f32; FEATURES] = from_fn(|row| mean(&|inputs| inputs[row]) as f32);
        let mut factor = [[0.0; FEATURES]; FEATURES];
        for row in 0..FEATURES {
            for column in 0..=row {
                let covariance = mean(&|it| (it[row] - means[row]) * (it[column] - means[column]));
                let explained: f64 = (0..column).map(|k| factor[row][k] * factor[column][k]).sum();
                factor[row][column] = if column == row {
                    (covariance + Self::RIDGE - explained).sqrt()
                } else {
                    (covariance - explained) / factor[column][column]
                };
            }
        }
        Self { means, factor: factor.map(|row| row.map(|entry| entry as f32)) }
    }

    pub(super) fn whiten(&self, mut features: Features) -> Features {
        let inputs = &mut features.inputs;
        for (row, factors) in self.factor.iter().enumerate() {
            let explained: f32 = (0..row).map(|column| factors[column] * inputs[column]).sum();
            inputs[row] = (inputs[row] - self.means[row] - explained) / factors[row];
        }
        features
    }

    /// The network that makes of plain inputs what `white` makes of white ones.
    pub(super) fn for_plain_inputs(&self, white: &Network) -> Network {
        let mut rows = white.rows;
        for row in (0..FEATURES).rev() {
            let weights = rows[row].map(|weight| weight / self.factor[row][row]);
            rows[row] = weights;
            add_scaled(&mut rows[BIASES], &weights, -self.means[row]);
            for (earlier, factor) in rows[..row].iter_mut().zip(self.factor[row]) {
                add_scaled(earlier, &weights, -factor);
            }
        }
        Network { rows }
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        Rng,
        rand::{RngExt, SeedableRng},
    };

    use super::*;

    #[test]
    fn the_network_for_plain_inputs_scores_as_the_white_one() {
        let rng = &mut Rng::seed_from_u64(1);
        let correlated = |_| {
            let common = rng.random_range(0.0..9.0);
            Features { inputs: from_fn(|_| common + rng.random_range(0.0..2.0)), stakes: [1.0; 4] }
        };
        let sample = Vec::from_iter((0..200).map(correlated));
        let whitening = Whitening::of(&sample);
        let white = Network { rows: from_fn(|_| from_fn(|_| rng.random_range(-1.0..1.0))) };
        let plain = whitening.for_plain_inputs(&white);
        for features in sample {
            let expected = white.score(&whitening.whiten(features));
            assert!((plain.score(&features) - expected).abs() < 0.01);
        }
    }
}
