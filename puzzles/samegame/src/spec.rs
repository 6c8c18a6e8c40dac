//! The `[puzzle]` table.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted, read_grids};

use crate::{Board, Large, MAX_COLOURS, MAX_SIDE, Small, read::Reader};

/// SameGame: removing a group of n cells of one colour scores (n − 2)², and an empty board 1,000.
///
/// Input: grids of digits or letters between blank lines, or game IDs of Simon Tatham's Same Game.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SameGameSpec {
    /// Whether each colour of which n > 2 cells are left at the end costs (n − 2)².
    penalty: bool,
    /// The columns of every board. `generate` takes 15 without it.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    width: Option<usize>,
    /// The rows of every board. `generate` takes the width without it.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    height: Option<usize>,
    /// The colours for `generate`.
    #[schemars(range(min = 1, max = MAX_COLOURS))]
    colours: u32,
}

impl Default for SameGameSpec {
    fn default() -> Self {
        Self { penalty: true, width: None, height: None, colours: 5 }
    }
}

pub(crate) fn random(width: usize, height: usize, colours: u32, rng: &mut Rng) -> Option<Board> {
    let cell = |_| Some(char::from_digit(rng.random_range(0..colours), 16)?.to_ascii_uppercase());
    Board::new(width, &(0..width * height).map(cell).collect::<Option<Vec<_>>>()?).ok()
}

impl PuzzleSpec for SameGameSpec {
    const KIND: &'static str = "samegame";
    const RANKING: &'static str = "ranking";
    type Instance = Board;
    type Puzzles = (Small, Large);

    fn read(&self, text: &str) -> Result<Reading<Board>, InputError> {
        read_grids(text, &Reader { width: self.width, height: self.height })
    }

    fn build(&self, board: &Board) -> AnyPuzzle {
        (Small::new(board, self.penalty).map(AnyPuzzle::drawn))
            .or_else(|| Large::new(board, self.penalty).map(AnyPuzzle::drawn))
            .expect("the size was checked")
    }

    fn describe(&self, boards: &[&Board]) -> String {
        let sizes: BTreeSet<_> = boards.iter().map(|board| (board.width, board.height())).collect();
        let sizes = match Vec::from_iter(sizes)[..] {
            [(width, height)] => format!("{width}×{height}"),
            ref sizes => counted(sizes.len(), "size"),
        };
        let colours: BTreeSet<_> = boards.iter().map(|board| board.symbols.len()).collect();
        let most = counted(colours.last().copied().unwrap_or(0), "colour");
        let range = if colours.len() > 1 { "up to " } else { "" };
        format!("{}, {sizes}, {range}{most}", counted(boards.len(), "board"))
    }

    fn details(&self, board: &Board) -> Details {
        Details::of_size(format!("{}x{}", board.width, board.height()))
    }

    fn write(&self, board: &Board) -> Option<String> {
        Some(board.to_string())
    }

    fn generate(&self, rng: &mut Rng) -> Option<Board> {
        let width = self.width.or(self.height).unwrap_or(15);
        random(width, self.height.unwrap_or(width), self.colours, rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Board> {
        let [width, height] =
            [self.width, self.height].map(|it| it.unwrap_or(rng.random_range(2..=5u32) as usize));
        random(width, height, rng.random_range(2..=4), rng)
    }
}
