//! What core derives heuristics from: the goal, the tiles as pieces, and the board's symmetries.

use statewalk_core::{Backward, Piece, Pieces, Symmetry};

use crate::{Board, Cells, MAX_CELLS, Position, Tiles};

/// A turn or mirroring of the board, with the renaming of tiles that makes the goal its own image.
#[derive(Clone, Debug)]
pub(crate) struct Mirror {
    cells: [u8; MAX_CELLS],
    tiles: [u8; MAX_CELLS],
}

impl Mirror {
    /// Those that keep the blank's goal cell in place, from the identity on.
    pub(crate) fn all(goal: &Board) -> Vec<Self> {
        let blank = goal.cell_of(0);
        let mirror = |images: Vec<u8>| {
            let mut mirror = Self { cells: [0; MAX_CELLS], tiles: [0; MAX_CELLS] };
            for (cell, (&image, &tile)) in images.iter().zip(goal.tiles()).enumerate() {
                mirror.cells[cell] = image;
                mirror.tiles[usize::from(tile)] = goal.tiles()[usize::from(image)];
            }
            mirror
        };
        goal.shape.symmetries().filter(|it| usize::from(it[blank]) == blank).map(mirror).collect()
    }
}

impl<C: Cells> Backward<Position<C>> for Tiles<C> {
    fn goals(&self) -> impl Iterator<Item = Position<C>> {
        std::iter::once(self.end)
    }

    fn rules_name(&self) -> Option<String> {
        let (goal, shape) = (self.goal(), self.goal().shape);
        let is_usual = *goal == Board::blank_first(shape);
        let goal = if is_usual { String::new() } else { format!(" to {:?}", goal.tiles()) };
        Some(format!("tiles {}x{}{goal}", shape.width, shape.height))
    }

    fn has_shipped_tables(&self) -> bool {
        true
    }
}

/// A forgotten tile is a 0, which is not the blank.
impl<C: Cells> Pieces<Position<C>> for Tiles<C> {
    fn list(&self) -> Vec<Piece> {
        vec![Piece::new(self.contexts()).in_orbit(0); self.contexts() - 1]
    }

    #[inline(always)]
    fn locate(&self, position: &Position<C>, places: &mut [u8]) {
        for cell in 0..C::CAPACITY {
            // A 0 goes to the last entry, which is no tile's.
            places[usize::from(position.tile(cell).wrapping_sub(1))] = cell as u8;
        }
    }

    fn forget(&self, position: &mut Position<C>, piece: usize) {
        let tile = piece as u8 + 1;
        if let Some(cell) = (0..C::CAPACITY).find(|&cell| position.tile(cell) == tile) {
            position.cells.toggle(cell, tile);
        }
    }

    #[inline(always)]
    fn contexts(&self) -> usize {
        self.goal().shape.cells()
    }

    #[inline(always)]
    fn context(&self, position: &Position<C>) -> usize {
        position.blank()
    }

    fn move_one_at_a_time(&self) -> bool {
        true
    }

    fn are_interchangeable(&self) -> bool {
        true
    }
}

impl<C: Cells> Symmetry<Position<C>> for Tiles<C> {
    fn count(&self) -> usize {
        self.mirrors.len()
    }

    #[inline(always)]
    fn image(&self, position: &Position<C>, symmetry: usize) -> Position<C> {
        let (mirror, mut cells) = (&self.mirrors[symmetry], C::EMPTY);
        for cell in 0..C::CAPACITY {
            cells.toggle(mirror.cells[cell].into(), mirror.tiles[usize::from(position.tile(cell))]);
        }
        Position { cells, blank: mirror.cells[position.blank()] }
    }
}
