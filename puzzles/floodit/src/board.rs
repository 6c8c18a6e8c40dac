//! A board as it was read.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most rows, and the most columns.
pub(crate) const MAX_SIDE: usize = 128;
/// The side of the smallest board that is played.
pub(crate) const SMALLEST_SIDE: usize = 6;
/// The most colours: a set of them is one word.
pub(crate) const MAX_COLOURS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    Auto,
    Grid,
    Lines,
    Sized,
    GameId,
}

/// A grid of coloured cells, and the cell where the flood starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) width: usize,
    /// Each cell's index into `names`, row by row.
    pub(crate) cells: Vec<u8>,
    /// The colours that occur, as the file spells them, in the order of the moves.
    pub(crate) names: Arc<[String]>,
    pub(crate) start: usize,
    /// Whether the file gave the start, and not the config.
    pub(crate) has_own_start: bool,
    /// The moves that the game allows, from a game ID.
    pub(crate) move_limit: Option<u64>,
    /// The optimum that the file states.
    pub(crate) stated_optimum: Option<u64>,
}

impl Board {
    pub(crate) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Text in `format` that reads back as this board, also beside others, if there is any.
    pub(crate) fn text(&self, format: Format) -> Option<String> {
        let is_packed = self.names.iter().all(|name| name.chars().count() == 1);
        let rows = |separator| -> String {
            let row = |cells: &[u8]| {
                let names: Vec<&str> =
                    cells.iter().map(|&cell| &*self.names[usize::from(cell)]).collect();
                names.join(separator) + "\n"
            };
            self.cells.chunks(self.width).map(row).collect()
        };
        let (height, width) = (self.height(), self.width);
        let may_be_lines = width.isqrt().pow(2) == width && width.isqrt() >= SMALLEST_SIDE;
        let packed = || is_packed.then(|| rows("").replace('\n', ""));
        match format {
            _ if self.has_own_start => {
                let (row, column) = (self.start / width, self.start % width);
                Some(format!("{height} {width}\n{row} {column}\n{}\n", rows(" ")))
            }
            Format::Auto if is_packed && width == height && width > 1 && !may_be_lines => {
                Some(rows("") + "\n")
            }
            Format::Grid => Some(rows(if is_packed { "" } else { " " }) + "\n")
                .filter(|_| is_packed || width > 1),
            Format::Lines if width == height && width > 1 => Some(packed()? + "\n"),
            Format::Lines => None,
            Format::GameId => Some(format!("{width}x{height}:{}\n", packed()?)),
            // Other shapes have a second reading, which a header rules out.
            Format::Auto | Format::Sized => {
                let optimum = self.stated_optimum.unwrap_or(0);
                Some(format!("{height} {width} {}\n{}{optimum}\n\n", self.names.len(), rows(" ")))
            }
        }
    }
}
