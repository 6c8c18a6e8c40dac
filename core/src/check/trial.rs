//! The course of one instance's check.

use std::{
    fmt::Debug,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use super::{
    Counterexample, Law, Report, claims,
    distances::{Distances, Evidence},
    law::Verdict,
    survey::{Budget, Halt, Survey, Trial},
};
use crate::{
    INFINITE, Limits, Monitor, Solvability, Solver, State, Stop, rules::boxed::BoxedAction,
};

/// Enough for the whole 8-puzzle.
pub(crate) const DEFAULT_STATES: usize = 200_000;
pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Without a node limit, large states are cut down to this many bytes.
const DEFAULT_BYTES: usize = 64 << 20;
/// How many solutions are handed on, for the tests of notation.
const SOLUTIONS: usize = 16;

pub(super) fn debug_names<A: Debug>(actions: &[A]) -> Vec<String> {
    actions.iter().map(|action| format!("{action:?}")).collect()
}

/// Runs `test`, and turns a panic in it into a counterexample.
pub(crate) fn guarded<T>(test: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    catch_unwind(AssertUnwindSafe(test)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Counterexample::new(Law::Panic, format!("it panicked: {text}")))
    })
}

impl Trial<'_> {
    /// Tests every law, on up to `states` states unless the solver has a node limit. Gives some
    /// solutions, with the cheapest known one first.
    pub(crate) fn run(
        &self,
        solver: &Solver,
        states: usize,
        report: &mut Report,
    ) -> Verdict<Vec<Vec<BoxedAction>>> {
        let unlimited = Solver { limits: Limits::default(), observer: None, ..solver.clone() };
        let monitor = Monitor::new(&unlimited);
        let mut survey = Survey::new(self, &monitor);
        guarded(|| survey.conduct(solver, states, report)).map_err(|fault| {
            let Some(node) = survey.focus.get().filter(|_| fault.law == Law::Panic) else {
                return fault;
            };
            let place = || Err::<(), _>(survey.subject().fault(Law::Panic, node, fault.finding));
            guarded(place).expect_err("a fault either way")
        })
    }
}

/// The limit that ended a visit, if one did.
fn stop_of(visit: Result<(), Halt>) -> Verdict<Option<Stop>> {
    match visit {
        Ok(()) => Ok(None),
        Err(Halt::Stopped(stop)) => Ok(Some(stop)),
        Err(Halt::Broken(counterexample)) => Err(counterexample),
    }
}

impl Survey<'_> {
    fn conduct(
        &mut self,
        solver: &Solver,
        states: usize,
        report: &mut Report,
    ) -> Verdict<Vec<Vec<BoxedAction>>> {
        report.instances += 1;
        if let Some(stop) = stop_of(self.begin(report))? {
            report.stopped_by = Some(stop);
            return Ok(Vec::new());
        }
        let state_bytes = self.state(0).heap_bytes().max(1);
        let states = match solver.limits.nodes {
            Some(nodes) => nodes.min(1 << 30) as usize,
            None => states.min(DEFAULT_BYTES / state_bytes),
        };
        let time = solver.limits.time.unwrap_or(DEFAULT_TIME).min(Duration::from_secs(1 << 30));
        let budget = |states, share| Budget { states, deadline: Instant::now() + time / share };

        let stop = stop_of(self.spread(0, budget(states, 2), report))?;
        // Engines may loop on a broken puzzle, so the laws that can name its fault go first. They
        // are counted when they are tested for the last time.
        let mut uncounted = Report::default();
        let mut distances = self.judge(if stop.is_none() { report } else { &mut uncounted })?;

        let mut brief = Solver { observer: None, ..solver.clone() };
        brief.limits = Limits {
            time: Some(time / 4 / self.trial.engines.len().clamp(1, 8) as u32),
            nodes: Some((2 * self.space.nodes.len()).min(states / 20) as u64 + 500),
            ..Limits::default()
        };
        self.check_first_solution(&brief, time / 8, report)?;
        let (claims, solution) = claims::gather(&self.trial.engines, &brief)?;

        if stop.is_some() {
            let further = |survey: &Self| budget(survey.space.nodes.len() + states / 4, 8);
            if let Some(solution) = solution {
                stop_of(self.surround(&solution, further(self), report))?;
            }
            stop_of(self.wander(further(self), report))?;
            distances = self.judge(report)?;
        }
        self.evidence(&distances).check_claims(&claims, report)?;
        self.record(&distances, stop, report);
        Ok(self.solutions(&distances))
    }

    fn evidence<'e>(&'e self, distances: &'e Distances) -> Evidence<'e> {
        Evidence { subject: self, space: &self.space, distances }
    }

    /// Tests the laws that need the graph of all that was visited.
    fn judge(&mut self, report: &mut Report) -> Verdict<Distances> {
        self.check_last_batches(report)?;
        self.check_backward(report)?;
        self.check_symmetry(report)?;
        self.check_pieces(report)?;
        self.check_simplification(report)?;
        self.check_regression(report)?;
        self.check_uniform(report)?;
        self.check_group(report)?;
        self.check_features(report)?;
        self.check_advisor(report)?;
        self.focus.set(None);
        let puzzle = self.trial.puzzle;
        let distances = Distances::new(&self.space);
        let evidence = self.evidence(&distances);
        evidence.check_solvability(puzzle.solvability(), report)?;
        if puzzle.is_acyclic() {
            evidence.check_acyclic(report)?;
        }
        evidence.check_dead_ends(report)?;
        evidence.check_forced_moves(report)?;
        evidence.check_dominance(report)?;
        self.check_resources(evidence, report)?;
        self.check_legal_actions(evidence, report)?;
        self.check_macros(evidence, report)?;
        evidence.check_swaps(report)?;
        self.check_detours(evidence, report)?;
        self.check_jumps(report)?;
        evidence.check_rules_together(report)?;
        if puzzle.is_acyclic() && puzzle.keeps_swaps() {
            evidence.check_kept_swaps(report)?;
        }
        self.estimates.iter().try_for_each(|estimates| estimates.check(evidence, report))?;
        self.check_refutations(evidence, report)?;
        self.focus.set(None);
        Ok(distances)
    }

    fn record(&self, distances: &Distances, stop: Option<Stop>, report: &mut Report) {
        let nodes = 0..self.space.nodes.len();
        report.states += nodes.len();
        report.exact_states += nodes.filter(|&node| distances.exact(node).is_some()).count();
        let is_declared = self.trial.puzzle.solvability() == Solvability::Unsolvable;
        report.unsolvable_instances += usize::from(is_declared || distances.least[0] == INFINITE);
        report.moves += self.space.edges.len();
        match self.space.is_whole() {
            true => report.whole_instances += 1,
            false => report.stopped_by = stop,
        }
        for estimates in &self.estimates {
            estimates.measure(self.evidence(distances), report);
        }
    }

    /// The cheapest solutions through the start and through states from all over the space.
    fn solutions(&self, distances: &Distances) -> Vec<Vec<BoxedAction>> {
        let nodes = 0..self.space.nodes.len();
        let solvable: Vec<_> = nodes.filter(|&node| distances.most[node] != INFINITE).collect();
        let through = |&node: &usize| {
            let path = [self.space.path_to(node), distances.solution(&self.space, node)].concat();
            self.actions_along(&path)
        };
        solvable.iter().step_by(solvable.len().div_ceil(SOLUTIONS).max(1)).map(through).collect()
    }
}
