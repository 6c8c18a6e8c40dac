//! Depth-first search that learns a nogood from each state that it refutes.
//!
//! A nogood of level `k` is a set of facts such that a state with none of them has no solution of `k`
//! chosen moves or fewer. Forced moves are played at once, and are not counted. This is the clause
//! learning of property-directed reachability (Bradley's IC3, and Suda's use of it for planning).
//!
//! **Why a nogood is true.** By the laws of [`Regression`], a state that holds no fact of a completed
//! nogood is no goal, and stays clear of the nogood through its forced moves. That is all that level 0
//! claims. A nogood of level `k` has, for each move, a *reason* of level `k - 1`: it contains all the
//! facts of the reason, and those of its sources that the move uses. So a state that is clear of the
//! nogood is clear of that reason after that move, and then `k - 1` moves are too few.
//!
//! Nothing in this depends on the path or on the best solution, so a nogood is true for good. A search
//! that was cut short therefore begins again at the start, and loses no work.

mod learner;
mod states;
mod store;

use self::{learner::Learner, states::StateStack};
use crate::{Cost, Heuristic, Monitor, Puzzle, Regression, Search, Stop, rules::given};

/// A set of moves is one word.
const MAX_MOVES: usize = 64;
const MAX_FACTS: usize = 8192;
/// The search recurses once for each chosen move.
const MAX_DEPTH: Cost = 256;

/// Decides whether there is a solution within a cost, and keeps what it learns for the next question.
pub(super) trait Prover {
    /// Reports a solution of at most this `cost`, or raises the lower bound above it. The cost is below
    /// the ceiling.
    fn decide(&mut self, cost: Cost) -> Result<(), Stop>;
}

/// A prover for all costs below the ceiling, if the puzzle allows one.
pub(super) fn prover<'a, P: Puzzle>(
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
) -> Option<Box<dyn Prover + 'a>> {
    let rules = search.puzzle().regression();
    given(rules, |_| {
        let rules: &dyn Regression<_, _> = rules?;
        let (moves, used) = rules.moves().into_iter().unzip();
        let states = Box::new(StateStack::new(search, ranking, rules, moves));
        sized(search, states, used, rules.fact_count(), rules.forced_moves() as Cost)
    })?
}

/// The learner with the smallest sets that hold so many `facts`. It is compiled here, for all puzzles.
fn sized<'a>(
    monitor: &'a Monitor<'a>,
    states: Box<dyn states::States + 'a>,
    used: Vec<Vec<u64>>,
    facts: usize,
    forced: Cost,
) -> Option<Box<dyn Prover + 'a>> {
    let is_allowed = monitor.pruning().dominance && monitor.pruning().forced;
    if !is_allowed || used.len() > MAX_MOVES || monitor.ceiling() > forced + MAX_DEPTH {
        return None;
    }
    Some(match facts {
        ..=256 => Box::new(Learner::<4>::new(monitor, states, &used, facts, forced)),
        257..=512 => Box::new(Learner::<8>::new(monitor, states, &used, facts, forced)),
        513..=1024 => Box::new(Learner::<16>::new(monitor, states, &used, facts, forced)),
        1025..=2048 => Box::new(Learner::<32>::new(monitor, states, &used, facts, forced)),
        2049..=MAX_FACTS => Box::new(Learner::<128>::new(monitor, states, &used, facts, forced)),
        _ => return None,
    })
}
