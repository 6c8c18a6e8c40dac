//! The check of a whole kind of puzzle: many instances, all its heuristics, and its file format.

mod format;

use std::{any::TypeId, time::Instant};

use rand::SeedableRng;
use serde_json::json;

use super::{
    CheckError, EngineSet, EngineSpec, HeuristicRole, PuzzleSpec, Registry, Setup,
    catalog::{Catalog, Kind},
    erased::{AnyHeuristicSpec, Contenders},
    instance::{AnyPuzzleSpec, Instance},
};
use crate::{
    Rng, Solver,
    check::{Counterexample, DEFAULT_STATES, DEFAULT_TIME, Law, Report, Verdict, guarded},
    control::FreshTables,
};

impl<E: EngineSet> Registry<E> {
    /// Tests every [`Law`] on instances from [`PuzzleSpec::sample`], with each registered
    /// heuristic and engine at its default keys. The solver is used as by [`Solver::check`].
    pub fn check<S: PuzzleSpec>(&self, spec: S, solver: &Solver) -> Result<Report, CheckError> {
        let catalog = self.catalog();
        if let Some(fault) = catalog.fault() {
            return Err(CheckError::Unusable(fault));
        }
        if !catalog.puzzles.iter().any(|kind| kind.owner == TypeId::of::<S>()) {
            return Err(CheckError::Unusable(format!("`{}` is not registered", S::KIND)));
        }
        let spec = AnyPuzzleSpec::new(spec);
        let engines = catalog.default_engines();
        let contenders = Contenders {
            compiled: &catalog.compiled,
            heuristics: catalog.default_heuristics(&spec),
            engines: engines.iter().map(|engine| &**engine).collect(),
            setup: Setup::new(solver, &FreshTables),
        };
        Checker { spec: &spec, contenders }.check_samples()
    }
}

impl Catalog {
    /// The engines that work without keys.
    pub fn default_engines(&self) -> Vec<Box<dyn EngineSpec>> {
        self.engines.iter().filter_map(|kind| kind.parse(&json!({})).ok()).collect()
    }

    /// The puzzle's heuristics that work without keys, with its default ranking first. `zero` has
    /// no law of its own to break, and is among them only as a default.
    pub fn default_heuristics(&self, spec: &AnyPuzzleSpec) -> Vec<AnyHeuristicSpec> {
        let ranking = spec.default_heuristic(HeuristicRole::Ranking);
        let bound = spec.default_heuristic(HeuristicRole::Bound);
        let mut kinds = self.heuristics_for(spec.kind());
        kinds.retain(|kind| kind.name != "zero" || [ranking, bound].contains(&"zero"));
        kinds.sort_by_key(|kind| kind.name != ranking);
        let parse = |kind: &Kind<AnyHeuristicSpec>| {
            let mut spec = kind.parse(&json!({})).ok()?;
            spec.is_optional = kind.is_universal && ![ranking, bound].contains(&kind.name);
            Some(spec)
        };
        kinds.into_iter().filter_map(parse).collect()
    }
}

/// What to check, for any number of instances.
#[allow(missing_docs)]
pub struct Checker<'a> {
    pub spec: &'a AnyPuzzleSpec,
    pub contenders: Contenders<'a>,
}

