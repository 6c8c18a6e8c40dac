//! The lower bound on the rest of a tour.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE, Properties, Stop,
    plugin::{HeuristicSpec, Setup, SetupError},
};

use crate::{
    Aim, Tour, Tsptw,
    cities::Time,
    routes::Routes,
    trees::{Cached, Trees},
    ways::{Poll, Ways},
};

/// Spanning trees with penalties and, once a search proves hard, routes that keep the windows. Admissible.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct BoundSpec {
    /// Whether to use the routes.
    routes: bool,
    /// Whether they wait until the search has earned them.
    grow: bool,
}

impl Default for BoundSpec {
    fn default() -> Self {
        Self { routes: true, grow: true }
    }
}

/// A search pays an eighth of a price for a table of its own, and 2 million nodes take about as long as
/// the routes of a middling instance.
const PRICE_OF_ROUTES: u64 = 16_000_000;

impl<const W: usize> HeuristicSpec<Tsptw<W>> for BoundSpec {
    type Heuristic = Bound<W>;

    fn build(&self, puzzle: &Tsptw<W>, setup: &Setup) -> Result<Bound<W>, SetupError> {
        let monitor = setup.monitor();
        let (mut bound, ways) = Bound::by_trees(puzzle, &|| monitor.poll())?;
        // The routes serve one instance, so they count against its time limit even if they do not wait.
        let price = if self.grow { PRICE_OF_ROUTES } else { 0 };
        if self.routes && setup.is_due("routes", price) {
            bound.routes = Routes::new(puzzle, &ways, &monitor)?;
        }
        Ok(bound)
    }
}

/// An admissible heuristic for one instance.
pub struct Bound<const W: usize> {
    trees: Trees<W>,
    routes: Option<Routes>,
    /// Each city's opening time and its quickest way on, from the last to open.
    openings: Vec<(usize, Time, Time)>,
}

impl<const W: usize> Bound<W> {
    /// The bound by spanning trees alone.
    pub fn new(puzzle: &Tsptw<W>) -> Self {
        Self::by_trees(puzzle, &|| Ok(())).expect("nothing stops it").0
    }

    fn by_trees(puzzle: &Tsptw<W>, poll: Poll) -> Result<(Self, Ways), Stop> {
        let ways = Ways::new(puzzle, poll)?;
        let (cities, all) = (&puzzle.cities, 0..puzzle.cities.count());
        let way_on =
            |from| all.clone().filter(|&to| to != from).map(|to| cities.travel(from, to)).min();
        let opening = |city| (city, cities.opens[city], way_on(city).unwrap_or(0));
        let mut openings: Vec<_> = all.clone().skip(1).map(opening).collect();
        openings.sort_by_key(|&(_, opens, _)| -opens);
        Ok((Self { trees: Trees::new(puzzle, &ways, poll)?, routes: None, openings }, ways))
    }

    /// The least travel time that is left, unless the tour cannot end in time.
    #[inline(always)]
    fn travel(&self, puzzle: &Tsptw<W>, tour: &Tour<W>, trees: &mut Cached<W>) -> Option<Time> {
        let spare = puzzle.cities.closes[0] - tour.time;
        let travel = match tour.left.len() {
            0 | 1 => puzzle.cities.travel(tour.city.into(), 0),
            _ => {
                let by_routes = self.routes.as_ref().map_or(0, |routes| routes.travel(tour));
                (by_routes <= spare)
                    .then(
                        #[inline(always)]
                        || trees.travel(tour),
                    )??
                    .max(by_routes)
                    .max(0)
            }
        };
        (travel <= spare).then_some(travel)
    }

    /// The earliest return. Once a city opens, all that open no earlier are still to be left.
    #[inline(always)]
    fn finish(&self, puzzle: &Tsptw<W>, tour: &Tour<W>, travel: Time) -> Time {
        let (mut finish, mut work) = (tour.time + travel, 0);
        for &(city, opens, way_on) in self.openings.iter().take_while(|it| it.1 > tour.time) {
            if tour.left.contains(city) {
                work += way_on;
                finish = finish.max(opens + work.max(puzzle.quickest[city][0]));
            }
        }
        finish
    }
}

impl<const W: usize> Heuristic<Tsptw<W>> for Bound<W> {
    fn estimate(&self, puzzle: &Tsptw<W>, tour: &Tour<W>) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(puzzle, &[tour], &mut estimate);
        estimate[0]
    }

    fn estimate_batch(&self, puzzle: &Tsptw<W>, tours: &[&Tour<W>], estimates: &mut [Cost]) {
        self.trees.with_cache(
            #[inline(always)]
            |trees| {
                for (tour, estimate) in tours.iter().zip(estimates) {
                    *estimate = match (self.travel(puzzle, tour, trees), puzzle.aim) {
                        (Some(travel), Aim::TravelTime) => travel as Cost,
                        (Some(travel), Aim::Makespan) => {
                            (self.finish(puzzle, tour, travel) - tour.time) as Cost
                        }
                        (None, _) => INFINITE,
                    };
                }
            },
        );
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batch_size(256)
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }
}
