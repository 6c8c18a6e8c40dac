//! The ng-route bound of Baldacci, Mingozzi and Roberti (2012).
//!
//! A route keeps the windows, but it may miss a city, or enter one again once it has been far enough
//! away to forget it. A city pays a prize at each entry. No tour costs less than all the prizes plus
//! the best route, and the prizes are chosen to make that large.

mod network;

use statewalk_core::{Lease, Monitor, Stop};

use self::network::{MEMORIES, Network, Row, TICKS};
use crate::{Tour, Tsptw, cities::Time, ways::Ways};

const TICKS_PER_SPAN: usize = 8;

pub(crate) struct Routes {
    start: Time,
    span: Time,
    neighbours: Vec<Vec<usize>>,
    prizes: Vec<Time>,
    /// For each span of time, from the last, and each city, the best routes home from there.
    rows: Vec<Row>,
    /// The best route from the start.
    whole: Time,
    _lease: Lease,
}

impl Routes {
    /// The ascent ends after so many rounds, or once it has tried so many ways.
    const ROUNDS: usize = 60;
    const WORK: usize = 80_000_000;

    /// `None` if there is no route, or too many.
    pub(crate) fn new<const W: usize>(
        puzzle: &Tsptw<W>,
        ways: &Ways,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Stop> {
        let mut network = Network::new(puzzle, ways, monitor)?;
        let prizes = Self::prizes(&mut network, puzzle.cities.closes[0])?;
        let (mut rows, mut lease) = (Vec::new(), monitor.lease());
        lease.reserve(&mut rows, (TICKS / TICKS_PER_SPAN + 1) * prizes.len())?;
        let whole = network.best_route(&prizes, &mut |tick, best| {
            if tick % TICKS_PER_SPAN == 0 {
                rows.extend_from_slice(best);
            }
        })?;
        let (start, span) = (puzzle.cities.opens[0], network.tick * TICKS_PER_SPAN as Time);
        let neighbours = network.neighbours;
        Ok(whole.map(|(whole, _)| Self {
            start,
            span,
            neighbours,
            prizes,
            rows,
            whole,
            _lease: lease,
        }))
    }

    /// Barahona and Anbil's volume algorithm (2000): a prize rises while recent routes miss its city.
    fn prizes(network: &mut Network, horizon: Time) -> Result<Vec<Time>, Stop> {
        let mut trial = network.nearest_ways();
        let (mut best, mut highest) = (trial.clone(), Time::MIN);
        let (mut entries, mut step) = (vec![1.0; trial.len()], 0.01);
        for round in 1..=Self::ROUNDS {
            let Some((cost, route)) = network.best_route(&trial, &mut |_, _| {})? else { break };
            let weight = (1.0 / round as f64).max(0.1);
            entries[1..].iter_mut().for_each(|mean| *mean *= 1.0 - weight);
            route.into_iter().for_each(|city| entries[city] += weight);
            let bound = cost + trial.iter().sum::<Time>();
            step *= if bound > highest { 1.1 } else { 0.97 };
            if bound > highest {
                (best, highest) = (trial.clone(), bound);
            }
            // Where there is no tour, the bound would rise without end.
            if network.work > Self::WORK || highest > horizon {
                break;
            }
            let norm = entries.iter().map(|mean| (1.0 - mean) * (1.0 - mean)).sum::<f64>().sqrt();
            let stride = step * highest as f64 / norm.max(1.0);
            let moved = |(&prize, mean): (&Time, &f64)| {
                (prize + (stride * (1.0 - mean)) as Time).clamp(-highest.abs(), highest.abs())
            };
            trial = best.iter().zip(&entries).map(moved).collect();
        }
        Ok(best)
    }

    /// The least travel time that is left.
    #[inline(always)]
    pub(crate) fn travel<const W: usize>(&self, tour: &Tour<W>) -> Time {
        let city = usize::from(tour.city);
        let prizes: Time = tour.left.iter().map(|city| self.prizes[city]).sum();
        if city == 0 {
            return prizes + self.whole;
        }
        let span = (TICKS / TICKS_PER_SPAN)
            .saturating_sub(((tour.time - self.start) / self.span) as usize);
        let bits = (0..)
            .zip(&self.neighbours[city])
            .map(|(bit, &it)| usize::from(tour.left.contains(it)) << bit);
        prizes + self.rows[span * self.prizes.len() + city][bits.sum::<usize>() % MEMORIES]
    }
}
