//! The best routes home under given prizes, found backward in time.

use statewalk_core::{Lease, Monitor, Stop, simd::vectorized};

use crate::{Tsptw, cities::Time, ways::Ways};

/// In a city, a route remembers which of so many neighbours it is going to enter.
const REMEMBERED: usize = 7;
pub(super) const MEMORIES: usize = 1 << REMEMBERED;
/// Times are rounded, in the route's favour, to at most so many ticks.
pub(super) const TICKS: usize = 512;
const NO_ROUTE: Time = Time::MAX / 2;
/// Ways that take no time could make routes without end, and sums that overflow.
const MAX_LABELS: usize = 1 << 20;
const LABELS_PER_POLL: usize = 256;
const LEAST_COST: Time = -NO_ROUTE / 2;

/// For each set of a city's neighbours, the cost of the best route that remembers no others.
pub(super) type Row = [Time; MEMORIES];

/// A way into a city.
struct Way {
    from: u8,
    travel: Time,
    ticks: usize,
    /// The first and the last tick in which it can be taken.
    first: usize,
    last: usize,
    /// For each memory after the way, that before it, or `MEMORIES` if it holds the first city.
    memories: [u8; MEMORIES],
}

/// A route from a city home.
#[derive(Clone, Copy)]
struct Label {
    cost: Time,
    /// The place of the route from the next city among those that are settled.
    rest: u32,
    city: u8,
    memory: u8,
}

pub(super) struct Network<'a> {
    monitor: &'a Monitor<'a>,
    pub(super) tick: Time,
    pub(super) neighbours: Vec<Vec<usize>>,
    /// The ways that were tried so far.
    pub(super) work: usize,
    ways_into: Vec<Vec<Way>>,
    /// By the last tick in which they can leave.
    waiting: Vec<Vec<Label>>,
    settled: Vec<Label>,
    lease: Lease,
}

impl<'a> Network<'a> {
    pub(super) fn new<const W: usize>(
        puzzle: &Tsptw<W>,
        ways: &Ways,
        monitor: &'a Monitor<'a>,
    ) -> Result<Self, Stop> {
        let (cities, all) = (&puzzle.cities, 0..puzzle.cities.count());
        let tick = (cities.closes[0] - cities.opens[0]).max(0) / TICKS as Time + 1;
        let tick_of = |time: Time| (((time - cities.opens[0]) / tick).max(0) as usize).min(TICKS);
        let nearest = |city: usize| {
            let is_joined =
                |&other: &usize| ways.latest(city, other).or(ways.latest(other, city)).is_some();
            let mut others: Vec<usize> =
                all.clone().skip(1).filter(|_| city != 0).filter(is_joined).collect();
            others.sort_by_key(|&other| cities.travel(city, other) + cities.travel(other, city));
            others.truncate(REMEMBERED);
            others
        };
        let neighbours: Vec<Vec<usize>> = all.clone().map(nearest).collect();
        let way = |from: usize, to: usize| {
            let (last, travel) = (tick_of(ways.latest(from, to)?), cities.travel(from, to));
            let bit_before = |city| match neighbours[from].iter().position(|&it| it == city) {
                _ if city == from => MEMORIES as u8,
                place => place.map_or(0, |place| 1 << place),
            };
            let (mut memories, bits) = (
                [bit_before(to); MEMORIES],
                Vec::from_iter(neighbours[to].iter().map(|&it| bit_before(it))),
            );
            for after in 1..1 << bits.len() {
                memories[after] =
                    memories[after & (after - 1)] | bits[after.trailing_zeros() as usize];
            }
            let (ticks, first) = ((travel / tick) as usize, tick_of(ways.earliest[from]));
            Some(Way { from: from as u8, travel, ticks, first, last, memories })
        };
        let (mut ways_into, mut lease) = (Vec::new(), monitor.lease());
        for to in all.clone() {
            monitor.poll()?;
            let mut into = Vec::new();
            all.clone()
                .filter_map(|from| way(from, to))
                .try_for_each(|it| lease.push(&mut into, it))?;
            ways_into.push(into);
        }
        let (waiting, settled) = (vec![Vec::new(); TICKS + 1], Vec::new());
        Ok(Self { monitor, tick, neighbours, work: 0, ways_into, waiting, settled, lease })
    }

