//! Classical planning: a puzzle whose rules are written in PDDL, with heuristics from those rules.
//!
//! ```
//! use statewalk_core::{Solver, engines::AStar, plugin::Notation};
//! use statewalk_pddl::{Instance, Lmcut, Task};
//!
//! let domain = "(define (domain walk) (:predicates (at ?place) (road ?from ?to))
//!     (:action go :parameters (?from ?to)
//!         :precondition (and (at ?from) (road ?from ?to))
//!         :effect (and (at ?to) (not (at ?from)))))";
//! let problem = "(define (problem to-c) (:domain walk) (:objects a b c)
//!     (:init (at a) (road a b) (road b c)) (:goal (at c)))";
//!
//! let solver = Solver::new();
//! let task = Task::new(&Instance::read(domain, problem)?, &solver.monitor()).expect("no limit is set");
//! let heuristic = Lmcut::for_task(&task, &solver.monitor()).expect("no limit is set");
//! let plan = solver.solve(&task, &AStar::default(), &heuristic)?.actions.expect("there is a plan");
//! assert_eq!(task.write_answer(&plan), "(go a b) (go b c)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod explain;
mod ground;
mod heuristics;
mod instance;
mod lifted;
mod lists;
mod notation;
mod plans;
mod random;
mod spec;
mod syntax;
mod task;

pub use heuristics::{Add, Ff, FfAndLandmarks, GoalCount, Hmax, Landmarks, Lmcut};
pub use instance::Instance;
pub use random::task as random_task;
pub use spec::PddlSpec;
use statewalk_core::plugin::{EngineSet, Registry};
pub use task::{Facts, Task};

/// Adds the puzzle `pddl` and its heuristics.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry
        .puzzle::<PddlSpec>()
        .heuristic::<PddlSpec, Ff>("ff")
        .heuristic::<PddlSpec, Landmarks>("landmarks")
        .heuristic::<PddlSpec, FfAndLandmarks>("ff-and-landmarks")
        .heuristic::<PddlSpec, Add>("add")
        .heuristic::<PddlSpec, GoalCount>("goal-count")
        .heuristic::<PddlSpec, Hmax>("hmax")
        .heuristic::<PddlSpec, Lmcut>("lmcut");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}
