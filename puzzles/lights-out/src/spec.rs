//! The `[puzzle]` table.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, cells, counted, read_grids, size_line};

use crate::{
    Board, LightsOut,
    bits::{Bits, MAX_CELLS, MAX_WORDS},
    board::{Goal, Wiring},
    game_id,
    read::{Reader, Symbols},
};

/// Lights Out: switch off all lights, where a press toggles several cells.
///
/// Input: grids of 0/1 or w/b, one square board a line, or Flip game IDs.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LightsOutSpec {
    /// What a press toggles beside its cell: four neighbours (`cross`, the default) or eight (`king`).
    toggle: Option<Toggle>,
    /// Whether the edges wrap around, so that cells on opposite edges are neighbours.
    wrap: bool,
    /// In place of `toggle`: for each cell, row by row, a string with a 1 for each cell that its
    /// press toggles, such as `["110", "111", "011"]`.
    matrix: Option<Vec<String>>,
    /// The columns of every board. It settles whether a line is a row or a board. `generate` makes
    /// 5×5 boards without this or `height`.
    #[schemars(range(min = 1, max = MAX_CELLS))]
    width: Option<usize>,
    /// The rows of every board. With it, grids need no blank lines between them.
    #[schemars(range(min = 1, max = MAX_CELLS))]
    height: Option<usize>,
    /// The symbol of a lit cell, such as "O" or "#". The file's one other symbol is then off.
    on: Option<Symbol>,
    /// Whether all lights must be off in the end, or on, or either of the two.
    goal: Goal,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Symbol {
    Text(String),
    Digit(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Toggle {
    Cross,
    King,
}

impl LightsOutSpec {
    fn on(&self) -> Option<String> {
        self.on.as_ref().map(|symbol| match symbol {
            Symbol::Text(text) => text.clone(),
            Symbol::Digit(digit) => digit.to_string(),
        })
    }

    fn wiring(&self) -> Result<Wiring, String> {
        let Some(matrix) = &self.matrix else {
            return Ok(Wiring::Neighbours {
                diagonals: self.toggle == Some(Toggle::King),
                wraps: self.wrap,
            });
        };
        if self.toggle.is_some() || self.wrap {
            return Err(
                "a matrix says all that a press toggles: leave out `toggle` and `wrap`".into()
            );
        }
        if !(1..=MAX_CELLS).contains(&matrix.len()) {
            return Err(format!("a matrix has a row for each cell, of up to {MAX_CELLS}"));
        }
        let lights = |text: &str| -> Result<Vec<bool>, String> {
            let is_word = |word: &str| Symbols::default().is_lit(word).is_ok();
            let words = cells(text).map(|word| word.strip_suffix(".0").unwrap_or(word));
            let cells = words.flat_map(|word| word.split_inclusive(move |_| !is_word(word)));
            cells.map(|cell| Symbols::default().is_lit(cell)).collect()
        };
        let row = |(number, text): (usize, &String)| match lights(text) {
            Ok(lit) if lit.len() == matrix.len() => {
                Ok((0..lit.len()).filter(|&it| lit[it]).collect())
            }
            Ok(lit) => {
                let length = lit.len();
                Err(format!("row {number} has {length} cells, but there are {} rows", matrix.len()))
            }
            Err(why) => Err(format!("row {number}: {why}")),
        };
        let rows = (1..).zip(matrix).map(row).collect::<Result<_, _>>()?;
        Ok(Wiring::Matrix { rows, is_from_game_id: false })
    }

    /// Why `board` does not go with the keys, if it does not.
    fn conflict(&self, board: &Board) -> Option<String> {
        let size = format!("{}×{}", board.width, board.height);
        let has_own_wiring = self.toggle.is_some() || self.wrap || self.matrix.is_some();
        match &board.wiring {
            Wiring::Matrix { is_from_game_id: true, .. } if has_own_wiring => {
                Some("a game ID has its own matrix: leave out `toggle`, `wrap` and `matrix`".into())
            }
            Wiring::Matrix { rows, .. } if rows.len() != board.cells() => {
                Some(format!("the board is {size}, but `puzzle.matrix` has {} rows", rows.len()))
            }
            _ => None,
        }
    }

    /// The size that the keys ask for. One side makes a square, unless a matrix gives the cells.
    fn given_size(&self) -> Option<(usize, usize)> {
        let Some(cells) = self.matrix.as_ref().map(Vec::len) else {
            return Some((self.width.or(self.height)?, self.height.or(self.width)?));
        };
        let width = self.width.or(self.height.and_then(|height| cells.checked_div(height)));
        let width = width.or((1..=cells.isqrt())
            .rfind(|&height| cells.is_multiple_of(height))
            .map(|height| cells / height))?;
        Some((width, cells.checked_div(width)?))
    }

    fn at_goal(&self, (width, height): (usize, usize)) -> Option<Board> {
        let board =
            Board { width, height, lit: Bits::EMPTY, wiring: self.wiring().ok()?, goal: self.goal };
        let fits = (1..=MAX_CELLS).contains(&board.cells())
            && self.height.is_none_or(|given| given == height)
            && self.conflict(&board).is_none();
        fits.then(|| Board { lit: board.goals()[0], ..board })
    }

    /// Pressing each cell by the toss of a coin gives every solvable board the same chance.
    fn random(&self, size: (usize, usize), rng: &mut Rng) -> Option<Board> {
        let mut board = self.at_goal(size)?;
        for cell in (0..board.cells()).filter(|_| rng.random()) {
            board.lit = board.lit ^ board.toggled_by(cell);
        }
        Some(board)
    }
}

/// `on` is the symbol of a lit cell.
pub(crate) fn text(board: &Board, on: Option<String>) -> String {
    let (Board { width, height, lit, .. }, count) = (board, board.cells());
    if let Wiring::Matrix { rows, is_from_game_id: true } = &board.wiring {
        let (matrix, grid) = (game_id::to_hex(rows, count), game_id::to_hex(&[*lit], count));
        return format!("{width}x{height}:{matrix},{grid}\n");
    }
    let on = on.unwrap_or("1".to_owned());
    let (off, separator) = (if on == "0" { "1" } else { "0" }, if on.len() > 1 { " " } else { "" });
    let symbols: Vec<&str> =
        (0..count).map(|it| if lit.contains(it) { &on } else { off }).collect();
    let rows = symbols.chunks(*width).map(|row| row.join(separator) + "\n");
    size_line(*width, *height).into_iter().chain(rows).collect::<String>() + "\n"
}

impl PuzzleSpec for LightsOutSpec {
    const KIND: &'static str = "lights-out";
    const BOUND: &'static str = "algebra";
    const RANKING: &'static str = "known-solution";
    type Instance = Board;
    type Puzzles = (LightsOut<1>, LightsOut<MAX_WORDS>);

    fn read(&self, text: &str) -> Result<Reading<Board>, InputError> {
        let wiring = self.wiring().map_err(|why| InputError::new(1, why))?;
        let (Self { width, height, goal, .. }, on) = (self, self.on());
        let symbols = Symbols::new(on.as_deref(), text);
        let reader = Reader { width: *width, height: *height, wiring, goal: *goal, symbols };
        Ok(read_grids(text, &reader)?.and_then(|(line, board)| match self.conflict(&board) {
            Some(conflict) => Err(InputError::new(line, conflict)),
            None => Ok(board),
        }))
    }

    fn build(&self, board: &Board) -> AnyPuzzle {
        (LightsOut::<1>::new(board).map(|it| AnyPuzzle::drawn(it.writing(self.on()))))
            .or_else(|| {
                LightsOut::<MAX_WORDS>::new(board).map(|it| AnyPuzzle::drawn(it.writing(self.on())))
            })
            .expect("the size was checked")
    }

    fn validate(&self) -> Result<(), KeyError> {
        if self.width.unwrap_or(1).saturating_mul(self.height.unwrap_or(1)) > MAX_CELLS {
            return Err(KeyError::new("height", format!("a board has at most {MAX_CELLS} cells")));
        }
        if self.on().is_some_and(|on| !cells(&on).eq([&*on]) || on.contains(['(', ')'])) {
            return Err(KeyError::new(
                "on",
                "give one symbol or word, and no separator or bracket",
            ));
        }
        self.wiring().map(drop).map_err(|why| KeyError::new("matrix", why))
    }

    fn describe(&self, boards: &[&Board]) -> String {
        let sizes: BTreeSet<_> = boards.iter().map(|board| (board.width, board.height)).collect();
        let wiring = |board: &&Board| match board.wiring {
            Wiring::Neighbours { diagonals: false, wraps: false } => "cross",
            Wiring::Neighbours { diagonals: false, wraps: true } => "cross with wrap-around",
            Wiring::Neighbours { diagonals: true, wraps: false } => "king",
            Wiring::Neighbours { diagonals: true, wraps: true } => "king with wrap-around",
            Wiring::Matrix { .. } => "toggle matrix",
        };
        let wirings: BTreeSet<_> = boards.iter().map(wiring).collect();
        let parts = [counted(boards.len(), "board")].into_iter();
        let sizes = sizes.iter().map(|(width, height)| format!("{width}×{height}"));
        parts
            .chain(sizes)
            .chain(wirings.into_iter().map(String::from))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn details(&self, board: &Board) -> Details {
        Details::of_size(format!("{}x{}", board.width, board.height))
    }

    fn write(&self, board: &Board) -> Option<String> {
        Some(text(board, self.on()))
    }

    fn solved(&self) -> Option<Board> {
        self.at_goal(self.given_size().unwrap_or((5, 5)))
    }

    fn generate(&self, rng: &mut Rng) -> Option<Board> {
        self.random(self.given_size().unwrap_or((5, 5)), rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Board> {
        let size = [(3, 2), (3, 3), (5, 2), (4, 4)][rng.random_range(0..4u32) as usize];
        self.random(self.given_size().unwrap_or(size), rng)
    }
}
