//! The worker process's own side.

use std::{
    collections::{HashMap, hash_map::Entry},
    io,
    sync::mpsc,
    thread,
    time::Duration,
};

use bytesize::MIB;
use statewalk_core::{
    Stop,
    plugin::{
        Setup,
        host::{Catalog, Instance, SolveError},
    },
};

use super::{
    Reply, Request, Usage,
    gauge::Gauge,
    kept::{JobTables, KeptInput, KeptTables, read_copy},
    send,
    watchdog::{Limits, Watchdog},
};
use crate::{
    commands::guarded::Guarded,
    config::{Config, Document, in_each_phase},
    experiment::store::Store,
    failure::{Abort, Exit, Failure},
    process::{allocator::release_freed_memory, memory::OwnProcess, program},
    solving::{Record, Session},
};

/// Answers requests until the parent is gone.
pub(crate) fn serve(catalog: &Catalog) -> Result<Exit, Failure> {
    let (sender, requests) = mpsc::channel();
    // A thread of its own sees the parent's end at once, also during a search.
    let read = move || {
        io::stdin().lines().map_while(Result::ok).for_each(|line| _ = sender.send(line));
        std::process::exit(0);
    };
    thread::Builder::new()
        .spawn(read)
        .map_err(|error| Failure::at("cannot start a thread", error))?;
    let watchdog = Watchdog::start()?;
    let mut own = OwnProcess::new().map_err(Failure::Invalid)?;
    let bare_bytes = own.resident();
    let (configs, inputs, tables) = Default::default();
    let mut server =
        Server { catalog, watchdog, own, bare_bytes, is_used: false, configs, inputs, tables };
    for line in requests {
        let request = serde_json::from_str(&line).map_err(|error| Failure::at("a request", error));
        let reply = request.and_then(|request| server.answer(&request));
        send(&reply.unwrap_or_else(|failure| Reply::Refused(failure.to_string())))?;
    }
    Ok(Exit::Success)
}

struct Server<'a> {
    catalog: &'a Catalog,
    watchdog: Watchdog,
    own: OwnProcess,
    /// The size of the process before any job.
    bare_bytes: u64,
    is_used: bool,
    configs: HashMap<String, Config<'a>>,
    /// By `[puzzle]` table and file.
    inputs: HashMap<(String, String), KeptInput>,
    /// By `[puzzle]` and `[heuristic]` table.
    tables: HashMap<(String, String), KeptTables>,
}

