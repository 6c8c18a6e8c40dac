//! All that the laws ask of a puzzle and its heuristics, without their types.
//!
//! Only these short methods are compiled for each puzzle. The laws themselves are compiled once.

mod capabilities;
mod heuristic;

pub(super) use self::capabilities::BoxedBackward;
use self::capabilities::CapabilitiesOf;
pub(crate) use self::heuristic::{BoxedHeuristic, HeuristicOf};
use crate::{
    Cost, Dominance, Group, Monitor, Packing, Pieces, Puzzle, Regression, Resources,
    Simplification, Solvability, Stop, Symmetry,
    derived::database::{self, Pattern},
    engines::{Ending, ask_first_solution},
    rules::{
        boxed::{BoxedAction, BoxedKnowledge, BoxedRules, BoxedState},
        charge, given, is_rounded, outlined, value_fault,
    },
};

/// A move that was played, with its cost and its result.
#[derive(PartialEq)]
pub(crate) struct Move {
    pub(super) action: BoxedAction,
    pub(super) cost: Cost,
    pub(super) child: BoxedState,
}

/// A state, a move, and the state after it.
type Step<'a> = (&'a BoxedState, &'a BoxedAction, &'a BoxedState);

/// A puzzle's optional knowledge. A method without a comment is that of [`Puzzle`], of its
/// [`Packing`], or the function of its name.
pub(crate) trait BoxedPuzzle: BoxedRules + BoxedKnowledge {
    /// Whether playing each move of `state` gives just these.
    fn has_moves(&self, state: &BoxedState, moves: &[Move]) -> bool;
    /// The place of the first of `others` that equals `state`.
    fn find_equal(&self, state: &BoxedState, others: &[BoxedState]) -> Option<usize>;
    /// Whether `action` is among the moves of `state`.
    fn is_open(&self, state: &BoxedState, action: &BoxedAction) -> bool;

    fn is_rounded(&self, state: &BoxedState, action: &BoxedAction) -> bool;
    fn charge(&self, step: Step) -> Cost;
    fn value_fault(&self, state: &BoxedState, action: &BoxedAction) -> String;

    fn solvability(&self) -> Solvability;
    fn is_acyclic(&self) -> bool;
    fn progress(&self, state: &BoxedState) -> Option<u64>;
    fn reference_state(&self) -> Option<BoxedState>;

    fn forced(&self, state: &BoxedState) -> Option<BoxedAction>;
    /// Tells `visit` the place of each of `next` that is better swapped with the move of `last`.
    fn for_each_swapped(&self, last: Step, next: &[BoxedAction], visit: &mut dyn FnMut(usize));
    fn actions_after(&self, state: &BoxedState, last: Option<&BoxedAction>) -> Vec<BoxedAction>;

    fn ranks(&self) -> Option<usize>;
    fn rank(&self, packed: &BoxedState) -> usize;
    fn unrank(&self, rank: usize) -> Option<BoxedState>;

    /// The state's features and what it owes, if the puzzle has [`Dominance`].
    fn standing(&self, state: &BoxedState) -> Option<(Vec<u64>, Cost)>;
    fn keeps_swaps(&self) -> bool;
    /// The state's key and what it has spent, if the puzzle has [`Resources`].
    fn resources(&self, state: &BoxedState) -> Option<(BoxedState, Vec<i64>)>;

    fn backward(&self) -> Option<Box<dyn BoxedBackward + '_>>;
    fn symmetry(&self) -> Option<Box<dyn Symmetry<BoxedState> + '_>>;
    fn pieces(&self) -> Option<Box<dyn Pieces<BoxedState> + '_>>;
    fn simplification(&self) -> Option<Box<dyn Simplification<BoxedState> + '_>>;
    fn regression(&self) -> Option<Box<dyn Regression<BoxedState, BoxedAction> + '_>>;
    fn group(&self) -> Option<Box<dyn Group<BoxedState> + '_>>;
    fn builders_agree(&self, pattern: &Pattern, monitor: &Monitor) -> Result<bool, Stop>;

    /// What the puzzle's own method plays from `state`, if it has one.
    fn first_solution(
        &self,
        state: &BoxedState,
        monitor: &Monitor,
    ) -> Option<Result<(Vec<BoxedAction>, Ending), Stop>>;
}

impl<P: Puzzle> BoxedPuzzle for P {
    fn has_moves(&self, state: &BoxedState, moves: &[Move]) -> bool {
        let state = state.typed();
        let actions = outlined::actions(self, state);
        actions.len() == moves.len()
            && actions.as_slice().iter().zip(moves).all(|(&action, known)| {
                action == known.action.typed()
                    && outlined::cost(self, state, action) == known.cost
                    && outlined::successor(self, state, action) == *known.child.typed()
            })
    }

