//! The `[puzzle]` table.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted};

use crate::{Inverso, read};

/// Inverso: make a 3×3 grid white, where a click inverts a field and all its neighbours.
///
/// Input: an optional count, then boards of nine letters `b` or `w`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct InversoSpec {
    /// Whether text output has `11`, as the judge wants, for a board that is white already.
    solved_as_11: bool,
}

impl Default for InversoSpec {
    fn default() -> Self {
        Self { solved_as_11: true }
    }
}

impl PuzzleSpec for InversoSpec {
    const KIND: &'static str = "inverso";
    const RANKING: &'static str = "black-fields";
    type Instance = u16;
    type Puzzles = (Inverso,);

    fn read(&self, text: &str) -> Result<Reading<u16>, InputError> {
        read::boards(text)
    }

    fn build(&self, &black: &u16) -> AnyPuzzle {
        AnyPuzzle::drawn(Inverso { black, writes_empty_as_11: self.solved_as_11 })
    }

    fn describe(&self, boards: &[&u16]) -> String {
        counted(boards.len(), "board")
    }

    fn details(&self, _: &u16) -> Details {
        Details::of_size("3x3".to_owned())
    }

    fn write(&self, black: &u16) -> Option<String> {
        Some(text(*black))
    }

    fn generate(&self, rng: &mut Rng) -> Option<u16> {
        Some(rng.random_range(0..512))
    }

    fn solved(&self) -> Option<u16> {
        Some(0)
    }
}

pub(crate) fn text(black: u16) -> String {
    let letters = (0..9).map(|field| if black >> field & 1 == 1 { 'b' } else { 'w' });
    letters.chain(['\n']).collect()
}
