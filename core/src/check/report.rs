//! What a check that found no fault has covered.

use std::fmt;

use super::Law;
use crate::{Guarantee, Stop, wording::counted};

/// How much was checked. `Display` gives the text that `statewalk check` prints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The instances checked.
    pub instances: usize,
    /// Those of them whose every state was visited.
    pub whole_instances: usize,
    /// Those of them that are known to have no solution.
    pub unsolvable_instances: usize,
    /// The states visited.
    pub states: usize,
    /// Those of them whose distance to a goal is known exactly.
    pub exact_states: usize,
    /// The moves played.
    pub moves: usize,
    /// How close each heuristic came, for each promise that it made.
    pub heuristics: Vec<Quality>,
    /// What ended the visit of the last instance that was not whole.
    pub stopped_by: Option<Stop>,
    /// What was left out, and why.
    pub omissions: Vec<String>,
    tests: Tests,
}

/// How a heuristic compares with the true distances, over the states that are no goal and whose
/// distance is known and finite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quality {
    /// The heuristic's name.
    pub name: String,
    /// What it promises.
    pub guarantee: Guarantee,
    /// The states compared.
    pub states: usize,
    /// Those in which the estimate is the distance.
    pub exact: usize,
    /// Those in which it is above.
    pub too_high: usize,
    /// The sum of the estimates, in units of cost.
    pub(super) estimates: f64,
    pub(super) distances: f64,
}

impl Quality {
    /// The mean estimate, in units of cost, over the mean distance: 1 is perfect.
    pub fn ratio(&self) -> Option<f64> {
        (self.distances > 0.0).then(|| self.estimates / self.distances)
    }
}

/// For each law, how often it was tested.
#[derive(Clone, Debug)]
struct Tests([u64; Law::ALL.len()]);

impl Default for Tests {
    fn default() -> Self {
        Self([0; Law::ALL.len()])
    }
}

impl Report {
    /// The number of cases in which `law` was put to the test.
    pub fn tests(&self, law: Law) -> u64 {
        self.tests.0[law as usize]
    }

    /// Each law that is counted, with its number of [`tests`](Self::tests).
    pub fn cases(&self) -> impl Iterator<Item = (Law, u64)> {
        Law::ALL.iter().filter(|&&law| law != Law::Panic).map(|&law| (law, self.tests(law)))
    }

    pub(crate) fn count(&mut self, law: Law) {
        self.count_many(law, 1);
    }

    pub(super) fn count_many(&mut self, law: Law, cases: u64) {
        self.tests.0[law as usize] += cases;
    }

    pub(crate) fn omit(&mut self, omission: String) {
        /// Reasons may differ from instance to instance, and a few tell enough.
        const LIMIT: usize = 8;
        if self.omissions.len() < LIMIT && !self.omissions.contains(&omission) {
            self.omissions.push(omission);
        }
    }

    pub(super) fn quality_of(&mut self, name: &str, guarantee: Guarantee) -> &mut Quality {
        let place = self
            .heuristics
            .iter()
            .position(|known| known.name == name && known.guarantee == guarantee);
        let place = place.unwrap_or_else(|| {
            self.heuristics.push(Quality {
                name: name.to_owned(),
                guarantee,
                states: 0,
                exact: 0,
                too_high: 0,
                estimates: 0.0,
                distances: 0.0,
            });
            self.heuristics.len() - 1
        });
        &mut self.heuristics[place]
    }

    fn write_laws(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (tested, idle): (Vec<_>, Vec<_>) = self.cases().partition(|&(_, cases)| cases > 0);
        write!(out, "\n\n{:<12}{:>10}", "law", "cases")?;
        for (law, cases) in tested {
            write!(out, "\n{law:<12}{cases:>10}")?;
        }
        if !idle.is_empty() {
            let names: Vec<_> = idle.iter().map(|(law, _)| law.to_string()).collect();
            write!(out, "\nno case arose for: {}", names.join(", "))?;
        }
        Ok(())
    }

    fn write_heuristics(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = self.heuristics.iter().map(|quality| quality.name.chars().count());
        let Some(width) = names.max().map(|longest| longest.max("heuristic".len())) else {
            return Ok(());
        };
        write!(out, "\n\n{:<width$}  promise     of the distance   exact  too high", "heuristic")?;
        for quality in &self.heuristics {
            let promise = format!("{:?}", quality.guarantee).to_lowercase();
            write!(out, "\n{:<width$}  {promise:<10}  ", quality.name)?;
            let percent = |count| 100.0 * count as f64 / quality.states as f64;
            match quality.ratio() {
                Some(ratio) => write!(
                    out,
                    "{:>14.1}%  {:>5.1}%  {:>7.1}%",
                    100.0 * ratio,
                    percent(quality.exact),
                    percent(quality.too_high)
                )?,
                None => write!(out, "no distance is known")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "no law is broken in {} ({} searched whole, {} unsolvable): {}, {}",
            counted(self.instances, "instance"),
            self.whole_instances,
            self.unsolvable_instances,
            counted(self.states, "state"),
            counted(self.moves, "move"),
        )?;
        self.write_laws(out)?;
        self.write_heuristics(out)?;
        if self.stopped_by.is_some() || !self.omissions.is_empty() {
            writeln!(out)?;
        }
        if let Some(stop) = self.stopped_by {
            write!(
                out,
                "\nnot covered: the rest of {} (stopped by {stop}).\n\
                 The distance is exact for {} of the states, which tend to be near a goal.\n\
                 Only those rate the heuristics. The others were held against bounds.",
                counted(self.instances - self.whole_instances, "instance"),
                self.exact_states,
            )?;
        }
        self.omissions.iter().try_for_each(|omission| write!(out, "\nnot covered: {omission}"))
    }
}
