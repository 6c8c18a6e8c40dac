//! The cache folder. Other processes may use it at the same time, and other files may lie in it.
//!
//! A table's file is a header line, "statewalk-table VERSION LENGTH CRC32", and then its bytes. It
//! is written as a draft, which its writer keeps locked, and then renamed.

use std::{
    env,
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use bytesize::{ByteSize, GIB};
use statewalk_core::plugin::host::parse_size;
use tempfile::NamedTempFile;

use crate::failure::Failure;

const FORMAT_VERSION: u32 = 1;
const MAGIC: &str = "statewalk-table ";
const DRAFT_PREFIX: &str = ".statewalk-draft-";
/// Where no lock tells, a draft that has not grown for so long has lost its writer.
const DRAFT_PATIENCE: Duration = Duration::from_secs(600);

/// A folder of tables, of a bounded size.
#[derive(Clone)]
pub(crate) struct CacheFolder {
    pub(crate) path: PathBuf,
    /// The most bytes that its tables may take.
    pub(crate) limit: u64,
}

/// The file of one table.
pub(crate) struct StoredTable {
    pub(crate) file_name: String,
    pub(crate) bytes: u64,
    pub(crate) last_used: SystemTime,
}

impl CacheFolder {
    const DEFAULT_LIMIT: u64 = 4 * GIB;

    /// The folder that the environment names, or else the user's own, if there is one.
    pub(crate) fn from_environment() -> Result<Option<Self>, Failure> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let limit = match variable("STATEWALK_CACHE_SIZE") {
            None => Self::DEFAULT_LIMIT,
            Some(text) => {
                let text = text.to_string_lossy();
                let cause = format!("{text:?} is not a size such as 4GiB");
                parse_size(&text).ok_or_else(|| Failure::at("STATEWALK_CACHE_SIZE", cause))?
            }
        };
        let chosen = variable("STATEWALK_CACHE").map(PathBuf::from);
        let path = chosen.or_else(|| Some(dirs::cache_dir()?.join("statewalk")));
        Ok(path.map(|path| Self { path, limit }))
    }

    /// Reads a stored table into `table`, which has its length, and marks it as used.
    pub(super) fn load(&self, file_name: &str, table: &mut [u8]) -> io::Result<()> {
        let path = self.path.join(file_name);
        let mut file = BufReader::new(File::open(&path)?);
        let mut stored_header = Vec::new();
        (&mut file).take(100).read_until(b'\n', &mut stored_header)?;
        let is_whole = file.read_exact(table).is_ok() && file.fill_buf()?.is_empty();
        if !is_whole || stored_header != header(table).as_bytes() {
            return Err(io::Error::other("the cached table is damaged, or of an unknown version"));
        }
        // Access times are often switched off. A file that we may only read keeps its age.
        let file = File::options().write(true).open(&path);
        _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Ok(())
    }

    /// Stores `table`, and deletes the least recently used tables to make room for it.
    pub(super) fn store(&self, file_name: &str, table: &[u8]) -> io::Result<()> {
        let header = header(table);
        let Some(room) = self.limit.checked_sub((header.len() + table.len()) as u64) else {
            let limit = ByteSize(self.limit);
            return Err(io::Error::other(format!("STATEWALK_CACHE_SIZE allows only {limit}")));
        };
        fs::create_dir_all(&self.path)?;
        self.shrink_to(room)?;
        let mut draft = self.locked_draft()?;
        draft.write_all(header.as_bytes())?;
        draft.write_all(table)?;
        // Some file systems tell of a full disk only now.
        draft.as_file().sync_data()?;
        draft.as_file().set_modified(SystemTime::now())?;
        draft.persist(self.path.join(file_name))?;
        // Another process may have filled the same room.
        self.shrink_to(self.limit)
    }

    fn locked_draft(&self) -> io::Result<NamedTempFile> {
        loop {
            let draft = tempfile::Builder::new()
                .prefix(DRAFT_PREFIX)
                .suffix(".tmp")
                .make_in(&self.path, |path| File::create_new(path))?;
            // Where the file system has no locks, the draft's age protects it.
            _ = draft.as_file().lock();
            // Until it was locked, another process could take it for abandoned.
            if draft.path().try_exists()? {
                return Ok(draft);
            }
        }
    }

    /// The stored tables, with the most recently used first.
    pub(crate) fn tables(&self) -> io::Result<Vec<StoredTable>> {
        let describe = |file_name: String| {
            let path = self.path.join(&file_name);
            let metadata = fs::metadata(&path).ok().filter(|_| has_header(&path))?;
            let last_used = metadata.modified().ok()?;
            Some(StoredTable { file_name, bytes: metadata.len(), last_used })
        };
        let names = self.file_names()?.into_iter().filter(|name| is_table_name(name));
        let mut tables: Vec<_> = names.filter_map(describe).collect();
        tables.sort_by_key(|table| std::cmp::Reverse(table.last_used));
        Ok(tables)
    }

    /// A process that is reading the table keeps what it has opened.
    pub(crate) fn delete(&self, table: &StoredTable) -> io::Result<()> {
        match fs::remove_file(self.path.join(&table.file_name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    fn shrink_to(&self, most_bytes: u64) -> io::Result<()> {
        let tables = self.tables()?;
        let mut bytes: u64 = tables.iter().map(|table| table.bytes).sum();
        for table in tables.iter().rev() {
            if bytes > most_bytes && self.delete(table).is_ok() {
                bytes -= table.bytes;
            }
        }
        match bytes <= most_bytes {
            true => Ok(()),
            false => Err(io::Error::other("the cache is full of tables that cannot be deleted")),
        }
    }

    /// Deletes the drafts that killed runs have left.
    pub(crate) fn delete_abandoned_drafts(&self) {
        let names = self.file_names().unwrap_or_default();
        for name in names.iter().filter(|name| name.ends_with(".tmp")) {
            let path = self.path.join(name);
            let is_idle = || {
                let modified = fs::metadata(&path).and_then(|metadata| metadata.modified());
                modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > DRAFT_PATIENCE))
            };
            let draft = name.starts_with(DRAFT_PREFIX).then(|| File::open(&path).ok()).flatten();
            let is_abandoned = match draft.as_ref().map(File::try_lock_shared) {
                Some(Ok(())) => true,
                Some(Err(TryLockError::WouldBlock)) => false,
                Some(Err(TryLockError::Error(_))) => is_idle(),
                // Version 0.1.0 gave its drafts such a name, and no lock.
                None => name.starts_with(".tmp") && has_header(&path) && is_idle(),
            };
            if is_abandoned {
                _ = fs::remove_file(&path);
            }
        }
    }

    /// Those of the plain files. A link or a folder is never ours.
    fn file_names(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.flatten(),
        };
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        Ok(files.filter_map(|file| file.file_name().into_string().ok()).collect())
    }
}

