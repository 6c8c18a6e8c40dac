//! How a position looks, and what a push does.

use statewalk_core::plugin::{Cell, Description, Draw, Picture};

use crate::{Position, Push, Sokoban};

/// In the order of the directions.
const WAYS: [&str; 4] = ["left", "up", "right", "down"];

impl Draw for Sokoban {
    fn draw(&self, position: &Position) -> Picture {
        let level = &self.level;
        Picture::grid(level.height(), level.width, |row, column| {
            let square = row * level.width + column;
            let has_box = match self.is_inside(square) {
                true => position.boxes.contains(&(square as u16)),
                false => level.boxes.contains(&square),
            };
            let symbol = level.symbol(square, has_box, square == usize::from(position.player));
            let cell = Cell::new(symbol);
            match symbol {
                '#' => cell.plain(0x555b66).meaning("wall"),
                '$' => cell.on(0xe69f00).meaning("box"),
                '*' => cell.on(0x009e73).meaning("box on a goal"),
                '@' => cell.on(0x0072b2).meaning("player"),
                '+' => cell.on(0x56b4e9).meaning("player on a goal"),
                '.' => cell.on(0xbfe6d8).meaning("goal"),
                _ if self.is_inside(square) => cell.plain(0xf4f1ea).meaning("floor"),
                _ => cell,
            }
        })
    }

    fn describe(&self, position: &Position, push: Push) -> Option<Description> {
        let (level, walk) = (&self.level, Vec::from_iter(self.walk(position, push)));
        let mut squares = vec![usize::from(position.player)];
        // The player ends where the box was, and the box one square further.
        for &step in walk.iter().chain(&[push.direction; 2]) {
            squares.push(level.step(squares[squares.len() - 1], step));
        }
        let legs = walk.chunk_by(|a, b| a == b);
        let legs = Vec::from_iter(legs.map(|it| format!("{} {}", it.len(), WAYS[it[0] as usize])));
        let walks = if legs.is_empty() {
            String::new()
        } else {
            format!("walks {}, then ", legs.join(", "))
        };
        let ends = [push.from.into(), squares[squares.len() - 1]];
        let goal = match ends.map(|square| level.goals.contains(&square)) {
            [_, true] => ", onto a goal",
            [true, false] => ", off its goal",
            [false, false] => "",
        };
        let sentence =
            format!("The player {walks}pushes a box {}{goal}.", WAYS[push.direction as usize]);
        let places = squares.into_iter().map(|square| (square / level.width, square % level.width));
        Some(Description::new(sentence).affecting(places))
    }
}
