//! Positions, moves and the score.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use smallvec::SmallVec;
use statewalk_core::{
    Objective, Puzzle, State,
    simd::{ones, vectorized},
};

use crate::{
    Board, MAX_COLOURS,
    cells::{Cells, Links},
};

pub(crate) const BONUS: u32 = 1000;

/// The cells that are left, as `PLANES` bits of each one's colour. Colours count from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position<const W: usize, const PLANES: usize> {
    pub(crate) planes: [Cells<W>; PLANES],
    /// The sum of each colour's score as one group, and the bonus unless a colour has one cell left.
    best_to_come: u32,
    removed: u16,
    is_over: bool,
}

impl<const W: usize, const PLANES: usize> State for Position<W, PLANES> {}

impl<const W: usize, const PLANES: usize> Hash for Position<W, PLANES> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.planes.iter().for_each(|plane| plane.hash(hasher));
    }
}

/// The columns from the left, each from the bottom up.
impl<const W: usize, const PLANES: usize> fmt::Debug for Position<W, PLANES> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let side = Cells::<W>::SIDE;
        let colours = |column: usize| {
            (Cells::<W>::cell(column, 0)..)
                .map(|cell| self.colour_at(cell))
                .take_while(|&it| it != 0)
        };
        let text = |column| colours(column).map(|colour| format!("{colour:x}")).collect::<String>();
        let columns: Vec<_> = (0..side).map(text).take_while(|text| !text.is_empty()).collect();
        write!(formatter, "[{}]", columns.join(" "))
    }
}

#[inline(always)]
pub(crate) fn score(cells: u32) -> u32 {
    cells.saturating_sub(2).pow(2)
}

impl<const W: usize, const PLANES: usize> Position<W, PLANES> {
    #[inline(always)]
    pub(crate) fn colour_at(&self, cell: usize) -> usize {
        (0..PLANES).map(|plane| usize::from(self.planes[plane].contains(cell)) << plane).sum()
    }

    #[inline(always)]
    pub(crate) fn filled(&self) -> Cells<W> {
        self.planes.into_iter().fold(Cells::NONE, |all, plane| all | plane)
    }

    #[inline(always)]
    pub(crate) fn cells_of(&self, colour: usize) -> Cells<W> {
        let flip = |bit: usize| Cells([((colour >> bit & 1) as u64).wrapping_sub(1); W]);
        (0..PLANES).fold(!Cells::NONE, |cells, bit| cells & (self.planes[bit] ^ flip(bit)))
    }

    /// The cells that keep their colour when the board is shifted.
    #[inline(always)]
    pub(crate) fn alike(&self, shift: impl Fn(Cells<W>) -> Cells<W>) -> Cells<W> {
        self.planes.into_iter().fold(
            self.filled(),
            #[inline(always)]
            |cells, plane| cells & !(plane ^ shift(plane)),
        )
    }

    #[inline(always)]
    pub(crate) fn links(&self) -> Links<W> {
        Cells::<W>::outlined_if_large(
            #[inline(always)]
            || Links { up: self.alike(Cells::down), right: self.alike(Cells::left) },
        )
    }

    /// The pairs, and then the larger groups.
    #[inline(always)]
    fn groups(&self) -> Groups {
        let (links, mut groups) = (self.links(), Groups::new());
        let pairs = links.pairs();
        for (word, bits) in pairs.0.into_iter().enumerate() {
            for bit in ones(bits) {
                groups.push(Group { cell: (64 * word + bit) as u16, size: 2 });
            }
        }
        let mut unseen = (links.up | links.right) & !pairs;
        while let Some(cell) = unseen.first() {
            let group = links.group(cell);
            unseen = unseen & !group;
            groups.push(Group { cell: cell as u16, size: group.len() as u16 });
        }
        groups
    }

    #[inline(always)]
    fn has_group(&self) -> bool {
        let links = self.links();
        !(links.up | links.right).is_empty()
    }

    /// Cells fall, and empty columns close to the left.
    #[inline(always)]
    fn remove(&mut self, mut cells: Cells<W>) {
        loop {
            let stay = cells.below();
            self.planes.iter_mut().for_each(|plane| *plane = plane.fallen(stay));
            cells = cells.fallen(stay);
            if cells.is_empty() {
                break;
            }
        }
        self.close_gaps();
    }

    /// Empty columns close to the left.
    #[inline(always)]
    pub(crate) fn close_gaps(&mut self) {
        if !self.gaps().is_empty() {
            self.planes = self.closed();
        }
    }

    /// The bottom cell of each empty column that has a filled one to its right.
    #[inline(always)]
    fn gaps(&self) -> Cells<W> {
        let bottom = self.filled() & Cells::BOTTOM;
        bottom.left() & !bottom
    }

    // Inlined, its work on single words makes the callers take their vectors apart.
    #[inline(never)]
    fn closed(mut self) -> [Cells<W>; PLANES] {
        while let Some(gap) = self.gaps().first() {
            let stay = Cells::before(gap);
            self.planes.iter_mut().for_each(|plane| *plane = *plane & stay | plane.left() & !stay);
        }
        self.planes
    }
}

