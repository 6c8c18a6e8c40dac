//! The configs over all instances, solved or not.
//!
//! Unlike a mean over the instances that all solved, these figures do not depend on the weakest config.

use statewalk_input::counted;

use super::{
    stats::{mean, median},
    study::{Clock, Contender, Score, Study, is_solved, quality, seconds},
    table::{
        Cell,
        Kind::{Number, Text},
        Table,
    },
};
use crate::solving::Record;

pub(super) struct Standings<'a> {
    study: &'a Study<'a>,
    /// Those on which every config has all its runs.
    pub(super) instances: Vec<usize>,
    /// The seconds that a run without an answer counts for, and what they are twice of.
    penalty: (f64, &'static str),
    /// One for each contender, in their order.
    pub(super) rows: Vec<Standing<'a>>,
}

pub(super) struct Standing<'a> {
    pub(super) contender: &'a Contender<'a>,
    /// The mean over the seeds of each instance.
    pub(super) scores: Vec<f64>,
    /// And over the instances.
    pub(super) score: f64,
    par2: f64,
}

impl<'a> Standings<'a> {
    pub(super) fn new(study: &'a Study<'a>) -> Option<Self> {
        let (all, seeds) = (&study.contenders, study.plan.seeds.len());
        let is_done =
            |&it: &usize| all.iter().all(|each| study.entries(each, [it]).count() == seeds);
        let instances = Vec::from_iter(study.all_instances().filter(is_done));
        let limit = |it: &Contender| {
            it.variant.cpu_limit.filter(|_| study.clock == Clock::Cpu).or(it.variant.longest_run())
        };
        let runs = all.iter().flat_map(|it| study.entries(it, study.all_instances()));
        let penalty = match all.iter().map(limit).try_fold(0.0, |most, it| Some(it?.max(most))) {
            Some(limit) if limit > 0.0 => (2.0 * limit, "longest time limit"),
            _ => (2.0 * runs.map(|it| seconds(&it.record)).reduce(f64::max)?, "slowest run"),
        };
        let row = |contender| {
            let by_instance = |figure: &dyn Fn(&Record, usize) -> f64| {
                let of = |&it: &usize| {
                    mean(study.entries(contender, [it]).map(|run| figure(&run.record, it)))
                };
                Vec::from_iter(instances.iter().filter_map(of))
            };
            let scores = by_instance(&|record, it| match (
                record.solution_value(),
                study.best_cost(contender, it),
            ) {
                (Some(own), Some(best)) => quality(own.number(), best),
                (_, best) => f64::from(is_solved(record) && best.is_none()),
            });
            let times = by_instance(&|record, _| {
                if is_solved(record) { seconds(record) } else { penalty.0 }
            });
            let (score, par2) = (mean(scores.iter().copied())?, mean(times)?);
            Some(Standing { contender, scores, score, par2 })
        };
        let rows = all.iter().map(row).collect::<Option<_>>()?;
        Some(Self { study, instances, penalty, rows })
    }

    pub(super) fn solved(&self, row: &Standing) -> usize {
        self.instances.iter().filter(|&&it| row.contender.scores[it].is_some()).count()
    }

    pub(super) fn table(&self) -> Table {
        let cells = |row: &Standing| {
            let middle = |figure: fn(Score) -> f64| {
                let of = |&it: &usize| row.contender.scores[it].map_or(f64::INFINITY, figure);
                let middle = median(self.instances.iter().map(of)).filter(|it| it.is_finite());
                middle.map_or(Cell::Absent("unsolved"), Cell::Rough)
            };
            vec![
                Cell::text(&row.contender.label),
                Cell::count(self.instances.len()),
                Cell::count(self.solved(row)),
                Cell::Share(row.score),
                Cell::Rough(row.par2),
                middle(|score| score.seconds),
                middle(|score| score.expanded),
            ]
        };
        let basis = format!(
            "Over n = {}, solved or not. The score and PAR-2 are arithmetic means. PAR-2 is the {}, or \
             {} s without an answer: twice the {}.",
            counted(self.instances.len(), "instance"),
            self.study.time_noun(),
            Cell::Rough(self.penalty.0).shown(),
            self.penalty.1,
        );
        let titles =
            ["n", "solved", "mean score", "PAR-2 (s)", "median time (s)", "median expanded"];
        let columns = [("config", Text)].into_iter().chain(titles.map(|title| (title, Number)));
        Table::new("standings", basis, columns, self.rows.iter().map(cells)).advising(
            "A run scores 1 for the best known solution, less for a worse one, and 0 for none. In a \
             median, an unsolved instance counts as the hardest.",
        )
    }
}
