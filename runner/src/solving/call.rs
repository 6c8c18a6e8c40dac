//! The commands as calls, for a host such as Python. Each gives what `--json` would print.

use std::{any::Any, path::PathBuf, sync::Arc};

use serde_json::{Value, json};
use statewalk_core::{
    Cancel, Exploration, Outcome, Puzzle, Solver,
    analysis::Questions,
    plugin::host::{Answer, AnyHeuristicSpec, ErasedPuzzle, Instance, Labelled, Model},
};
use statewalk_input::Source;

use super::{
    Criteria, Findings, Generator, Record, Runner, Session, Verdict, advice::advice, checked_slack,
    hardest_as_json, in_order,
};
use crate::{
    failure::{Error, Failure},
    input::{Inputs, text},
    process,
};

/// Where instances are.
pub enum Input {
    /// In this text.
    Text(String),
    /// In this file.
    File(PathBuf),
    /// In these texts, which are read apart and numbered together.
    Parts(Vec<String>),
    /// Nowhere: the puzzle's only instance is meant, or else its goal.
    Goal,
}

/// What was read of an [`Input`].
pub struct Instances(Inputs);

impl Instances {
    fn get(&self, index: usize) -> Result<&Instance, Failure> {
        let lack = || Failure::Invalid("there is no such instance".to_owned());
        self.0.instances.get(index).ok_or_else(lack)
    }

    pub(crate) fn puzzle(&self, index: usize) -> Result<Box<dyn ErasedPuzzle>, Failure> {
        self.get(index)?.puzzle().map_err(Failure::Invalid)
    }

    /// The states of `answer` to the instance at `index`, each with what the rest of it adds.
    pub fn states_along(&self, index: usize, answer: &str) -> Result<Labelled, Error> {
        Ok(self.puzzle(index)?.states_along(answer).map_err(Failure::Invalid)?)
    }
}

/// One use of a [`Runner`], with a cancellation of its own.
pub struct Call<'a> {
    runner: &'a Runner<'a>,
    /// What its searches run under. The config's limits and pruning are in it.
    pub solver: Solver,
}

impl<'a> Call<'a> {
    /// `cancel` stops it.
    pub fn new(runner: &'a Runner<'a>, cancel: Cancel) -> Self {
        let mut solver = Session::solver(runner.options.seed, &runner.memory);
        (solver.limits, solver.pruning) = (runner.config.limits, runner.config.pruning);
        solver.cancel = cancel;
        Self { runner, solver }
    }