impl Checker<'_> {
    const MAX_SAMPLES: usize = 300;
    /// No further sample is drawn once this many states were visited.
    const SAMPLED_STATES: usize = DEFAULT_STATES / 2;
    /// The least that an instance gets when many share the default number of states.
    const MIN_STATES: usize = 500;

    /// Checks instances from the spec's `sample`.
    pub fn check_samples(&self) -> Result<Report, CheckError> {
        let solver = self.contenders.setup.solver;
        let deadline = Instant::now() + DEFAULT_TIME;
        let mut rng = Rng::seed_from_u64(solver.seed);
        let mut report = Report::default();
        let mut smallest: Option<Box<Counterexample>> = None;
        for number in 1..=Self::MAX_SAMPLES {
            let Some(instance) = self.draw(AnyPuzzleSpec::sample, &mut rng, &mut report)? else {
                break;
            };
            let origin = format!("sample {number} of seed {}", solver.seed);
            // After a fault, the other samples serve to find a smaller case of it.
            let states = if smallest.is_some() { Self::MIN_STATES * 10 } else { DEFAULT_STATES };
            match (self.check_one(&instance, &origin, states, &mut report), &smallest) {
                (Ok(()), _) => {}
                (Err(CheckError::Broken(found)), Some(known))
                    if found.law != known.law || size(&found) >= size(known) => {}
                // Each panic also prints its message, so one is enough.
                (Err(CheckError::Broken(found)), _) if found.law != Law::Panic => {
                    smallest = Some(found);
                }
                (Err(error), _) => return Err(error),
            }
            let is_spent = report.states >= Self::SAMPLED_STATES || Instant::now() > deadline;
            if is_spent || solver.cancel.is_triggered() {
                break;
            }
        }
        if let Some(counterexample) = smallest {
            return Err(counterexample.into());
        }
        if report.instances == 0 {
            let why =
                "this puzzle has no samples: give an input, or implement `PuzzleSpec::sample`";
            return Err(CheckError::Unusable(why.to_owned()));
        }
        self.check_generated(&mut rng, &mut report)?;
        Ok(report)
    }

    /// Checks the given instances, and asks for the name of each as its turn comes.
    pub fn check_instances(
        &self,
        instances: &[Instance],
        name_of: &dyn Fn(usize) -> String,
    ) -> Result<Report, CheckError> {
        let states = (DEFAULT_STATES / instances.len().max(1)).max(Self::MIN_STATES);
        let mut report = Report::default();
        for (index, instance) in instances.iter().enumerate().filter(|it| it.1.error().is_none()) {
            if self.contenders.setup.solver.cancel.is_triggered() {
                break;
            }
            self.check_one(instance, &name_of(index), states, &mut report)?;
        }
        Ok(report)
    }

    fn check_one(
        &self,
        instance: &Instance,
        origin: &str,
        states: usize,
        report: &mut Report,
    ) -> Result<(), CheckError> {
        let mut text = None;
        let checked = guarded(|| {
            text = instance.text();
            let earlier = report.clone();
            let checked = instance.with_setup(&self.contenders.setup, |puzzle, &setup| {
                report.clone_from(&earlier);
                puzzle.check(&Contenders { setup, ..self.contenders.clone() }, states, report)
            });
            let unusable = |cause| CheckError::Unusable(format!("{origin}: {cause}"));
            let solution = match checked.map_err(String::from).map_err(unusable).flatten() {
                Ok(solution) => solution,
                Err(error) => return Ok(Err(error)),
            };
            let Some(text) = &text else { return Ok(Ok(())) };
            format::check(self.spec, instance, text, solution, report).map(Ok)
        });
        checked.unwrap_or_else(|fault| Err(fault.into())).map_err(|error| match error {
            CheckError::Broken(mut fault) => {
                fault.instance = Some(label(origin, text));
                fault.into()
            }
            other => other,
        })
    }

    /// An instance from `source`, which must give the same again from the same generator.
    fn draw(
        &self,
        source: fn(&AnyPuzzleSpec, &mut Rng) -> Option<Instance>,
        rng: &mut Rng,
        report: &mut Report,
    ) -> Verdict<Option<Instance>> {
        guarded(|| {
            let again = source(self.spec, &mut rng.clone());
            let Some(instance) = source(self.spec, rng) else { return Ok(None) };
            report.count(Law::Repeatable);
            match (instance.text(), again.and_then(|again| again.text())) {
                (Some(text), Some(again)) if text != again => {
                    let finding = format!("one seed gives both\n{text}and\n{again}");
                    Err(Counterexample::new(Law::Repeatable, finding))
                }
                _ => Ok(Some(instance)),
            }
        })
    }

    /// Generated instances may be large, so they get a glance, with no heuristic to be built.
    fn check_generated(&self, rng: &mut Rng, report: &mut Report) -> Result<(), CheckError> {
        const INSTANCES: usize = 8;
        let mut solver = self.contenders.setup.solver.clone();
        solver.limits.nodes = None;
        let setup = Setup::new(&solver, self.contenders.setup.tables);
        let contenders =
            Contenders { heuristics: Vec::new(), engines: Vec::new(), setup, ..self.contenders };
        let bare = Checker { contenders, ..*self };
        for number in 1..=INSTANCES {
            let Some(instance) = self.draw(AnyPuzzleSpec::generate, rng, report)? else { break };
            let origin = format!("generated instance {number}");
            let mut glance = Report::default();
            bare.check_one(&instance, &origin, Self::MIN_STATES, &mut glance)?;
            if glance.unsolvable_instances > 0 {
                let finding = "`generate` gave it, but it has no solution".to_owned();
                let mut fault = Counterexample::new(Law::Solvability, finding);
                fault.instance = Some(label(&origin, instance.text()));
                return Err(fault.into());
            }
        }
        Ok(())
    }
}

/// Where an instance came from, and below that its text, unless it is too long to read.
fn label(origin: &str, text: Option<String>) -> String {
    const MAX_BYTES: usize = 4096;
    format!("{origin}\n{}", text.filter(|text| text.len() <= MAX_BYTES).unwrap_or_default())
}

/// How much of a counterexample there is to read.
fn size(counterexample: &Counterexample) -> (usize, usize, usize) {
    let instance = counterexample.instance.as_deref().unwrap_or_default();
    let text = instance.split_once('\n').map_or(0, |(_origin, text)| text.len());
    (text, counterexample.moves.len(), counterexample.finding.len())
}
