//! One way of playing a level, with all that is known about it.

use statewalk_core::{Outlook, Rating};

use super::{
    dead_ends::DeadEnds,
    hotspots::Hotspots,
    noise,
    plan::{Plan, Standing},
    survey::{Connectivity, Survey},
    thrift::Thrift,
};
use crate::{
    Position,
    box_move::{BoxMove, NEAREST_ROUTES},
    game::{BLOCKED, Game, Queue},
    rules::flag::{BOX, GOAL},
};

pub(super) struct Player {
    pub(super) game: Game,
    pub(super) survey: Survey,
    pub(super) dead_ends: DeadEnds,
    /// They are found when a position is first rated.
    hotspots: Option<Hotspots>,
    /// For each square, whether a box of the position in hand can be taken there.
    is_destination: Vec<bool>,
    queue: Queue,
}

fn rating(standing: Standing, connectivity: Connectivity, hotspots: i32, ties: [i32; 2]) -> Rating {
    let (Standing { out_of_plan, progress, .. }, Connectivity { areas, blocked, reach }) =
        (standing, connectivity);
    [out_of_plan, -progress, areas, blocked, hotspots, -reach, ties[0], ties[1]]
}

impl Player {
    /// All of a rating but its ties.
    pub(super) const ADVISED: usize = 6;

    pub(super) fn new(game: Game) -> Self {
        Self {
            survey: Survey::new(&game),
            dead_ends: DeadEnds::new(&game),
            hotspots: None,
            is_destination: vec![false; game.floor.len()],
            queue: Queue::new(),
            game,
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.dead_ends.heap_bytes() + self.hotspots.as_ref().map_or(0, Hotspots::heap_bytes)
    }

    /// Rates the position, and the moves of the `movable` boxes. Its facts are the squares that those go to.
    pub(super) fn rate(
        &mut self,
        plan: &mut Plan,
        (seed, thrift): (u64, Option<Thrift>),
        position: &Position,
        movable: &[u16],
        outlook: &mut Outlook,
    ) {
        let Self { game, survey, dead_ends, hotspots, is_destination, .. } = self;
        let hotspots = hotspots.get_or_insert_with(|| Hotspots::new(game));
        let boxes = &position.boxes[..];
        let connectivity = survey.take_up(game, boxes, position.player);
        let own = plan.take_up(&survey.board, boxes);
        let pairs = hotspots.take_up(position.boxes().filter(|&it| !plan.is_filled(own.stage, it)));
        let with_waste = |rating, waste| thrift.map_or(rating, |it| it.add_to(rating, waste));
        outlook.rating = with_waste(rating(own, connectivity, pairs, [0, 0]), 0);
        is_destination.fill(false);
        for from in movable.iter().map(|&it| usize::from(it)) {
            let lifted = Some(from).filter(|&it| !plan.is_filled(own.stage, it));
            let other_pairs = pairs - lifted.map_or(0, |it| hotspots.partners(it, None));
            let walk = thrift.map_or(0, |it| it.walk(position.player.into(), from));
            let mut routes = 0;
            survey.moves_of(game, boxes, from, |candidate| {
                let (to, side) = (usize::from(candidate.route.to), candidate.route.side.into());
                let standing = plan.standing(boxes, from, to);
                routes += 1;
                if routes > NEAREST_ROUTES && !standing.is_better_than(own)
                    || is_in_block(game, candidate.board, to)
                    || dead_ends.patterns.is_known(candidate.board, to, game.beside(to, side))
                {
                    return;
                }
                let code = BoxMove::new(game, from, candidate.route).code();
                let is_packed = plan.is_filled(standing.stage, to);
                let pairs = other_pairs + if is_packed { 0 } else { hotspots.partners(to, lifted) };
                let farther = plan.distance(own.stage, to) - plan.distance(own.stage, from);
                let rating = rating(
                    standing,
                    candidate.connectivity(game),
                    pairs,
                    [farther, noise(seed, code)],
                );
                let waste = walk + i32::from(candidate.route.shifts) + farther;
                outlook.steps.push((code, with_waste(rating, waste)));
                if !std::mem::replace(&mut is_destination[to], true) {
                    outlook.facts.push(to as u64);
                }
            });
        }
    }

    /// The position after `step`, unless it is lost.
    pub(super) fn take(&mut self, position: &Position, step: BoxMove) -> Option<Position> {
        let (game, board) = (&self.game, &mut self.survey.board);
        let mut next = position.clone();
        next.move_box(step.from, step.to);
        game.set_up(board, &next.boxes);
        let player = game.beside(step.to.into(), step.side.into());
        next.region = game.flood(board, player, &mut self.queue).1;
        next.player = player as u16;
        (!self.dead_ends.is_lost(game, board, &next, step.to.into())).then_some(next)
    }
}

/// Whether a box that is pushed to `square` completes a block of two by two in which a box is off its goal.
/// The test for frozen boxes finds that too, but this one is quick enough for every step.
#[inline]
fn is_in_block(game: &Game, board: &[u8], square: usize) -> bool {
    let ring = game.ring(square).map(|it| board[it]);
    let is_lost = |first: usize| {
        let block = [ring[first], ring[first + 1], ring[(first + 2) % 8], board[square] | BOX];
        block.iter().all(|it| it & BLOCKED != 0) && block.iter().any(|it| it & (BOX | GOAL) == BOX)
    };
    !game.pulls && [0, 2, 4, 6].into_iter().any(is_lost)
}
