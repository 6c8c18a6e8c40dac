//! Tables that are computed once, and which searches may use them again.

use std::{
    hash::Hash,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::SetupError;
use crate::{Stop, rules::stable_hash};

/// Fills a zeroed table, and tells the function that it is given how far it is, from 0 to 1.
pub type Fill<'a> = dyn FnMut(&mut [u8], &(dyn Fn(f64) + Sync)) -> Result<(), Stop> + 'a;

/// A keeper of tables that take long to compute, such as pattern databases.
///
/// The one in a [`Setup`](super::Setup) reuses a table only for the same program, config and
/// instance. [`Setup::sharing`](super::Setup::sharing) lets instances share their tables. Use
/// it also for a table that depends on data that neither the config nor the input names.
pub trait TableStore: Send + Sync {
    /// The table called `name`, of `length` bytes, which `fill` computes only if the store lacks
    /// it. Raise `version` whenever the content would change: a table of another version is never
    /// reused. A `fill` that captures no variable cannot see the instance, so instances share its table.
    fn versioned_table(
        &self,
        name: &str,
        version: u64,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let name = &format!("{name} (version {version})");
        let key = TableKey { name, scope: self.scope_of(fill), storage: Storage::File };
        self.keyed_table(key, length, fill)
    }

    /// Like [`versioned_table`](Self::versioned_table), for a table that is not worth a file.
    fn transient_table(
        &self,
        name: &str,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let key = TableKey { name, scope: self.scope_of(fill), storage: Storage::Memory };
        self.keyed_table(key, length, fill)
    }

    /// The one method that a store implements. Every request of a heuristic reaches it.
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError>;

    /// Which searches may use the table that `fill` computes. A name alone does not say what went
    /// into a table, so by default no other search may.
    #[doc(hidden)]
    fn scope_of(&self, _fill: &Fill) -> Scope {
        Scope::new_search(None)
    }

    /// Whether the table would be loaded, and not computed.
    #[doc(hidden)]
    fn is_cached(&self, _key: TableKey) -> bool {
        false
    }
}

/// What tells a table from every other of the same program.
#[derive(Clone, Copy, Debug)]
pub struct TableKey<'a> {
    /// What the heuristic calls it.
    pub name: &'a str,
    /// Which searches may use it.
    pub scope: Scope,
    /// Where it is kept.
    pub storage: Storage,
}

impl TableKey<'_> {
    /// The name and the scope in one, which no other table of this process has.
    pub fn unique_name(self) -> String {
        match self.scope {
            Scope::Shipped => self.name.to_owned(),
            Scope::Data(digest) => format!("{}, from data {digest:016x}", self.name),
            Scope::Search { number, .. } => format!("{}, for search {number}", self.name),
        }
    }
}

/// Which searches may use a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those of any program. The code is statewalk's own, the name has all of its inputs and its
    /// version, and a test holds each version to its content.
    Shipped,
    /// Those of this program whose data has this digest.
    Data(u64),
    /// One search, and the same search in a later run of this program.
    Search {
        /// No other search of this process has it.
        number: u64,
        /// The digest of the config and the input, if the host knows them.
        origin: Option<u64>,
    },
}

impl Scope {
    /// That of a search that begins now.
    #[doc(hidden)]
    pub fn new_search(origin: Option<u64>) -> Self {
        static SEARCHES: AtomicU64 = AtomicU64::new(0);
        Self::Search { number: SEARCHES.fetch_add(1, Relaxed), origin }
    }
}

/// Where a table is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In memory alone.
    Memory,
    /// In a file too.
    File,
    /// In a file that is compared with the rules before each use. If they differ, the rules read
    /// something that the host cannot see, and no file of this scope can be trusted.
    CheckedFile,
}

/// What a host knows of where a search's puzzle and heuristic come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The digest of the `[puzzle]` table, and of the files that it names.
    pub puzzle: u64,
    /// The same for the `[heuristic]` table.
    pub heuristic: u64,
    /// The digest of the input and of the instance's place in it, if it was read from one.
    pub instance: Option<u64>,
}

impl Origin {
    /// The scope of all instances with this `data`, under this config.
    pub(super) fn sharing(self, data: &impl Hash) -> Scope {
        Scope::Data(stable_hash(&(self.puzzle, self.heuristic, data)))
    }
}

/// The host's tables as a heuristic sees them: each name belongs to one scope.
pub(super) struct ScopedTables<'a> {
    pub(super) host: &'a dyn TableStore,
    pub(super) scope: Scope,
    pub(super) origin: Origin,
}

impl TableStore for ScopedTables<'_> {
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        self.host.keyed_table(key, length, fill)
    }

    fn scope_of(&self, fill: &Fill) -> Scope {
        let captures_nothing = size_of_val(fill) == 0;
        match self.scope {
            Scope::Search { .. } if captures_nothing => self.origin.sharing(&()),
            scope => scope,
        }
    }

    fn is_cached(&self, key: TableKey) -> bool {
        self.host.is_cached(key)
    }
}

/// A store that keeps nothing.
pub(crate) struct FreshTables;

impl TableStore for FreshTables {
    fn keyed_table(
        &self,
        _: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let mut table = crate::MemoryPool::default().lease().filled(0, length)?;
        fill(&mut table, &|_| {})?;
        Ok(Arc::new(table))
    }
}
