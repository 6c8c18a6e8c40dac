//! Every built-in engine, with keys drawn from its schema. A new engine is here without a change.

use std::{fmt, sync::LazyLock};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statewalk_core::{
    Engine, Outcome, Phase, Rng, SearchError, Solver,
    engines::List,
    plugin::EngineSpec,
    rand::{RngExt, seq::IndexedRandom},
};

use super::puzzle::{Estimates, Label, Tabular};

pub type Answer = Result<Outcome<Label>, SearchError>;
type Solve = fn(&Value, &Solver, &Tabular, [&Estimates; 2]) -> Answer;
type AsPhase = for<'a> fn(&Value, &'a str, &'a Estimates) -> Phase<'a, Tabular>;

/// An engine and its keys.
#[derive(Clone)]
pub struct Choice {
    pub kind: &'static str,
    pub keys: Value,
    solve: Solve,
    as_phase: AsPhase,
}

/// Each engine, with the schemas of its keys in place of them.
static SCHEMAS: LazyLock<Vec<Choice>> = LazyLock::new(List::schemas);

impl Choice {
    pub fn all(has_group: bool, rng: &mut Rng) -> Vec<Self> {
        let choose = |engine: &Self| {
            let keys = engine.keys.as_object().into_iter().flatten();
            let keys = keys.map(|(key, schema)| (key.clone(), small_value(schema, rng)));
            Self { keys: keys.collect(), ..*engine }
        };
        // Two draws, for each engine that has keys.
        let again = SCHEMAS.iter().filter(|engine| !engine.keys.is_null());
        let fitting = SCHEMAS.iter().chain(again).filter(|it| has_group || !it.needs_group());
        fitting.map(choose).collect()
    }

    pub fn needs_group(&self) -> bool {
        ["short-words", "subgroup-chain"].contains(&self.kind)
    }

    /// The heuristic comes first, and then the bound.
    pub fn solve(&self, solver: &Solver, puzzle: &Tabular, heuristics: [&Estimates; 2]) -> Answer {
        (self.solve)(&self.keys, solver, puzzle, heuristics)
    }

    pub fn as_phase<'a>(&self, name: &'a str, heuristic: &'a Estimates) -> Phase<'a, Tabular> {
        (self.as_phase)(&self.keys, name, heuristic)
    }

    /// The same engine with another value for `key`.
    pub fn with(&self, key: &str, value: impl Into<Value>) -> Self {
        let mut other = self.clone();
        other.keys[key] = value.into();
        other
    }

    pub fn weight(&self) -> f64 {
        self.keys["weight"].as_f64().unwrap_or(1.0)
    }

    /// Whether it must end with a proof, given whether its heuristic is admissible.
    pub fn is_exact(&self, is_admissible: bool) -> bool {
        match self.kind {
            "a-star" if self.keys["reopen"] == false => false,
            "a-star" | "bidirectional" | "ida-star" | "bts" => {
                is_admissible && self.weight() <= 1.0
            }
            "ara-star" => is_admissible,
            "alternation" => !self.keys["weight"].is_null() && is_admissible,
            "ees" => self.weight() <= 1.0,
            "anytime-beam" => self.keys["max_width"].is_null(),
            kind => ["auto", "branch-and-bound", "rectangle"].contains(&kind),
        }
    }

    /// Whether it must find a solution if there is one.
    pub fn is_complete(&self) -> bool {
        self.is_exact(true)
            || ["a-star", "alternation", "bfs", "dfs", "ees", "greedy", "novelty"]
                .contains(&self.kind)
            || self.kind == "feature-space" && self.keys["advisor"] == false
    }
}

impl fmt::Debug for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.kind, self.keys)
    }
}

/// The default, or a value that is small enough to matter in a small puzzle.
fn small_value(schema: &Value, rng: &mut Rng) -> Value {
    let least = schema["minimum"].as_u64().unwrap_or(0);
    let most = schema["maximum"].as_u64().unwrap_or(u64::MAX);
    let values = match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        _ if rng.random_ratio(1, 3) => return schema["default"].clone(),
        Some("integer") => json!([0, 1, 2, 8, 40].map(|more| most.min(least + more))),
        Some("number") => json!([0.5f64.max(least as f64), 1.0, 1.01, 1.2, 2.5]),
        Some("boolean") => json!([false, true]),
        _ => schema["enum"].clone(),
    };
    values.as_array().and_then(|all| all.choose(rng)).expect("a known type of key").clone()
}

trait Engines {
    fn schemas() -> Vec<Choice>;
}

impl Engines for () {
    fn schemas() -> Vec<Choice> {
        Vec::new()
    }
}

impl<E, Rest: Engines> Engines for (E, Rest)
where
    E: Engine + EngineSpec + Default + DeserializeOwned + JsonSchema,
{
    fn schemas() -> Vec<Choice> {
        let first = Choice {
            kind: E::default().kind(),
            keys: statewalk_core::plugin::host::schema::<E>()["properties"].clone(),
            solve: |keys, solver, puzzle, [heuristic, bound]| {
                solver.solve_bounded(puzzle, &E::deserialize(keys).unwrap(), heuristic, bound)
            },
            as_phase: |keys, name, heuristic| {
                Phase::new(name, E::deserialize(keys).unwrap(), heuristic)
            },
        };
        [first].into_iter().chain(Rest::schemas()).collect()
    }
}
