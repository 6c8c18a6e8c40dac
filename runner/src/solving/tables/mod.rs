//! The cache of tables that take long to compute, such as pattern databases.

mod folder;
mod origin;

use std::{
    collections::HashMap,
    io,
    sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError},
};

use bytesize::ByteSize;
use statewalk_core::{
    Lease, Solver, Stop,
    plugin::{
        Fill, SetupError, TableStore,
        host::{Growth, Origin, Scope, Storage, TableKey},
    },
};

pub(crate) use self::folder::CacheFolder;
pub(super) use self::origin::origin_of;
use crate::failure::Failure;

/// A transient table of this size is built in no time, and without a word.
const SMALL: usize = 1 << 20;

/// Where the news of a cache goes.
pub(crate) trait Reporter: Send + Sync {
    fn note(&self, text: &str);

    /// A function that is told how far a build is, from 0 to 1, and is dropped at its end.
    fn start_build(&self) -> Box<dyn Fn(f64) + Sync> {
        Box::new(|_| {})
    }
}

/// What the searches under one config keep from one instance to the next.
pub(crate) struct Tables {
    pub(super) cache: TableCache,
    pub(super) growth: Arc<Growth>,
    /// That of the config when it was first used.
    pub(super) origin: OnceLock<Origin>,
}

impl Tables {
    pub(crate) fn new(reporter: impl Reporter + 'static) -> Result<Self, Failure> {
        let cache = TableCache::in_folder(CacheFolder::from_environment()?, reporter);
        Ok(Self { cache, growth: Arc::default(), origin: OnceLock::new() })
    }
}

/// Tables in memory, backed by files in the user's cache folder.
#[derive(Clone)]
pub(super) struct TableCache {
    folder: Option<CacheFolder>,
    /// Abandoned drafts are deleted when the folder is first used.
    tidied: Arc<Once>,
    solver: Solver,
    reporter: Arc<dyn Reporter>,
    loaded: Arc<Mutex<Loaded>>,
}

/// The tables in memory, by their unique names and lengths.
#[derive(Default)]
struct Loaded {
    tables: HashMap<(String, usize), Entry>,
    requests: u64,
    /// Whether the last new table did not fit in memory.
    is_full: bool,
}

struct Entry {
    /// With the claim on its memory, or why it could not be built.
    table: Result<(Arc<Vec<u8>>, Lease), Stop>,
    /// The last request for which it is kept while nothing uses it.
    kept_until: u64,
}

impl Entry {
    /// For how many further requests an unused table is worth its memory.
    fn lifetime(key: TableKey, length: usize) -> u64 {
        match key.scope {
            // The search asks again when it moves on to a larger table.
            Scope::Search { .. } if length <= SMALL => 32,
            Scope::Search { .. } => 0,
            _ if length <= SMALL || key.storage != Storage::Memory => 512,
            _ => 0,
        }
    }
}

impl Loaded {
    /// Frees the tables that nothing uses, except for those that are kept until request `time`.
    fn drop_unused(&mut self, time: u64) {
        self.tables.retain(|_, entry| match &entry.table {
            Ok((table, _)) => Arc::strong_count(table) > 1 || entry.kept_until >= time,
            Err(_) => true,
        });
    }
}

impl TableCache {
    fn in_folder(folder: Option<CacheFolder>, reporter: impl Reporter + 'static) -> Self {
        let (tidied, reporter) = (Arc::new(Once::new()), Arc::new(reporter));
        Self { folder, tidied, solver: Solver::new(), reporter, loaded: Arc::default() }
    }

    /// The same tables, with further ones built on the memory and cores of `solver`.
    pub(super) fn serving(&self, solver: &Solver) -> Self {
        Self { solver: solver.clone(), ..self.clone() }
    }

