//! Boxes that stand in the way of others.

use crate::{
    game::Game,
    routes::reachable_targets,
    rules::flag::{BOX, DEAD, GOAL},
};

/// The table takes quadratic time, so larger levels do without it.
const MOST_SQUARES: usize = 2048;
const MOST_LIVE_SQUARES: usize = 320;

/// The pairs of squares where a box on one keeps a box on the other from a goal.
pub(super) struct Hotspots {
    /// For each square, a 1 for each such partner.
    pairs: Vec<Vec<u8>>,
    /// For each square, its partners among the boxes in hand.
    counts: Vec<u8>,
}

impl Hotspots {
    pub(super) fn new(game: &Game) -> Self {
        let squares = game.floor.len();
        let counts = vec![0; squares];
        if squares > MOST_SQUARES
            || game.floor.iter().filter(|&it| it & DEAD == 0).count() > MOST_LIVE_SQUARES
        {
            return Self { pairs: Vec::new(), counts };
        }
        let mut board = game.floor.clone();
        let all = reachable_targets(game, &board, game.target_bits());
        let mut pairs = vec![vec![0; squares]; squares];
        for square in (0..squares).filter(|&it| game.floor[it] & (DEAD | GOAL) == 0) {
            board[square] |= BOX;
            let left = reachable_targets(game, &board, game.target_bits());
            board[square] &= !BOX;
            for other in (0..squares).filter(|&it| it != square && left[it] != all[it]) {
                (pairs[square][other], pairs[other][square]) = (1, 1);
            }
        }
        Self { pairs, counts }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.pairs.len() * self.pairs.len()
    }

    /// Takes these boxes in hand, and gives the pairs among them.
    pub(super) fn take_up(&mut self, boxes: impl Iterator<Item = usize>) -> i32 {
        self.counts.fill(0);
        let mut total = 0;
        for square in boxes {
            total += i32::from(self.counts[square]);
            let partners = self.pairs.get(square).map_or(&[][..], Vec::as_slice);
            self.counts.iter_mut().zip(partners).for_each(|(count, partner)| *count += partner);
        }
        total
    }

    /// The partners of `square` among the boxes in hand, but for the one on `lifted`.
    #[inline]
    pub(super) fn partners(&self, square: usize, lifted: Option<usize>) -> i32 {
        (self.counts[square]
            - lifted.and_then(|it| self.pairs.get(it)).map_or(0, |row| row[square]))
        .into()
    }
}
