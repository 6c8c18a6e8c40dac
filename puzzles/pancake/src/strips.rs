//! A ranking that tells apart the many stacks with equally many gaps.
//!
//! A short solution closes a gap with nearly every flip, so the better stack is the one that will
//! longest have such a flip.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost,
    plugin::{HeuristicSpec, Setup, SetupError},
};

use crate::{Gap, MAX_SIZE, Pancakes, Stack};

/// The gaps, a little less for each pancake that lies between two gaps, and half a flip more if no
/// flip closes a gap. For beams. Not admissible.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct StripsSpec {}

impl HeuristicSpec<Pancakes> for StripsSpec {
    // With the type of `gap`, the engines are compiled once for both.
    type Heuristic = Gap;

    fn build(&self, _: &Pancakes, _: &Setup) -> Result<Gap, SetupError> {
        Ok(Gap::by_strips())
    }
}

/// The units of a rank in one flip.
pub(crate) const PER_FLIP: Cost = 10;
/// A pancake between two gaps can be joined from either side, and a longer strip only at one end.
const SINGLE: Cost = 1;
const LOCKED: Cost = 5;

/// The loops cover the sorted places below the plate too, since loops of a fixed length become
/// vector code.
#[inline(never)]
pub(crate) fn rank(Stack(sizes): &Stack) -> Cost {
    // Whether there is a gap above each place. The top counts as one.
    let mut is_gap = [true; MAX_SIZE + 1];
    for place in 1..MAX_SIZE + 1 {
        is_gap[place] = sizes[place - 1].abs_diff(sizes[place]) != 1;
    }
    let (mut gaps, mut singles, mut closing_flips) = (0_u8, 0_u8, 0_u8);
    for place in 1..MAX_SIZE + 1 {
        gaps += u8::from(is_gap[place]);
        singles += u8::from(is_gap[place] & is_gap[place - 1]);
        closing_flips += u8::from(is_gap[place] & (sizes[place].abs_diff(sizes[0]) == 1));
    }
    let is_locked = gaps > 0 && closing_flips == 0;
    PER_FLIP * Cost::from(gaps) - SINGLE * Cost::from(singles) + LOCKED * Cost::from(is_locked)
}

#[cfg(test)]
mod tests {
    use statewalk_core::{Heuristic, Puzzle};

    use super::*;

    #[test]
    fn the_rank_counts_gaps_singles_and_the_lack_of_a_closing_flip() {
        let rank_of = |numbers: &[usize]| {
            let puzzle = Pancakes::new(numbers).unwrap();
            Gap::by_strips().estimate(&puzzle, &puzzle.start())
        };
        assert_eq!(rank_of(&[1, 2, 3, 4]), 0);
        assert_eq!(rank_of(&[3, 2, 1, 4]), PER_FLIP);
        assert_eq!(rank_of(&[3, 1, 4, 2]), 4 * PER_FLIP - 4 * SINGLE);
        assert_eq!(rank_of(&[1, 2, 4, 3]), 2 * PER_FLIP + LOCKED);
    }
}
