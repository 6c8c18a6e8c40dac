//! Macro moves: one box goes to any square that it can reach while the others stay.

use statewalk_core::Macros;

use crate::{
    Position, Push, Sokoban,
    game::{Game, Queue},
    level::Direction,
    routes::{Route, Router},
    rules::flag::{GOAL, REACHED},
};

/// In a large open room a box can go anywhere. Beyond so many of its routes, only those that
/// achieve something are offered.
pub(crate) const NEAREST_ROUTES: usize = 128;

/// A box's way from one square to another, with the sides on which the player begins and ends.
#[derive(Clone, Copy)]
pub(crate) struct BoxMove {
    pub(crate) from: u16,
    pub(crate) to: u16,
    first_side: u8,
    pub(crate) side: u8,
    pulls: bool,
}

impl BoxMove {
    #[inline]
    pub(crate) fn new(game: &Game, from: usize, route: &Route) -> Self {
        let Route { to, side, first_side, .. } = *route;
        Self { from: from as u16, to, first_side, side, pulls: game.pulls }
    }

    #[inline]
    pub(crate) fn code(self) -> u64 {
        let ([a, b], [c, d]) = (self.from.to_le_bytes(), self.to.to_le_bytes());
        u64::from_le_bytes([a, b, c, d, self.first_side, self.side, self.pulls.into(), 0])
    }

    pub(crate) fn from_code(code: u64) -> Self {
        let [a, b, c, d, first_side, side, pulls, _] = code.to_le_bytes();
        let (from, to) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        Self { from, to, first_side, side, pulls: pulls != 0 }
    }

    /// The fewest pushes that make it in `position`, or that take it back if it pulls.
    pub(crate) fn pushes(self, sokoban: &Sokoban, position: &Position) -> Vec<Push> {
        let (from, to, last_side) = match self.pulls {
            true => (self.to, self.from, self.first_side),
            false => (self.from, self.to, self.side),
        };
        let mut router = Router::default();
        let routes = sokoban.routes(&mut router, position, from);
        let found = routes.iter().position(|it| it.to == to && it.sides() >> last_side & 1 == 1);
        pushes_of(routes, found.expect("the box has such a route"))
    }
}

/// The pushes of the route in this `place`.
fn pushes_of(routes: &[Route], mut place: usize) -> Vec<Push> {
    let mut pushes = Vec::new();
    while place > 0 {
        let Route { side, previous, .. } = routes[place];
        place = previous as usize;
        pushes.push(Push::new(routes[place].to, Direction::ALL[usize::from(side)].opposite()));
    }
    pushes.reverse();
    pushes
}

impl Sokoban {
    /// The routes of the box on `from`, which the player can walk up to.
    fn routes<'r>(&self, router: &'r mut Router, position: &Position, from: u16) -> &'r [Route] {
        let (game, mut board) = (&self.game, self.board(position));
        game.flood(&mut board, position.player.into(), &mut Queue::new());
        let side = (0..4).find(|&side| board[game.beside(from.into(), side)] & REACHED != 0);
        router.routes(game, &mut board, from.into(), side.expect("the player can reach the box"))
    }
}

impl Macros<Position, Push> for Sokoban {
    fn offer(&self, position: &Position, add: &mut dyn FnMut(&[Push])) {
        let mut router = Router::default();
        for from in boxes_of(&self.needed_pushes(position)) {
            let routes = self.routes(&mut router, position, from);
            for (place, route) in routes.iter().enumerate().skip(1) {
                if place <= NEAREST_ROUTES || self.game.floor[usize::from(route.to)] & GOAL != 0 {
                    add(&pushes_of(routes, place));
                }
            }
        }
    }

    /// Every single push that is searched is among them.
    fn keep_an_optimum(&self) -> bool {
        true
    }
}

/// The boxes that some of `pushes`, which are in the order of their boxes, move.
pub(crate) fn boxes_of(pushes: &[Push]) -> impl Iterator<Item = u16> {
    pushes.chunk_by(|one, other| one.from == other.from).map(|pushes| pushes[0].from)
}