    /// The shortest way into each city but the depot.
    pub(super) fn nearest_ways(&self) -> Vec<Time> {
        let shortest = |ways: &Vec<Way>| ways.iter().map(|way| way.travel).min().unwrap_or(0);
        [0].into_iter().chain(self.ways_into[1..].iter().map(shortest)).collect()
    }

    /// The cost and the cities of the best route from the depot, unless there is none or too many.
    /// After each tick, `on_tick` sees each city's best routes that can leave then.
    pub(super) fn best_route(
        &mut self,
        prizes: &[Time],
        on_tick: &mut dyn FnMut(usize, &[Row]),
    ) -> Result<Option<(Time, Vec<usize>)>, Stop> {
        let mut best = vec![[NO_ROUTE; MEMORIES]; prizes.len()];
        let mut whole = Label { cost: NO_ROUTE, rest: u32::MAX, city: 0, memory: 0 };
        self.settled.clear();
        self.waiting.iter_mut().for_each(Vec::clear);
        self.waiting[TICKS].push(Label { cost: 0, ..whole });
        for tick in (0..=TICKS).rev() {
            self.monitor.poll()?;
            self.waiting[tick].sort_unstable_by_key(|it| (-it.cost, it.rest, it.city));
            let is_whole = vectorized(
                #[inline(always)]
                || {
                    while let Some(label) = self.waiting[tick].pop() {
                        if self.settled.len() == MAX_LABELS || label.cost < LEAST_COST {
                            return Ok(false);
                        }
                        self.settle(label, tick, prizes, &mut best, &mut whole)?;
                    }
                    Ok(true)
                },
            )?;
            if !is_whole {
                return Ok(None);
            }
            on_tick(tick, &best);
        }
        let route =
            std::iter::successors(Some(&whole), |label| self.settled.get(label.rest as usize));
        let route = route.map(|label| usize::from(label.city)).filter(|&city| city != 0);
        Ok((whole.cost != NO_ROUTE).then(|| (whole.cost, route.collect())))
    }

    /// Unless a route that leaves later is as good, keeps `label` and puts each way in front of it.
    #[inline(always)]
    fn settle(
        &mut self,
        label: Label,
        tick: usize,
        prizes: &[Time],
        best: &mut [Row],
        whole: &mut Label,
    ) -> Result<(), Stop> {
        let (city, memory) = (usize::from(label.city), usize::from(label.memory) % MEMORIES);
        if label.cost >= best[city][memory] {
            return Ok(());
        }
        for (allowed, cost) in best[city].iter_mut().enumerate() {
            *cost = (*cost).min(if memory & !allowed == 0 { label.cost } else { NO_ROUTE });
        }
        let (rest, cost) = (self.settled.len() as u32, label.cost - prizes[city]);
        self.lease.push(&mut self.settled, label)?;
        self.work += self.ways_into[city].len();
        // Where the windows are wide, nearly all the work falls into one tick.
        if self.settled.len().is_multiple_of(LABELS_PER_POLL) {
            self.monitor.poll()?;
        }
        for way in self.ways_into[city].iter().filter(|way| tick >= way.first + way.ticks) {
            let next = Label {
                cost: cost + way.travel,
                rest,
                city: way.from,
                memory: way.memories[memory],
            };
            let rival = best[usize::from(way.from)].get(usize::from(next.memory));
            if way.from == 0 {
                *whole = if next.cost < whole.cost { next } else { *whole };
            } else if rival.is_some_and(|&rival| next.cost < rival) {
                self.lease.push(&mut self.waiting[way.last.min(tick - way.ticks)], next)?;
            }
        }
        Ok(())
    }
}
