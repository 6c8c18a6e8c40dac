//! Means and their confidence intervals.

use statewalk_core::{
    Rng,
    rand::{RngExt, SeedableRng, distr::Uniform},
};

pub(super) const RESAMPLES: usize = 2000;
/// From so many values on, resampling takes long and gives what the normal distribution gives.
pub(super) const MANY: usize = 5000;

/// A mean, with its 95% confidence interval if it is of two values or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) interval: Option<(f64, f64)>,
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The values must be above 0.
pub(super) fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    mean(values.into_iter().map(f64::ln)).map(f64::exp)
}

/// The mean, with Efron's percentile bootstrap. The seed is fixed, so that a report repeats.
pub(super) fn estimate_mean(values: impl IntoIterator<Item = f64>) -> Option<Estimate> {
    let values: Vec<f64> = values.into_iter().collect();
    let value = mean(values.iter().copied())?;
    if values.iter().all(|&other| other == values[0]) {
        return Some(Estimate { value, interval: (values.len() > 1).then_some((value, value)) });
    }
    if values.len() >= MANY {
        let variance = mean(values.iter().map(|it| (it - value).powi(2)))?;
        let margin = 1.96 * (variance / values.len() as f64).sqrt();
        return Some(Estimate { value, interval: Some((value - margin, value + margin)) });
    }
    let mut rng = Rng::seed_from_u64(0);
    let place = Uniform::new(0, values.len() as u32).ok()?;
    let resample = |_| mean(values.iter().map(|_| values[rng.sample(place) as usize]));
    let mut means: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
    means.sort_by(f64::total_cmp);
    Some(Estimate { value, interval: Some((quantile(&means, 0.025), quantile(&means, 0.975))) })
}

/// Like [`estimate_mean`], for the geometric mean.
pub(super) fn estimate_geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<Estimate> {
    let Estimate { value, interval } = estimate_mean(values.into_iter().map(f64::ln))?;
    Some(Estimate {
        value: value.exp(),
        interval: interval.map(|(low, high)| (low.exp(), high.exp())),
    })
}

/// It may be infinite.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// Interpolates between neighbours, as R and NumPy do by default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Skewed, like search times.
    fn sample() -> impl Iterator<Item = f64> {
        (1..=40).map(|i| f64::from((i * 37 % 41_i32).pow(3) % 997 + 1))
    }

    #[track_caller]
    fn assert_near(estimate: Estimate, value: f64, (low, high): (f64, f64)) {
        assert!((estimate.value / value - 1.0).abs() < 1e-12, "{estimate:?}");
        // Three times the spread of a bound from 2,000 resamples. A 90% interval is 8% off.
        let tolerance = 0.045 * (high - low);
        let interval = estimate.interval.unwrap();
        assert!(
            (interval.0 - low).abs().max((interval.1 - high).abs()) < tolerance,
            "{estimate:?}"
        );
    }

    /// From `numpy.mean`, `scipy.stats.gmean`, and `scipy.stats.bootstrap` with the percentile
    /// method and a million resamples.
    #[test]
    fn estimates_agree_with_scipy() {
        assert_near(estimate_mean(sample()).unwrap(), 410.35, (310.4, 511.8));
        assert_near(estimate_geometric_mean(sample()).unwrap(), 190.8136161801595, (110.7, 313.3));
        assert!((geometric_mean([1.0, 4.0, 16.0]).unwrap() - 4.0).abs() < 1e-12);
    }

    #[test]
    fn the_interval_of_many_values_agrees_with_the_bootstrap() {
        let values = || std::iter::repeat_with(sample).flatten();
        let resampled = estimate_mean(values().take(MANY - 1)).unwrap().interval.unwrap();
        assert_near(estimate_mean(values().take(MANY)).unwrap(), 410.35, resampled);
    }

    #[test]
    fn quantiles_agree_with_numpy() {
        let sorted = [1.0, 2.0, 4.0, 8.0, 16.0];
        for (share, expected) in [(0.0, 1.0), (0.025, 1.1), (0.5, 4.0), (0.975, 15.2), (1.0, 16.0)]
        {
            assert!((quantile(&sorted, share) - expected).abs() < 1e-12, "{share}");
        }
    }

    #[test]
    fn an_interval_holds_the_true_mean_about_95_times_in_100() {
        let mut rng = Rng::seed_from_u64(1);
        let holds = |_: &i32| {
            let estimate = estimate_mean((0..40).map(|_| rng.random::<f64>())).unwrap();
            estimate.interval.is_some_and(|(low, high)| (low..high).contains(&0.5))
        };
        let held = (0..400).filter(holds).count();
        assert!((366..=392).contains(&held), "{held} of 400");
    }

    #[test]
    fn too_few_values_give_no_interval() {
        assert_eq!(estimate_mean([]), None);
        assert_eq!(estimate_mean([3.0]), Some(Estimate { value: 3.0, interval: None }));
    }
}
