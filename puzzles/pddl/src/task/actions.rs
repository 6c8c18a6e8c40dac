//! Ground actions.

use std::ops::Range;

use smallvec::SmallVec;
use statewalk_core::Cost;

use super::{Disjunctions, Facts, Literal, Test};
use crate::lists::Lists;

/// The actions by their numbers, in the order of their names.
#[derive(Default)]
pub(crate) struct Actions {
    /// The number of the schema, and then the arguments.
    pub(crate) names: Lists<u32>,
    pub(crate) costs: Vec<Cost>,
    pub(crate) preconditions: Lists<Test>,
    pub(crate) certain_effects: Lists<Literal>,
    /// Where the conditional effects of each action end.
    ends: Vec<u32>,
    /// Those of the conditional effects.
    pub(crate) conditions: Lists<Test>,
    pub(crate) uncertain_effects: Lists<Literal>,
}

impl Actions {
    pub(crate) fn len(&self) -> u32 {
        self.names.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        let tests = self.preconditions.bytes() + self.conditions.bytes();
        let effects = self.certain_effects.bytes() + self.uncertain_effects.bytes();
        self.names.bytes() + size_of_val(&*self.costs) + size_of_val(&*self.ends) + tests + effects
    }

    /// Adds an effect to the action that is pushed next.
    pub(crate) fn push_conditional_effect(&mut self, condition: &[Test], effects: &[Literal]) {
        if !effects.is_empty() {
            self.conditions.push(condition.iter().copied());
            self.uncertain_effects.push(effects.iter().copied());
        }
    }

    /// Adds an action, whose `precondition` is in order. It leaves out the effects that change nothing.
    pub(crate) fn push(
        &mut self,
        (schema, arguments): (u32, &[u32]),
        cost: Cost,
        precondition: &[Test],
        effects: &mut Vec<Literal>,
    ) {
        // An atom that is both added and deleted ends up true.
        effects.sort_unstable_by_key(|it| (it.fact(), !it.is_true()));
        effects.dedup_by_key(|it| it.fact());
        // With conditional effects, adding what is true already may still overrule a delete.
        if self.ends.last().copied().unwrap_or(0) == self.conditions.len() {
            effects.retain(|&it| precondition.binary_search(&it.into()).is_err());
        }
        self.names.push([schema].into_iter().chain(arguments.iter().copied()));
        self.costs.push(cost);
        self.preconditions.push(precondition.iter().copied());
        self.certain_effects.push(effects.iter().copied());
        self.ends.push(self.conditions.len());
    }

    #[inline]
    pub(crate) fn conditional_effects(&self, action: u32) -> Range<u32> {
        let first = action.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        first..self.ends[action as usize]
    }

    /// All conditions are read in the state before the action, and deletes come before adds.
    pub(crate) fn apply(&self, action: u32, disjunctions: &Disjunctions, state: &mut Facts) {
        let (certain, conditional) =
            (&self.certain_effects[action], self.conditional_effects(action));
        if conditional.is_empty() {
            return certain.iter().for_each(|&literal| state.set(literal));
        }
        let mut effects = SmallVec::<[Literal; 128]>::from_slice(certain);
        for effect in conditional.filter(|&it| disjunctions.holds(&self.conditions[it], state)) {
            effects.extend_from_slice(&self.uncertain_effects[effect]);
        }
        for is_add in [false, true] {
            effects.iter().filter(|it| it.is_true() == is_add).for_each(|&it| state.set(it));
        }
    }
}
