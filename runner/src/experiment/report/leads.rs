//! How sure the lead of the best config, or of the fastest, is over each other.

use super::{
    paired::{Comparisons, Figure, differences},
    significance::{LEVEL, correct, signed_rank},
    study::{Contender, Study},
    table::{
        Cell,
        Kind::{Number, Text},
        Table,
    },
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Sure,
    MayBeChance,
    /// On every instance.
    Tie,
    /// The leader has the better mean over the instances that all solved, but not over these.
    Behind,
}

pub(super) struct Lead<'a> {
    pub(super) over: &'a Contender<'a>,
    pub(super) verdict: Verdict,
    instances: usize,
    p: f64,
}

pub(super) struct Leads<'a> {
    figure: Figure,
    pub(super) leader: &'a Contender<'a>,
    /// Over each config with which it shares a solved instance.
    pub(super) all: Vec<Lead<'a>>,
}

impl<'a> Leads<'a> {
    pub(super) fn new(
        study: &'a Study<'a>,
        comparisons: &Comparisons,
        figure: Figure,
        leader: &'a Contender<'a>,
    ) -> Self {
        let others = study.contenders.iter().filter(|it| it.index != leader.index);
        let test = |other| Some((other, signed_rank(differences(figure, leader, other))?));
        let mut tests = Vec::from_iter(others.filter_map(test));
        // The leader was picked by these results, so any pair might have been tested. Taking the other
        // pairs to show nothing errs on the safe side.
        let pairs = study.contenders.len() * (study.contenders.len() - 1) / 2;
        let untested = pairs - tests.len();
        correct(tests.iter_mut().map(|it| &mut it.1), untested);

        let is_less_better = figure != Figure::Cost || !study.terms().maximises();
        let mut all = Vec::new();
        for (over, test) in tests {
            // A pair has one p on the whole page.
            let p = comparisons.p(figure, [leader, over]).unwrap_or(test.p);
            let verdict = if differences(figure, leader, over).all(|it| it == 0.0) {
                Verdict::Tie
            } else if p >= LEVEL {
                Verdict::MayBeChance
            } else if test.leans_negative == is_less_better {
                Verdict::Sure
            } else {
                Verdict::Behind
            };
            all.push(Lead {
                over,
                verdict,
                instances: differences(figure, leader, over).count(),
                p,
            });
        }
        Self { figure, leader, all }
    }
}

pub(super) fn table<'a>(study: &Study, all: impl Iterator<Item = &'a Leads<'a>>) -> Option<Table> {
    let row = |leads: &Leads, lead: &Lead| {
        vec![
            Cell::text(&lead.over.label),
            Cell::text(&leads.leader.label),
            Cell::text(if leads.figure == Figure::Cost { study.terms().noun() } else { "time" }),
            Cell::count(lead.instances),
            Cell::Share(lead.p),
            Cell::text(match lead.verdict {
                Verdict::Sure => "sure",
                Verdict::MayBeChance => "may be chance",
                Verdict::Tie => "tie",
                Verdict::Behind => "leader is behind",
            }),
        ]
    };
    let rows = Vec::from_iter(all.flat_map(|it| it.all.iter().map(move |lead| row(it, lead))));
    let basis = format!(
        "The leads that the summary names, by Wilcoxon signed-rank tests over the n instances that \
         both configs solved. A pair with “{}” has the p of the paired comparisons. For the others, \
         Holm's correction covers all pairs of configs, since the results picked the leader.",
        study.baseline().label,
    );
    let titles = ["config", "leader", "in"].map(|title| (title, Text));
    let columns = titles.into_iter().chain([("n", Number), ("p", Number), ("lead", Text)]);
    (!rows.is_empty()).then(|| Table::new("leads", basis, columns, rows))
}
