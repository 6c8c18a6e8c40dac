//! A ground task, as a puzzle.

mod actions;
mod axioms;
mod condition;
mod facts;
mod generator;
mod relevance;

use std::sync::{Arc, OnceLock};

use statewalk_core::{Cost, Features, Lease, Monitor, Packing, Puzzle, Stop};

pub use self::facts::Facts;
pub(crate) use self::{
    actions::Actions,
    axioms::{GroundAxioms, Strata},
    condition::{Disjunctions, Literal, Test},
    relevance::Achiever,
};
use self::{
    facts::Gaps,
    generator::{Applicable, Generator},
};
use crate::{Instance, budget::Budget, ground::ground, heuristics::Relaxation, lists::Lists};

/// What grounding gives. A *fact* is an atom whose truth can change.
pub(crate) struct Ground {
    /// That of each fact. The derived facts come last, and each part is in order.
    pub(crate) atoms: Lists<u32>,
    pub(crate) basic_facts: u32,
    pub(crate) start: Vec<u32>,
    pub(crate) goal: Vec<Test>,
    pub(crate) disjunctions: Disjunctions,
    pub(crate) actions: Actions,
    pub(crate) axioms: GroundAxioms,
}

/// A planning task whose actions have been given their objects. A move is the number of such an action,
/// and [`Notation`](statewalk_core::plugin::Notation) gives its name.
pub struct Task {
    pub(crate) instance: Instance,
    pub(crate) ground: Ground,
    pub(crate) strata: Strata,
    pub(crate) achievers: Lists<Achiever>,
    start: Facts,
    /// For the actions that can help to reach the goal, and for the others.
    relevant: Generator,
    irrelevant: Generator,
    /// The heuristics share it.
    pub(crate) relaxation: OnceLock<Arc<Relaxation>>,
    _lease: Lease,
}

impl Task {
    /// Grounds `instance` within the time and the memory of `monitor`.
    pub fn new(instance: &Instance, monitor: &Monitor) -> Result<Self, Stop> {
        let mut budget = Budget::new(monitor);
        let ground = ground(&instance.domain, &instance.problem, &mut budget)?;
        let (strata, achievers) = (Strata::new(&ground, false), relevance::achievers(&ground));
        let mut start = Facts::none(ground.atoms.len());
        ground.start.iter().for_each(|&fact| start.set(Literal::new(fact, true)));
        strata.derive(&ground, &mut start);

        let is_relevant = relevance::relevant_actions(&ground, &strata, &achievers, &mut budget)?;
        let (relevant, irrelevant): (Vec<_>, Vec<_>) =
            (0..ground.actions.len()).partition(|&action| is_relevant[action as usize]);
        let relevant = Generator::new(&ground, &start, &relevant, &mut budget)?;
        let irrelevant = Generator::new(&ground, &start, &irrelevant, &mut budget)?;
        let of_facts = 2 * ground.atoms.bytes()
            + ground.disjunctions.bytes()
            + 2 * ground.axioms.bodies.bytes();
        let of_actions =
            ground.actions.bytes() + achievers.bytes() + relevant.bytes() + irrelevant.bytes();
        Ok(Self {
            _lease: budget.keep(of_facts + of_actions)?,
            instance: instance.clone(),
            relaxation: OnceLock::new(),
            ground,
            strata,
            achievers,
            start,
            relevant,
            irrelevant,
        })
    }

    pub(crate) fn is_applicable(&self, state: &Facts, action: u32) -> bool {
        self.ground.disjunctions.holds(&self.ground.actions.preconditions[action], state)
    }

    /// How many parts of the goal are false.
    pub(crate) fn unmet_goals(&self, state: &Facts) -> usize {
        self.ground
            .goal
            .iter()
            .filter(|&&test| !self.ground.disjunctions.holds(&[test], state))
            .count()
    }

    #[inline(never)]
    fn applicable(&self, state: &Facts, wants_all: bool) -> smallvec::IntoIter<[u32; 32]> {
        let mut found = Applicable::new();
        self.relevant.add_applicable(&self.ground, state, &mut found);
        if wants_all {
            self.irrelevant.add_applicable(&self.ground, state, &mut found);
        }
        found.into_iter()
    }
}

// These are called from many engines, and each does far more work than a call.
impl Puzzle for Task {
    type State = Facts;
    type Action = u32;

    #[inline(never)]
    fn start(&self) -> Facts {
        self.start.clone()
    }

    #[inline(never)]
    fn is_goal(&self, state: &Facts) -> bool {
        self.ground.disjunctions.holds(&self.ground.goal, state)
    }

    fn actions(&self, state: &Facts) -> impl Iterator<Item = u32> {
        self.applicable(state, false)
    }

    fn legal_actions(&self, state: &Facts) -> impl Iterator<Item = u32> {
        self.applicable(state, true)
    }

    #[inline(never)]
    fn apply(&self, state: &mut Facts, action: u32) {
        self.ground.actions.apply(action, &self.ground.disjunctions, state);
        self.strata.derive(&self.ground, state);
    }

    fn cost(&self, _: &Facts, action: u32) -> Cost {
        self.ground.actions.costs[action as usize]
    }

    fn packing(&self) -> impl Packing<Facts> {
        Gaps { facts: self.ground.atoms.len() }
    }

    fn features(&self) -> Option<&impl Features<Facts>> {
        Some(self)
    }
}

impl Features<Facts> for Task {
    fn facts(&self, state: &Facts, facts: &mut Vec<u64>) {
        state.iter().for_each(|fact| facts.push(fact.into()));
    }

    fn numbers(&self, state: &Facts, numbers: &mut Vec<i32>) {
        numbers.push(self.unmet_goals(state) as i32);
    }
}
