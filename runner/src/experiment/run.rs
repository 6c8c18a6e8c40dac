//! `statewalk experiment run`.

use std::{
    io::{self, BufWriter, Write},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use statewalk_core::Cancel;
use statewalk_input::counted;

use super::{
    audit::{Audit, tally},
    draft::{Draft, PlanArgs},
    plan::known_optima,
    store::{Journal, Line, Moves, Origin, Results, Store},
    workers::{Pool, Queue, Request},
};
use crate::{
    commands::terminal::{self, note},
    config::Library,
    failure::{Exit, Failure},
    output::shell_word,
    process::{memory, signals::cancel_on_signal},
};

/// Do the runs of an experiment that DIR does not hold yet
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 every run has a result, 1 some failed or contradict each other, \
2 bad usage, file or input, or results of another build, 130 interrupted."
)]
pub(crate) struct Run {
    #[command(flatten)]
    plan: PlanArgs,
    /// Do only part I of N equal parts. Count I from 1 to N, or from 0 to N-1
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: Shard,
}

#[derive(Clone, Copy)]
struct Shard {
    remainder: usize,
    count: usize,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse::<usize>(), n.trim().parse()));
    match numbers {
        Some((Ok(index), Ok(count @ 1..))) if index <= count => {
            Ok(Shard { remainder: index % count, count })
        }
        _ => Err("write it as I/N with I at most N, such as 3/8"),
    }
}

impl Run {
    pub(super) fn run(self, library: Library) -> Result<Exit, Failure> {
        let Self { plan: arguments, shard: Shard { remainder, count } } = self;
        let mut draft = Draft::new(&arguments.flags, library)?;
        let store = Store::new(&arguments.out);
        let _turn = (!arguments.dry_run)
            .then(|| store.take_turn(&format!("shard-{remainder}-of-{count}")))
            .transpose()?;
        draft.plan.retired_builds = arguments.builds.retired(&store, [])?;
        let (texts, has_bad_instance) = (draft.take_texts(), draft.has_bad_instance);
        let Draft { plan, .. } = { draft };
        let mut results = Results::load(&store, &plan, Moves::Drop)?;
        arguments.builds.check(&store, &results, 0)?;
        if !arguments.dry_run {
            store.save(&plan, &texts)?;
        }
        drop(texts);
        let least = if has_bad_instance { Exit::Invalid } else { Exit::Success };
        let mut share = plan.shuffled(arguments.flags.seed);
        share.retain(|job| job % count == remainder);
        let mut jobs = share.clone();
        jobs.retain(|&job| results.lacks(job, arguments.retry_failed));
        if arguments.dry_run {
            print_plan(&results, &jobs)?;
            return Ok(least);
        }

        note(format_args!("{}, {} to do", plan.size(), jobs.len()));
        let started = Instant::now();
        let memory = memory::default_limit().map_err(Failure::Invalid)?;
        let shift = Shift { store: &store, tag: "", cores: arguments.flags.threads(), memory };
        let needed = plan.memory_on(shift.cores);
        if needed > memory && !jobs.is_empty() {
            note(format_args!(
                "note: the runs that go side by side may take {}, but there is room for {}. Lower \
                 --threads or `limits.memory` if they are killed",
                ByteSize(needed),
                ByteSize(memory)
            ));
        }
        let exit = shift.work(&mut results, &jobs)?.max(least);
        let audit = Audit::new(&results);
        audit.note();
        let seconds = started.elapsed().as_secs_f64();
        if !share.is_empty() {
            note(format_args!("{} in {seconds:.2} s", tally(&results, share.iter().copied())));
        }
        note(match exit {
            Exit::Interrupted => "interrupted: the same command does the rest".to_owned(),
            _ => format!("next: statewalk experiment report {}", shell_word(&store.folder)),
        });
        Ok(exit.max(if audit.is_clean() { Exit::Success } else { Exit::Incomplete }))
    }
}

/// One process's work on an experiment.
pub(super) struct Shift<'a> {
    pub(super) store: &'a Store,
    /// The end of its journal's name.
    pub(super) tag: &'a str,
    pub(super) cores: usize,
    /// The bytes that its jobs share, where their configs have no limit.
    pub(super) memory: u64,
}

impl Shift<'_> {
    /// Does `jobs` in order, and adds each result to the store and to `results`. A job that is
    /// interrupted leaves nothing, so that it is done again in full.
    pub(super) fn work(&self, results: &mut Results, jobs: &[usize]) -> Result<Exit, Failure> {
        let plan = results.plan;
        let cancel = Cancel::default();
        cancel_on_signal(&cancel);
        let origin = Origin::current()?;
        let mut journal = Journal::new(self.store, self.tag);
        let mut pool = Pool::new(self.cores);
        let bar = terminal::bar(jobs.len() as u64, "{bar:30} {pos}/{len} in {elapsed}{msg}");
        let mut waiting = Queue::new(plan, jobs);
        while !cancel.is_triggered() && (pool.is_busy() || !waiting.is_empty()) {
            while let Some(next) =
                waiting.next_if(&pool, |it| pool.has_room(plan.job(it).variant.threads))
            {
                let job = plan.job(next.0);
                // Not by the number of jobs left, which would give a resumed job another limit.
                let at_once = job.variant.at_once(self.cores);
                pool.start(
                    next,
                    Request::new(self.store, plan, job, self.memory / at_once as u64),
                )?;
            }
            if let Some(done) = pool.wait()? {
                let line = Line::new(plan.job(done.job), done.record, done.usage, origin.clone());
                journal.append(&line)?;
                results.add(done.job, line);
                bar.inc(1);
                // The order is mostly random, so the mean so far is a fair guess for the rest.
                let left = (jobs.len() as u64 - bar.position()) as f64 / bar.position() as f64;
                let left = indicatif::HumanDuration(bar.elapsed().mul_f64(left));
                bar.set_message(format!(", about {left} left"));
            }
            journal.sync_if_due()?;
        }
        journal.sync()?;
        Ok(if cancel.is_triggered() { Exit::Interrupted } else { Exit::Success })
    }
}

/// Prints what `--dry-run` shows: the inputs, and each variant with its number of `jobs`.
pub(super) fn print_plan(results: &Results, jobs: &[usize]) -> io::Result<()> {
    let plan = results.plan;
    let mut output = BufWriter::new(io::stdout().lock());
    for instances in plan.instances.chunk_by(|a, b| a.input == b.input) {
        let name = &plan.inputs[instances[0].input].name;
        write!(output, "input {name}: {}", counted(instances.len(), "instance"))?;
        match known_optima(instances) {
            0 => writeln!(output)?,
            known => writeln!(output, ", {known} with a known optimum")?,
        }
    }
    writeln!(output, "seeds {:?}", plan.seeds)?;
    let mut counts = vec![0; plan.variants.len()];
    jobs.iter().for_each(|job| counts[job / plan.jobs_of(0).len()] += 1);
    for (variant, &count) in plan.variants.iter().zip(&counts) {
        let threads = counted(variant.threads, "thread");
        writeln!(output, "config {}: {count} to do, {threads} each", variant.label())?;
        writeln!(output, "  {}", variant.config)?;
    }
    write!(output, "{}, {} to do", plan.size(), jobs.len())?;
    let limits = jobs.iter().map(|&job| plan.job(job).variant.longest_run());
    match limits.sum::<Option<f64>>().map(|seconds| Duration::from_secs(seconds.ceil() as u64)) {
        Some(sum) => {
            writeln!(output, ", whose time limits add up to {}", humantime::format_duration(sum))?;
        }
        None => writeln!(output, ", not all with a time limit")?,
    }
    output.flush()
}
