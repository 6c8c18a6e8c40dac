//! Held and Karp's bound (1970): a path through the cities left is a spanning tree of them.
//!
//! A penalty on a city is added to each way at it, and taken off twice. That changes no tour's
//! length, but it can turn the cheapest tree into nearly a path.

use statewalk_core::{
    Scratch, Stop,
    simd::{BitSet, vectorized},
};

use crate::{
    Tour, Tsptw,
    cities::Time,
    ways::{Poll, Ways},
};

/// A travel time, less its service, cut down to `BITS` so that eight fit in a vector register.
type Length = i32;
const BITS: u32 = 22;
const NO_WAY: Length = 1 << 29;

const CACHE_BITS: u32 = 13;
/// The trees of recent sets of cities, by hash. Many tours share a set.
type Cache<const W: usize> = Vec<(BitSet<W>, Option<Time>)>;

pub(crate) struct Trees<const W: usize> {
    /// The bits that lengths lack.
    shift: u32,
    /// The part of each way out of a city that the way in lacks. A tree has no direction.
    services: Vec<Time>,
    penalties: Vec<Length>,
    /// The shorter direction between each two cities, with both penalties, in padded rows.
    edges: Vec<Vec<Length>>,
    /// Each city's ways on, shortest first: the length with one penalty, the end, the last time.
    onward: Vec<Vec<(Length, u8, Time)>>,
    /// The ways to the depot, likewise, by their first cities.
    homeward: Vec<(Length, u8)>,
    caches: Scratch<Cache<W>>,
}

impl<const W: usize> Trees<W> {
    const ROUNDS: usize = 100;

    pub(crate) fn new(puzzle: &Tsptw<W>, ways: &Ways, poll: Poll) -> Result<Self, Stop> {
        let (cities, all) = (&puzzle.cities, 0..puzzle.cities.count());
        let travels = |from| all.clone().filter_map(move |to| cities.road(from, to));
        let longest = all.clone().flat_map(travels).max().unwrap_or(0);
        let shift = (Time::BITS - longest.leading_zeros()).saturating_sub(BITS);
        let service = |city| Some((cities.road(city, 0)? - cities.road(0, city)?).max(0));
        let services: Vec<Time> = all.clone().map(|city| service(city).unwrap_or(0)).collect();
        let length = |from, to| {
            ways.latest(from, to)
                .map(|_| ((cities.travel(from, to) - services[from]) >> shift) as Length)
        };
        let lengths = |from| all.clone().map(|to| length(from, to).unwrap_or(NO_WAY)).collect();
        let lengths: Vec<Vec<Length>> = all.clone().map(lengths).collect();
        let penalties = Self::penalties(&lengths, (longest >> shift) as f64, poll)?;

        let onward = |from| {
            let way =
                |to| Some((length(from, to)? + penalties[to], to as u8, ways.latest(from, to)?));
            sorted(all.clone().skip(1).filter_map(way))
        };
        let homeward = |from| Some((length(from, 0)? + penalties[from], from as u8));
        Ok(Self {
            shift,
            edges: edges(&lengths, &penalties),
            onward: all.clone().map(onward).collect(),
            homeward: sorted(all.clone().filter_map(homeward)),
            caches: Scratch::default(),
            services: services.clone(),
            penalties: penalties.clone(),
        })
    }

    /// Subgradient ascent at the start: a city with too many ways in the tree becomes dearer.
    fn penalties(lengths: &[Vec<Length>], longest: f64, poll: Poll) -> Result<Vec<Length>, Stop> {
        let (count, mut step) = (lengths.len(), longest / 20.0);
        let mut penalties = vec![0; count];
        let mut best = (Time::MIN, penalties.clone());
        for _ in 0..Self::ROUNDS {
            poll()?;
            let (edges, mut degrees) = (edges(lengths, &penalties), vec![0; count]);
            let (mut total, mut joined) = (0, vec![count - 1]);
            let spans = vectorized(
                #[inline(always)]
                || {
                    span::<W>(&edges, (0..count).collect(), |city, length| {
                        let other = joined.iter().find(|&&other| edges[city][other] == length);
                        other.into_iter().chain([&city]).for_each(|&end| degrees[end] += 1);
                        total += Time::from(length);
                        joined.push(city);
                    })
                },
            );
            for is_first in [true, false] {
                let length =
                    |city: usize| if is_first { lengths[0][city] } else { lengths[city][0] };
                let way = (1..count).map(|city| (length(city) + penalties[city], city)).min();
                let (length, city) = way.expect("there are two cities");
                total += Time::from(length);
                degrees[city] += 1;
            }
            total -= 2 * penalties.iter().map(|&it| Time::from(it)).sum::<Time>();
            if total > best.0 {
                best = (total, penalties.clone());
            }
            if spans.is_none() || degrees[1..].iter().all(|&degree| degree == 2) {
                break;
            }
            for (penalty, degree) in penalties.iter_mut().zip(degrees).skip(1) {
                let moved = f64::from(*penalty) + step * f64::from(degree - 2);
                *penalty = moved.clamp(-longest, longest) as Length;
            }
            step *= 0.95;
        }
        Ok(best.1)
    }

