//! The GAP heuristic (Helmert, 2010), and its weakened forms (Holte, Felner, Sharon and Sturtevant,
//! 2016).

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{Cost, Guarantee, Heuristic, Properties};

use crate::{MAX_SIZE, Pancakes, Stack, strips};

/// The neighbours, the plate among them, that are no neighbours in the goal. A move parts only one
/// pair. Consistent.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Gap {
    /// GAP-k: gaps at so many of the smallest pancakes do not count, which weakens the estimate.
    #[schemars(range(max = MAX_SIZE))]
    pub ignore: u8,
    /// Where each pancake is to go, unless that is the sorted stack.
    #[serde(skip)]
    places: Option<Stack>,
    /// Whether it stands for the ranking `strips`.
    #[serde(skip)]
    is_by_strips: bool,
}

impl Gap {
    pub(crate) fn by_strips() -> Self {
        Self { is_by_strips: true, ..Self::default() }
    }

    /// Whether there is a gap between the top `count` pancakes and the rest.
    #[inline(always)]
    fn below(&self, stack: &Stack, count: usize) -> Cost {
        self.between(stack.at(count - 1), stack.at(count))
    }

    /// Whether there is a gap if `upper` lies on `lower`.
    #[inline(always)]
    fn between(&self, upper: u8, lower: u8) -> Cost {
        let place = |it: u8| self.places.as_ref().map_or(it, |places| places.at(it.into()));
        Cost::from(upper.min(lower) >= self.ignore && place(upper).abs_diff(place(lower)) != 1)
    }
}

impl Heuristic<Pancakes> for Gap {
    fn estimate(&self, puzzle: &Pancakes, stack: &Stack) -> Cost {
        if self.is_by_strips {
            return strips::rank(stack);
        }
        (1..=puzzle.size).map(|count| self.below(stack, count)).sum()
    }

    fn guarantee(&self) -> Guarantee {
        if self.is_by_strips { Guarantee::None } else { Guarantee::Consistent }
    }

    #[inline(always)]
    fn properties(&self) -> Properties {
        let scale = if self.is_by_strips { strips::PER_FLIP } else { 1 };
        Properties::default().with_scale(scale).with_incremental(true)
    }

    #[inline(always)]
    fn update(
        &self,
        _: &Pancakes,
        parent: &Stack,
        estimate: Cost,
        count: u8,
        child: &Stack,
    ) -> Cost {
        if self.is_by_strips {
            return strips::rank(child);
        }
        estimate + self.below(child, count.into()) - self.below(parent, count.into())
    }

    /// The flips that close a gap. A flip lays the top pancake on the first that stays.
    fn estimate_with_preferred(
        &self,
        puzzle: &Pancakes,
        stack: &Stack,
        preferred: &mut Vec<u8>,
    ) -> Cost {
        for count in 2..=puzzle.size {
            if self.between(stack.at(0), stack.at(count)) < self.below(stack, count) {
                preferred.push(count as u8);
            }
        }
        self.estimate(puzzle, stack)
    }

    fn toward_start(&self, puzzle: &Pancakes) -> Option<Box<dyn Heuristic<Pancakes>>> {
        if self.is_by_strips {
            return None;
        }
        let mut places = puzzle.start.clone();
        (0..).zip(puzzle.start.0).for_each(|(place, it)| places.0[usize::from(it)] = place);
        Some(Box::new(Self { places: Some(places), ..*self }))
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        Puzzle, Rng,
        rand::{SeedableRng, seq::SliceRandom},
    };

    use super::*;

    #[test]
    fn the_preferred_flips_are_those_that_lower_the_estimate() {
        let (rng, mut preferred_in_all) = (&mut Rng::seed_from_u64(1), 0);
        for size in (1..=20).chain([MAX_SIZE]) {
            for ignore in 0..4 {
                let mut numbers = Vec::from_iter(0..size);
                numbers.shuffle(rng);
                let (puzzle, gap) =
                    (Pancakes::new(&numbers).unwrap(), Gap { ignore, ..Gap::default() });
                let (stack, mut preferred) = (puzzle.start(), Vec::new());
                let estimate = gap.estimate_with_preferred(&puzzle, &stack, &mut preferred);
                assert_eq!(estimate, gap.estimate(&puzzle, &stack));
                let lowers = |&count: &u8| {
                    let mut child = stack.clone();
                    puzzle.apply(&mut child, count);
                    gap.estimate(&puzzle, &child) < estimate
                };
                assert_eq!(preferred, Vec::from_iter(puzzle.actions(&stack).filter(lowers)));
                preferred_in_all += preferred.len();
            }
        }
        assert!(preferred_in_all > 0);
    }
}
