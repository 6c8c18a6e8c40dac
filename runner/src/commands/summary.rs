//! The line with which a command sums up its instances.

use std::{collections::BTreeMap, fmt, time::Instant};

use statewalk_core::{Status, Stop, plugin::host::SolutionValue};

use crate::{failure::Exit, solving::Record};

/// The sum of costs, or of values.
#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    cost: u128,
    value: Option<f64>,
}

impl Total {
    pub(super) fn add(&mut self, value: SolutionValue) {
        match value {
            SolutionValue::Cost(cost) => self.cost += u128::from(cost),
            _ => {
                // Rounding each sum keeps the noise of binary fractions out of the last digits.
                let sum = self.value.unwrap_or(0.0) + value.number();
                self.value = format!("{sum:.14e}").parse().ok();
            }
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.value {
            Some(value) => write!(formatter, "total value {value}"),
            None => write!(formatter, "total cost {}", self.cost),
        }
    }
}

pub(super) struct Summary {
    started: Instant,
    unstarted: usize,
    statuses: BTreeMap<Status, usize>,
    stops: BTreeMap<Stop, usize>,
    total: Option<Total>,
    expanded: u64,
    pub(super) exit: Exit,
}

impl Summary {
    pub(super) fn new(instances: usize) -> Self {
        Self {
            started: Instant::now(),
            unstarted: instances,
            statuses: BTreeMap::new(),
            stops: BTreeMap::new(),
            total: None,
            expanded: 0,
            exit: Exit::Success,
        }
    }

    pub(super) fn add(&mut self, record: &Record) {
        self.unstarted -= 1;
        *self.statuses.entry(record.status).or_default() += 1;
        if let Some(stop) = record.stopped_by {
            *self.stops.entry(stop).or_default() += 1;
        }
        self.expanded += record.expanded;
        match (record.solution_value(), &record.error) {
            (Some(value), _) => self.total.get_or_insert_default().add(value),
            (None, None) => self.exit = self.exit.max(Exit::Incomplete),
            (None, Some(_)) => self.exit = Exit::Invalid,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let statuses = self.statuses.iter().map(|(status, count)| format!("{count} {status}"));
        let stops = self.stops.iter().map(|(stop, count)| format!("{count} stopped by {stop}"));
        let parts: Vec<String> = statuses
            .chain(stops)
            .chain((self.unstarted > 0).then(|| format!("{} not started", self.unstarted)))
            .chain(self.total.as_ref().map(Total::to_string))
            .chain([format!("{} expanded", self.expanded)])
            .collect();
        write!(formatter, "{} in {:.2} s", parts.join(", "), self.started.elapsed().as_secs_f64())
    }
}
