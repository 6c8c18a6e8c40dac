//! Heuristics from the rules of a task.

mod exploration;
mod landmarks;
mod lmcut;
mod queue;
mod relaxation;
mod relaxed;
mod relaxed_plan;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Heuristic, Monitor, Properties, Scratch, Stop,
    derived::Max,
    plugin::{HeuristicSpec, Setup, SetupError},
};

pub(crate) use self::relaxation::Relaxation;
use self::{
    landmarks::LandmarkCount,
    lmcut::landmark_cut,
    relaxed::{GoalCost, PlanCost},
};
use crate::{Facts, Task};

fn slow() -> Properties {
    Properties::default().with_slow(true).with_batch_size(1)
}

struct UnmetGoals;

impl Heuristic<Task> for UnmetGoals {
    fn estimate(&self, task: &Task, state: &Facts) -> Cost {
        task.unmet_goals(state) as Cost
    }
}

/// Declares heuristics without keys, each with the parts that it builds. All are of one type, so the
/// engines are compiled once for them.
macro_rules! heuristics {
    ($($(#[doc = $doc:tt])* $name:ident => |$task:pat_param, $monitor:pat_param| [$($part:expr),*],)*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub struct $name {}

        impl $name {
            /// The heuristic for one task, built within the limits of a monitor.
            pub fn for_task(task: &Task, monitor: &Monitor) -> Result<Max<Task>, Stop> {
                let ($task, $monitor) = (task, monitor);
                Ok(Max::new(vec![$($part),*]))
            }
        }

        impl HeuristicSpec<Task> for $name {
            type Heuristic = Max<Task>;

            fn build(&self, task: &Task, setup: &Setup) -> Result<Max<Task>, SetupError> {
                Ok(Self::for_task(task, &setup.monitor())?)
            }
        }
    )*};
}

type Part = Result<Box<dyn Heuristic<Task>>, Stop>;

fn goal_cost(task: &Task, monitor: &Monitor, is_additive: bool) -> Part {
    let graph = Relaxation::of(task, monitor)?;
    Ok(Box::new(GoalCost { graph, is_additive, scratch: Scratch::default() }))
}

fn plan_cost(task: &Task, monitor: &Monitor) -> Part {
    Ok(Box::new(PlanCost { graph: Relaxation::of(task, monitor)?, scratch: Scratch::default() }))
}

fn landmark_count(task: &Task, monitor: &Monitor) -> Part {
    Ok(Box::new(LandmarkCount::new(task, &*Relaxation::of(task, monitor)?, monitor)?))
}

heuristics! {
    /// The cost of a plan that ignores deletes. It prefers the actions with which that plan can begin.
    /// Not admissible.
    Ff => |task, monitor| [plan_cost(task, monitor)?],
    /// The cost of the facts that every plan must still make true. Under `alternation` it remembers
    /// which of them the path has made true. Not admissible.
    Landmarks => |task, monitor| [landmark_count(task, monitor)?],
    /// The larger of `ff` and `landmarks`. Under `alternation` each has open lists of its own, as in the
    /// planner LAMA. Not admissible.
    FfAndLandmarks => |task, monitor| [plan_cost(task, monitor)?, landmark_count(task, monitor)?],
    /// The sum of the costs of the goal's facts, if deletes are ignored. Not admissible.
    Add => |task, monitor| [goal_cost(task, monitor, true)?],
    /// The number of the goal's conditions that are false. Not admissible.
    GoalCount => |_, _| [Box::new(UnmetGoals)],
    /// The cost of the goal's dearest fact, if deletes are ignored. Consistent.
    Hmax => |task, monitor| [goal_cost(task, monitor, false)?],
    /// The landmark-cut heuristic: the costs of sets of actions, of each of which every plan needs one.
    /// Admissible, and far stronger than `hmax`.
    Lmcut => |task, monitor| [landmark_cut(task, monitor)?],
}
