//! What all calls on a Python puzzle share: a config, and the form of their answers.

use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use serde_json::json;
use statewalk::{
    Cancel, Puzzle, Runner,
    host::{self, Call},
    plugin::PuzzleSpec,
};

use super::{
    attempts::Instance, node::Move, problem::Problem, rules::Rules, scale::Scale, spec::Spec,
};
use crate::{STATEWALK, exit::Searching, refusal, shipped::options};

struct Config {
    keys: String,
    runner: Runner<'static>,
}

impl Config {
    fn new(keys: &str) -> PyResult<Self> {
        if let Some(last) = Self::last().take_if(|last| last.keys == keys) {
            return Ok(last);
        }
        let tables = json!({ "puzzle": { "kind": Spec::KIND } });
        let runner = host::load(&STATEWALK, tables, &options(keys)?.with_threads(1));
        Ok(Self { keys: keys.to_owned(), runner: runner.map_err(refusal)? })
    }

    /// That of the last search. Loading one takes far longer than a small search does.
    fn last() -> MutexGuard<'static, Option<Self>> {
        static LAST: Mutex<Option<Config>> = Mutex::new(None);
        LAST.lock().expect("no swap panicked")
    }
}

/// What a command gives, the decimals of its costs unless they are whole, and its notes.
pub(super) type Reply<T> = (T, Option<i32>, Vec<String>);

/// Does `work` under the config that has these `keys`.
pub(super) fn run<T>(
    py: Python,
    (problem, keys): (Problem, &str),
    work: impl FnOnce(&Arc<Instance>, Call) -> PyResult<T>,
) -> PyResult<Reply<T>> {
    let _searching = Searching::begin(py)?;
    let (config, instance) = (Config::new(keys)?, Instance::new(py, problem)?);
    let result = work(&instance, Call::new(&config.runner, Cancel::default()));
    let notes = config.runner.take_notes();
    *Config::last() = Some(config);
    instance.take_raised()?;
    let scale = instance.scale();
    Ok((result?, (scale != Scale::Whole).then(|| scale.decimals()), notes))
}

/// The moves from the start, the states on their way, and what each move and the bonus add.
pub(super) type Path = (Vec<Py<PyAny>>, Vec<Py<PyAny>>, Vec<f64>);

pub(super) fn follow(rules: &Rules, actions: &[Move]) -> Path {
    Python::attach(|py| {
        let mut node = rules.start();
        let mut path: Path = (Vec::new(), vec![node.object().value().clone_ref(py)], Vec::new());
        for &action in actions {
            let Some((label, next, amount)) = rules.edge(&node, action) else { break };
            path.0.push(label.clone_ref(py));
            path.1.push(next.value().clone_ref(py));
            path.2.push(amount.given);
            rules.apply(&mut node, action);
        }
        path.2.extend(
            rules.is_goal(&node).then(|| rules.bonus_of(&node)).flatten().map(|it| it.given),
        );
        path
    })
}

/// A sentence for messages that name costs.
pub(super) fn units_of(scale: Scale) -> String {
    match scale.decimals() {
        0 => String::new(),
        decimals => format!(" Costs are in units of 1e{}.", -decimals),
    }
}
