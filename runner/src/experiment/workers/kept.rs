//! What a worker keeps from one job for the next: instances and tables.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use statewalk_core::{
    Stop,
    plugin::{
        Files, Fill, SetupError, TableStore,
        host::{AnyPuzzleSpec, Instance, Scope, Storage, TableKey},
    },
};
use statewalk_input::Source;

use super::{Request, watchdog::Watchdog};
use crate::{
    experiment::{digest, store::Store},
    failure::Failure,
    input::{Inputs, text},
    process::{allocator::release_freed_memory, memory::OwnProcess},
};

/// The instances of one file, and the memory that they take.
pub(super) struct KeptInput {
    pub(super) instances: Vec<Instance>,
    pub(super) bytes: u64,
}

impl KeptInput {
    pub(super) fn read(
        request: &Request,
        puzzle: &AnyPuzzleSpec,
        own: &mut OwnProcess,
    ) -> Result<Self, Failure> {
        let before = own.resident();
        let name = text::name_of(&request.input);
        let store = request.folder.as_deref().map(Store::new);
        let text = match &store {
            Some(store) => read_copy(store, &request.input_digest)?,
            None => text::read(&request.input, text::MAX_INPUT_BYTES)?,
        };
        let neighbours =
            Files::new(|name| match store.as_ref().zip(request.neighbours.get(name)) {
                Some((store, digest)) => read_copy(store, digest).map_err(|it| it.to_string()),
                None => text::read_beside(&request.input, name),
            });
        let mut inputs = Inputs::default();
        // Errors name the user's file, and not its copy.
        let name = request.instance.rsplit_once('#').map_or(name, |(file, _)| file.to_owned());
        inputs.add(puzzle, name, Source::new(text.as_bytes()).with_neighbours(neighbours))?;
        drop(text);
        release_freed_memory();
        Ok(Self { instances: inputs.instances, bytes: own.resident().saturating_sub(before) })
    }
}

pub(super) fn read_copy(store: &Store, expected: &str) -> Result<String, Failure> {
    let path = store.input(expected);
    let text = text::read(&path, text::MAX_INPUT_BYTES)?;
    let damaged = || Failure::at(path.display(), "this copy of an input is damaged: run again");
    (digest(&text) == expected).then_some(text).ok_or_else(damaged)
}

/// The tables that one heuristic has asked for.
#[derive(Default)]
pub(super) struct KeptTables(Mutex<HashMap<String, Arc<Vec<u8>>>>);

impl KeptTables {
    fn tables(&self) -> MutexGuard<'_, HashMap<String, Arc<Vec<u8>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.tables().values().map(|table| table.len() as u64).sum()
    }
}

/// The tables of one job: the kept ones, and else those of `source`.
pub(super) struct JobTables<'a> {
    pub(super) kept: &'a KeptTables,
    /// A trial has none, as it must be quick.
    pub(super) source: Option<(Store, &'a dyn TableStore)>,
    pub(super) watchdog: &'a Watchdog,
    /// The length of each table that the job has asked for.
    pub(super) used: Mutex<HashMap<String, usize>>,
}

impl JobTables<'_> {
    fn used(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn used_bytes(&self) -> u64 {
        self.used().values().sum::<usize>() as u64
    }
}

impl TableStore for JobTables<'_> {
    fn keyed_table(
        &self,
        key: TableKey,
        length: usize,
        fill: &mut Fill,
    ) -> Result<Arc<Vec<u8>>, SetupError> {
        let name = key.unique_name();
        if let Some(table) = self.kept.tables().get(&name).filter(|it| it.len() == length) {
            self.used().insert(name, length);
            return Ok(table.clone());
        }
        let (store, source) = self.source.as_ref().ok_or(Stop::Interrupt)?;
        let is_kept = key.storage == Storage::File && !matches!(key.scope, Scope::Search { .. });
        let table = self.watchdog.pause_for(|| {
            // Without the turn, the worst is that the table is built twice.
            let _turn = is_kept.then(|| store.take_turn_for_table(&name).ok());
            source.keyed_table(key, length, fill)
        })?;
        if is_kept {
            self.kept.tables().insert(name.clone(), table.clone());
        }
        self.used().insert(name, length);
        Ok(table)
    }
}
