//! The heuristics that one exploration of the relaxation gives.

use std::sync::Arc;

use statewalk_core::{Cost, Evaluation, Guarantee, Heuristic, INFINITE, Properties, Scratch};

use super::{
    exploration::{Combine, Exploration},
    relaxation::Relaxation,
    relaxed_plan::{RelaxedPlan, Weights},
};
use crate::{Facts, Task};

/// The cost of the goal, where a conjunction costs the sum of its parts or the dearest (Bonet and
/// Geffner, 2001).
pub(super) struct GoalCost {
    pub(super) graph: Arc<Relaxation>,
    pub(super) is_additive: bool,
    pub(super) scratch: Scratch<Exploration>,
}

impl Heuristic<Task> for GoalCost {
    fn estimate(&self, _: &Task, state: &Facts) -> Cost {
        let graph = &*self.graph;
        let explore = |exploration: &mut Exploration| match self.is_additive {
            true => exploration.run(graph, state, Combine::Sum, |edge| edge.cost),
            false => exploration.run(graph, state, Combine::Max, |edge| edge.cost),
        };
        self.scratch.with(|| Exploration::new(graph), explore).map_or(INFINITE, Cost::from)
    }

    fn guarantee(&self) -> Guarantee {
        if self.is_additive { Guarantee::None } else { Guarantee::Consistent }
    }

    fn properties(&self) -> Properties {
        super::slow()
    }
}

/// The cost of a relaxed plan (Hoffmann and Nebel, 2001).
pub(super) struct PlanCost {
    pub(super) graph: Arc<Relaxation>,
    pub(super) scratch: Scratch<RelaxedPlan>,
}

impl PlanCost {
    /// What `measure` says of the relaxed plan from `state`, if there is one.
    fn of_plan(
        &self,
        state: &Facts,
        weights: Weights,
        measure: &mut dyn FnMut(&mut RelaxedPlan) -> Cost,
    ) -> Cost {
        let find =
            |plan: &mut RelaxedPlan| plan.find(&self.graph, state, weights).then(|| measure(plan));
        self.scratch.with(|| RelaxedPlan::new(&self.graph), find).unwrap_or(INFINITE)
    }
}

impl Heuristic<Task> for PlanCost {
    fn estimate(&self, task: &Task, state: &Facts) -> Cost {
        self.of_plan(state, Weights::CostPlusOne, &mut |plan| plan.cost(task))
    }

    fn estimate_with_preferred(
        &self,
        task: &Task,
        state: &Facts,
        preferred: &mut Vec<u32>,
    ) -> Cost {
        self.of_plan(state, Weights::CostPlusOne, &mut |plan| {
            plan.add_preferred(task, state, preferred);
            plan.cost(task)
        })
    }

    fn distance_to_go(&self, _: &Task, state: &Facts) -> Option<u64> {
        Some(self.of_plan(state, Weights::One, &mut |plan| plan.length()))
    }

    fn evaluate(&self, task: &Task, state: &Facts, evaluation: &mut Evaluation<u32>) {
        let counts_moves = evaluation.counts_moves();
        let weights = if counts_moves { Weights::One } else { Weights::CostPlusOne };
        let estimate = self.of_plan(state, weights, &mut |plan| {
            plan.add_preferred(task, state, evaluation.preferred());
            plan.length() + if counts_moves { 0 } else { plan.cost(task) }
        });
        evaluation.add_estimate(estimate);
    }

    fn properties(&self) -> Properties {
        super::slow()
    }
}
