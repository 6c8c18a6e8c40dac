//! From the `set` and `sweep` tables of a run to overrides of its config.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::file::first_repeat;
use crate::{
    config::{Document, Override, by_value},
    failure::Failure,
};

/// What a table means that is written whole, as in `engine = { kind = "beam" }`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tables {
    /// It is the value of one key, as it is in `--set`.
    AreValues,
    /// It only groups its keys, as `engine.kind = "beam"` does.
    HoldKeys,
}

/// An override for each value in `table`, which is at `path`. `"a.b" = 1` and `a.b = 1` are alike.
pub(super) fn overrides(
    document: &Document,
    path: &str,
    table: &Map<String, Value>,
    tables: Tables,
) -> Vec<Override> {
    let mut found = Vec::new();
    for (key, value) in table {
        let path = format!("{path}.{key}");
        match value {
            Value::Object(inner)
                if tables == Tables::HoldKeys || !document.is_whole_table(&path) =>
            {
                found.extend(
                    (overrides(document, &path, inner, tables).into_iter())
                        .map(|set| Override { key: format!("{key}.{}", set.key), ..set }),
                )
            }
            _ => {
                let place = document.place(&path).to_owned();
                found.push(Override { key: key.clone(), value: value.clone(), place });
            }
        }
    }
    found
}

/// For each swept key, an override for each of its values.
pub(super) struct Sweep(Vec<Vec<Override>>);

impl Sweep {
    /// `swept` holds a list for each key. No two lists may set one key, nor one of the `fixed`.
    pub(super) fn new(swept: Vec<Override>, fixed: &[Override]) -> Result<Self, Failure> {
        let axes = swept.into_iter().map(axis).collect::<Result<Vec<_>, _>>()?;
        let mut taken = keys_of(fixed);
        for mut keys in axes.iter().map(|axis| keys_of(axis)) {
            for (key, place) in &keys {
                if let Some(other) = overlap(&taken, key) {
                    let cause = format!("`{key}` is swept, and also set at {other}");
                    return Err(Failure::at(place, cause));
                }
            }
            taken.append(&mut keys);
        }
        Ok(Self(axes))
    }

    /// The number of combinations, or `usize::MAX` if there are more.
    pub(super) fn count(&self) -> usize {
        self.0.iter().fold(1, |count, values| count.saturating_mul(values.len()))
    }

    /// One value for each key. The last key changes fastest.
    pub(super) fn combination(&self, mut number: usize) -> Vec<Override> {
        let mut chosen = Vec::new();
        for values in self.0.iter().rev() {
            chosen.push(values[number % values.len()].clone());
            number /= values.len();
        }
        chosen.reverse();
        chosen
    }
}

/// An override for each value in the list that `swept` holds.
fn axis(Override { key, value, place }: Override) -> Result<Vec<Override>, Failure> {
    let fail = |cause: &str| Err(Failure::at(&place, format!("`{key}` {cause}")));
    let Some(values) = value.as_array().filter(|values| !values.is_empty()) else {
        return fail("needs a list of values, such as [8, 64]. One value goes in `set`");
    };
    if let Some(index) = first_repeat(values.iter().map(by_value)) {
        return fail(&format!("has the value {} twice", values[index]));
    }
    let choice =
        |value: &Value| Override { key: key.clone(), value: value.clone(), place: place.clone() };
    Ok(values.iter().map(choice).collect())
}

/// The place of each key that `overrides` set.
fn keys_of(overrides: &[Override]) -> BTreeMap<String, String> {
    overrides.iter().flat_map(Override::parts).map(|set| (set.key, set.place.to_string())).collect()
}

/// The place of a key in `taken` that is `key`, holds it or lies within it.
fn overlap<'a>(taken: &'a BTreeMap<String, String>, key: &str) -> Option<&'a String> {
    let below = format!("{key}.");
    let within = taken.range(below.clone()..).next().filter(|(other, _)| other.starts_with(&below));
    let holding = below.match_indices('.').find_map(|(end, _)| taken.get(&below[..end]));
    holding.or(within.map(|(_, place)| place))
}
