//! A `[[run]]` with one choice of its swept values.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::config::{by_value, file_slot};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Variant {
    /// The name of its `[[run]]`.
    pub(crate) run: String,
    /// The swept values.
    pub(crate) params: Map<String, Value>,
    /// The tables, with every default written out.
    pub(crate) config: Value,
    pub(crate) threads: usize,
    /// In seconds.
    pub(crate) time_limit: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cpu_limit: Option<f64>,
    /// The digest of the file that each of these keys names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    /// In bytes.
    pub(crate) memory_limit: Option<u64>,
    /// Of the config and the threads.
    pub(crate) digest: String,
    /// The digest in which `2` and `2.0` differ, if that is another. Version 0.1 stored results
    /// under it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) literal_digest: Option<String>,
    /// Which of the plan's readings is that of its `[puzzle]` table.
    pub(crate) reading: usize,
}

impl Variant {
    /// Whether the keys that it shares with the resolved `config` have the same values. Equal
    /// digests do not show that, since a default may have changed. A file may have moved.
    pub(super) fn agrees_with(&self, config: &Value) -> bool {
        let agree = |own: &Value, other: &Value, table: &str| {
            let mut keys = own[table].as_object().into_iter().flatten();
            keys.all(|(key, own)| {
                let is_same = |other: &Value| other == own || by_value(other) == by_value(own);
                other[table].get(key).is_none_or(is_same)
            })
        };
        let (own, config) = (&*self.without_paths(&self.config), &*self.without_paths(config));
        let phases = own["phase"].as_array().into_iter().flatten().enumerate();
        let phases = phases.map(|(number, own)| (own, &config["phase"][number]));
        phases.chain([(own, config)]).all(|(own, other)| {
            ["puzzle", "engine", "heuristic"].into_iter().all(|table| agree(own, other, table))
        })
    }

    fn without_paths<'a>(&self, config: &'a Value) -> Cow<'a, Value> {
        let mut config = Cow::Borrowed(config);
        for key in self.files.keys() {
            file_slot(config.to_mut(), key).map(Value::take);
        }
        config
    }

    /// The seconds after which a run ends, if it has a core to itself.
    pub(crate) fn longest_run(&self) -> Option<f64> {
        self.time_limit.into_iter().chain(self.cpu_limit).reduce(f64::min)
    }

    /// How many of its jobs run side by side on `cores` cores.
    pub(crate) fn at_once(&self, cores: usize) -> usize {
        (cores / self.threads.max(1)).max(1)
    }

    /// "beam width=8"
    pub(crate) fn label(&self) -> String {
        self.label_without("")
    }

    /// The label that it shares with the variants that differ in `left_out` alone.
    pub(crate) fn label_without(&self, left_out: &str) -> String {
        match self.settings(left_out) {
            settings if settings.is_empty() => self.run.clone(),
            settings => format!("{} {settings}", self.run),
        }
    }

    /// "width=8, heuristic=area": the swept values, under the shortest keys that differ.
    fn settings(&self, left_out: &str) -> String {
        fn short(key: &str) -> &str {
            let key = key.strip_suffix(".kind").unwrap_or(key);
            key.rsplit_once('.').map_or(key, |(_, last)| last)
        }
        let distinct: HashSet<&str> = self.params.keys().map(|key| short(key)).collect();
        let is_clear = distinct.len() == self.params.len();
        let setting = |(key, value): (&String, &Value)| {
            format!("{}={}", if is_clear { short(key) } else { key }, plain(value))
        };
        self.params.iter().filter(|it| it.0 != left_out).map(setting).collect::<Vec<_>>().join(", ")
    }
}

/// A value on one line, without quotes.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Object(keys) => {
            let entry = |(key, value): (&String, &Value)| match key.as_str() {
                "kind" => plain(value),
                _ => format!("{key}={}", plain(value)),
            };
            keys.iter().map(entry).collect::<Vec<_>>().join(" ")
        }
        Value::Array(phases) if phases.iter().any(|it| it.get("engine").is_some()) => {
            phases.iter().map(plain).collect::<Vec<_>>().join(", then ")
        }
        _ => value.to_string(),
    }
}
