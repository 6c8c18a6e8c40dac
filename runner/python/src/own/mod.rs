//! Puzzles that are written in Python. They are searched on the calling thread, with the GIL.

mod disposal;

mod object;

mod scale;

mod functions;

mod rules;

mod attempts;
mod estimate;

use std::{
    convert::Infallible,
    sync::{Arc, LazyLock, Mutex, MutexGuard},
};

use pyo3::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use statewalk::{
    Cost, Objective, Puzzle, Record, Runner, SearchError, Statewalk,
    derived::Max,
    host::{self, Call},
    plugin::{AnyPuzzle, HeuristicSpec, InputError, Notation, PuzzleSpec, Setup, SetupError},
};

use self::{
    attempts::Attempts,
    functions::Problem,
    rules::{Move, Rules},
    scale::{MOST_WHOLE, Scale},
};
use crate::{exit::Searching, json, refusal, shipped::options};

/// It gives engines, limits and their errors the same form as in a config.
#[derive(Deserialize, JsonSchema)]
struct Spec {}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "python";
    type Instance = Infallible;
    type Puzzles = (Rules,);

    fn read(&self, _: &str) -> Result<Vec<Infallible>, InputError> {
        Err(InputError::new(0, "no file holds a puzzle that is written in Python"))
    }

    fn build(&self, instance: &Infallible) -> AnyPuzzle {
        match *instance {}
    }
}

#[derive(Deserialize, JsonSchema)]
struct Given {}

impl HeuristicSpec<Rules> for Given {
    type Heuristic = Max<Rules>;

    fn build(&self, rules: &Rules, _: &Setup) -> Result<Max<Rules>, SetupError> {
        Ok(estimate::heuristic(rules, f64::INFINITY))
    }
}

static OWN: LazyLock<Statewalk> =
    LazyLock::new(|| Statewalk::new().puzzle::<Spec>().heuristic::<Spec, Given>("given"));

struct Config {
    keys: String,
    runner: Runner<'static>,
}

impl Config {
    fn new(keys: &str) -> PyResult<Self> {
        if let Some(last) = Self::last().take_if(|last| last.keys == keys) {
            return Ok(last);
        }
        let tables = json!({ "puzzle": { "kind": Spec::KIND }, "heuristic": { "kind": "given" } });
        let runner = host::load(&OWN, tables, &options(keys)?).map_err(refusal)?;
        Ok(Self { keys: keys.to_owned(), runner })
    }

    /// That of the last search. Loading one takes far longer than a small search does.
    fn last() -> MutexGuard<'static, Option<Self>> {
        static LAST: Mutex<Option<Config>> = Mutex::new(None);
        LAST.lock().expect("no swap panicked")
    }
}

/// The moves from the start, the states on their way, and what each move and the bonus add.
type Path = (Vec<Py<PyAny>>, Vec<Py<PyAny>>, Vec<f64>);

fn follow(rules: &Rules, actions: &[Move]) -> Path {
    Python::attach(|py| {
        let mut node = rules.start();
        let mut path: Path = (Vec::new(), vec![node.object.value.clone_ref(py)], Vec::new());
        for &action in actions {
            let Some((label, next, amount)) = rules.edge(&node, action) else { break };
            path.0.push(label.clone_ref(py));
            path.1.push(next.value.clone_ref(py));
            path.2.push(amount.given);
            rules.apply(&mut node, action);
        }
        path.2.extend(
            rules.is_goal(&node).then(|| rules.bonus_of(&node)).flatten().map(|it| it.given),
        );
        path
    })
}

/// Does `work` under the config that has these `keys`.
fn with_attempts<T>(
    py: Python,
    problem: Problem,
    keys: &str,
    work: impl FnOnce(&Attempts) -> PyResult<T>,
) -> PyResult<T> {
    let _searching = Searching::begin(py)?;
    let config = Config::new(keys)?;
    let result = work(&Attempts::new(py, &config.runner, problem)?);
    *Config::last() = Some(config);
    result
}

/// What one attempt at a search has found.
struct Found {
    record: Record,
    path: Option<Path>,
    /// The size of the numbers that an answer turns on, if rounding has left it undecided.
    undecided: Option<f64>,
}

