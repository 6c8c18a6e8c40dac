//! From a TOML document to the puzzle, engine, heuristic and limits that it names.

mod document;
pub(crate) mod keys;
mod kinds;
mod library;
mod limits;
mod phases;
pub(crate) mod suggest;

use std::{path::PathBuf, time::Duration};

pub(crate) use document::{Document, Override, Place, by_value};
#[cfg(feature = "experiments")]
pub(crate) use kinds::file_slot;
pub(crate) use library::Library;
pub(crate) use limits::LimitsSpec;
pub(crate) use phases::{PhaseKeys, in_each_phase};
use serde::Deserialize;
use serde_json::Value;
use statewalk_core::{
    Limits, Pruning,
    plugin::{
        HeuristicRole,
        host::{AnyHeuristicSpec, AnyPuzzleSpec, Catalog, Defaults, PhaseSpec, Strategy, schema},
    },
};

use self::{
    kinds::{choose, table},
    phases::{Reader, Searches},
};
use crate::failure::Failure;

pub(crate) const TABLES: [&str; 6] =
    ["puzzle", "engine", "heuristic", "phase", "limits", "pruning"];

/// A checked config.
#[cfg_attr(not(feature = "experiments"), expect(dead_code))]
pub(crate) struct Config<'a> {
    pub(crate) document: Document,
    pub(crate) puzzle: AnyPuzzleSpec,
    /// A config with an `[engine]` has one.
    pub(crate) phases: Vec<PhaseSpec>,
    pub(crate) defaults: Defaults,
    pub(crate) limits: Limits,
    pub(crate) memory: Option<u64>,
    pub(crate) cpu_time: Option<Duration>,
    pub(crate) pruning: Pruning,
    /// The tables, with every default written out. `[pruning]` is there only if something is off.
    pub(crate) resolved: Value,
    /// The kinds of puzzle, engine and heuristic, and their keys that differ from the defaults.
    pub(crate) choices: Value,
    /// The same, but with numbers as they were written: `1` differs from a default of `1.0`.
    pub(crate) literal_choices: Value,
    /// The files that were read, by their keys. `resolved` has the absolute paths of those that a key names.
    pub(crate) files: Vec<(String, PathBuf)>,
    catalog: &'a Catalog,
}

impl<'a> Config<'a> {
    pub(crate) fn new(catalog: &'a Catalog, document: Document) -> Result<Self, Failure> {
        let config = Self::for_experiment(catalog, document)?;
        let cause = "`limits.cpu_time` is for experiments, where each run has a process to itself";
        match config.cpu_time {
            Some(_) => Err(config.document.error("limits.cpu_time", cause)),
            None => Ok(config),
        }
    }

    pub(crate) fn for_experiment(
        catalog: &'a Catalog,
        document: Document,
    ) -> Result<Self, Failure> {
        for (name, table) in document.root.as_object().into_iter().flatten() {
            if !TABLES.contains(&name.as_str()) {
                return Err(document.error(name, suggest::unknown("table", name, TABLES)));
            }
            if !table.is_object() && name != "phase" {
                return Err(document.error(name, format!("`{name}` must be a table: [{name}]")));
            }
        }
        let kind = document.root["puzzle"]["kind"].as_str().unwrap_or_default();
        if let Some(failure) = library::left_out(catalog, kind) {
            return Err(document.error("puzzle.kind", failure));
        }
        let puzzle = choose(&document, "puzzle", catalog.puzzles.iter().collect(), None)?;
        let reader = Reader { catalog, document: &document, puzzle: &puzzle.spec };
        let Searches { phases, tables, files } = reader.searches()?;
        let defaults = reader.defaults()?;

        let mut given_limits = table(&document, "limits");
        let is_given = |key: &str| document.root.get(key).is_some();
        // A config that leaves all to `auto` should end by itself, as the shipped ones do.
        let has_no_clock =
            ["time", "soft_time", "cpu_time"].iter().all(|key| !given_limits.contains_key(*key));
        if has_no_clock && !is_given("engine") && !is_given("phase") {
            given_limits.insert("soft_time".to_owned(), "10s".into());
        }
        let given_limits = given_limits.into();
        let limits =
            keys::parse(&document, "limits", &given_limits, &schema::<LimitsSpec>(), |keys| {
                LimitsSpec::deserialize(keys)
            })?;
        let mut of_puzzle = [puzzle.resolved, puzzle.choices, puzzle.literal_choices].into_iter();
        let [mut resolved, mut choices, mut literal_choices] = tables.map(|tables| {
            let puzzle = of_puzzle.next().map(|table| ("puzzle".to_owned(), table));
            Value::from_iter(puzzle.into_iter().chain(tables))
        });
        resolved["limits"] = given_limits;
        let (switches, schema) = (table(&document, "pruning").into(), schema::<Pruning>());
        let pruning = keys::parse(&document, "pruning", &switches, &schema, |keys| {
            Pruning::deserialize(keys)
        })?;
        if pruning != Pruning::default() {
            let mut switches = keys::with_defaults(&switches, &schema);
            resolved["pruning"] = switches.clone().into();
            switches.retain(|_, is_on| *is_on == false);
            choices["pruning"] = switches.into();
            literal_choices["pruning"] = choices["pruning"].clone();
        }
        Ok(Self {
            document,
            puzzle: puzzle.spec,
            phases,
            defaults,
            limits: limits.for_each_instance(),
            memory: limits.memory,
            cpu_time: limits.cpu_time,
            pruning,
            resolved,
            choices,
            literal_choices,
            files: [puzzle.files, files].concat(),
            catalog,
        })
    }

