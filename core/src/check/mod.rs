//! Tests a puzzle and its heuristics against the laws that engines rely on.
//!
//! The checker stores the states that can be reached, with nothing pruned, and tests each state
//! and move as it goes. It then computes the true distances to a goal and holds every promise
//! against them. Of an instance that is too large it takes the states near the start, around a
//! solution and along random walks. There it knows only bounds on some distances, and reports
//! only what those bounds refute: a counterexample is always real.
//!
//! ```
//! use statewalk_core::{Cost, Guarantee, Heuristic, Puzzle, Solver, check::Law};
//!
//! /// Take one or two stones until none is left.
//! struct Heap(u8);
//!
//! impl Puzzle for Heap {
//!     type State = u8;
//!     type Action = u8;
//!     fn start(&self) -> u8 { self.0 }
//!     fn is_goal(&self, stones: &u8) -> bool { *stones == 0 }
//!     fn actions(&self, stones: &u8) -> impl Iterator<Item = u8> { 1..=2.min(*stones) }
//!     fn apply(&self, stones: &mut u8, taken: u8) { *stones -= taken }
//! }
//!
//! struct Stones;
//!
//! impl Heuristic<Heap> for Stones {
//!     fn estimate(&self, _: &Heap, stones: &u8) -> Cost { Cost::from(*stones) }
//!     fn guarantee(&self) -> Guarantee { Guarantee::Admissible }
//! }
//!
//! let counterexample = Solver::new().check(&Heap(4), &Stones).unwrap_err();
//! assert_eq!(counterexample.law, Law::Admissible);
//! assert_eq!(counterexample.finding, "the estimate is 4, but `2 2` reaches a goal at cost 2");
//! ```

mod backward;
mod boxed;
mod claims;
mod detours;
mod distances;
mod dominance;
mod estimates;
mod evaluation;
mod features;
mod first_solution;
mod group;
mod jumps;
mod kept_swaps;
mod law;
mod legal;
mod local;
mod pieces;
mod pruning;
mod regression;
mod report;
mod resources;
mod simplification;
mod space;
mod survey;
mod symmetry;
mod trial;
mod uniform;

pub use law::{Counterexample, Law};
pub use report::{Quality, Report};

pub(crate) use self::{
    boxed::HeuristicOf, claims::EngineRun, survey::Trial, trial::DEFAULT_STATES,
};
#[cfg(feature = "plugin")]
pub(crate) use self::{
    boxed::{BoxedHeuristic, BoxedPuzzle},
    law::Verdict,
    trial::{DEFAULT_TIME, guarded},
};
use crate::{
    Heuristic, Puzzle, Solver,
    engines::{self, Builtin, EngineVisitor},
    rules::boxed::BoxedAction,
};

impl Solver {
    /// Tests one instance and one heuristic against every [`Law`] of theirs.
    ///
    /// The node limit is the most states to take from around the start (200,000 by default), and
    /// the time limit is 10 seconds by default.
    pub fn check<P: Puzzle, H: Heuristic<P>>(
        &self,
        puzzle: &P,
        heuristic: &H,
    ) -> Result<Report, Box<Counterexample>> {
        let name = std::any::type_name::<H>();
        let name = name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name);
        self.check_named(puzzle, (name, heuristic), &trial::debug_names)
    }

    /// Like [`check`](Self::check), with names for the heuristic and for the moves from the start.
    #[doc(hidden)]
    pub fn check_named<P: Puzzle, H: Heuristic<P>>(
        &self,
        puzzle: &P,
        (name, heuristic): (&'static str, &H),
        move_names: &dyn Fn(&[P::Action]) -> Vec<String>,
    ) -> Result<Report, Box<Counterexample>> {
        let mut all = AllEngines { puzzle, heuristic, name, runs: Vec::new() };
        engines::visit_all(&mut all);
        let heuristic = &HeuristicOf { puzzle, heuristic };
        let heuristics = vec![(name, heuristic as _)];
        let move_names = &|actions: &[_]| move_names(&BoxedAction::typed_list(actions));
        let trial = Trial { puzzle, heuristics, engines: all.runs, move_names };
        let mut report = Report::default();
        trial.run(self, DEFAULT_STATES, &mut report)?;
        Ok(report)
    }
}

struct AllEngines<'a, P: Puzzle, H> {
    puzzle: &'a P,
    heuristic: &'a H,
    name: &'static str,
    runs: Vec<EngineRun<'a>>,
}

impl<P: Puzzle, H: Heuristic<P>> EngineVisitor for AllEngines<'_, P, H> {
    fn visit<E: Builtin>(&mut self) {
        let Self { puzzle, heuristic, name, .. } = *self;
        let solve = Box::new(move |solver: &Solver| {
            let outcome = solver.solve(puzzle, &E::default(), heuristic)?;
            Ok(outcome.map(|actions| BoxedAction::list(&actions)))
        });
        self.runs.push(EngineRun { engine: E::KIND, heuristic: name, solve });
    }
}
