//! What engines claim, against the true distance and each other.

use super::{
    Counterexample, Law, Report,
    distances::{Evidence, at_least},
    law::Verdict,
};
use crate::{Cost, INFINITE, Outcome, SearchError, Solver, rules::boxed::BoxedAction};

type Solve<'a> = dyn Fn(&Solver) -> Result<Outcome<BoxedAction>, SearchError> + 'a;

/// An engine with a heuristic, ready to run on the instance.
pub(crate) struct EngineRun<'a> {
    pub(crate) engine: &'static str,
    pub(crate) heuristic: &'static str,
    pub(crate) solve: Box<Solve<'a>>,
}

/// What an engine found and proved. Solutions are replayed, so only the proof can be false.
pub(super) struct Claim {
    engine: &'static str,
    heuristic: &'static str,
    cost: Cost,
    /// The length of its solution, where that is known.
    moves: usize,
    lower_bound: Cost,
}

/// The engines' claims, and the cheapest solution that any of them found.
pub(super) fn gather(
    engines: &[EngineRun],
    solver: &Solver,
) -> Verdict<(Vec<Claim>, Option<Vec<BoxedAction>>)> {
    let mut claims: Vec<Claim> = Vec::new();
    let mut best = None;
    for &EngineRun { engine, heuristic, ref solve } in engines {
        let outcome = match solve(solver) {
            Ok(outcome) => outcome,
            Err(SearchError::CostOverflow | SearchError::Engine(_)) => continue,
            Err(SearchError::BoundBroken { cost, lower_bound }) => {
                claims.push(Claim { engine, heuristic, cost, moves: 0, lower_bound });
                continue;
            }
            Err(error) => {
                let finding = format!("in the solution from `{engine}`, {error}");
                return Err(Counterexample::new(Law::Engines, finding).blaming(heuristic));
            }
        };
        let cost = outcome.cost.unwrap_or(INFINITE);
        let moves = outcome.actions.as_ref().map_or(0, Vec::len);
        if claims.iter().all(|claim| cost < claim.cost) {
            best = outcome.actions;
        }
        let lower_bound = outcome.lower_bound.unwrap_or(INFINITE);
        claims.push(Claim { engine, heuristic, cost, moves, lower_bound });
    }
    Ok((claims, best))
}

impl Evidence<'_> {
    pub(super) fn check_claims(&self, claims: &[Claim], report: &mut Report) -> Verdict {
        let Some(best) = claims.iter().min_by_key(|claim| claim.cost) else { return Ok(()) };
        for claim in claims {
            report.count(Law::Engines);
            let refutation = if self.refutes(0, claim.lower_bound) {
                self.witness(0)
            } else if claim.lower_bound > self.space.unrounded(best.cost, best.moves) {
                format!("`{}` finds one of cost {}", best.engine, best.cost)
            } else {
                continue;
            };
            let (engine, proved) = (claim.engine, at_least(claim.lower_bound));
            let finding = format!("`{engine}` proves that {proved}, but {refutation}");
            return Err(self.subject.fault(Law::Engines, 0, finding).blaming(claim.heuristic));
        }
        Ok(())
    }
}
