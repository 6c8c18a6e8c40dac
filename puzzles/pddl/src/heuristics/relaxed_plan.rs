//! A plan for the relaxation, from the cheapest supporters under additive costs (Keyder and Geffner, 2008).

use statewalk_core::Cost;

use super::{
    exploration::{Combine, Exploration},
    relaxation::{FREE, GOAL, Relaxation},
};
use crate::{Facts, Task};

/// What an action counts for.
#[derive(Clone, Copy)]
pub(super) enum Weights {
    One,
    /// Its cost and 1, so that a free action counts too.
    CostPlusOne,
}

pub(super) struct RelaxedPlan {
    exploration: Exploration,
    /// The propositions that it achieves or starts from, and its actions by their numbers in the task.
    pub(super) propositions: Vec<u32>,
    actions: Vec<u32>,
    /// Those of its actions for which it needs no other action first.
    first_actions: Vec<u32>,
    has_proposition: Vec<bool>,
    has_action: Vec<bool>,
}

impl RelaxedPlan {
    pub(super) fn new(graph: &Relaxation) -> Self {
        Self {
            exploration: Exploration::new(graph),
            propositions: Vec::new(),
            actions: Vec::new(),
            first_actions: Vec::new(),
            has_proposition: vec![false; graph.literals.len()],
            has_action: vec![false; graph.costs.len()],
        }
    }

    /// Finds the plan from `state`, and tells whether there is one.
    pub(super) fn find(&mut self, graph: &Relaxation, state: &Facts, weights: Weights) -> bool {
        let exploration = &mut self.exploration;
        let cost = match weights {
            Weights::One => {
                exploration.run(graph, state, Combine::Sum, |it| u32::from(it.action != FREE))
            }
            Weights::CostPlusOne => exploration
                .run(graph, state, Combine::Sum, |it| it.cost + u32::from(it.action != FREE)),
        };
        self.propositions.drain(..).for_each(|it| self.has_proposition[it as usize] = false);
        self.actions.drain(..).for_each(|it| self.has_action[it as usize] = false);
        self.first_actions.clear();
        cost.inspect(|_| self.extract(graph)).is_some()
    }

    fn extract(&mut self, graph: &Relaxation) {
        self.propositions.push(GOAL);
        let mut next = 0;
        while let Some(&proposition) = self.propositions.get(next) {
            next += 1;
            let Some((conjunction, action)) = self.exploration.supporters[proposition as usize]
            else {
                continue;
            };
            for &member in &graph.members[conjunction] {
                if !std::mem::replace(&mut self.has_proposition[member as usize], true) {
                    self.propositions.push(member);
                }
            }
            let Some(action) = action.checked_sub(1) else { continue };
            if !std::mem::replace(&mut self.has_action[action as usize], true) {
                self.actions.push(action);
            }
            if self.exploration.conjunctions[conjunction as usize].cost == 0 {
                self.first_actions.push(action);
            }
        }
    }

    pub(super) fn length(&self) -> u64 {
        self.actions.len() as u64
    }

    /// A sum that overflows is still no dead end.
    pub(super) fn cost(&self, task: &Task) -> Cost {
        let costs = self.actions.iter().map(|&action| task.ground.actions.costs[action as usize]);
        costs.fold(0, Cost::saturating_add).min(Cost::MAX / 2)
    }

    /// Its actions that can be applied at once: FF's helpful actions.
    pub(super) fn add_preferred(&mut self, task: &Task, state: &Facts, preferred: &mut Vec<u32>) {
        self.first_actions.sort_unstable();
        self.first_actions.dedup();
        preferred.extend(self.first_actions.iter().filter(|&&it| task.is_applicable(state, it)));
    }
}
