//! The report's tables of results.

use bytesize::MIB;
use statewalk_core::plugin::host::SolutionValue;

use super::{
    stats::{estimate_mean, geometric_mean, mean, median},
    study::{Contender, MIN_SECONDS, Score, Study, gap},
    table::{
        Cell,
        Kind::{Estimate, Number, Text},
        Table,
    },
};
use crate::experiment::store::{Ending, Entry, Usage};

/// The contradictions and the failed runs, where there are any.
pub(super) fn findings(study: &Study) -> Vec<Table> {
    let table = |name, caption: &str, [subject, finding]: [&str; 2], rows: &[(String, String)]| {
        let row =
            |(subject, finding): &(String, String)| vec![Cell::text(subject), Cell::text(finding)];
        (!rows.is_empty()).then(|| {
            Table::new(name, caption, [(subject, Text), (finding, Text)], rows.iter().map(row))
        })
    };
    let contradictions = table(
        "contradictions",
        "Claims that cannot both be true. A heuristic, a puzzle or a known optimum is wrong; \
         \"statewalk check\" tests the first two.",
        ["instance", "contradiction"],
        &study.audit.contradictions,
    );
    let caption = "Runs that ended in an error, a crash or a hang. --retry-failed repeats them.";
    let failures = table("failures", caption, ["run", "error"], &study.audit.failures);
    contradictions.into_iter().chain(failures).collect()
}

pub(super) fn coverage(study: &Study) -> Table {
    let count = |it: &Contender, ending| study.results.count(study.plan.jobs_of(it.index), ending);
    let is_listed = |&(ending, _): &(Ending, &str)| {
        matches!(ending, Ending::Optimal | Ending::Solved)
            || study.contenders.iter().any(|contender| count(contender, ending) > 0)
    };
    let endings: Vec<_> = Ending::ALL.into_iter().filter(is_listed).collect();
    let row = |contender: &Contender| {
        let mut cells =
            vec![Cell::text(&contender.label), Cell::count(study.plan.jobs_of(0).len())];
        cells.extend(endings.iter().map(|&(ending, _)| Cell::count(count(contender, ending))));
        cells
    };
    Table::new(
        "coverage",
        format!("Runs by outcome, of {}.", study.extent()),
        [("config", Text), ("runs", Number)]
            .into_iter()
            .chain(endings.iter().map(|it| (it.1, Number))),
        study.contenders.iter().map(row),
    )
    .advising(
        "\"Optimal\" is a solution with a proof, and \"solved\" one without, also where a limit cut \
         the search.",
    )
}

pub(super) fn cost(study: &Study) -> Table {
    let row = |contender: &Contender| {
        let scores = || study.common_with_cost.scores_of(contender);
        let gaps = || study.common_with_cost.gaps_of(contender).into_iter();
        let at_best = |instance| {
            let best = study.best_cost(contender, instance);
            study
                .entries(contender, [instance])
                .filter(|it| best.is_some() && it.record.solution_value() == best)
                .count()
        };
        let worst_of = |instance| {
            let best = study.best_cost(contender, instance);
            study
                .entries(contender, [instance])
                .map(move |it| gap(it.record.solution_value()?.number(), best?))
        };
        let all_runs: Option<Vec<f64>> =
            study.common_with_cost.instances_of(contender).flat_map(worst_of).collect();
        let worst = all_runs.into_iter().flatten().reduce(f64::max).map(|gap| 100.0 * gap);
        vec![
            Cell::text(&contender.label),
            Cell::maybe(mean(scores().filter_map(|score| score.cost)), Cell::Real),
            Cell::maybe(
                scores().filter_map(|score| score.cost).reduce(|a, b| a + b),
                cost_cell(study),
            ),
            Cell::maybe(estimate_mean(gaps()), Cell::Estimate),
            Cell::maybe(worst, Cell::Real),
            Cell::count(study.all_instances().map(at_best).sum()),
            Cell::maybe(median(gaps()), Cell::Real),
            Cell::count(scores().count()),
        ]
    };
    let (noun, best) = match study.terms() {
        SolutionValue::Score(_) => ("value", "highest"),
        terms => (terms.noun(), "least"),
    };
    let [mean_title, total_title] = ["mean", "total"].map(|it| format!("{it} {noun}"));
    let basis = format!(
        "Arithmetic means and medians over {}. Brackets hold 95% confidence intervals. The worst gap \
         is that of one run. Runs at best known are counted over all instances.",
        study.common_with_cost.description,
    );
    let advice = format!(
        "The gap is to the best known {noun}: the known optimum, or else the {best} that any run found.{}",
        lacking_gaps(study)
    );
    let columns = [
        ("config", Text),
        (&mean_title, Number),
        (&total_title, Number),
        ("mean gap %", Estimate),
        ("worst gap %", Number),
        ("runs at best known", Number),
        ("median gap %", Number),
        ("n", Number),
    ];
    Table::new("cost", basis, columns, study.contenders.iter().map(row)).advising(advice)
}

/// A sentence for captions, if a config has costs but no gap.
pub(super) fn lacking_gaps(study: &Study) -> &'static str {
    let mut scores = study.contenders.iter().flat_map(|it| study.common_with_cost.scores_of(it));
    match scores.any(|score| score.gap.is_none()) {
        true => " A config that misses a best cost of 0 has no gap in percent.",
        false => "",
    }
}

/// A mean over seeds, which is often whole.
fn cost_cell(study: &Study) -> fn(f64) -> Cell {
    match study.terms() {
        SolutionValue::Cost(_) => |it| {
            if it.fract() == 0.0 && it < 2e15 { Cell::Whole(it as u64) } else { Cell::Real(it) }
        },
        _ => Cell::Exact,
    }
}

