//! The player's walk to a push.

use smallvec::SmallVec;
use statewalk_core::Cost;

use crate::{
    Position, Push, Sokoban,
    game::{BLOCKED, Queue},
    level::Direction,
};

/// For each square that was met, the way to go on.
type Onward = SmallVec<[Option<Direction>; 512]>;

impl Sokoban {
    /// The steps of a shortest walk from the player to the square behind the box of `push`.
    pub(crate) fn walk(&self, position: &Position, push: Push) -> impl Iterator<Item = Direction> {
        let board = self.board(position);
        let target = self.level.step(push.from.into(), push.direction.opposite());
        // Searching from the target leaves each square with the way to go on.
        let mut onward = Onward::from_elem(None, board.len());
        let (mut pending, mut done) = (Queue::from_slice(&[target as u16]), 0);
        while let Some(&square) = pending.get(done).filter(|&&square| square != position.player) {
            done += 1;
            for direction in Direction::ALL {
                let next = self.level.step(square.into(), direction);
                if board[next] & BLOCKED == 0 && next != target && onward[next].is_none() {
                    onward[next] = Some(direction.opposite());
                    pending.push(next as u16);
                }
            }
        }
        let mut square = usize::from(position.player);
        std::iter::from_fn(move || {
            onward[square].inspect(|&it| square = self.level.step(square, it))
        })
    }

    pub(crate) fn steps_before(&self, position: &Position, push: Push) -> Cost {
        self.walk(position, push).count() as Cost
    }
}
