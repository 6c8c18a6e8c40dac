//! A simpler game whose solution gives a packing order. It is played from the far end, and a box vanishes
//! as soon as it gets to a *sink*, which is one of the squares that boxes come from.

use statewalk_core::Outlook;

use super::{noise, player::Player};
use crate::{
    Position,
    box_move::{BoxMove, NEAREST_ROUTES},
    game::{Game, Queue},
    routes::reachable_targets,
    rules::flag::DEAD,
};

/// On a box of a position: it has vanished in this sink.
const SUNK: u16 = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sinks {
    /// A group of start squares whose boxes can meet without crossing a goal. Each takes any number of
    /// boxes, so the plan may call for boxes to be brought over to that side first.
    Basin,
    /// Every start square that is no goal. Each takes one box.
    Each,
}

pub(super) struct Unpacking {
    sinks: Sinks,
    is_sink: Vec<bool>,
    is_source: Vec<bool>,
    /// How many boxes are to vanish.
    count: i32,
    /// It breaks ties, so that each search gives another plan.
    seed: u64,
}

fn on_board(position: &Position) -> &[u16] {
    &position.boxes[..position.boxes.partition_point(|&it| it < SUNK)]
}

/// The basins, as sets of targets, from the largest down to a quarter of its size.
fn basins(game: &Game, is_source: &[bool]) -> Vec<u128> {
    // The player may walk over the goals.
    let mut board = game.floor.clone();
    game.sources.iter().for_each(|&it| board[usize::from(it)] |= DEAD);
    let mut groups =
        reachable_targets(game, &board, game.target_bits().filter(|it| !is_source[it.0]));
    let mut basins: Vec<u128> = Vec::new();
    while let Some(&largest) = groups.iter().max_by_key(|it| it.count_ones())
        && 4 * largest.count_ones() >= basins.first().map_or(1, |first| first.count_ones())
    {
        groups.iter_mut().for_each(|it| *it &= !largest);
        basins.push(largest);
    }
    basins
}

impl Unpacking {
    /// The game, unless it has no sinks. `basin` counts round the basins from the largest.
    pub(super) fn new(game: &Game, sinks: Sinks, basin: usize, seed: u64) -> Option<Self> {
        let mut is_source = vec![false; game.floor.len()];
        game.sources.iter().for_each(|&it| is_source[usize::from(it)] = true);
        let chosen = match sinks {
            Sinks::Basin => basins(game, &is_source).into_iter().cycle().nth(basin)?,
            Sinks::Each => u128::MAX,
        };
        let mut is_sink = vec![false; is_source.len()];
        game.target_bits().for_each(|(it, bit)| is_sink[it] = chosen & bit != 0 && !is_source[it]);
        let count = match sinks {
            Sinks::Basin => game.sources.len(),
            Sinks::Each => is_sink.iter().filter(|&&it| it).count(),
        };
        (count > 0).then_some(Self { sinks, is_sink, is_source, count: count as i32, seed })
    }

    fn swallows(&self, position: &Position, square: u16) -> bool {
        self.is_sink[usize::from(square)]
            && (self.sinks == Sinks::Basin || !position.boxes.contains(&(square | SUNK)))
    }

