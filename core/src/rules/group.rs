//! Moves that form a group.

use std::sync::Arc;

use crate::group::MoveGroup;

/// Says that the moves permute stickers, as a cube's do. The engines `short-words` and
/// `subgroup-chain` then solve any position, however deep it is.
///
/// The law: every state has the same actions, in the order of the group's moves, and each rearranges
/// the colours as its move does. A state with the colours of the group's goal is a goal, and the moves
/// can take any other goal to those colours.
///
/// ```
/// use std::sync::Arc;
/// use statewalk_core::{Group, Puzzle, Solver, Zero, engines::ShortWords};
/// use statewalk_core::group::{MoveGroup, Permutation};
///
/// /// Sort 40 cards by turning the pile either way, and by swapping the first two.
/// struct Pile { cards: Vec<u16>, moves: Vec<Permutation>, group: Arc<MoveGroup> }
///
/// impl Puzzle for Pile {
///     type State = Vec<u16>;
///     type Action = usize;
///     fn start(&self) -> Vec<u16> { self.cards.clone() }
///     fn is_goal(&self, cards: &Vec<u16>) -> bool { cards.is_sorted() }
///     fn actions(&self, _: &Vec<u16>) -> impl Iterator<Item = usize> { 0..3 }
///     fn apply(&self, cards: &mut Vec<u16>, action: usize) {
///         *cards = self.moves[action].rearranged(cards);
///     }
///     fn group(&self) -> Option<&impl Group<Vec<u16>>> { Some(self) }
/// }
///
/// impl Group<Vec<u16>> for Pile {
///     fn moves(&self) -> &Arc<MoveGroup> { &self.group }
///     fn colours(&self, cards: &Vec<u16>) -> Vec<u16> { cards.clone() }
/// }
///
/// let turn = Permutation((1..40).chain([0]).collect());
/// let swap = Permutation([1, 0].into_iter().chain(2..40).collect());
/// let moves = vec![turn.inverse(), turn, swap];
/// let group = Arc::new(MoveGroup::new(moves.clone(), (0..40).collect())?);
/// let pile = Pile { cards: (0..40).rev().collect(), moves, group };
/// assert!(Solver::new().solve(&pile, &ShortWords::default(), &Zero)?.cost.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Group<S>: Send + Sync {
    /// What each action does to the stickers.
    fn moves(&self) -> &Arc<MoveGroup>;

    /// The colour of each sticker in `state`.
    fn colours(&self, state: &S) -> Vec<u16>;
}
