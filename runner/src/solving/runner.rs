//! Solving from a program.

use std::sync::{Arc, Mutex};

use serde_json::Value;
use statewalk_core::{Cancel, MemoryPool};

use super::{
    call::{Call, Input},
    record::Record,
    tables::{Reporter, Tables, origin_of},
};
use crate::{
    config::{Config, Document, Library, Override, Place},
    failure::{Error, Failure},
    process::memory,
};

/// What the flags of `statewalk solve` say.
#[derive(Clone, Default)]
pub struct Options {
    overrides: Vec<Override>,
    pub(super) threads: Option<usize>,
    pub(super) seed: u64,
    cancel: Cancel,
    on_note: Option<Arc<OnNote>>,
}

type OnNote = dyn Fn(&str) + Send + Sync;

/// Passes each note on, and keeps it until it is taken.
#[derive(Clone)]
struct Listener {
    on_note: Option<Arc<OnNote>>,
    kept: Arc<Mutex<Vec<String>>>,
}

impl Reporter for Listener {
    fn note(&self, text: &str) {
        self.on_note.iter().for_each(|on_note| on_note(text));
        self.kept.lock().expect("no push panicked").push(text.to_owned());
    }
}

impl Options {
    /// Overrides a key of the config, as `--set` does: `set("limits.time", "2s")`.
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        let place = Place::named(format!("the option {key}"));
        self.overrides.push(Override { key: key.to_owned(), value: value.into(), place });
        self
    }

    /// Uses this many threads, instead of one for each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets the seed for engines that use chance.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets another thread stop the work.
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Passes on each note that the command would write to standard error, as soon as it arises.
    /// They are also in each record's [`notes`](Record::notes).
    pub fn with_notes(self, on_note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_note: Some(Arc::new(on_note)), ..self }
    }
}

/// A loaded config, which keeps its tables from one call to the next. It prints nothing, and takes
/// no signal.
///
/// `limits.memory` holds for its searches and tables, and not for the rest of the process.
pub struct Runner<'a> {
    pub(super) config: Config<'a>,
    pub(super) options: Options,
    pub(super) memory: MemoryPool,
    pub(super) tables: Tables,
    listener: Listener,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(
        library: Library<'a>,
        mut document: Document,
        options: &Options,
    ) -> Result<Self, Failure> {
        document.apply(&options.overrides)?;
        let config = Config::new(library.catalog, document)?;
        let listener = Listener { on_note: options.on_note.clone(), kept: Arc::default() };
        config.remark().inspect(|remark| listener.note(remark));
        let limit =
            config.memory.map_or_else(memory::default_limit, Ok).map_err(Failure::Invalid)?;
        let tables = Tables::new(listener.clone())?;
        tables.origin.get_or_init(|| origin_of(&config));
        Ok(Self {
            config,
            options: options.clone(),
            memory: MemoryPool::new(limit.try_into().unwrap_or(usize::MAX)),
            tables,
            listener,
        })
    }

    /// A record for each instance in `text`, in order. After a cancellation, only those that had
    /// started have one.
    pub fn solve(&self, text: &str) -> Result<Vec<Record>, Error> {
        let call = Call::new(self, self.options.cancel.clone());
        let records = call.read(&Input::Text(text.to_owned())).and_then(|it| call.solve(&it, None));
        // The note on the config holds for every call.
        let remark = self.config.remark();
        let others = self.take_notes().into_iter().filter(|note| Some(note) != remark.as_ref());
        let notes: Arc<[String]> = remark.iter().cloned().chain(others).collect();
        Ok(records?.into_iter().map(|record| Record { notes: notes.clone(), ..record }).collect())
    }

    /// The notes that have arisen since they were last taken.
    #[doc(hidden)]
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.listener.kept.lock().expect("no push panicked"))
    }

    pub(super) fn note(&self, text: &str) {
        self.listener.note(text);
    }
}
