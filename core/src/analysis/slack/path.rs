//! The moves of a depth-first search, and which of them are trivially redundant.

use super::steps::Step;
use crate::{
    Cost,
    rules::boxed::{BoxedAction, BoxedRules, BoxedState, successor},
};

/// A state on the path. The next state is that of the step that was tried last.
pub(super) struct Node {
    pub(super) state: BoxedState,
    pub(super) cost: Cost,
    pub(super) steps: Vec<Step>,
    pub(super) tried: usize,
}

impl Node {
    pub(super) fn played(&self) -> &Step {
        &self.steps[self.tried - 1]
    }

    fn place_of(&self, action: &BoxedAction) -> Option<usize> {
        self.steps.iter().position(|step| step.action == *action)
    }
}

/// Whether the last move of `path` makes it a trivial variant of a path that is cheaper, shorter,
/// or earlier in the order of the moves. The first of the shortest cheapest solutions never is one.
///
/// The move is slid back past the moves that it commutes with. If one of those comes later in the
/// order, the path is not in lexicographic normal form (Anisimov and Knuth, 1979).
pub(super) fn is_redundant(rules: &dyn BoxedRules, has_uniform_moves: bool, path: &[Node]) -> bool {
    let Some((last, earlier)) = path.split_last() else { return false };
    // The last move, as it is played in the state to which it has been slid.
    let mut slid = last.played();
    for node in earlier.iter().rev() {
        let (passed, cost) = (node.played(), node.played().cost.saturating_add(slid.cost));
        let is_shortcut = |step: &Step| step.cost <= cost && step.state == slid.state;
        if has_uniform_moves && (node.state == slid.state || node.steps.iter().any(is_shortcut)) {
            return true;
        }
        let Some(place) = node.place_of(&slid.action) else { break };
        let first = &node.steps[place];
        let commutes = rules.legal_actions(&first.state).contains(&passed.action)
            && successor(rules, &first.state, &passed.action) == slid.state
            && first.cost.saturating_add(rules.cost(&first.state, &passed.action)) == cost;
        if !commutes {
            break;
        }
        if place < node.tried - 1 {
            return true;
        }
        slid = first;
    }
    has_uniform_moves && is_long_way_round(rules, path)
}

/// Whether `path` ends with one move played several times, and its undo gets there too: in fewer
/// moves, or in as many and earlier in the order. So `R R R` gives way to `R'`, and `R' R'` to `R R`.
fn is_long_way_round(rules: &dyn BoxedRules, path: &[Node]) -> bool {
    let last = path[path.len() - 1].played();
    let count = path.iter().rev().take_while(|node| node.played().action == last.action).count();
    if count < 2 {
        return false;
    }
    let first = &path[path.len() - count];
    let Some(place) = rules.undo(&last.action).and_then(|undo| first.place_of(&undo)) else {
        return false;
    };
    let (undo, mut state) = (&first.steps[place], first.state.clone());
    let most = if place < first.tried - 1 { count } else { count - 1 };
    undo.cost <= last.cost
        && (0..most).any(|_| {
            rules.apply(&mut state, &undo.action);
            state == last.state
        })
}
