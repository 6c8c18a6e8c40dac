//! The order in which the goals are to be filled, and how far a position has come with it.

use super::assignment::Assignment;
use crate::{
    game::{Game, UNREACHABLE},
    routes::reachable_targets,
    rules::flag::BOX,
};

/// A point in a plan.
struct Stage {
    /// The squares that have their boxes by now, and those that get theirs next, in any order.
    filled: Vec<u16>,
    open: Vec<u16>,
    /// What each square is in this stage.
    roles: Vec<u8>,
    /// The steps of the plan before it.
    progress: i32,
    /// The boxes that are still to join the plan, as bits.
    arrivals: u128,
    /// For each square, the shifts to the nearest square that is filled next, or 0 if there is no way.
    distances: Vec<u16>,
}

const FILLED: u8 = 1;
const OPEN: u8 = 2;

/// A sequence of sets of squares that ends with the goals. A step adds a box, or moves one that was parked.
pub(super) struct Plan {
    stages: Vec<Stage>,
    /// For each square, the arrivals that a box from there can make, past the boxes that are placed by then.
    arrivals: Vec<u128>,
    /// For each stage, the filled squares that the position in hand lacks, and the open ones that it has.
    tallies: Vec<(i32, i32)>,
    assignment: Assignment,
    /// The box and the stage for which `spare` was computed.
    spare_for: Option<(usize, usize)>,
    /// Without that box: the arrivals that no box can make, and those that it might.
    spare: (i32, u128),
}

/// How a position stands with a plan.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) progress: i32,
    /// The boxes that the plan will cut off from the goals, unless they are moved first.
    pub(super) out_of_plan: i32,
    pub(super) stage: usize,
}

impl Standing {
    pub(super) fn is_better_than(self, other: Self) -> bool {
        self.out_of_plan < other.out_of_plan || self.progress > other.progress
    }
}

impl Plan {
    /// A plan through these `sets`, the last of which is the goals.
    pub(super) fn new(game: &Game, sets: &[Vec<u16>]) -> Self {
        let squares = game.floor.len();
        let (mut stages, mut arrivals) = (Vec::new(), vec![0; squares]);
        let (mut progress, mut arrived, mut board) = (0, 0, Vec::new());
        let all = u128::MAX.unbounded_shr(128 - game.targets.len() as u32);
        for number in 0..=sets.len() {
            let filled = number.checked_sub(1).map_or(Vec::new(), |last| sets[last].clone());
            let next = sets.get(number).unwrap_or(&filled);
            let new: Vec<_> = next.iter().copied().filter(|it| !filled.contains(it)).collect();
            let is_parking = next.len() <= filled.len();
            game.set_up(&mut board, &filled);
            let mut distances = game.distances_to(&new, &board);
            distances.iter_mut().filter(|it| **it == UNREACHABLE).for_each(|it| *it = 0);
            let open = if is_parking { Vec::new() } else { new };
            let bits = open.iter().zip(arrived..).map(|(&it, bit)| (usize::from(it), 1 << bit));
            for (all, more) in arrivals.iter_mut().zip(reachable_targets(game, &board, bits)) {
                *all |= more;
            }
            let mut roles = vec![0; squares];
            filled.iter().for_each(|&it| roles[usize::from(it)] = FILLED);
            open.iter().for_each(|&it| roles[usize::from(it)] = OPEN);
            let (arrivals, count) = (all & u128::MAX.unbounded_shl(arrived), open.len());
            stages.push(Stage { filled, open, roles, progress, arrivals, distances });
            progress += count.max(1) as i32;
            arrived += count as u32;
        }
        let assignment = Assignment::new();
        Self { stages, arrivals, tallies: Vec::new(), assignment, spare_for: None, spare: (0, 0) }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.arrivals.len() * (size_of::<u128>() + 3 * self.stages.len())
    }

    pub(super) fn is_filled(&self, stage: usize, square: usize) -> bool {
        self.stages[stage].roles[square] == FILLED
    }

    pub(super) fn distance(&self, stage: usize, square: usize) -> i32 {
        self.stages[stage].distances[square].into()
    }

    /// Takes a position in hand, and gives its standing.
    pub(super) fn take_up(&mut self, board: &[u8], boxes: &[u16]) -> Standing {
        let boxes_on = |squares: &[u16]| {
            squares.iter().filter(|&&it| board[usize::from(it)] & BOX != 0).count() as i32
        };
        let tally =
            |it: &Stage| (it.filled.len() as i32 - boxes_on(&it.filled), boxes_on(&it.open));
        self.tallies.clear();
        self.tallies.extend(self.stages.iter().map(tally));
        // One move fills only one square.
        while self.tallies.last().is_some_and(|&(missing, _)| missing > 1) {
            self.tallies.pop();
        }
        self.spare_for = None;
        self.standing(boxes, boxes[0].into(), boxes[0].into())
    }

    /// The standing of the position in hand, which has these `boxes`, after one has gone `from` a square `to` another.
    #[inline]
    pub(super) fn standing(&mut self, boxes: &[u16], from: usize, to: usize) -> Standing {
        let gain = |stage: &Stage, role: u8| {
            i32::from(stage.roles[to] == role) - i32::from(stage.roles[from] == role)
        };
        let is_reached = |&it: &usize| self.tallies[it].0 == gain(&self.stages[it], FILLED);
        let number =
            (0..self.tallies.len()).rfind(is_reached).expect("the first stage needs no box");
        let stage = &self.stages[number];
        if self.spare_for.replace((from, number)) != Some((from, number)) {
            let others = boxes.iter().map(|&it| usize::from(it));
            let others = others.filter(|&it| it != from && stage.roles[it] != FILLED);
            let made = self.assignment.assign(others.map(|it| self.arrivals[it] & stage.arrivals));
            let missed = (stage.arrivals.count_ones() - made) as i32;
            self.spare = (missed, self.assignment.available(stage.arrivals));
        }
        let makes_one = stage.roles[to] != FILLED && self.arrivals[to] & self.spare.1 != 0;
        Standing {
            progress: stage.progress + self.tallies[number].1 + gain(stage, OPEN),
            out_of_plan: self.spare.0 - i32::from(makes_one),
            stage: number,
        }
    }
}
