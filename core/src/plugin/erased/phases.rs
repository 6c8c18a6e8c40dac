//! The phases of a config on one instance, with the heuristics' tables growing between searches.
//!
//! Nothing here knows the puzzle's type, so it is compiled once.

use std::{any::Any, sync::Mutex};

use super::{AnyHeuristicSpec, Defaults, PhaseSpec, SolveError, portfolio::Configured};
use crate::{
    Cost, Monitor, PhaseEnd, Stop,
    control::{self, Budget, Interlude},
    engines::{Auto, Profile, run_auto},
    plugin::{EngineSpec, HeuristicRole, Setup},
};

/// A heuristic for a puzzle of any type.
pub(super) struct Built {
    pub(super) heuristic: Box<dyn Any + Send + Sync>,
    pub(super) is_admissible: bool,
    pub(super) is_slow: bool,
}

pub(super) type Builder = control::Builder<Built, SolveError>;
type Growing<'a> = control::Growing<'a, Built, SolveError>;

/// What the phases need of an instance.
pub(super) trait Instance: Sync {
    fn builder(&self, spec: &AnyHeuristicSpec) -> Builder;

    /// How many moves the start has.
    fn branching(&self) -> u64;

    fn estimate_at_start(&self, heuristic: &Built) -> Cost;

    /// Whether a heuristic can be derived from its rules.
    fn can_derive(&self) -> bool;

    fn has_first_solution(&self) -> bool;

    fn has_group(&self) -> bool;

    fn profile(&self, monitor: &Monitor) -> Result<Profile, Stop>;
}

/// Runs an engine with a heuristic and a bound.
pub(super) type RunEngine<'a> =
    dyn Fn(&dyn EngineSpec, [&Built; 2], Option<&Interlude>) -> Result<(), Stop> + Sync + 'a;

/// One search with a heuristic and a bound. It tells whether it has an answer, without which a larger
/// table is worth a try.
pub(super) type Attempt<'a> = dyn FnMut([&Built; 2]) -> Result<bool, Stop> + 'a;

pub(super) struct Driver<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) setup: Setup<'a>,
    pub(super) instance: &'a dyn Instance,
    pub(super) defaults: &'a Defaults,
    /// Why the search has ended with [`Stop::Error`].
    pub(super) error: &'a Mutex<Option<SolveError>>,
}

/// A heuristic and, once that has proved not to be admissible, a bound.
pub(super) struct Heuristics<'a> {
    heuristic: Growing<'a>,
    bound: Option<Growing<'a>>,
}

impl<'a> Heuristics<'a> {
    fn each(&mut self) -> impl Iterator<Item = &mut Growing<'a>> {
        [&mut self.heuristic].into_iter().chain(&mut self.bound)
    }

    pub(super) fn built(&self) -> [&Built; 2] {
        let heuristic = self.heuristic.built.as_ref().expect("it was updated");
        [heuristic, self.bound.as_ref().and_then(|it| it.built.as_ref()).unwrap_or(heuristic)]
    }
}

fn is_auto(phase: &PhaseSpec) -> bool {
    (&*phase.engine as &dyn Any).is::<Auto>()
}

