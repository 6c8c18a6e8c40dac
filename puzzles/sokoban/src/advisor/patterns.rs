//! Groups of boxes that are lost whatever the other boxes do, learned by small searches.
//!
//! Taking boxes off the board never makes a level harder. So if a few boxes cannot all get to goals
//! even when they are alone, every position that has them, with the player in the same area, is lost.

use std::{cmp::Reverse, collections::BinaryHeap};

use ahash::AHashSet;
use smallvec::SmallVec;

use crate::{
    game::{BLOCKED, Game, Queue},
    rules::flag::{BOX, DEAD, REACHED, WALL},
};

const MOST_BOXES: usize = 15;
/// The groups that one search may meet before it gives up.
const MOST_GROUPS: usize = 100;
/// The most harmless groups that are kept. They are then all forgotten.
const MOST_HARMLESS: usize = 1 << 20;

/// Some boxes in rising order, and a square of the player's area.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Group {
    boxes: SmallVec<[u16; MOST_BOXES + 1]>,
    player: u16,
}

struct Pattern {
    boxes: SmallVec<[u16; 8]>,
    /// The squares from which the player cannot save them, as bits.
    area: Box<[u64]>,
}

pub(super) struct Patterns {
    patterns: Vec<Pattern>,
    /// For each square, the patterns that have a box on it.
    by_square: Vec<Vec<u32>>,
    /// The groups that could be saved, or took too long to decide.
    harmless: AHashSet<Group>,
    board: Vec<u8>,
    queue: Queue,
    bytes: usize,
}

/// On a square that has been put into a group.
const GATHERED: u8 = 32;

