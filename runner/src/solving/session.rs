//! The searches under one config.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant},
};

use statewalk_core::{
    Cost, MemoryPool, Solver, Status,
    plugin::{
        Setup, TableStore,
        host::{ErasedPuzzle, Growth, Instance, Origin, PhaseSpec, SolveError, Strategy, Unbuilt},
    },
};

use super::{
    advice::advice,
    batch,
    record::Record,
    tables::{Tables, origin_of},
};
use crate::{config::Config, failure::Abort, input::Inputs};

const UNITS: &str =
    "--max-cost counts whole units of cost; for a length or a score, set `limits.value`";

/// A config, with the memory, cores and tables that its searches share.
pub(crate) struct Session<'a> {
    pub(crate) config: &'a Config<'a>,
    pub(crate) solver: Solver,
    /// The config's, unless a model takes the place of their heuristics.
    pub(super) phases: Vec<PhaseSpec>,
    tables: Arc<dyn TableStore>,
    growth: Arc<Growth>,
    pub(super) origin: Origin,
}

impl<'a> Session<'a> {
    /// Takes the limits and the pruning from `config`, and all else from `solver`.
    pub(crate) fn new(config: &'a Config, mut solver: Solver, tables: &Tables) -> Self {
        (solver.limits, solver.pruning) = (config.limits, config.pruning);
        let (mut cache, origin) = (tables.cache.serving(&solver), origin_of(config));
        // A plugin may have read a file before it changed, or after, so nothing is stored.
        if *tables.origin.get_or_init(|| origin) != origin {
            cache.keep_in_memory();
        }
        let (phases, growth) = (config.phases.clone(), tables.growth.clone());
        Self { config, solver, phases, tables: Arc::new(cache), growth, origin }
    }

    /// A solver for [`new`](Self::new).
    pub(crate) fn solver(seed: u64, memory: &MemoryPool) -> Solver {
        let mut solver = Solver::new();
        (solver.seed, solver.memory) = (seed, memory.clone());
        solver
    }

    pub(crate) fn setup(&self) -> Setup<'_> {
        self.setup_for(&self.solver)
    }

    /// For searches with other limits.
    pub(crate) fn setup_for<'s>(&'s self, solver: &'s Solver) -> Setup<'s> {
        self.setup_on_this_thread(solver).with_shared_tables(&self.tables)
    }

    /// For a puzzle that no other thread may call.
    pub(super) fn setup_on_this_thread<'s>(&'s self, solver: &'s Solver) -> Setup<'s> {
        Setup::new(solver, &*self.tables).with_growth(&self.growth).with_origin(self.origin)
    }

    /// `setup` for a search of `instance`, whose tables a later run can then find.
    pub(super) fn for_instance<'s>(&self, setup: Setup<'s>, instance: &Instance) -> Setup<'s> {
        setup.with_origin(Origin { instance: instance.digest, ..self.origin })
    }

    /// Solves the `chosen` of `inputs` side by side, and gives `emit` each record in their order.
    pub(crate) fn solve_all(
        &self,
        inputs: &Inputs,
        chosen: &[usize],
        threads: usize,
        on_done: impl Fn() + Sync,
        emit: impl FnMut(Record) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let solve = |place: usize| {
            let index = chosen[place];
            let record = self.solve(&self.setup(), inputs.name(index), &inputs.instances[index]);
            on_done();
            record
        };
        batch::in_order(&self.solver, threads, chosen.len(), solve, emit)
    }

    /// Puts a question to one instance, with what building its rules has left of the time in `setup`.
    /// Also gives the time that this took. An error or a plugin's panic becomes a message.
    fn ask_in_time<T>(
        &self,
        setup: &Setup,
        instance: &Instance,
        mut question: impl FnMut(&dyn ErasedPuzzle, &Setup) -> Result<T, SolveError>,
    ) -> (Result<T, Unbuilt>, Duration) {
        // Rules that are lent take no time to build, but may have had to wait for their turn.
        let (started, mut building) =
            (Instant::now(), instance.lends_rules().then_some(Duration::ZERO));
        let in_time = |puzzle: &dyn ErasedPuzzle, setup: &Setup| {
            let building = *building.get_or_insert_with(|| started.elapsed());
            let (mut solver, mut setup) = (setup.solver.clone(), *setup);
            for time in
                [&mut solver.limits.time, &mut solver.limits.soft_time].into_iter().flatten()
            {
                *time = time.saturating_sub(building);
            }
            setup.solver = &solver;
            question(puzzle, &setup).map_err(|error| Unbuilt::Failed(self.message(error)))
        };
        let search =
            || Abort::catch(|| instance.with_setup(setup, in_time)).map_err(Unbuilt::Failed)??;
        let answer = catch_unwind(AssertUnwindSafe(search));
        let answer = answer.unwrap_or(Err(Unbuilt::Failed("the search panicked".to_owned())));
        (answer, building.unwrap_or_else(|| started.elapsed()))
    }

    fn message(&self, error: SolveError) -> String {
        match error {
            SolveError::Unfit(kind, _) => {
                self.config.document.error(&self.config.path_of_heuristic(kind), error).to_string()
            }
            _ => error.to_string(),
        }
    }

    /// Puts a question to one instance. Whatever prevents an answer becomes a message.
    pub(crate) fn ask<T>(
        &self,
        instance: &Instance,
        question: impl FnMut(&dyn ErasedPuzzle, &Setup) -> Result<T, SolveError>,
    ) -> Result<T, String> {
        Ok(self.ask_in_time(&self.for_instance(self.setup(), instance), instance, question).0?)
    }

    /// Solves one instance. An error or a plugin's panic becomes its record.
    pub(crate) fn solve(&self, setup: &Setup, name: String, instance: &Instance) -> Record {
        let strategy = Strategy { phases: &self.phases, ..self.config.strategy() };
        let setup = &self.for_instance(*setup, instance);
        let (answer, building) =
            self.ask_in_time(setup, instance, |puzzle, setup| puzzle.solve(strategy, setup));
        let mut record = match answer {
            Ok(answer) => Record::new(name, answer),
            Err(Unbuilt::Stopped(stop)) => Record::stopped(name, stop),
            Err(Unbuilt::Failed(error)) => Record::failed(name, error),
        };
        if record.error.is_none() {
            record.add_build_time(building.as_secs_f64());
        }
        if let Some(limit) = self.config.limits.cost
            && is_exceeded_in_units(&record, limit)
            && record.bound().is_some_and(|bound| !bound.maximises() && !bound.misses(limit as f64))
        {
            let cause =
                format!("no solution costs {limit} units, but one may have that value: {UNITS}");
            record = Record::failed(record.instance, cause);
        }
        let details = instance.details();
        record.details.extend(details.fields.into_iter().map(|(key, it)| (key.to_owned(), it)));
        let units = self
            .config
            .limits
            .cost
            .filter(|&limit| is_exceeded_in_units(&record, limit))
            .map(|_| UNITS.to_owned());
        let on_instance = details.hint.filter(|_| record.answer.is_none());
        record.hint =
            record.hint.take().or(units).or(on_instance).or_else(|| advice(&record, self.config));
        record
    }
}

/// Whether a `limit` on the cost has ruled out all solutions of a puzzle whose users think in values.
fn is_exceeded_in_units(record: &Record, limit: Cost) -> bool {
    record.status == Status::ExceedsMaxCost
        && record.value_bound.is_some()
        && record.lower_bound.is_some_and(|bound| bound > limit)
}
