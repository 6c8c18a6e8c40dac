//! A [`PuzzleSpec`] of any type, and its instances.

// Only the runner sees these, and each method is named after the documented one that it erases.
#![allow(missing_docs)]

use std::{any::Any, sync::Arc};

use super::{
    AnyPuzzle, Details, Files, HeuristicRole, InputError, KeyError, PuzzleSpec, Reading, Setup,
    Source, counted,
    erased::{ErasedPuzzle, downcast},
};
use crate::{Cost, Rng, Solver, Stop, rules::stable_hash};

type Remarks = Vec<(usize, String)>;
type Data = Box<dyn Any + Send + Sync>;
type Work<'a> = dyn FnMut(AnyPuzzle, &Solver) + 'a;

/// A parsed `[puzzle]` table.
#[derive(Clone)]
pub struct AnyPuzzleSpec {
    erased: Arc<dyn Erased>,
    /// The digest of the files that it has opened.
    pub files_digest: u64,
}

/// An instance of any puzzle, with the spec that read it.
pub struct Instance {
    spec: AnyPuzzleSpec,
    /// Or why it cannot be read.
    data: Result<Data, String>,
    /// The digest of its input and of its place there, if it was read from one.
    pub digest: Option<u64>,
}

/// Why an instance has no rules.
pub enum Unbuilt {
    Failed(String),
    Stopped(Stop),
}

impl From<Unbuilt> for String {
    fn from(unbuilt: Unbuilt) -> Self {
        match unbuilt {
            Unbuilt::Failed(cause) => cause,
            Unbuilt::Stopped(stop) => format!("stopped by {stop} while its rules were being built"),
        }
    }
}

trait Erased: Send + Sync {
    fn kind(&self) -> &'static str;
    fn default_heuristic(&self, role: HeuristicRole) -> &'static str;
    fn open(&mut self, files: &Files) -> Result<(), KeyError>;
    fn load(&self, source: &mut Source) -> Result<Reading<Data>, InputError>;
    fn describe(&self, instances: &[&dyn Any]) -> String;
    fn generate(&self, rng: &mut Rng) -> Option<Data>;
    fn solved(&self) -> Option<Data>;
    fn sample(&self, rng: &mut Rng) -> Option<Data>;
    fn only_instance(&self) -> Option<Data>;
    fn build(&self, data: &dyn Any, solver: &Solver) -> Result<AnyPuzzle, Stop>;
    fn extension(&self) -> Option<&'static str>;
    fn print_answer(&self, moves: &[String], cost: Cost) -> Option<String>;
    fn split_answers(&self, text: &str, instances: usize) -> Option<Vec<(usize, String)>>;
    fn lends_rules(&self) -> bool;
    fn lend_rules(&self, data: &dyn Any, solver: &Solver, work: &mut Work) -> Result<(), String>;
    fn details(&self, data: &dyn Any) -> Details;
    fn write(&self, data: &dyn Any) -> Option<String>;
}

fn boxed(instance: impl Any + Send + Sync) -> Data {
    Box::new(instance)
}

