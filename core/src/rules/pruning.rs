//! The switches on a puzzle's knowledge.

use super::{Dominance, Puzzle, Resources};

/// Which of a puzzle's knowledge the engines use: by default, all. Switch some off for an ablation.
///
/// Heuristics keep all of it, so that their estimates stay the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "plugin", derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema))]
#[cfg_attr(feature = "plugin", serde(default))]
#[non_exhaustive]
pub struct Pruning {
    /// Leave out the move that undoes the last one.
    pub undo: bool,
    /// Try no other move where one is forced.
    pub forced: bool,
    /// Try two moves that commute in one order only, and in A* leave out detours (`actions_after`) and jump.
    pub swaps: bool,
    /// Drop the states that the puzzle knows to be lost.
    pub dead_ends: bool,
    /// Drop the states that others beat, in their features or their resources.
    pub dominance: bool,
    /// Store one state for all its turns and mirror images.
    pub symmetry: bool,
    /// Leave out the move sequences that cheaper or earlier ones equal, undos among them.
    pub sequences: bool,
}

impl Default for Pruning {
    fn default() -> Self {
        Self {
            undo: true,
            forced: true,
            swaps: true,
            dead_ends: true,
            dominance: true,
            symmetry: true,
            sequences: true,
        }
    }
}

// Each switch is read first, so that knowledge that is off costs no time either.
impl Pruning {
    #[inline(always)]
    pub(crate) fn undo_of<P: Puzzle>(
        self,
        puzzle: &P,
        last: Option<P::Action>,
    ) -> Option<P::Action> {
        if self.undo { puzzle.undo(last?) } else { None }
    }

    #[inline(always)]
    pub(crate) fn forced_in<P: Puzzle>(self, puzzle: &P, state: &P::State) -> Option<P::Action> {
        if self.forced { puzzle.forced(state) } else { None }
    }

    #[inline(always)]
    pub(crate) fn is_dead_end<P: Puzzle>(self, puzzle: &P, state: &P::State) -> bool {
        self.dead_ends && puzzle.is_dead_end(state)
    }

    #[inline(always)]
    pub(crate) fn dominance_of<P: Puzzle>(self, puzzle: &P) -> Option<impl Dominance<P::State>> {
        puzzle.dominance().filter(|_| self.dominance)
    }

    #[inline(always)]
    pub(crate) fn resources_of<P: Puzzle>(self, puzzle: &P) -> Option<&impl Resources<P::State>> {
        puzzle.resources().filter(|_| self.dominance)
    }
}