fn solve(rules: &Arc<Rules>, mut call: Call, seed: u64) -> Result<Found, String> {
    call.solver.seed = seed;
    rules.calls.set_time_limit(call.solver.limits.time);
    let (record, outcome) = call.solve_one(rules).map_err(|error| error.to_string())?;
    let path = outcome.actions.map(|actions| follow(rules, &actions));
    let undecided = outcome.is_undecided_by_rounding.then(|| {
        let total = path.as_ref().map(|path| path.2.iter().map(|amount| amount.abs()).sum());
        let size: f64 = total.or(call.solver.limits.value).unwrap_or(0.0);
        size.abs().max(rules.best_to_come(&rules.start()).abs())
    });
    Ok(Found { record, path, undecided })
}

/// The record with its hint and the decimals of its costs, and the solution.
#[pyfunction]
pub(crate) fn search(
    py: Python,
    problem: Problem,
    keys: &str,
    seed: u64,
) -> PyResult<(String, Option<Path>)> {
    with_attempts(py, problem, keys, |attempts| {
        let attempt = |scale| {
            let earlier = attempts.elapsed();
            let (mut found, calls) =
                attempts.run(py, scale, |rules, call| solve(rules, call, seed))?;
            found.iter_mut().for_each(|found| found.record.seconds += earlier.as_secs_f64());
            PyResult::Ok((found, calls.ruler.scale, calls.largest_cut()))
        };
        let (mut found, mut scale, cut) = attempt(Scale::Whole)?;
        // Whole costs have no objective that would notice a solution with a cost that was cut.
        let avoids_cuts = |found: &Found| found.record.cost < Some(MOST_WHOLE as Cost);
        if let Some(cut) =
            cut.filter(|_| scale == Scale::Whole && !found.as_ref().is_ok_and(avoids_cuts))
        {
            (found, scale, _) = attempt(Scale::holding(cut))?;
        }
        while found.as_ref().is_err_and(|error| *error == SearchError::CostOverflow.to_string())
            && let Some(coarser) = scale.coarser()
        {
            (found, scale, _) = attempt(coarser)?;
        }
        let mut found = found.map_err(|error| {
            let advice =
                "`statewalk.check` tests the promises, and that functions repeat their answers.";
            refusal(format!("{error}.{} {advice}", units_of(scale)))
        })?;
        let suited = found.undecided.map(Scale::for_total);
        if let Some(suited) = suited.filter(|it| it.decimals() != scale.decimals()) {
            // A limit may cut this attempt before it has found as much.
            let (again, suited, _) = attempt(suited)?;
            match again {
                Ok(again) if again.record.stopped_by.is_none() => (found, scale) = (again, suited),
                Ok(again) => found.record.stopped_by = again.record.stopped_by,
                Err(_) => {}
            }
        }
        let decimals = (scale != Scale::Whole).then(|| scale.decimals());
        Ok((json(&(&found.record, &found.record.hint, decimals)), found.path))
    })
}

/// A sentence for messages that name costs.
fn units_of(scale: Scale) -> String {
    match scale.decimals() {
        0 => String::new(),
        decimals => format!(" Costs are in units of 1e{}.", -decimals),
    }
}

/// The report or else the counterexample, and the way to that one's state.
#[pyfunction]
pub(crate) fn check(py: Python, problem: Problem, keys: &str) -> PyResult<(String, Option<Path>)> {
    with_attempts(py, problem, keys, |attempts| {
        let check =
            |scale, most| attempts.run(py, scale, |rules, call| check_once(rules, call, most));
        let ((report, way), calls) = check(Scale::Whole, f64::INFINITY)?;
        if way.is_none() || calls.largest_cut().is_none() {
            return Ok((report, way));
        }
        // A true estimate can exceed a cost that was cut, unless it is cut too.
        Ok(check(calls.ruler.scale, calls.ruler.most())?.0)
    })
}

fn check_once(rules: &Rules, call: Call, most: f64) -> (String, Option<Path>) {
    // A counterexample has only the names of its moves.
    let named = Mutex::new(Vec::new());
    let names = |actions: &[Move]| {
        let names = rules.move_names(actions);
        named.lock().expect("no push panicked").push((names.clone(), actions.to_vec()));
        names
    };
    match call.solver.check_named(rules, ("heuristic", &estimate::heuristic(rules, most)), &names) {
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
