//! Solutions as LURD strings: a small letter for each step, and a capital for each push.

use std::collections::VecDeque;

use statewalk_core::{Puzzle, plugin::Notation};
use statewalk_input::{cells, quoted};

use crate::{
    Position, Push, Sokoban,
    level::Direction,
    rules::flag,
    runs::{RunError, expand},
};

/// In the order of [`Direction::ALL`].
const LETTERS: [char; 4] = ['l', 'u', 'r', 'd'];
const MAX_STEPS: usize = 10_000_000;

impl Sokoban {
    /// The letters of a shortest walk from the player to `target`.
    fn walk(&self, position: &Position, target: usize) -> String {
        let board = self.board(position);
        let player = usize::from(position.player);
        // Searching from the target leaves each square with the way to go on.
        let mut onward = vec![None; board.len()];
        let mut pending = VecDeque::from([target]);
        while let Some(square) = pending.pop_front().filter(|&square| square != player) {
            for direction in Direction::ALL {
                let next = self.level.step(square, direction);
                let is_free = board[next] & (flag::WALL | flag::BOX) == 0;
                if is_free && next != target && onward[next].is_none() {
                    onward[next] = Some(direction.opposite());
                    pending.push_back(next);
                }
            }
        }
        let (mut square, mut letters) = (player, String::new());
        while let Some(direction) = onward[square] {
            letters.push(LETTERS[direction as usize]);
            square = self.level.step(square, direction);
        }
        letters
    }
}

impl Notation for Sokoban {
    fn write_numbers(&self, position: &Position, numbers: &mut Vec<i32>) {
        let symbol = |square: usize| {
            let has_box = position.boxes.binary_search(&(square as u16)).is_ok();
            self.level.symbol(square, has_box, square == usize::from(position.region)) as i32
        };
        numbers.extend((0..self.level.height() * self.level.width).map(symbol));
    }

    fn write_start(&self, position: &Position) -> Option<String> {
        let outside = self.level.boxes.iter().copied().filter(|&square| !self.is_inside(square));
        let boxes = outside.chain(position.boxes.iter().map(|&it| it.into())).collect();
        let player = position.player.into();
        Some(crate::board::write(&crate::Level { boxes, player, ..Clone::clone(&self.level) }))
    }

    /// The walk to the box, and the push.
    fn move_name(&self, position: &Position, push: Push) -> String {
        let behind = self.level.step(push.from.into(), push.direction.opposite());
        let mut name = self.walk(position, behind);
        name.push(LETTERS[push.direction as usize].to_ascii_uppercase());
        name
    }

    fn write_answer(&self, pushes: &[Push]) -> String {
        self.move_names(pushes).concat()
    }

    /// The board decides which steps push, so their case is not looked at.
    fn read_answer(&self, line: &str) -> Result<Vec<Push>, String> {
        let steps = expand(cells(line).flat_map(str::chars), MAX_STEPS).map_err(|e| match e {
            RunError::Malformed => "a count or a bracket is out of place".to_owned(),
            RunError::TooLong => format!("there are more than {MAX_STEPS} steps"),
        })?;
        let mut board = self.board(&self.start());
        let mut player = self.level.player;
        let mut pushes = Vec::new();
        for (number, letter) in (1..).zip(steps.chars()) {
            let refuse = |why| format!("step {number}, {}, {why}", quoted(&letter.to_string()));
            let known = LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter));
            let direction = Direction::ALL[known.ok_or_else(|| refuse("is not l, u, r or d"))?];
            player = self.level.step(player, direction);
            if board[player] & flag::WALL != 0 {
                return Err(refuse("walks into a wall"));
            }
            if board[player] & flag::BOX != 0 {
                let beyond = self.level.step(player, direction);
                if board[beyond] & (flag::WALL | flag::BOX) != 0 {
                    return Err(refuse("pushes a box that is blocked"));
                }
                board[player] &= !flag::BOX;
                board[beyond] |= flag::BOX;
                pushes.push(Push { from: player as u16, direction });
            }
        }
        Ok(pushes)
    }
}