    fn session(&self) -> Session<'a> {
        let mut session =
            Session::new(&self.runner.config, self.solver.clone(), &self.runner.tables);
        session.solver.limits = self.solver.limits;
        session
    }

    fn threads(&self) -> usize {
        process::threads(self.runner.options.threads)
    }

    /// Says so if the config limits what a solution is worth, which `call` ignores.
    fn note_ignored_limit(&self, call: &str) {
        if let Some(key) = self.runner.config.limit_on_solutions() {
            self.runner.note(&format!("note: `{key}` has no effect on `{call}`"));
        }
    }

    /// Does `work` on the first instance, for a `call` that takes only one, and at any cost.
    fn with_first<T>(
        &self,
        (call, instances): (&str, &Instances),
        work: impl FnMut(&dyn ErasedPuzzle, &Solver) -> T,
    ) -> Result<T, Failure> {
        self.note_ignored_limit(call);
        if let count @ 2.. = instances.0.instances.len() {
            self.runner.note(&format!("note: `{call}` takes the first of {count} instances"));
        }
        instances.get(0)?.with_rules(&self.solver, work).map_err(|it| Failure::Invalid(it.into()))
    }

    /// An instance that no input holds. `data` is of the type `Instance` of the config's puzzle.
    pub fn adopt(&self, name: &str, data: impl Any + Send + Sync) -> Instances {
        Instances(Inputs::of(name, vec![self.runner.config.puzzle.instance(Box::new(data))]))
    }

    /// The instances in `input`.
    pub fn read(&self, input: &Input) -> Result<Instances, Error> {
        let (config, mut inputs) = (&self.runner.config, Inputs::default());
        let puzzle = &config.puzzle;
        let mut add = |name: String, source| {
            let notes = inputs.add(puzzle, name, source)?;
            notes.iter().for_each(|note| self.runner.note(note));
            Ok::<_, Failure>(())
        };
        fn source(text: &str) -> Source<'_> {
            Source::new(text.trim_start_matches('\u{feff}').as_bytes())
        }
        match input {
            Input::Text(text) => add("text".to_owned(), source(text))?,
            Input::File(path) => add(text::name_of(path), text::open(path)?)?,
            Input::Parts(texts) => {
                for (text, number) in texts.iter().zip(1..) {
                    add(format!("item {number}"), source(text))?;
                }
                inputs.refuse_unused_preamble()?;
                inputs = Inputs::of("list", inputs.instances);
            }
            Input::Goal => {
                let lack = || Failure::at(puzzle.kind(), "it has no one goal: give an instance");
                inputs = match puzzle.only_instance() {
                    Some(only) => Inputs::of("start", vec![only]),
                    None => Inputs::of("goal", vec![puzzle.solved().ok_or_else(lack)?]),
                };
            }
        }
        inputs.refuse_unused_preamble()?;
        Ok(Instances(inputs))
    }

    /// `statewalk solve`, with `model` in place of the config's heuristic.
    pub fn solve(
        &self,
        Instances(inputs): &Instances,
        model: Option<Arc<dyn Model>>,
    ) -> Result<Vec<Record>, Error> {
        let (mut session, mut records) = (self.session(), Vec::new());
        if let Some(learned) = model.map(AnyHeuristicSpec::learned) {
            session.phases.iter_mut().for_each(|phase| phase.heuristic = learned.clone());
        }
        let keep = |record| {
            records.push(record);
            Ok(())
        };
        let chosen = inputs.chosen(&[])?;
        session.solve_all(inputs, &chosen, self.threads(), || {}, keep).map_err(Failure::from)?;
        Ok(records)
    }

    /// Solves a puzzle of the config's kind that no file holds, on this thread alone. Only the outcome has its moves.
    pub fn solve_one<P: Puzzle + 'static>(
        &self,
        puzzle: &Arc<P>,
        solver: &Solver,
    ) -> Result<(Record, Outcome<P::Action>), Error> {
        let session = self.session();
        let setup = session.setup_on_this_thread(solver);
        let outcome = self.runner.config.strategy().solve(puzzle, &setup);
        let outcome = outcome.map_err(|error| Failure::Invalid(error.to_string()))?;
        let answer = Answer { outcome: outcome.clone().map(|_| Vec::new()), line: None };
        let mut record = Record::new("search".to_owned(), answer);
        record.hint = record.hint.take().or_else(|| advice(&record, &self.runner.config));
        Ok((record, outcome))
    }

    /// `statewalk generate`. It gives fewer than `count` if patience ends first.
    pub fn generate(
        &self,
        count: usize,
        [least, most]: [Option<f64>; 2],
        is_unique: bool,
    ) -> Result<Vec<String>, Error> {
        let (session, mut texts) = (self.session(), Vec::new());
        self.note_ignored_limit("generate");
        self.solver.cores.lend(self.threads() - 1);
        let mut generator = Generator::new(&session, Criteria { least, most, is_unique });
        generator.run(count as u64, |text| {
            texts.push(text);
            Ok(())
        })?;
        if let count @ 1.. = generator.unknown {
            self.runner.note(&format!("note: left out {count} that were not decided in time"));
        }
        Ok(texts)
    }

    /// `statewalk verify`, of the answers in `text`, which is that of `file`.
    pub fn verify(&self, instances: &Instances, file: &str, text: &str) -> Result<Value, Error> {
        let verdicts = Verdict::of_all(&instances.0, (file, text), &self.solver)?;
        let going = verdicts.take_while(|_| !self.solver.cancel.is_triggered());
        Ok(going.map(|verdict| verdict.as_json()).collect())
    }

    /// `statewalk analyse`, with `--list` and `--slack`.
    pub fn analyse(
        &self,
        Instances(inputs): &Instances,
        list: usize,
        slack: Option<f64>,
    ) -> Result<Value, Error> {
        let (session, mut questions, mut all) = (self.session(), Questions::default(), Vec::new());
        questions.list = list;
        questions.slack = slack.map(checked_slack).transpose().map_err(Failure::Invalid)?;
        let analyse = |index| {
            Findings::new(&session, inputs.name(index), &inputs.instances[index], questions)
        };
        let keep = |findings: Findings| {
            all.push(findings.as_json(true));
            Ok(())
        };
        in_order(&session.solver, self.threads(), inputs.instances.len(), analyse, keep)
            .map_err(Failure::from)?;
        Ok(all.into())
    }

    /// `statewalk analyse --hardest`, of the first instance.
    pub fn hardest(&self, instances: &Instances) -> Result<Value, Error> {
        let hardest = self.with_first(("hardest", instances), |it, solver| it.hardest(solver))?;
        let hardest = hardest.map_err(|error| Failure::Invalid(error.to_string()))?;
        if hardest.states.iter().any(Result::is_err) {
            self.runner
                .note("note: `solve` cannot read these, since the puzzle has no `write_start`");
        }
        Ok(hardest_as_json(&instances.0.name(0), &hardest))
    }

    /// `statewalk explore`, from the first instance. The states come only if they are wanted.
    pub fn explore(
        &self,
        instances: &Instances,
        wants_states: bool,
    ) -> Result<(Value, Labelled), Error> {
        self.solver.cores.lend(self.threads() - 1);
        let (Exploration { layers, stopped_by, .. }, states) =
            self.with_first(("explore", instances), |puzzle, solver| match wants_states {
                true => puzzle.states_by_depth(solver),
                false => (puzzle.explore(solver, &mut |_| {}), Labelled::default()),
            })?;
        Ok((json!({ "layers": layers, "stopped_by": stopped_by }), states))
    }
}
