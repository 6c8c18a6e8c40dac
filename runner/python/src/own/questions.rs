//! The other commands, for a Python puzzle.

use std::num::NonZeroUsize;

use pyo3::prelude::*;
use serde_json::json;
use statewalk::plugin::Notation;

use super::{
    attempts::Attempts,
    command::{self, Reply},
    problem::Problem,
};
use crate::{json, refusal, shipped};

#[pyfunction]
pub(crate) fn analyse(
    py: Python,
    problem: Problem,
    keys: &str,
    list: usize,
    slack: Option<f64>,
) -> PyResult<Reply<String>> {
    command::run(py, (problem, keys), |instance, call| {
        let findings = call.analyse(&call.adopt("", instance.clone()), list, slack);
        Ok(json(&findings.map_err(refusal)?[0]))
    })
}

#[pyfunction]
pub(crate) fn verify(
    py: Python,
    problem: Problem,
    keys: &str,
    answer: &str,
) -> PyResult<Reply<String>> {
    command::run(py, (problem, keys), |instance, call| {
        let verdicts = call.verify(&call.adopt("", instance.clone()), "answer", answer);
        Ok(json(&verdicts.map_err(refusal)?[0]))
    })
}

/// The fields of `statewalk.Hardest`, and its states.
#[pyfunction]
pub(crate) fn hardest(
    py: Python,
    problem: Problem,
    keys: &str,
) -> PyResult<Reply<(String, Vec<Py<PyAny>>)>> {
    command::run(py, (problem, keys), |instance, call| {
        let attempts = Attempts::new(instance, &call.solver);
        let hardest = attempts.run_uncut(py, |rules, it| it.hardest(&**rules))?.map_err(refusal)?;
        let is_whole = hardest.stopped_by.is_none();
        let fields = json!({
            "cost": hardest.cost,
            "value": hardest.value,
            "states": is_whole.then_some(hardest.reachable),
            "solvable_states": is_whole.then_some(hardest.solvable),
            "stopped_by": hardest.stopped_by,
        });
        let states = hardest.states.iter().map(|node| node.object().value().clone_ref(py));
        Ok((fields.to_string(), states.collect()))
    })
}

#[pyfunction]
pub(crate) fn explore(py: Python, problem: Problem, keys: &str) -> PyResult<Reply<String>> {
    command::run(py, (problem, keys), |instance, call| {
        let attempts = Attempts::new(instance, &call.solver);
        let found = attempts.run_uncut(py, |rules, solver| solver.explore(&**rules))?;
        Ok(json!({ "layers": found.layers, "stopped_by": found.stopped_by }).to_string())
    })
}

/// See `Instances.draw`.
#[pyfunction]
pub(crate) fn draw(
    py: Python,
    problem: Problem,
    record: &str,
    answer: Option<String>,
    stills: Option<NonZeroUsize>,
) -> PyResult<String> {
    let drawn = command::run(py, (problem, "{}"), |instance, call| {
        // Playing the answer finds the units that suit its costs.
        let line = answer.as_deref().unwrap_or_default();
        Attempts::new(instance, &call.solver)
            .run_uncut(py, |rules, _| _ = rules.read_answer(line))?;
        shipped::draw((&call.adopt("", instance.clone()), 0), record, answer, stills)
    });
    Ok(drawn?.0)
}
