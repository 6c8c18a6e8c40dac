//! A puzzle's notation and pictures, for boxed states and moves.

use crate::{
    Cost, Objective, Puzzle,
    check::BoxedPuzzle,
    control::replay,
    plugin::Notation,
    rules::{
        Total, Valuation,
        boxed::{BoxedAction, BoxedState},
        given,
    },
};

/// A method without a comment is that of [`Notation`], of [`Objective`], or of [`Valuation`].
pub(super) trait BoxedNotation: BoxedPuzzle {
    fn move_name(&self, state: &BoxedState, action: &BoxedAction) -> String;
    fn move_names(&self, actions: &[BoxedAction]) -> Vec<String>;
    fn write_answer(&self, actions: &[BoxedAction]) -> String;
    fn read_answer(&self, line: &str) -> Result<Vec<BoxedAction>, String>;
    fn unmet_goal(&self, state: &BoxedState) -> Option<String>;
    fn write_start(&self, state: &BoxedState) -> Option<String>;
    fn write_numbers(&self, state: &BoxedState, numbers: &mut Vec<i32>);

    /// The cost of `actions`, or why they are no solution. Unless `is_strict`, any move is allowed.
    fn replay(&self, actions: &[BoxedAction], is_strict: bool) -> Result<Cost, crate::SearchError>;

    fn value(&self, state: &BoxedState, action: &BoxedAction) -> Option<f64>;
    fn bonus(&self, goal: &BoxedState) -> Option<f64>;
    fn total(&self, valuation: Valuation, actions: &[BoxedAction])
    -> Result<Option<Total>, String>;
}

impl<P: Notation> BoxedNotation for P {
    fn move_name(&self, state: &BoxedState, action: &BoxedAction) -> String {
        Notation::move_name(self, state.typed(), action.typed())
    }

    fn move_names(&self, actions: &[BoxedAction]) -> Vec<String> {
        Notation::move_names(self, &BoxedAction::typed_list(actions))
    }

    fn write_answer(&self, actions: &[BoxedAction]) -> String {
        Notation::write_answer(self, &BoxedAction::typed_list(actions))
    }

    fn read_answer(&self, line: &str) -> Result<Vec<BoxedAction>, String> {
        Notation::read_answer(self, line).map(|actions| BoxedAction::list(&actions))
    }

    fn unmet_goal(&self, state: &BoxedState) -> Option<String> {
        Notation::unmet_goal(self, state.typed())
    }

    fn write_start(&self, state: &BoxedState) -> Option<String> {
        Notation::write_start(self, state.typed())
    }

    fn write_numbers(&self, state: &BoxedState, numbers: &mut Vec<i32>) {
        Notation::write_numbers(self, state.typed(), numbers);
    }

    fn replay(&self, actions: &[BoxedAction], is_strict: bool) -> Result<Cost, crate::SearchError> {
        let allowed = |state: &_, action| !is_strict || self.allows(state, action);
        replay(self, &BoxedAction::typed_list(actions), allowed)
    }

    fn value(&self, state: &BoxedState, action: &BoxedAction) -> Option<f64> {
        given(Puzzle::objective(self), |objective| objective.value(state.typed(), action.typed()))
    }

    fn bonus(&self, goal: &BoxedState) -> Option<f64> {
        given(Puzzle::objective(self), |objective| objective.bonus(goal.typed()))
    }

    fn total(
        &self,
        valuation: Valuation,
        actions: &[BoxedAction],
    ) -> Result<Option<Total>, String> {
        given(Puzzle::objective(self), |_| valuation.total(self, &BoxedAction::typed_list(actions)))
            .unwrap_or(Ok(None))
    }
}
