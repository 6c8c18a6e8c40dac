//! What a reader must know before trusting the results.

use std::collections::{BTreeMap, BTreeSet};

use statewalk_core::{INFINITE, Status, plugin::host::SolutionValue};
use statewalk_input::counted;

use super::{
    known,
    plan::Case,
    store::{Ending, Results},
};
use crate::{commands::terminal::note, solving::Record};

pub(super) struct Audit {
    /// Pairs of claims that cannot both be true, each after its instance's name.
    pub(super) contradictions: Vec<(String, String)>,
    /// The label and the error of each failed job.
    pub(super) failures: Vec<(String, String)>,
    /// Reasons why figures may not be comparable.
    pub(super) caveats: Vec<String>,
    /// For each reading and instance, the best that is known or was found.
    pub(super) best_costs: Vec<Vec<Option<SolutionValue>>>,
}

impl Audit {
    pub(super) fn new(results: &Results) -> Self {
        let plan = results.plan;
        let mut contradictions = Vec::new();
        // Another `[puzzle]` table may mean other rules, so only equal ones are compared.
        let mut readers = vec![Vec::new(); plan.readings.len()];
        plan.variants
            .iter()
            .zip(0..)
            .for_each(|(variant, index)| readers[variant.reading].push(index));
        let mut best_costs = Vec::new();
        for (reading, variants) in readers.into_iter().enumerate() {
            let mut best = Vec::new();
            let jobs = variants.iter().flat_map(|&variant| plan.jobs_of(variant));
            let mut bounds = jobs.filter_map(|job| results.get(job)?.record.bound());
            let terms = bounds.find(|it| it.value().is_some()).unwrap_or(SolutionValue::Cost(0));
            for (index, instance) in plan.instances.iter().enumerate() {
                let jobs = variants.iter().flat_map(|&variant| plan.jobs_on(variant, index));
                let records = jobs.filter_map(|job| Some((Some(job), &results.get(job)?.record)));
                let known = Claim::known(instance, reading, terms);
                let claims = known.into_iter().chain(records.map(|(job, it)| Claim::of(job, it)));
                let claims: Vec<Claim> = claims.collect();
                best.push(best_of(&claims).and_then(|claim| claim.found));
                if let Some((cheap, dear)) = conflict(&claims) {
                    let clash = format!("{}, but {}", cheap.found(results), dear.proved(results));
                    contradictions.push((instance.name.clone(), clash));
                }
            }
            best_costs.push(best);
        }
        let failures = results.iter().filter_map(|(job, entry)| {
            Some((plan.job(job), entry.record.error.clone()?)).map(|(job, it)| (job.label(), it))
        });
        Self { contradictions, failures: failures.collect(), caveats: caveats(results), best_costs }
    }

    pub(super) fn is_clean(&self) -> bool {
        self.contradictions.is_empty() && self.failures.is_empty()
    }

    /// The first few findings of each kind.
    pub(super) fn notes(&self) -> Vec<String> {
        const LIMIT: usize = 5;
        let mut notes = Vec::new();
        for (kind, findings) in
            [("contradiction", &self.contradictions), ("failed", &self.failures)]
        {
            let (first, rest) = findings.split_at(findings.len().min(LIMIT));
            notes.extend(
                first.iter().map(|(subject, finding)| format!("{kind}: {subject}: {finding}")),
            );
            if !rest.is_empty() {
                notes.push(format!("{kind}: {} more, which the report lists", rest.len()));
            }
        }
        notes.extend(self.caveats.iter().map(|caveat| format!("note: {caveat}")));
        notes
    }

    /// Writes those to standard error.
    pub(super) fn note(&self) {
        self.notes().into_iter().for_each(note);
    }
}

/// What a job, or else the input's known optimum, says of an instance.
#[derive(Clone, Copy)]
struct Claim {
    job: Option<usize>,
    status: Status,
    found: Option<SolutionValue>,
    /// No solution is better.
    bound: Option<SolutionValue>,
    /// By how much either may have been rounded.
    rounding: f64,
}

impl Claim {
    fn known(instance: &Case, reading: usize, terms: SolutionValue) -> Option<Self> {
        /// A published value is a sum of rounded numbers, whatever digits it has.
        const RELATIVE_ERROR: f64 = 1e-8;
        let optimum = instance.optimum(reading)?;
        let (value, rounding) = match terms {
            SolutionValue::Cost(_) => (SolutionValue::Cost(optimum.as_u64()?), 0.0),
            _ => {
                let value = optimum.as_f64()?;
                let tolerance = (instance.tolerance)
                    .unwrap_or_else(|| known::widest_tolerance(optimum, &instance.details));
                (terms.with(value), tolerance + RELATIVE_ERROR * value.abs())
            }
        };
        Some(Self {
            job: None,
            status: Status::Optimal,
            found: Some(value),
            bound: Some(value),
            rounding,
        })
    }

