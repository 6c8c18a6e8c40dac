//! Solutions as LURD strings: a small letter for each step, and a capital for each push.

use statewalk_core::{Puzzle, plugin::Notation};
use statewalk_input::{cells, quoted};

use crate::{
    Metric, Position, Push, Sokoban,
    level::Direction,
    rules::flag,
    runs::{RunError, expand},
};

/// In the order of [`Direction::ALL`].
const LETTERS: [char; 4] = ['l', 'u', 'r', 'd'];
const MAX_STEPS: usize = 10_000_000;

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
        let mut name: String =
            self.walk(position, push).map(|step| LETTERS[step as usize]).collect();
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
        let mut position = self.start();
        let mut board = self.board(&position);
        let mut player = self.level.player;
        // `walked` counts the steps since the last push.
        let (mut pushes, mut walked) = (Vec::<Push>::new(), 0);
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
                let mut push = Push::new(player as u16, direction);
                if self.metric == Metric::Steps {
                    push.detour = walked - self.steps_before(&position, push) as u32;
                    self.apply(&mut position, push);
                }
                pushes.push(push);
                walked = 0;
            } else {
                walked += 1;
            }
        }
        if let Some(last) = pushes.last_mut() {
            last.detour += walked;
        }
        Ok(pushes)
    }
}
