//! From the specs that a config names to the searches that were compiled for them.

use std::{
    any::Any,
    sync::{Arc, Mutex},
};

use super::{
    compiled::{AnyHeuristic, Compiled, downcast},
    phases::{Builder, Built, Driver, Instance},
};
use crate::{
    Cost, Heuristic, Monitor, Outcome, Puzzle, SearchError, Solvability, Solver, Stop, Zero,
    analysis::{Analysis, Questions},
    derived::Max,
    engines::Profile,
    plugin::{EngineSpec, Setup, SetupError},
    rules::outlined,
};

/// A parsed `[heuristic]` table.
#[derive(Clone)]
pub struct AnyHeuristicSpec {
    pub kind: &'static str,
    spec: Arc<dyn Any + Send + Sync>,
    /// That of its kind and keys, which keeps its tables apart from other heuristics'.
    pub digest: u64,
    /// Whether it is a default that may be passed over if it does not fit, as a check and `auto` do.
    pub is_optional: bool,
    /// Those of `max`.
    pub parts: Vec<AnyHeuristicSpec>,
}

/// A parsed `[[phase]]`, or the `[engine]` and `[heuristic]` of a config that has none.
#[derive(Clone)]
pub struct PhaseSpec {
    /// Without it, a record has the engine's own names for its phases, or else its kind.
    pub name: Option<String>,
    pub engine: Arc<dyn EngineSpec>,
    pub heuristic: AnyHeuristicSpec,
    pub nodes: Option<u64>,
}

/// How a config says to search.
#[derive(Clone, Copy)]
pub struct Strategy<'a> {
    pub compiled: &'a Compiled,
    pub phases: &'a [PhaseSpec],
    pub defaults: &'a Defaults,
}

/// The heuristics that a search may take beside those that a config names.
pub struct Defaults {
    /// The puzzle's `BOUND`, which serves beside a heuristic that is not admissible.
    pub bound: AnyHeuristicSpec,
    pub ranking: AnyHeuristicSpec,
    pub zero: AnyHeuristicSpec,
    /// `abstraction`, `simplified` and `perimeter`.
    pub derived: [AnyHeuristicSpec; 3],
    /// It comes before those where the moves form a group.
    pub cosets: AnyHeuristicSpec,
}

/// Why an instance has no answer.
#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error("the heuristic `{0}` does not fit: {1}")]
    Unfit(&'static str, String),
    #[error("{0}")]
    NotRegistered(String),
    #[error(transparent)]
    Search(#[from] SearchError),
}

/// A heuristic that can be handed to the engines that were compiled for its type.
type Typed<P> = Box<dyn AnyHeuristic<P>>;

/// What an analysis has taken, and what stopped it.
#[derive(Default)]
struct Work {
    stopped_by: Option<Stop>,
    expanded: u64,
    generated: u64,
    seconds: f64,
    setup_seconds: f64,
}

struct TypedInstance<'a, P> {
    puzzle: &'a Arc<P>,
    compiled: &'a Compiled,
}

impl<P: Puzzle + 'static> Instance for TypedInstance<'_, P> {
    fn builder(&self, spec: &AnyHeuristicSpec) -> Builder {
        let (puzzle, spec, compiled) =
            (self.puzzle.clone(), spec.clone(), self.compiled.builders());
        Arc::new(move |setup| {
            Ok(spec.build(&compiled, &*puzzle, setup)?.map(|heuristic| Built {
                is_admissible: heuristic.guarantee().is_admissible(),
                is_slow: heuristic.properties().is_slow,
                heuristic: Box::new(heuristic),
            }))
        })
    }

    fn branching(&self) -> u64 {
        outlined::actions(&**self.puzzle, &self.puzzle.start()).len() as u64
    }

    fn estimate_at_start(&self, heuristic: &Built) -> Cost {
        typed::<P>(heuristic).estimate(self.puzzle, &self.puzzle.start())
    }

    fn has_first_solution(&self) -> bool {
        self.puzzle.first_solution().is_some()
    }

    fn has_group(&self) -> bool {
        self.puzzle.group().is_some()
    }

    fn can_derive(&self) -> bool {
        self.puzzle.backward().is_some() || self.puzzle.simplification().is_some()
    }

    fn profile(&self, monitor: &Monitor) -> Result<Profile, Stop> {
        Profile::of(&**self.puzzle, monitor)
    }
}

fn typed<P: Puzzle + 'static>(built: &Built) -> &dyn AnyHeuristic<P> {
    &**downcast::<Typed<P>>(&*built.heuristic)
}