fn value_cell(value: SolutionValue) -> Cell {
    match value {
        SolutionValue::Cost(cost) => Cell::Whole(cost),
        _ => Cell::Exact(value.number()),
    }
}

/// Where a puzzle has values, an estimate is in units that mean nothing to a reader.
fn initial_estimate(Entry { record, .. }: &Entry) -> Option<f64> {
    record.initial_estimate.filter(|_| record.value_bound.is_none()).map(|it| it as f64)
}

pub(super) fn effort(study: &Study) -> Table {
    // Version 0.1 did not store whether an estimate is a bound.
    let has_unknown_kind = (study.contenders.iter())
        .flat_map(|it| study.entries(it, study.all_instances()))
        .any(|it| it.usage.estimate_is_bound.is_none() && initial_estimate(it).is_some());
    let row = |contender: &Contender| {
        let typical = |measure: fn(Score) -> f64| {
            Cell::maybe(geometric_mean(study.common.scores_of(contender).map(measure)), Cell::Rough)
        };
        let solved = || study.entries(contender, study.common.instances_of(contender));
        let cpu =
            solved().filter_map(|entry| entry.usage.cpu_seconds).map(|cpu| cpu.max(MIN_SECONDS));
        let estimate = |is_bound: Option<bool>| {
            let runs = solved().filter(|it| it.usage.estimate_is_bound == is_bound);
            Cell::maybe(mean(runs.filter_map(initial_estimate)), Cell::Real)
        };
        let most = |bytes: fn(&Usage) -> Option<u64>| {
            let all =
                study.entries(contender, study.all_instances()).filter_map(|it| bytes(&it.usage));
            Cell::maybe(all.max().map(|bytes| bytes as f64 / MIB as f64), Cell::Rough)
        };
        let mut cells = vec![
            Cell::text(&contender.label),
            typical(|score| score.seconds),
            Cell::maybe(geometric_mean(cpu), Cell::Rough),
            typical(|score| score.expanded),
            typical(|score| score.generated),
            estimate(Some(true)),
            estimate(Some(false)),
            most(|it| it.peak_bytes),
            most(|it| it.search_bytes),
            most(|it| it.table_bytes),
            Cell::count(study.common.instances_of(contender).count()),
        ];
        cells.extend(has_unknown_kind.then(|| estimate(None)));
        cells
    };
    let basis = format!(
        "Geometric means over {}. Time is {}. The estimates for the start are arithmetic means, and \
         memory is the most of any run.",
        study.common.description,
        study.time_noun(),
    );
    let titles = [
        "time (s)",
        "CPU time (s)",
        "expanded",
        "generated",
        "initial bound",
        "initial ranking",
        "peak MiB",
        "search MiB",
        "tables MiB",
        "n",
    ];
    let titles = titles.into_iter().chain(has_unknown_kind.then_some("estimate of unknown kind"));
    let columns = [("config", Text)].into_iter().chain(titles.map(|title| (title, Number)));
    Table::new("effort", basis, columns, study.contenders.iter().map(row)).advising(
        "A higher bound is a better heuristic, but a ranking has units of its own. CPU time also \
         covers setting up the instance. The peak is the whole process's, and includes the building \
         of a table in the run that met it first.",
    )
}

/// The title and the table of cost, of time and of nodes, with a row for each instance.
pub(super) fn by_instance(study: &Study) -> [(&'static str, Table); 3] {
    let table = |name,
                 mean: &str,
                 has_best: bool,
                 solved: &dyn Fn(&Contender, usize, Score) -> Option<Cell>| {
        let cell = |contender: &Contender, instance: usize| {
            let score = contender.scores[instance];
            let cell = score.and_then(|score| solved(contender, instance, score));
            cell.unwrap_or_else(|| Cell::Absent(worst_ending(study, contender, instance).name()))
        };
        let row = |instance: usize| {
            let best = Cell::maybe(study.best_cost(study.baseline(), instance), value_cell);
            let cells = study.contenders.iter().map(|contender| cell(contender, instance));
            let name = Cell::text(&study.plan.instances[instance].name);
            [name].into_iter().chain(has_best.then_some(best)).chain(cells).collect()
        };
        let labels = study.contenders.iter().map(|contender| contender.label.as_str());
        let titles = has_best.then_some("best known").into_iter().chain(labels);
        let columns = [("instance", Text)].into_iter().chain(titles.map(|title| (title, Number)));
        Table::new(
            name,
            format!("{mean} over the seeds; {}.", study.extent()),
            columns,
            study.all_instances().map(row),
        )
    };
    let cost = table("instances-cost", "The arithmetic mean", true, &|_, _, score| {
        score.cost.map(cost_cell(study))
    });
    let caption = &format!("Seconds of {}: the geometric mean", study.time_noun());
    let time =
        table("instances-time", caption, false, &|_, _, score| Some(Cell::Rough(score.seconds)));
    let nodes =
        table("instances-expanded", "The geometric mean", false, &|contender, instance, score| {
            let counts: Vec<u64> =
                study.entries(contender, [instance]).map(|it| it.record.expanded).collect();
            let are_equal = counts.iter().all(|&count| count == counts[0]);
            Some(if are_equal { Cell::Whole(counts[0]) } else { Cell::Rough(score.expanded) })
        });
    [
        (study.terms().value().map_or("Cost", |_| "Value"), cost),
        ("Time", time),
        ("Expanded nodes", nodes),
    ]
}

/// Why `contender` has no figure on `instance`.
fn worst_ending(study: &Study, contender: &Contender, instance: usize) -> Ending {
    let jobs = study.plan.jobs_on(contender.index, instance);
    jobs.map(|job| study.results.ending(job)).max().unwrap_or(Ending::Missing)
}
