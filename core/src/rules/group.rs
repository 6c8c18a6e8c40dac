//! Moves that form a group.

use std::sync::Arc;

use crate::group::MoveGroup;

/// Says that the moves permute stickers, as a cube's do. The engines `short-words` and
/// `subgroup-chain` then solve any position, however deep it is, and the heuristic `cosets` speeds up proofs.
///
/// The law: every state has the same actions, in the order of the group's moves, and each rearranges
/// the colours as its move does. A state with the colours of the group's goal is a goal, and the moves
/// can take any other goal to those colours.
/// The manual's page `groups.md` has an example.
pub trait Group<S>: Send + Sync {
    /// What each action does to the stickers.
    fn moves(&self) -> &Arc<MoveGroup>;

    /// The colour of each sticker in `state`.
    fn colours(&self, state: &S) -> Vec<u16>;

    /// Writes the `colours` of the stickers in these `places` alone. Override it if that is quicker,
    /// since the heuristic `cosets` asks it for each state that an engine other than IDA* estimates.
    fn colours_at(&self, state: &S, places: &[u16], colours: &mut [u16]) {
        let all = self.colours(state);
        places.iter().zip(colours).for_each(|(&place, colour)| *colour = all[usize::from(place)]);
    }
}
