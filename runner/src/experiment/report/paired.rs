//! Two configs on the instances that both solved, and each config so against the baseline.

use std::cmp::Ordering;

use statewalk_core::plugin::host::SolutionValue;

use super::{
    significance::{Test, correct, signed_rank},
    stats::{MANY, RESAMPLES, estimate_geometric_mean, estimate_mean},
    study::{Contender, Score, Study},
    table::{
        Cell,
        Kind::{Estimate, Number, Text},
        Table,
    },
};

/// What a paired test is on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Cost,
    Time,
    Expanded,
}

fn pairs(own: &Contender, other: &Contender) -> impl Iterator<Item = (Score, Score)> {
    own.scores.iter().zip(&other.scores).filter_map(|(own, other)| own.zip(*other))
}

/// On each instance, how far `own` lies above `other`: in cost, or in the logarithm of its effort.
pub(super) fn differences(
    figure: Figure,
    own: &Contender,
    other: &Contender,
) -> impl Iterator<Item = f64> {
    pairs(own, other).filter_map(move |(own, other)| match figure {
        Figure::Cost => Some(own.cost? - other.cost?),
        Figure::Time => Some((own.seconds / other.seconds).ln()),
        Figure::Expanded => Some((own.expanded / other.expanded).ln()),
    })
}

/// The tests against the baseline.
pub(super) struct Comparisons<'a> {
    study: &'a Study<'a>,
    /// Each challenger with its corrected test of each [`Figure`].
    rows: Vec<(&'a Contender<'a>, [Option<Test>; 3])>,
}

impl<'a> Comparisons<'a> {
    pub(super) fn new(study: &'a Study<'a>) -> Self {
        let tests = |it| {
            [Figure::Cost, Figure::Time, Figure::Expanded]
                .map(|figure| signed_rank(differences(figure, it, study.baseline())))
        };
        let mut rows = Vec::from_iter(study.challengers().map(|it| (it, tests(it))));
        correct(rows.iter_mut().flat_map(|row| &mut row.1).flatten(), 0);
        Self { study, rows }
    }

    /// The table's p for two configs, if one of them is the baseline.
    pub(super) fn p(&self, figure: Figure, pair: [&Contender; 2]) -> Option<f64> {
        let baseline = pair.iter().position(|it| it.index == self.study.baseline().index)?;
        let row = self.rows.iter().find(|row| row.0.index == pair[1 - baseline].index)?;
        row.1[figure as usize].as_ref().map(|test| test.p)
    }

    pub(super) fn table(&self) -> Option<Table> {
        let (study, baseline, terms) = (self.study, self.study.baseline(), self.study.terms());
        let better = if terms.maximises() { Ordering::Greater } else { Ordering::Less };
        let row = |(contender, tests): &(&Contender, [Option<Test>; 3])| {
            let differences = |figure| differences(figure, contender, baseline);
            let count = |order| {
                let orders = differences(Figure::Cost).map(|it| it.partial_cmp(&0.0));
                Cell::count(orders.filter(|&it| it == Some(order)).count())
            };
            let ratio = |figure| {
                let ratios = differences(figure).map(f64::exp);
                Cell::maybe(estimate_geometric_mean(ratios), Cell::Estimate)
            };
            let mut cells = vec![
                Cell::text(&contender.label),
                Cell::count(pairs(contender, baseline).count()),
                count(better),
                count(Ordering::Equal),
                count(better.reverse()),
                Cell::maybe(estimate_mean(differences(Figure::Cost)), Cell::Estimate),
                ratio(Figure::Time),
                ratio(Figure::Expanded),
            ];
            let p = |test: &Option<Test>| Cell::maybe(test.as_ref().map(|it| it.p), Cell::Share);
            cells.extend(tests.iter().map(p));
            cells
        };
        let basis = format!(
            "Each config against “{}”, over the n instances that both solved: the arithmetic mean of the \
             differences, and geometric means of the ratios of {} and of nodes. Each p is from a Wilcoxon \
             signed-rank test, with Holm's correction for all {} of them. Brackets hold 95% confidence \
             intervals, which are not corrected.",
            baseline.label,
            study.time_noun(),
            self.rows.iter().flat_map(|row| &row.1).flatten().count(),
        );
        let advice = format!(
            "A difference {} 0 or a ratio below 1 favours the row. The intervals come from {RESAMPLES} \
             bootstrap resamples of the instances or, from {MANY} on, from the normal distribution. \
             --baseline picks another config.",
            if terms.maximises() { "above" } else { "below" },
        );
        let [better, worse, difference] = match terms {
            SolutionValue::Cost(_) => ["cheaper", "dearer", "cost difference"],
            _ => ["better", "worse", "value difference"],
        };
        let counts = ["both solved", better, "equal", worse].map(|title| (title, Number));
        let estimates = [difference, "time ratio", "expanded ratio"].map(|title| (title, Estimate));
        let columns = [("config", Text)].into_iter().chain(counts).chain(estimates);
        let on_cost = format!("{} p", terms.noun());
        let columns =
            columns.chain([&on_cost, "time p", "expanded p"].map(|title| (title, Number)));
        let table = Table::new("comparisons", basis, columns, self.rows.iter().map(row));
        (!self.rows.is_empty()).then(|| table.advising(advice))
    }
}