    pub(crate) fn strategy(&self) -> Strategy<'_> {
        Strategy {
            compiled: &self.catalog.compiled,
            phases: &self.phases,
            defaults: &self.defaults,
        }
    }

    /// An analysis needs a bound, whatever the engine would use by default. Without phases, it
    /// takes the default bound.
    pub(crate) fn strategy_for_analysis(&self) -> Strategy<'_> {
        let phases = if self.names_heuristic() { &self.phases[..] } else { &[] };
        Strategy { phases, ..self.strategy() }
    }

    /// Whether the config or an override names a heuristic, or sets a key of one.
    pub(crate) fn names_heuristic(&self) -> bool {
        let phases = self.document.root["phase"].as_array().into_iter().flatten();
        phases.chain([&self.document.root]).any(|table| table.get("heuristic").is_some())
    }

    /// The path of the table that names the heuristic of this `kind`, for an error.
    pub(crate) fn path_of_heuristic(&self, kind: &str) -> String {
        let has_kind =
            |it: &AnyHeuristicSpec| it.kind == kind || it.parts.iter().any(|it| it.kind == kind);
        let is_named =
            |number: usize| self.document.root["phase"][number].get("heuristic").is_some();
        let number = self.phases.iter().position(|phase| has_kind(&phase.heuristic));
        number
            .filter(|&it| is_named(it))
            .map_or("heuristic".into(), |it| format!("phase.{it}.heuristic"))
    }

    /// The key that limits what a solution may cost or be worth, if one does.
    pub(crate) fn limit_on_solutions(&self) -> Option<&'static str> {
        self.limits.cost.map(|_| "limits.cost").or(self.limits.value.map(|_| "limits.value"))
    }

    /// A note on a heuristic that has no effect, or on one that is left unused by default.
    pub(crate) fn remark(&self) -> Option<String> {
        let is_named = self.names_heuristic();
        if self.phases.iter().all(|phase| phase.engine.heuristic_role() == HeuristicRole::Unused) {
            let engine = self.phases[0].engine.kind();
            let cause = format!("`{engine}` uses no heuristic, so [heuristic] has no effect");
            return is_named.then(|| format!("note: {}", self.document.error("heuristic", cause)));
        }
        let ranking = self.puzzle.default_heuristic(HeuristicRole::Ranking);
        let others = self.catalog.heuristics_for(self.puzzle.kind()).into_iter();
        let unused = others.filter(|kind| !kind.is_builtin).map(|kind| kind.name);
        let name = { unused }.find(|name| !["zero", ranking].contains(name))?;
        (self.defaults.bound.kind == "zero" && !is_named).then(|| {
            format!(
                "note: `{name}` is registered, but the default bound is still `zero`. If it is \
                 admissible, write `const BOUND: &'static str = {name:?};` in `impl PuzzleSpec`"
            )
        })
    }
}
