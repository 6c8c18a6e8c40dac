//! How a config says to search: by its `[engine]`, or by its `[[phase]]` tables.

use std::{path::PathBuf, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use statewalk_core::{
    PhaseName,
    plugin::{
        HeuristicRole,
        host::{AnyHeuristicSpec, AnyPuzzleSpec, Catalog, Defaults, PhaseSpec, schema},
    },
};
use statewalk_input::quoted;

use super::{
    Document, keys,
    kinds::{Chosen, choose, choose_heuristic, file_key, table},
    limits::{count, count_or_none},
};
use crate::failure::Failure;

const MAX_PHASES: usize = 1000;

/// One of several searches that run in turn, and share the best solution and the lower bound.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct PhaseKeys {
    /// What records and overrides call it. Without it: the kind of its engine.
    name: Option<String>,
    /// Its engine, such as `{ kind = "a-star", weight = 5 }`. Without it: `auto`.
    engine: Option<Map<String, Value>>,
    /// Its heuristic. Without it: the config's `[heuristic]`, or else the engine's default.
    heuristic: Option<Map<String, Value>>,
    /// The most nodes that it expands. Without it, it runs until its engine ends.
    #[serde(deserialize_with = "count")]
    #[schemars(schema_with = "count_or_none")]
    nodes: Option<u64>,
}

/// The searches of a config, and its tables for them in three forms: with every default, with the
/// keys that differ from the defaults, and the same with numbers as they were written.
pub(super) struct Searches {
    pub(super) phases: Vec<PhaseSpec>,
    pub(super) tables: [Map<String, Value>; 3],
    /// The files that its heuristics have read.
    pub(super) files: Vec<(String, PathBuf)>,
}

/// One of those searches, with the files by their keys within its heuristic's table.
type Search = (PhaseSpec, [Map<String, Value>; 3], Vec<(String, PathBuf)>);

fn within(path: String, files: Vec<(String, PathBuf)>) -> impl Iterator<Item = (String, PathBuf)> {
    files.into_iter().map(move |(key, file)| (file_key(&path, &key), file))
}

pub(super) struct Reader<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) document: &'a Document,
    pub(super) puzzle: &'a AnyPuzzleSpec,
}

