//! `statewalk experiment export`.

use std::{
    collections::{BTreeSet, HashSet},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::{Map, Number, Value};

use super::{
    audit::Audit,
    plan::Plan,
    repeat::Commands,
    spreadsheet::Csv,
    store::{Ending, Journal, Moves, Origin, Results, Store, Usage},
};
use crate::{
    commands::terminal::note,
    failure::{Exit, Failure},
    solving::Record,
};

/// The columns of the CSV. One for each swept key follows them.
const COLUMNS: &str = "run params seed instance status cost known_optimum lower_bound stopped_by \
    expanded generated seconds cpu_seconds wall_seconds table_seconds peak_bytes initial_estimate \
    error moves improvements details threads config config_digest instance_digest version revision \
    build cpu host finished";

/// The columns after those of the swept keys.
const LAST_COLUMNS: [&str; 12] = [
    "value",
    "value_bound",
    "reopened",
    "iterations",
    "search_bytes",
    "table_bytes",
    "suspended",
    "command",
    "setup_seconds",
    "phases",
    "estimate_is_bound",
    "build_seconds",
];

/// Print the results as CSV, or as JSON Lines
#[derive(clap::Args)]
pub(crate) struct Export {
    /// The folder that --out named
    dir: PathBuf,
    /// Print one JSON record a line
    #[arg(long)]
    json: bool,
    /// Print instead the results that no longer count: of earlier configs, inputs, seeds or builds
    #[arg(long)]
    superseded: bool,
}

/// A result record with its place in the experiment. Scripts rely on its fields.
#[derive(Serialize)]
struct Row<'a> {
    run: &'a str,
    params: &'a Map<String, Value>,
    seed: u64,
    #[serde(flatten)]
    record: &'a Record,
    /// The plan's. A superseded record has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a Map<String, Value>>,
    known_optimum: Option<&'a Number>,
    #[serde(flatten)]
    usage: &'a Usage,
    threads: usize,
    config: &'a Value,
    config_digest: &'a str,
    instance_digest: &'a str,
    #[serde(flatten)]
    origin: &'a Origin,
    finished: &'a str,
    command: Option<String>,
}

type Print<'a> = dyn FnMut(Row) -> io::Result<()> + 'a;

impl Export {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let store = Store::new(&self.dir);
        let plan = store.plan()?;
        let rows = |print: &mut Print| {
            if self.superseded {
                return superseded_rows(&store, &plan, print);
            }
            let results = Results::load(&store, &plan, Moves::Keep)?;
            notes(&results).into_iter().for_each(note);
            current_rows(&store, &results, print)
        };
        let mut output = BufWriter::new(io::stdout().lock());
        if self.json {
            rows(&mut |row| writeln!(output, "{}", serde_json::to_string(&row)?))?;
            output.flush()?;
            return Ok(Exit::Success);
        }
        let swept: BTreeSet<&String> =
            plan.variants.iter().flat_map(|it| it.params.keys()).collect();
        let columns: Vec<&str> = COLUMNS.split_whitespace().collect();
        let mut csv = Csv::new(output);
        let titles = columns.iter().copied().chain(swept.iter().map(|key| key.as_str()));
        csv.row(titles.chain(LAST_COLUMNS).map(Value::from))?;
        rows(&mut |row| {
            let mut fields = serde_json::to_value(&row)?;
            let params = swept.iter().map(|&key| row.params.get(key).cloned().unwrap_or_default());
            let last = LAST_COLUMNS.map(|column| fields[column].take());
            csv.row(columns.iter().map(|&column| fields[column].take()).chain(params).chain(last))
        })?;
        csv.finish()?;
        Ok(Exit::Success)
    }
}

fn notes(results: &Results) -> Vec<String> {
    let (mut notes, all) = (Audit::new(results).notes(), results.plan.job_count());
    let missing = results.count(0..all, Ending::Missing);
    notes.extend((missing > 0).then(|| format!("note: {missing} of {all} runs are missing")));
    notes
}

/// In the order of the plan, under the names that it has now.
fn current_rows(store: &Store, results: &Results, print: &mut Print) -> Result<(), Failure> {
    let (plan, commands) = (results.plan, Commands::new(store)?);
    for (job, entry) in results.iter() {
        let job = plan.job(job);
        print(Row {
            run: &job.variant.run,
            params: &job.variant.params,
            seed: job.seed,
            record: &entry.record,
            details: Some(&job.instance.details).filter(|it| !it.is_empty()),
            known_optimum: job.instance.optimum(job.variant.reading),
            usage: &entry.usage,
            threads: job.variant.threads,
            config: &job.variant.config,
            config_digest: &job.variant.digest,
            instance_digest: job.instance_digest,
            origin: &entry.origin,
            finished: &entry.finished,
            command: Some(commands.of(job)),
        })?;
    }
    Ok(())
}

/// As they were stored.
fn superseded_rows(store: &Store, plan: &Plan, print: &mut Print) -> Result<(), Failure> {
    let find = plan.finder();
    let mut answered = HashSet::new();
    Journal::scan(store, "", |line| {
        let is_retired = plan.retired_builds.contains(&line.origin.build);
        let counts = !is_retired && find(&line.key, &line.config).is_some();
        let run = (line.key.clone(), line.origin.build.clone());
        if counts || answered.contains(&run) {
            return Ok(());
        }
        if line.record.error.is_none() {
            answered.insert(run);
        }
        Ok(print(Row {
            run: &line.run,
            params: &line.params,
            seed: line.key.seed,
            record: &line.record,
            details: None,
            known_optimum: None,
            usage: &line.usage,
            threads: line.threads,
            config: &line.config,
            config_digest: &line.key.config,
            instance_digest: &line.key.instance,
            origin: &line.origin,
            finished: &line.finished,
            command: None,
        })?)
    })?;
    Ok(())
}

/// The rows of `export --json`, and the notes on them.
pub(crate) fn records(folder: &Path) -> Result<(Vec<Value>, Vec<String>), Failure> {
    let (store, mut rows) = (Store::new(folder), Vec::new());
    let plan = store.plan()?;
    let results = Results::load(&store, &plan, Moves::Keep)?;
    current_rows(&store, &results, &mut |row| {
        rows.push(serde_json::to_value(&row)?);
        Ok(())
    })?;
    Ok((rows, notes(&results)))
}
