//! `statewalk schema`.

use serde_json::{Value, json};
use statewalk_core::plugin::host::{Kind, schema};

use crate::{
    commands::terminal,
    config::{Library, LimitsSpec, PhaseKeys},
    failure::{Exit, Failure},
};

pub(crate) fn print(Library { catalog, .. }: Library) -> Result<Exit, Failure> {
    // Which heuristics there are depends on the puzzle.
    let heuristics = catalog.puzzles.iter().enumerate().map(|(number, puzzle)| {
        let tables = tables(catalog.heuristics_for(puzzle.name));
        let reference = format!("#/allOf/{number}/then/properties/heuristic");
        json!({
            "if": { "properties": { "puzzle": { "properties": { "kind": { "const": puzzle.name } } } } },
            "then": { "properties": {
                "heuristic": { "anyOf": tables },
                "phase": { "items": { "properties": { "heuristic": { "$ref": reference } } } },
            } },
        })
    });
    let mut phase = closed(schema::<PhaseKeys>());
    phase["properties"]["engine"] = json!({ "$ref": "#/properties/engine" });
    let whole = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "statewalk config",
        "type": "object",
        "required": ["puzzle"],
        "not": { "required": ["engine", "phase"] },
        "additionalProperties": false,
        "properties": {
            "puzzle": { "required": ["kind"], "anyOf": tables(&catalog.puzzles) },
            "engine": { "required": ["kind"], "anyOf": tables(&catalog.engines) },
            "heuristic": { "type": "object" },
            "phase": { "type": "array", "minItems": 1, "items": phase },
            "limits": closed(schema::<LimitsSpec>()),
            "pruning": closed(schema::<statewalk_core::Pruning>()),
        },
        "allOf": heuristics.collect::<Value>(),
    });
    terminal::print(&format!("{whole:#}"))?;
    Ok(Exit::Success)
}

fn tables<'a, T: 'a>(kinds: impl IntoIterator<Item = &'a Kind<T>>) -> Value {
    let table = |kind: &Kind<T>| {
        let mut schema = closed(kind.schema());
        schema["title"] = kind.name.into();
        schema["properties"]["kind"] = json!({ "const": kind.name });
        schema
    };
    kinds.into_iter().map(table).collect()
}

/// The schema as a part of another, and refusing unknown keys as the runner does.
fn closed(mut schema: Value) -> Value {
    schema["additionalProperties"] = false.into();
    schema.as_object_mut().and_then(|keys| keys.shift_remove("$schema"));
    schema
}
