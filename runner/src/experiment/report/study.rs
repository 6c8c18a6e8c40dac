//! The results by variant and instance.
//!
//! Seeds of one instance are not independent samples of the problem, so they are averaged first,
//! and all statistics are over instances.

use std::ops::Range;

use statewalk_core::{Status, plugin::host::SolutionValue};
use statewalk_input::counted;

use super::stats::{geometric_mean, mean};
use crate::{
    experiment::{
        audit::Audit,
        plan::{Plan, Variant},
        store::{Entry, Results},
    },
    solving::Record,
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Clock {
    Wall,
    Cpu,
}

pub(super) struct Study<'a> {
    /// What the records' seconds are.
    pub(super) clock: Clock,
    pub(super) plan: &'a Plan,
    pub(super) results: &'a Results<'a>,
    pub(super) audit: Audit,
    pub(super) contenders: Vec<Contender<'a>>,
    /// Its place among the contenders.
    baseline: usize,
    /// The instances that every contender solved.
    pub(super) common: Common,
    /// Those on which each found a solution, and not a proof that there is none.
    pub(super) common_with_cost: Common,
}

/// The instances on which all contenders have some figure, but for those that have it on none.
pub(super) struct Common {
    pub(super) instances: Vec<usize>,
    /// "n = 40 of 50 instances, those that every config solved"
    pub(super) description: String,
    has_figure: fn(&Score) -> bool,
}

impl Common {
    fn new(
        contenders: &[Contender],
        has_figure: fn(&Score) -> bool,
        [each, none]: [&str; 2],
    ) -> Self {
        let has = |score: &Option<Score>| score.as_ref().is_some_and(has_figure);
        let able: Vec<_> = contenders.iter().filter(|it| it.scores.iter().any(has)).collect();
        let count = contenders[0].scores.len();
        let is_common = |&it: &usize| able.iter().all(|contender| has(&contender.scores[it]));
        let instances: Vec<usize> =
            (0..count).filter(|it| !able.is_empty() && is_common(it)).collect();
        let (shared, all) = (instances.len(), counted(count, "instance"));
        let description = match able.len() == contenders.len() {
            true if shared == count => format!("all n = {all}"),
            true => format!("n = {shared} of {all}, those {each}"),
            false => {
                format!("n = {shared} of {all}, those {each} (but for the configs that {none})")
            }
        };
        Self { instances, description, has_figure }
    }

    /// These instances, or none if `contender` has the figure on none.
    pub(super) fn instances_of(&self, contender: &Contender) -> impl Iterator<Item = usize> {
        let has = |&it: &usize| contender.scores[it].as_ref().is_some_and(self.has_figure);
        self.instances.iter().copied().filter(has)
    }

    pub(super) fn scores_of(&self, contender: &Contender) -> impl Iterator<Item = Score> {
        self.instances_of(contender).filter_map(|instance| contender.scores[instance])
    }

    /// The geometric mean.
    pub(super) fn mean_time(&self, contender: &Contender) -> Option<f64> {
        geometric_mean(self.scores_of(contender).map(|score| score.seconds))
    }

    /// The gaps of `contender`, if it has all. A mean over only some would flatter it.
    pub(super) fn gaps_of(&self, contender: &Contender) -> Vec<f64> {
        self.scores_of(contender).map(|score| score.gap).collect::<Option<_>>().unwrap_or_default()
    }
}

/// A variant that the report is on.
pub(super) struct Contender<'a> {
    pub(super) variant: &'a Variant,
    /// Its place in the plan.
    pub(super) index: usize,
    pub(super) label: String,
    /// For each instance, if it was solved with every seed.
    pub(super) scores: Vec<Option<Score>>,
}

/// The means over the seeds of one instance.
#[derive(Clone, Copy)]
pub(super) struct Score {
    /// The cost or, where the puzzle has values, the value.
    pub(super) cost: Option<f64>,
    /// How much worse that is than the best known, in percent of that, unless that is 0.
    pub(super) gap: Option<f64>,
    pub(super) seconds: f64,
    pub(super) expanded: f64,
    pub(super) generated: f64,
}

/// Whether the search found a solution, or proved that there is none.
pub(super) fn is_solved(record: &Record) -> bool {
    record.error.is_none() && record.status != Status::Unknown
}

pub(super) const MIN_SECONDS: f64 = 1e-6;

/// A time that has a logarithm.
pub(super) fn seconds(record: &Record) -> f64 {
    record.seconds.max(MIN_SECONDS)
}

/// A count that has a logarithm.
pub(super) fn nodes(count: u64) -> f64 {
    count.max(1) as f64
}

