//! Everything that is registered, by name.

use std::any::TypeId;

use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::Value;

use super::{
    EngineSpec, Files, KeyError,
    erased::{AnyHeuristicSpec, Compiled},
    instance::AnyPuzzleSpec,
};

/// One value of a table's `kind`, which parses to a `T`.
pub struct Kind<T> {
    /// The value of `kind`.
    pub name: &'static str,
    /// Whether it is statewalk's own, which a plugin's of the same name replaces.
    pub is_builtin: bool,
    /// Whether it is a heuristic that every puzzle has.
    pub is_universal: bool,
    /// The type of the spec; for a heuristic, that of its puzzle's.
    pub(super) owner: TypeId,
    pub(super) schema: fn() -> Value,
    pub(super) parse: fn(&'static str, &Value) -> serde_json::Result<T>,
    pub(super) prepare: fn(&mut T, &Files) -> Result<(), KeyError>,
}

impl<T> Kind<T> {
    /// The JSON Schema of the table's other keys, with their docs, defaults and ranges.
    pub fn schema(&self) -> Value {
        (self.schema)()
    }

    /// The spec for an object of those keys.
    pub fn parse(&self, keys: &Value) -> serde_json::Result<T> {
        (self.parse)(self.name, keys)
    }

    /// Lets a spec that was just parsed open its files and run its own checks.
    pub fn prepare(&self, spec: &mut T, files: &Files) -> Result<(), KeyError> {
        (self.prepare)(spec, files)
    }
}

/// The JSON Schema of `T`, without references.
pub fn schema<T: JsonSchema>() -> Value {
    generate(SchemaGenerator::root_schema_for::<T>)
}

#[inline(never)]
fn generate(root_schema: fn(&mut SchemaGenerator) -> Schema) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    root_schema(&mut settings.into_generator()).to_value()
}

/// The contents of a [`Registry`](super::Registry).
#[derive(Default)]
pub struct Catalog {
    /// The kinds of puzzle.
    pub puzzles: Vec<Kind<AnyPuzzleSpec>>,
    /// The kinds of engine.
    pub engines: Vec<Kind<Box<dyn EngineSpec>>>,
    heuristics: Vec<Kind<AnyHeuristicSpec>>,
    /// Their searches and builders.
    pub compiled: Compiled,
    clashes: Vec<String>,
}

impl Catalog {
    /// The heuristics for one kind of puzzle. They belong to its type and not its name, so a puzzle
    /// that replaces another does not get the other's.
    pub fn heuristics_for(&self, puzzle: &str) -> Vec<&Kind<AnyHeuristicSpec>> {
        let owner = self.puzzles.iter().find(|kind| kind.name == puzzle).map(|kind| kind.owner);
        self.heuristics.iter().filter(|kind| Some(kind.owner) == owner).collect()
    }

    /// The first mistake in registering. Nothing may run on a catalog that has one.
    pub fn fault(&self) -> Option<String> {
        let late = self.engines.iter().find(|kind| !self.compiled.is_complete(kind.owner));
        self.clashes.first().cloned().or(late.map(|kind| {
            let advice = "register engines before puzzles and heuristics";
            format!("the engine `{}` is registered too late: {advice}", kind.name)
        }))
    }

    pub(super) fn add_puzzle(&mut self, kind: Kind<AnyPuzzleSpec>) {
        self.clashes.extend(add(&mut self.puzzles, kind, "puzzle", |_| true));
    }

    pub(super) fn add_engine(&mut self, kind: Kind<Box<dyn EngineSpec>>) {
        self.clashes.extend(add(&mut self.engines, kind, "engine", |_| true));
    }

    pub(super) fn add_heuristic(&mut self, kind: Kind<AnyHeuristicSpec>) {
        let own = kind.owner;
        self.clashes.extend(add(&mut self.heuristics, kind, "heuristic", |owner| owner == own));
    }

    pub(super) fn mark_builtin(&mut self) {
        self.puzzles.iter_mut().for_each(|kind| kind.is_builtin = true);
        self.engines.iter_mut().for_each(|kind| kind.is_builtin = true);
        self.heuristics.iter_mut().for_each(|kind| kind.is_builtin = true);
    }
}

/// Adds `new`, in place of a built-in rival of its name. Any other rival is a clash.
fn add<T>(
    kinds: &mut Vec<Kind<T>>,
    new: Kind<T>,
    what: &str,
    is_rival: impl Fn(TypeId) -> bool,
) -> Option<String> {
    match kinds.iter_mut().find(|kind| kind.name == new.name && is_rival(kind.owner)) {
        Some(rival) if rival.is_builtin => *rival = new,
        Some(_) => return Some(format!("the {what} `{}` is registered twice", new.name)),
        None => kinds.push(new),
    }
    None
}
