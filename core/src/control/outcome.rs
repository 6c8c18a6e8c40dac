//! What a search returns.

use std::fmt;

use crate::{Cost, PhaseName};

/// What a search found and proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "plugin", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Status {
    /// A solution, proved cheapest.
    Optimal,
    /// A solution, with no such proof.
    Solved,
    /// Proved to have no solution.
    Unsolvable,
    /// Proved to have no solution within the cost limit.
    ExceedsMaxCost,
    /// No solution and no proof.
    Unknown,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Optimal => "optimal",
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::ExceedsMaxCost => "exceeds-max-cost",
            Self::Unknown => "unknown",
        })
    }
}

/// Why a search was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "plugin", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Stop {
    /// The time limit, or the soft time.
    Time,
    /// The memory limit.
    Memory,
    /// The limit on expanded nodes.
    Nodes,
    /// [`Cancel`](crate::Cancel) was triggered.
    Interrupt,
    /// The search has [failed](crate::Search::fail). It gives a [`SearchError`], so no outcome has this.
    Error,
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Nodes => "nodes",
            Self::Interrupt => "interrupt",
            Self::Error => "error",
        })
    }
}

/// The moment at which a cheaper solution was found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Improvement {
    /// Time since the search began.
    pub seconds: f64,
    /// The cost of the solution.
    pub cost: Cost,
    /// Its value, if the puzzle has an [`Objective`](crate::Objective).
    #[cfg_attr(feature = "plugin", serde(default, skip_serializing_if = "Option::is_none"))]
    pub value: Option<f64>,
    /// States expanded until then. Results that were stored without it have none.
    #[cfg_attr(feature = "plugin", serde(default, skip_serializing_if = "Option::is_none"))]
    pub expanded: Option<u64>,
    /// The [phase](crate::Monitor::phase) that found it.
    #[cfg_attr(feature = "plugin", serde(default, skip_serializing_if = "Option::is_none"))]
    pub phase: Option<PhaseName>,
}

/// What a [phase](crate::Monitor::phase) took, over all its turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PhaseWork {
    /// The name that its [`Improvement`]s have too.
    pub name: PhaseName,
    /// Wall time, as the time limit counts it.
    pub seconds: f64,
    /// States whose moves were tried.
    pub expanded: u64,
}

/// One pass of an engine that searches again and again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Iteration {
    /// The threshold on cost plus estimate; for an engine without one, the lower bound after the pass.
    pub bound: Cost,
    /// The value that goes with `bound`, if the puzzle has an [`Objective`](crate::Objective).
    #[cfg_attr(feature = "plugin", serde(default, skip_serializing_if = "Option::is_none"))]
    pub value: Option<f64>,
    /// States expanded in this pass.
    pub expanded: u64,
}

/// The result of one search, with moves of type `A`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<A> {
    /// What was found and proved.
    pub status: Status,
    /// The best solution, replayed from the start.
    pub actions: Option<Vec<A>>,
    /// Its cost.
    pub cost: Option<Cost>,
    /// No solution is cheaper than this. `None` when there is no solution at all.
    pub lower_bound: Option<Cost>,
    /// The solution's worth in the puzzle's own terms, if it has an [`Objective`](crate::Objective).
    pub value: Option<f64>,
    /// No solution's value is better than this.
    pub value_bound: Option<f64>,
    /// Whether the engine finished its proof, but the values are finer than the objective's units,
    /// so that the status claims less.
    pub is_undecided_by_rounding: bool,
    /// Whether a higher value is better.
    pub maximises: bool,
    /// What cut the search short.
    pub stopped_by: Option<Stop>,
    /// How far a layered search had come when it was cut short without a solution: the moves,
    /// forced ones aside, that lead to its deepest layer.
    pub depth: Option<usize>,
    /// States whose moves were tried.
    pub expanded: u64,
    /// States that those moves led to.
    pub generated: u64,
    /// Expansions of a state that had been expanded before, if the engine can tell.
    pub reopened: Option<u64>,
    /// The passes, if the engine makes several.
    pub iterations: Vec<Iteration>,
    /// Wall time, as the time limit counts it.
    pub seconds: f64,
    /// The time spent on heuristics' tables. It is part of `seconds`, unless the tables were pinned.
    pub setup_seconds: f64,
    /// The heuristic's value at the start, unless that is infinite or was never needed. Of several
    /// heuristics, it is the last admissible one's.
    pub initial_estimate: Option<Cost>,
    /// Whether that estimate is a lower bound, and not only a ranking.
    pub is_estimate_a_bound: bool,
    /// Where the time and the nodes went, in the order in which the phases first ran.
    pub phases: Vec<PhaseWork>,
    /// Cost over time.
    pub improvements: Vec<Improvement>,
    /// If the solver [`explains`](crate::Solver::explains): a line for each phase, and for each choice
    /// that `auto` made.
    pub explanation: Vec<String>,
}

impl<A> Outcome<A> {
    /// The same outcome with the solution in another form.
    #[doc(hidden)]
    pub fn map<B>(self, convert: impl FnOnce(Vec<A>) -> Vec<B>) -> Outcome<B> {
        Outcome {
            status: self.status,
            actions: self.actions.map(convert),
            cost: self.cost,
            lower_bound: self.lower_bound,
            value: self.value,
            value_bound: self.value_bound,
            is_undecided_by_rounding: self.is_undecided_by_rounding,
            maximises: self.maximises,
            stopped_by: self.stopped_by,
            depth: self.depth,
            expanded: self.expanded,
            generated: self.generated,
            reopened: self.reopened,
            iterations: self.iterations,
            seconds: self.seconds,
            setup_seconds: self.setup_seconds,
            initial_estimate: self.initial_estimate,
            is_estimate_a_bound: self.is_estimate_a_bound,
            phases: self.phases,
            improvements: self.improvements,
            explanation: self.explanation,
        }
    }
}

/// Why a search or a replay has no answer that can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchError {
    /// The only paths left cost more than a [`Cost`] holds.
    CostOverflow,
    /// A solution holds a move that is not open where it is played.
    IllegalMove {
        /// The move's place, from 1.
        step: usize,
    },
    /// A solution ends outside the goal.
    GoalNotReached {
        /// The solution's length.
        moves: usize,
    },
    /// A solution beats a proved bound, so the puzzle or heuristic breaks a law.
    BoundBroken {
        /// The solution's cost.
        cost: Cost,
        /// The bound.
        lower_bound: Cost,
    },
    /// The engine [failed](crate::Search::fail), for this reason.
    Engine(String),
    /// A value of the [`Objective`](crate::Objective) has no cost, or is too fine for an answer. The
    /// text names the cause.
    Value(String),
}

impl fmt::Display for SearchError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CostOverflow => {
                write!(formatter, "the cost of a path overflows: the most is {}", Cost::MAX - 1)
            }
            Self::IllegalMove { step } => write!(formatter, "move {step} is not legal"),
            Self::GoalNotReached { moves } => {
                write!(formatter, "the goal is not reached after {moves} moves")
            }
            Self::BoundBroken { cost, lower_bound } => write!(
                formatter,
                "a solution costs {cost}, below the proved bound of {lower_bound}: the puzzle or \
                 its heuristic breaks a law, which `statewalk check` can find"
            ),
            Self::Engine(cause) | Self::Value(cause) => formatter.write_str(cause),
        }
    }
}

impl std::error::Error for SearchError {}
