//! A TOML document that knows where each of its keys came from.

use std::{
    collections::{HashMap, HashSet},
    fmt::{self, Display},
    path::{Path, PathBuf},
};

use serde_json::{Map, Value};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::suggest;
use crate::{failure::Failure, input::text};

/// Where a key was given.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// A file, "file:line" or a flag.
    name: String,
    /// Where a path in the key's value starts.
    pub(crate) folder: PathBuf,
    is_shipped: bool,
}

impl Place {
    /// A place that is no file, whose paths start at the current folder.
    pub(crate) fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), folder: PathBuf::new(), is_shipped: false }
    }

    /// The shipped config of this name.
    pub(crate) fn shipped(name: &str) -> Self {
        Self { is_shipped: true, ..Self::named(format!("{name} (shipped)")) }
    }

    pub(crate) fn file(path: &Path) -> Self {
        Self {
            folder: path.parent().unwrap_or(path).to_owned(),
            ..Self::named(text::name_of(path))
        }
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

/// The values of a TOML file and its overrides. Keys are named by dotted paths.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// A table.
    pub(crate) root: Value,
    /// The texts that stand in for files, by the keys that `Config::files` has for them.
    pub(crate) copies: HashMap<String, String>,
    origin: Place,
    /// An array's items are named by their index.
    places: HashMap<String, Place>,
    /// The tables that have braces or a header, and are not just implied by dotted keys.
    whole_tables: HashSet<String>,
}

