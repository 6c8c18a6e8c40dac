//! The box moves of a position, with what each does to the floor.

use smallvec::SmallVec;

use super::{passages::Passages, patterns::open_shift};
use crate::{
    game::{BLOCKED, Game, Queue},
    routes::{Route, Router},
    rules::flag::{BOX, REACHED},
};

/// How freely the player can move.
#[derive(Clone, Copy)]
pub(super) struct Connectivity {
    /// The areas of free squares, and the passages that boxes block within them.
    pub(super) areas: i32,
    pub(super) blocked: i32,
    /// The squares that the player can walk to.
    pub(super) reach: i32,
}

/// A move of one box.
pub(super) struct Candidate<'a> {
    pub(super) route: &'a Route,
    /// The board without that box, and its areas.
    pub(super) board: &'a [u8],
    pub(super) areas_without: i32,
    passages: &'a Passages,
}

impl Candidate<'_> {
    #[inline]
    pub(super) fn connectivity(&self, game: &Game) -> Connectivity {
        let Route { to, side, parts, .. } = *self.route;
        Connectivity {
            areas: self.areas_without + i32::from(parts.count) - 1,
            blocked: self.passages.blocked_with(game, to.into()),
            reach: parts.sizes[usize::from(side)].into(),
        }
    }
}

pub(super) struct Survey {
    /// The position in hand, with the player's reach.
    pub(super) board: Vec<u8>,
    /// The number of each free square's area.
    labels: Vec<u16>,
    areas: u16,
    queue: Queue,
    router: Router,
    passages: Passages,
}

impl Survey {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            board: Vec::new(),
            labels: vec![0; game.floor.len()],
            areas: 0,
            queue: Queue::new(),
            router: Router::default(),
            passages: Passages::new(game),
        }
    }

    /// Takes a position in hand.
    pub(super) fn take_up(&mut self, game: &Game, boxes: &[u16], player: u16) -> Connectivity {
        game.set_up(&mut self.board, boxes);
        self.areas = 0;
        let reach = self.label(game, player.into());
        let mut shut_off: SmallVec<[u16; 128]> = SmallVec::new();
        for seed in boxes.iter().flat_map(|&it| game.neighbours(it.into())) {
            if self.board[seed] & (BLOCKED | REACHED) == 0 {
                let count = self.label(game, seed);
                shut_off.extend_from_slice(&self.queue[..count]);
            }
        }
        shut_off.iter().for_each(|&it| self.board[usize::from(it)] &= !REACHED);
        let blocked = boxes.first().map_or(0, |&first| {
            self.passages.take_up(game, boxes, first.into());
            self.passages.blocked_with(game, first.into())
        });
        Connectivity { areas: self.areas.into(), blocked, reach: reach as i32 }
    }

    fn label(&mut self, game: &Game, seed: usize) -> usize {
        let (count, _) = game.flood(&mut self.board, seed, &mut self.queue);
        self.queue[..count].iter().for_each(|&it| self.labels[usize::from(it)] = self.areas);
        self.areas += 1;
        count
    }

    /// Shows `visit` each move of the box on `from`, the shortest first.
    #[inline]
    pub(super) fn moves_of(
        &mut self,
        game: &Game,
        boxes: &[u16],
        from: usize,
        mut visit: impl FnMut(&Candidate),
    ) {
        let board = &mut self.board;
        let Some(side) = (0..4).find(|&it| open_shift(game, board, from, it).is_some()) else {
            return;
        };
        let mut joined: SmallVec<[u16; 4]> = SmallVec::new();
        for next in game.neighbours(from) {
            if board[next] & BLOCKED == 0 && !joined.contains(&self.labels[next]) {
                joined.push(self.labels[next]);
            }
        }
        let areas_without = i32::from(self.areas) + 1 - joined.len() as i32;
        self.passages.take_up(game, boxes, from);
        let routes = self.router.routes(game, board, from, side);
        board[from] &= !BOX;
        for route in &routes[1..] {
            visit(&Candidate { route, board, areas_without, passages: &self.passages });
        }
        board[from] |= BOX;
    }
}
