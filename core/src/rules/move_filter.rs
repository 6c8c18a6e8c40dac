//! The moves that are worth trying in a state.

use super::{Pruning, Puzzle};

/// Leaves out the moves that no cheapest solution needs, given how a state was reached.
/// [`Search::moves_after`](crate::Search::moves_after) makes one.
///
/// It is the one step in which engines prune moves. As it is made, it plays forced moves and leaves out
/// the undo of the last move, which is safe with duplicate detection. [Swaps](Self::with_swaps) are not.
pub struct MoveFilter<'a, P: Puzzle> {
    undo: Option<P::Action>,
    /// The last move, unless swaps are switched off.
    last: Option<P::Action>,
    /// The state before `last`, if moves that are better swapped with `last` are left out.
    previous: Option<&'a P::State>,
    plays_forced: bool,
}

impl<P: Puzzle> Clone for MoveFilter<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle> Copy for MoveFilter<'_, P> {}

impl<'a, P: Puzzle> MoveFilter<'a, P> {
    /// Leaves out nothing.
    pub(crate) const NONE: Self =
        Self { undo: None, last: None, previous: None, plays_forced: false };

    #[inline(always)]
    pub(crate) fn after(puzzle: &P, pruning: Pruning, last: Option<P::Action>) -> Self {
        let (undo, last) = (pruning.undo_of(puzzle, last), last.filter(|_| pruning.swaps));
        Self { undo, last, previous: None, plays_forced: pruning.forced }
    }

    /// Also leaves out the moves that are better swapped with the last one. Give the state in which
    /// that was played, or `None` if it was forced.
    ///
    /// Use this only where every path to the state is searched. Another path to it allows other
    /// moves, so dropping that path as a duplicate can lose every cheapest solution.
    #[inline(always)]
    pub fn with_swaps(self, previous: Option<&'a P::State>) -> Self {
        Self { previous, ..self }
    }

    #[inline(always)]
    pub(crate) fn with_undo(self, undo: Option<P::Action>) -> Self {
        Self { undo, ..self }
    }

    /// Calls `visit` with each move to try in `state`, and with whether it is forced, until that
    /// fails.
    #[inline(always)]
    pub fn try_for_each<E>(
        &self,
        puzzle: &P,
        state: &P::State,
        visit: impl FnMut(P::Action, bool) -> Result<(), E>,
    ) -> Result<(), E> {
        self.try_among(puzzle, state, || puzzle.actions(state), visit)
    }

    /// Like [`try_for_each`](Self::try_for_each). If `cuts_detours`, it also leaves out what
    /// [`Puzzle::actions_after`] does. That is safe where paths merge, but only for an engine that in the
    /// end expands each state by a cheapest path.
    #[inline(always)]
    pub(crate) fn try_for_each_direct<E>(
        &self,
        puzzle: &P,
        state: &P::State,
        cuts_detours: bool,
        visit: impl FnMut(P::Action, bool) -> Result<(), E>,
    ) -> Result<(), E> {
        let last = self.last.filter(|_| cuts_detours);
        self.try_among(puzzle, state, || puzzle.actions_after(state, last), visit)
    }

    /// Like [`try_for_each`](Self::try_for_each), with `actions` in place of the state's own.
    #[inline(always)]
    pub(super) fn try_among<E, I: Iterator<Item = P::Action>>(
        &self,
        puzzle: &P,
        state: &P::State,
        actions: impl FnOnce() -> I,
        mut visit: impl FnMut(P::Action, bool) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.plays_forced
            && let Some(action) = puzzle.forced(state)
        {
            return visit(action, true);
        }
        // Unlike a `for` loop, `find_map` is a method that a puzzle's iterator can unroll.
        let failure = actions().find_map(
            #[inline(always)]
            |action| {
                if self.rules_out(puzzle, state, action) {
                    None
                } else {
                    visit(action, false).err()
                }
            },
        );
        failure.map_or(Ok(()), Err)
    }

    /// Whether `action` undoes the last move, or the two do as well in the other order.
    #[inline(always)]
    pub(crate) fn rules_out(&self, puzzle: &P, state: &P::State, action: P::Action) -> bool {
        self.undo == Some(action)
            || self.previous.zip(self.last).is_some_and(
                #[inline(always)]
                |(previous, last)| {
                    (self.plays_forced || has_choice(puzzle, [previous, state]))
                        && puzzle.is_better_swapped(previous, last, state, action)
                },
            )
    }
}

/// A puzzle is never asked to swap moves where one is forced, even if that one is not played.
#[cold]
fn has_choice<P: Puzzle>(puzzle: &P, states: [&P::State; 2]) -> bool {
    states.into_iter().all(|state| puzzle.forced(state).is_none())
}