impl<'a> Study<'a> {
    /// `shown` and `baseline`, which is among them, are places in the plan.
    pub(super) fn new(
        results: &'a Results,
        shown: &[usize],
        baseline: usize,
        clock: Clock,
    ) -> Self {
        let (plan, audit) = (results.plan, Audit::new(results));
        let contender = |&index: &usize| {
            let variant = &plan.variants[index];
            let best_costs = audit.best_costs[variant.reading].iter().enumerate();
            let scores =
                best_costs.map(|(it, &best)| score(results, plan.jobs_on(index, it), best));
            Contender { variant, index, label: variant.label(), scores: scores.collect() }
        };
        let contenders: Vec<Contender> = shown.iter().map(contender).collect();
        let common =
            Common::new(&contenders, |_| true, ["that every config solved", "solved none"]);
        let words = ["on which every config found a solution", "found none"];
        let common_with_cost = Common::new(&contenders, |score| score.cost.is_some(), words);
        let baseline = shown.partition_point(|&index| index < baseline);
        Self { clock, plan, results, audit, contenders, baseline, common, common_with_cost }
    }

    pub(super) fn time_noun(&self) -> &'static str {
        if self.clock == Clock::Cpu { "CPU time" } else { "search time" }
    }

    /// "50 instances × 2 seeds"
    pub(super) fn extent(&self) -> String {
        let instances = counted(self.plan.instances.len(), "instance");
        format!("n = {instances} × {}", counted(self.plan.seeds.len(), "seed"))
    }

    pub(super) fn baseline(&self) -> &Contender<'a> {
        &self.contenders[self.baseline]
    }

    /// All contenders but the baseline.
    pub(super) fn challengers(&self) -> impl Iterator<Item = &Contender<'a>> {
        self.contenders.iter().filter(|contender| contender.index != self.baseline().index)
    }

    /// The mean time and the mean gap of `contender`, on the same instances.
    pub(super) fn place(&self, contender: &Contender) -> Option<(f64, f64)> {
        let common = &self.common_with_cost;
        common.mean_time(contender).zip(mean(common.gaps_of(contender)))
    }

    pub(super) fn best_cost(
        &self,
        contender: &Contender,
        instance: usize,
    ) -> Option<SolutionValue> {
        self.audit.best_costs[contender.variant.reading][instance]
    }

    /// Some result of the baseline, which shows in what terms the report speaks.
    pub(super) fn terms(&self) -> SolutionValue {
        let mut known = self.all_instances().filter_map(|it| self.best_cost(self.baseline(), it));
        known.next().unwrap_or(SolutionValue::Cost(0))
    }

    /// The results that `contender` has on `instances`, with any seed.
    pub(super) fn entries(
        &self,
        contender: &Contender,
        instances: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = &Entry> {
        let variant = contender.index;
        let jobs = instances.into_iter().flat_map(move |it| self.plan.jobs_on(variant, it));
        jobs.filter_map(|job| self.results.get(job))
    }

    pub(super) fn all_instances(&self) -> Range<usize> {
        0..self.plan.instances.len()
    }
}

/// The share of `best` by which `number` is worse. Only 0 itself has a gap to 0.
pub(super) fn gap(number: f64, best: SolutionValue) -> Option<f64> {
    let gap = (number - best.number()).abs();
    if gap == 0.0 { Some(0.0) } else { Some(gap / best.number().abs()).filter(|it| it.is_finite()) }
}

/// How `number` compares with `best`, from 0 to 1.
pub(super) fn quality(number: f64, best: SolutionValue) -> f64 {
    match gap(number, best) {
        Some(gap) if best.maximises() => (1.0 - gap).max(0.0),
        Some(gap) => 1.0 / (1.0 + gap),
        None => 0.0,
    }
}

fn score(results: &Results, jobs: Range<usize>, best: Option<SolutionValue>) -> Option<Score> {
    let solved = jobs.map(|job| Some(&results.get(job)?.record).filter(|record| is_solved(record)));
    let records: Vec<&Record> = solved.collect::<Option<_>>()?;
    let costs: Option<Vec<f64>> =
        records.iter().map(|record| Some(record.solution_value()?.number())).collect();
    // The mean of equal values must not differ from them by rounding.
    let cost = costs.and_then(|all| {
        if all.iter().all(|&it| it == all[0]) { all.first().copied() } else { mean(all) }
    });
    Some(Score {
        cost,
        gap: cost.zip(best).and_then(|(cost, best)| gap(cost, best)).map(|gap| 100.0 * gap),
        seconds: geometric_mean(records.iter().map(|record| seconds(record)))?,
        expanded: geometric_mean(records.iter().map(|record| nodes(record.expanded)))?,
        generated: geometric_mean(records.iter().map(|record| nodes(record.generated)))?,
    })
}
