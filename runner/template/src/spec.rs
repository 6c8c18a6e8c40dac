//! The `[puzzle]` table and the input format. Doc comments here are what `list` shows.

use statewalk::prelude::*;

use crate::rules::{Knight, Square, name};

/// Take a knight from one square to another in the fewest jumps.
///
/// Input: two squares a line, such as `a1 h8`.
#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spec {
    /// The number of files, and of ranks.
    #[schemars(range(min = 4, max = 26))]
    size: i8,
}

impl Default for Spec {
    fn default() -> Self {
        Self { size: 8 }
    }
}

impl Spec {
    fn square(&self, text: &str) -> Result<Square, String> {
        (0..self.size)
            .flat_map(|file| (0..self.size).map(move |rank| (file, rank)))
            .find(|&square| name(square).eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("{} is not on the board", input::quoted(text)))
    }

    fn journey(&self, line: &str) -> Result<(Square, Square), String> {
        let squares: Vec<&str> = input::cells(line).collect();
        match squares[..] {
            [from, to] => Ok((self.square(from)?, self.square(to)?)),
            _ => Err("write two squares, such as `a1 h8`".to_owned()),
        }
    }
}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "{{name}}";
    const BOUND: &'static str = "reach";
    type Instance = (Square, Square);
    type Puzzles = (Knight,);

    /// The shared reader deals with titles and comments. A bad line gets an error of its own.
    fn read(&self, text: &str) -> Result<Reading<Self::Instance>, InputError> {
        input::each_line(text, |line| self.journey(line))
    }

    fn build(&self, &(from, to): &Self::Instance) -> AnyPuzzle {
        let size = self.size;
        AnyPuzzle::drawn(Knight { size, from, to })
    }

    fn write(&self, &(from, to): &Self::Instance) -> Option<String> {
        Some(format!("{} {}\n", name(from), name(to)))
    }

    /// For `generate`, and for `check`. If these get large, give `check` small ones from `sample`.
    fn generate(&self, rng: &mut Rng) -> Option<Self::Instance> {
        let mut place = || rng.random_range(0..self.size);
        Some(((place(), place()), (place(), place())))
    }
}
