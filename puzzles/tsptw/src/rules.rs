//! Tours, and what they are worth.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statewalk_core::{Objective, Puzzle, Resources, State, plugin::Notation, simd::BitSet};

use crate::{Cities, cities::Time};

/// What is minimised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aim {
    /// The sum of the travel times, without waiting.
    #[default]
    TravelTime,
    /// The time of the return to the depot.
    Makespan,
}

/// How far a tour has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tour<const W: usize> {
    /// The cities yet to enter. The depot is the last of them.
    pub(crate) left: BitSet<W>,
    pub(crate) city: u8,
    /// When it can leave.
    pub(crate) time: Time,
}

impl<const W: usize> State for Tour<W> {}

/// One instance, of at most `64 × W` cities.
#[derive(Clone, Debug)]
pub struct Tsptw<const W: usize> {
    pub(crate) cities: Cities,
    pub(crate) aim: Aim,
    pub(crate) quickest: Vec<Vec<Time>>,
    /// For each city, the last time to leave it for each other, from the most urgent on.
    deadlines: Vec<Vec<(Time, u8)>>,
}

impl<const W: usize> Tsptw<W> {
    /// The rules for `cities`, if they fit.
    pub fn new(cities: &Cities, aim: Aim) -> Option<Self> {
        let quickest = (cities.count() <= 64 * W).then(|| cities.quickest())?;
        let deadlines = |ways: &Vec<Time>| {
            let last = ways.iter().zip(&cities.closes).map(|(way, closes)| closes - way);
            let mut deadlines: Vec<_> = last.zip(0..=u8::MAX).collect();
            deadlines.sort_unstable();
            deadlines
        };
        let deadlines = quickest.iter().map(deadlines).collect();
        Some(Self { cities: cities.clone(), aim, quickest, deadlines })
    }

    #[inline(always)]
    pub(crate) fn arrival(&self, tour: &Tour<W>, city: usize) -> Time {
        tour.time + self.cities.travel(tour.city.into(), city)
    }
}

impl<const W: usize> Puzzle for Tsptw<W> {
    type State = Tour<W>;
    /// The next city.
    type Action = u8;

    fn start(&self) -> Tour<W> {
        Tour { left: (0..self.cities.count()).collect(), city: 0, time: self.cities.opens[0] }
    }

    #[inline(always)]
    fn is_goal(&self, tour: &Tour<W>) -> bool {
        !tour.left.contains(0)
    }

    #[inline(always)]
    fn actions(&self, tour: &Tour<W>) -> impl Iterator<Item = u8> {
        let mut next = tour.left;
        next.0[0] &= !u64::from(next.len() > 1);
        let in_time =
            next.iter().filter(|&city| self.arrival(tour, city) <= self.cities.closes[city]);
        in_time.map(|city| city as u8)
    }

    #[inline(always)]
    fn apply(&self, tour: &mut Tour<W>, city: u8) {
        let place = usize::from(city);
        tour.time = self.arrival(tour, place).max(self.cities.opens[place]);
        tour.left.0[place / 64 % W] &= !(1 << (place % 64));
        tour.city = city;
    }

    /// Some city can no longer be reached in time.
    #[inline(always)]
    fn is_dead_end(&self, tour: &Tour<W>) -> bool {
        let mut missed =
            self.deadlines[usize::from(tour.city)].iter().take_while(|it| it.0 < tour.time);
        missed.any(|&(_, city)| tour.left.contains(city.into()))
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    #[inline(always)]
    fn progress(&self, tour: &Tour<W>) -> Option<u64> {
        Some((self.cities.count() - tour.left.len()) as u64)
    }

    fn objective(&self) -> Option<&impl Objective<Tour<W>, u8>> {
        Some(self)
    }

    fn resources(&self) -> Option<&impl Resources<Tour<W>>> {
        Some(self)
    }
}

/// A makespan is paid at the end. Paid move by move, waiting would make an earlier tour's rest worse.
impl<const W: usize> Objective<Tour<W>, u8> for Tsptw<W> {
    #[inline(always)]
    fn value(&self, tour: &Tour<W>, city: u8) -> f64 {
        match self.aim {
            Aim::TravelTime => {
                self.cities.travel(tour.city.into(), city.into()) as f64 / self.cities.unit
            }
            Aim::Makespan => 0.0,
        }
    }

    #[inline(always)]
    fn bonus(&self, tour: &Tour<W>) -> f64 {
        self.best_to_come(tour)
    }

    #[inline(always)]
    fn best_to_come(&self, tour: &Tour<W>) -> f64 {
        if self.aim == Aim::Makespan { tour.time as f64 / self.cities.unit } else { 0.0 }
    }

    #[inline(always)]
    fn units_per_one(&self) -> f64 {
        self.cities.unit
    }

    fn unrounded_total(&self, tour: &[u8]) -> Option<Result<f64, String>> {
        let total = |[travel, end]: [f64; 2]| if self.aim == Aim::Makespan { end } else { travel };
        self.cities.is_rounded.then(|| self.cities.given.follow(tour).map(total))
    }
}

impl<const W: usize> Resources<Tour<W>> for Tsptw<W> {
    type Key = (BitSet<W>, u8);
    type Spent = [Time; 1];

    #[inline(always)]
    fn key(&self, tour: &Tour<W>) -> Self::Key {
        (tour.left, tour.city)
    }

    #[inline(always)]
    fn spent(&self, tour: &Tour<W>) -> [Time; 1] {
        [tour.time]
    }
}

impl<const W: usize> Notation for Tsptw<W> {
    fn write_numbers(&self, tour: &Tour<W>, numbers: &mut Vec<i32>) {
        numbers.extend((0..self.cities.count()).map(|city| i32::from(tour.left.contains(city))));
        numbers.extend([tour.city.into(), (tour.time as f64 / self.cities.unit) as i32]);
    }

    /// Published tours may name the depot at either end, or at neither.
    fn read_answer(&self, line: &str) -> Result<Vec<u8>, String> {
        let mut cities: Vec<u8> = statewalk_input::numbers(line)?;
        if cities.first() == Some(&0) {
            cities.remove(0);
        }
        if cities.len() + 1 == self.cities.count() && !cities.contains(&0) {
            cities.push(0);
        }
        Ok(cities)
    }
}
