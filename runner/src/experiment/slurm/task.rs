//! What one task of a job array does.

use std::path::{Path, PathBuf};

use bytesize::MIB;
use serde::{Deserialize, Serialize};

use crate::{
    commands::terminal::note,
    experiment::{
        audit::tally,
        plan::Plan,
        run::Shift,
        store::{self, Moves, Results, Store},
    },
    failure::{Exit, Failure},
    process::{memory, program},
};

/// One job array. It has its own copy of the plan, which may change while it waits.
#[derive(Serialize, Deserialize)]
pub(super) struct Submission {
    pub(super) plan: Plan,
    /// The numbers of each task's jobs.
    pub(super) tasks: Vec<Vec<usize>>,
    /// For each task.
    pub(super) cores: usize,
    /// For each task, in bytes.
    pub(super) memory: Option<u64>,
    /// The build of the program that is to do it, unless the user lets builds be mixed.
    #[serde(default)]
    pub(super) build: Option<String>,
}

impl Submission {
    const FILE: &str = "submission.json";

    /// The folder that holds one folder for each submission.
    pub(super) fn home(store: &Store) -> PathBuf {
        store.folder.join("slurm")
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), Failure> {
        store::write_json(&folder.join(Self::FILE), self)
    }

    pub(super) fn load(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(Self::FILE);
        let submission: Self = store::read_json(&path)?;
        let count = submission.plan.job_count();
        let has_jobs = submission.tasks.iter().flatten().all(|&job| job < count);
        if submission.plan.is_sound() && has_jobs {
            Ok(submission)
        } else {
            Err(Failure::at(path.display(), "it is damaged"))
        }
    }
}

/// Do one task of a submitted array
#[derive(clap::Args)]
pub(crate) struct Task {
    dir: PathBuf,
    submission: String,
    index: usize,
}

impl Task {
    pub(crate) fn run(self) -> Result<Exit, Failure> {
        let store = Store::new(&self.dir);
        let folder = Submission::home(&store).join(&self.submission);
        let Submission { plan, tasks, cores, memory, build } = Submission::load(&folder)?;
        let own = program::identity()?;
        if build.is_some_and(|build| build != own) {
            let cause = "the program was built again after these runs were submitted, so it may \
                         give other numbers. Submit them again";
            return Err(Failure::at(folder.display(), cause));
        }
        let share = tasks.get(self.index);
        let share = share.ok_or_else(|| Failure::at(folder.display(), "it has no such task"))?;
        // A task that Slurm requeues goes on from its own journals. If each of a thousand tasks
        // read them all, the file server would suffer.
        let tag = format!("-task-{}-{}", self.submission, self.index);
        let mut results = Results::load_tagged(&store, &plan, Moves::Drop, &tag)?;
        let jobs: Vec<usize> =
            share.iter().copied().filter(|&job| results.lacks(job, false)).collect();
        let default = memory::default_limit().map_err(Failure::Invalid)?;
        let memory =
            memory.or_else(granted_memory).map_or(default, |bytes| default.min(bytes / 4 * 3));
        let exit = Shift { store: &store, tag: &tag, cores, memory }.work(&mut results, &jobs)?;
        note(tally(&results, share.iter().copied()));
        Ok(exit)
    }
}

/// The bytes that Slurm gives a task that did not ask for any.
fn granted_memory() -> Option<u64> {
    let number = |name| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&number| number > 0);
    let by_cpu = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE")?);
    number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.checked_mul(MIB)
}
