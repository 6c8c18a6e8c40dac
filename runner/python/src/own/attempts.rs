//! Running a search again until its units suit the user's numbers.

use std::{
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use statewalk::{Runner, Solver, host::Call};

use super::{
    disposal,
    functions::{Calls, Problem},
    object::{Object, RAISED},
    rules::Rules,
    scale::{Ruler, Scale},
};
use crate::away;

/// The attempts at one problem, which share the time limit.
pub(super) struct Attempts<'a> {
    runner: &'a Runner<'static>,
    problem: Arc<Problem>,
    start: Object,
    started: Instant,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(py: Python, runner: &'a Runner<'static>, problem: Problem) -> PyResult<Self> {
        let start = Object::new(problem.start.bind(py).clone(), problem.state_bytes)?;
        Ok(Self { runner, problem: Arc::new(problem), start, started: Instant::now() })
    }

    /// Does `work` on `scale`, and again for as long as an amount calls for another.
    pub(super) fn run<T>(
        &self,
        py: Python,
        mut scale: Scale,
        work: impl Fn(&Arc<Rules>, Call) -> T,
    ) -> PyResult<(T, Arc<Calls>)> {
        loop {
            let calls = Arc::new(Calls::new(Ruler::new(scale, self.problem.decimals)));
            let (problem, start) = (self.problem.clone(), self.start.clone());
            let rules = Rules { problem, calls: calls.clone(), start };
            let result = work(&Arc::new(rules), self.call(&calls));
            disposal::finish(py);
            match calls.conclude()? {
                Some(next) => scale = next,
                None => return Ok((result, calls)),
            }
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn call(&self, calls: &Arc<Calls>) -> Call<'a> {
        let mut call = Call::new(self.runner, calls.cancel.clone());
        let limits = &mut call.solver.limits;
        for time in [&mut limits.time, &mut limits.soft_time].into_iter().flatten() {
            *time = time.saturating_sub(self.elapsed());
        }
        // A float has too few digits for the largest whole costs.
        if let (Scale::Whole, Some(cost)) = (calls.ruler.scale, self.problem.max_whole_cost) {
            (limits.cost, limits.value) = (Some(cost), None);
        }
        call.solver = with_gil_on_new_stacks(call.solver, calls.clone());
        call
    }
}

/// A deep recursion goes on in a new thread, which needs the GIL that this one holds.
fn with_gil_on_new_stacks(solver: Solver, calls: Arc<Calls>) -> Solver {
    solver.with_new_stacks(Arc::new(move |bytes, work| {
        let attached = |_| {
            Python::attach(|_| work());
            RAISED.take().into_iter().for_each(|error| calls.fail(error));
        };
        let ran =
            Python::attach(|py| away::run(py, &calls.cancel, bytes + away::STACK_BYTES, attached));
        ran.map_err(|error| calls.fail(error)).map_err(|()| io::ErrorKind::Interrupted.into())
    }))
}
