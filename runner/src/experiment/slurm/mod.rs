//! `statewalk experiment submit`.

mod cluster;
mod queue;
mod task;

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bytesize::{ByteSize, MIB};
use statewalk_input::counted;
use task::Submission;
pub(super) use task::Task;

use super::{
    audit::{Audit, tally},
    draft::{Draft, Memory, PlanArgs, Resources},
    plan::Plan,
    run::print_plan,
    store::{self, Ending, Moves, Results, Store},
};
use crate::{
    commands::terminal::{note, print},
    config::Library,
    failure::{Exit, Failure},
    process::program::{self, Program},
};

/// Submit the runs that are neither done nor queued to Slurm, as a job array
#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help("Cores for each task [default: what one run needs]")))]
pub(crate) struct Submit {
    #[command(flatten)]
    plan: PlanArgs,
    /// Return only when no run is queued, with status 1 if some are missing, failed or contradict
    #[arg(long)]
    wait: bool,
}

impl Submit {
    pub(super) fn run(self, library: Library) -> Result<Exit, Failure> {
        let arguments = &self.plan;
        let mut draft = Draft::new(&arguments.flags, library)?;
        let cores = task_cores(&draft, arguments.flags.threads)?;
        let memory = task_memory(&draft, cores)?;
        let texts = draft.take_texts();
        let (plan, resources) = (&mut draft.plan, &draft.slurm);
        let clusters = resources.clusters.as_deref();
        let store =
            Store::new(&std::path::absolute(&arguments.out).map_err(store::at(&arguments.out))?);
        let array_size = match cluster::array_size(clusters) {
            Err(failure) if arguments.dry_run => {
                note(format_args!("note: {failure}"));
                None
            }
            size => Some(size?),
        };
        let turn = (!arguments.dry_run).then(|| store.take_turn("submit")).transpose()?;
        // The queue is read first: a task that ends in between then shows in the results.
        let queue = match array_size {
            Some(_) => queue::read(&store, plan, clusters)?,
            None => Vec::new(),
        };
        let (builds, own) = (&arguments.builds, program::identity()?);
        plan.retired_builds = builds.retired(&store, queue.iter().flat_map(|it| &it.build))?;
        let results = Results::load(&store, plan, Moves::Drop)?;
        let of_others = queue.iter().filter(|it| it.build.as_ref().is_some_and(|it| it != own));
        builds.check(&store, &results, queue::jobs(of_others, plan).len())?;
        if !arguments.dry_run {
            store.save(plan, &texts)?;
        }
        let queued = queue::jobs(&queue, plan);
        let mut jobs = plan.shuffled(arguments.flags.seed);
        jobs.retain(|&job| results.lacks(job, arguments.retry_failed));
        let lacking = jobs.len();
        jobs.retain(|job| !queued.contains(job));
        if arguments.dry_run {
            print_plan(&results, &jobs)?;
        }
        let (done, queued) = (plan.job_count() - lacking, lacking - jobs.len());
        note(format_args!(
            "{}: {done} done, {queued} queued, {} to submit",
            plan.size(),
            jobs.len()
        ));
        if !jobs.is_empty() {
            let tasks = deal(plan, &jobs, resources, array_size.unwrap_or(usize::MAX));
            let build = (!builds.keep_results).then(|| own.to_owned());
            let submission = Submission { plan: plan.clone(), tasks, cores, memory, build };
            self.submit(&store, &submission, resources)?;
        }
        drop((turn, results));
        let waits = self.wait && !arguments.dry_run && !resources.is_test_only();
        if waits { wait(&store, plan, clusters) } else { Ok(Exit::Success) }
    }

    fn submit(
        &self,
        store: &Store,
        submission: &Submission,
        resources: &Resources,
    ) -> Result<(), Failure> {
        let name = store::unique_name();
        let folder = Submission::home(store).join(&name);
        let (script, script_path) = (script(store, &name)?, folder.join("task.sh"));
        let throttle = resources.max_running.map_or(String::new(), |most| format!("%{most}"));
        let mut arguments = vec![
            "--parsable".to_owned(),
            "--job-name=statewalk".to_owned(),
            format!("--array=0-{}{throttle}", submission.tasks.len() - 1),
            format!("--cpus-per-task={}", submission.cores),
            // Slurm fills in what follows a percent sign.
            format!("--output={}/%a.log", text(&folder)?.replace('%', "%%")),
            "--open-mode=append".to_owned(),
        ];
        let memory = submission.memory.filter(|_| resources.memory.is_none());
        arguments.extend(memory.map(|bytes| format!("--mem={}M", bytes.div_ceil(MIB))));
        arguments.extend_from_slice(&resources.arguments);
        arguments.push(text(&script_path)?.to_owned());
        if self.plan.dry_run {
            print(&format!("\nsbatch {}\n\n{}", words(&arguments)?, script.trim_end()))?;
            return Ok(());
        }
        submission.save(&folder)?;
        store::replace(&script_path, &script)?;
        let id = cluster::submit(&arguments)?;
        let tasks = counted(submission.tasks.len(), "task");
        if resources.is_test_only() {
            note(format_args!("Slurm would take {tasks}. With --test-only, none is queued"));
            return std::fs::remove_dir_all(&folder).map_err(store::at(&folder));
        }
        note(format_args!("submitted {tasks}, with logs in {}", folder.display()));
        Ok(print(id.trim())?)
    }
}