impl Document {
    pub(crate) fn parse(origin: Place, text: &str) -> Result<Self, Failure> {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let place = |offset| Place {
            name: format!("{origin}:{}", line_ends.partition_point(|&end| end < offset) + 1),
            ..origin.clone()
        };
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let start =
                text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
            let line = text[start..].lines().next().unwrap_or_default();
            let line = statewalk_input::quoted(line);
            Failure::at(place(offset), format!("{line} is not TOML: {}", error.message()))
        })?;
        let (mut places, mut whole_tables) = (HashMap::new(), HashSet::new());
        let mut locate = |path: String, key_offset, value: &Spanned<DeValue>| {
            if value.get_ref().is_table() && text[value.span().start..].starts_with(['{', '[']) {
                whole_tables.insert(path.clone());
            }
            places.insert(path, place(key_offset));
        };
        let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        let root = to_json(&root, "", &mut locate)
            .map_err(|(offset, cause)| Failure::at(place(offset), cause))?;
        Ok(Self { root, copies: HashMap::new(), origin, places, whole_tables })
    }

    /// The tables in `root`, which no file holds.
    pub(crate) fn of(name: &str, root: Value) -> Self {
        let (copies, places, whole_tables) = Default::default();
        Self { root, copies, origin: Place::named(name), places, whole_tables }
    }

    /// Whether the file has `path = { … }` or `[path]`, rather than only `path.key = …`.
    #[cfg_attr(not(feature = "experiments"), expect(dead_code))]
    pub(crate) fn is_whole_table(&self, path: &str) -> bool {
        self.whole_tables.contains(path)
    }

    /// Whether the table at `path` is as a shipped config has it.
    pub(crate) fn is_shipped(&self, path: &str) -> bool {
        let is_within = |key: &str| {
            key.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        self.origin.is_shipped
            && self.places.iter().all(|(key, place)| place.is_shipped || !is_within(key))
    }

    /// A failure at the key `path`.
    pub(crate) fn error(&self, path: &str, cause: impl Display) -> Failure {
        Failure::at(self.place(path), cause)
    }

    /// The place of the key `path`, or of the nearest table above it that has one.
    pub(crate) fn place(&self, mut path: &str) -> &Place {
        while !self.places.contains_key(path) && !path.is_empty() {
            path = path.rsplit_once('.').map_or("", |(parent, _)| parent);
        }
        self.places.get(path).unwrap_or(&self.origin)
    }

    /// Applies `overrides`. A new `kind` drops the old kind's keys, so kinds go first. Likewise an
    /// engine replaces phases, phases replace an engine, and a time limit replaces a soft time.
    pub(crate) fn apply(&mut self, overrides: &[Override]) -> Result<(), Failure> {
        // A list of phases goes before all, since other overrides may lead into it.
        let (lists, overrides): (Vec<_>, Vec<_>) =
            overrides.iter().partition(|it| it.key == "phase");
        for list in &lists {
            self.remove("", "engine");
            self.set(list)?;
        }
        let overrides = overrides.into_iter().map(|it| self.with_phase_number(it));
        let overrides = overrides.collect::<Result<Vec<_>, _>>()?;
        let parts = overrides.iter().flat_map(|set| set.parts().map(move |part| (set, part)));
        let (kinds, others): (Vec<_>, Vec<_>) =
            parts.partition(|(_, part)| part.key.ends_with(".kind"));
        if lists.is_empty() && kinds.iter().any(|(_, kind)| kind.key == "engine.kind") {
            self.remove("", "phase");
        }
        if others.iter().any(|(_, it)| matches!(&*it.key, "limits.time" | "limits.cpu_time")) {
            self.remove("/limits", "soft_time");
        }
        for (whole, kind) in &kinds {
            // A table with its kind is complete, even if the kind stays the same.
            if whole.key != kind.key {
                self.set(&Override { value: Map::new().into(), ..Override::clone(whole) })?;
            }
            self.set(kind)?;
        }
        others.iter().try_for_each(|(_, part)| self.set(part))
    }

    fn remove(&mut self, table: &str, key: &str) {
        if let Some(keys) = self.root.pointer_mut(table).and_then(Value::as_object_mut) {
            keys.shift_remove(key);
        }
    }

    /// The same override, with the number of a phase in place of its name.
    fn with_phase_number(&self, set: &Override) -> Result<Override, Failure> {
        let Some(rest) = set.key.strip_prefix("phase.") else { return Ok(set.clone()) };
        let phases = self.root["phase"].as_array().into_iter().flatten();
        let names: Vec<&str> = phases
            .map(|phase| phase["name"].as_str().or(phase["engine"]["kind"].as_str()).unwrap_or(""))
            .collect();
        let key_below = |name: &str, number: usize| {
            let key = rest.strip_prefix(name)?.strip_prefix('.')?;
            Some(Override { key: format!("phase.{number}.{key}"), ..set.clone() })
        };
        let by_name = names.iter().zip(0..).find_map(|(name, number)| key_below(name, number));
        let by_number =
            || (0..names.len()).find_map(|number| key_below(&number.to_string(), number));
        by_name.or_else(by_number).ok_or_else(|| {
            let cause = match rest.split_once('.') {
                _ if names.is_empty() => "this config has no phases".to_owned(),
                Some((name, _)) => suggest::unknown("phase", name, names),
                None => "name a phase and its key, such as `phase.quick.nodes`".to_owned(),
            };
            Failure::at(&set.place, cause)
        })
    }

    fn set(&mut self, Override { key, value, place }: &Override) -> Result<(), Failure> {
        let mut table = &mut self.root;
        let mut names: Vec<&str> = key.split('.').collect();
        let last = names.pop().unwrap_or_default();
        if names.len() > MAX_DEPTH {
            return Err(Failure::at(place, "the key has too many parts"));
        }
        let not_a_table = || Failure::at(place, "the key lies within a value that is not a table");
        for (depth, &name) in names.iter().enumerate() {
            table = match table {
                Value::Object(keys) => keys.entry(name).or_insert_with(|| Map::new().into()),
                Value::Array(items) => name
                    .parse()
                    .ok()
                    .and_then(|it: usize| items.get_mut(it))
                    .ok_or_else(not_a_table)?,
                _ => return Err(not_a_table()),
            };
            self.places.entry(names[..=depth].join(".")).or_insert_with(|| place.clone());
        }
        let keys = table.as_object_mut().ok_or_else(not_a_table)?;
        if last == "kind" && keys.get(last).is_some_and(|old| old != value) {
            keys.clear();
            self.places.insert(names.join("."), place.clone());
        }
        keys.insert(last.to_owned(), value.clone());
        let below = format!("{key}.");
        self.places.retain(|path, _| !path.starts_with(&below));
        self.places.insert(key.clone(), place.clone());
        Ok(())
    }
}

