//! From a TOML document to the puzzle, engine, heuristic and limits that it names.

mod document;
pub(crate) mod keys;
mod library;
mod limits;
pub(crate) mod suggest;

use std::{cell::RefCell, path::PathBuf, time::Duration};

pub(crate) use document::{Document, Override, Place, by_value};
pub(crate) use library::Library;
pub(crate) use limits::LimitsSpec;
use serde::Deserialize;
use serde_json::{Map, Value};
use statewalk_core::{
    Limits, Pruning,
    plugin::{
        EngineSpec, Files, HeuristicRole,
        host::{AnyHeuristicSpec, AnyPuzzleSpec, Catalog, Kind, Strategy, schema},
    },
};

use crate::{failure::Failure, input::text};

pub(crate) const TABLES: [&str; 5] = ["puzzle", "engine", "heuristic", "limits", "pruning"];

/// A checked config.
#[cfg_attr(not(feature = "experiments"), expect(dead_code))]
pub(crate) struct Config<'a> {
    pub(crate) document: Document,
    pub(crate) puzzle: AnyPuzzleSpec,
    pub(crate) engine: Box<dyn EngineSpec>,
    pub(crate) heuristic: AnyHeuristicSpec,
    /// The puzzle's default bound, for when `heuristic` is not admissible.
    pub(crate) bound: AnyHeuristicSpec,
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
    /// The keys of `[puzzle]` whose files were read. `resolved` has their absolute paths.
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
            if !table.is_object() {
                return Err(document.error(name, format!("`{name}` must be a table: [{name}]")));
            }
        }
        let kind = document.root["puzzle"]["kind"].as_str().unwrap_or_default();
        if let Some(failure) = library::left_out(catalog, kind) {
            return Err(document.error("puzzle.kind", failure));
        }
        let puzzle = choose(&document, "puzzle", catalog.puzzles.iter().collect(), None)?;
        let engine = choose(&document, "engine", catalog.engines.iter().collect(), None)?;
        let heuristics = || catalog.heuristics_for(puzzle.kind);
        let default_for = |role| Some(puzzle.spec.default_heuristic(role));
        let role = engine.spec.heuristic_role();
        let heuristic_for =
            |role| choose_heuristic(&document, "heuristic", &heuristics(), default_for(role));
        // Keys without a kind mean the default that has them, so that the engine can be swapped.
        let heuristic = heuristic_for(role).or_else(|failure| {
            let other = [HeuristicRole::Ranking, HeuristicRole::Bound].into_iter();
            other.filter_map(|role| heuristic_for(role).ok()).next().ok_or(failure)
        })?;
        let blank = Document::of(&format!("the defaults of `{}`", puzzle.kind), Map::new().into());
        let bound = choose(&blank, "heuristic", heuristics(), default_for(HeuristicRole::Bound))?;

        let given_limits = table(&document, "limits").into();
        let limits =
            keys::parse(&document, "limits", &given_limits, &schema::<LimitsSpec>(), |keys| {
                LimitsSpec::deserialize(keys)
            })?;
        let tables = [puzzle.resolved, engine.resolved, heuristic.resolved, given_limits];
        let choices = [puzzle.choices, engine.choices, heuristic.choices];
        let literal = [puzzle.literal_choices, engine.literal_choices, heuristic.literal_choices];
        let mut literal_choices: Value = TABLES.into_iter().zip(literal).collect();
        let mut resolved: Value = TABLES.into_iter().zip(tables).collect();
        let mut choices: Value = TABLES.into_iter().zip(choices).collect();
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
            engine: engine.spec,
            heuristic: heuristic.spec,
            bound: bound.spec,
            limits: limits.for_each_instance(),
            memory: limits.memory,
            cpu_time: limits.cpu_time,
            pruning,
            resolved,
            choices,
            literal_choices,
            files: puzzle.files,
            catalog,
        })
    }

    pub(crate) fn strategy(&self) -> Strategy<'_> {
        let (compiled, engine) = (&self.catalog.compiled, &*self.engine);
        Strategy { compiled, engine, heuristic: &self.heuristic, bound: &self.bound }
    }

    /// An analysis needs a bound, whatever the engine would use by default.
    pub(crate) fn strategy_for_analysis(&self) -> Strategy<'_> {
        let is_named = self.document.root.get("heuristic").is_some();
        Strategy {
            heuristic: if is_named { &self.heuristic } else { &self.bound },
            ..self.strategy()
        }
    }

    /// The key that limits what a solution may cost or be worth, if one does.
    pub(crate) fn limit_on_solutions(&self) -> Option<&'static str> {
        self.limits.cost.map(|_| "limits.cost").or(self.limits.value.map(|_| "limits.value"))
    }

    /// A note on a heuristic that has no effect, or on one that is left unused by default.
    pub(crate) fn remark(&self) -> Option<String> {
        let is_named = self.document.root.get("heuristic").is_some();
        if self.engine.heuristic_role() == HeuristicRole::Unused {
            let cause =
                format!("`{}` uses no heuristic, so [heuristic] has no effect", self.engine.kind());
            return is_named.then(|| format!("note: {}", self.document.error("heuristic", cause)));
        }
        let ranking = self.puzzle.default_heuristic(HeuristicRole::Ranking);
        let others = self.catalog.heuristics_for(self.puzzle.kind()).into_iter();
        let unused = others.filter(|kind| !kind.is_builtin).map(|kind| kind.name);
        let name = { unused }.find(|name| !["zero", ranking].contains(name))?;
        (self.bound.kind == "zero" && !is_named).then(|| {
            format!(
                "note: `{name}` is registered, but the default bound is still `zero`. If it is \
                 admissible, write `const BOUND: &'static str = {name:?};` in `impl PuzzleSpec`"
            )
        })
    }
}