/// The cores that each task keeps busy: `wanted`, but at least those of one run.
fn task_cores(Draft { plan, slurm, .. }: &Draft, wanted: Option<u16>) -> Result<usize, Failure> {
    let threads = plan.variants.iter().map(|variant| variant.threads);
    let cores = threads.fold(wanted.map_or(1, usize::from), usize::max);
    match &slurm.cpus {
        Some((cpus, place)) if *cpus < cores => {
            let cause =
                format!("a task needs {}, but this gives it {cpus}", counted(cores, "core"));
            Err(Failure::at(place, cause))
        }
        _ => Ok(cores),
    }
}

/// The bytes for each task: those that `[slurm]` asks for, or else enough for `limits.memory`,
/// since the cluster's default may be less.
fn task_memory(Draft { plan, slurm, .. }: &Draft, cores: usize) -> Result<Option<u64>, Failure> {
    /// For the runner itself, and for a worker's grace.
    const BESIDE_RUNS: u64 = 64 * MIB;
    let needed = plan.memory_on(cores);
    let Some((memory, place)) = &slurm.memory else {
        return Ok((needed > 0).then(|| needed.saturating_add(needed / 3 + BESIDE_RUNS)));
    };
    let cpus = slurm.cpus.as_ref().map_or(cores, |(cpus, _)| *cpus);
    let given = match *memory {
        Memory::Bytes(bytes) => bytes,
        Memory::BytesPerCpu(bytes) => bytes.saturating_mul(cpus as u64),
        Memory::WholeNode => return Ok(None),
    };
    if given < needed {
        let (given, needed, cores) = (ByteSize(given), ByteSize(needed), counted(cores, "core"));
        let cause = format!(
            "this gives a task {given}, but `limits.memory` lets the runs on its {cores} take {needed}"
        );
        return Err(Failure::at(place, cause));
    }
    Ok(Some(given))
}

/// Waits until no job of `plan` is queued, by this submission or an earlier one, and says how
/// they ended.
fn wait(store: &Store, plan: &Plan, clusters: Option<&str>) -> Result<Exit, Failure> {
    /// Clusters ask their users not to query the scheduler more often.
    const LONGEST_PAUSE: Duration = Duration::from_secs(60);
    /// A controller that is busy or restarts is back by then.
    const PATIENCE: Duration = Duration::from_secs(1800);
    let (started, mut failing_since) = (Instant::now(), None);
    loop {
        match queue::read(store, plan, clusters) {
            Ok(queue) if queue::jobs(&queue, plan).is_empty() => break,
            Ok(_) => failing_since = None,
            Err(failure) if failing_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE => {
                note(format_args!("note: {failure}; trying again"));
            }
            Err(failure) => return Err(failure),
        }
        thread::sleep((started.elapsed() / 4).clamp(Duration::from_secs(1), LONGEST_PAUSE));
    }
    let (results, all) = (Results::load(store, plan, Moves::Drop)?, 0..plan.job_count());
    let audit = Audit::new(&results);
    audit.note();
    note(tally(&results, all.clone()));
    let is_complete = audit.is_clean() && results.count(all, Ending::Missing) == 0;
    Ok(if is_complete { Exit::Success } else { Exit::Incomplete })
}

/// Deals `jobs` to tasks. Unless the file says how many, there are enough that the time limits of
/// each add up to ten minutes: few enough to spare the scheduler, and short enough to backfill.
fn deal(plan: &Plan, jobs: &[usize], resources: &Resources, array_size: usize) -> Vec<Vec<usize>> {
    const TASK_SECONDS: f64 = 600.0;
    const SECONDS_WITHOUT_LIMIT: f64 = 60.0;
    const MAX_TASKS: usize = 1000;

    let limit = |&job: &usize| plan.job(job).variant.longest_run();
    let seconds = |job| limit(job).unwrap_or(SECONDS_WITHOUT_LIMIT);
    let allowed = resources.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
    let needed = jobs.iter().map(seconds).sum::<f64>() / TASK_SECONDS.min(allowed / 2.0);
    let wanted = resources.tasks.unwrap_or((needed.ceil() as usize).clamp(1, MAX_TASKS));
    let count = wanted.min(jobs.len()).min(array_size);
    let task = |index| jobs[index..].iter().step_by(count).copied().collect();
    let tasks: Vec<Vec<usize>> = (0..count).map(task).collect();
    if tasks.iter().any(|jobs| jobs.iter().filter_map(limit).sum::<f64>() > allowed) {
        note(
            "note: a task's time limits add up to more than Slurm gives it. If Slurm ends it, submit again",
        );
    }
    tasks
}

/// The batch script. No name or value of the experiment is in it, only paths.
fn script(store: &Store, submission: &str) -> Result<String, Failure> {
    let program = Program::own()?;
    let program = program.words.iter().map(|word| text(word)).collect::<Result<Vec<_>, _>>()?;
    let command =
        words(&[&program[..], &["experiment", "task", text(&store.folder)?, submission]].concat())?;
    // `exec` lets Slurm's SIGTERM reach the program rather than the shell.
    Ok(format!("#!/bin/sh\nexec {command} \"$SLURM_ARRAY_TASK_ID\"\n"))
}

/// `words` as a shell reads them back.
fn words(words: &[impl AsRef<str>]) -> Result<String, Failure> {
    shlex::try_join(words.iter().map(AsRef::as_ref)).map_err(|error| Failure::at("sbatch", error))
}

fn text(path: &Path) -> Result<&str, Failure> {
    let plain = path.to_str().filter(|text| !text.contains(|c: char| c == '\\' || c.is_control()));
    plain.ok_or_else(|| {
        Failure::at(path.display(), "Slurm needs a path in UTF-8, on one line, without `\\`")
    })
}
