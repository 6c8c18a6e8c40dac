//! What a heuristic may ask of its host while it is built.

use std::{fmt, hash::Hash, sync::Arc};

use super::{
    build::Build,
    growth::{Growth, Size, Sizes},
    tables::{FreshTables, Origin, Scope, ScopedTables, Storage, TableKey, TableStore},
};
use crate::{Monitor, Solver, Stop, rules::stable_hash};

/// Why a heuristic could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// It does not fit the instance, or its keys do not fit each other.
    Unfit(String),
    /// Memory or time ran out, or the user interrupted.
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
    /// The same tables, for a build on a thread of its own. Without them, there is no such build.
    pub(crate) shared_tables: Option<&'a Arc<dyn TableStore>>,
    pub(crate) is_pinned: bool,
    pub(crate) origin: Origin,
    /// Which searches may use the tables that are asked for.
    pub(crate) scope: Scope,
}

impl<'a> Setup<'a> {
    /// Services from these parts.
    pub fn new(solver: &'a Solver, tables: &'a dyn TableStore) -> Self {
        let (origin, scope) = (Origin::default(), Scope::new_search(None));
        Self { solver, tables, growth: None, shared_tables: None, is_pinned: true, origin, scope }
    }

    /// Lets tables start small.
    #[doc(hidden)]
    pub fn with_growth(self, growth: &'a Growth) -> Self {
        Self { growth: Some(growth), ..self }
    }

    /// Lets long builds run on threads of their own, with `tables`.
    #[doc(hidden)]
    pub fn with_shared_tables(self, tables: &'a Arc<dyn TableStore>) -> Self {
        Self { shared_tables: Some(tables), ..self }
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

    /// The services for the heuristic whose keys have this `digest`. Two heuristics of one search
    /// may give their tables the same names.
    pub(crate) fn for_heuristic(self, digest: u64) -> Self {
        let salted = |number: u64| stable_hash(&(number, digest));
        let scope = match self.scope {
            Scope::Search { number, origin } => {
                Scope::Search { number: salted(number), origin: origin.map(salted) }
            }
            scope => scope,
        };
        let origin = Origin { heuristic: salted(self.origin.heuristic), ..self.origin };
        Self { scope, origin, ..self }
    }

    /// Runs `build` with the sizes that are due after a short search, as a check wants them.
    pub(crate) fn after_short_search<T>(&self, build: &dyn Fn(&Setup) -> T) -> T {
        const NODES: u64 = 10_000;
        let mut sizes = Sizes::new(Some(&Growth::default()), false);
        sizes.pay(NODES);
        let (attempt, solver) = Build::solver(self.solver, sizes, None, None);
        attempt.run((&solver, self.tables), (self.origin, self.scope), build)
    }

    /// The bytes that are so many `quarters` of the memory limit. They are rounded down to four
    /// significant bits, as the limit differs a little from run to run and a table's size should not.
    #[doc(hidden)]
    pub fn share_of_memory(&self, quarters: usize) -> usize {
        let share = self.solver.memory.limit() / 4 * quarters;
        let dropped_bits = share.checked_ilog2().unwrap_or(0).saturating_sub(3);
        share >> dropped_bits << dropped_bits
    }

    /// Whether a heuristic that grows should now have the size whose table is called `name`.
    ///
    /// Ask from the largest size downward, and build the first that is due, or else the smallest. A
    /// size is due once searches without it have generated `price` nodes, which should take about as
    /// long as building it. The search then stops, and `build` is called again. If a size runs out of
    /// memory, return that error: `build` is called again, and the size is no longer due.
    pub fn is_due(&self, name: &str, price: u64) -> bool {
        let Some(build) = &self.solver.build else { return true };
        let key = TableKey { name, scope: self.scope, storage: Storage::File };
        let is_shared = !matches!(self.scope, Scope::Search { .. });
        let size = Size { name: key.unique_name(), price, is_shared };
        build.sizes().is_due(size, self.is_pinned, &|| self.tables.is_cached(key))
    }

    /// The same services, with every size due that fits in memory. The build then comes before the
    /// clock starts, so call this only for a key such as `grow = false`.
    pub fn pinned(self) -> Self {
        self.solver.build.iter().for_each(|build| build.stop_the_clock());
        Self { is_pinned: true, ..self }
    }

    /// Whether every size is due, so that only memory keeps one from being built.
    pub fn is_pinned(&self) -> bool {
        self.is_pinned
    }

    /// A monitor for long work, which must [`poll`](Monitor::poll) it and claim its memory there.
    pub fn monitor(&self) -> Monitor<'a> {
        Monitor::new(self.solver)
    }
}

/// Gives what `build` makes at the largest size that fits in memory, with tables that are not kept.
pub(crate) fn build_largest<T>(
    solver: &Solver,
    build: impl Fn(Setup) -> Result<T, SetupError>,
) -> Result<T, SetupError> {
    let mut sizes = Sizes::default();
    loop {
        let (attempt, solver) = Build::solver(solver, sizes, None, None);
        let place = (Origin::default(), Scope::new_search(None));
        let result = attempt.run((&solver, &FreshTables), place, |setup| build(*setup));
        sizes = std::mem::take(&mut attempt.sizes());
        if !(matches!(result, Err(SetupError::Stopped(Stop::Memory))) && sizes.give_up_last()) {
            return result;
        }
    }
}
