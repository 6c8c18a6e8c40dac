//! Every place to which one box can be taken while the others stay.

use std::collections::VecDeque;

use crate::{
    cuts::{Cuts, Parts, ones},
    game::{BLOCKED, Game},
    rules::flag::{BOX, DEAD},
};

/// A square for the box, and the part of the floor in which that leaves the player.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) to: u16,
    /// The side of the last shift, and that of the first.
    pub(crate) side: u8,
    pub(crate) first_side: u8,
    pub(crate) shifts: u16,
    pub(crate) parts: Parts,
    /// The place of the route that this one extends.
    pub(crate) previous: u32,
}

impl Route {
    /// The sides that the player can walk to.
    pub(crate) fn sides(&self) -> u8 {
        self.parts.sides[usize::from(self.side)]
    }
}

/// A breadth-first search over the squares and sides of one box.
#[derive(Default)]
pub(crate) struct Router {
    cuts: Cuts,
    /// For each square, the sides that have been reached.
    seen: Vec<u8>,
    routes: Vec<Route>,
}

impl Router {
    /// The routes of the box on `from`, for a player on one of its `side`s, the shortest first. The very
    /// first is the empty one. None crosses a dead square.
    pub(crate) fn routes(
        &mut self,
        game: &Game,
        board: &mut [u8],
        from: usize,
        side: usize,
    ) -> &[Route] {
        board[from] &= !BOX;
        self.cuts.survey(game, board, from);
        self.seen.clear();
        self.seen.resize(board.len(), 0);
        self.routes.clear();
        let (parts, side) = (self.cuts.parts(game, from), side as u8);
        let empty =
            Route { to: from as u16, side, first_side: side, shifts: 0, parts, previous: 0 };
        self.seen[from] = empty.sides();
        self.routes.push(empty);
        let mut done = 0;
        while let Some(&route) = self.routes.get(done) {
            for side in ones(route.sides()) {
                if let Some(to) = game.shifted(board, route.to.into(), side)
                    && board[to] & DEAD == 0
                    && self.seen[to] >> side & 1 == 0
                {
                    let parts = self.cuts.parts(game, to);
                    self.seen[to] |= parts.sides[side];
                    self.routes.push(Route {
                        to: to as u16,
                        side: side as u8,
                        first_side: if done == 0 { side as u8 } else { route.first_side },
                        shifts: route.shifts + 1,
                        parts,
                        previous: done as u32,
                    });
                }
            }
            done += 1;
        }
        board[from] |= BOX;
        &self.routes
    }
}

/// For each square, the `targets` to which a box can be taken from it, as the bits that they come with.
/// The player may begin on any side of the box, but then has to walk. No box crosses a dead square.
pub(crate) fn reachable_targets(
    game: &Game,
    board: &[u8],
    targets: impl Iterator<Item = (usize, u128)>,
) -> Vec<u128> {
    // Each area of the floor is surveyed once, for all its targets.
    let mut pending: Vec<_> = targets.filter(|&(it, _)| board[it] & BLOCKED == 0).collect();
    let mut by_side = vec![[0; 4]; board.len()];
    let mut reached = vec![0; board.len()];
    let (mut cuts, mut queue) = (Cuts::default(), VecDeque::new());
    let mut is_queued = vec![false; board.len()];
    while let Some(&(root, _)) = pending.first() {
        cuts.survey(game, board, root);
        for (target, bits) in pending.extract_if(.., |it| cuts.contains(it.0)) {
            by_side[target].iter_mut().for_each(|it| *it |= bits);
            queue.push_back(target);
        }
        while let Some(square) = queue.pop_front() {
            is_queued[square] = false;
            let (parts, before) = (cuts.parts(game, square), by_side[square]);
            reached[square] = before.iter().fold(0, |all, bits| all | bits);
            for side in (0..4).filter(|&side| parts.sides[side] != 0) {
                let bits = ones(parts.sides[side]).fold(0, |all, other| all | before[other]);
                if let Some(from) = game.unshifted(board, square, side)
                    && board[from] & DEAD == 0
                    && bits & !by_side[from][side] != 0
                {
                    by_side[from][side] |= bits;
                    if !std::mem::replace(&mut is_queued[from], true) {
                        queue.push_back(from);
                    }
                }
            }
        }
    }
    reached
}