    /// Makes it neither load nor store any file.
    pub(super) fn keep_in_memory(&mut self) {
        self.folder = None;
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the table is stored, if a later run could find it again.
    fn file(&self, key: TableKey) -> Result<Option<TableFile<'_>>, Failure> {
        let has_origin = !matches!(key.scope, Scope::Search { origin: None, .. });
        let folder = self.folder.as_ref().filter(|_| has_origin && key.storage != Storage::Memory);
        let Some(folder) = folder else { return Ok(None) };
        let owner = origin::owner_of(key.scope)?;
        let name = folder::file_name(key.name, owner.as_deref());
        Ok(Some(TableFile { folder, name, owner }))
    }

    /// Loads the table, or else builds and stores it.
    fn obtain(&self, key: TableKey, table: &mut [u8], fill: &mut Fill) -> Result<(), Stop> {
        let note = |text: String| self.reporter.note(&text);
        let title = format!("the table {} ({})", key.name, ByteSize(table.len() as u64));
        let file = self.file(key).unwrap_or_else(|failure| {
            note(format!("note: {failure}; {title} is not cached"));
            None
        });
        let is_loaded = file.as_ref().is_some_and(|file| self.load(file, table));
        if is_loaded && key.storage == Storage::File {
            return Ok(());
        }
        let stored_sum = is_loaded.then(|| crc32fast::hash(table));
        if is_loaded {
            table.fill(0);
        }

        if table.len() > SMALL || file.is_some() && !is_loaded {
            note(match key.scope {
                _ if is_loaded => format!("checking {title} against the rules"),
                Scope::Search { .. } => format!("building {title} for this instance alone"),
                _ => format!("building {title}"),
            });
            fill(table, &*self.reporter.start_build())?;
        } else {
            fill(table, &|_| {})?;
        }

        let Some(file) = file else { return Ok(()) };
        if let Some(stored_sum) = stored_sum {
            if stored_sum == crc32fast::hash(table) {
                return Ok(());
            }
            note(format!("note: the rules have changed since {title} was stored"));
            file.delete_all_of_its_owner();
        }
        if let Err(error) = file.folder.store(&file.name, table) {
            note(format!("note: {}: {error}; the table is not cached", file.path().display()));
        }
        Ok(())
    }

    /// Tells whether `file` is there and whole. If not, `table` stays zeroed.
    fn load(&self, file: &TableFile, table: &mut [u8]) -> bool {
        self.tidied.call_once(|| file.folder.delete_abandoned_drafts());
        let Err(error) = file.folder.load(&file.name, table) else { return true };
        if error.kind() != io::ErrorKind::NotFound {
            let path = file.path();
            self.reporter.note(&format!("note: {}: {error}; building it again", path.display()));
            table.fill(0);
        }
        false
    }

    fn new_entry(&self, key: TableKey, length: usize, fill: &mut Fill) -> Entry {
        let mut lease = self.solver.memory.lease();
        let table = lease.filled(0, length).and_then(|mut table| {
            self.obtain(key, &mut table, fill)?;
            Ok((Arc::new(table), lease))
        });
        if matches!(table, Err(Stop::Memory)) {
            let (name, size) = (key.name, ByteSize(length as u64));
            let cause = "does not fit in the memory limit";
            self.reporter.note(&format!("note: the table {name} ({size}) {cause}"));
        }
        Entry { table, kept_until: 0 }
    }
}

/// The place of one table in the cache folder.
struct TableFile<'a> {
    folder: &'a CacheFolder,
    name: String,
    owner: Option<String>,
}

impl TableFile<'_> {
    fn path(&self) -> std::path::PathBuf {
        self.folder.path.join(&self.name)
    }

    fn delete_all_of_its_owner(&self) {
        let Some(owner) = &self.owner else { return };
        let tables = self.folder.tables().unwrap_or_default();
        for table in tables.iter().filter(|table| table.file_name.contains(owner)) {
            _ = self.folder.delete(table);
        }
    }
}