fn table(document: &Document, name: &str) -> Map<String, Value> {
    let table = document.root.pointer(&format!("/{}", name.replace('.', "/")));
    table.and_then(Value::as_object).cloned().unwrap_or_default()
}

/// A table that was parsed as its `kind` says.
struct Chosen<T> {
    kind: &'static str,
    spec: T,
    resolved: Value,
    choices: Value,
    literal_choices: Value,
    files: Vec<(String, PathBuf)>,
}

/// Like [`choose`], and for `max` with each of its parts.
fn choose_heuristic(
    document: &Document,
    name: &str,
    kinds: &[&Kind<AnyHeuristicSpec>],
    default: Option<&str>,
) -> Result<Chosen<AnyHeuristicSpec>, Failure> {
    let mut chosen = choose(document, name, kinds.to_vec(), default)?;
    if chosen.kind == "max" && kinds.iter().any(|kind| kind.name == "max" && kind.is_universal) {
        let parts = chosen.resolved["of"].as_array_mut().into_iter().flatten();
        for (index, resolved) in parts.enumerate() {
            let part = choose_heuristic(document, &format!("{name}.of.{index}"), kinds, None)?;
            *resolved = part.resolved;
            chosen.spec.parts.push(part.spec);
        }
    }
    Ok(chosen)
}

fn choose<T>(
    document: &Document,
    name: &str,
    kinds: Vec<&Kind<T>>,
    default: Option<&str>,
) -> Result<Chosen<T>, Failure> {
    let mut keys = table(document, name);
    let choices = || kinds.iter().map(|kind| kind.name);
    let at_kind = |cause| document.error(&format!("{name}.kind"), cause);
    let wanted = match keys.shift_remove("kind").or(default.map(Value::from)) {
        Some(Value::String(wanted)) => wanted,
        Some(other) => other.to_string(),
        None => {
            let is_like_kind =
                |key: &&String| strsim::osa_distance(&key.to_lowercase(), "kind") <= 1;
            if let Some(key) = keys.keys().find(is_like_kind) {
                let cause = format!("unknown [{name}] key `{key}`; did you mean `kind`?");
                return Err(document.error(&format!("{name}.{key}"), cause));
            }
            let choices = choices().collect::<Vec<_>>().join(", ");
            return Err(at_kind(format!("[{name}] needs a `kind`. The choices are: {choices}")));
        }
    };
    let kind = kinds.iter().find(|kind| kind.name == wanted);
    let kind = kind.ok_or_else(|| {
        at_kind(suggest::unknown(name.split('.').next().unwrap_or(name), &wanted, choices()))
    })?;

    let (keys, mut schema) = (Value::from(keys), kind.schema());
    // It is known to be right by now, but belongs among the choices for a misspelt key.
    schema["properties"]["kind"] = serde_json::json!({ "default": kind.name });
    let mut spec = keys::parse(document, name, &keys, &schema, |keys| kind.parse(keys))?;
    let mut resolved = keys::with_defaults(&keys, &schema);
    let choices_in = |form: fn(&Value) -> Value| -> Value {
        let keys = resolved.iter().map(|(key, value)| (key.clone(), form(value)));
        let default = |key: &str| form(&schema["properties"][key]["default"]);
        keys.filter(|(key, value)| key == "kind" || *value != default(key)).collect()
    };
    let (choices, literal_choices) = (choices_in(by_value), choices_in(Value::clone));

    let files = RefCell::new(Vec::new());
    let read = |key: &str| {
        let path = resolved.get(key).and_then(Value::as_str).ok_or("give the path of a file")?;
        let path = document.place(&format!("{name}.{key}")).folder.join(path);
        let path: PathBuf = std::path::absolute(path).map_err(|error| error.to_string())?;
        files.borrow_mut().push((key.to_owned(), path.clone()));
        match document.copies.get(key) {
            Some(text) => Ok(text.clone()),
            None => text::read(&path, text::MAX_INPUT_BYTES).map_err(|failure| failure.to_string()),
        }
    };
    kind.prepare(&mut spec, &Files::new(read)).map_err(|error| {
        let key = format!("{name}.{}", error.key);
        document.error(&key, format!("`{key}`: {}", error.message))
    })?;
    // The resolved table is read again elsewhere, by an experiment's workers.
    let files = files.into_inner();
    resolved.extend(files.iter().map(|(key, path)| (key.clone(), path.to_string_lossy().into())));
    Ok(Chosen { kind: kind.name, spec, resolved: resolved.into(), choices, literal_choices, files })
}
