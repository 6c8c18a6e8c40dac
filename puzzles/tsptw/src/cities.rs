//! An instance, in whole units of time.

use std::{fmt, sync::Arc};

use crate::times::Times;

/// A time in whole units, which make arriving just at a deadline exact.
pub(crate) type Time = i64;

/// Travel times and time windows. City 0 is the depot.
#[derive(Clone, Debug)]
pub struct Cities {
    pub(crate) given: Arc<Times>,
    /// The units in 1.
    pub(crate) unit: f64,
    /// Whether the given times have too many digits for any unit. They are then rounded in a tour's
    /// favour, so that no tour is lost and every bound holds.
    pub(crate) is_rounded: bool,
    /// Row by row. The time of service in a city is part of each way out of it, and a missing road
    /// takes until after the depot closes.
    travel: Vec<Time>,
    pub(crate) opens: Vec<Time>,
    /// None is later than the slowest tour ends.
    pub(crate) closes: Vec<Time>,
}

impl Cities {
    /// So many decimal units come back unchanged from a floating-point value.
    const MOST_DECIMAL_UNITS: f64 = 1e15;
    /// The same for units that are a power of two.
    const MOST_BINARY_UNITS: f64 = 9e15;

    /// `travel` is the matrix, row by row, whose diagonal is ignored. An infinite time is a missing
    /// road. So is one of 10⁹ or more that is at least a thousand times all ordinary ones.
    pub fn new(travel: &[f64], windows: &[(f64, f64)]) -> Result<Self, String> {
        let given = Times::new(travel, windows)?;
        let horizon = given.horizon();
        let decimal_unit = Self::decimal_unit(&given, horizon);
        let unit = decimal_unit.unwrap_or_else(|| Self::binary_unit(horizon));
        let units = |time: f64| match decimal_unit {
            Some(unit) => (time * unit).round(),
            None => (time * unit).floor(),
        };
        let deadline = |time: f64| match decimal_unit {
            Some(_) => units(time),
            None => units(given.with_allowance(time)),
        };
        let last = deadline(horizon);
        let in_range = |time: f64| units(time).min(last + 1.0) as Time;
        Ok(Self {
            unit,
            is_rounded: decimal_unit.is_none(),
            travel: given.travel.iter().map(|&time| in_range(time)).collect(),
            opens: windows.iter().map(|window| in_range(window.0)).collect(),
            closes: windows.iter().map(|window| deadline(window.1).min(last) as Time).collect(),
            given: Arc::new(given),
        })
    }

    /// The least power of ten that makes all times whole.
    fn decimal_unit(given: &Times, horizon: f64) -> Option<f64> {
        let windows = given.windows.iter().flat_map(|&(opens, closes)| [opens, closes]);
        let times = given.travel.iter().copied().chain(windows).filter(|&time| time <= Times::MOST);
        let makes_whole = |unit: &f64| times.clone().all(|it| (it * unit).round() / unit == it);
        let units = (0..=18).map(|decimals| 10u64.pow(decimals) as f64);
        units.take_while(|unit| horizon * unit <= Self::MOST_DECIMAL_UNITS).find(makes_whole)
    }

    fn binary_unit(horizon: f64) -> f64 {
        let mut unit = (1u128 << 127) as f64;
        while horizon * unit >= Self::MOST_BINARY_UNITS {
            unit /= 2.0;
        }
        unit
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.opens.len()
    }

    #[inline(always)]
    pub(crate) fn travel(&self, from: usize, to: usize) -> Time {
        self.travel[from * self.count() + to]
    }

    /// The travel time, unless no tour has that long.
    pub(crate) fn road(&self, from: usize, to: usize) -> Option<Time> {
        Some(self.travel(from, to)).filter(|&time| time <= self.closes[0])
    }

    /// The quickest way between each two cities, by Floyd and Warshall's method.
    pub(crate) fn quickest(&self) -> Vec<Vec<Time>> {
        let mut rows: Vec<Vec<Time>> =
            self.travel.chunks(self.count()).map(<[_]>::to_vec).collect();
        // No tour passes through the depot.
        for via in 1..self.count() {
            let onward = rows[via].clone();
            for row in &mut rows {
                let first = row[via];
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(time, rest)| *time = (first + rest).min(*time));
            }
        }
        rows
    }
}

/// The file format.
impl fmt::Display for Cities {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.count())?;
        for row in self.given.travel.chunks(self.count()) {
            writeln!(formatter, "{}", Vec::from_iter(row.iter().map(f64::to_string)).join(" "))?;
        }
        let mut windows = self.given.windows.iter();
        windows.try_for_each(|(opens, closes)| writeln!(formatter, "{opens} {closes}"))
    }
}
