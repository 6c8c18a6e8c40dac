//! Solving from a program.

use std::sync::Arc;

use serde_json::Value;
use statewalk_core::{Cancel, MemoryPool, plugin::host::Origin};

use super::{
    call::{Call, Input},
    record::Record,
    tables::{Reporter, TableCache, origin_of},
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
    listener: Listener,
}

type OnNote = dyn Fn(&str) + Send + Sync;

#[derive(Clone, Default)]
struct Listener(Option<Arc<OnNote>>);

impl Reporter for Listener {
    fn note(&self, text: &str) {
        self.0.iter().for_each(|on_note| on_note(text));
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

    /// Passes on the notes that the command writes to standard error. Without it they are dropped.
    pub fn with_notes(self, on_note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Listener(Some(Arc::new(on_note))), ..self }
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
    pub(super) tables: TableCache,
    /// That of the config when it was loaded.
    pub(super) origin: Origin,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(
        library: Library<'a>,
        mut document: Document,
        options: &Options,
    ) -> Result<Self, Failure> {
        document.apply(&options.overrides)?;
        let config = Config::new(library.catalog, document)?;
        config.remark().inspect(|remark| options.listener.note(remark));
        let limit =
            config.memory.map_or_else(memory::default_limit, Ok).map_err(Failure::Invalid)?;
        Ok(Self {
            origin: origin_of(&config),
            config,
            options: options.clone(),
            memory: MemoryPool::new(limit.try_into().unwrap_or(usize::MAX)),
            tables: TableCache::new(options.listener.clone())?,
        })
    }

    /// A record for each instance in `text`, in order. After a cancellation, only those that had
    /// started have one.
    pub fn solve(&self, text: &str) -> Result<Vec<Record>, Error> {
        let call = Call::new(self, self.options.cancel.clone());
        call.solve(&call.read(&Input::Text(text.to_owned()))?, None)
    }

    pub(super) fn note(&self, text: &str) {
        self.options.listener.note(text);
    }
}
