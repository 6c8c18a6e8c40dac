//! The files of results: JSON Lines, one file for each writer.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FORMAT, Origin, Store, Version, at, create, list, unique_name};
use crate::{
    experiment::plan::{Job, Key},
    failure::Failure,
    solving::Record,
};

/// One result. It needs no other line or file to be understood.
#[derive(Serialize, Deserialize)]
pub(crate) struct Line {
    format: u32,
    pub(crate) key: Key,
    pub(crate) run: String,
    pub(crate) params: Map<String, Value>,
    pub(crate) config: Value,
    pub(crate) threads: usize,
    pub(crate) record: Record,
    pub(crate) usage: Usage,
    pub(crate) origin: Origin,
    /// In UTC.
    pub(crate) finished: String,
}

impl Line {
    pub(crate) fn new(job: Job, record: Record, usage: Usage, origin: Origin) -> Self {
        Self {
            format: FORMAT,
            key: job.key(),
            run: job.variant.run.clone(),
            params: job.variant.params.clone(),
            config: job.variant.config.clone(),
            threads: job.variant.threads,
            record,
            usage,
            origin,
            finished: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        }
    }
}

/// This process's file. No later process appends to it, so a torn line can only be the last.
pub(crate) struct Journal {
    path: PathBuf,
    /// Made for the first result.
    file: Option<File>,
    unsynced_since: Option<Instant>,
}

impl Journal {
    /// What a power cut can cost. A sync for each result would take longer than a quick search.
    const SYNC_PERIOD: Duration = Duration::from_secs(1);

    /// A new journal, whose name ends with `tag`.
    pub(crate) fn new(store: &Store, tag: &str) -> Self {
        let path = store.folder.join("results").join(format!("{}{tag}.jsonl", unique_name()));
        Self { path, file: None, unsynced_since: None }
    }

    pub(crate) fn append(&mut self, line: &Line) -> Result<(), Failure> {
        let mut bytes = serde_json::to_vec(line).expect("keys are strings");
        bytes.push(b'\n');
        if self.file.is_none() {
            self.file = Some(create(&self.path).map_err(|error| self.failure(error))?);
        }
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.file
            .iter()
            .try_for_each(|mut file| file.write_all(&bytes))
            .map_err(|e| self.failure(e))
    }

    pub(crate) fn sync_if_due(&mut self) -> Result<(), Failure> {
        let is_due = self.unsynced_since.is_some_and(|since| since.elapsed() >= Self::SYNC_PERIOD);
        if is_due { self.sync() } else { Ok(()) }
    }

    pub(crate) fn sync(&mut self) -> Result<(), Failure> {
        self.unsynced_since = None;
        self.file.iter().try_for_each(File::sync_data).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Failure {
        let cause = format!("{error}. Earlier results are kept: run again to do the rest");
        Failure::at(self.path.display(), cause)
    }

    /// Shows `visit` every result in the journals whose names end with `tag`, oldest journal
    /// first. Returns "file:line" for each damaged line.
    pub(crate) fn scan(
        store: &Store,
        tag: &str,
        mut visit: impl FnMut(Line) -> Result<(), Failure>,
    ) -> Result<Vec<String>, Failure> {
        let ending = format!("{tag}.jsonl");
        let mut damaged = Vec::new();
        let mut bytes = Vec::new();
        for path in list(&store.folder.join("results"))? {
            if !path.to_string_lossy().ends_with(&ending) {
                continue;
            }
            let mut file = BufReader::new(File::open(&path).map_err(at(&path))?);
            for number in 1_u64.. {
                bytes.clear();
                if file.read_until(b'\n', &mut bytes).map_err(at(&path))? == 0 {
                    break;
                }
                match serde_json::from_slice::<Line>(&bytes) {
                    Ok(line) if line.format == FORMAT => visit(line)?,
                    _ => {
                        if let Ok(version) = serde_json::from_slice::<Version>(&bytes) {
                            version.check(&path)?;
                        }
                        // A line without its end is still being written, or its writer was killed.
                        if bytes.ends_with(b"\n") && !bytes.trim_ascii().is_empty() {
                            damaged.push(format!("{}:{number}", path.display()));
                        }
                    }
                }
                if !bytes.ends_with(b"\n") {
                    break;
                }
            }
        }
        Ok(damaged)
    }
}

/// What one job took. Building or loading tables, which only a worker's first job does, is apart.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// Unknown after a crash.
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) wall_seconds: f64,
    pub(crate) table_seconds: f64,
    /// Unknown after a crash.
    pub(crate) peak_bytes: Option<u64>,
    /// The most that the search added to the program, its input and its tables. Not in every folder.
    pub(crate) search_bytes: Option<u64>,
    pub(crate) table_bytes: Option<u64>,
    /// Whether the process was stopped for a while, which the wall times then include.
    #[serde(default)]
    pub(crate) suspended: bool,
    /// Not in every folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) phases: Vec<statewalk_core::PhaseWork>,
    /// Whether the record's initial estimate is a lower bound. Not in every folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) estimate_is_bound: Option<bool>,
}
