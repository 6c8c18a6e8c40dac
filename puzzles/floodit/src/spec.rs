//! The `[puzzle]` table.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted, read_grids};

use crate::{
    Board, FloodIt,
    board::{Format, MAX_COLOURS, MAX_SIDE},
    read::{self, Palette, Reader},
    regions::Regions,
};

/// Flood-It: recolour the region at the start cell until the board has one colour.
///
/// Input: grids, one board a line, `rows cols colours` and then the cells, or Flood game IDs.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FloodItSpec {
    /// Where the flood starts: a corner, the centre, or `[row, column]` counted from 0.
    start: Start,
    /// How the input is laid out. It is needed only where two readings fit.
    format: Format,
    /// All the colours, such as "rgbBy" or "red green blue". Any other cell is then an error.
    palette: Option<String>,
    /// The columns of every board. Without it, `generate` makes 14.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    width: Option<usize>,
    /// The rows of every board. Without it, `generate` makes 14.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    height: Option<usize>,
    /// The most colours on any board. Without it, `generate` uses 6.
    #[schemars(range(min = 1, max = SYMBOLS.len()))]
    colours: Option<usize>,
}

const SYMBOLS: &str = "0123456789abcdefghijklmnopqrstuvwxyz";

impl Default for FloodItSpec {
    fn default() -> Self {
        let start = Start::Named(Place::TopLeft);
        Self {
            start,
            format: Format::Auto,
            palette: None,
            width: None,
            height: None,
            colours: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "it must be a corner, \"centre\" or [row, column]")]
enum Start {
    Named(Place),
    Cell([u8; 2]),
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Place {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Centre,
    Center,
}

impl Start {
    /// The row and column on a board of this size, which a given cell may lie outside.
    fn on(self, height: usize, width: usize) -> (usize, usize) {
        match self {
            Self::Named(Place::TopLeft) => (0, 0),
            Self::Named(Place::TopRight) => (0, width - 1),
            Self::Named(Place::BottomLeft) => (height - 1, 0),
            Self::Named(Place::BottomRight) => (height - 1, width - 1),
            Self::Named(Place::Centre | Place::Center) => (height / 2, width / 2),
            Self::Cell([row, column]) => (row.into(), column.into()),
        }
    }
}

impl FloodItSpec {
    /// The board with its start set, if it goes with the keys.
    fn placed(&self, board: Board) -> Result<Board, String> {
        let (height, width, found) = (board.height(), board.width, board.names.len());
        if let Some(given) = self.colours.filter(|&given| given < found) {
            return Err(format!("`puzzle.colours` is {given}, but {found} on this board"));
        }
        match self.start.on(height, width) {
            (0, 0) if board.has_own_start => Ok(board),
            (row, column) if board.has_own_start && row * width + column != board.start => {
                Err("the file and `puzzle.start` give different starts".to_owned())
            }
            (row, column) if row < height && column < width => {
                Ok(Board { start: row * width + column, ..board })
            }
            (row, column) => Err(format!(
                "`puzzle.start` is [{row}, {column}], counted from 0, but the board has {} and {}",
                counted(height, "row"),
                counted(width, "column")
            )),
        }
    }

    /// A board of the configured size, or else of the given one.
    fn random(&self, height: usize, width: usize, colours: usize, rng: &mut Rng) -> Option<Board> {
        let (row, column) = self.start.on(height, width);
        let (height, width) = (
            self.height.unwrap_or(height.max(row + 1)),
            self.width.unwrap_or(width.max(column + 1)),
        );
        let palette = Palette::new(self.palette.as_deref());
        let listed = palette.listed().map(<[_]>::to_vec);
        let names = listed.unwrap_or_else(|| read::names(SYMBOLS).collect());
        let colours = self.colours.unwrap_or(colours).min(names.len()) as u32;
        let cells = (0..height * width).map(|_| (0, names[rng.random_range(0..colours) as usize]));
        self.placed(palette.board(width, cells).ok()?.board).ok()
    }
}

impl PuzzleSpec for FloodItSpec {
    const KIND: &'static str = "floodit";
    const BOUND: &'static str = "bound";
    const RANKING: &'static str = "ranking";
    type Instance = Board;
    type Puzzles = (FloodIt<2>, FloodIt<4>, FloodIt<8>, FloodIt<32>, FloodIt<256>);

