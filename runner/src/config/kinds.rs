//! Parsing a table as its `kind` says.

use std::{cell::RefCell, path::PathBuf};

use serde_json::{Map, Value};
use statewalk_core::plugin::{
    Files,
    host::{AnyHeuristicSpec, Kind},
};
use xxhash_rust::xxh3::xxh3_64;

use super::{Document, by_value, keys, suggest};
use crate::{failure::Failure, input::text};

pub(super) fn table(document: &Document, name: &str) -> Map<String, Value> {
    let table = document.root.pointer(&format!("/{}", name.replace('.', "/")));
    table.and_then(Value::as_object).cloned().unwrap_or_default()
}

/// A table that was parsed as its `kind` says.
pub(super) struct Chosen<T> {
    pub(super) kind: &'static str,
    pub(super) spec: T,
    pub(super) resolved: Value,
    pub(super) choices: Value,
    pub(super) literal_choices: Value,
    pub(super) files: Vec<(String, PathBuf)>,
}

/// Like [`choose`], and for `max` with each of its parts.
pub(super) fn choose_heuristic(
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
    chosen.spec.digest = xxh3_64(chosen.resolved.to_string().as_bytes());
    Ok(chosen)
}

pub(super) fn choose<T>(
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
        let is_table = |part: &&str| ["puzzle", "engine", "heuristic"].contains(part);
        at_kind(suggest::unknown(
            name.split('.').find(is_table).unwrap_or(name),
            &wanted,
            choices(),
        ))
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