/// A name that any file system takes. The checksum keeps apart names that differ in what is lost.
/// An `owner` sets the table apart from those of the same name that have another.
pub(super) fn file_name(name: &str, owner: Option<&str>) -> String {
    let safe = name.chars().take(120).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    let owner = owner.map_or(String::new(), |owner| format!("-{owner}"));
    format!("{}{owner}-{:08x}.table", safe.collect::<String>(), crc32fast::hash(name.as_bytes()))
}

/// Whether [`file_name`] could have made it.
fn is_table_name(name: &str) -> bool {
    let parts = name.strip_suffix(".table").and_then(|stem| stem.rsplit_once('-'));
    parts.is_some_and(|(_, sum)| sum.len() == 8 && sum.chars().all(|c| c.is_ascii_hexdigit()))
}

fn header(table: &[u8]) -> String {
    format!("{MAGIC}{FORMAT_VERSION} {} {:08x}\n", table.len(), crc32fast::hash(table))
}

fn has_header(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == MAGIC.as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A cache with room for three tables of 1,000 bytes.
    fn small_cache(folder: &Path) -> CacheFolder {
        CacheFolder { path: folder.into(), limit: 3500 }
    }

    fn store(cache: &CacheFolder, name: &str) {
        cache.store(&file_name(name, None), &[7; 1000]).unwrap();
    }

    fn initials(cache: &CacheFolder) -> String {
        cache.tables().unwrap().iter().map(|table| &table.file_name[..1]).collect()
    }

    fn make_old(path: &Path) {
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - 2 * DRAFT_PATIENCE).unwrap();
    }

    #[test]
    fn the_least_recently_used_table_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let cache = small_cache(folder.path());
        ["a", "b", "c"].into_iter().for_each(|name| store(&cache, name));
        cache.load(&file_name("a", None), &mut [0; 1000]).unwrap();
        store(&cache, "d");
        assert_eq!(initials(&cache), "dac");
        let refusal = cache.store(&file_name("e", None), &[7; 3500]).unwrap_err();
        assert!(refusal.to_string().contains("STATEWALK_CACHE_SIZE"));
        assert_eq!(initials(&cache), "dac");
    }

    #[test]
    fn files_that_are_not_ours_are_neither_counted_nor_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let (text, table) = ("x".repeat(5000), header(&[]));
        let foreign = [
            ("times-0123abcd.table", &text),
            ("my-copy.table", &table),
            (".tmpAbC123.tmp", &text),
            ("my-copy.tmp", &table),
        ];
        for (name, content) in foreign {
            fs::write(folder.path().join(name), content).unwrap();
            make_old(&folder.path().join(name));
        }
        let cache = small_cache(folder.path());
        ["a", "b", "c", "d"].into_iter().for_each(|name| store(&cache, name));
        cache.delete_abandoned_drafts();
        assert_eq!(initials(&cache), "dcb");
        assert!(foreign.iter().all(|(name, _)| folder.path().join(name).exists()));
    }

    #[test]
    fn a_draft_is_deleted_only_when_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let cache = small_cache(folder.path());
        let (writer, path) = cache.locked_draft().unwrap().keep().unwrap();
        let unlocked = folder.path().join(".tmpAbC123.tmp");
        fs::write(&unlocked, header(&[])).unwrap();
        cache.delete_abandoned_drafts();
        assert!(path.exists() && unlocked.exists());
        writer.unlock().unwrap();
        make_old(&unlocked);
        cache.delete_abandoned_drafts();
        assert!(!path.exists() && !unlocked.exists());
    }

    #[test]
    fn concurrent_users_read_whole_tables_and_keep_the_bound() {
        let folder = tempfile::tempdir().unwrap();
        let cache = &small_cache(folder.path());
        std::thread::scope(|scope| {
            for user in 0..4u8 {
                scope.spawn(move || {
                    for number in (0..30).map(|round| (round * (user + 1)) % 7) {
                        let (name, mut table) = (file_name(&number.to_string(), None), [0; 1000]);
                        cache.delete_abandoned_drafts();
                        match cache.load(&name, &mut table).map_err(|error| error.kind()) {
                            Err(io::ErrorKind::NotFound) => {
                                cache.store(&name, &[number; 1000]).unwrap();
                            }
                            loaded => assert_eq!((loaded, table), (Ok(()), [number; 1000])),
                        }
                    }
                });
            }
        });
        assert!((1..=3).contains(&cache.file_names().unwrap().len()));
    }
}
