//! From the specs that a config names to the search that was compiled for them.

use std::{any::Any, sync::Arc};

use super::{
    attempts::Attempts,
    compiled::{AnyHeuristic, Compiled},
};
use crate::{
    Heuristic, Outcome, Puzzle, SearchError, Solvability, Solver, Stop, Zero,
    analysis::{Analysis, Questions},
    control::Effort,
    derived::Max,
    plugin::{EngineSpec, Setup, SetupError},
    rules::outlined,
};

/// A parsed `[heuristic]` table.
#[derive(Clone)]
pub struct AnyHeuristicSpec {
    pub kind: &'static str,
    spec: Arc<dyn Any + Send + Sync>,
    /// Whether a check passes over it in silence if it does not fit.
    pub(in crate::plugin) is_optional: bool,
    /// Those of `max`.
    pub parts: Vec<AnyHeuristicSpec>,
}

/// How a config says to search.
#[derive(Clone, Copy)]
pub struct Strategy<'a> {
    pub compiled: &'a Compiled,
    pub engine: &'a dyn EngineSpec,
    pub heuristic: &'a AnyHeuristicSpec,
    /// The bound for when `heuristic` is not admissible.
    pub bound: &'a AnyHeuristicSpec,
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

/// A heuristic, or the limit that prevented it.
type Built<P> = Result<Box<dyn AnyHeuristic<P>>, Stop>;

/// A heuristic, and a bound if that is not admissible.
type Heuristics<P> = (Box<dyn AnyHeuristic<P>>, Option<Box<dyn AnyHeuristic<P>>>);

/// One search. It has no heuristics if a limit prevented them, or if none is needed.
type Attempt<'a, P> = dyn FnMut(
        &Solver,
        Result<Heuristics<P>, Option<Stop>>,
    ) -> Result<Outcome<<P as Puzzle>::Action>, SearchError>
    + 'a;

