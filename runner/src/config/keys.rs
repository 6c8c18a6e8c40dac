//! Checks a table against its JSON Schema, so that each error names its key and line.

use serde_json::{Map, Value};

use super::{
    document::{Document, join},
    suggest,
};
use crate::failure::Failure;

/// Checks `table`, which is at `path`, against `schema`, and then parses it.
pub(crate) fn parse<T>(
    document: &Document,
    path: &str,
    table: &Value,
    schema: &Value,
    parse: impl Fn(&Value) -> serde_json::Result<T>,
) -> Result<T, Failure> {
    check(document, path, table, schema)?;
    parse(table).map_err(|whole_error| {
        // serde does not say at which key it failed, so each is tried alone.
        let fails_alone = |(key, value): (&String, &Value)| {
            let error = parse(&[(key.clone(), value.clone())].into_iter().collect()).err()?;
            (error.to_string() == whole_error.to_string()).then(|| join(path, key))
        };
        let is_missing = whole_error.to_string().starts_with("missing field");
        let keys = table.as_object().filter(|_| !is_missing).into_iter().flatten();
        let key = { keys }.find_map(fails_alone).unwrap_or_else(|| path.to_owned());
        document.error(&key, format!("`{key}`: {whole_error}"))
    })
}

/// `table` with the schema's default for each key that it lacks, in the schema's order.
pub(crate) fn with_defaults(table: &Value, schema: &Value) -> Map<String, Value> {
    let value_of = |(key, schema): (&String, &Value)| {
        let value = table.get(key).or(schema.get("default")).filter(|value| !value.is_null());
        Some((key.clone(), value?.clone()))
    };
    properties(schema).filter_map(value_of).collect()
}

/// The keys that `schema` allows, with their schemas.
pub(crate) fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// The schemas of which a value must meet one: `schema` itself, unless it lists alternatives.
pub(crate) fn alternatives(schema: &Value) -> Vec<&Value> {
    match ["anyOf", "oneOf", "allOf"].into_iter().find_map(|list| schema[list].as_array()) {
        Some(list) => list.iter().flat_map(alternatives).collect(),
        None => vec![schema],
    }
}

/// The JSON types that `schema` allows, which has no alternatives.
pub(crate) fn types(schema: &Value) -> Vec<&str> {
    let listed = schema["type"].as_array().into_iter().flatten().chain([&schema["type"]]);
    listed.filter_map(Value::as_str).filter(|&name| name != "null").collect()
}

/// The only words that `schema` allows, which has no alternatives.
pub(crate) fn words(schema: &Value) -> Vec<&str> {
    let listed = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
    listed.filter_map(Value::as_str).collect()
}

fn check(document: &Document, path: &str, value: &Value, schema: &Value) -> Result<(), Failure> {
    // The schema of "any value", which a table's unknown keys would otherwise fail.
    if schema == true {
        return Ok(());
    }
    let fail = |cause: String| Err(document.error(path, cause));
    let all = alternatives(schema);
    let fitting: Vec<&Value> =
        all.iter().copied().filter(|schema| has_type(value, schema)).collect();
    let Some(&schema) = fitting.first() else {
        let mut wanted: Vec<_> = all.into_iter().flat_map(types).map(type_in_words).collect();
        wanted.dedup();
        let given = statewalk_input::quoted(&value.to_string());
        return fail(format!("`{path}` must be {}, not {given}", wanted.join(" or ")));
    };
    match value {
        Value::String(word) if fitting.iter().all(|schema| !words(schema).is_empty()) => {
            let choices: Vec<&str> = fitting.into_iter().flat_map(words).collect();
            if !choices.contains(&word.as_str()) {
                return fail(suggest::unknown(&format!("`{path}`"), word, choices));
            }
        }
        Value::Number(number) => {
            let (least, most) = (&schema["minimum"], &schema["maximum"]);
            if least.is_number() && number.as_f64() < least.as_f64() {
                return fail(format!("`{path}` must be at least {least}, not {number}"));
            }
            if most.is_number() && number.as_f64() > most.as_f64() {
                return fail(format!("`{path}` must be at most {most}, not {number}"));
            }
        }
        Value::Array(items) if schema["items"].is_object() => {
            for (index, item) in items.iter().enumerate() {
                check(document, &join(path, index), item, &schema["items"])?;
            }
        }
        Value::Object(keys) if fitting.len() == 1 => {
            let others =
                Some(&schema["additionalProperties"]).filter(|&s| s.is_object() || s == true);
            for (key, value) in keys {
                let place = join(path, key);
                let Some(schema) = schema["properties"].get(key).or(others) else {
                    let choices = properties(schema).map(|(key, _)| key.as_str());
                    let what =
                        if path.is_empty() { "key".to_owned() } else { format!("[{path}] key") };
                    return Err(document.error(&place, suggest::unknown(&what, key, choices)));
                };
                check(document, &place, value, schema)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn has_type(value: &Value, schema: &Value) -> bool {
    let is_of = |name: &str| match name {
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    schema.get("type").is_none() || types(schema).into_iter().any(is_of)
}

fn type_in_words(name: &str) -> &'static str {
    match name {
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string, in quotes",
        "boolean" => "true or false",
        "array" => r#"a list, such as [1, 2] or ["a", "b"]"#,
        _ => "a table",
    }
}
