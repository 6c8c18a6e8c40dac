//! Maps as matrices of 0 and 1.

use statewalk_input::{Grid, GridFormat, InputError, Layout, Lines, Reading, quoted, read_grids};

use super::Item;
use crate::{
    Map,
    map::{MAX_SIDE, Terrain},
};

/// A larger map belongs in a .map file, which takes far less memory to read.
const MAX_CELLS: usize = 4096 * 4096;

pub(super) fn items(text: &str, wall: u8) -> Result<Reading<(usize, Item<'static>)>, InputError> {
    read_grids(text, &Matrix { wall })
}

struct Matrix {
    wall: u8,
}

fn digit(cell: &str) -> Option<u8> {
    match cell {
        "0" => Some(0),
        "1" => Some(1),
        _ if cell.eq_ignore_ascii_case("false") => Some(0),
        _ => cell.eq_ignore_ascii_case("true").then_some(1),
    }
}

impl GridFormat for Matrix {
    type Board = (usize, Item<'static>);

    fn layout(&self) -> Layout {
        let mut layout = Layout::up_to(MAX_SIDE, MAX_CELLS);
        // Nobody writes a map on one line.
        layout.lines = Some(Lines::Rows);
        layout
    }

    fn is_cell(&self, cell: &str) -> bool {
        digit(cell).is_some()
    }

    fn board(&self, grid: Grid) -> Result<Self::Board, InputError> {
        let terrain = |&(line, cell): &(usize, &str)| match digit(cell) {
            Some(digit) if digit == self.wall => Ok(Terrain::Blocked),
            Some(_) => Ok(Terrain::Ground),
            None => Err(InputError::new(line, format!("{} is not 0 or 1", quoted(cell)))),
        };
        let terrain = grid.cells.iter().map(terrain).collect::<Result<_, _>>()?;
        Ok((grid.cells[0].0, Item::Map(Map::of(grid.width, terrain), None)))
    }
}
