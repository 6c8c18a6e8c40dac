//! What earlier submissions still have in Slurm's queue.

use std::collections::HashSet;

use super::{cluster, task::Submission};
use crate::{
    experiment::{
        plan::Plan,
        store::{self, Store},
    },
    failure::Failure,
};

/// The jobs of a plan that the tasks of one submission may still do.
pub(super) struct Queued {
    pub(super) build: Option<String>,
    pub(super) jobs: HashSet<usize>,
}

/// One for each submission that has a task in the queue.
pub(super) fn read(
    store: &Store,
    plan: &Plan,
    clusters: Option<&str>,
) -> Result<Vec<Queued>, Failure> {
    let live = cluster::live_tasks(clusters)?;
    let find = plan.finder();
    let mut queue = Vec::new();
    for folder in store::list(&Submission::home(store))? {
        // By its unique name, which holds however the path to it is spelt.
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let script = format!("/{name}/task.sh");
        let mut own = live.iter().filter(|(_, path)| path.contains(&script)).peekable();
        if own.peek().is_some() {
            let earlier = Submission::load(&folder)?;
            let jobs = own.filter_map(|&(index, _)| earlier.tasks.get(index)).flatten();
            let jobs = jobs.map(|&job| earlier.plan.job(job));
            let jobs = jobs.filter_map(|job| find(&job.key(), &job.variant.config)).collect();
            queue.push(Queued { build: earlier.build, jobs });
        }
    }
    Ok(queue)
}

/// The jobs in `queue` whose results will count, since `plan` has not retired their build.
pub(super) fn jobs<'a>(queue: impl IntoIterator<Item = &'a Queued>, plan: &Plan) -> HashSet<usize> {
    let counts = |it: &&Queued| !it.build.iter().any(|build| plan.retired_builds.contains(build));
    queue.into_iter().filter(counts).flat_map(|it| &it.jobs).copied().collect()
}
