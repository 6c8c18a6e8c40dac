//! Boxes that can never move again.

use smallvec::SmallVec;

use crate::{
    game::{BLOCKED, Game},
    rules::flag::{BOX, DEAD, GOAL},
};

pub(crate) type Squares = SmallVec<[u16; 32]>;

impl Game {
    /// Takes away from `board`, again and again, each box that could be shifted to a live square, and gives
    /// the rest. They hold each other: whichever moved first would need another gone, or would be lost.
    pub(crate) fn frozen(&self, board: &mut [u8], boxes: &[u16]) -> Squares {
        let mut held = Squares::from_slice(boxes);
        loop {
            let before = held.len();
            held.retain(|&mut square| {
                let square = usize::from(square);
                let can_move = (0..4).any(|side| {
                    board[self.beside(square, side)] & BLOCKED == 0
                        && self.shifted(board, square, side).is_some_and(|to| board[to] & DEAD == 0)
                });
                if can_move {
                    board[square] &= !BOX;
                }
                !can_move
            });
            if held.len() == before {
                return held;
            }
        }
    }

    pub(crate) fn are_on_goals(&self, boxes: &[u16]) -> bool {
        boxes.iter().all(|&square| self.floor[usize::from(square)] & GOAL != 0)
    }
}