impl<S: PuzzleSpec> Erased for S {
    fn kind(&self) -> &'static str {
        S::KIND
    }

    fn default_heuristic(&self, role: HeuristicRole) -> &'static str {
        match role {
            HeuristicRole::Unused => "zero",
            HeuristicRole::Bound => S::BOUND,
            HeuristicRole::Ranking => S::RANKING,
        }
    }

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        PuzzleSpec::open(self, files)?;
        PuzzleSpec::validate(self)
    }

    fn load(&self, source: &mut Source) -> Result<Reading<Data>, InputError> {
        Ok(PuzzleSpec::load(self, source)?.and_then(|instance| Ok(boxed(instance))))
    }

    fn describe(&self, instances: &[&dyn Any]) -> String {
        PuzzleSpec::describe(self, &Vec::from_iter(instances.iter().map(|&it| downcast(it))))
    }

    fn generate(&self, rng: &mut Rng) -> Option<Data> {
        PuzzleSpec::generate(self, rng).map(boxed)
    }

    fn solved(&self) -> Option<Data> {
        PuzzleSpec::solved(self).map(boxed)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Data> {
        PuzzleSpec::sample(self, rng).map(boxed)
    }

    fn only_instance(&self) -> Option<Data> {
        PuzzleSpec::only_instance(self).map(boxed)
    }

    fn build(&self, data: &dyn Any, solver: &Solver) -> Result<AnyPuzzle, Stop> {
        self.build_within(downcast(data), &solver.monitor())
    }

    fn extension(&self) -> Option<&'static str> {
        S::EXTENSION
    }

    fn print_answer(&self, moves: &[String], cost: Cost) -> Option<String> {
        PuzzleSpec::print_answer(self, moves, cost)
    }

    fn split_answers(&self, text: &str, instances: usize) -> Option<Vec<(usize, String)>> {
        PuzzleSpec::split_answers(self, text, instances)
    }

    fn lends_rules(&self) -> bool {
        S::LENDS_RULES
    }

    fn lend_rules(&self, data: &dyn Any, solver: &Solver, work: &mut Work) -> Result<(), String> {
        PuzzleSpec::lend_rules(self, downcast(data), solver, work)
    }

    fn details(&self, data: &dyn Any) -> Details {
        PuzzleSpec::details(self, downcast(data))
    }

    fn write(&self, data: &dyn Any) -> Option<String> {
        PuzzleSpec::write(self, downcast(data))
    }
}

/// Each method is that of [`PuzzleSpec`].
impl AnyPuzzleSpec {
    pub(super) fn new(spec: impl PuzzleSpec) -> Self {
        Self { erased: Arc::new(spec), files_digest: 0 }
    }

    /// `data` must be of the spec's type `Instance`.
    pub fn instance(&self, data: Data) -> Instance {
        Instance { spec: self.clone(), data: Ok(data), digest: None }
    }

    pub fn kind(&self) -> &'static str {
        self.erased.kind()
    }

    pub fn default_heuristic(&self, role: HeuristicRole) -> &'static str {
        self.erased.default_heuristic(role)
    }

    pub fn extension(&self) -> Option<&'static str> {
        self.erased.extension()
    }

    pub fn print_answer(&self, moves: &[String], cost: Cost) -> Option<String> {
        self.erased.print_answer(moves, cost)
    }

    /// Opens and validates a spec that was just parsed.
    pub(super) fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        Arc::get_mut(&mut self.erased).expect("it has no clone yet").open(files)?;
        self.files_digest = files.digest.get();
        Ok(())
    }

    /// All the instances in `text`, or the first error.
    pub fn read(&self, text: &str) -> Result<Vec<Instance>, InputError> {
        let reading = self.erased.load(&mut Source::new(text.as_bytes()))?;
        reading.and_then(|data| Ok(self.instance(data))).into_instances()
    }

    /// It fails if no instance can be read. `locate` words the error of one that cannot.
    pub fn load(
        &self,
        source: &mut Source,
        locate: &dyn Fn(InputError) -> String,
    ) -> Result<(Vec<Instance>, Remarks), InputError> {
        let reading = self.erased.load(source)?;
        match reading.instances.first() {
            None if source.digest_as_preamble().is_none() => source.refuse_nothing()?,
            Some(Err(first)) if reading.instances.iter().all(Result::is_err) => {
                return Err(first.clone());
            }
            _ => {}
        }
        let remarks = reading.remarks();
        let instance = |(place, data): (usize, Result<_, _>)| Instance {
            spec: self.clone(),
            data: data.map_err(locate),
            digest: Some(stable_hash(&(source.digest(), place))),
        };
        Ok((reading.instances.into_iter().enumerate().map(instance).collect(), remarks))
    }

    pub fn describe(&self, instances: &[Instance]) -> String {
        let read: Vec<&dyn Any> =
            instances.iter().filter_map(|it| Some(it.data.as_deref().ok()? as _)).collect();
        match instances.len() - read.len() {
            0 => self.erased.describe(&read),
            bad if read.is_empty() => format!("{} that cannot be read", counted(bad, "instance")),
            bad => format!("{}; {bad} more cannot be read", self.erased.describe(&read)),
        }
    }

    pub fn generate(&self, rng: &mut Rng) -> Option<Instance> {
        self.erased.generate(rng).map(|data| self.instance(data))
    }

    pub fn solved(&self) -> Option<Instance> {
        self.erased.solved().map(|data| self.instance(data))
    }

    pub fn sample(&self, rng: &mut Rng) -> Option<Instance> {
        self.erased.sample(rng).map(|data| self.instance(data))
    }

    pub fn only_instance(&self) -> Option<Instance> {
        self.erased.only_instance().map(|data| self.instance(data))
    }
}

