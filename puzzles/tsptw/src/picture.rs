//! A tour against its time windows, with a row for each stop and time running to the right.

use statewalk_core::{
    Puzzle,
    plugin::{Cell, Description, Draw, Picture, rounded},
};

use crate::{Tour, Tsptw, cities::Time};

/// So many fit a terminal.
const MAX_COLUMNS: usize = 70;
const COLUMNS_PER_TICK: usize = 10;

/// When a tour leaves for a city, arrives there, and is let in.
type Leg = [Time; 3];

/// Equal stretches of time, one for each column.
struct Timeline {
    start: f64,
    stretch: f64,
    columns: usize,
}

impl Timeline {
    /// It holds both times, and its ticks are round numbers.
    fn new(first: f64, last: f64) -> Self {
        let length = if last > first { last - first } else { 1.0 };
        let mut power = 10_f64.powf((length / MAX_COLUMNS as f64).log10().floor());
        loop {
            for stretch in [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].map(|it| it * power) {
                let tick = stretch * COLUMNS_PER_TICK as f64;
                let start = (first / tick).floor() * tick;
                let columns = ((first - start + length) / stretch) as usize + 1;
                if columns <= MAX_COLUMNS {
                    return Self { start, stretch, columns };
                }
            }
            power *= 10.0;
        }
    }

    fn column(&self, time: f64) -> usize {
        ((time - self.start) / self.stretch) as usize
    }

    fn headings(&self) -> Vec<String> {
        let heading = |column: usize| match column % COLUMNS_PER_TICK {
            0 => rounded(self.start + column as f64 * self.stretch).to_string(),
            _ => String::new(),
        };
        (0..self.columns).map(heading).collect()
    }
}

fn name(city: u8) -> String {
    if city == 0 { "the depot".to_owned() } else { format!("city {city}") }
}

impl<const W: usize> Tsptw<W> {
    /// In the instance's own numbers.
    fn real(&self, time: Time) -> f64 {
        time as f64 / self.cities.unit
    }

    fn leg(&self, tour: &Tour<W>, city: u8) -> Leg {
        let arrival = self.arrival(tour, city.into());
        [tour.time, arrival, arrival.max(self.cities.opens[usize::from(city)])]
    }

    /// The window of each stop up to the time `end`, with the way there if it has one.
    fn chart(&self, stops: &[(u8, Option<Leg>)], end: Time) -> Picture {
        let timeline = Timeline::new(self.real(self.cities.opens[0]), self.real(end));
        let columns = |leg: Leg| leg.map(|time| timeline.column(self.real(time)));
        let cell = |row: usize, column: usize| {
            let (city, leg) = stops[row];
            let (opens, closes) = self.cities.given.windows[usize::from(city)];
            let is_open = closes >= timeline.start
                && (timeline.column(opens)..=timeline.column(closes)).contains(&column);
            let [leaves, arrives, enters] = leg.map_or([usize::MAX; 3], columns);
            let (label, fill, meaning) = match (leaves..arrives).contains(&column) {
                _ if column == enters => ("*", 0x1a1a1a, "visit"),
                _ if (arrives..enters).contains(&column) => ("w", 0xe69f00, "waiting"),
                true if is_open => ("=", 0x0072b2, "on the way, window open"),
                true => (">", 0x8cc6ec, "on the way"),
                false if is_open => ("-", 0xa6dba0, "window open"),
                false => (".", 0xf4f4f4, "window closed"),
            };
            Cell::new(label).plain(fill).meaning(meaning)
        };
        let heading = |&(city, _): &(u8, _)| name(city).trim_start_matches("the ").to_owned();
        let step = |(row, &(_, leg)): (usize, &(u8, Option<Leg>))| {
            let [leaves, _, enters] = columns(leg?);
            Some((leaves..=enters).map(|column| (row, column)).collect())
        };
        Picture::grid(stops.len(), timeline.columns, cell)
            .with_headings(stops.iter().map(heading).collect(), timeline.headings())
            .with_steps(stops.iter().enumerate().filter_map(step).collect())
    }
}

impl<const W: usize> Draw for Tsptw<W> {
    /// All windows, and where the tour is.
    fn draw(&self, tour: &Tour<W>) -> Picture {
        let stop = |city: u8| (city, (city == tour.city).then_some([tour.time; 3]));
        let stops = Vec::from_iter((0..=u8::MAX).take(self.cities.count()).map(stop));
        let times = self.cities.opens.iter().chain(&self.cities.closes);
        self.chart(&stops, times.copied().fold(tour.time, Time::max))
    }

    fn describe(&self, tour: &Tour<W>, city: u8) -> Option<Description> {
        let [leaves, arrives, enters] = self.leg(tour, city).map(|time| rounded(self.real(time)));
        let (opens, closes) = self.cities.given.windows[usize::from(city)];
        let waits = if enters > arrives {
            format!(", where it waits until {enters}")
        } else {
            String::new()
        };
        let until =
            if closes.is_finite() { format!("to {}", rounded(closes)) } else { "on".into() };
        Some(Description::new(format!(
            "The tour leaves {} at {leaves} and arrives at {} at {arrives}{waits}. The window is open \
             from {} {until}.",
            name(tour.city),
            name(city),
            rounded(opens),
        )))
    }

    fn draw_solution(&self, cities: &[u8]) -> Option<Picture> {
        let (mut tour, mut stops) = (self.start(), Vec::new());
        for &city in cities {
            stops.push((city, Some(self.leg(&tour, city))));
            self.apply(&mut tour, city);
        }
        Some(self.chart(&stops, tour.time))
    }
}