    fn of(job: Option<usize>, record: &Record) -> Self {
        let bound = match record.status {
            Status::Unsolvable => Some(SolutionValue::Cost(INFINITE)),
            Status::Optimal => record.solution_value(),
            _ => None,
        };
        // A failed run has the bound 0, which says nothing.
        let bounds =
            bound.into_iter().chain(record.bound().filter(|&it| it != SolutionValue::Cost(0)));
        let bound = bounds.max_by(SolutionValue::compare);
        // Equally good solutions add up their values in different orders.
        let rounding = 1e-13 * record.value.unwrap_or(0.0).abs();
        Self { job, status: record.status, found: record.solution_value(), bound, rounding }
    }

    /// `worth`, made worse by so many times its rounding.
    fn shifted(&self, value: Option<SolutionValue>, times: f64) -> Option<SolutionValue> {
        let shift = times * self.rounding;
        value.map(|value| match value {
            SolutionValue::Cost(_) => value,
            SolutionValue::Value(value) => SolutionValue::Value(value + shift),
            SolutionValue::Score(score) => SolutionValue::Score(score - shift),
        })
    }

    fn found(&self, results: &Results) -> String {
        let found = self.found.unwrap_or(SolutionValue::Cost(0));
        let deed = match self.status {
            Status::Optimal => format!("proved {found} optimal"),
            _ => format!("found a solution of {} {found}", found.noun()),
        };
        self.told(results, found, &deed)
    }

    fn proved(&self, results: &Results) -> String {
        let bound = self.bound.unwrap_or(SolutionValue::Cost(0));
        let deed = match self.status {
            Status::Optimal if self.found == self.bound => format!("proved {bound} optimal"),
            Status::Unsolvable => "proved that there is no solution".to_owned(),
            _ if bound.maximises() => format!("proved an upper bound of {bound}"),
            _ => format!("proved a lower bound of {bound}"),
        };
        self.told(results, bound, &deed)
    }

    fn told(&self, results: &Results, value: SolutionValue, deed: &str) -> String {
        match self.job.map(|job| results.plan.job(job)) {
            Some(job) => format!("{} (seed {}) {deed}", job.variant.label(), job.seed),
            None => format!("the known optimum is {value}"),
        }
    }
}

/// The claim to the best solution.
fn best_of(claims: &[Claim]) -> Option<&Claim> {
    let solutions = claims.iter().filter_map(|it| Some((it.shifted(it.found, 1.0)?, it)));
    solutions.min_by(|a, b| a.0.compare(&b.0).then(a.1.status.cmp(&b.1.status))).map(|it| it.1)
}

/// The best solution and the tightest bound, if that rules it out. Every contradiction, such as
/// two different optima, is of this form.
fn conflict(claims: &[Claim]) -> Option<(&Claim, &Claim)> {
    let best = best_of(claims)?;
    let bounds = claims.iter().rev().filter_map(|it| Some((it.shifted(it.bound, -1.0)?, it)));
    let (bound, tightest) = bounds.max_by(|a, b| a.0.compare(&b.0))?;
    bound.compare(&best.shifted(best.found, 1.0)?).is_gt().then_some((best, tightest))
}

fn caveats(results: &Results) -> Vec<String> {
    let mut caveats = Vec::new();
    let (mut builds, mut cpus) = (BTreeMap::<&str, usize>::new(), BTreeSet::new());
    for (_, entry) in results.iter() {
        *builds.entry(&entry.origin.build).or_default() += 1;
        cpus.insert(entry.origin.cpu.as_str());
    }
    if builds.len() > 1 {
        let each =
            builds.iter().map(|(build, &count)| format!("{build} ({})", counted(count, "run")));
        let each = each.collect::<Vec<_>>().join(", ");
        caveats.push(format!("the results come from {} different builds: {each}", builds.len()));
    }
    if cpus.len() > 1 {
        let each = Vec::from_iter(cpus).join("; ");
        caveats.push(format!("the times come from different CPU models: {each}"));
    }
    if let count @ 1.. = results.iter().filter(|(_, entry)| entry.usage.suspended).count() {
        let runs = counted(count, "run");
        caveats
            .push(format!("the wall times of {runs} include a suspension, unlike the CPU times"));
    }
    if results.plan.readings.len() > 1 {
        let text = "the configs differ in [puzzle]. Best costs and contradictions are sought only \
                    among those with the same [puzzle] table, and known optima hold for the first \
                    config's";
        caveats.push(text.to_owned());
    }
    if results.superseded > 0 {
        caveats.push(format!(
            "left out: {} of earlier configs, inputs or seeds, which `export --superseded` prints",
            counted(results.superseded, "result")
        ));
    }
    if results.retired > 0 {
        caveats.push(format!(
            "left out: {} of builds that --redo replaced, which `export --superseded` prints",
            counted(results.retired, "result")
        ));
    }
    if let Some(first) = results.damaged.first() {
        let lines = counted(results.damaged.len(), "damaged line");
        caveats.push(format!("left out: {lines}, the first at {first}"));
    }
    caveats
}

/// "120 optimal, 3 out of time, 7 missing"
pub(super) fn tally(results: &Results, jobs: impl Iterator<Item = usize> + Clone) -> String {
    let counts = Ending::ALL.map(|(ending, name)| (results.count(jobs.clone(), ending), name));
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    parts.map(|(count, name)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}
