//! How a box on any one square would cut up the floor, from one depth-first search (Hopcroft and Tarjan).

use crate::game::{BLOCKED, Game};

/// A square in the tree of the search.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// Its place in the order of the visits, from 1. The squares below it follow it.
    order: u16,
    /// How many squares its subtree has.
    size: u16,
    /// The sides whose subtrees are joined to the rest only through it, as bits.
    cut_off: u8,
}

/// The cut vertices of one area of free squares.
#[derive(Default)]
pub(crate) struct Cuts {
    visits: Vec<Visit>,
    count: u16,
    /// The squares whose visits are under way, each with its next side and its subtree's earliest neighbour.
    stack: Vec<(u16, u8, u16)>,
}

/// The parts into which a box cuts its area.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parts {
    /// For each side, the sides that the player can walk to from it, as bits. A blocked side has none.
    pub(crate) sides: [u8; 4],
    /// For each side, the squares of its part.
    pub(crate) sizes: [u16; 4],
    pub(crate) count: u8,
}

impl Cuts {
    /// Searches the area of the free square `root`.
    pub(crate) fn survey(&mut self, game: &Game, board: &[u8], root: usize) {
        self.visits.clear();
        self.visits.resize(board.len(), Visit::default());
        self.count = 1;
        self.visits[root].order = 1;
        let (mut square, mut side, mut low) = (root, 0, 1);
        loop {
            while side < 4 {
                let next = game.beside(square, side);
                side += 1;
                if board[next] & BLOCKED != 0 {
                    continue;
                }
                if self.visits[next].order > 0 {
                    low = low.min(self.visits[next].order);
                    continue;
                }
                self.stack.push((square as u16, side as u8, low));
                self.count += 1;
                self.visits[next].order = self.count;
                (square, side, low) = (next, 0, self.count);
            }
            self.visits[square].size = self.count + 1 - self.visits[square].order;
            let Some((parent, next_side, parents_low)) = self.stack.pop() else { return };
            (square, side) = (parent.into(), next_side.into());
            let visit = &mut self.visits[square];
            visit.cut_off |= u8::from(low >= visit.order) << (side - 1);
            low = low.min(parents_low);
        }
    }

    /// What a box on `square`, which is in the area, does to it.
    #[inline]
    pub(crate) fn parts(&self, game: &Game, square: usize) -> Parts {
        let beside = game.neighbours(square).map(|it| self.visits[it]);
        let sides_within = |first: u16, size: u16| {
            let is_within = |side: usize| beside[side].order.wrapping_sub(first) < size;
            (0..4).fold(0, |sides, side| sides | u8::from(is_within(side)) << side)
        };
        let mut parts = Parts::default();
        let mut add = |sides: u8, size: u16| {
            for side in (0..4).filter(|side| sides >> side & 1 == 1) {
                (parts.sides[side], parts.sizes[side]) = (sides, size);
            }
            parts.count += u8::from(sides != 0);
        };
        let (mut rest, mut rest_size) = (sides_within(1, self.count), self.count - 1);
        for side in ones(self.visits[square].cut_off) {
            let Visit { order, size, .. } = beside[side];
            let sides = sides_within(order, size);
            add(sides, size);
            (rest, rest_size) = (rest & !sides, rest_size - size);
        }
        add(rest, rest_size);
        parts
    }

    pub(crate) fn contains(&self, square: usize) -> bool {
        self.visits[square].order > 0
    }
}

/// The sides in a set of them.
#[inline(always)]
pub(crate) fn ones(sides: u8) -> impl Iterator<Item = usize> {
    statewalk_core::simd::ones(sides.into())
}
