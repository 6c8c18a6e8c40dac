//! The rules behind plain calls.
//!
//! Puzzles have their rules inlined into the engines' inner loops. All other code asks here, so that
//! it shares one copy of them and is quick to compile.

use smallvec::SmallVec;

use super::{Cost, MoveFilter, Puzzle};

type Moves<P> = smallvec::IntoIter<[<P as Puzzle>::Action; 16]>;

#[inline(never)]
pub(crate) fn actions<P: Puzzle + ?Sized>(puzzle: &P, state: &P::State) -> Moves<P> {
    listed::<P>(puzzle.actions(state))
}

#[inline(never)]
pub(crate) fn legal_actions<P: Puzzle + ?Sized>(puzzle: &P, state: &P::State) -> Moves<P> {
    listed::<P>(puzzle.legal_actions(state))
}

#[inline(never)]
pub(crate) fn actions_after<P: Puzzle + ?Sized>(
    puzzle: &P,
    state: &P::State,
    last: Option<P::Action>,
) -> Moves<P> {
    listed::<P>(puzzle.actions_after(state, last))
}

/// The moves in `state` that pass `filter`.
#[inline(never)]
pub(crate) fn filtered<P: Puzzle>(puzzle: &P, state: &P::State, filter: MoveFilter<P>) -> Moves<P> {
    let mut list = SmallVec::new();
    let Ok(()) = filter.try_among(
        puzzle,
        state,
        || actions(puzzle, state),
        |action, _| {
            list.push(action);
            Ok::<_, std::convert::Infallible>(())
        },
    );
    list.into_iter()
}

#[inline(always)]
fn listed<P: Puzzle + ?Sized>(actions: impl Iterator<Item = P::Action>) -> Moves<P> {
    let mut list = SmallVec::new();
    for action in actions {
        list.push(action);
    }
    list.into_iter()
}

#[inline(never)]
pub(crate) fn apply<P: Puzzle + ?Sized>(puzzle: &P, state: &mut P::State, action: P::Action) {
    puzzle.apply(state, action);
}

#[inline(never)]
pub(crate) fn successor<P: Puzzle + ?Sized>(
    puzzle: &P,
    state: &P::State,
    action: P::Action,
) -> P::State {
    let mut next = state.clone();
    apply(puzzle, &mut next, action);
    next
}

#[inline(never)]
pub(crate) fn cost<P: Puzzle + ?Sized>(puzzle: &P, state: &P::State, action: P::Action) -> Cost {
    puzzle.cost(state, action)
}

#[inline(never)]
pub(crate) fn is_goal<P: Puzzle + ?Sized>(puzzle: &P, state: &P::State) -> bool {
    puzzle.is_goal(state)
}
