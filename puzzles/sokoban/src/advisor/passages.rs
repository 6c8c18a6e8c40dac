//! Passages that boxes block although the player can walk round: they join two separate pieces of wall.

use crate::{game::Game, rules::flag::WALL};

/// Walls and boxes in groups that touch, if only at a corner.
pub(super) struct Passages {
    /// For each square, the number of its piece of wall or of its box. A free square has `NONE`.
    labels: Vec<u16>,
    pieces: u16,
    /// A union-find forest over those numbers. The lowest is the root, so a group with a wall has it there.
    parents: Vec<u16>,
    boxes: Vec<u16>,
    blocked: i32,
}

const NONE: u16 = u16::MAX;

impl Passages {
    pub(super) fn new(game: &Game) -> Self {
        let (floor, width) = (&game.floor, game.beside(0, 3));
        let (mut labels, mut pieces) = (vec![NONE; floor.len()], 0);
        for seed in 0..floor.len() {
            let mut pending = vec![seed];
            let is_new = floor[seed] & WALL != 0 && labels[seed] == NONE;
            while let Some(square) = pending.pop() {
                // The edge is all wall, so it does no harm to step from one row's end to the next row.
                if floor.get(square).is_some_and(|it| it & WALL != 0) && labels[square] == NONE {
                    labels[square] = pieces;
                    for step in [1, width - 1, width, width + 1] {
                        pending.extend([square + step, square.wrapping_sub(step)]);
                    }
                }
            }
            pieces += u16::from(is_new);
        }
        Self { labels, pieces, parents: Vec::new(), boxes: Vec::new(), blocked: 0 }
    }

    /// Takes up the `boxes` but for the one on `lifted`.
    pub(super) fn take_up(&mut self, game: &Game, boxes: &[u16], lifted: usize) {
        self.boxes.drain(..).for_each(|it| self.labels[usize::from(it)] = NONE);
        self.parents.clear();
        self.parents.extend(0..self.pieces);
        self.blocked = 0;
        for &square in boxes.iter().filter(|&&it| usize::from(it) != lifted) {
            let mut own = self.parents.len() as u16;
            self.parents.push(own);
            for next in game.ring(square.into()).map(|it| self.labels[it]) {
                if next != NONE {
                    let other = self.root(next);
                    self.blocked += i32::from(other != own && other.max(own) < self.pieces);
                    self.parents[usize::from(own.max(other))] = own.min(other);
                    own = own.min(other);
                }
            }
            self.labels[usize::from(square)] = self.parents.len() as u16 - 1;
            self.boxes.push(square);
        }
    }

    fn root(&self, mut label: u16) -> u16 {
        while self.parents[usize::from(label)] != label {
            label = self.parents[usize::from(label)];
        }
        label
    }

    /// How many passages are blocked once the lifted box is put down on `square`.
    #[inline]
    pub(super) fn blocked_with(&self, game: &Game, square: usize) -> i32 {
        let (mut walls, mut count) = ([NONE; 8], 0);
        for label in game.ring(square).map(|it| self.labels[it]) {
            if label != NONE {
                let root = self.root(label);
                if root < self.pieces && !walls[..count].contains(&root) {
                    walls[count] = root;
                    count += 1;
                }
            }
        }
        self.blocked + count.saturating_sub(1) as i32
    }
}
