//! Positions and pushes.

use std::hash::{Hash, Hasher};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use statewalk_core::{Advisor, Cost, Features, Macros, Puzzle, Solvability, State};

use crate::{
    Level,
    advisor::{Planner, is_lost},
    game::{Game, Queue},
    level::Direction,
};

/// What is known of a square, as bits.
pub(crate) mod flag {
    /// A wall, or a square outside the walls.
    pub const WALL: u8 = 1;
    pub const BOX: u8 = 2;
    /// The player can walk here.
    pub const REACHED: u8 = 4;
    pub const GOAL: u8 = 8;
    /// No goal can be reached by a box from here.
    pub const DEAD: u8 = 16;
}

/// The flags of every square.
pub(crate) type Board = SmallVec<[u8; 512]>;
pub(crate) type Pushes = SmallVec<[Push; 32]>;

/// What the cost of a solution counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Metric {
    #[default]
    Pushes,
    Steps,
}

/// One level to solve.
#[derive(Clone, Debug)]
pub struct Sokoban {
    pub(crate) level: Level,
    pub(crate) game: Game,
    pub(crate) metric: Metric,
}

/// Where the boxes and the player are. Unless steps count, positions that differ only by a walk are equal.
#[derive(Clone, Debug)]
pub struct Position {
    /// In rising order, without those that are walled off from the player.
    pub(crate) boxes: SmallVec<[u16; 12]>,
    /// The first square that the player can walk to or, if steps count, the player's own.
    pub(crate) region: u16,
    pub(crate) player: u16,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.region == other.region && self.boxes == other.boxes
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.region, &self.boxes).hash(hasher);
    }
}

impl State for Position {
    fn heap_bytes(&self) -> usize {
        self.boxes.heap_bytes()
    }
}

impl Position {
    pub(crate) fn move_box(&mut self, from: u16, to: u16) {
        let place = self.boxes.binary_search(&from).expect("a move starts at a box");
        self.boxes[place] = to;
        self.boxes.sort_unstable();
    }

    pub(crate) fn boxes(&self) -> impl Iterator<Item = usize> {
        self.boxes.iter().map(|&square| usize::from(square))
    }
}

/// A push of one box by one square.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Push {
    pub(crate) from: u16,
    pub(crate) direction: Direction,
    /// In an answer that was read: the steps that it takes beyond a shortest walk. It is the same push.
    pub(crate) detour: u32,
}

impl Push {
    pub(crate) fn new(from: u16, direction: Direction) -> Self {
        Self { from, direction, detour: 0 }
    }
}

impl PartialEq for Push {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.direction) == (other.from, other.direction)
    }
}

impl Sokoban {
    /// The rules for `level`, in which pushes count.
    pub fn new(level: &Level) -> Self {
        Self { level: level.clone(), game: Game::new(level, false), metric: Metric::Pushes }
    }

    /// The same rules, in which something else may count.
    pub fn with_metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    pub(crate) fn is_inside(&self, square: usize) -> bool {
        self.game.floor[square] & flag::WALL == 0
    }

    /// Whether each box that is walled off is on a goal, and each such goal has its box.
    pub(crate) fn is_outside_solved(&self) -> bool {
        let is_outside = |square: &&usize| !self.is_inside(**square);
        self.level.boxes.iter().filter(is_outside).eq(self.level.goals.iter().filter(is_outside))
    }

    pub(crate) fn board(&self, position: &Position) -> Board {
        let mut board = Board::from_slice(&self.game.floor);
        position.boxes().for_each(|square| board[square] |= flag::BOX);
        board
    }

    /// The legal pushes onto squares without the `shunned` flags, and the board with the player's
    /// reach marked.
    fn pushes(&self, position: &Position, shunned: u8) -> (Pushes, Board) {
        let mut board = self.board(position);
        self.game.flood(&mut board, position.player.into(), &mut Queue::new());
        let mut pushes = Pushes::new();
        for &from in &position.boxes {
            let beside = |direction| board[self.level.step(from.into(), direction)];
            for direction in Direction::ALL {
                if beside(direction.opposite()) & flag::REACHED != 0
                    && beside(direction) & (flag::WALL | flag::BOX | shunned) == 0
                {
                    pushes.push(Push::new(from, direction));
                }
            }
        }
        (pushes, board)
    }

    /// The legal pushes that a solution with the fewest pushes may need next.
    pub(crate) fn corral_pushes(&self, position: &Position) -> Pushes {
        let (mut pushes, board) = self.pushes(position, flag::DEAD);
        self.keep_to_corral(position, board, &mut pushes);
        pushes
    }

    /// The legal pushes that a cheapest solution may need next. To turn to a corral first may cost steps.
    pub(crate) fn needed_pushes(&self, position: &Position) -> Pushes {
        match self.metric {
            Metric::Pushes => self.corral_pushes(position),
            Metric::Steps => self.pushes(position, flag::DEAD).0,
        }
    }

    fn place_player(&self, position: &mut Position, player: u16) {
        position.player = player;
        position.region = match self.metric {
            Metric::Pushes => {
                self.game.flood(&mut self.board(position), player.into(), &mut Queue::new()).1
            }
            Metric::Steps => player,
        };
    }
}

impl Puzzle for Sokoban {
    type State = Position;
    type Action = Push;

    fn start(&self) -> Position {
        let mut position = Position { boxes: self.game.sources[..].into(), region: 0, player: 0 };
        self.place_player(&mut position, self.level.player as u16);
        position
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.game.are_on_goals(&position.boxes) && self.is_outside_solved()
    }

    fn actions(&self, position: &Position) -> impl Iterator<Item = Push> {
        self.needed_pushes(position).into_iter()
    }

    fn legal_actions(&self, position: &Position) -> impl Iterator<Item = Push> {
        self.pushes(position, 0).0.into_iter()
    }

    fn apply(&self, position: &mut Position, push: Push) {
        position.move_box(push.from, self.level.step(push.from.into(), push.direction) as u16);
        self.place_player(position, push.from);
    }

    fn cost(&self, position: &Position, push: Push) -> Cost {
        match self.metric {
            Metric::Pushes => 1,
            Metric::Steps => self.steps_before(position, push) + Cost::from(push.detour) + 1,
        }
    }

    fn features(&self) -> Option<&impl Features<Position>> {
        Some(self)
    }

    fn macros(&self) -> Option<&impl Macros<Position, Push>> {
        Some(self)
    }

    fn advisor(&self, seed: u64) -> Option<impl Advisor<Position, Push>> {
        Some(Planner::new(self, seed))
    }

    fn is_dead_end(&self, position: &Position) -> bool {
        position.boxes().any(|square| self.game.floor[square] & flag::DEAD != 0)
            || !self
                .game
                .are_on_goals(&self.game.frozen(&mut self.board(position), &position.boxes))
    }

    fn solvability(&self) -> Solvability {
        match !self.is_outside_solved() || is_lost(&self.game, &self.start()) {
            true => Solvability::Unsolvable,
            false => Solvability::Unknown,
        }
    }
}
