//! The configs over all instances, solved or not, and what that says in a few sentences.
//!
//! Unlike a mean over the instances that all solved, these figures do not depend on the weakest config.

use statewalk_input::counted;

use super::{
    significance::{LEVEL, correct, signed_rank},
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
    instances: Vec<usize>,
    /// The seconds that a run without an answer counts for, and what they are twice of.
    penalty: (f64, &'static str),
    rows: Vec<Standing<'a>>,
}

struct Standing<'a> {
    contender: &'a Contender<'a>,
    /// The mean over the seeds of each instance.
    scores: Vec<f64>,
    times: Vec<f64>,
    /// And over the instances.
    score: f64,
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
            let (score, par2) = (mean(scores.iter().copied())?, mean(times.iter().copied())?);
            Some(Standing { contender, scores, times, score, par2 })
        };
        let rows = all.iter().map(row).collect::<Option<_>>()?;
        Some(Self { study, instances, penalty, rows })
    }

    fn solved(&self, row: &Standing) -> usize {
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

    pub(super) fn sentences(&self) -> Vec<String> {
        let (rows, count) = (&self.rows, self.instances.len());
        let figures = |row: &Standing| {
            let [score, par2] =
                [Cell::Share(row.score), Cell::Rough(row.par2)].map(|it| it.shown());
            format!("{} of {count} solved, mean score {score}, PAR-2 {par2} s", self.solved(row))
        };
        if rows.iter().all(|row| self.solved(row) == 0) {
            return vec![format!("No config solved any of the {}.", counted(count, "instance"))];
        }
        if let [only] = &rows[..] {
            return vec![format!("{}: {}.", only.contender.label, figures(only))];
        }
        // From the fastest on, each that scores higher than all before it.
        let mut front = Vec::from_iter(rows);
        front.sort_by(|a, b| a.par2.total_cmp(&b.par2).then(b.score.total_cmp(&a.score)));
        front.dedup_by(|next, kept| next.score <= kept.score + 1e-12);
        let (fastest, best) = (front[0], front[front.len() - 1]);
        let by_score = self.sureness(best, |own, other, it| other.scores[it] - own.scores[it]);
        let by_time =
            self.sureness(fastest, |own, other, it| (own.times[it] / other.times[it]).ln());
        let has_solution =
            |row: &Standing| row.contender.scores.iter().flatten().any(|it| it.cost.is_some());
        let deed = if rows.iter().any(has_solution) {
            "best solutions"
        } else {
            "most proofs that there is no solution"
        };
        let mut sentences = vec![
            format!(
                "The {deed} come from “{}” ({}). {by_score}",
                best.contender.label,
                figures(best)
            ),
            format!(
                "The fastest is “{}” ({}). {by_time}",
                fastest.contender.label,
                figures(fastest)
            ),
        ];
        sentences.extend(match &front[..] {
            [_] => Some("There is no trade-off: none is better than the fastest.".to_owned()),
            [_, _] if rows.len() > 2 => {
                Some("No other config lies on the trade-off between these two.".to_owned())
            }
            [_, between @ .., _] if !between.is_empty() => Some(format!(
                "On the trade-off between them, from faster to better: {}.",
                names(between)
            )),
            _ => None,
        });
        if rows.iter().any(|row| row.contender.variant.reading != best.contender.variant.reading) {
            sentences.push("The configs differ in [puzzle], so each is scored against the best under its own rules.".to_owned());
        }
        // The least p is that of winning on every instance.
        let pairs = rows.len() * (rows.len() - 1) / 2;
        let needed = (2.0 * pairs as f64 / LEVEL).log2().floor() as usize + 1;
        sentences.push(match count < needed {
            true => format!("With {}, no lead can be told from chance: that takes {needed}.", counted(count, "instance")),
            false => format!(
                "A lead is sure if p < {LEVEL} in a Wilcoxon signed-rank test on the n = {count} instances, \
                 with Holm's correction for {} of configs.",
                counted(pairs, "pair"),
            ),
        });
        sentences
    }

    /// `lag` is below 0 on an instance where the leader is ahead of another.
    fn sureness(&self, leader: &Standing, lag: fn(&Standing, &Standing, usize) -> f64) -> String {
        let others = Vec::from_iter(self.rows.iter().filter(|it| !std::ptr::eq(*it, leader)));
        let lags = |other| (0..self.instances.len()).map(move |it| lag(leader, other, it));
        let mut tests = Vec::from_iter(others.iter().filter_map(|other| signed_rank(lags(other))));
        // The leader was picked by these results, so any pair might have been tested. Taking the other
        // pairs to show nothing errs on the safe side.
        let untested = tests.len() * tests.len().saturating_sub(1) / 2;
        correct(&mut tests, untested);
        let unsure =
            others.iter().zip(&tests).filter(|(_, test)| test.p >= LEVEL || !test.leans_negative);
        let (tied, close): (Vec<_>, Vec<_>) =
            unsure.map(|it| *it.0).partition(|other| lags(other).all(|it| it == 0.0));
        let mut parts = Vec::new();
        parts.extend(
            (!tied.is_empty()).then(|| format!("It ties on every instance with {}.", names(&tied))),
        );
        parts.extend(
            (!close.is_empty()).then(|| format!("Its lead over {} may be chance.", names(&close))),
        );
        if tied.len() + close.len() < others.len() {
            let whom = if parts.is_empty() { "every other config" } else { "the others" };
            parts.push(format!("Its lead over {whom} is sure."));
        }
        parts.join(" ")
    }
}

fn names(rows: &[&Standing]) -> String {
    const MOST: usize = 4;
    let labels =
        Vec::from_iter(rows.iter().take(MOST).map(|row| format!("“{}”", row.contender.label)));
    let rest =
        if rows.len() > MOST { format!(" and {} more", rows.len() - MOST) } else { String::new() };
    labels.join(", ") + &rest
}