impl Patterns {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            patterns: Vec::new(),
            by_square: vec![Vec::new(); game.floor.len()],
            harmless: AHashSet::new(),
            board: Vec::new(),
            queue: Queue::new(),
            bytes: 0,
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.bytes + 2 * self.harmless.capacity() * size_of::<Group>()
    }

    /// Whether a box on `square` would complete a known pattern.
    #[inline]
    pub(super) fn is_known(&self, board: &[u8], square: usize, player: usize) -> bool {
        self.by_square[square].iter().any(|&number| {
            let Pattern { boxes, area } = &self.patterns[number as usize];
            boxes.iter().all(|&it| board[usize::from(it)] & BOX != 0 || usize::from(it) == square)
                && area[player / 64] >> (player % 64) & 1 == 1
        })
    }

    /// Searches the boxes round the areas that the box on `moved` shuts off, and tells whether they are
    /// lost. `board` has the player's reach marked.
    pub(super) fn learn(
        &mut self,
        game: &Game,
        board: &mut [u8],
        moved: usize,
        player: u16,
    ) -> bool {
        let mut groups: SmallVec<[_; 4]> = SmallVec::new();
        let mut members = Vec::new();
        for seed in game.ring(moved) {
            if board[seed] & (BLOCKED | REACHED | GATHERED) == 0 {
                groups.push(gather(game, board, seed, false, &mut members));
            }
        }
        members.drain(..).for_each(|it| board[it] &= !GATHERED);
        groups.push(gather(game, board, moved, true, &mut members));
        members.drain(..).for_each(|it| board[it] &= !GATHERED);

        for boxes in groups.into_iter().filter(|boxes| boxes.len() <= MOST_BOXES) {
            if let Some(group) = self.lost_part(game, Group { boxes, player }) {
                self.add(game, group);
                return true;
            }
        }
        false
    }

    /// Stores a lost group, without the boxes that it is lost without.
    fn add(&mut self, game: &Game, mut group: Group) {
        for square in group.boxes.clone() {
            let mut fewer = group.clone();
            fewer.boxes.retain(|it| *it != square);
            if fewer.boxes.len() < group.boxes.len() {
                group = self.lost_part(game, fewer).unwrap_or(group);
            }
        }
        game.set_up(&mut self.board, &group.boxes);
        let (count, _) = game.flood(&mut self.board, group.player.into(), &mut self.queue);
        let mut area = vec![0; self.board.len().div_ceil(64)].into_boxed_slice();
        self.queue[..count].iter().for_each(|&it| area[usize::from(it) / 64] |= 1 << (it % 64));
        for &square in &group.boxes {
            self.by_square[usize::from(square)].push(self.patterns.len() as u32);
        }
        self.bytes += 2 * size_of::<Pattern>() + size_of_val(&*area) + 10 * group.boxes.len();
        self.patterns.push(Pattern { boxes: SmallVec::from_slice(&group.boxes), area });
    }

    /// The boxes of `group` that are not plainly free, if a search shows that they are lost.
    fn lost_part(&mut self, game: &Game, mut group: Group) -> Option<Group> {
        if self.drop_free_boxes(game, &mut group) || self.harmless.contains(&group) {
            return None;
        }
        if self.is_lost(game, &group) {
            return Some(group);
        }
        if self.harmless.len() >= MOST_HARMLESS {
            self.harmless.clear();
        }
        self.harmless.insert(group);
        None
    }

    /// A best-first search for a way to set all boxes free, which prefers groups with fewer left, and then
    /// deeper ones.
    fn is_lost(&mut self, game: &Game, start: &Group) -> bool {
        let mut seen = AHashSet::from([start.clone()]);
        let mut open = BinaryHeap::from([Reverse((0, 0, start.clone()))]);
        let mut board = Vec::new();
        while let Some(Reverse((_, depth, group))) = open.pop() {
            if seen.len() > MOST_GROUPS {
                return false;
            }
            game.set_up(&mut board, &group.boxes);
            game.flood(&mut board, group.player.into(), &mut self.queue);
            for (place, from) in group.boxes.iter().map(|&it| usize::from(it)).enumerate() {
                for side in 0..4 {
                    let Some(to) = open_shift(game, &board, from, side) else { continue };
                    let player = game.beside(to, side);
                    board[from] &= !BOX;
                    let is_known = self.is_known(&board, to, player);
                    board[from] |= BOX;
                    if is_known {
                        continue;
                    }
                    let mut next = Group { boxes: group.boxes.clone(), player: player as u16 };
                    next.boxes[place] = to as u16;
                    next.boxes.sort_unstable();
                    if self.drop_free_boxes(game, &mut next) {
                        return false;
                    }
                    if seen.insert(next.clone()) {
                        open.push(Reverse((next.boxes.len(), depth - 1, next)));
                    }
                }
            }
        }
        true
    }

    /// Takes away, again and again, each box that can be shifted and shuts nothing off. Tells whether
    /// those that are left are all on goals.
    fn drop_free_boxes(&mut self, game: &Game, group: &mut Group) -> bool {
        let board = &mut self.board;
        game.set_up(board, &group.boxes);
        group.player = game.flood(board, group.player.into(), &mut self.queue).1;
        loop {
            let before = group.boxes.len();
            group.boxes.retain(|&mut square| {
                let at = usize::from(square);
                let is_fence =
                    game.neighbours(at).iter().any(|&it| board[it] & (BLOCKED | REACHED) == 0);
                let is_free =
                    !is_fence && (0..4).any(|side| open_shift(game, board, at, side).is_some());
                if is_free {
                    board[at] = board[at] & !BOX | REACHED;
                    group.player = group.player.min(square);
                }
                !is_free
            });
            if group.boxes.len() == before {
                return game.are_on_goals(&group.boxes);
            }
        }
    }
}

/// Where the box on `from` goes, if the player can shift it from `side` to a live square.
#[inline(always)]
pub(super) fn open_shift(game: &Game, board: &[u8], from: usize, side: usize) -> Option<usize> {
    if board[game.beside(from, side)] & REACHED == 0 {
        return None;
    }
    game.shifted(board, from, side).filter(|&to| board[to] & DEAD == 0)
}

/// The boxes round the area of `seed`, which the player cannot reach, and those that touch them. If it
/// `spreads`, also those round the further areas that they touch. Marks the squares, and lists them.
fn gather(
    game: &Game,
    board: &mut [u8],
    seed: usize,
    spreads: bool,
    members: &mut Vec<usize>,
) -> SmallVec<[u16; MOST_BOXES + 1]> {
    let mut done = members.len();
    let mut boxes = SmallVec::new();
    board[seed] |= GATHERED;
    members.push(seed);
    while let Some(&square) = members.get(done) {
        done += 1;
        let is_box = board[square] & BOX != 0;
        if is_box {
            boxes.push(square as u16);
        }
        for next in game.neighbours(square) {
            if board[next] & (WALL | REACHED | GATHERED) != 0 {
                continue;
            }
            if spreads || !is_box {
                board[next] |= GATHERED;
                members.push(next);
            } else if board[next] & BOX != 0 {
                boxes.push(next as u16);
            }
        }
    }
    // A box may fence several areas.
    boxes.iter().for_each(|&it: &u16| board[usize::from(it)] &= !GATHERED);
    boxes.sort_unstable();
    boxes.dedup();
    boxes
}