impl Instance {
    /// See [`PuzzleSpec::build`].
    pub fn puzzle(&self) -> Result<Box<dyn ErasedPuzzle>, String> {
        Ok(self.puzzle_within(&Solver::new())?)
    }

    /// See [`PuzzleSpec::build_within`].
    pub fn puzzle_within(&self, solver: &Solver) -> Result<Box<dyn ErasedPuzzle>, Unbuilt> {
        let data = self.data.as_deref().map_err(|cause| Unbuilt::Failed(cause.clone()))?;
        self.spec.erased.build(data, solver).map_err(Unbuilt::Stopped)?.0.map_err(Unbuilt::Failed)
    }

    /// See [`PuzzleSpec::split_answers`].
    pub fn split_answers(&self, text: &str, instances: usize) -> Option<Vec<(usize, String)>> {
        self.spec.erased.split_answers(text, instances)
    }

    /// What `work` gives for its rules, which it must use with the solver that it gets. It may be
    /// called several times. Any search goes through here.
    pub fn with_rules<T>(
        &self,
        solver: &Solver,
        mut work: impl FnMut(&dyn ErasedPuzzle, &Solver) -> T,
    ) -> Result<T, Unbuilt> {
        let (Ok(data), true) = (&self.data, self.lends_rules()) else {
            return Ok(work(&*self.puzzle_within(solver)?, solver));
        };
        let mut result = None;
        let lent = self.spec.erased.lend_rules(&**data, solver, &mut |puzzle, solver| {
            result = Some(puzzle.0.map(|puzzle| work(&*puzzle, solver)));
        });
        lent.and_then(|()| result.expect("the work is done at least once")).map_err(Unbuilt::Failed)
    }

    pub fn lends_rules(&self) -> bool {
        self.spec.erased.lends_rules()
    }

    /// Like [`with_rules`](Self::with_rules), for work that needs tables.
    pub fn with_setup<T>(
        &self,
        setup: &Setup,
        mut work: impl FnMut(&dyn ErasedPuzzle, &Setup) -> T,
    ) -> Result<T, Unbuilt> {
        self.with_rules(setup.solver, |puzzle, solver| {
            // Rules that are only lent must not be called by a build that outlives the work.
            let shared_tables = setup.shared_tables.filter(|_| !self.lends_rules());
            work(puzzle, &Setup { solver, shared_tables, ..*setup })
        })
    }

    /// Why it cannot be read, with its file and line.
    pub fn error(&self) -> Option<&str> {
        self.data.as_ref().err().map(String::as_str)
    }

    /// See [`PuzzleSpec::details`].
    pub fn details(&self) -> Details {
        self.data.as_deref().map(|data| self.spec.erased.details(data)).unwrap_or_default()
    }

    /// See [`PuzzleSpec::write`].
    pub fn text(&self) -> Option<String> {
        self.spec.erased.write(self.data.as_deref().ok()?)
    }
}
