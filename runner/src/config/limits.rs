//! The `[limits]` table.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use statewalk_core::{Limits, plugin::host::parse_size};
use statewalk_input::quoted;

/// Time, nodes, cost and value hold for each instance, memory for the whole process.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct LimitsSpec {
    /// Wall time, such as "10s", "2min" or a number of seconds. It includes the time for tables that
    /// grow. "none" lifts a config's limit.
    #[serde(deserialize_with = "time")]
    #[schemars(schema_with = "text_or_number")]
    time: Option<Duration>,
    /// Once this time has passed, the search stops as soon as it has a solution. "0s" asks for the
    /// first solution. A time limit that is given as an override replaces it.
    #[serde(deserialize_with = "time")]
    #[schemars(schema_with = "text_or_number")]
    soft_time: Option<Duration>,
    /// CPU time, of all threads together, for each run of an experiment. Other commands refuse it.
    #[serde(deserialize_with = "time")]
    #[schemars(schema_with = "text_or_number")]
    pub(crate) cpu_time: Option<Duration>,
    /// Memory, such as "512MiB". Without it: three quarters of what the process may use.
    #[serde(deserialize_with = "memory")]
    #[schemars(with = "Option<String>")]
    pub(crate) memory: Option<u64>,
    /// The most nodes to expand, or "none".
    #[serde(deserialize_with = "count")]
    #[schemars(schema_with = "count_or_none")]
    nodes: Option<u64>,
    /// The dearest solution that is wanted, or "none".
    #[serde(deserialize_with = "count")]
    #[schemars(schema_with = "count_or_none")]
    cost: Option<u64>,
    /// The worst value that is still of use, where a puzzle has real costs or a score, or "none".
    #[serde(deserialize_with = "number")]
    #[schemars(schema_with = "number_or_none")]
    value: Option<f64>,
}

impl LimitsSpec {
    pub(crate) fn for_each_instance(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.time, limits.nodes, limits.cost) = (self.time, self.nodes, self.cost);
        (limits.soft_time, limits.value) = (self.soft_time, self.value);
        limits
    }
}

fn text_or_number(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": ["string", "number"], "minimum": 0 })
}

pub(super) fn count_or_none(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": ["integer", "string"], "minimum": 0 })
}

fn number_or_none(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": ["number", "string"] })
}

/// The value's text read by `parse`, or no limit for "none".
fn limit<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    wanted: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    if text == "none" {
        return Ok(None);
    }
    parse(&text)
        .map(Some)
        .ok_or_else(|| D::Error::custom(format!("{} is not {wanted}", quoted(&text))))
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    limit(deserializer, "a time such as 500ms, 10s or 2min", |text| match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    })
}

fn memory<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    limit(deserializer, "a size such as 512MiB or 2GiB", parse_size)
}

pub(super) fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    limit(deserializer, "a whole number", |text| text.parse().ok())
}

fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    limit(deserializer, "a number", |text| text.parse().ok().filter(|it: &f64| it.is_finite()))
}