    /// The way from the first of `left` through them all and home, unless there is none.
    #[inline(always)]
    fn through(&self, left: BitSet<W>) -> Option<Time> {
        let home = self.homeward.iter().find(|way| left.contains(way.1.into()))?;
        let mut total = Time::from(home.0);
        span(&self.edges, left, |_, length| total += Time::from(length))?;
        let fixed = |city: usize| {
            self.services[city] - (Time::from(self.penalties[city]) << (self.shift + 1))
        };
        Some((total << self.shift) + left.iter().map(fixed).sum::<Time>())
    }

    #[inline(always)]
    pub(crate) fn with_cache(&self, work: impl FnOnce(&mut Cached<W>)) {
        self.caches.with(
            || vec![(BitSet::EMPTY, None); 1 << CACHE_BITS],
            #[inline(always)]
            |cache| {
                vectorized(
                    #[inline(always)]
                    || work(&mut Cached { trees: self, cache }),
                );
            },
        );
    }
}

/// The bound, as one thread uses it.
pub(crate) struct Cached<'a, const W: usize> {
    trees: &'a Trees<W>,
    cache: &'a mut Cache<W>,
}

impl<const W: usize> Cached<'_, W> {
    /// The least travel time of a tour that has a city to enter before the depot, if it can end.
    #[inline(always)]
    pub(crate) fn travel(&mut self, tour: &Tour<W>) -> Option<Time> {
        let (trees, city) = (self.trees, usize::from(tour.city));
        let mut onward = trees.onward[city].iter();
        let first = onward.find(|way| tour.left.contains(way.1.into()) && tour.time <= way.2)?;
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot =
            &mut self.cache[(tour.left.0.into_iter().fold(0, mix) >> (64 - CACHE_BITS)) as usize];
        if slot.0 != tour.left {
            *slot = (tour.left, trees.through(tour.left));
        }
        Some(trees.services[city] + (Time::from(first.0) << trees.shift) + slot.1?)
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

fn edges(lengths: &[Vec<Length>], penalties: &[Length]) -> Vec<Vec<Length>> {
    let count = lengths.len();
    let edge = |a: usize, b: usize| lengths[a][b].min(lengths[b][a]) + penalties[a] + penalties[b];
    let padded = 0..count.next_multiple_of(8);
    let row = |a| padded.clone().map(|b| if b < count { edge(a, b) } else { NO_WAY }).collect();
    (0..count).map(row).collect()
}

/// Prim's method on `cities` without the depot, from the last of them. It tells `on_join` each other
/// city and the length by which that joins. `None` if they fall apart.
#[inline(always)]
fn span<const W: usize>(
    edges: &[Vec<Length>],
    cities: BitSet<W>,
    mut on_join: impl FnMut(usize, Length),
) -> Option<()> {
    let (mut distances, mut floors) = ([[Length::MAX; 64]; W], [[Length::MAX; 64]; W]);
    // A floor keeps a city out of the race without a branch.
    let distances = &mut distances.as_flattened_mut()[..edges[0].len()];
    let floors = &mut floors.as_flattened_mut()[..edges[0].len()];
    let mut newest = 0;
    for city in cities.iter().skip(1) {
        (floors[city], newest) = (Length::MIN, city);
    }
    for _ in 2..cities.len() {
        floors[newest] = Length::MAX;
        let mut least = Length::MAX;
        for ((distance, &edge), &floor) in distances.iter_mut().zip(&edges[newest]).zip(&*floors) {
            *distance = edge.min(*distance).max(floor);
            least = least.min(*distance);
        }
        let places =
            (0..).zip(&*distances).map(|(city, &it)| if it == least { city } else { 0i32 });
        newest = places.fold(0, i32::max) as usize;
        (least < NO_WAY / 2).then(|| on_join(newest, least))?;
    }
    Some(())
}
