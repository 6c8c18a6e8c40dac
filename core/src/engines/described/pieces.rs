//! The features that a puzzle gets from its pieces.

use super::{BoxedSearch, Described};
use crate::{Piece, rules::boxed::BoxedState};

/// A fact says where a piece is and how it is turned. Unless a heuristic knows better, the one number
/// counts the pieces that are not as in the first goal.
pub(super) struct PieceFeatures<'a> {
    search: &'a dyn BoxedSearch,
    count: usize,
    /// The goal's facts, or none.
    goal: Vec<u64>,
}

impl<'a> PieceFeatures<'a> {
    pub(super) fn new(described: &Described<'a>) -> Option<Self> {
        let search = described.search;
        let (count, goal) = search.pieces()?;
        let mut features = Self { search, count: count.min(Piece::MAX_COUNT), goal: Vec::new() };
        if let Some(goal) = goal.filter(|_| search.estimate(&described.rules.start()) == 0) {
            let mut facts = Vec::new();
            features.describe(&goal, &mut facts, &mut Vec::new());
            features.goal = facts;
        }
        Some(features)
    }

    pub(super) fn describe(
        &self,
        state: &BoxedState,
        facts: &mut Vec<u64>,
        numbers: &mut Vec<i32>,
    ) {
        let (mut places, mut orientations) = ([0; Piece::MAX_COUNT], [0; Piece::MAX_COUNT]);
        let context = self.search.locate(state, &mut places, &mut orientations);
        let fact =
            |piece: usize| u32::from_le_bytes([piece as u8, places[piece], orientations[piece], 0]);
        facts.extend((0..self.count).map(|piece| u64::from(fact(piece))));
        if !self.goal.is_empty() {
            numbers
                .push(facts.iter().zip(&self.goal).filter(|(own, wanted)| own != wanted).count()
                    as i32);
        }
        facts.push((context as u64 + 1) << 32);
    }
}