/// A move: a group of two or more cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    /// The first of its cells that has a link.
    pub(crate) cell: u16,
    pub(crate) size: u16,
}

/// A board of the usual size seldom has more.
type Groups = SmallVec<[Group; 64]>;

/// One board to play. See [`Small`](crate::Small) and [`Large`](crate::Large).
#[derive(Clone, Debug)]
pub struct SameGame<const W: usize, const PLANES: usize> {
    pub(crate) board: Board,
    start: Position<W, PLANES>,
    has_penalty: bool,
}

impl<const W: usize, const PLANES: usize> SameGame<W, PLANES> {
    /// The rules for `board`, if it fits, with or without a penalty for the cells that are left.
    pub fn new(board: &Board, has_penalty: bool) -> Option<Self> {
        const { assert!(1 << PLANES <= MAX_COLOURS + 1 && (W == 4 || W == 16)) };
        let side = Cells::<W>::SIDE;
        if board.width > side || board.height() >= side || board.symbols.len() >= 1 << PLANES {
            return None;
        }
        let plane = |bit: usize| {
            let places = (0..board.cells.len()).filter(|&place| board.cells[place] >> bit & 1 == 1);
            places
                .fold(Cells::NONE, |plane, place| plane | Cells::only(Self::cell_at(board, place)))
        };
        let start = Position {
            planes: std::array::from_fn(plane),
            best_to_come: 0,
            removed: 0,
            is_over: false,
        };
        let mut game = Self { board: board.clone(), start, has_penalty };
        let bonus = if game.has_single(&start) { 0 } else { BONUS };
        game.start.best_to_come = bonus + game.counts(&start).map(score).sum::<u32>();
        game.start.is_over = !start.has_group();
        Some(game)
    }

    /// The bit of a place in reading order.
    pub(crate) fn cell_at(board: &Board, place: usize) -> usize {
        Cells::<W>::cell(place % board.width, board.height() - 1 - place / board.width)
    }

    #[inline(always)]
    fn play(&self, position: &mut Position<W, PLANES>, Group { cell, size }: Group) {
        let before = position.cells_of(position.colour_at(cell.into())).len();
        let after = before - u32::from(size);
        let loses_bonus = after == 1 && !self.has_single(position);
        position.best_to_come -= score(before) - score(after) + BONUS * u32::from(loses_bonus);
        position.removed += size;

        let (cell, links) = (usize::from(cell), position.links());
        let cells = if size == 2 { links.grown(Cells::only(cell)) } else { links.group(cell) };
        position.remove(cells);
        position.is_over = !position.has_group();
    }

    /// Whether a colour has one cell left.
    #[inline(never)]
    fn has_single(&self, position: &Position<W, PLANES>) -> bool {
        self.counts(position).any(|count| count == 1)
    }

    /// The cells of each colour, from the first.
    #[inline(always)]
    pub(crate) fn counts(&self, position: &Position<W, PLANES>) -> impl Iterator<Item = u32> {
        (1..self.board.symbols.len() + 1).map(
            #[inline(always)]
            |colour| position.cells_of(colour).len(),
        )
    }
}

impl<const W: usize, const PLANES: usize> Puzzle for SameGame<W, PLANES> {
    type State = Position<W, PLANES>;
    type Action = Group;

    fn start(&self) -> Self::State {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, position: &Self::State) -> bool {
        position.is_over
    }

    // A move is much work, so a call costs little, and each engine need not compile it again.
    #[inline(never)]
    fn actions(&self, position: &Self::State) -> impl Iterator<Item = Group> {
        let groups = vectorized(
            #[inline(always)]
            || position.groups(),
        );
        groups.into_iter()
    }

    #[inline(never)]
    fn apply(&self, position: &mut Self::State, group: Group) {
        vectorized(
            #[inline(always)]
            || self.play(position, group),
        );
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    #[inline(always)]
    fn progress(&self, position: &Self::State) -> Option<u64> {
        Some(position.removed.into())
    }

    fn objective(&self) -> Option<&impl Objective<Self::State, Group>> {
        Some(self)
    }
}

impl<const W: usize, const PLANES: usize> Objective<Position<W, PLANES>, Group>
    for SameGame<W, PLANES>
{
    #[inline(always)]
    fn value(&self, _: &Position<W, PLANES>, group: Group) -> f64 {
        score(group.size.into()).into()
    }

    fn maximises(&self) -> bool {
        true
    }

    fn bonus(&self, position: &Position<W, PLANES>) -> f64 {
        match self.has_penalty {
            _ if position.filled().is_empty() => BONUS.into(),
            true => -f64::from(self.counts(position).map(score).sum::<u32>()),
            false => 0.0,
        }
    }

    #[inline(always)]
    fn best_to_come(&self, position: &Position<W, PLANES>) -> f64 {
        position.best_to_come.into()
    }

    fn decimals(&self) -> u32 {
        0
    }
}
