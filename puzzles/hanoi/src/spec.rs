//! The `[puzzle]` table.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Puzzle, Rng,
    plugin::Notation,
    plugin::{AnyPuzzle, Details, InputError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted};

use crate::{Hanoi, MAX_DISCS, MAX_PEGS, read};

/// The Towers of Hanoi: stack all discs on the last peg, one at a time and never on a smaller one.
///
/// Input: a line with the peg of each disc, smallest first, such as `AAAAAA`; or each peg's
/// discs from the bottom, such as `[[3, 2], [1], [], []]`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HanoiSpec {
    /// The pegs, which are named A, B, C and so on.
    #[schemars(range(min = 3, max = MAX_PEGS))]
    pegs: usize,
    /// The discs for `generate`, and for `explore` without input.
    #[schemars(range(min = 1, max = MAX_DISCS))]
    discs: usize,
}

impl Default for HanoiSpec {
    fn default() -> Self {
        Self { pegs: 4, discs: 8 }
    }
}

impl HanoiSpec {
    fn random(&self, discs: usize, rng: &mut Rng) -> Option<Hanoi> {
        let pegs: Vec<u8> = (0..discs).map(|_| rng.random_range(0..self.pegs as u8)).collect();
        Hanoi::new(self.pegs, &pegs).ok()
    }
}

impl PuzzleSpec for HanoiSpec {
    const KIND: &'static str = "hanoi";
    const BOUND: &'static str = "abstraction";
    type Instance = Hanoi;
    type Puzzles = (Hanoi,);

    fn read(&self, text: &str) -> Result<Reading<Hanoi>, InputError> {
        Ok(read::positions(text, self.pegs))
    }

    fn build(&self, hanoi: &Hanoi) -> AnyPuzzle {
        AnyPuzzle::drawn(hanoi.clone())
    }

    fn describe(&self, all: &[&Hanoi]) -> String {
        let discs = all.iter().map(|hanoi| hanoi.discs);
        let discs = match (discs.clone().min().unwrap_or(0), discs.max().unwrap_or(0)) {
            (least, most) if least < most => format!("{least} to {most} discs"),
            (_, count) => counted(count, "disc"),
        };
        format!("{}, {} pegs, {discs}", counted(all.len(), "position"), self.pegs)
    }

    fn details(&self, hanoi: &Hanoi) -> Details {
        Details::of_size(format!("{}, {} pegs", counted(hanoi.discs, "disc"), hanoi.pegs))
    }

    fn write(&self, hanoi: &Hanoi) -> Option<String> {
        hanoi.write_start(&hanoi.start())
    }

    fn generate(&self, rng: &mut Rng) -> Option<Hanoi> {
        self.random(self.discs, rng)
    }

    fn solved(&self) -> Option<Hanoi> {
        Hanoi::new(self.pegs, &vec![self.pegs as u8 - 1; self.discs]).ok()
    }

    fn sample(&self, rng: &mut Rng) -> Option<Hanoi> {
        let most = 5000usize.ilog(self.pegs);
        self.random(rng.random_range(1..=most) as usize, rng)
    }
}
