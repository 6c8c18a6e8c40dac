//! Runs of one move that are searched as one step.

use super::Cost;

/// Jumps, as in jump point search on a map (Harabor and Grastien, 2011). A jump plays one move again
/// and again, past the states in which a search would have no choice. Optimal A* stores only the states
/// where jumps end. Answers and costs stay in single moves.
///
/// The law: a jump may pass a state that is no goal, if every other move that
/// [`actions_after`](crate::Puzzle::actions_after) keeps there has no jump. It may end in any state. Each
/// of its moves costs something, unless it has only one.
pub trait Jumps<S, A>: Send + Sync {
    /// The state in which the jump that begins with `action` ends, and its cost. There is no jump if it
    /// could pass each state that it meets, up to one in which `actions_after` does not keep `action`.
    fn jump(&self, state: &S, action: A) -> Option<(S, Cost)>;
}
