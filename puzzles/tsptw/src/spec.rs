//! The `[puzzle]` table, and random instances.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, PuzzleSpec},
    rand::{RngExt, seq::SliceRandom},
};
use statewalk_input::{Reading, counted};

use crate::{Aim, Cities, MAX_CITIES, Tsptw, distances::Distances, read::read};

/// The travelling salesman with time windows: leave city 0, enter each other within its window, and return.
///
/// Input: a matrix of travel times and then the windows, a table of customers by coordinates, or a TSPLIB file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TsptwSpec {
    /// What is minimised.
    objective: Aim,
    /// How distances between coordinates are rounded. It is needed where that matters and the file does not say.
    distances: Option<Distances>,
    /// The cities for `generate`, with the depot.
    #[schemars(range(min = 2, max = MAX_CITIES))]
    cities: usize,
    /// The widest window for `generate`, whose cities lie in a square of side 100.
    #[schemars(range(max = 1_000_000))]
    window: u32,
}

impl Default for TsptwSpec {
    fn default() -> Self {
        Self { objective: Aim::default(), distances: None, cities: 20, window: 400 }
    }
}

/// Windows are laid round the arrivals of a random tour, so that there is a solution.
fn random(count: usize, window: u32, rng: &mut Rng) -> Option<Cities> {
    let places: Vec<[i32; 2]> =
        (0..count).map(|_| [(); 2].map(|()| rng.random_range(0..=100))).collect();
    let hundredths = |from: usize, to: usize| {
        let [x, y] = [0, 1].map(|axis| places[from][axis] - places[to][axis]);
        (f64::from(x * x + y * y).sqrt() * 100.0).round()
    };
    let mut order = Vec::from_iter(1..count);
    order.shuffle(rng);
    let (mut windows, mut time, mut here) = (vec![(0.0, 0.0); count], 0.0, 0);
    for city in order.into_iter().chain([0]) {
        time += hundredths(std::mem::replace(&mut here, city), city);
        let [before, after] = [(); 2].map(|()| f64::from(rng.random_range(0..=window / 2)));
        windows[city] = (((time / 100.0).floor() - before).max(0.0), (time / 100.0).ceil() + after);
    }
    windows[0].0 = 0.0;
    let travel = (0..count * count).map(|place| hundredths(place / count, place % count) / 100.0);
    Cities::new(&Vec::from_iter(travel), &windows).ok()
}

impl PuzzleSpec for TsptwSpec {
    const KIND: &'static str = "tsptw";
    const BOUND: &'static str = "bound";
    type Instance = Cities;
    type Puzzles = (Tsptw<1>, Tsptw<4>);

    fn read(&self, text: &str) -> Result<Reading<Cities>, InputError> {
        Ok(read(text, self.distances))
    }

    fn build(&self, cities: &Cities) -> AnyPuzzle {
        (Tsptw::<1>::new(cities, self.objective).map(AnyPuzzle::drawn))
            .or_else(|| Tsptw::<4>::new(cities, self.objective).map(AnyPuzzle::drawn))
            .expect("the size was checked")
    }

    fn describe(&self, all: &[&Cities]) -> String {
        let counts = all.iter().map(|cities| cities.count());
        let (least, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let least = if least < most { format!("{least} to ") } else { String::new() };
        format!("{}, {least}{most} cities", counted(all.len(), "instance"))
    }

    fn details(&self, cities: &Cities) -> Details {
        let mut details = Details::default();
        details.fields.push(("size", format!("{} cities", cities.count()).into()));
        details.hint = (cities.given.least_huge)
            .map(|time| format!("travel times of {time:e} and more were read as missing roads"));
        details
    }

    fn write(&self, cities: &Cities) -> Option<String> {
        Some(cities.to_string())
    }

    fn generate(&self, rng: &mut Rng) -> Option<Cities> {
        random(self.cities, self.window, rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Cities> {
        random(rng.random_range(2..=8u32) as usize, rng.random_range(0..=600), rng)
    }
}