const MAX_DEPTH: usize = 16;

/// A value for a key that takes the place of the file's.
#[derive(Clone, Debug)]
pub(crate) struct Override {
    pub(crate) key: String,
    pub(crate) value: Value,
    pub(crate) place: Place,
}

impl Override {
    /// Reads `text` as a TOML value, or else as a bare string.
    pub(crate) fn typed(key: &str, text: &str, flag: String) -> Self {
        let place = Place::named(flag);
        let text = text.trim();
        let parsed =
            DeValue::parse(text).ok().and_then(|value| to_json(&value, "", &mut |_, _, _| {}).ok());
        Self { key: key.trim().to_owned(), value: parsed.unwrap_or_else(|| text.into()), place }
    }

    /// Whether it sets the engine or the heuristic of a phase.
    fn is_within_phase(&self) -> bool {
        let is_table = self.key.ends_with(".engine") || self.key.ends_with(".heuristic");
        is_table && self.key.starts_with("phase.")
    }

    /// One override for each key of a config's table, if it sets such a table; else itself.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Self> {
        let table =
            self.value.as_object().filter(|_| !self.key.contains('.') || self.is_within_phase());
        let part = |(key, value): (&String, &Value)| Self {
            key: join(&self.key, key),
            value: value.clone(),
            place: self.place.clone(),
        };
        table.into_iter().flatten().map(part).chain(table.is_none().then(|| self.clone()))
    }
}

/// `value` with each whole number as an integer, so that `2` and `2.0` are equal.
pub(crate) fn by_value(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|it| it.fract() == 0.0);
            let whole = whole.and_then(|it| serde_json::Number::from_i128(it as i128));
            whole.map_or_else(|| value.clone(), Value::Number)
        }
        Value::Array(items) => items.iter().map(by_value).collect(),
        Value::Object(keys) => keys.iter().map(|(key, it)| (key.clone(), by_value(it))).collect(),
        _ => value.clone(),
    }
}

/// The path of `key` within the table at `path`.
pub(crate) fn join(path: &str, key: impl Display) -> String {
    if path.is_empty() { key.to_string() } else { format!("{path}.{key}") }
}

/// Converts `value`, and tells `locate` the offset and the value of each key below it.
fn to_json(
    value: &Spanned<DeValue>,
    path: &str,
    locate: &mut dyn FnMut(String, usize, &Spanned<DeValue>),
) -> Result<Value, (usize, &'static str)> {
    let refusal = |cause| (value.span().start, cause);
    // Every key below is stored with this path, so a long one would multiply the memory.
    if path.len() > 200 {
        return Err(refusal("the key is too long"));
    }
    let mut child = |key: &dyn Display, offset, value| {
        let path = join(path, key);
        let converted = to_json(value, &path, locate);
        locate(path, offset, value);
        converted
    };
    match value.get_ref() {
        DeValue::String(text) => Ok(text.as_ref().into()),
        DeValue::Boolean(flag) => Ok((*flag).into()),
        DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
            .ok()
            .and_then(serde_json::Number::from_i128)
            .map(Value::Number)
            .ok_or(refusal("the number is too large")),
        DeValue::Float(digits) => (digits.as_str().parse().ok())
            .and_then(serde_json::Number::from_f64)
            .map(Value::Number)
            .ok_or(refusal("the number must be finite")),
        DeValue::Datetime(_) => Err(refusal("no key takes a date or a time of day")),
        DeValue::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| child(&index, item.span().start, item))
            .collect(),
        DeValue::Table(keys) => (keys.iter())
            .map(|(key, value)| {
                Ok((key.get_ref().to_string(), child(key, key.span().start, value)?))
            })
            .collect(),
    }
}
