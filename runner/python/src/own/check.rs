//! `check`.

use std::sync::Mutex;

use pyo3::prelude::*;
use serde_json::json;
use statewalk::{Solver, derived::Max, plugin::Notation};

use super::{
    attempts::Attempts,
    command::{self, Path, Reply, follow, units_of},
    estimate::Estimate,
    node::Move,
    problem::Problem,
    rules::Rules,
    scale::Scale,
};

/// The report or else the counterexample, and the way to that one's state.
type Checked = (String, Option<Path>);

#[pyfunction]
pub(crate) fn check(py: Python, problem: Problem, keys: &str) -> PyResult<Reply<Checked>> {
    command::run(py, (problem, keys), |instance, call| {
        let attempts = Attempts::new(instance, &call.solver);
        let check =
            |scale, most| attempts.run(py, scale, |rules, solver| check_once(rules, solver, most));
        let ((report, way), calls) = check(Scale::Whole, f64::INFINITY)?;
        if way.is_none() || calls.largest_cut().is_none() {
            return Ok((report, way));
        }
        // A true estimate can exceed a cost that was cut, unless it is cut too.
        Ok(check(calls.ruler.scale, calls.ruler.most())?.0)
    })
}

fn check_once(rules: &Rules, solver: &Solver, most: f64) -> Checked {
    // A counterexample has only the names of its moves.
    let named = Mutex::new(Vec::new());
    let names = |actions: &[Move]| {
        let names = rules.move_names(actions);
        named.lock().expect("no push panicked").push((names.clone(), actions.to_vec()));
        names
    };
    let heuristic = Max::new(Vec::from_iter(Estimate::given(rules, most)));
    match solver.check_named(rules, ("heuristic", &heuristic), &names) {
        Ok(report) => {
            let (states, is_whole) = (report.states, report.whole_instances > 0);
            (
                json!({ "text": report.to_string(), "states": states, "whole": is_whole })
                    .to_string(),
                None,
            )
        }
        Err(fault) => {
            let named = named.into_inner().expect("no push panicked");
            let way = named.iter().rev().find(|it| it.0 == fault.moves && fault.state.is_some());
            let text = format!("{fault}\n {}", units_of(rules.calls.ruler.scale));
            let fault = json!({ "text": text.trim_end(), "law": fault.law.to_string() });
            (fault.to_string(), way.map(|it| follow(rules, &it.1)))
        }
    }
}
