//! The tests that a position must pass, from the cheapest to the dearest. None drops one that has a solution.

use ahash::AHashMap;

use super::{assignment::Assignment, patterns::Patterns};
use crate::{
    Position,
    deadlock::Squares,
    game::{Game, Queue},
    routes::reachable_targets,
    rules::flag::REACHED,
};

/// The most bytes in tables for sets of frozen boxes. They are then all dropped.
const MOST_TABLE_BYTES: usize = 32 << 20;

pub(super) struct DeadEnds {
    pub(super) patterns: Patterns,
    /// For some frozen boxes and the first square of the player's area between them: the goals that a
    /// box can still reach from each square.
    reachable: AHashMap<Squares, Vec<u128>>,
    table_bytes: usize,
    assignment: Assignment,
    board: Vec<u8>,
    queue: Queue,
}

impl DeadEnds {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            patterns: Patterns::new(game),
            reachable: AHashMap::new(),
            table_bytes: 0,
            assignment: Assignment::new(),
            board: Vec::new(),
            queue: Queue::new(),
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.table_bytes + self.patterns.heap_bytes()
    }

    /// Whether a position is lost, in which the box on `moved` has just arrived. `board` has its boxes
    /// and the player's reach.
    pub(super) fn is_lost(
        &mut self,
        game: &Game,
        board: &mut [u8],
        position: &Position,
        moved: usize,
    ) -> bool {
        let (boxes, player) = (&position.boxes, position.player);
        boxes.iter().any(|&it| self.patterns.is_known(board, it.into(), player.into()))
            || self.lacks_matching(game, boxes, player)
            || self.patterns.learn(game, board, moved, player)
    }

    /// Whether the boxes cannot have a goal each, when those that are frozen count as walls.
    fn lacks_matching(&mut self, game: &Game, boxes: &[u16], player: u16) -> bool {
        let board = &mut self.board;
        game.set_up(board, boxes);
        let mut key = game.frozen(board, boxes);
        if !game.are_on_goals(&key) {
            return true;
        }
        let first = game.flood(board, player.into(), &mut self.queue).1;
        key.push(first);
        if self.table_bytes > MOST_TABLE_BYTES {
            (self.reachable, self.table_bytes) = (AHashMap::new(), 0);
        }
        let reachable = self.reachable.entry(key).or_insert_with(|| {
            self.table_bytes += board.len() * size_of::<u128>();
            let open = game.target_bits().filter(|&(goal, _)| board[goal] & REACHED != 0);
            let mut reachable = reachable_targets(game, board, open);
            // What the player never gets to stays as it is.
            game.target_bits().for_each(|(goal, bit)| reachable[goal] |= bit);
            reachable
        });
        let options = boxes.iter().map(|&it| reachable[usize::from(it)]);
        (self.assignment.assign(options) as usize) < boxes.len()
    }
}

/// Whether the tests show that `position` is lost, wherever the fault may lie.
pub(crate) fn is_lost(game: &Game, position: &Position) -> bool {
    let (mut dead_ends, mut board) = (DeadEnds::new(game), Vec::new());
    game.set_up(&mut board, &position.boxes);
    let player = game.flood(&mut board, position.player.into(), &mut Queue::new()).1;
    dead_ends.lacks_matching(game, &position.boxes, player)
        || position.boxes().any(|square| dead_ends.patterns.learn(game, &mut board, square, player))
}
