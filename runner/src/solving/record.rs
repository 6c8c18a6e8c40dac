//! The result record.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use statewalk_core::{
    Cost, Improvement, Iteration, PhaseWork, Status, Stop,
    plugin::host::{Answer, SolutionValue},
};

/// The result for one instance. As JSON it is what `statewalk solve --json` prints.
// Scripts rely on its fields: add, but never rename or remove.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The input's name and the instance's place in it, such as "boards.txt#1".
    pub instance: String,
    /// What was found and proved.
    pub status: Status,
    /// The cost of the solution.
    pub cost: Option<Cost>,
    /// The names of its moves.
    pub moves: Option<Vec<String>>,
    /// No solution is cheaper than this. `None` when there is no solution at all.
    pub lower_bound: Option<Cost>,
    /// The solution's worth in the puzzle's own terms, if it has real costs or a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<f64>,
    /// No solution's value is better than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_bound: Option<f64>,
    /// Whether a higher value is better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maximises: bool,
    /// What cut the search short.
    pub stopped_by: Option<Stop>,
    /// States whose moves were tried.
    pub expanded: u64,
    /// States that those moves led to.
    pub generated: u64,
    /// Expansions of a state that had been expanded before, if the engine can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reopened: Option<u64>,
    /// The passes, if the engine makes several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub iterations: Vec<Iteration>,
    /// The search's wall time, as the time limit counts it.
    pub seconds: f64,
    /// The time spent on heuristics' tables. It is part of `seconds`, unless the tables were pinned.
    #[serde(default)]
    pub setup_seconds: f64,
    /// The time spent on making the rules, such as grounding a planning task, if that is a millisecond
    /// or more. It is part of `seconds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_seconds: Option<f64>,
    /// The heuristic's value at the start.
    pub initial_estimate: Option<Cost>,
    /// Cost over time.
    pub improvements: Vec<Improvement>,
    /// How many moves deep a beam had come, if it was cut short without a solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<usize>,
    /// Why the search has no result that can be trusted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What the input says of the instance, such as a level's title.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub details: Map<String, Value>,
    /// Whether `initial_estimate` is a lower bound. Only an experiment's export has it.
    #[serde(skip)]
    pub is_estimate_a_bound: bool,
    /// The time and the nodes of each phase. Only an experiment's export has them.
    #[serde(skip)]
    pub phases: Vec<PhaseWork>,
    /// The solution as one line, in the puzzle's notation. The JSON leaves it out.
    #[serde(skip)]
    pub answer: Option<String>,
    /// Advice on an instance that has no solution, or no proof. The JSON leaves it out.
    #[serde(skip)]
    pub hint: Option<String>,
    /// What `--explain` prints: a line for each phase, and for each choice of `auto`. The JSON leaves
    /// it out.
    #[serde(skip)]
    pub explanation: Vec<String>,
    /// The notes that the command would print on the config, the input and the tables. All records of
    /// one [`Runner::solve`](super::Runner::solve) share them. The JSON leaves them out.
    #[serde(skip)]
    pub notes: Arc<[String]>,
}

impl Record {
    pub(crate) fn new(instance: String, Answer { outcome, line }: Answer) -> Self {
        let rounding = outcome.is_undecided_by_rounding.then(|| {
            "the search ended, but the values have too many digits for a proof; `value_bound` shows \
             what was proved"
                .to_owned()
        });
        Self {
            hint: rounding,
            explanation: outcome.explanation,
            status: outcome.status,
            cost: outcome.cost,
            moves: outcome.actions,
            lower_bound: outcome.lower_bound,
            value: outcome.value,
            value_bound: outcome.value_bound,
            maximises: outcome.maximises,
            stopped_by: outcome.stopped_by,
            expanded: outcome.expanded,
            generated: outcome.generated,
            reopened: outcome.reopened,
            iterations: outcome.iterations,
            seconds: outcome.seconds,
            setup_seconds: outcome.setup_seconds,
            initial_estimate: outcome.initial_estimate,
            is_estimate_a_bound: outcome.is_estimate_a_bound,
            phases: outcome.phases,
            improvements: outcome.improvements,
            depth: outcome.depth,
            error: None,
            answer: line,
            ..Self::failed(instance, String::new())
        }
    }

    /// The record of an instance whose rules were not ready within the limits.
    pub(crate) fn stopped(instance: String, stop: Stop) -> Self {
        Self { stopped_by: Some(stop), error: None, ..Self::failed(instance, String::new()) }
    }

    /// Counts the time that passed before the search began.
    pub(crate) fn add_build_time(&mut self, seconds: f64) {
        self.build_seconds = Some(seconds).filter(|&it| it >= 0.001);
        self.seconds += seconds;
        self.improvements.iter_mut().for_each(|it| it.seconds += seconds);
    }

    /// That of the solution.
    pub(crate) fn solution_value(&self) -> Option<SolutionValue> {
        Some(SolutionValue::new(self.cost?, self.value, self.maximises))
    }

    /// No solution is better.
    pub(crate) fn bound(&self) -> Option<SolutionValue> {
        Some(SolutionValue::new(self.lower_bound?, self.value_bound, self.maximises))
    }

    /// The record of a search that ended in `error`.
    pub(crate) fn failed(instance: String, error: String) -> Self {
        Self {
            instance,
            status: Status::Unknown,
            cost: None,
            moves: None,
            lower_bound: Some(0),
            value: None,
            value_bound: None,
            maximises: false,
            stopped_by: None,
            expanded: 0,
            generated: 0,
            reopened: None,
            iterations: Vec::new(),
            seconds: 0.0,
            setup_seconds: 0.0,
            build_seconds: None,
            initial_estimate: None,
            is_estimate_a_bound: false,
            phases: Vec::new(),
            improvements: Vec::new(),
            error: Some(error),
            details: Map::new(),
            depth: None,
            answer: None,
            hint: None,
            explanation: Vec::new(),
            notes: Arc::default(),
        }
    }
}
