//! Going from the goals toward the start.

use std::hash::Hash;

use super::{Cost, Puzzle, successor};

/// What `bidirectional`, `perimeter` and `abstraction` need to search from the goals.
pub trait Backward<S>: Send + Sync {
    /// Every goal that can be reached. Goals that cannot may be there too.
    fn goals(&self) -> impl Iterator<Item = S>;

    /// For each move that leads to `state`, the state before it and its cost.
    ///
    /// The default, `None` for all states, promises that every move can be undone by one of the same
    /// cost. A state's successors are then its predecessors.
    fn predecessors(&self, _state: &S) -> Option<impl Iterator<Item = (S, Cost)>> {
        None::<std::iter::Empty<_>>
    }

    /// The name of these rules' tables, such as `"hanoi, 4 pegs, 16 discs"`. With it, they are
    /// cached on disk for later runs of the same program, config and instance. Rules that
    /// take data from anywhere else must give [`rules_data`](Self::rules_data).
    fn rules_name(&self) -> Option<String> {
        None
    }

    /// All the data that the moves, costs, goals, pieces and symmetries depend on, such as
    /// `(&self.walls, self.exit)`. As a rule, that is every field of the puzzle except its start.
    ///
    /// All of it is hashed. Instances with the same data share their tables, in this run and in
    /// later runs of the same program and `[puzzle]` table. Without it, each instance has tables of
    /// its own. It counts only if [`Puzzle::backward`] returns the puzzle itself.
    fn rules_data(&self) -> Option<impl Hash> {
        None::<()>
    }

    /// True only for statewalk's own puzzles whose name says all about their rules, and whose tables
    /// a test holds to their content. Every program shares those.
    #[doc(hidden)]
    fn has_shipped_tables(&self) -> bool {
        false
    }
}

/// Runs `work`, which is compiled only for a puzzle that can go backward.
#[inline(always)]
pub(crate) fn with_backward<S, B: Backward<S>, R>(
    backward: Option<&B>,
    work: impl FnOnce(&B) -> R,
) -> Result<R, &'static str> {
    const LACK: &str = "this puzzle cannot go backward: add the method `Puzzle::backward`";
    super::given(backward, work).ok_or(LACK)
}

/// Calls `visit` with each state from which a move leads to `state`, and with its cost.
#[inline(always)]
pub(crate) fn for_each_predecessor<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mut visit: impl FnMut(P::State, Cost),
) {
    match puzzle.backward().and_then(|backward| backward.predecessors(state)) {
        Some(predecessors) => predecessors.for_each(|(before, cost)| visit(before, cost)),
        None => {
            for action in puzzle.actions(state) {
                visit(successor(puzzle, state, action), puzzle.cost(state, action));
            }
        }
    }
}

/// Whether every move can be undone at its own cost.
pub(crate) fn is_undirected<P: Puzzle>(puzzle: &P) -> bool {
    puzzle.backward().is_some_and(|backward| backward.predecessors(&puzzle.start()).is_none())
}