impl Server<'_> {
    /// A worker may hold a quarter of a job's memory limit for other jobs, or else this much.
    const MIN_FOREIGN_BYTES: u64 = 16 * MIB;

    fn answer(&mut self, request: &Request) -> Result<Reply, Failure> {
        if request.build.as_deref() != Some(program::identity()?) {
            let cause = "the program was built again while the experiment ran: run it again";
            return Err(Failure::Invalid(cause.to_owned()));
        }
        release_freed_memory();
        let config = match self.configs.entry(request.config.to_string()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut document = Document::of("the config", request.config.clone());
                if let Some(store) = request.folder.as_deref().map(Store::new) {
                    for (key, digest) in &request.files {
                        document.copies.insert(key.clone(), read_copy(&store, digest)?);
                    }
                }
                let config = new.insert(Config::for_experiment(self.catalog, document)?);
                config.document.copies.clear();
                config
            }
        };
        let puzzle = request.config["puzzle"].to_string();
        let texts =
            request.neighbours.values().fold(request.input_digest.clone(), |all, it| all + it);
        let input = match self.inputs.entry((puzzle.clone(), texts)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(KeptInput::read(request, &config.puzzle, &mut self.own)?)
            }
        };
        let instance = input.instances.get(request.position);
        let instance =
            instance.ok_or_else(|| Failure::at(&request.instance, "no such instance"))?;
        let heuristics = in_each_phase(&request.config, "heuristic").to_string();
        let kept = self.tables.entry((puzzle, heuristics)).or_default();

        // What a process of the job's own would not hold counts toward neither its limit nor its
        // peak: other inputs, other heuristics' tables, and leaks.
        let resident = self.own.resident();
        let foreign = resident.saturating_sub(self.bare_bytes + input.bytes + kept.bytes());
        let is_used = std::mem::replace(&mut self.is_used, true);
        if is_used && foreign > (request.memory_limit / 4).max(Self::MIN_FOREIGN_BYTES) {
            return Ok(Reply::Crowded);
        }
        config.memory = Some(request.memory_limit.saturating_add(foreign));
        let name = || request.instance.clone();
        let mut session = match Guarded::new(config, request.seed) {
            Ok(session) => session,
            Err(_) => return too_little_memory(request, resident - foreign),
        };
        session.solver.cores.lend(request.threads.saturating_sub(1));
        if request.is_trial() {
            session.solver.limits.time = Some(Duration::ZERO);
            session.solver.limits.nodes = Some(0);
        }

        let source =
            request.folder.as_ref().map(|folder| (Store::new(folder), session.setup().tables));
        let tables = JobTables { kept, source, watchdog: &self.watchdog, used: Default::default() };
        // Without a `Growth`, every table has its full size, so no run depends on those before it.
        let setup = Setup::new(&session.solver, &tables);
        let (time, cancel) = (session.solver.limits.time, session.solver.cancel.clone());
        let limits =
            Limits { time, cpu_time: config.cpu_time, memory: request.memory_limit, cancel };
        let gauge = Gauge::start(resident, foreign);
        if request.is_trial() {
            let trial = || try_out(&session, &setup, instance);
            return self.watchdog.watch(name(), limits, gauge, trial).0.map(|()| Reply::Fits);
        }
        let solve = || session.solve(&setup, name(), instance);
        let (mut record, usage) = self.watchdog.watch(name(), limits, gauge, solve);
        // A limit on CPU time is for machines that suspend, and then a run need not be repeated.
        let is_false_timeout = record.stopped_by == Some(Stop::Time);
        if usage.suspended && request.may_repeat && (is_false_timeout || config.cpu_time.is_none())
        {
            return Ok(Reply::Suspended);
        }
        if usage.suspended && is_false_timeout {
            let cause = "it was suspended in every try, past its time limit: use `limits.cpu_time`";
            record = Record::failed(name(), cause.to_owned());
        } else if record.stopped_by == Some(Stop::Interrupt) && session.solver.cancel.is_triggered()
        {
            record.stopped_by = Some(Stop::Time);
        }
        let usage = Usage {
            table_bytes: Some(tables.used_bytes()),
            phases: std::mem::take(&mut record.phases),
            estimate_is_bound: record.initial_estimate.map(|_| record.is_estimate_a_bound),
            ..usage
        };
        Ok(Reply::Done(record.into(), usage))
    }
}

fn too_little_memory(request: &Request, held: u64) -> Result<Reply, Failure> {
    let (limit, held) = (bytesize::ByteSize(request.memory_limit), bytesize::ByteSize(held));
    let cause = format!(
        "the memory limit of {limit} leaves no room: the program and its input take {held}"
    );
    if request.is_trial() {
        return Err(Failure::Invalid(cause));
    }
    Ok(Reply::Done(Record::failed(request.instance.clone(), cause).into(), Default::default()))
}

/// Fails if no search could start. A fault within the search is left for a real job to record.
fn try_out(session: &Session, setup: &Setup, instance: &Instance) -> Result<(), Failure> {
    let solve =
        || instance.with_setup(setup, |it, setup| it.solve(session.config.strategy(), setup));
    match Abort::catch(solve) {
        Err(_) | Ok(Err(_) | Ok(Ok(_) | Err(SolveError::Search(_)))) => Ok(()),
        Ok(Ok(Err(unfit))) => Err(Failure::Invalid(unfit.to_string())),
    }
}
