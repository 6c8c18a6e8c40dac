//! Jobs run in worker processes, so that a plugin's fault costs only the job that met it.
//!
//! A worker is this same program. It gets one [`Request`] a line on standard input, and sends one
//! [`Reply`] for each.

mod gauge;
mod kept;
mod pool;
mod process;
mod queue;
mod server;
mod watchdog;

use std::{
    collections::{BTreeMap, HashSet},
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(super) use pool::Pool;
pub(super) use queue::Queue;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub(super) use server::serve;

use super::{
    plan::{Job, Plan},
    store::{Store, Usage},
};
use crate::{
    config::in_each_phase,
    failure::Failure,
    process::{memory, program},
    solving::Record,
};

/// Starts the line of a reply, which sets it apart from whatever a plugin prints.
const REPLY_MARK: &str = "\u{1e}statewalk ";

/// All that a worker needs for one job.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    /// The build that the result will be stored under.
    build: Option<String>,
    config: Value,
    threads: usize,
    memory_limit: u64,
    seed: u64,
    instance: String,
    input: PathBuf,
    input_digest: String,
    neighbours: BTreeMap<String, String>,
    position: usize,
    /// The digests of the files that the config names.
    files: BTreeMap<String, String>,
    /// Whether it is to be done again if the process is suspended.
    may_repeat: bool,
    /// The experiment's folder. Without one it is a trial: only to see that the config fits.
    folder: Option<PathBuf>,
}

impl Request {
    /// The job may use `default_memory`, unless its config has a limit.
    pub(super) fn new(store: &Store, plan: &Plan, job: Job, default_memory: u64) -> Self {
        let input = store.input(&plan.inputs[job.instance.input].digest);
        Self { folder: Some(store.folder.clone()), ..Self::trial(plan, job, input, default_memory) }
    }

    fn is_trial(&self) -> bool {
        self.folder.is_none()
    }

    fn trial(plan: &Plan, job: Job, input: PathBuf, default_memory: u64) -> Self {
        Self {
            build: program::identity().ok().map(str::to_owned),
            config: job.variant.config.clone(),
            threads: job.variant.threads,
            memory_limit: job.variant.memory_limit.unwrap_or(default_memory),
            seed: job.seed,
            instance: job.instance.name.clone(),
            input,
            input_digest: plan.inputs[job.instance.input].digest.clone(),
            neighbours: plan.inputs[job.instance.input].neighbours.clone(),
            position: job.instance.position,
            files: job.variant.files.clone(),
            may_repeat: true,
            folder: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Done(Box<Record>, Usage),
    /// A trial found nothing wrong.
    Fits,
    /// The job cannot start, for a reason that is not its own outcome.
    Refused(String),
    /// Earlier jobs left too much in memory, so a new worker should do this one.
    Crowded,
    /// The process was stopped for a while, so its times are false.
    Suspended,
}

fn send(reply: &Reply) -> io::Result<()> {
    // A plugin may have left a line open.
    let line = format!("\n{REPLY_MARK}{}\n", serde_json::to_string(reply)?);
    io::stdout().write_all(line.as_bytes())
}

/// The first variant that cannot work on the plan's first instance, which is in `input`, and why.
/// Only a worker can tell, as that takes a plugin's code.
pub(super) fn first_unfit(plan: &Plan, input: &Path) -> Result<Option<(usize, String)>, Failure> {
    let mut tried = HashSet::new();
    let mut pool = Pool::new(1);
    let default_memory = memory::default_limit().map_err(Failure::Invalid)?;
    for (index, variant) in plan.variants.iter().enumerate() {
        let config = &variant.config;
        let (engine, heuristics) = (&config["engine"]["kind"], in_each_phase(config, "heuristic"));
        if tried.insert((variant.reading, engine, heuristics, variant.memory_limit)) {
            let job = plan.job(plan.jobs_of(index).start);
            pool.start((index, 0), Request::trial(plan, job, input.to_owned(), default_memory))?;
            while pool.is_busy() {
                if let Err(refusal) = pool.wait() {
                    return Ok(Some((index, refusal.to_string())));
                }
            }
        }
    }
    Ok(None)
}
