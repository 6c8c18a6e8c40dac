//! `statewalk check`.

use std::path::PathBuf;

use serde_json::{Value, json};
use statewalk_core::{
    check::{Counterexample, Report},
    plugin::{
        CheckError, EngineSpec,
        host::{AnyHeuristicSpec, Checker, Contenders},
    },
};

use crate::{
    commands::{
        args::ConfigArgs,
        read,
        terminal::{self, note, print},
    },
    config::{Config, Library},
    failure::{Exit, Failure},
    input::Inputs,
};

/// Test a puzzle and its heuristics against the laws that engines rely on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk check floodit
  statewalk check sokoban levels.xsb --node-limit 1000000

It tests the config's heuristic and the puzzle's default bound, or every heuristic of the puzzle if
the config names none. --node-limit is the most states to take from around each start.

Exit status: 0 no law is broken, 1 a counterexample is printed.")]
pub(crate) struct Check {
    #[command(flatten)]
    config: ConfigArgs,
    /// Files of instances, or "-" [default: small random instances]
    inputs: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        let config = self.config.load(library)?;
        let inputs = match self.inputs.is_empty() && config.puzzle.only_instance().is_none() {
            true => None,
            false => Some(read::inputs(&config, &self.inputs)?),
        };
        if let Some(key) = config.limit_on_solutions() {
            note(format_args!("note: laws hold at any cost, so `{key}` has no effect"));
        }
        let session = self.config.start(&config)?;
        session.solver.cores.lend(self.config.threads() - 1);

        let others = library.catalog.default_engines();
        let own = config.phases.iter().map(|phase| &*phase.engine);
        let is_other = |engine: &&dyn EngineSpec| own.clone().all(|it| it.kind() != engine.kind());
        let others = others.iter().map(|engine| &**engine).filter(is_other);
        let contenders = Contenders {
            compiled: &library.catalog.compiled,
            heuristics: heuristics(&config, library),
            engines: own.clone().chain(others).collect(),
            setup: session.setup(),
        };
        let checker = Checker { spec: &config.puzzle, contenders };
        let checked = match &inputs {
            Some(inputs) => check_inputs(&checker, inputs),
            None => {
                let _spinner = terminal::bar(0, "{spinner} checking samples, {elapsed}");
                checker.check_samples()
            }
        };
        let (text, object, exit) = match checked {
            Ok(report) if session.solver.cancel.is_triggered() => {
                (report.to_string(), report_json(&report), Exit::Interrupted)
            }
            Ok(report) if config.names_heuristic() && !has_measured(&report, &config) => {
                let cause =
                    format!("it was checked on no instance: {}", report.omissions.join("; "));
                return Err(config.document.error("heuristic", cause));
            }
            Ok(report) => (report.to_string(), report_json(&report), Exit::Success),
            Err(CheckError::Broken(found)) => {
                (found.to_string(), counterexample_json(&found), Exit::Incomplete)
            }
            Err(error) => return Err(Failure::Invalid(error.to_string())),
        };
        print(&if self.json { object.to_string() } else { text })?;
        Ok(inputs.as_ref().map_or(exit, |inputs| exit.max(read::exit(inputs))))
    }
}

fn has_measured(report: &Report, config: &Config) -> bool {
    let is_measured = |kind| report.heuristics.iter().any(|quality| quality.name == kind);
    config.phases.iter().all(|phase| is_measured(phase.heuristic.kind))
}

fn heuristics(config: &Config, library: Library) -> Vec<AnyHeuristicSpec> {
    if !config.names_heuristic() {
        return library.catalog.default_heuristics(&config.puzzle);
    }
    let mut heuristics = Vec::<AnyHeuristicSpec>::new();
    for heuristic in config.phases.iter().map(|phase| &phase.heuristic) {
        if heuristics.iter().all(|known| known.digest != heuristic.digest) {
            heuristics.push(heuristic.clone());
        }
    }
    if heuristics.iter().all(|known| known.kind != config.defaults.bound.kind) {
        heuristics.push(config.defaults.bound.clone());
    }
    heuristics
}

fn check_inputs(checker: &Checker, inputs: &Inputs) -> Result<Report, CheckError> {
    if inputs.instances.is_empty() {
        return Err(CheckError::Unusable("the input has no instance to check".to_owned()));
    }
    note(checker.spec.describe(&inputs.instances));
    for error in inputs.instances.iter().filter_map(|instance| instance.error()) {
        note(format_args!("error: {error}"));
    }
    let bar = terminal::bar(inputs.instances.len() as u64, "{wide_bar} {pos}/{len}, {eta} left");
    checker.check_instances(&inputs.instances, &|index| {
        bar.set_position(index as u64);
        inputs.name(index)
    })
}

fn report_json(report: &Report) -> Value {
    let heuristics = report.heuristics.iter().map(|quality| {
        json!({
            "name": quality.name,
            "guarantee": format!("{:?}", quality.guarantee).to_lowercase(),
            "states": quality.states,
            "ratio": quality.ratio(),
            "exact": quality.exact,
            "too_high": quality.too_high,
        })
    });
    json!({
        "broken_law": null,
        "instances": report.instances,
        "whole_instances": report.whole_instances,
        "unsolvable_instances": report.unsolvable_instances,
        "states": report.states,
        "exact_states": report.exact_states,
        "moves": report.moves,
        "stopped_by": report.stopped_by,
        "cases": report.cases().map(|(law, cases)| (law.to_string(), cases)).collect::<Value>(),
        "heuristics": heuristics.collect::<Value>(),
        "omissions": report.omissions,
    })
}

fn counterexample_json(found: &Counterexample) -> Value {
    json!({
        "broken_law": found.law.to_string(),
        "heuristic": found.heuristic,
        "instance": found.instance,
        "moves": found.moves,
        "state": found.state,
        "finding": found.finding,
    })
}