impl Reader<'_> {
    pub(super) fn searches(&self) -> Result<Searches, Failure> {
        let document = self.document;
        let Some(listed) = document.root.get("phase") else {
            let (phase, tables, files) = self.search("engine", "heuristic")?;
            let files = within("heuristic".to_owned(), files).collect();
            return Ok(Searches { phases: vec![phase], tables, files });
        };
        let fail = |key, cause: &str| Err(document.error(key, cause));
        let count = match listed.as_array().filter(|all| all.iter().all(Value::is_object)) {
            None => return fail("phase", "write [[phase]], with two brackets, above each phase"),
            Some(_) if document.root.get("engine").is_some() => {
                let cause = "a config has either [engine] or phases: give each [[phase]] its own \
                             `engine = { kind = \"…\" }`, which overrides call `phase.NAME.engine`";
                return fail("engine", cause);
            }
            Some(all) if (1..=MAX_PHASES).contains(&all.len()) => all.len(),
            Some(_) => return fail("phase", &format!("a config has 1 to {MAX_PHASES} phases")),
        };
        let (mut phases, mut lists) = (Vec::<PhaseSpec>::new(), [const { Vec::<Value>::new() }; 3]);
        let mut files = Vec::new();
        for number in 0..count {
            let path = format!("phase.{number}");
            let (phase, tables, own_files) = self.phase(&path)?;
            files.extend(within(format!("{path}.heuristic"), own_files));
            if phases.iter().any(|earlier| earlier.name == phase.name) {
                let name = quoted(phase.name.as_deref().unwrap_or_default());
                let cause = format!("two phases are called {name}: give each a `name` of its own");
                return Err(document.error(&format!("{path}.name"), cause));
            }
            phases.push(phase);
            lists.iter_mut().zip(tables).for_each(|(list, table)| list.push(table.into()));
        }
        let tables = lists.map(|list| Map::from_iter([("phase".to_owned(), list.into())]));
        Ok(Searches { phases, tables, files })
    }

    fn phase(&self, path: &str) -> Result<Search, Failure> {
        let (document, given) = (self.document, table(self.document, path).into());
        let own = keys::parse(document, path, &given, &schema::<PhaseKeys>(), |keys| {
            PhaseKeys::deserialize(keys)
        })?;
        let heuristic = own.heuristic.map_or("heuristic".into(), |_| format!("{path}.heuristic"));
        let (phase, tables, files) = self.search(&format!("{path}.engine"), &heuristic)?;
        let name = own.name.unwrap_or_else(|| phase.engine.kind().to_owned());
        if name.trim().is_empty()
            || name.contains(char::is_control)
            || PhaseName::from(&name).is_err()
        {
            let cause = "a phase's name is one line of 1 to 64 bytes";
            return Err(document.error(&format!("{path}.name"), cause));
        }
        let tables = tables.map(|tables| {
            let nodes = own.nodes.map(|nodes| ("nodes".to_owned(), json!(nodes)));
            [("name".to_owned(), json!(name))].into_iter().chain(tables).chain(nodes).collect()
        });
        Ok((PhaseSpec { name: Some(name), nodes: own.nodes, ..phase }, tables, files))
    }

    /// The engine and the heuristic at these paths.
    fn search(&self, engine: &str, heuristic: &str) -> Result<Search, Failure> {
        let engine =
            choose(self.document, engine, self.catalog.engines.iter().collect(), Some("auto"))?;
        let path = heuristic;
        let mut heuristic = self.heuristic(path, engine.spec.heuristic_role())?;
        // What a user asks for in so many words is never passed over.
        let is_named =
            self.document.root.pointer(&format!("/{}", path.replace('.', "/"))).is_some();
        heuristic.spec.is_optional = !is_named || self.document.is_shipped(path);
        let tables = [
            (engine.resolved, heuristic.resolved),
            (engine.choices, heuristic.choices),
            (engine.literal_choices, heuristic.literal_choices),
        ];
        let tables = tables.map(|(engine, heuristic)| {
            Map::from_iter([("engine".to_owned(), engine), ("heuristic".to_owned(), heuristic)])
        });
        let engine = Arc::from(engine.spec);
        let phase = PhaseSpec { name: None, engine, heuristic: heuristic.spec, nodes: None };
        Ok((phase, tables, heuristic.files))
    }

    fn heuristic(
        &self,
        path: &str,
        role: HeuristicRole,
    ) -> Result<Chosen<AnyHeuristicSpec>, Failure> {
        let kinds = self.catalog.heuristics_for(self.puzzle.kind());
        let for_role = |role| {
            choose_heuristic(self.document, path, &kinds, Some(self.puzzle.default_heuristic(role)))
        };
        // Keys without a kind mean the default that has them, so that the engine can be swapped.
        for_role(role).or_else(|failure| {
            let others = [HeuristicRole::Ranking, HeuristicRole::Bound];
            others.into_iter().find_map(|role| for_role(role).ok()).ok_or(failure)
        })
    }

    /// The heuristics that no table names, with their default keys.
    pub(super) fn defaults(&self) -> Result<Defaults, Failure> {
        let name = format!("the defaults of `{}`", self.puzzle.kind());
        let document = &Document::of(&name, Map::new().into());
        let kinds = self.catalog.heuristics_for(self.puzzle.kind());
        let spec = |kind: &str| {
            let chosen = choose_heuristic(document, "heuristic", &kinds, Some(kind));
            chosen.map(|chosen| chosen.spec.optional())
        };
        // A puzzle's own heuristic may have taken a name, and may need keys.
        let or_zero = |kind| spec(kind).or_else(|_| spec("zero"));
        Ok(Defaults {
            bound: spec(self.puzzle.default_heuristic(HeuristicRole::Bound))?,
            ranking: or_zero(self.puzzle.default_heuristic(HeuristicRole::Ranking))?,
            zero: spec("zero")?,
            derived: [or_zero("abstraction")?, or_zero("simplified")?, or_zero("perimeter")?],
            cosets: or_zero("cosets")?,
        })
    }
}

/// The value of the table `name` in a resolved config, or a list of its value in each phase.
pub(crate) fn in_each_phase(resolved: &Value, name: &str) -> Value {
    match resolved["phase"].as_array() {
        Some(phases) => phases.iter().map(|phase| phase[name].clone()).collect(),
        None => resolved[name].clone(),
    }
}