impl Strategy<'_> {
    pub fn solve<P: Puzzle + 'static>(
        self,
        puzzle: &P,
        setup: &Setup,
    ) -> Result<Outcome<P::Action>, SolveError> {
        let is_pooled = self.engine.shares_growing_tables();
        self.climb(puzzle, setup, is_pooled, &mut |solver, heuristics| {
            self.attempt(puzzle, solver, heuristics)
        })
    }

    /// Only the strategy's bound takes part.
    pub(super) fn analyse<P: Puzzle + 'static>(
        self,
        puzzle: &P,
        setup: &Setup,
        questions: Questions,
    ) -> Result<Analysis<P::Action>, SolveError> {
        let mut fullest: Option<Analysis<P::Action>> = None;
        let mut stopped_by = None;
        let outcome = self.climb(puzzle, setup, true, &mut |solver, heuristics| {
            let analysis = match &heuristics {
                Ok((heuristic, bound)) => {
                    solver.analyse(puzzle, bound.as_deref().unwrap_or(&**heuristic), questions)
                }
                Err(stop) => solver.analyse_unless(*stop, puzzle, &Zero, questions),
            }?;
            let outcome = analysis.outcome.clone();
            stopped_by = outcome.stopped_by;
            let extent =
                |it: &Analysis<_>| (it.count.is_some(), it.listed.len(), it.first_moves.len());
            if fullest.as_ref().is_none_or(|fullest| extent(fullest) <= extent(&analysis)) {
                fullest = Some(analysis);
            }
            Ok(outcome)
        })?;
        let outcome = Outcome { stopped_by, ..outcome };
        Ok(Analysis { outcome, ..fullest.expect("there was an attempt") })
    }

    /// Makes attempts with ever larger tables.
    fn climb<P: Puzzle + 'static>(
        self,
        puzzle: &P,
        setup: &Setup,
        mut is_pooled: bool,
        attempt: &mut Attempt<P>,
    ) -> Result<Outcome<P::Action>, SolveError> {
        if puzzle.solvability() == Solvability::Unsolvable {
            return Ok(attempt(setup.solver, Err(None))?);
        }
        let mut attempts = Attempts::new(setup.solver.limits);
        let setup = &setup.for_one_instance();
        let mut spent = 0;
        loop {
            let time = attempts.next_limits(None).time;
            let effort = setup.growth.map(|growth| Effort::new(growth, is_pooled, spent, time));
            let heuristics = self.build(puzzle, &Setup { effort: effort.as_ref(), ..*setup })?;
            attempts.charge(effort.as_ref().map_or(0.0, Effort::charged));
            let is_blind = heuristics.as_ref().is_ok_and(|(it, _)| it.guarantee().is_admissible());
            if is_pooled && !is_blind && effort.as_ref().is_some_and(Effort::is_asked) {
                is_pooled = false;
                continue;
            }
            // Prices count generated nodes, and limits expanded ones.
            let due = effort.as_ref().and_then(Effort::allowance).filter(|_| heuristics.is_ok());
            let moves =
                due.map_or(1, |_| outlined::actions(puzzle, &puzzle.start()).count().max(2) as u64);
            let allowance = due.map(|due| due.div_ceil(moves));
            let solver = Solver { limits: attempts.next_limits(allowance), ..setup.solver.clone() };
            let outcome = attempt(&solver, heuristics.map_err(Some))?;
            effort.inspect(|effort| effort.pay(outcome.expanded.saturating_mul(moves)));
            // An engine that ends without a proof is as good as its table, so it gets the largest.
            spent = match outcome.stopped_by {
                None if outcome.expanded <= allowance.unwrap_or(0) => u64::MAX,
                _ => spent.saturating_add(due.unwrap_or(0)),
            };
            if let Some(outcome) = attempts.add(outcome, allowance) {
                return Ok(outcome);
            }
        }
    }

    fn build<P: Puzzle + 'static>(
        self,
        puzzle: &P,
        setup: &Setup,
    ) -> Result<Result<Heuristics<P>, Stop>, SolveError> {
        let heuristic = self.heuristic.build(self.compiled, puzzle, setup)?;
        let bound = match &heuristic {
            Ok(it) if !it.guarantee().is_admissible() => {
                self.bound.build(self.compiled, puzzle, setup)?.ok()
            }
            _ => None,
        };
        Ok(heuristic.map(|heuristic| (heuristic, bound)))
    }

    fn attempt<P: Puzzle + 'static>(
        self,
        puzzle: &P,
        solver: &Solver,
        heuristics: Result<Heuristics<P>, Option<Stop>>,
    ) -> Result<Outcome<P::Action>, SearchError> {
        let (heuristic, bound) = match heuristics {
            Ok(heuristics) => heuristics,
            Err(stop) => return solver.run(puzzle, &Zero, &Zero, &|_| stop.map_or(Ok(()), Err)),
        };
        let (engine, typed): (&dyn Any, &dyn Any) = (self.engine, &*heuristic);
        let search = self.compiled.search::<P>(engine, typed);
        let search = search.expect("an engine that was registered too late is refused at start-up");
        let bound = bound.as_deref().unwrap_or(&*heuristic);
        solver.run(puzzle, &*heuristic, bound, &|run| search(engine, typed, run))
    }
}

impl AnyHeuristicSpec {
    pub(in crate::plugin) fn new(kind: &'static str, spec: Arc<dyn Any + Send + Sync>) -> Self {
        Self { kind, spec, is_optional: false, parts: Vec::new() }
    }

    pub(super) fn build<P: Puzzle + 'static>(
        &self,
        compiled: &Compiled,
        puzzle: &P,
        setup: &Setup,
    ) -> Result<Built<P>, SolveError> {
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
        match setup.within(setup.scope, |setup| build(spec, puzzle, setup)) {
            Ok(built) => Ok(Ok(built)),
            Err(SetupError::Stopped(stop)) => Ok(Err(stop)),
            Err(SetupError::Unfit(why)) => Err(SolveError::Unfit(self.kind, why)),
        }
    }
}
