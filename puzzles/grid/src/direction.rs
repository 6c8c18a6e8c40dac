//! The moves.

/// A step to a neighbouring cell. North is up, toward the first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, clippy::upper_case_acronyms)]
pub enum Direction {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Direction {
    /// The bits of the four that are no diagonals.
    pub(crate) const STRAIGHT: u8 = 0b0101_0101;

    #[inline(always)]
    pub(crate) fn is_diagonal(self) -> bool {
        self as u8 % 2 == 1
    }

    /// Unlike a table, this compiles to no read.
    #[inline(always)]
    pub(crate) fn numbered(number: usize) -> Self {
        match number % 8 {
            0 => Self::N,
            1 => Self::NE,
            2 => Self::E,
            3 => Self::SE,
            4 => Self::S,
            5 => Self::SW,
            6 => Self::W,
            _ => Self::NW,
        }
    }

    /// The direction so many eighths further round, clockwise.
    #[inline(always)]
    pub(crate) fn turned(self, eighths: usize) -> Self {
        Self::numbered(self as usize + eighths)
    }

    /// The cell next to `[x, y]`. Past the map's edge it is far outside.
    #[inline(always)]
    pub(crate) fn from(self, cell: [u16; 2]) -> [u16; 2] {
        self.run_from(cell, 1)
    }

    /// The cell so many `steps` from `[x, y]`.
    #[inline(always)]
    pub(crate) fn run_from(self, [x, y]: [u16; 2], steps: usize) -> [u16; 2] {
        const STEPS: [[i16; 2]; 8] =
            [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
        let [right, down] = STEPS[self as usize].map(|step| step * steps as i16);
        [x.wrapping_add_signed(right), y.wrapping_add_signed(down)]
    }
}
