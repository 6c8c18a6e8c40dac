//! The check of one instance with registered heuristics and engines, and of its notation.

use std::any::Any;

use super::{
    compiled::Compiled,
    strategy::{AnyHeuristicSpec, SolveError},
};
use crate::{
    Cost, Heuristic,
    check::{Counterexample, EngineRun, Law, Report, Trial, Verdict},
    control::replay,
    plugin::{EngineSpec, HeuristicRole, Notation, Setup, quoted},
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

/// Gives the cheapest solution that it met.
pub(super) fn check<P: Notation + 'static>(
    puzzle: &P,
    contenders: &Contenders,
    states: usize,
    report: &mut Report,
) -> Result<Option<Solution>, CheckError> {
    let setup = contenders.setup.for_one_instance();
    let mut built = Vec::new();
    for spec in &contenders.heuristics {
        match setup.after_short_search(&|setup| spec.build(contenders.compiled, puzzle, setup)) {
            Ok(Ok(heuristic)) => built.push((spec.kind, heuristic)),
            Ok(Err(stop)) => {
                report
                    .omit(format!("building the heuristic `{}` was stopped by {stop}", spec.kind));
            }
            Err(SolveError::Unfit(..)) if spec.is_optional => {}
            Err(unfit @ SolveError::Unfit(..)) => report.omit(unfit.to_string()),
            Err(error) => return Err(CheckError::Unusable(error.to_string())),
        }
    }

    let mut engines = Vec::new();
    for (place, (name, heuristic)) in built.iter().enumerate() {
        for spec in &contenders.engines {
            // Beyond the first heuristic, only one that can prove something makes a new claim.
            let may_prove = heuristic.guarantee().is_admissible()
                && spec.heuristic_role() != HeuristicRole::Unused;
            let (engine, typed): (&dyn Any, &dyn Any) = (*spec, &**heuristic);
            let search = contenders.compiled.search::<P>(engine, typed);
            engines.extend(search.filter(|_| place == 0 || may_prove).map(|search| EngineRun {
                engine: spec.kind(),
                heuristic: name,
                solve: Box::new(move |solver| {
                    solver
                        .run(puzzle, &**heuristic, &**heuristic, &|run| search(engine, typed, run))
                }),
            }));
        }
    }

    let heuristics = built.iter().map(|(name, each)| (*name, &**each as &dyn Heuristic<P>));
    let move_names = &|actions: &[P::Action]| puzzle.move_names(actions);
    let trial = Trial { puzzle, heuristics: heuristics.collect(), engines, move_names };
    let mut cheapest = None;
    for actions in trial.run(contenders.setup.solver, states, report)? {
        let solution = check_notation(puzzle, &actions, report)?;
        cheapest = cheapest.or(solution);
    }
    Ok(cheapest)
}

fn check_notation<P: Notation>(
    puzzle: &P,
    actions: &[P::Action],
    report: &mut Report,
) -> Verdict<Option<Solution>> {
    let Ok(cost) = replay(puzzle, actions, |_, _| true) else { return Ok(None) };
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
        match replay(puzzle, &read, |state, action| puzzle.allows(state, action)) {
            Ok(again) if again <= cost && puzzle.move_names(&read) == names => {}
            Ok(again) => return fault(text, format!("which is read as {read:?}, of cost {again}")),
            Err(why) => return fault(text, format!("which is read as {read:?}, where {why}")),
        }
    }
    Ok(Some(Solution { line, cost }))
}