impl<'a> Driver<'a> {
    pub(super) fn run_phases(&self, phases: &[PhaseSpec], run: &RunEngine) -> Result<(), Stop> {
        let monitor = self.monitor;
        let heuristics_of = |phase: &PhaseSpec| {
            // A budget would end the phase at another point with each table.
            let is_pooled = phase.engine.shares_growing_tables() && phase.nodes.is_none();
            let is_unused = phase.engine.heuristic_role() == HeuristicRole::Unused;
            self.heuristics(
                if is_unused { &self.defaults.zero } else { &phase.heuristic },
                is_pooled,
            )
        };
        let mut all: Vec<_> = phases.iter().map(heuristics_of).collect();
        // Pinned tables come before the clock starts.
        if self.setup.growth.is_none() {
            for (phase, heuristics) in phases.iter().zip(&mut all) {
                let is_needed = !(is_auto(phase) && phase.heuristic.is_optional);
                if is_needed && self.update(heuristics, None) == Err(Stop::Error) {
                    return Err(Stop::Error);
                }
            }
        }
        let mut all = all.into_iter();
        monitor.in_turn(phases.len(), &mut |number| {
            let phase @ PhaseSpec { name, engine, heuristic, nodes } = &phases[number];
            let mut heuristics = all.next().expect("each phase has its own");
            monitor.name_search(name.as_deref().unwrap_or(engine.kind()));
            monitor.phase(name.as_deref().unwrap_or_default(), *nodes, || {
                if is_auto(phase) {
                    return run_auto(&Configured::new(self, heuristic, run, nodes.is_none()));
                }
                self.search(&mut heuristics, None, &mut |built| {
                    run(&**engine, built, None)?;
                    Ok(monitor.best_cost().is_some() || monitor.is_decided())
                })
            })
        })
    }

    pub(super) fn heuristics(&self, spec: &AnyHeuristicSpec, is_pooled: bool) -> Heuristics<'a> {
        Heuristics { heuristic: self.growing(spec, is_pooled), bound: None }
    }

    fn growing(&self, spec: &AnyHeuristicSpec, is_pooled: bool) -> Growing<'a> {
        let builder = (self.instance.builder(spec), spec.digest);
        // Only the moves under an admissible heuristic are the same with any table.
        Growing::new((self.monitor, self.setup), builder, is_pooled, |built| built.is_admissible)
    }

    /// Makes attempts, each until a larger table is due, until one ends with an answer.
    pub(super) fn search(
        &self,
        heuristics: &mut Heuristics<'a>,
        interlude: Option<&Interlude>,
        attempt: &mut Attempt,
    ) -> Result<(), Stop> {
        let monitor = self.monitor;
        loop {
            self.update(heuristics, interlude)?;
            let Some(missing) = heuristics.each().filter_map(|it| it.sizes.nodes_missing()).min()
            else {
                return attempt(heuristics.built()).map(drop);
            };
            // Prices count generated nodes, and budgets expanded ones.
            let branching = self.instance.branching().max(2);
            let budget = match heuristics.heuristic.sizes.is_pooled() && heuristics.bound.is_none()
            {
                true => Budget::Rough(missing.div_ceil(branching)),
                false => Budget::Exact(missing.div_ceil(branching)),
            };
            let (before, mut has_answer) = (monitor.expanded_in_turn(), false);
            let end = monitor.run_phase("", budget, &mut || {
                attempt(heuristics.built()).map(|found| has_answer = found)
            });
            let is_done = has_answer || end.is_err() || monitor.is_decided();
            // After a lack of memory, or an end without an answer, only a larger table can help.
            let spent = (monitor.expanded_in_turn() - before).saturating_mul(branching);
            heuristics.each().for_each(|it| it.sizes.pay(if is_done { spent } else { missing }));
            if is_done {
                return end.and_then(PhaseEnd::into_result);
            }
        }
    }

    /// Builds the heuristics at the sizes that are due. A larger table is work that `interlude` is told of.
    pub(super) fn update(
        &self,
        heuristics: &mut Heuristics<'a>,
        interlude: Option<&Interlude>,
    ) -> Result<(), Stop> {
        let before_growing = |price: u64| {
            interlude
                .map_or(Ok(()), |interlude| interlude(price / self.instance.branching().max(2)))
        };
        let update = |growing: &mut Growing| {
            growing.update(&before_growing).unwrap_or_else(|error| {
                *self.error.lock().expect("no store panicked") = Some(error);
                Err(Stop::Error)
            })
        };
        update(&mut heuristics.heuristic)?;
        if heuristics.built()[0].is_admissible {
            return Ok(());
        }
        match update(
            heuristics.bound.get_or_insert_with(|| self.growing(&self.defaults.bound, false)),
        ) {
            // The search can do without a bound.
            Err(Stop::Memory) => Ok(()),
            result => result,
        }
    }
}
