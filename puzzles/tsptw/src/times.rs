//! An instance's times as they were given, before they become whole units.

use crate::MAX_CITIES;

#[derive(Debug)]
pub(crate) struct Times {
    /// Row by row, with 0 on the diagonal and infinity for a missing road.
    pub(crate) travel: Vec<f64>,
    pub(crate) windows: Vec<(f64, f64)>,
    /// The least finite time that was read as a missing road.
    pub(crate) least_huge: Option<f64>,
}

impl Times {
    /// The longest ordinary travel time, and the latest opening.
    pub(crate) const MOST: f64 = 1e12;
    /// From here on, a time that dwarfs all smaller ones stands for a missing road.
    const HUGE: f64 = 1e9;
    /// This exceeds the number of cities, so one such road is longer than any tour without it.
    const DWARFS: f64 = 1000.0;
    /// A deadline that was computed in floating point may be early by this share.
    const LAST_BITS: f64 = 4.0 * f64::EPSILON;

    pub(crate) fn new(travel: &[f64], windows: &[(f64, f64)]) -> Result<Self, String> {
        let count = windows.len();
        if !(2..=MAX_CITIES).contains(&count) || travel.len() != count * count {
            return Err(format!(
                "give 2 to {MAX_CITIES} windows, and a square matrix of that size"
            ));
        }
        let way = |(place, &time): (usize, &f64)| if place % (count + 1) == 0 { 0.0 } else { time };
        let mut travel: Vec<f64> = travel.iter().enumerate().map(way).collect();
        travel.iter().try_for_each(|&time| check_time(time))?;
        windows.iter().try_for_each(|&window| check_window(window))?;
        let least_huge = Self::least_huge(&travel, windows);
        for time in &mut travel {
            if least_huge.is_some_and(|huge| *time >= huge) {
                *time = f64::INFINITY;
            } else if time.is_finite() && *time > Self::MOST {
                return Err(format!(
                    "{time:e} is no time from 0 to {:e}; for a missing road, write `inf`",
                    Self::MOST
                ));
            }
        }
        Ok(Self { travel, windows: windows.to_vec(), least_huge })
    }

    fn least_huge(travel: &[f64], windows: &[(f64, f64)]) -> Option<f64> {
        let ordinary = travel.iter().copied().filter(|&time| time < Self::HUGE);
        let mut longest = ordinary.chain(windows.iter().map(|it| it.0)).fold(0.0, f64::max);
        let mut large: Vec<f64> = travel
            .iter()
            .copied()
            .filter(|time| (Self::HUGE..f64::INFINITY).contains(time))
            .collect();
        large.sort_by(f64::total_cmp);
        large.into_iter().find(|&time| {
            let is_huge = longest > 0.0 && time >= Self::DWARFS * longest;
            longest = longest.max(time);
            is_huge
        })
    }

    /// No tour ends later.
    pub(crate) fn horizon(&self) -> f64 {
        let longest_in_time = |row: &[f64]| {
            let is_in_time =
                |time: f64, closes| time.is_finite() && time <= self.with_allowance(closes);
            let roads = row.iter().zip(&self.windows).filter(|(time, to)| is_in_time(**time, to.1));
            roads.map(|(&time, _)| time).fold(0.0, f64::max)
        };
        let travel: f64 = self.travel.chunks(self.windows.len()).map(longest_in_time).sum();
        let last_opening = self.windows.iter().map(|window| window.0).fold(0.0, f64::max);
        self.windows[0].1.min(self.with_allowance(last_opening + travel))
    }

    /// The latest exact sum of a tour's times that floating point could take to be `time`.
    pub(crate) fn with_allowance(&self, time: f64) -> f64 {
        time * (1.0 + Self::LAST_BITS + self.windows.len() as f64 * f64::EPSILON)
    }

    /// The travel time of a `tour` from the depot and the time of its end, or where it is late.
    pub(crate) fn follow(&self, tour: &[u8]) -> Result<[f64; 2], String> {
        let (mut here, mut travel, mut time) = (0, 0.0, self.windows[0].0);
        for city in tour.iter().map(|&city| usize::from(city)) {
            let (road, (opens, closes)) =
                (self.travel[here * self.windows.len() + city], self.windows[city]);
            let arrival = time + road;
            if arrival > closes * (1.0 + Self::LAST_BITS) {
                return Err(format!(
                    "it reaches city {city} at {arrival}, which closes at {closes}"
                ));
            }
            (here, travel, time) = (city, travel + road, arrival.max(opens));
        }
        Ok([travel, time])
    }
}

pub(crate) fn check_time(time: f64) -> Result<(), String> {
    if time >= 0.0 { Ok(()) } else { Err(format!("{time} is no time: it must be 0 or more")) }
}

pub(crate) fn check_window((opens, closes): (f64, f64)) -> Result<(), String> {
    check_time(opens).and(check_time(closes))?;
    if opens > closes {
        Err(format!("the window closes at {closes}, before it opens at {opens}"))
    } else if opens > Times::MOST {
        Err(format!("{opens:e} is no time from 0 to {:e}", Times::MOST))
    } else {
        Ok(())
    }
}
