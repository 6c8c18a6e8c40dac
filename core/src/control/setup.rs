//! What a heuristic may ask of its host while it is built.

use std::{fmt, hash::Hash, time::Instant};

use super::{
    growth::{Account, Effort, Growth},
    tables::{Origin, Scope, ScopedTables, Storage, TableKey, TableStore},
};
use crate::{Monitor, Solver, Stop, rules::stable_hash};

/// Why a heuristic could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// It does not fit the instance, or its keys do not fit each other.
    Unfit(String),
    /// Memory ran out, or the user interrupted.
    Stopped(Stop),
}

impl fmt::Display for SetupError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unfit(cause) => formatter.write_str(cause),
            Self::Stopped(stop) => write!(formatter, "stopped by {stop}"),
        }
    }
}

impl std::error::Error for SetupError {}

impl From<Stop> for SetupError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The host's services to a heuristic that is being built.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The memory, idle cores and cancellation that long work must respect.
    pub solver: &'a Solver,
    /// Tables that are computed once and kept. They serve this instance alone, except within
    /// [`sharing`](Self::sharing).
    pub tables: &'a dyn TableStore,
    /// Without it, tables have their full size.
    pub(crate) growth: Option<&'a Growth>,
    pub(crate) effort: Option<&'a Effort<'a>>,
    pub(crate) origin: Origin,
    /// Which searches may use the tables that are asked for.
    pub(crate) scope: Scope,
}

impl<'a> Setup<'a> {
    /// Services from these parts.
    pub fn new(solver: &'a Solver, tables: &'a dyn TableStore) -> Self {
        let (origin, scope) = (Origin::default(), Scope::new_search(None));
        Self { solver, tables, growth: None, effort: None, origin, scope }
    }

    /// Lets tables start small.
    #[doc(hidden)]
    pub fn with_growth(self, growth: &'a Growth) -> Self {
        Self { growth: Some(growth), ..self }
    }

    /// Lets a later run on the same instance find the tables of this one.
    #[doc(hidden)]
    pub fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Runs `build` with tables that are shared by all instances with the same `data`, in this run
    /// and in later runs of the same program and config. `data` must be all that the tables take from
    /// the instance, such as a maze and its exit. All of it is hashed.
    ///
    /// ```
    /// # use std::sync::Arc;
    /// # use statewalk_core::plugin::{Setup, SetupError};
    /// fn squares(numbers: &[u8], setup: &Setup) -> Result<Arc<Vec<u8>>, SetupError> {
    ///     setup.sharing(&numbers, |setup| {
    ///         setup.tables.versioned_table("squares", 1, numbers.len(), &mut |table, _| {
    ///             for (square, number) in table.iter_mut().zip(numbers) {
    ///                 *square = number.saturating_mul(*number);
    ///             }
    ///             Ok(())
    ///         })
    ///     })
    /// }
    /// ```
    pub fn sharing<T>(&self, data: &impl Hash, build: impl FnOnce(&Setup) -> T) -> T {
        self.within(self.origin.sharing(data), build)
    }

    /// Runs `build` with the tables of `scope`.
    #[doc(hidden)]
    pub fn within<T>(&self, scope: Scope, build: impl FnOnce(&Setup) -> T) -> T {
        let tables = ScopedTables { host: self.tables, scope, origin: self.origin };
        build(&Setup { tables: &tables, scope, ..*self })
    }

    /// The services for a search that begins now, whose tables no other instance gets.
    pub(crate) fn for_one_instance(self) -> Self {
        let Origin { puzzle, heuristic, instance } = self.origin;
        let origin = instance.map(|instance| stable_hash(&(puzzle, heuristic, instance)));
        Self { scope: Scope::new_search(origin), ..self }
    }

    /// The bytes that are so many `quarters` of the memory limit. They are rounded down to four
    /// significant bits, as the limit differs a little from run to run and a table's size should not.
    #[doc(hidden)]
    pub fn share_of_memory(&self, quarters: usize) -> usize {
        let share = self.solver.memory.limit() / 4 * quarters;
        let dropped_bits = share.checked_ilog2().unwrap_or(0).saturating_sub(3);
        share >> dropped_bits << dropped_bits
    }

    /// Runs `build` once searches without the table `name` have generated `price` nodes, which
    /// should take about as long as building it. Until then, or if it does not fit in memory, this
    /// gives `None`: make do with a smaller table, and be asked again later.
    pub fn if_earned<T>(
        &self,
        name: &str,
        price: u64,
        build: impl FnOnce() -> Result<T, SetupError>,
    ) -> Result<Option<T>, SetupError> {
        let key = self.key(name);
        let account = key.unique_name();
        let is_earned = match self.effort {
            Some(effort) => effort.has_earned(&account, price, || self.tables.is_cached(key)),
            None => !self.growth.is_some_and(|growth| growth.is_too_large(&account)),
        };
        if !is_earned {
            return Ok(None);
        }
        let (built, result) = match build() {
            Err(SetupError::Stopped(Stop::Memory)) => (None, Account::TooLarge),
            built => (Some(built?), Account::Built),
        };
        if let Some(growth) = self.growth {
            growth.settle(account, result);
        }
        Ok(built)
    }

    /// Like [`if_earned`](Self::if_earned), for a table beyond the full size. It is never built for a
    /// pinned heuristic, or for an engine whose moves would change. Its time counts against the limit,
    /// so it is built only if there is time to spare.
    pub fn if_earned_beyond<T>(
        &self,
        name: &str,
        price: u64,
        build: impl FnOnce() -> Result<T, SetupError>,
    ) -> Result<Option<T>, SetupError> {
        let key = self.key(name);
        let is_cached = || self.tables.is_cached(key);
        let affords = |effort: &&Effort| effort.affords(&key.unique_name(), price, is_cached);
        let Some(effort) = self.effort.filter(affords) else { return Ok(None) };
        let started = Instant::now();
        let built = self.if_earned(name, price, build);
        effort.charge(started.elapsed().as_secs_f64());
        built
    }

    /// Like [`if_earned`](Self::if_earned), for work that serves this instance alone. Only its own
    /// nodes pay for it, and it counts against the time limit: `build` must poll the monitor.
    pub fn if_earned_here<T>(
        &self,
        price: u64,
        build: impl FnOnce(&Monitor) -> Result<T, Stop>,
    ) -> Result<Option<T>, SetupError> {
        if self.effort.is_some_and(|effort| !effort.has_earned_here(price)) {
            return Ok(None);
        }
        let mut solver = Solver { observer: None, ..self.solver.clone() };
        solver.limits.time = self.effort.and_then(Effort::time_left);
        let monitor = Monitor::new(&solver);
        let built = build(&monitor);
        self.effort.inspect(|effort| effort.charge(monitor.seconds()));
        match built {
            Err(Stop::Memory) => Ok(None),
            built => built.map(Some).map_err(SetupError::Stopped),
        }
    }

    /// The same services, with every table earned.
    pub fn pinned(self) -> Self {
        Self { effort: None, ..self }
    }

    /// Whether every table is earned, so that only memory keeps one from being built.
    pub fn is_pinned(&self) -> bool {
        self.effort.is_none()
    }

    fn key<'n>(&self, name: &'n str) -> TableKey<'n> {
        TableKey { name, scope: self.scope, storage: Storage::File }
    }
}
