//! An experiment's folder.
//!
//! No file has two writers. A journal is only appended to, by the process that made it, and any
//! other file is replaced whole by a rename. That is safe on a network file system.

mod journal;
mod origin;
mod results;

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

pub(super) use journal::{Journal, Line, Usage};
pub(super) use origin::Origin;
pub(super) use results::{Ending, Entry, Moves, Results};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::plan::Plan;
use crate::{commands::terminal::note, failure::Failure};

/// The version of every file in the folder.
const FORMAT: u32 = 1;
const PLAN: &str = "plan.json";
const INPUTS: &str = "inputs";

pub(super) struct Store {
    pub(super) folder: PathBuf,
}

impl Store {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// Stores the plan and a copy of its inputs, so that later edits do not reach queued jobs.
    pub(super) fn save(&self, plan: &Plan, texts: &[String]) -> Result<(), Failure> {
        let path = self.folder.join(PLAN);
        if path.exists() {
            // Refuses to replace what another program or a later version wrote.
            read_version(&path)?;
        }
        for text in texts {
            replace(&self.input(&super::digest(text)), text)?;
        }
        write_json(&path, plan)
    }

    /// The plan that was saved last.
    pub(super) fn plan(&self) -> Result<Plan, Failure> {
        let path = self.folder.join(PLAN);
        if !path.exists() {
            let cause = "no experiment is stored here. Name the folder that --out named";
            return Err(Failure::at(self.folder.display(), cause));
        }
        let plan: Plan = read_json(&path)?;
        if !plan.is_sound() {
            return Err(Failure::at(path.display(), "it is damaged: run the experiment again"));
        }
        Ok(plan)
    }

    /// Those of the plan that was saved last, if there is one. If the plan was lost, their results
    /// count again, and the next run asks what is to become of them.
    pub(super) fn retired_builds(&self) -> BTreeSet<String> {
        #[derive(Deserialize)]
        struct Retired {
            retired_builds: BTreeSet<String>,
        }
        let stored = read_json::<Retired>(&self.folder.join(PLAN));
        stored.map(|it| it.retired_builds).unwrap_or_default()
    }

    pub(super) fn input(&self, digest: &str) -> PathBuf {
        self.folder.join(INPUTS).join(format!("{digest}.txt"))
    }

    /// Whether `path` is what [`input`](Self::input) gives, in any experiment's folder.
    pub(super) fn is_copy_of_input(path: &Path) -> bool {
        let is_digest = |stem: &str| stem.len() == 16 && u64::from_str_radix(stem, 16).is_ok();
        path.parent().is_some_and(|folder| folder.ends_with(INPUTS))
            && path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_digest)
    }

    /// Waits until no other process has the turn called `name`, and holds it until dropped.
    ///
    /// This only saves work. On a file system without locks two runners may do a job twice, and
    /// the first result counts.
    pub(super) fn take_turn(&self, name: &str) -> Result<File, Failure> {
        self.lock(name, || {
            note(format_args!("waiting for another runner in {}", self.folder.display()))
        })
    }

    /// A turn among this host's workers, so that one builds a table and the others load it.
    pub(super) fn take_turn_for_table(&self, name: &str) -> Result<File, Failure> {
        self.lock(&format!("table-{}", super::digest(origin::host() + name)), || {})
    }

    fn lock(&self, name: &str, before_waiting: impl FnOnce()) -> Result<File, Failure> {
        let path = self.folder.join("locks").join(name);
        let file = create(&path).map_err(at(&path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            before_waiting();
            file.lock().map_err(at(&path))?;
        }
        Ok(file)
    }
}

/// A JSON file, which has its version beside its other keys.
#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl Version {
    fn check(&self, path: &Path) -> Result<(), Failure> {
        let cause = || format!("it has format {}, which needs another statewalk", self.format);
        if self.format == FORMAT { Ok(()) } else { Err(Failure::at(path.display(), cause())) }
    }
}

/// The bytes of a JSON file of this version.
fn read_version(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = fs::read(path).map_err(at(path))?;
    serde_json::from_slice::<Version>(&bytes).map_err(unreadable(path))?.check(path)?;
    Ok(bytes)
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    serde_json::from_slice(&read_version(path)?).map_err(unreadable(path))
}

fn unreadable(path: &Path) -> impl Fn(serde_json::Error) -> Failure {
    move |error| {
        let cause = format!("it is damaged or not statewalk's ({error}). Move it away");
        Failure::at(path.display(), cause)
    }
}

pub(super) fn write_json(path: &Path, content: &impl Serialize) -> Result<(), Failure> {
    let json = serde_json::to_string(&Versioned { format: FORMAT, content });
    replace(path, &(json.expect("keys are strings") + "\n"))
}

/// Makes `text` the content of `path`. No reader sees half a file.
pub(super) fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent().map(fs::create_dir_all).transpose().map_err(at(path))?;
    crate::output::write_whole(path, &[text.as_bytes()]).map_err(at(path))
}

fn create(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create(path)
}

/// The files and folders in `folder`, by name. There are none if it does not exist.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(at(folder))?,
    };
    let paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = paths.map_err(at(folder))?;
    paths.sort();
    Ok(paths)
}

/// A name that no other process on any host makes. Later names sort later.
pub(super) fn unique_name() -> String {
    let now = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    format!("{}-{}-{}", letters(&now), letters(&origin::host()), std::process::id())
}

pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::at(path.display(), error)
}
