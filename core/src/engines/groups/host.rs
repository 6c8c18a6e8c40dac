//! Where the tables of a group are kept, and how work on them keeps a search's limits.

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::{Arc, Mutex, OnceLock},
};

use super::{GroupSearch, stages::Stage, words::WordTable};
use crate::{
    Lease, MemoryPool, Monitor, Stop,
    control::{
        Builder, Fill, Growing, Growth, Scope, Setup, SetupError, TableKey, TableStore, lock,
    },
    group::{Allowance, MoveGroup},
    rules::stable_hash,
};

type LeasedTable = (Arc<Vec<u8>>, Lease);
type Tables<'a, T> = Growing<'a, T, Infallible>;

/// What the instances of one group share.
pub(super) struct Kept {
    /// That of all that a table depends on.
    digest: u64,
    /// There is no table if the words grow too long.
    pub(super) words: OnceLock<Option<Arc<WordTable>>>,
    /// By the digests of their moves.
    pub(super) stages: Mutex<HashMap<u64, Arc<Stage>>>,
    /// The tables of searches that have no host to keep them.
    tables: Mutex<HashMap<String, LeasedTable>>,
}

impl Kept {
    pub(super) fn of(group: &MoveGroup) -> &Self {
        group.kept(|| {
            let symmetries = Vec::from_iter(group.symmetries.iter().map(|it| &it.stickers));
            let digest = stable_hash(&(&group.moves, &group.goal, symmetries));
            let (words, stages, tables) = Default::default();
            Self { digest, words, stages, tables }
        })
    }
}

struct OwnTables<'a> {
    kept: &'a Kept,
    memory: &'a MemoryPool,
}

impl TableStore for OwnTables<'_> {
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let name = format!("{}, {length}", key.name);
        if let Some((table, _)) = lock(&self.kept.tables).get(&name) {
            return Ok(table.clone());
        }
        let mut lease = self.memory.lease();
        let mut table = lease.filled(0, length)?;
        fill(&mut table, &|_| {})?;
        Ok(lock(&self.kept.tables).entry(name).or_insert((Arc::new(table), lease)).0.clone())
    }
}

impl GroupSearch<'_> {
    /// Runs `work` with what `build` makes of the group, as a heuristic's tables are built: inside the
    /// time limit, at the sizes that are due, and once for all instances.
    pub(super) fn with_tables<T: Send + 'static>(
        &self,
        name: &str,
        build: impl Fn(&MoveGroup, &Setup) -> Result<T, SetupError> + Send + Sync + 'static,
        work: &mut dyn FnMut(&mut Tables<T>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (kept, solver) = (Kept::of(self.group), self.monitor.solver());
        let (own_tables, own_growth) =
            (OwnTables { kept, memory: &solver.memory }, Growth::default());
        let own_setup = || Setup::new(solver, &own_tables).with_growth(&own_growth);
        let setup = self.setup.copied().unwrap_or_else(own_setup);

        let (group, scope) = (self.group.clone(), Scope::Data(kept.digest));
        let builder: Builder<T, Infallible> = Arc::new(move |setup| {
            Ok(setup.within(scope, |setup| build(&group, setup)).map_err(|error| match error {
                SetupError::Stopped(stop) => stop,
                SetupError::Unfit(_) => Stop::Error,
            }))
        });
        // The moves depend on the tables, so they must not be the last word if others paid for those.
        let is_pooled = self.setup.is_some() && self.monitor.is_provisional();
        let builder = (builder, stable_hash(&(name, kept.digest)));
        work(&mut Growing::new((self.monitor, setup), builder, is_pooled, |_| true))
    }
}

/// Work on a group that polls a monitor.
pub(super) struct Metered<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    /// In stickers moved, which take about a nanosecond each.
    pub(super) done: u64,
    lease: Lease,
}

impl<'a> Metered<'a> {
    pub(super) fn new(monitor: &'a Monitor<'a>) -> Self {
        Self { monitor, done: 0, lease: monitor.lease() }
    }

    /// Runs `work`, and gives the claim on the memory that it has asked for.
    pub(super) fn leasing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<(T, Lease), Stop> {
        let earlier = std::mem::replace(&mut self.lease, self.monitor.lease());
        let result = work(self);
        let lease = std::mem::replace(&mut self.lease, earlier);
        Ok((result?, lease))
    }
}

impl Allowance for Metered<'_> {
    type End = Stop;

    #[inline]
    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        const POLL_BITS: u32 = 19;
        let before = self.done;
        self.done += work as u64;
        if before >> POLL_BITS == self.done >> POLL_BITS { Ok(()) } else { self.monitor.poll() }
    }

    fn keep(&mut self, bytes: usize) -> Result<(), Stop> {
        self.lease.grow(bytes)
    }
}
