//! Running a search again until its units suit the user's numbers.

use std::{
    io,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use pyo3::{exceptions::PyKeyboardInterrupt, prelude::*};
use statewalk::{Cores, Puzzle, Solver};

use super::{
    calls::Calls,
    disposal,
    object::{Object, RAISED},
    problem::Problem,
    rules::Rules,
    scale::{Ruler, Scale},
};
use crate::{away, files};

/// One puzzle with its start.
pub(crate) struct Instance {
    pub(super) problem: Arc<Problem>,
    start: Object,
    /// That of the last attempt that counted.
    scale: Mutex<Option<Scale>>,
    /// The exception behind the last error that went to the runner as text.
    raised: Mutex<Option<PyErr>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no swap panicked")
}

impl Instance {
    pub(super) fn new(py: Python, problem: Problem) -> PyResult<Arc<Self>> {
        let start = Object::new(problem.start.bind(py).clone(), problem.state_bytes)?;
        let (scale, raised) = Default::default();
        Ok(Arc::new(Self { problem: Arc::new(problem), start, scale, raised }))
    }

    pub(super) fn scale(&self) -> Scale {
        lock(&self.scale).unwrap_or(Scale::Whole)
    }

    pub(super) fn set_scale(&self, scale: Scale) {
        *lock(&self.scale) = Some(scale);
    }

    /// The text of `error`, which [`take_raised`](Self::take_raised) then gives.
    pub(super) fn keep_raised(&self, error: PyErr) -> String {
        let text = files::describe(&error);
        *lock(&self.raised) = Some(error);
        text
    }

    pub(super) fn take_raised(&self) -> PyResult<()> {
        lock(&self.raised).take().map_or(Ok(()), Err)
    }

    fn rules(&self, calls: Calls) -> Rules {
        Rules { problem: self.problem.clone(), calls: Arc::new(calls), start: self.start.clone() }
    }

    /// The rules for work that is no search, such as drawing a solution that was just found. They
    /// abort it at an exception.
    pub(super) fn unattended_rules(self: &Arc<Self>, py: Python) -> PyResult<Rules> {
        if lock(&self.scale).is_none() {
            // The first moves tell whether the puzzle has whole costs.
            let expand = |rules: &Arc<Rules>, _: &_| _ = rules.steps(&rules.start());
            Attempts::new(self, &Solver::new()).run(py, Scale::Whole, expand)?;
        }
        let instance = self.clone();
        let ruler = Ruler::new(self.scale(), self.problem.decimals);
        Ok(self.rules(Calls::unattended(ruler, Box::new(move |it| instance.keep_raised(it)))))
    }
}

/// The attempts at one instance, which share the time limit.
pub(super) struct Attempts<'a> {
    instance: &'a Instance,
    solver: &'a Solver,
    started: Instant,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(instance: &'a Instance, solver: &'a Solver) -> Self {
        Self { instance, solver, started: Instant::now() }
    }

    /// Does `work` on `scale`, and again for as long as an amount calls for another.
    pub(super) fn run<T>(
        &self,
        py: Python,
        mut scale: Scale,
        mut work: impl FnMut(&Arc<Rules>, &Solver) -> T,
    ) -> PyResult<(T, Arc<Calls>)> {
        loop {
            let ruler = Ruler::new(scale, self.instance.problem.decimals);
            let rules =
                Arc::new(self.instance.rules(Calls::new(ruler, self.solver.cancel.clone())));
            let (calls, solver) = (rules.calls.clone(), self.solver_for(&rules.calls));
            let result = work(&rules, &solver);
            let end = calls.conclude();
            let is_interrupted =
                end.as_ref().is_err_and(|error| error.is_instance_of::<PyKeyboardInterrupt>(py));
            disposal::finish(py, if is_interrupted { Some(self.started) } else { self.deadline() });
            match end? {
                Some(next) => scale = next,
                None => {
                    self.instance.set_scale(scale);
                    return Ok((result, calls));
                }
            }
        }
    }

    /// Like [`run`](Self::run), for work that must count every amount in full.
    pub(super) fn run_uncut<T>(
        &self,
        py: Python,
        mut work: impl FnMut(&Arc<Rules>, &Solver) -> T,
    ) -> PyResult<T> {
        let mut scale = Scale::Whole;
        loop {
            let (result, calls) = self.run(py, scale, &mut work)?;
            match calls.largest_cut() {
                Some(cut) => scale = Scale::holding_for_good(cut),
                None => return Ok(result),
            }
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn deadline(&self) -> Option<Instant> {
        let limits = self.solver.limits;
        let limit = limits.time.into_iter().chain(limits.soft_time).min();
        self.started.checked_add(limit.filter(|_| self.instance.problem.is_awaited)?)
    }

    fn solver_for(&self, calls: &Arc<Calls>) -> Solver {
        let mut solver = self.solver.clone();
        // Other threads could only wait for the GIL.
        (solver.cancel, solver.cores) = (calls.cancel.clone(), Cores::default());
        let limits = &mut solver.limits;
        for time in [&mut limits.time, &mut limits.soft_time].into_iter().flatten() {
            *time = time.saturating_sub(self.elapsed());
        }
        // A float has too few digits for the largest whole costs.
        if let (Scale::Whole, Some(cost)) =
            (calls.ruler.scale, self.instance.problem.max_whole_cost)
        {
            (limits.cost, limits.value) = (Some(cost), None);
        }
        with_gil_on_new_stacks(self.watched(solver, calls), calls.clone())
    }

    fn watched(&self, solver: Solver, calls: &Arc<Calls>) -> Solver {
        let (problem, calls) = (self.instance.problem.clone(), calls.clone());
        if problem.watch.is_none() {
            return solver;
        }
        solver.with_observer(crate::progress::observer(move |standing| {
            calls.attempt(|py| problem.watch.as_ref().map(|it| it.call1(py, standing)).transpose());
        }))
    }
}

/// A deep recursion goes on in a new thread, which needs the GIL that this one holds.
fn with_gil_on_new_stacks(solver: Solver, calls: Arc<Calls>) -> Solver {
    solver.with_new_stacks(Arc::new(move |bytes, work| {
        let attached = |_| {
            Python::attach(|py| {
                work();
                disposal::finish(py, None);
            });
            RAISED.take().into_iter().for_each(|error| calls.fail(*error));
        };
        let ran =
            Python::attach(|py| away::run(py, &calls.cancel, bytes + away::STACK_BYTES, attached));
        ran.map_err(|error| calls.fail(error)).map_err(|()| io::ErrorKind::Interrupted.into())
    }))
}
