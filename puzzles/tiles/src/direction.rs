//! The moves.

/// Where the blank moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Up,
    Left,
    Right,
    Down,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];
    pub(crate) const LETTERS: [char; 4] = ['U', 'L', 'R', 'D'];

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Down => Self::Up,
        }
    }
}

/// A set of directions, one a bit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Directions(pub(crate) u8);

impl Iterator for Directions {
    type Item = Direction;

    #[inline(always)]
    fn next(&mut self) -> Option<Direction> {
        let first = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }

    /// IDA* tries moves through this. A copy of its loop for each direction has branches that the
    /// processor predicts far better, and runs nearly twice as fast.
    #[inline(always)]
    fn find_map<B, F: FnMut(Direction) -> Option<B>>(&mut self, mut visit: F) -> Option<B> {
        macro_rules! unrolled {
            ($($direction:ident)*) => {$(
                if self.0 >> Direction::$direction as u8 & 1 == 1
                    && let Some(found) = visit(Direction::$direction)
                {
                    self.0 &= !1 << Direction::$direction as u8;
                    return Some(found);
                }
            )*};
        }
        unrolled!(Up Left Right Down);
        self.0 = 0;
        None
    }
}
