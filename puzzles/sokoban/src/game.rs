//! A level as it is played, or as it is played backward: with pulls, from the goals to the start.

use smallvec::SmallVec;

use crate::{
    Level,
    rules::flag::{BOX, DEAD, GOAL, REACHED, WALL},
};

/// A square that is neither walked nor pushed into.
pub(crate) const BLOCKED: u8 = WALL | BOX;

/// The squares of a flood fill.
pub(crate) type Queue = SmallVec<[u16; 512]>;

/// One way to play a level. To *shift* a box is to push or to pull it.
///
/// A *side* is the place beside a box where the player stands, in the order of `Direction::ALL`. A
/// shift from one side leaves the player on the same side.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    /// The board without boxes. Its goals and dead squares are those of this game.
    pub(crate) floor: Vec<u8>,
    offsets: [isize; 4],
    pub(crate) pulls: bool,
    /// Where the boxes begin and end, in rising order.
    pub(crate) sources: Vec<u16>,
    pub(crate) targets: Vec<u16>,
}

impl Game {
    pub(crate) fn new(level: &Level, pulls: bool) -> Self {
        let (width, is_inside) =
            (level.width as isize, level.interior().expect("a level is walled in"));
        let inside = |squares: &[usize]| -> Vec<u16> {
            squares.iter().filter(|&&it| is_inside[it]).map(|&it| it as u16).collect()
        };
        let (boxes, goals) = (inside(&level.boxes), inside(&level.goals));
        let (sources, targets) = if pulls { (goals, boxes) } else { (boxes, goals) };
        let floor = is_inside.iter().map(|&is_inside| if is_inside { 0 } else { WALL }).collect();
        let mut game = Self { floor, offsets: [-1, -width, 1, width], pulls, sources, targets };
        let distances = game.distances_to(&game.targets, &game.floor);
        for (flags, distance) in game.floor.iter_mut().zip(distances) {
            *flags |= if distance == UNREACHABLE { DEAD } else { 0 };
        }
        game.targets.iter().for_each(|&target| game.floor[usize::from(target)] |= GOAL);
        game
    }

    #[inline(always)]
    pub(crate) fn beside(&self, square: usize, side: usize) -> usize {
        square.wrapping_add_signed(self.offsets[side & 3])
    }

    #[inline(always)]
    pub(crate) fn neighbours(&self, square: usize) -> [usize; 4] {
        self.offsets.map(|offset| square.wrapping_add_signed(offset))
    }

    /// The eight squares round one.
    #[inline(always)]
    pub(crate) fn ring(&self, square: usize) -> [usize; 8] {
        let [left, up, right, down] = self.neighbours(square);
        [left, up - 1, up, up + 1, right, down + 1, down, down - 1]
    }

    /// Where a box goes when it is shifted from `side`, if there is room. That side must be free.
    #[inline(always)]
    pub(crate) fn shifted(&self, board: &[u8], square: usize, side: usize) -> Option<usize> {
        shifted(self, self.pulls, board, square, side)
    }

    /// Where a box came from if a shift has left it here, with the player on `side`.
    #[inline(always)]
    pub(crate) fn unshifted(&self, board: &[u8], square: usize, side: usize) -> Option<usize> {
        shifted(self, !self.pulls, board, square, side)
    }

    /// Each target, with a bit of its own.
    pub(crate) fn target_bits(&self) -> impl Iterator<Item = (usize, u128)> {
        self.targets.iter().enumerate().map(|(bit, &target)| (usize::from(target), 1 << bit))
    }

    /// Fills `board` with the floor and these boxes.
    pub(crate) fn set_up(&self, board: &mut Vec<u8>, boxes: &[u16]) {
        board.clone_from(&self.floor);
        boxes.iter().for_each(|&square| board[usize::from(square)] |= BOX);
    }

    /// Marks the free squares that are joined to `start` as reached, and lists them in `queue`. Gives
    /// their number, and the first.
    #[inline]
    pub(crate) fn flood(&self, board: &mut [u8], start: usize, queue: &mut Queue) -> (usize, u16) {
        if queue.len() <= board.len() {
            *queue = Queue::from_elem(0, board.len() + 1);
        }
        let queue = &mut queue[..];
        queue[0] = start as u16;
        board[start] |= REACHED;
        let (mut done, mut count, mut first) = (0, 1, u16::MAX);
        while done < count {
            first = first.min(queue[done]);
            // Whether a square is free cannot be predicted, so no branch asks.
            for next in self.neighbours(queue[done].into()) {
                let is_new = board[next] & (BLOCKED | REACHED) == 0;
                board[next] |= u8::from(is_new) * REACHED;
                queue[count] = next as u16;
                count += usize::from(is_new);
            }
            done += 1;
        }
        (count, first)
    }

    /// For each square, the fewest shifts that take a box from it to one of `targets`, if the player
    /// could jump.
    pub(crate) fn distances_to(&self, targets: &[u16], board: &[u8]) -> Vec<u16> {
        let mut distances = vec![UNREACHABLE; board.len()];
        let mut queue: Vec<usize> = targets.iter().map(|&target| target.into()).collect();
        queue.iter().for_each(|&target| distances[target] = 0);
        let mut done = 0;
        while let Some(&square) = queue.get(done) {
            done += 1;
            for side in (0..4).filter(|&side| board[self.beside(square, side)] & BLOCKED == 0) {
                if let Some(from) = self.unshifted(board, square, side)
                    && distances[from] == UNREACHABLE
                {
                    distances[from] = distances[square] + 1;
                    queue.push(from);
                }
            }
        }
        distances
    }
}

/// The distance of a square from which no box arrives.
pub(crate) const UNREACHABLE: u16 = u16::MAX;

#[inline(always)]
fn shifted(game: &Game, pulls: bool, board: &[u8], square: usize, side: usize) -> Option<usize> {
    let to = game.beside(square, if pulls { side } else { side + 2 });
    let has_room =
        board[to] & BLOCKED == 0 && (!pulls || board[game.beside(to, side)] & BLOCKED == 0);
    has_room.then_some(to)
}
