//! Parsing a table as its `kind` says.

use std::{cell::RefCell, path::PathBuf};

use serde_json::{Map, Value};
use statewalk_core::plugin::{
    Files,
    host::{AnyHeuristicSpec, Kind},
};
use xxhash_rust::xxh3::xxh3_64;

use super::{Document, by_value, keys, library::PYTHON, suggest};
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
    /// The files that it has read, each after its key within the table.
    pub(super) files: Vec<(String, PathBuf)>,
}

/// The name of a file that the key `key` of the table at `path` leads to, within a whole config. A key
/// of `[puzzle]` stands alone, and any other has its path in front.
pub(super) fn file_key(path: &str, key: &str) -> String {
    if path == "puzzle" { key.to_owned() } else { format!("{path}.{key}") }
}

/// The place in `config` of the key that has this [`file_key`]. A file beside another has none.
#[cfg(feature = "experiments")]
pub(crate) fn file_slot<'v>(config: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    let path = if key.contains('.') { key.replace('.', "/") } else { format!("puzzle/{key}") };
    config.pointer_mut(&format!("/{path}")).filter(|_| !key.contains(BESIDE))
}

/// The key `file/helpers.py` means the file `helpers.py` in the folder of the one that `file` names.
const BESIDE: char = '/';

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
            let within = |(key, path)| (format!("of.{index}.{key}"), path);
            chosen.files.extend(part.files.into_iter().map(within));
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
        if wanted == PYTHON && !name.ends_with("engine") {
            let cause =
                "this program cannot run Python: use the `statewalk` command that pip installs";
            return at_kind(cause.to_owned());
        }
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
    let locate = |key: &str| {
        let (key, beside) = key.split_once(BESIDE).map_or((key, None), |it| (it.0, Some(it.1)));
        let path = resolved.get(key).and_then(Value::as_str).ok_or("give the path of a file")?;
        let path = document.place(&format!("{name}.{key}")).folder.join(path);
        let path = beside.map_or(path.clone(), |name| path.with_file_name(name));
        std::path::absolute(path).map_err(|error| error.to_string())
    };
    let read = |key: &str| {
        let path = locate(key)?;
        let text = match document.copies.get(&file_key(name, key)) {
            Some(text) => text.clone(),
            None => text::read(&path, text::MAX_INPUT_BYTES).map_err(|it| it.to_string())?,
        };
        files.borrow_mut().push((key.to_owned(), path));
        Ok(text)
    };
    let opened = kind.prepare(&mut spec, &Files::new(read).with_paths(|key| locate(key).ok()));
    opened.map_err(|error| {
        let key = format!("{name}.{}", error.key);
        document.error(&key, format!("`{key}`: {}", error.message))
    })?;
    // The resolved table is read again elsewhere, by an experiment's workers.
    let files = files.into_inner();
    let named = files.iter().filter(|(key, _)| !key.contains(BESIDE));
    resolved.extend(named.map(|(key, path)| (key.clone(), path.to_string_lossy().into())));
    Ok(Chosen { kind: kind.name, spec, resolved: resolved.into(), choices, literal_choices, files })
}
