//! The heuristics that `auto` takes under a config: those that fit, each with tables that grow.

use std::sync::Mutex;

use super::{
    AnyHeuristicSpec, SolveError,
    phases::{Driver, Heuristics, RunEngine},
};
use crate::{
    Cost, Monitor, Stop,
    control::{Interlude, lock},
    engines::{Choice, Portfolio, Profile, Role},
};

pub(super) struct Configured<'a> {
    driver: &'a Driver<'a>,
    /// The config's heuristic.
    given: &'a AnyHeuristicSpec,
    run: &'a RunEngine<'a>,
    /// Whether no budget could make the answer depend on a table of another instance.
    may_pool: bool,
    /// The prover holds this one while the improvers use the other.
    bound: Mutex<Option<Heuristics<'a>>>,
    ranking: Mutex<Ranking<'a>>,
}

#[derive(Default)]
struct Ranking<'a> {
    /// The heuristics to try, the best first.
    candidates: Vec<&'a AnyHeuristicSpec>,
    chosen: Option<Heuristics<'a>>,
}

impl<'a> Configured<'a> {
    pub(super) fn new(
        driver: &'a Driver<'a>,
        given: &'a AnyHeuristicSpec,
        run: &'a RunEngine<'a>,
        may_pool: bool,
    ) -> Self {
        Self { driver, given, run, may_pool, bound: Mutex::default(), ranking: Mutex::default() }
    }

    /// The heuristic of `spec`, unless it is a default that does not fit this instance or the memory.
    fn try_to_build(
        &self,
        spec: &AnyHeuristicSpec,
        is_pooled: bool,
    ) -> Result<Option<Heuristics<'a>>, Stop> {
        let mut heuristics = self.driver.heuristics(spec, is_pooled && self.may_pool);
        match self.driver.update(&mut heuristics, None) {
            Ok(()) => Ok(Some(heuristics)),
            Err(Stop::Memory) if spec.is_optional => Ok(None),
            Err(Stop::Error) if spec.is_optional => {
                let is_unfit = |error: &mut SolveError| matches!(error, SolveError::Unfit(..));
                let unfit = lock(self.driver.error).take_if(is_unfit).ok_or(Stop::Error)?;
                self.monitor().explain(|| unfit.to_string());
                Ok(None)
            }
            Err(stop) => Err(stop),
        }
    }

    /// Makes the first of `specs` that fits and is admissible the bound. Tells whether there is one.
    fn take_bound(&self, specs: &[&'a AnyHeuristicSpec], is_pooled: bool) -> Result<bool, Stop> {
        let defaults = self.driver.defaults;
        let mut candidates = Vec::new();
        for &spec in specs {
            let Some(heuristics) = self.try_to_build(spec, is_pooled)? else { continue };
            if !heuristics.built()[0].is_admissible {
                candidates.push(spec);
                continue;
            }
            self.monitor().explain(|| format!("the bound is `{}`", spec.kind));
            // Unless the puzzle has a ranking of its own, the bound serves as one.
            candidates.extend(
                (defaults.ranking.kind != defaults.bound.kind).then_some(&defaults.ranking),
            );
            candidates.extend([spec, &defaults.zero]);
            *lock(&self.bound) = Some(heuristics);
            *lock(&self.ranking) = Ranking { candidates, chosen: None };
            return Ok(true);
        }
        Ok(false)
    }

    /// Runs `work` with the heuristics of `role`.
    fn with<R>(
        &self,
        role: Role,
        work: &mut dyn FnMut(&mut Heuristics<'a>) -> Result<R, Stop>,
    ) -> Result<R, Stop> {
        if role == Role::Bound {
            return work(lock(&self.bound).as_mut().expect("the bound is chosen first"));
        }
        let mut ranking = lock(&self.ranking);
        while ranking.chosen.is_none() {
            let spec = ranking.candidates.remove(0);
            ranking.chosen = self.try_to_build(spec, false)?;
            if ranking.chosen.is_some() {
                self.monitor().explain(|| format!("the ranking is `{}`", spec.kind));
            }
        }
        work(ranking.chosen.as_mut().expect("one was chosen"))
    }
}

impl<'a> Portfolio for Configured<'a> {
    fn monitor(&self) -> &Monitor<'_> {
        self.driver.monitor
    }

    fn has_first_solution(&self) -> bool {
        self.driver.instance.has_first_solution()
    }

    fn profile(&self) -> Result<Profile, Stop> {
        self.driver.instance.profile(self.driver.monitor)
    }

    fn choose_bound(&self, for_ida_star: bool) -> Result<bool, Stop> {
        let defaults = self.driver.defaults;
        self.take_bound(&[self.given, &defaults.bound, &defaults.zero], for_ida_star)
    }

    fn is_bound_slow(&self) -> bool {
        lock(&self.bound).as_ref().is_some_and(|bound| bound.built()[0].is_slow)
    }

    fn estimate_at_start(&self, role: Role) -> Result<Cost, Stop> {
        self.with(role, &mut |heuristics| {
            self.driver.update(heuristics, None)?;
            Ok(self.driver.instance.estimate_at_start(heuristics.built()[0]))
        })
    }

    fn can_derive_bound(&self) -> bool {
        self.given.is_optional && self.driver.instance.can_derive()
    }

    fn derive_bound(&self, for_ida_star: bool) -> Result<bool, Stop> {
        // A heuristic that is no bound goes on ranking.
        let ranks = self.given.kind != "zero" && self.estimate_at_start(Role::Ranking)? > 0;
        let Driver { defaults, instance, .. } = *self.driver;
        let cosets = instance.has_group().then_some(&defaults.cosets);
        let specs = Vec::from_iter(cosets.into_iter().chain(&defaults.derived));
        let is_derived = self.take_bound(&specs, for_ida_star)?;
        if ranks {
            lock(&self.ranking).candidates.insert(0, self.given);
        }
        Ok(is_derived)
    }

    fn run(&self, choice: &Choice, interlude: Option<&Interlude>) -> Result<(), Stop> {
        let (driver, engine) = (self.driver, choice.spec());
        let search = &mut |heuristics: &mut Heuristics<'a>| {
            driver.search(heuristics, interlude, &mut |built| {
                (self.run)(engine, built, interlude).map(|()| true)
            })
        };
        match choice.role() {
            Some(role) => self.with(role, search),
            None => search(&mut driver.heuristics(&driver.defaults.zero, false)),
        }
    }
}
