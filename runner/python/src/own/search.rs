//! `search` and `solve`.

use std::sync::Arc;

use pyo3::prelude::*;
use statewalk::{
    Cost, Objective, Puzzle, Record, SearchError, Solver, host::Call, plugin::Notation,
};

use super::{
    attempts::Attempts,
    command::{self, Path, Reply, follow, units_of},
    problem::Problem,
    rules::Rules,
    scale::{MOST_WHOLE, Scale},
};
use crate::{json, refusal};

/// What one attempt at a search has found.
struct Found {
    record: Record,
    path: Option<Path>,
    /// The size of the numbers that an answer turns on, if rounding has left it undecided.
    undecided: Option<f64>,
}

fn solve(rules: &Arc<Rules>, call: &Call, solver: &Solver) -> Result<Found, String> {
    rules.calls.set_time_limit(solver.limits.time);
    let (mut record, outcome) = call.solve_one(rules, solver).map_err(|error| error.to_string())?;
    let named = outcome.actions.as_ref().filter(|_| rules.problem.names.is_some());
    record.answer = named.map(|actions| rules.write_answer(actions));
    let path = outcome.actions.map(|actions| follow(rules, &actions));
    let undecided = outcome.is_undecided_by_rounding.then(|| {
        let total = path.as_ref().map(|path| path.2.iter().map(|amount| amount.abs()).sum());
        let size: f64 = total.or(solver.limits.value).unwrap_or(0.0);
        size.abs().max(rules.best_to_come(&rules.start()).abs())
    });
    Ok(Found { record, path, undecided })
}

/// The record with its answer and its hint, and the solution.
#[pyfunction]
pub(crate) fn search(
    py: Python,
    problem: Problem,
    keys: &str,
    seed: u64,
) -> PyResult<Reply<(String, Option<Path>)>> {
    command::run(py, (problem, keys), |instance, mut call| {
        call.solver.seed = seed;
        let (Found { record, path, .. }, scale) =
            on_a_suitable_scale(py, &Attempts::new(instance, &call.solver), &call)?;
        instance.set_scale(scale);
        Ok((json(&(&record, &record.answer, &record.hint)), path))
    })
}

fn on_a_suitable_scale(py: Python, attempts: &Attempts, call: &Call) -> PyResult<(Found, Scale)> {
    let attempt = |scale| {
        let earlier = attempts.elapsed();
        let (mut found, calls) = attempts.run(py, scale, |rules, it| solve(rules, call, it))?;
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
    Ok((found, scale))
}
