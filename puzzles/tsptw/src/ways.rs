//! Which ways between cities a tour can take, and until when.

use statewalk_core::Stop;

use crate::{Tsptw, cities::Time};

/// Checks the limits, which preparing a large instance must do too.
pub(crate) type Poll<'a> = &'a dyn Fn() -> Result<(), Stop>;

/// What the windows say of every whole tour.
pub(crate) struct Ways {
    /// For each city, the earliest time to leave it.
    pub(crate) earliest: Vec<Time>,
    /// For each two cities, the last time to leave the first for the second, if there is one.
    latest: Vec<Vec<Option<Time>>>,
}

impl Ways {
    pub(crate) fn new<const W: usize>(puzzle: &Tsptw<W>, poll: Poll) -> Result<Self, Stop> {
        let (cities, quickest, all) = (&puzzle.cities, &puzzle.quickest, 0..puzzle.cities.count());
        let earliest = |city: usize| cities.opens[city].max(cities.opens[0] + quickest[0][city]);
        let earliest: Vec<Time> = all.clone().map(earliest).collect();
        let latest = |from: usize, to: usize| {
            let travel = cities.travel(from, to);
            let mut arrival = cities.closes[to].min(cities.closes[0] - quickest[to][0]);
            let departure = cities.closes[from].min(arrival - travel);
            // A city that cannot come before this way must come after it.
            for other in all.clone().skip(1).filter(|&other| other != from && other != to) {
                if from == 0 || earliest[other] + quickest[other][from] > departure {
                    (to != 0).then_some(())?;
                    arrival = arrival.min(cities.closes[other] - quickest[to][other]);
                }
            }
            let is_open = from != to && earliest[to].max(earliest[from] + travel) <= arrival;
            is_open.then(|| departure.min(arrival - travel))
        };
        let row = |from| poll().map(|()| all.clone().map(|to| latest(from, to)).collect());
        let latest = all.clone().map(row).collect::<Result<_, _>>()?;
        Ok(Self { earliest, latest })
    }

    pub(crate) fn latest(&self, from: usize, to: usize) -> Option<Time> {
        self.latest[from][to]
    }
}
