//! The build of a heuristic, which a time limit can cut off and a later instance can resume.
//!
//! A long build runs on a thread of its own, and the instance waits for it only until its limit. If the
//! build is then filling a table that other instances can use, it pauses at its next poll. It goes on
//! whenever some instance waits for that table. So no builder needs a way to save its state.

use std::{
    collections::HashMap,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{
    Fill, Scope, Setup, SetupError, TableKey,
    cores::Occupied,
    growth::{Growth, Sizes},
    tables::{Origin, TableStore},
};
use crate::{Cores, Limits, Solver, Stop};

/// How often a thread that waits looks at its limits.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(5);

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One call of a heuristic's `build`, as the builders' polls and questions see it.
pub(crate) struct Build {
    sizes: Mutex<Sizes>,
    /// Without them, every table has its full size and is built outside the clock.
    in_work: Option<Arc<TablesInWork>>,
    cores: Cores,
    deadline: Option<Instant>,
    is_timed: AtomicBool,
    /// Once its instance has gone on: the core that it now takes while it runs.
    abandoned: Mutex<Option<Occupied>>,
    /// The shared table that it is filling.
    filling: Mutex<Option<String>>,
}

impl Build {
    /// A solver whose polls end at `deadline`, and whose setups take their sizes from `sizes`.
    pub(crate) fn solver(
        solver: &Solver,
        mut sizes: Sizes,
        growth: Option<&Growth>,
        deadline: Option<Instant>,
    ) -> (Arc<Self>, Solver) {
        sizes.begin_build();
        let build = Arc::new(Self {
            sizes: Mutex::new(sizes),
            in_work: growth.map(|growth| growth.in_work.clone()),
            cores: solver.cores.clone(),
            deadline,
            is_timed: true.into(),
            abandoned: Mutex::default(),
            filling: Mutex::default(),
        });
        let (limits, own) = (Limits::default(), Some(build.clone()));
        (build, Solver { limits, observer: None, build: own, ..solver.clone() })
    }

    /// Runs `work` with the setup for this build, whose `solver` it is.
    pub(crate) fn run<R>(
        &self,
        (solver, host): (&Solver, &dyn TableStore),
        (origin, scope): (Origin, Scope),
        work: impl FnOnce(&Setup) -> R,
    ) -> R {
        let tables = &OneBuilderEach { build: self, solver, host };
        let is_pinned = !self.sizes().grows();
        work(&Setup { origin, scope, is_pinned, ..Setup::new(solver, tables) })
    }

    pub(crate) fn sizes(&self) -> MutexGuard<'_, Sizes> {
        lock(&self.sizes)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.is_timed.load(Relaxed)
    }

    pub(super) fn stop_the_clock(&self) {
        self.is_timed.store(false, Relaxed);
    }

    /// Tells it that its instance no longer waits.
    pub(crate) fn abandon(&self) {
        *lock(&self.abandoned) = Some(self.cores.occupy());
    }

    pub(super) fn poll(&self, now: Instant) -> Result<(), Stop> {
        if self.is_timed() && self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Stop::Time);
        }
        if lock(&self.abandoned).is_none() {
            return Ok(());
        }
        let filling = lock(&self.filling).clone();
        match filling.zip(self.in_work.as_ref()) {
            Some((table, in_work)) => in_work.pause_until_wanted(&table, &self.cores),
            None => Err(Stop::Time),
        }
    }
}

/// The shared tables that are being looked up or filled.
#[derive(Default)]
pub(super) struct TablesInWork {
    state: Mutex<InWork>,
    changed: Condvar,
}

#[derive(Default)]
struct InWork {
    /// For each table, how many builds wait for it. A forked process inherits this but not the
    /// builders' threads, so the key has the process too.
    waiting: HashMap<(u32, String), usize>,
    is_closed: bool,
}

impl TablesInWork {
    fn key(table: &str) -> (u32, String) {
        (super::ticker::process(), table.to_owned())
    }

    /// Waits until no other build has `table` in work, and takes it. `poll` may end the wait.
    fn claim(
        &self,
        table: &str,
        cores: &Cores,
        poll: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let key = Self::key(table);
        let mut state = lock(&self.state);
        while let Some(waiting) = state.waiting.get_mut(&key) {
            *waiting += 1;
            self.changed.notify_all();
            let is_in_work = |state: &mut InWork| state.waiting.contains_key(&key);
            // The build that is waited for can use this core.
            let waited = cores.lend_during(|| {
                loop {
                    let (guard, wait) = (self.changed)
                        .wait_timeout_while(state, POLL_PERIOD, is_in_work)
                        .unwrap_or_else(PoisonError::into_inner);
                    drop(guard);
                    if !wait.timed_out() {
                        return Ok(());
                    }
                    poll()?;
                    state = lock(&self.state);
                }
            });
            state = lock(&self.state);
            state.waiting.entry(key.clone()).and_modify(|count| *count = count.saturating_sub(1));
            waited?;
        }
        state.waiting.insert(key, 0);
        Ok(())
    }

    fn release(&self, table: &str) {
        let mut state = lock(&self.state);
        if state.waiting.remove(&Self::key(table)) > Some(0) || state.is_closed {
            self.changed.notify_all();
        }
    }

    fn pause_until_wanted(&self, table: &str, cores: &Cores) -> Result<(), Stop> {
        let key = Self::key(table);
        let is_unwanted =
            |state: &mut InWork| !state.is_closed && state.waiting.get(&key) == Some(&0);
        let mut state = lock(&self.state);
        if is_unwanted(&mut state) {
            let woken = cores.lend_during(|| self.changed.wait_while(state, is_unwanted));
            state = woken.unwrap_or_else(PoisonError::into_inner);
        }
        if state.is_closed { Err(Stop::Interrupt) } else { Ok(()) }
    }

    /// Ends the builds that are paused, and gives them a moment to take down their progress bars.
    pub(super) fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        self.changed.notify_all();
        drop(self.changed.wait_timeout_while(state, 4 * POLL_PERIOD, |it| !it.waiting.is_empty()));
    }
}

/// The host's tables, of which each is asked for by one build at a time.
struct OneBuilderEach<'a> {
    build: &'a Build,
    solver: &'a Solver,
    host: &'a dyn TableStore,
}

/// Gives a table's claim back, also if its builder panics.
struct Claim<'a> {
    build: &'a Build,
    in_work: &'a TablesInWork,
    table: &'a str,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *lock(&self.build.filling) = None;
        self.in_work.release(self.table);
    }
}

impl TableStore for OneBuilderEach<'_> {
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let build = self.build;
        let Some(in_work) = &build.in_work else {
            build.stop_the_clock();
            return self.host.keyed_table(key, length, fill);
        };
        if matches!(key.scope, Scope::Search { .. }) {
            return self.host.keyed_table(key, length, fill);
        }
        let table = key.unique_name();
        in_work.claim(&table, &build.cores, &|| match self.solver.cancel.is_triggered() {
            true => Err(Stop::Interrupt),
            false => build.poll(Instant::now()),
        })?;
        let _claim = Claim { build, in_work, table: &table };
        *lock(&build.filling) = Some(table.clone());
        self.host.keyed_table(key, length, fill)
    }

    fn is_cached(&self, key: TableKey) -> bool {
        self.host.is_cached(key)
    }
}