impl<'a> Strategy<'a> {
    pub fn solve<P: Puzzle + 'static>(
        self,
        puzzle: &Arc<P>,
        setup: &Setup,
    ) -> Result<Outcome<P::Action>, SolveError> {
        let (instance, error) =
            (&TypedInstance { puzzle, compiled: self.compiled }, &Mutex::default());
        let outcome = setup.solver.conduct(&**puzzle, &|search| {
            let setup = setup.for_one_instance();
            let driver =
                Driver { monitor: search, setup, instance, defaults: self.defaults, error };
            driver.run_phases(self.phases, &|engine, [heuristic, bound], interlude| {
                let (engine, heuristic): (&dyn Any, _) = (engine, typed::<P>(heuristic));
                let run = self.compiled.search::<P>(engine, heuristic);
                let run =
                    run.expect("an engine that was registered too late is refused at start-up");
                search.with_setup(&setup).with_interlude(interlude).run_engine(
                    heuristic,
                    typed(bound),
                    &|search| run(engine, heuristic, search),
                )
            })
        });
        take_error(error)?;
        Ok(outcome?)
    }

    /// Only the heuristic of the last phase takes part, or else the bound.
    pub(super) fn analyse<P: Puzzle + 'static>(
        self,
        puzzle: &Arc<P>,
        setup: &Setup,
        questions: Questions,
    ) -> Result<Analysis<P::Action>, SolveError> {
        let instance = TypedInstance { puzzle, compiled: self.compiled };
        let mut fullest: Option<Analysis<P::Action>> = None;
        let extent = |it: &Analysis<_>| {
            let proved = (it.outcome.cost.is_some(), it.outcome.lower_bound.unwrap_or(u64::MAX));
            (it.count.is_some(), it.listed.len(), it.first_moves.len(), proved)
        };
        let total = match puzzle.solvability() {
            Solvability::Unsolvable => Work::default(),
            _ => self.analyse_with_growing_tables(&instance, setup, &mut |solver, bound| {
                let analysis = solver.analyse(&**puzzle, typed::<P>(bound), questions)?;
                let Outcome { stopped_by, expanded, generated, .. } = analysis.outcome;
                if fullest.as_ref().is_none_or(|fullest| extent(fullest) <= extent(&analysis)) {
                    fullest = Some(analysis);
                }
                Ok(Work { stopped_by, expanded, generated, ..Work::default() })
            })?,
        };
        let mut analysis = match fullest {
            Some(analysis) => analysis,
            None => setup.solver.analyse_unless(total.stopped_by, &**puzzle, &Zero, questions)?,
        };
        let outcome = &mut analysis.outcome;
        (outcome.expanded, outcome.generated) = (total.expanded, total.generated);
        (outcome.seconds, outcome.setup_seconds) = (total.seconds, total.setup_seconds);
        outcome.stopped_by = total.stopped_by;
        Ok(analysis)
    }

    /// Gives the work of all attempts, and what stopped the last. An analysis needs solutions as dear
    /// as the best, so each attempt is a search of its own.
    fn analyse_with_growing_tables(
        self,
        instance: &dyn Instance,
        setup: &Setup,
        attempt: &mut dyn FnMut(&Solver, &Built) -> Result<Work, SearchError>,
    ) -> Result<Work, SolveError> {
        let mut solver = setup.solver.clone();
        solver.limits.soft_time = None;
        let unobserved = Solver { observer: None, ..solver.clone() };
        let (monitor, error) = (&Monitor::new(&unobserved), &Mutex::default());
        let driver = Driver {
            monitor,
            setup: setup.for_one_instance(),
            instance,
            defaults: self.defaults,
            error,
        };
        let spec = self.phases.last().map_or(&self.defaults.bound, |phase| &phase.heuristic);
        let result = driver.search(&mut driver.heuristics(spec, true), None, &mut |[_, bound]| {
            solver.limits.time = monitor.time_left();
            solver.limits.nodes = Some(monitor.nodes_left()).filter(|&nodes| nodes < 1 << 63);
            let work = attempt(&solver, bound).map_err(|fault| {
                *error.lock().expect("no store panicked") = Some(fault.into());
                Stop::Error
            })?;
            monitor.count(work.expanded, work.generated);
            work.stopped_by.map_or(Ok(true), Err)
        });
        take_error(error)?;
        Ok(Work {
            stopped_by: result.err(),
            expanded: monitor.expanded(),
            generated: monitor.generated(),
            seconds: monitor.seconds(),
            setup_seconds: monitor.setup_seconds(),
        })
    }
}

fn take_error(error: &Mutex<Option<SolveError>>) -> Result<(), SolveError> {
    error.lock().expect("no store panicked").take().map_or(Ok(()), Err)
}

impl AnyHeuristicSpec {
    pub(in crate::plugin) fn new(kind: &'static str, spec: Arc<dyn Any + Send + Sync>) -> Self {
        let digest = crate::rules::stable_hash(&kind);
        Self { kind, spec, digest, is_optional: false, parts: Vec::new() }
    }

    pub(in crate::plugin) fn spec<T: Any>(&self) -> &T {
        downcast(&*self.spec)
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// The heuristic, or the limit that prevented it.
    pub(super) fn build<P: Puzzle + 'static>(
        &self,
        compiled: &Compiled,
        puzzle: &P,
        setup: &Setup,
    ) -> Result<Result<Typed<P>, Stop>, SolveError> {
        if !self.parts.is_empty() {
            let mut parts = Vec::<Box<dyn Heuristic<P>>>::new();
            for part in &self.parts {
                match part.build(compiled, puzzle, setup)? {
                    Ok(part) => parts.push(part),
                    stopped => return Ok(stopped),
                }
            }
            return Ok(Ok(Box::new(Max::new(parts))));
        }
        let spec: &dyn Any = &*self.spec;
        let build = compiled.builder::<P>(spec).ok_or_else(|| {
            if compiled.knows::<P>() {
                return SolveError::Unfit(
                    self.kind,
                    "it is not made for this size or these [puzzle] keys: name another".into(),
                );
            }
            let name = std::any::type_name::<P>();
            SolveError::NotRegistered(format!("`{name}` is missing from its spec's `Puzzles`"))
        })?;
        let setup = setup.for_heuristic(self.digest);
        match setup.within(setup.scope, |setup| build(spec, puzzle, setup)) {
            Ok(built) => Ok(Ok(built)),
            Err(SetupError::Stopped(stop)) => Ok(Err(stop)),
            Err(SetupError::Unfit(why)) => Err(SolveError::Unfit(self.kind, why)),
        }
    }
}