    fn read(&self, text: &str) -> Result<Reading<Board>, InputError> {
        let Self { format, width, height, .. } = *self;
        let palette = Palette::new(self.palette.as_deref());
        let entries = read_grids(text, &Reader { format, width, height, palette })?;
        Ok(entries
            .and_then(|it| self.placed(it.board).map_err(|why| InputError::new(it.line, why))))
    }

    fn build(&self, board: &Board) -> AnyPuzzle {
        let regions = Regions::new(board);
        match regions.list.len().div_ceil(64) {
            ..=2 => AnyPuzzle::drawn(FloodIt::<2>::with_regions(board, regions)),
            3..=4 => AnyPuzzle::drawn(FloodIt::<4>::with_regions(board, regions)),
            5..=8 => AnyPuzzle::drawn(FloodIt::<8>::with_regions(board, regions)),
            9..=32 => AnyPuzzle::drawn(FloodIt::<32>::with_regions(board, regions)),
            _ => AnyPuzzle::drawn(FloodIt::<256>::with_regions(board, regions)),
        }
    }

    fn validate(&self) -> Result<(), KeyError> {
        let colours = Palette::new(self.palette.as_deref()).listed().map(<[_]>::len);
        if colours.is_some_and(|colours| !(1..=MAX_COLOURS).contains(&colours)) {
            return Err(KeyError::new("palette", format!("list 1 to {MAX_COLOURS} colours")));
        }
        if self.palette.as_ref().is_some_and(|names| names.contains('#')) {
            return Err(KeyError::new("palette", "`#` starts a comment, so it cannot be a colour"));
        }
        match self.start {
            Start::Cell(place) if place.iter().any(|&index| usize::from(index) >= MAX_SIDE) => {
                Err(KeyError::new(
                    "start",
                    format!("rows and columns count from 0 to {}", MAX_SIDE - 1),
                ))
            }
            _ => Ok(()),
        }
    }

    fn describe(&self, boards: &[&Board]) -> String {
        fn span<T: Ord + Copy + Default>(
            values: impl Iterator<Item = T> + Clone,
        ) -> RangeInclusive<T> {
            values.clone().min().unwrap_or_default()..=values.max().unwrap_or_default()
        }
        let (small, large) =
            span(boards.iter().map(|board| (board.cells.len(), board.width))).into_inner();
        let size = |(cells, width): (usize, usize)| format!("{width}×{}", cells / width.max(1));
        let sizes = if small == large {
            size(small)
        } else {
            format!("{} to {}", size(small), size(large))
        };
        let (few, many) = span(boards.iter().map(|board| board.names.len())).into_inner();
        let fewest = if few == many { String::new() } else { format!("{few} to ") };
        let limits = boards.iter().filter_map(|board| board.move_limit);
        let limit = match span(limits).into_inner() {
            (_, 0) => String::new(),
            (low, high) if low == high => format!(", game limit {low} (not imposed)"),
            (low, high) => format!(", game limits {low} to {high} (not imposed)"),
        };
        format!(
            "{}, {sizes}, {fewest}{}{limit}",
            counted(boards.len(), "board"),
            counted(many, "colour")
        )
    }

    fn details(&self, board: &Board) -> Details {
        let mut details = Details::of_size(format!("{}x{}", board.width, board.height()));
        let stated = [("game_limit", board.move_limit), ("stated_optimum", board.stated_optimum)];
        details
            .fields
            .extend(stated.into_iter().filter_map(|(key, value)| Some((key, value?.into()))));
        details
    }

    fn write(&self, board: &Board) -> Option<String> {
        let text = board.text(self.format)?;
        let reads_back = || {
            let read = Self::default().read(&text).and_then(Reading::into_instances);
            read.is_ok_and(|read| matches!(&read[..], [only] if only.cells == board.cells))
        };
        // Letters may look like a title or a slip, which a header rules out.
        let has_letters = || text.contains(char::is_alphabetic);
        let is_clear =
            self.format != Format::Auto || self.palette.is_some() || !has_letters() || reads_back();
        if is_clear { Some(text) } else { board.text(Format::Sized) }
    }

    fn generate(&self, rng: &mut Rng) -> Option<Board> {
        self.random(14, 14, 6, rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Board> {
        let [height, width, colours] =
            [2..=7u32, 3..=6, 3..=5].map(|range| rng.random_range(range) as usize);
        self.random(height, width, colours, rng)
    }
}
