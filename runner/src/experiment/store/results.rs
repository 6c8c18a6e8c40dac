//! The one result that counts for each job of a plan.

use std::{
    collections::{BTreeSet, HashSet},
    rc::Rc,
};

use serde_json::Map;
use statewalk_core::{Status, Stop};

use super::{Journal, Line, Origin, Store, Usage};
use crate::{experiment::plan::Plan, failure::Failure, solving::Record};

pub(crate) struct Entry {
    pub(crate) record: Record,
    pub(crate) usage: Usage,
    pub(crate) origin: Rc<Origin>,
    pub(crate) finished: String,
}

/// Whether to keep the moves, which take most of a result's memory.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moves {
    Keep,
    Drop,
}

pub(crate) struct Results<'a> {
    pub(crate) plan: &'a Plan,
    /// How many stored results are of jobs that the plan no longer has.
    pub(crate) superseded: usize,
    /// How many stored results are of builds that the plan has retired.
    pub(crate) retired: usize,
    /// "file:line" of each line that could not be read.
    pub(crate) damaged: Vec<String>,
    entries: Vec<Option<Box<Entry>>>,
    origins: BTreeSet<Rc<Origin>>,
    moves: Moves,
}

impl<'a> Results<'a> {
    pub(crate) fn load(store: &Store, plan: &'a Plan, moves: Moves) -> Result<Self, Failure> {
        Self::load_tagged(store, plan, moves, "")
    }

    /// Reads only the journals that were made with `tag`.
    pub(crate) fn load_tagged(
        store: &Store,
        plan: &'a Plan,
        moves: Moves,
        tag: &str,
    ) -> Result<Self, Failure> {
        let entries = (0..plan.job_count()).map(|_| None).collect();
        let (damaged, origins) = (Vec::new(), BTreeSet::new());
        let mut results =
            Self { plan, superseded: 0, retired: 0, damaged, entries, origins, moves };
        let find = plan.finder();
        let mut superseded = HashSet::new();
        results.damaged = Journal::scan(store, tag, |line| {
            match find(&line.key, &line.config) {
                Some(_) if plan.retired_builds.contains(&line.origin.build) => results.retired += 1,
                Some(job) => results.add(job, line),
                None => _ = superseded.insert(line.key),
            }
            Ok(())
        })?;
        results.superseded = superseded.len();
        Ok(results)
    }

    /// The first result of a job counts, unless it is a failure, which a later try replaces.
    pub(crate) fn add(&mut self, job: usize, line: Line) {
        if self.get(job).is_some_and(|entry| entry.record.error.is_none()) {
            return;
        }
        let Line { mut record, mut usage, origin, finished, .. } = line;
        record.instance.clone_from(&self.plan.job(job).instance.name);
        // The plan has them, once for all runs of the instance.
        record.details = Map::new();
        record.moves.take_if(|_| self.moves == Moves::Drop);
        // As they are read, these have room for four entries or more, and most hold one.
        record.improvements.shrink_to_fit();
        usage.phases.shrink_to_fit();
        record.iterations.shrink_to_fit();
        let origin = self.origins.get(&origin).cloned().unwrap_or_else(|| origin.into());
        self.origins.insert(origin.clone());
        self.entries[job] = Some(Box::new(Entry { record, usage, origin, finished }));
    }

    /// Makes each search's time its CPU time. That of each improvement changes in proportion.
    pub(crate) fn count_cpu_time(&mut self) {
        for Entry { record, usage, .. } in self.entries.iter_mut().flatten().map(|it| &mut **it) {
            let Some(cpu_seconds) = usage.cpu_seconds else { continue };
            let factor = cpu_seconds / record.seconds.max(f64::MIN_POSITIVE);
            record.improvements.iter_mut().for_each(|it| it.seconds *= factor);
            record.seconds = cpu_seconds;
        }
    }

    pub(crate) fn get(&self, job: usize) -> Option<&Entry> {
        self.entries[job].as_deref()
    }

    /// Each result after its job's number.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (0..self.entries.len()).filter_map(|job| Some((job, self.get(job)?)))
    }

    pub(crate) fn ending(&self, job: usize) -> Ending {
        self.get(job).map_or(Ending::Missing, |entry| Ending::of(&entry.record))
    }

    /// How many of `jobs` have `ending`.
    pub(crate) fn count(&self, jobs: impl IntoIterator<Item = usize>, ending: Ending) -> usize {
        jobs.into_iter().filter(|&job| self.ending(job) == ending).count()
    }

    /// Whether `job` is still to be done.
    pub(crate) fn lacks(&self, job: usize, retries_failed: bool) -> bool {
        self.get(job).is_none_or(|entry| retries_failed && entry.record.error.is_some())
    }
}

/// How a job ended, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Optimal,
    Solved,
    Unsolvable,
    ExceedsMaxCost,
    OutOfTime,
    OutOfMemory,
    OutOfNodes,
    GaveUp,
    Failed,
    Missing,
}

impl Ending {
    pub(crate) const ALL: [(Self, &str); 10] = [
        (Self::Optimal, "optimal"),
        (Self::Solved, "solved"),
        (Self::Unsolvable, "unsolvable"),
        (Self::ExceedsMaxCost, "exceeds max cost"),
        (Self::OutOfTime, "out of time"),
        (Self::OutOfMemory, "out of memory"),
        (Self::OutOfNodes, "out of nodes"),
        (Self::GaveUp, "gave up"),
        (Self::Failed, "failed"),
        (Self::Missing, "missing"),
    ];

    fn of(record: &Record) -> Self {
        match (record.status, record.stopped_by) {
            _ if record.error.is_some() => Self::Failed,
            (Status::Optimal, _) => Self::Optimal,
            (Status::Solved, _) => Self::Solved,
            (Status::Unsolvable, _) => Self::Unsolvable,
            (Status::ExceedsMaxCost, _) => Self::ExceedsMaxCost,
            (_, Some(Stop::Time)) => Self::OutOfTime,
            (_, Some(Stop::Memory)) => Self::OutOfMemory,
            (_, Some(Stop::Nodes)) => Self::OutOfNodes,
            _ => Self::GaveUp,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
