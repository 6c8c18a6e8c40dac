//! A board, and how it is written.

use std::fmt;

use statewalk_input::size_line;

use crate::MAX_COLOURS;

pub(crate) const EMPTY: char = '.';

/// A grid of colours, in which all cells have fallen.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) width: usize,
    /// In reading order: 0 for none, or else one more than the place of its symbol.
    pub(crate) cells: Vec<u8>,
    pub(crate) symbols: Vec<char>,
}

impl Board {
    /// The board with these symbols in reading order, or the place of a fault and its cause.
    pub(crate) fn new(width: usize, cells: &[char]) -> Result<Self, (usize, String)> {
        let mut symbols = Vec::new();
        for (place, &cell) in cells.iter().enumerate().filter(|it| *it.1 != EMPTY) {
            let is_bottom = place + width >= cells.len();
            let support = if is_bottom {
                (place % width > 0).then(|| place - 1)
            } else {
                Some(place + width)
            };
            if support.is_some_and(|support| cells[support] == EMPTY) {
                let (column, cause) = (
                    place % width + 1,
                    if is_bottom {
                        "has an empty one to its left"
                    } else {
                        "has a cell above an empty one"
                    },
                );
                return Err((place, format!("column {column} {cause}")));
            }
            symbols.extend((!symbols.contains(&cell)).then_some(cell));
            if symbols.len() > MAX_COLOURS {
                return Err((place, format!("a board has at most {MAX_COLOURS} colours")));
            }
        }
        symbols.sort_unstable();
        let colour = |cell| symbols.binary_search(cell).map_or(0, |place| place as u8 + 1);
        Ok(Self { width, cells: cells.iter().map(colour).collect(), symbols })
    }

    pub(crate) fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub(crate) fn symbol(&self, colour: u8) -> char {
        colour.checked_sub(1).map_or(EMPTY, |place| self.symbols[usize::from(place)])
    }
}

/// The file format.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&size_line(self.width, self.height()).unwrap_or_default())?;
        for row in self.cells.chunks(self.width) {
            let symbols: Vec<_> =
                row.iter().map(|&colour| self.symbol(colour).to_string()).collect();
            writeln!(formatter, "{}", symbols.join(" "))?;
        }
        writeln!(formatter)
    }
}
