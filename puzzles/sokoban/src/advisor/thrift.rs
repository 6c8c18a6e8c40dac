//! Once a level is solved, the ratings also count what a step wastes.

use statewalk_core::Rating;

use super::{noise, player::Player};
use crate::{Metric, Sokoban};

/// How much a search cares about waste. Each restart draws another, since no one choice is best.
#[derive(Clone, Copy)]
pub(super) struct Thrift {
    /// The waste that a step is forgiven, and the place of the waste in a rating.
    allowance: i32,
    place: usize,
    /// The width of the level, if the player's steps count.
    width: Option<usize>,
}

impl Thrift {
    pub(super) fn new(sokoban: &Sokoban, seed: u64) -> Self {
        Self {
            allowance: 2 * (noise(seed, 1) % 4),
            place: 2 + noise(seed, 2) as usize % 2,
            width: (sokoban.metric == Metric::Steps).then_some(sokoban.level.width),
        }
    }

    /// About what it costs to walk between two squares.
    pub(super) fn walk(self, from: usize, to: usize) -> i32 {
        let distance = |width| {
            usize::abs_diff(from / width, to / width) + usize::abs_diff(from % width, to % width)
        };
        self.width.map_or(0, distance) as i32
    }

    /// Puts `waste` into a rating. The later features move down, and the first tie-break drops out.
    pub(super) fn add_to(self, mut rating: Rating, waste: i32) -> Rating {
        rating.copy_within(self.place..Player::ADVISED, self.place + 1);
        rating[self.place] = waste.max(self.allowance);
        rating
    }
}
