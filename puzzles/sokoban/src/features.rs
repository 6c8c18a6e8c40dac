//! The features that need no plan. The advisor has better ones.

use statewalk_core::Features;

use crate::{
    Position, Sokoban,
    game::{BLOCKED, Queue},
    rules::flag::{GOAL, REACHED},
};

impl Features<Position> for Sokoban {
    /// The squares of the boxes, and the player's area.
    fn facts(&self, position: &Position, facts: &mut Vec<u64>) {
        facts.extend(position.boxes.iter().map(|&square| u64::from(square)));
        facts.push(1 << 16 | u64::from(position.region));
    }

    /// The boxes that are off their goals, and the areas into which the boxes cut the floor.
    fn numbers(&self, position: &Position, numbers: &mut Vec<i32>) {
        let (mut board, mut queue, mut areas) = (self.board(position), Queue::new(), 0);
        numbers.push(position.boxes().filter(|&square| board[square] & GOAL == 0).count() as i32);
        for seed in position.boxes().flat_map(|square| self.game.neighbours(square)) {
            if board[seed] & (BLOCKED | REACHED) == 0 {
                self.game.flood(&mut board, seed, &mut queue);
                areas += 1;
            }
        }
        numbers.push(areas);
    }
}
