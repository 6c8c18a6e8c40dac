//! What an instance has built of tables, which is built again with larger ones as its searches go on.

use std::{
    convert::Infallible,
    panic::resume_unwind,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use super::{
    Setup,
    build::{Build, POLL_PERIOD},
    growth::Sizes,
};
use crate::{Monitor, Stop};

/// What was built, the limit that prevented it, or the reason why it cannot be.
type BuildResult<T, E> = Result<Result<T, Stop>, E>;

/// Builds one heuristic, or one engine's tables, for one instance.
pub(crate) type Builder<T, E> = Arc<dyn Fn(&Setup) -> BuildResult<T, E> + Send + Sync>;

/// A build that is quicker than this does not repay a thread of its own.
const QUICK: Duration = Duration::from_millis(1);

pub(crate) struct Growing<'a, T, E> {
    monitor: &'a Monitor<'a>,
    setup: Setup<'a>,
    builder: Builder<T, E>,
    /// That of its keys.
    digest: u64,
    /// Whether the answer is the same with tables of any size.
    may_pool: fn(&T) -> bool,
    pub(crate) sizes: Sizes,
    pub(crate) built: Option<T>,
}

impl<T: Send + 'static> Growing<'_, T, Infallible> {
    /// What is built at the largest size that is due.
    pub(crate) fn current(&mut self) -> Result<&T, Stop> {
        let Ok(updated) = self.update(&|_| Ok(()));
        updated.map(|()| self.built.as_ref().expect("it was just built"))
    }
}

impl<'a, T: Send + 'static, E: Send + 'static> Growing<'a, T, E> {
    pub(crate) fn new(
        (monitor, setup): (&'a Monitor<'a>, Setup<'a>),
        (builder, digest): (Builder<T, E>, u64),
        is_pooled: bool,
        may_pool: fn(&T) -> bool,
    ) -> Self {
        let sizes = Sizes::new(setup.growth, is_pooled);
        Self { monitor, setup, builder, digest, may_pool, sizes, built: None }
    }

    /// Builds it at the largest size that is due, unless it has that. `before_growing` is told the price
    /// of each larger size first.
    pub(crate) fn update(
        &mut self,
        before_growing: &dyn Fn(u64) -> Result<(), Stop>,
    ) -> BuildResult<(), E> {
        loop {
            let price = self.sizes.grant_due();
            if price.is_none() && self.built.is_some() {
                return Ok(Ok(()));
            }
            if let Err(stop) = price.map_or(Ok(()), before_growing) {
                return Ok(Err(stop));
            }
            // The smaller tables make room.
            self.built = None;
            match self.build(price.is_some())? {
                Ok(built)
                    if self.sizes.is_pooled()
                        && self.sizes.was_asked()
                        && !(self.may_pool)(&built) =>
                {
                    self.sizes = Sizes::new(self.setup.growth, false);
                }
                Ok(built) => {
                    self.sizes.note_built();
                    self.built = Some(built);
                }
                Err(Stop::Memory) if self.sizes.give_up_last() => {}
                Err(stop) => return Ok(Err(stop)),
            }
        }
    }

    fn build(&mut self, is_larger: bool) -> BuildResult<T, E> {
        let (monitor, setup) = (self.monitor, self.setup);
        let deadline = monitor.time_left().and_then(|left| Instant::now().checked_add(left));
        let growth = setup.growth.filter(|_| deadline.is_some() && setup.shared_tables.is_some());
        let is_apart = growth.is_some_and(|growth| is_larger || !growth.is_quick(self.digest));
        let sizes = std::mem::take(&mut self.sizes);
        let (build, solver) =
            Build::solver(setup.solver, sizes, setup.growth, deadline.filter(|_| !is_apart));
        let (mut result, mut duration) = (Ok(Err(Stop::Memory)), Duration::MAX);
        monitor.set_up(&mut || {
            (result, duration) = match is_apart {
                true => self.build_apart(&build, solver.clone()),
                false => timed(|| {
                    build.run((&solver, setup.tables), (setup.origin, setup.scope), &*self.builder)
                }),
            };
            build.is_timed()
        });
        if let Some(growth) = growth.filter(|_| !is_larger && is_apart == (duration < QUICK)) {
            growth.note_speed(self.digest, duration < QUICK);
        }
        if !matches!(result, Ok(Err(Stop::Time))) {
            self.sizes = std::mem::take(&mut build.sizes());
        }
        result
    }

    /// Builds on another thread, and waits for as long as the limits allow.
    fn build_apart(
        &self,
        build: &Arc<Build>,
        solver: crate::Solver,
    ) -> (BuildResult<T, E>, Duration) {
        let tables = self.setup.shared_tables.expect("only then is a build apart").clone();
        let (own, builder) = (build.clone(), self.builder.clone());
        let place = (self.setup.origin, self.setup.scope);
        let (sender, receiver) = mpsc::channel();
        let work =
            move || _ = sender.send(timed(|| own.run((&solver, &*tables), place, &*builder)));
        // As much as a main thread has, since a builder may recurse.
        let thread = thread::Builder::new().name("statewalk-tables".into()).stack_size(8 << 20);
        let Ok(thread) = thread.spawn(work) else { return (Ok(Err(Stop::Memory)), Duration::MAX) };
        loop {
            match receiver.recv_timeout(POLL_PERIOD) {
                Ok(result) => return result,
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    resume_unwind(thread.join().expect_err("only a panic leaves no result"))
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
            match self.monitor.poll() {
                Err(Stop::Time) if !build.is_timed() => {}
                // The builder sees an alarm itself, and a smaller table may then fit.
                Ok(()) | Err(Stop::Memory) if self.has_time(build) => {}
                stopped => {
                    build.abandon();
                    return (Ok(Err(stopped.err().unwrap_or(Stop::Time))), Duration::MAX);
                }
            }
        }
    }

    fn has_time(&self, build: &Build) -> bool {
        !build.is_timed() || self.monitor.time_left() != Some(Duration::ZERO)
    }
}

fn timed<R>(work: impl FnOnce() -> R) -> (R, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}
