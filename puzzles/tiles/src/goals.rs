//! The usual goals, and telling when a board is meant for another than the default.

use std::collections::BTreeMap;

use statewalk_input::{cells, quoted, raw_lines};

use crate::{Board, board::Shape, read};

type NamedGoal = (&'static str, fn(Shape) -> Board);

/// The first is the default for plain numbers, and the second for game IDs.
pub(crate) const NAMED: [NamedGoal; 3] = [
    ("blank-first", Board::blank_first),
    ("blank-last", Board::blank_last),
    ("snail", Board::snail),
];

/// What begins a comment that names a goal.
pub(crate) const COMMENT: &str = "# goal:";

/// The name of `goal`, or else its tiles.
pub(crate) fn name(goal: &Board) -> String {
    let named = NAMED.iter().find(|(_, board)| board(goal.shape) == *goal);
    named.map_or_else(|| joined(goal.tiles(), " "), |(name, _)| (*name).to_owned())
}

pub(crate) fn joined(tiles: &[u8], separator: &str) -> String {
    tiles.iter().map(u8::to_string).collect::<Vec<_>>().join(separator)
}

/// The tiles of a goal that `text` spells out, or `None` if it is a name.
pub(crate) fn tiles_in(text: &str) -> Result<Option<Vec<usize>>, String> {
    if NAMED.iter().any(|(name, _)| *name == text) {
        return Ok(None);
    }
    read::numbers(&text.replace('/', " ")).map(Some).map_err(|_| {
        format!("{} is not \"blank-first\", \"blank-last\", \"snail\" or a board", quoted(text))
    })
}

/// The goal of this `shape` that `text` names or spells out.
pub(crate) fn parse(text: &str, shape: Shape) -> Result<Board, String> {
    match tiles_in(text)? {
        Some(tiles) => of_tiles(&tiles, shape),
        None => Ok(NAMED.iter().find(|goal| goal.0 == text).expect("it is a name").1(shape)),
    }
}

pub(crate) fn of_tiles(tiles: &[usize], shape: Shape) -> Result<Board, String> {
    if tiles.len() != shape.cells() {
        return Err(format!("the board is {shape}, but its goal has {} cells", tiles.len()));
    }
    read::board(shape.width, tiles)
}

/// The comments that name a goal, by their lines.
#[derive(Default)]
pub(crate) struct Comments {
    beside_boards: BTreeMap<usize, String>,
    /// These hold for all boards below.
    alone: BTreeMap<usize, String>,
}

impl Comments {
    pub(crate) fn of(text: &str) -> Self {
        let mut comments = Self::default();
        for (number, line) in raw_lines(if text.contains(':') { text } else { "" }) {
            let Some((before, comment)) = line.split_once('#').or(line.split_once("//")) else {
                continue;
            };
            let comment = comment.trim().to_lowercase();
            let Some(goal) = comment.strip_prefix("goal:") else { continue };
            let is_name = goal.trim_start().starts_with(char::is_alphabetic);
            let goal = match is_name {
                true => Vec::from_iter(cells(goal)).join("-").replace('_', "-"),
                false => Vec::from_iter(cells(goal)).join(" "),
            };
            if cells(before).next().is_some() {
                comments.beside_boards.insert(number, goal);
            } else if goal.starts_with("blank") || !goal.is_empty() && tiles_in(&goal).is_ok() {
                comments.alone.insert(number, goal);
            }
        }
        comments
    }

    /// The goal of the board that begins on `line`.
    pub(crate) fn goal_at(&self, line: usize) -> Option<&str> {
        let above = || self.alone.range(..line).next_back().map(|(_, goal)| goal);
        self.beside_boards.get(&line).or_else(above).map(String::as_str)
    }
}

/// Tells which boards show that they are meant for another usual goal than the default.
#[derive(Default)]
pub(crate) struct Doubts {
    /// The usual goals of the last board's shape, which the next one mostly has.
    goals: Option<[Board; 3]>,
}

impl Doubts {
    /// The other goal that `start` is much nearer to, or the goal of games if it can reach only that.
    pub(crate) fn other_goal(&mut self, start: &Board) -> Option<&'static str> {
        let known = self.goals.take().filter(|goals| goals[0].shape == start.shape);
        let goals = self.goals.insert(known.unwrap_or_else(|| NAMED.map(|it| it.1(start.shape))));
        let distances = goals.each_ref().map(|goal| start.manhattan(goal));
        let is_much_nearer = |one: usize, other: usize| {
            2 * distances[one] <= distances[other] && distances[one] < distances[other]
        };
        let nearer = (1..NAMED.len()).filter(|&other| is_much_nearer(other, 0));
        let reaches_only_games =
            || !is_much_nearer(0, 1) && !start.can_reach(&goals[0]) && start.can_reach(&goals[1]);
        let other = nearer.min_by_key(|&other| distances[other]);
        other.or_else(|| reaches_only_games().then_some(1)).map(|other| NAMED[other].0)
    }
}
