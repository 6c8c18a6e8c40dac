//! The check of one instance with registered heuristics and engines, and of its notation.

use std::any::Any;

use super::{
    ErasedPuzzle,
    boxed::BoxedNotation,
    compiled::{AnyHeuristic, Compiled},
    strategy::{AnyHeuristicSpec, SolveError},
};
use crate::{
    Cost, Outcome, Puzzle, SearchError, Solver, Stop,
    check::{BoxedHeuristic, Counterexample, EngineRun, HeuristicOf, Law, Report, Trial, Verdict},
    plugin::{EngineSpec, HeuristicRole, Setup, quoted},
    rules::boxed::BoxedAction,
};

/// Why a puzzle does not pass its check. `Debug` prints it like `Display`, for `unwrap` in tests.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// A law is broken.
    #[error(transparent)]
    Broken(#[from] Box<Counterexample>),
    /// The check could not be made, for this reason.
    #[error("{0}")]
    Unusable(String),
}

impl std::fmt::Debug for CheckError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}

/// The heuristics and engines that are checked on each instance.
#[derive(Clone)]
pub struct Contenders<'a> {
    pub compiled: &'a Compiled,
    pub heuristics: Vec<AnyHeuristicSpec>,
    pub engines: Vec<&'a dyn EngineSpec>,
    pub setup: Setup<'a>,
}

/// A solution as it is printed, and its cost.
pub struct Solution {
    pub line: String,
    pub cost: Cost,
}

/// A heuristic that was built for the instance.
pub(super) trait Contender {
    fn heuristic(&self) -> Box<dyn BoxedHeuristic + '_>;

    /// Whether `engine` was compiled for it.
    fn suits(&self, compiled: &Compiled, engine: &dyn Any) -> bool;

    fn solve(
        &self,
        compiled: &Compiled,
        engine: &dyn Any,
        solver: &Solver,
    ) -> Result<Outcome<BoxedAction>, SearchError>;
}

/// A heuristic, the limit that prevented it, or why there is none.
pub(super) type Built<'a> = Result<Result<Box<dyn Contender + 'a>, Stop>, SolveError>;

struct ContenderOf<'a, P: Puzzle> {
    puzzle: &'a P,
    heuristic: Box<dyn AnyHeuristic<P>>,
}

pub(super) fn build<'a, P: Puzzle + 'static>(
    puzzle: &'a P,
    spec: &AnyHeuristicSpec,
    compiled: &Compiled,
    setup: &Setup,
) -> Built<'a> {
    let built = spec.build(compiled, puzzle, setup)?;
    Ok(built.map(|heuristic| Box::new(ContenderOf { puzzle, heuristic }) as _))
}

impl<P: Puzzle + 'static> Contender for ContenderOf<'_, P> {
    fn heuristic(&self) -> Box<dyn BoxedHeuristic + '_> {
        Box::new(HeuristicOf { puzzle: self.puzzle, heuristic: &*self.heuristic })
    }

    fn suits(&self, compiled: &Compiled, engine: &dyn Any) -> bool {
        compiled.search::<P>(engine, &*self.heuristic).is_some()
    }

    fn solve(
        &self,
        compiled: &Compiled,
        engine: &dyn Any,
        solver: &Solver,
    ) -> Result<Outcome<BoxedAction>, SearchError> {
        let heuristic = &*self.heuristic;
        let search = compiled.search::<P>(engine, heuristic).expect("the engine suits it");
        let outcome =
            solver.run(self.puzzle, heuristic, heuristic, &|run| search(engine, heuristic, run))?;
        Ok(outcome.map(|actions| BoxedAction::list(&actions)))
    }
}

impl dyn ErasedPuzzle + '_ {
    /// Gives the cheapest solution that it met.
    pub(in crate::plugin) fn check(
        &self,
        contenders: &Contenders,
        states: usize,
        report: &mut Report,
    ) -> Result<Option<Solution>, CheckError> {
        let setup = contenders.setup.for_one_instance();
        let mut built = Vec::new();
        for spec in &contenders.heuristics {
            match setup
                .after_short_search(&|setup| self.contender(spec, contenders.compiled, setup))
            {
                Ok(Ok(heuristic)) => built.push((spec.kind, heuristic)),
                Ok(Err(stop)) => {
                    report.omit(format!(
                        "building the heuristic `{}` was stopped by {stop}",
                        spec.kind
                    ));
                }
                Err(SolveError::Unfit(..)) if spec.is_optional => {}
                Err(unfit @ SolveError::Unfit(..)) => report.omit(unfit.to_string()),
                Err(error) => return Err(CheckError::Unusable(error.to_string())),
            }
        }

        let heuristics = Vec::from_iter(built.iter().map(|(name, each)| (*name, each.heuristic())));
        let (compiled, mut engines) = (contenders.compiled, Vec::new());
        for (place, (name, contender)) in built.iter().enumerate() {
            for &spec in &contenders.engines {
                // Beyond the first heuristic, only one that can prove something makes a new claim.
                let may_prove = heuristics[place].1.guarantee().is_admissible()
                    && spec.heuristic_role() != HeuristicRole::Unused;
                if (place == 0 || may_prove) && contender.suits(compiled, spec) {
                    let solve = Box::new(move |solver: &_| contender.solve(compiled, spec, solver));
                    engines.push(EngineRun { engine: spec.kind(), heuristic: name, solve });
                }
            }
        }

        let puzzle = self.rules();
        let heuristics = heuristics.iter().map(|(name, each)| (*name, &**each)).collect();
        let move_names = &|actions: &[_]| puzzle.move_names(actions);
        let trial = Trial { puzzle, heuristics, engines, move_names };
        let mut cheapest = None;
        for actions in trial.run(contenders.setup.solver, states, report)? {
            let solution = check_notation(puzzle, &actions, report)?;
            cheapest = cheapest.or(solution);
        }
        Ok(cheapest)
    }
}

fn check_notation(
    puzzle: &dyn BoxedNotation,
    actions: &[BoxedAction],
    report: &mut Report,
) -> Verdict<Option<Solution>> {
    let Ok(cost) = puzzle.replay(actions, false) else { return Ok(None) };
    let (line, names) = (puzzle.write_answer(actions), puzzle.move_names(actions));
    let fault = |text: &str, flaw: String| {
        let finding = format!("the solution {actions:?} is printed as {}, {flaw}", quoted(text));
        Err(Counterexample::new(Law::Notation, finding))
    };
    if names.len() != actions.len() {
        return fault(&names.join(" "), format!("with {} names", names.len()));
    }
    for text in [&line, &names.join(" ")] {
        report.count(Law::Notation);
        if text.contains(['\n', '\r']) {
            return fault(text, "which is not one line".to_owned());
        }
        let read = match puzzle.read_answer(text) {
            Ok(read) => read,
            Err(why) => return fault(text, format!("which is refused: {why}")),
        };
        // Two moves with one effect may share a name, and the cheaper one is then read.
        match puzzle.replay(&read, true) {
            Ok(again) if again <= cost && puzzle.move_names(&read) == names => {}
            Ok(again) => return fault(text, format!("which is read as {read:?}, of cost {again}")),
            Err(why) => return fault(text, format!("which is read as {read:?}, where {why}")),
        }
    }
    Ok(Some(Solution { line, cost }))
}
