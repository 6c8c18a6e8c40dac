//! The `[puzzle]` table.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, Notation, PuzzleSpec},
    rand::{RngExt, seq::SliceRandom},
};
use statewalk_input::{Reading, counted};

use crate::{MAX_SIZE, Pancakes, read};

/// The pancake puzzle: sort a stack, smallest on top, by turning over its top part.
///
/// Input: a line for each stack, top first. Any distinct numbers will do as sizes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PancakeSpec {
    /// The pancakes in every stack. Without it, `generate` makes stacks of 16, and `explore`
    /// without input counts those of 8.
    #[schemars(range(min = 2, max = MAX_SIZE))]
    size: Option<usize>,
}

fn random(size: usize, rng: &mut Rng) -> Option<Pancakes> {
    let mut numbers = Vec::from_iter(0..size);
    numbers.shuffle(rng);
    Pancakes::new(&numbers).ok()
}

impl PuzzleSpec for PancakeSpec {
    const KIND: &'static str = "pancake";
    const BOUND: &'static str = "gap";
    const RANKING: &'static str = "strips";
    type Instance = Pancakes;
    type Puzzles = (Pancakes,);

    fn read(&self, text: &str) -> Result<Reading<Pancakes>, InputError> {
        read::stacks(text, self.size)
    }

    fn build(&self, pancakes: &Pancakes) -> AnyPuzzle {
        AnyPuzzle::drawn(pancakes.clone())
    }

    fn describe(&self, all: &[&Pancakes]) -> String {
        let sizes = all.iter().map(|it| it.size);
        let sizes = match (sizes.clone().min().unwrap_or(0), sizes.max().unwrap_or(0)) {
            (least, most) if least < most => format!("{least} to {most} pancakes"),
            (_, size) => counted(size, "pancake"),
        };
        format!("{}, {sizes}", counted(all.len(), "stack"))
    }

    fn details(&self, pancakes: &Pancakes) -> Details {
        Details::of_size(counted(pancakes.size, "pancake"))
    }

    fn write(&self, pancakes: &Pancakes) -> Option<String> {
        pancakes.write_start(&pancakes.start)
    }

    fn generate(&self, rng: &mut Rng) -> Option<Pancakes> {
        random(self.size.unwrap_or(16), rng)
    }

    fn solved(&self) -> Option<Pancakes> {
        Pancakes::new(&Vec::from_iter(0..self.size.unwrap_or(8))).ok()
    }

    fn sample(&self, rng: &mut Rng) -> Option<Pancakes> {
        random(self.size.unwrap_or(rng.random_range(3..=6u32) as usize), rng)
    }
}