impl TableStore for TableCache {
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let mut loaded = self.loaded();
        loaded.requests += 1;
        let id = (key.unique_name(), length);
        // The other tables of a size that did not fit would take the room of the search.
        if std::mem::take(&mut loaded.is_full) {
            loaded.drop_unused(u64::MAX);
        }
        if !loaded.tables.contains_key(&id) {
            let now = loaded.requests;
            loaded.drop_unused(now);
            // A build may pause for long, and core lets only one at a time ask for this table.
            drop(loaded);
            let entry = self.new_entry(key, length, fill);
            // A later instance or call has limits of its own.
            if let Err(stop @ (Stop::Time | Stop::Interrupt)) = entry.table {
                return Err(stop.into());
            }
            loaded = self.loaded();
            loaded.tables.insert(id.clone(), entry);
        }
        let now = loaded.requests;
        let entry = loaded.tables.get_mut(&id).expect("it was there, or is now");
        entry.kept_until = now + Entry::lifetime(key, length);
        let table = entry.table.as_ref().map(|(table, _)| table.clone()).map_err(|&stop| stop);
        loaded.is_full = matches!(table, Err(Stop::Memory));
        Ok(table?)
    }

    fn is_cached(&self, key: TableKey) -> bool {
        // One instance's tables may be checked, which takes as long as building them.
        let is_shared = !matches!(key.scope, Scope::Search { .. });
        is_shared && matches!(self.file(key), Ok(Some(file)) if file.path().exists())
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    struct Silent;

    impl Reporter for Silent {
        fn note(&self, _: &str) {}
    }

    fn cache_in(folder: &Path) -> TableCache {
        TableCache::in_folder(Some(CacheFolder { path: folder.into(), limit: u64::MAX }), Silent)
    }

    /// Asks a new cache in `folder` for the squares, and tells whether it had to compute them.
    fn computes_squares(folder: &Path) -> bool {
        let key = TableKey { name: "squares", scope: Scope::Shipped, storage: Storage::File };
        let mut has_computed = false;
        let table = cache_in(folder).keyed_table(key, 16, &mut |table, _| {
            assert_eq!(table, [0; 16]);
            (0..).zip(table).for_each(|(root, square)| *square = root * root);
            has_computed = true;
            Ok(())
        });
        assert!(table.unwrap().iter().copied().eq((0..16).map(|root| root * root)));
        has_computed
    }

    #[test]
    fn a_table_is_built_once_and_again_after_any_damage() {
        let folder = tempfile::tempdir().unwrap();
        assert!(computes_squares(folder.path()));
        assert!(!computes_squares(folder.path()));
        let path = folder.path().join(folder::file_name("squares", None));
        let whole = fs::read(&path).unwrap();
        for place in [0, "statewalk-table ".len(), whole.len() - 1] {
            let mut flipped = whole.clone();
            flipped[place] ^= 1;
            for damaged in [flipped, whole[..place].to_vec(), [&whole, &whole[place..]].concat()] {
                fs::write(&path, damaged).unwrap();
                assert!(computes_squares(folder.path()));
                assert_eq!(fs::read(&path).unwrap(), whole);
            }
        }
    }

    #[test]
    fn a_failed_check_discards_the_other_files_of_the_instance() {
        let folder = tempfile::tempdir().unwrap();
        for (small, large, expected) in [(1, 10, 10), (1, 20, 10), (2, 30, 30)] {
            let (cache, scope) = (cache_in(folder.path()), Scope::new_search(Some(7)));
            let get = |name, storage, filling| {
                let table =
                    cache.keyed_table(TableKey { name, scope, storage }, 1, &mut |it, _| {
                        it[0] = filling;
                        Ok(())
                    });
                table.unwrap()[0]
            };
            assert_eq!(get("small", Storage::CheckedFile, small), small);
            assert_eq!(get("large", Storage::File, large), expected);
        }
    }

    #[test]
    fn a_stored_table_of_version_1_opens() {
        let folder = tempfile::tempdir().unwrap();
        let stored = include_bytes!("../../../tests/stored/squares-v1.table");
        fs::write(folder.path().join("squares-b4c9372f.table"), stored).unwrap();
        assert!(!computes_squares(folder.path()));
    }
}
