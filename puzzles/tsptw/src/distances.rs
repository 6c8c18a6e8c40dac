//! From coordinates to travel times.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A city's x and y.
pub(crate) type Place = [f64; 2];

/// How a Euclidean distance is rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub(crate) enum Distances {
    Exact,
    Nearest,
    Floor,
    Ceiling,
    Tenths,
    Dumas,
}

impl Distances {
    /// The matrix, row by row.
    pub(crate) fn between(self, places: &[Place]) -> Vec<f64> {
        let mut distances = matrix(places, |from, to| {
            let in_steps = |steps: f64| {
                let (distance, size) = (euclidean(from, to), from[0].abs() + from[1].abs());
                without_noise(distance * steps, (distance + size) * steps) / steps
            };
            match self {
                Self::Exact => in_steps(1.0),
                Self::Nearest => in_steps(2.0).round(),
                Self::Floor | Self::Dumas => in_steps(1.0).floor(),
                Self::Ceiling => in_steps(1.0).ceil(),
                Self::Tenths => (in_steps(10.0) * 10.0).floor() / 10.0,
            }
        });
        if self == Self::Dumas {
            shorten_by_detours(&mut distances, places.len());
        }
        distances
    }
}

pub(crate) fn matrix(places: &[Place], distance: impl Fn(Place, Place) -> f64) -> Vec<f64> {
    let pairs = places.iter().flat_map(|&from| places.iter().map(move |&to| (from, to)));
    pairs.map(|(from, to)| distance(from, to)).collect()
}

fn euclidean(from: Place, to: Place) -> f64 {
    let (x, y) = (from[0] - to[0], from[1] - to[1]);
    (x * x + y * y).sqrt()
}

/// The whole number that floating point has just missed in a sum of this `size`, as in 4.1 − 1.1.
fn without_noise(number: f64, size: f64) -> f64 {
    let whole = number.round();
    if (number - whole).abs() <= 4.0 * f64::EPSILON * size { whole } else { number }
}

/// Floyd and Warshall's method, which restores the triangle inequality.
fn shorten_by_detours(distances: &mut [f64], count: usize) {
    for via in 0..count {
        let onward = distances[via * count..][..count].to_vec();
        for row in distances.chunks_mut(count) {
            let first = row[via];
            row.iter_mut()
                .zip(&onward)
                .for_each(|(direct, rest)| *direct = direct.min(first + rest));
        }
    }
}

/// TSPLIB's pseudo-Euclidean distance, `ATT`.
pub(crate) fn pseudo_euclidean(from: Place, to: Place) -> f64 {
    let (x, y) = (from[0] - to[0], from[1] - to[1]);
    ((x * x + y * y) / 10.0).sqrt().ceil()
}

/// TSPLIB's `GEO`: kilometres between latitudes and longitudes that are written DDD.MM.
#[expect(clippy::approx_constant, reason = "the published optima rest on this π")]
pub(crate) fn geographical(from: Place, to: Place) -> f64 {
    const PI: f64 = 3.141592;
    const EARTH_RADIUS: f64 = 6378.388;
    let radians = |angle: f64| PI * (angle.trunc() + 5.0 * angle.fract() / 3.0) / 180.0;
    let (from, to) = (from.map(radians), to.map(radians));
    let [across, apart, together] =
        [from[1] - to[1], from[0] - to[0], from[0] + to[0]].map(libm::cos);
    let cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    (EARTH_RADIUS * libm::acos(cosine.clamp(-1.0, 1.0)) + 1.0).floor()
}

/// Adds each city's time of service to every way out of it.
pub(crate) fn add_services(travel: &mut [f64], services: &[f64]) {
    for (row, service) in travel.chunks_mut(services.len()).zip(services) {
        for time in row {
            // A sum of short decimals stays one, so that the instance keeps an exact unit.
            let millionths = (*time + service) * 1e6;
            let is_short = |number: f64| (number * 1e6).round() / 1e6 == number;
            *time = match is_short(*time) && is_short(*service) {
                true => millionths.round() / 1e6,
                false => *time + service,
            };
        }
    }
}