    /// A rating has the boxes that are still to vanish, those that have not moved, and the connectivity.
    pub(super) fn rate(&self, player: &mut Player, position: &Position, outlook: &mut Outlook) {
        let (Player { game, survey, .. }, boxes) = (player, on_board(position));
        let own = survey.take_up(game, boxes, position.player);
        let left = self.count - (position.boxes.len() - boxes.len()) as i32;
        let on_source = |square: u16| i32::from(self.is_source[usize::from(square)]);
        let unmoved = boxes.iter().copied().map(on_source).sum();
        outlook.rating = [left, unmoved, own.areas, own.blocked, -own.reach, 0, 0, 0];
        let (mut exits, mut parkings) = (Vec::new(), Vec::new());
        for &from in boxes {
            let (unmoved, mut nearest) = (unmoved - on_source(from), None);
            survey.moves_of(game, boxes, from.into(), |candidate| {
                let (to, shifts) = (candidate.route.to, i32::from(candidate.route.shifts));
                let code = BoxMove::new(game, from.into(), candidate.route).code();
                if self.swallows(position, to) {
                    // The box that is nearest to a sink goes first, and to the farthest sink that it can.
                    let nearest = *nearest.get_or_insert(shifts);
                    let order = 4 * nearest + noise(self.seed, from.into()) % 4;
                    if self.sinks == Sinks::Each || shifts == nearest {
                        exits.push((
                            code,
                            [left - 1, unmoved, candidate.areas_without, 0, order, -shifts, 0, 0],
                        ));
                    }
                } else if nearest.is_none() && parkings.len() < NEAREST_ROUTES {
                    let (after, unmoved) = (candidate.connectivity(game), unmoved + on_source(to));
                    let tie = noise(self.seed, code);
                    parkings.push((
                        code,
                        [left, unmoved, after.areas, after.blocked, -after.reach, tie, 0, 0],
                    ));
                }
            });
            // A box that can vanish is never parked.
            outlook.steps.append(if exits.is_empty() { &mut parkings } else { &mut exits });
            parkings.clear();
        }
    }

    pub(super) fn take(
        &self,
        player: &mut Player,
        position: &Position,
        step: BoxMove,
    ) -> Option<Position> {
        let (game, board) = (&player.game, &mut player.survey.board);
        let is_sunk = self.swallows(position, step.to);
        let to = match self.sinks {
            _ if !is_sunk => step.to,
            Sinks::Basin => SUNK,
            Sinks::Each => step.to | SUNK,
        };
        let mut next = position.clone();
        next.move_box(step.from, to);
        game.set_up(board, on_board(&next));
        let square = game.beside(step.to.into(), step.side.into());
        next.region = game.flood(board, square, &mut Queue::new()).1;
        next.player = next.region;
        let patterns = &mut player.dead_ends.patterns;
        let is_lost = !is_sunk
            && (patterns.is_known(board, to.into(), square)
                || patterns.learn(game, board, to.into(), next.region));
        (!is_lost).then_some(next)
    }

    /// The sets of squares that a plan goes through, from a `path` of this game. Boxes that could have
    /// vanished in any order make one step.
    pub(super) fn sets(&self, player: &mut Player, path: &[Position]) -> Vec<Vec<u16>> {
        // Parking that has led to nothing is no part of the plan.
        let left = |position| on_board(position).len();
        let end = path.iter().position(|it| Some(left(it)) == path.last().map(left));
        let path = &path[..end.map_or(0, |it| it + 1)];

        let mut sets = Vec::new();
        // The squares whose boxes could vanish at the last set, and their sinks.
        let mut exits: Vec<(u16, u16)> = Vec::new();
        for (number, position) in path.iter().enumerate() {
            let boxes = on_board(position);
            let sunk = path.get(number + 1).filter(|next| left(next) < boxes.len());
            let is_taken = |&(from, sink): &(u16, u16)| {
                sunk.is_some_and(|next| {
                    let is_sink = self.sinks == Sinks::Basin || next.boxes.contains(&(sink | SUNK));
                    is_sink && boxes.contains(&from) && !next.boxes.contains(&from)
                })
            };
            if boxes.is_empty() || exits.iter().any(is_taken) {
                continue;
            }
            sets.push(boxes.to_vec());
            exits = sunk.map_or(Vec::new(), |_| self.exits(player, position));
        }
        sets.reverse();
        sets
    }

    /// The squares whose boxes can vanish, each with every sink that is open to it.
    fn exits(&self, player: &mut Player, position: &Position) -> Vec<(u16, u16)> {
        let (Player { game, survey, .. }, boxes) = (player, on_board(position));
        let mut exits = Vec::new();
        survey.take_up(game, boxes, position.player);
        for &from in boxes {
            survey.moves_of(game, boxes, from.into(), |candidate| {
                let to = candidate.route.to;
                exits.extend(self.swallows(position, to).then_some((from, to)));
            });
        }
        exits
    }
}
