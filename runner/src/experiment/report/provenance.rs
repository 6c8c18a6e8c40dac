//! The report's tables of what was run, on what, and by which program.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    study::{Contender, Study},
    table::{
        Cell,
        Kind::{Number, Text},
        Table,
    },
};
use crate::{config::TABLES, experiment::plan::known_optima};

pub(super) fn tables(study: &Study) -> [Table; 3] {
    [configs(study), inputs(study), origins(study)]
}

/// A table's kind and keys on one line, or those of each phase.
fn keys(table: &Value) -> String {
    if let Some(phases) = table.as_array() {
        return phases.iter().map(keys).collect::<Vec<_>>().join("; then ");
    }
    let others = table.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind");
    let word = |(key, value): (&String, &Value)| match value.get("kind") {
        Some(_) => format!("{key}=({})", keys(value)),
        None => format!("{key}={value}"),
    };
    let kind = table["kind"].as_str().map(str::to_owned);
    kind.into_iter().chain(others.map(word)).collect::<Vec<_>>().join(", ")
}

fn configs(study: &Study) -> Table {
    let is_used =
        |name: &&str| study.contenders.iter().any(|it| it.variant.config.get(name).is_some());
    let names = || TABLES.into_iter().filter(is_used);
    let row = |Contender { label, variant, .. }: &Contender| {
        let tables = names().map(|name| Cell::text(keys(&variant.config[name])));
        [Cell::text(label)]
            .into_iter()
            .chain(tables)
            .chain([Cell::count(variant.threads)])
            .collect()
    };
    let columns = ["config"].into_iter().chain(names()).map(|title| (title, Text));
    let seeds: Vec<String> = study.plan.seeds.iter().map(u64::to_string).collect();
    Table::new(
        "configs",
        format!("Each config with its defaults written out. Seeds: {}.", seeds.join(", ")),
        columns.chain([("threads", Number)]),
        study.contenders.iter().map(row),
    )
}

fn inputs(study: &Study) -> Table {
    let rows = study.plan.instances.chunk_by(|a, b| a.input == b.input).map(|instances| {
        let file = &study.plan.inputs[instances[0].input];
        let known = known_optima(instances);
        vec![
            Cell::text(&file.name),
            Cell::text(&file.digest),
            Cell::count(instances.len()),
            Cell::count(known),
        ]
    });
    let columns =
        [("input", Text), ("digest", Text), ("instances", Number), ("known optima", Number)];
    Table::new("inputs", "The folder inputs/ has a copy of each, under its digest.", columns, rows)
}

fn origins(study: &Study) -> Table {
    let mut origins = BTreeMap::new();
    for (_, entry) in study.results.iter() {
        let finished = entry.finished.as_str();
        let (count, first, last) = origins.entry(&entry.origin).or_insert((0, finished, finished));
        (*count, *first, *last) = (*count + 1, finished.min(first), finished.max(last));
    }
    let rows = origins.into_iter().map(|(origin, (count, first, last))| {
        let revision = origin.revision.as_deref().unwrap_or("unknown");
        let texts =
            [&origin.version, revision, &origin.build, &origin.cpu, &origin.host, first, last];
        texts.into_iter().map(Cell::text).chain([Cell::count(count)]).collect()
    });
    let titles = ["version", "revision", "build", "CPU", "host", "first result", "last result"];
    Table::new(
        "builds",
        "The programs and machines that made the results. A build is the digest of an executable.",
        titles.map(|title| (title, Text)).into_iter().chain([("runs", Number)]),
        rows,
    )
}
