//! Which phase found the answers, and where the time went.

use statewalk_core::{Improvement, PhaseName};

use super::{
    study::{Contender, Study},
    table::{
        Cell,
        Kind::{Number, Text},
        Table,
    },
};

/// The sums over a config's runs.
#[derive(Default)]
struct Tally {
    name: PhaseName,
    runs: usize,
    first_solutions: usize,
    answers: usize,
    seconds: f64,
    expanded: f64,
}

/// In the order in which they first ran.
fn tallies(study: &Study, contender: &Contender) -> Vec<Tally> {
    let mut tallies = Vec::<Tally>::new();
    for entry in study.entries(contender, study.all_instances()) {
        for phase in &entry.usage.phases {
            let place = tallies.iter().position(|it| it.name == phase.name).unwrap_or_else(|| {
                tallies.push(Tally { name: phase.name, ..Tally::default() });
                tallies.len() - 1
            });
            let (tally, found) = (&mut tallies[place], &entry.record.improvements);
            let is_own =
                |it: Option<&Improvement>| it.is_some_and(|it| it.phase == Some(phase.name));
            tally.runs += 1;
            tally.first_solutions += usize::from(is_own(found.first()));
            tally.answers += usize::from(is_own(found.last()));
            tally.seconds += phase.seconds;
            tally.expanded += phase.expanded as f64;
        }
    }
    tallies
}

/// Of the configs that have several phases, if there are any.
pub(super) fn table(study: &Study) -> Option<Table> {
    let mut rows = Vec::new();
    for contender in &study.contenders {
        let tallies = tallies(study, contender);
        if tallies.len() < 2 && contender.variant.config.get("phase").is_none() {
            continue;
        }
        let percent = |tally: &Tally, figure: fn(&Tally) -> f64| {
            let total: f64 = tallies.iter().map(figure).sum();
            Cell::maybe((total > 0.0).then(|| 100.0 * figure(tally) / total), Cell::Real)
        };
        rows.extend(tallies.iter().map(|tally| {
            vec![
                Cell::text(&contender.label),
                Cell::text(tally.name),
                Cell::count(tally.runs),
                Cell::count(tally.first_solutions),
                Cell::count(tally.answers),
                Cell::Rough(tally.seconds),
                percent(tally, |it| it.seconds),
                percent(tally, |it| it.expanded),
            ]
        }));
    }
    let basis = format!(
        "Sums over all runs of {}, solved or not: those that reached the phase, those whose first \
         solution it found, those whose final answer it found, and its wall time. Shares are of the \
         config's total.",
        study.extent(),
    );
    let numbers = ["runs", "first solutions", "answers", "time (s)", "time %", "expanded %"];
    let columns = [("config", Text), ("phase", Text)].into_iter();
    let columns = columns.chain(numbers.map(|title| (title, Number)));
    let advice = "What an engine does between its own phases stands under the engine's name. \
                  Making the rules, as in grounding a planning task, belongs to no phase.";
    (!rows.is_empty()).then(|| Table::new("phases", basis, columns, rows).advising(advice))
}