    fn find_equal(&self, state: &BoxedState, others: &[BoxedState]) -> Option<usize> {
        let state: &P::State = state.typed();
        others.iter().position(|other| other.typed::<P::State>() == state)
    }

    fn is_open(&self, state: &BoxedState, action: &BoxedAction) -> bool {
        let action = action.typed();
        outlined::actions(self, state.typed()).any(|open| open == action)
    }

    fn is_rounded(&self, state: &BoxedState, action: &BoxedAction) -> bool {
        given(self.objective(), |_| is_rounded(self, state.typed(), action.typed())) == Some(true)
    }

    fn charge(&self, (state, action, child): Step) -> Cost {
        charge(self, state.typed(), action.typed(), child.typed())
    }

    fn value_fault(&self, state: &BoxedState, action: &BoxedAction) -> String {
        let fault = given(self.objective(), |_| value_fault(self, state.typed(), action.typed()));
        fault.unwrap_or_default()
    }

    fn solvability(&self) -> Solvability {
        Puzzle::solvability(self)
    }

    fn is_acyclic(&self) -> bool {
        Puzzle::is_acyclic(self)
    }

    fn progress(&self, state: &BoxedState) -> Option<u64> {
        Puzzle::progress(self, state.typed())
    }

    fn reference_state(&self) -> Option<BoxedState> {
        Puzzle::reference_state(self).map(BoxedState::new)
    }

    fn forced(&self, state: &BoxedState) -> Option<BoxedAction> {
        Puzzle::forced(self, state.typed()).map(BoxedAction::new)
    }

    fn for_each_swapped(&self, last: Step, next: &[BoxedAction], visit: &mut dyn FnMut(usize)) {
        let (previous, last, state) = (last.0.typed(), last.1.typed(), last.2.typed());
        for (place, action) in next.iter().enumerate() {
            if self.is_better_swapped(previous, last, state, action.typed()) {
                visit(place);
            }
        }
    }

    fn actions_after(&self, state: &BoxedState, last: Option<&BoxedAction>) -> Vec<BoxedAction> {
        let actions = outlined::actions_after(self, state.typed(), last.map(BoxedAction::typed));
        BoxedAction::list(actions.as_slice())
    }

    fn ranks(&self) -> Option<usize> {
        self.packing().ranks()
    }

    fn rank(&self, packed: &BoxedState) -> usize {
        self.packing().rank(packed.typed())
    }

    fn unrank(&self, rank: usize) -> Option<BoxedState> {
        self.packing().unrank(rank).map(BoxedState::new)
    }

    fn standing(&self, state: &BoxedState) -> Option<(Vec<u64>, Cost)> {
        given(self.dominance().as_ref(), |dominance| {
            (dominance.features(state.typed()).as_ref().to_vec(), dominance.owed(state.typed()))
        })
    }

    fn keeps_swaps(&self) -> bool {
        self.dominance().is_some_and(|dominance| dominance.keeps_swaps())
    }

    fn resources(&self, state: &BoxedState) -> Option<(BoxedState, Vec<i64>)> {
        given(Puzzle::resources(self), |resources| {
            let state = state.typed();
            (BoxedState::new(resources.key(state)), resources.spent(state).as_ref().to_vec())
        })
    }

    fn backward(&self) -> Option<Box<dyn BoxedBackward + '_>> {
        given(Puzzle::backward(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn symmetry(&self) -> Option<Box<dyn Symmetry<BoxedState> + '_>> {
        given(Puzzle::symmetry(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn pieces(&self) -> Option<Box<dyn Pieces<BoxedState> + '_>> {
        given(Puzzle::pieces(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn simplification(&self) -> Option<Box<dyn Simplification<BoxedState> + '_>> {
        given(Puzzle::simplification(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn regression(&self) -> Option<Box<dyn Regression<BoxedState, BoxedAction> + '_>> {
        given(Puzzle::regression(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn group(&self) -> Option<Box<dyn Group<BoxedState> + '_>> {
        given(Puzzle::group(self), |_| Box::new(CapabilitiesOf(self)) as _)
    }

    fn builders_agree(&self, pattern: &Pattern, monitor: &Monitor) -> Result<bool, Stop> {
        given(Puzzle::pieces(self), |rules| database::builders_agree(self, rules, pattern, monitor))
            .unwrap_or(Ok(true))
    }

    fn first_solution(
        &self,
        state: &BoxedState,
        monitor: &Monitor,
    ) -> Option<Result<(Vec<BoxedAction>, Ending), Stop>> {
        given(Puzzle::first_solution(self), |method| {
            let state = state.typed::<P::State>().clone();
            let (actions, ending) = ask_first_solution(self, method, state, monitor)?;
            Ok((BoxedAction::list(&actions), ending))
        })
    }
}
