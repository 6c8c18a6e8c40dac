//! The experiment file.

use std::{collections::HashSet, hash::Hash, path::Path};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use statewalk_core::plugin::host::schema;
use statewalk_input::quoted;

use super::slurm_table::SlurmSpec;
use crate::{
    config::{Document, Place, keys},
    failure::Failure,
    input::text,
};

const MAX_NAME_CHARS: usize = 200;

/// Missing keys are found by [`ExperimentSpec::check`], which can say what to write.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ExperimentSpec {
    pub(super) inputs: Vec<InputSpec>,
    pub(super) seeds: Option<Vec<u64>>,
    /// Checked as a part of each config.
    pub(super) limits: Map<String, Value>,
    pub(super) slurm: SlurmSpec,
    pub(super) run: Vec<RunSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an input is a path, or a table with `path` and `optimal`")]
pub(super) enum InputSpec {
    Pattern(String),
    WithOptima { path: String, optimal: Option<String> },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct RunSpec {
    name: Option<String>,
    pub(super) config: String,
    pub(super) set: Map<String, Value>,
    pub(super) sweep: Map<String, Value>,
    #[schemars(range(min = 1, max = 4096))]
    pub(super) threads: Option<usize>,
}

impl RunSpec {
    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.config)
    }
}

impl ExperimentSpec {
    pub(super) fn read(path: &Path) -> Result<(Self, Document), Failure> {
        let text = text::read(path, text::MAX_CONFIG_BYTES)?;
        let document = Document::parse(Place::file(path), &text)?;
        if document.root["run"].is_object() {
            return Err(document.error("run", "write [[run]], with two brackets, above each run"));
        }
        if document.root.get("puzzle").is_some() {
            let cause = "[puzzle] belongs in a config. An experiment has `inputs`, and [[run]] \
                         tables that name configs: see `statewalk experiment --help`";
            return Err(document.error("puzzle", cause));
        }
        let parse = |keys: &Value| Self::deserialize(keys);
        let spec = keys::parse(&document, "", &document.root, &schema::<Self>(), parse)?;
        spec.check(&document)?;
        Ok((spec, document))
    }

    fn check(&self, document: &Document) -> Result<(), Failure> {
        let fail = |key: &str, cause: &str| Err(document.error(key, cause));
        if self.inputs.is_empty() {
            return fail("inputs", "an experiment needs inputs: inputs = [\"boards/*.txt\"]");
        }
        if self.run.is_empty() {
            return fail("run", "an experiment needs a [[run]] with a `name` and a `config`");
        }
        if self.seeds.as_ref().is_some_and(Vec::is_empty) {
            return fail("seeds", "`seeds` is empty: list some, or leave the key out");
        }
        if let Some(index) = first_repeat(self.seeds.iter().flatten()) {
            return fail(&format!("seeds.{index}"), "a seed is listed twice");
        }
        for (index, run) in self.run.iter().enumerate() {
            if run.config.is_empty() {
                let cause = "a [[run]] needs a `config`: a shipped name or a file";
                return fail(&format!("run.{index}.config"), cause);
            }
            let length = run.name().trim().chars().count();
            if !(1..=MAX_NAME_CHARS).contains(&length) || run.name().contains(char::is_control) {
                let cause = format!("a name is one line of 1 to {MAX_NAME_CHARS} characters");
                return fail(&format!("run.{index}.name"), &cause);
            }
        }
        if let Some(index) = first_repeat(self.run.iter().map(RunSpec::name)) {
            let cause = format!("two runs are named {}", quoted(self.run[index].name()));
            return fail(&format!("run.{index}.name"), &cause);
        }
        Ok(())
    }
}

/// The index of the first item that equals an earlier one.
pub(super) fn first_repeat(items: impl IntoIterator<Item = impl Hash + Eq>) -> Option<usize> {
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}
