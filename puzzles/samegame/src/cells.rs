//! Sets of cells as bits.

use std::{
    array::from_fn,
    hint::black_box,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use statewalk_core::simd::vectorized;

/// A square of `64 × W` cells. The top row stays empty, which keeps carries within their columns.
///
/// Columns are dealt to the words in turn, so that a step to the side is a turn of the words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cells<const W: usize>(pub(crate) [u64; W]);

macro_rules! wordwise {
    ($($operator:ident $method:ident),*) => {$(
        impl<const W: usize> $operator for Cells<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Cells<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|word| !self.0[word]))
    }
}

impl<const W: usize> Cells<W> {
    pub(crate) const SIDE: usize = (64 * W).isqrt();
    pub(crate) const NONE: Self = Self([0; W]);
    pub(crate) const BOTTOM: Self = Self([u64::MAX / ((1 << Self::SIDE) - 1); W]);
    pub(crate) const TOP: Self = Self([Self::BOTTOM.0[0] << (Self::SIDE - 1); W]);

    /// On large boards a call costs little beside `work`, and a copy in each caller compiles slowly.
    #[inline(always)]
    pub(crate) fn outlined_if_large<R>(work: impl FnOnce() -> R) -> R {
        if W == 4 { work() } else { vectorized(work) }
    }

    #[inline(always)]
    pub(crate) fn only(cell: usize) -> Self {
        /// Each bit amid empty words. One load of a window is faster than setting a word.
        static BITS: [[u64; 32]; 64] = {
            let (mut bits, mut bit) = ([[0; 32]; 64], 0);
            while bit < 64 {
                bits[bit][16] = 1 << bit;
                bit += 1;
            }
            bits
        };
        let window = &BITS[cell % 64][16 - cell / 64 % W..];
        Self(from_fn(|word| window[word]))
    }

    /// So many rows from the bottom.
    #[inline(always)]
    pub(crate) fn rows(count: usize) -> Self {
        Self([Self::BOTTOM.0[0] * ((1 << count.min(Self::SIDE)) - 1); W])
    }

    /// The number of a cell. Rows count from the bottom.
    pub(crate) fn cell(column: usize, row: usize) -> usize {
        column % W * 64 + column / W * Self::SIDE + row
    }

    /// The columns to the left of a cell in the bottom row.
    #[inline(always)]
    pub(crate) fn before(cell: usize) -> Self {
        let bits = |word: usize| cell % 64 + if word < cell / 64 { Self::SIDE } else { 0 };
        Self(from_fn(|word| !u64::MAX.unbounded_shl(bits(word) as u32)))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, BitOr::bitor) == 0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        let filled: u32 = (0..W).map(|word| u32::from(self.0[word] != 0) << word).sum();
        let word = filled.trailing_zeros() as usize;
        Some(64 * word + self.0.get(word)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(crate) fn up(self) -> Self {
        Self(from_fn(|word| self.0[word] << 1))
    }

    /// What was in the bottom row turns up in the top row.
    #[inline(always)]
    pub(crate) fn down(self) -> Self {
        Self(from_fn(|word| self.0[word] >> 1))
    }

    #[inline(always)]
    pub(crate) fn left(self) -> Self {
        let shifts = Self::side_shifts();
        Self(from_fn(|word| self.0[(word + 1) % W] >> (shifts[word + 1] & 63)))
    }

    #[inline(always)]
    pub(crate) fn right(self) -> Self {
        let shifts = Self::side_shifts();
        Self(from_fn(|word| self.0[(word + W - 1) % W] << (shifts[word] & 63)))
    }

    /// How far each word shifts in a step to the side, with the first word again after the last. A
    /// compiler that sees the zeros treats the words differently, and no longer as one vector.
    #[inline(always)]
    fn side_shifts() -> &'static [u64; 17] {
        black_box(
            &const {
                let mut shifts = [0; 17];
                (shifts[0], shifts[W]) = (Self::SIDE as u64, Self::SIDE as u64);
                shifts
            },
        )
    }

    /// In each column, the cells below the lowest of these.
    #[inline(always)]
    pub(crate) fn below(self) -> Self {
        let roofed = self | Self::TOP;
        Self(from_fn(|word| roofed.0[word] - Self::BOTTOM.0[word])) & !roofed
    }

    /// In each column, the highest of these and all cells below it.
    #[inline(always)]
    pub(crate) fn and_under(mut self) -> Self {
        for step in 0..Self::SIDE.ilog2() {
            let rows = 1 << step;
            let lowered = Self(from_fn(|word| self.0[word] >> rows));
            self = self | lowered & Self::rows(Self::SIDE - rows);
        }
        self
    }

    /// In each column, these cells but for the lowest.
    #[inline(always)]
    pub(crate) fn but_lowest(self) -> Self {
        self & !self.below().up() & !Self::BOTTOM
    }

    /// The whole of each column that has any of these.
    #[inline(always)]
    pub(crate) fn columns(self) -> Self {
        let tops = Self(from_fn(|word| self.0[word] + !Self::TOP.0[word])) & Self::TOP;
        Self(from_fn(|word| tops.0[word] - (tops.0[word] >> (Self::SIDE - 1))))
    }

    /// The cells to the left and to the right of these.
    #[inline(always)]
    pub(crate) fn beside(self) -> Self {
        self.left() | self.right()
    }

    /// Removes these cells from `planes`, and lets the rest fall, in a time that does not depend on how
    /// many they are. It is the compress of Warren's *Hacker's Delight*, in all columns at once.
    #[inline(always)]
    pub(crate) fn squeeze_out_of<const PLANES: usize>(self, planes: &mut [Self; PLANES]) {
        Self::outlined_if_large(
            #[inline(always)]
            || self.compress(planes),
        );
    }

    #[inline(always)]
    fn compress<const PLANES: usize>(self, planes: &mut [Self; PLANES]) {
        for plane in planes.iter_mut() {
            *plane = *plane & !self;
        }
        let mut gaps = self;
        for step in 0..Self::SIDE.ilog2() {
            // Each step moves the cells for which one bit of the distance to fall is set.
            let mut is_odd = gaps;
            for doubling in 0..Self::SIDE.ilog2() {
                let raised = Self(from_fn(|word| is_odd.0[word] << (1 << doubling)));
                is_odd = is_odd ^ raised & !Self::rows(1 << doubling);
            }
            for plane in planes.iter_mut() {
                let moving = *plane & is_odd;
                *plane = *plane ^ moving | Self(from_fn(|word| moving.0[word] >> (1 << step)));
            }
            gaps = gaps & !is_odd;
        }
    }

    /// In each column, the cell above those that `stay` goes, and the rest fall by one.
    #[inline(always)]
    pub(crate) fn fallen(self, stay: Self) -> Self {
        self & stay | self.down() & !(stay | Self::TOP)
    }
}

/// The cells that have the colour of their neighbour above, and to the right.
#[derive(Clone, Copy)]
pub(crate) struct Links<const W: usize> {
    pub(crate) up: Cells<W>,
    pub(crate) right: Cells<W>,
}

impl<const W: usize> Links<W> {
    /// The cells that are in groups.
    #[inline(always)]
    pub(crate) fn grouped(&self) -> Cells<W> {
        self.up | self.right | self.up.up() | self.right.right()
    }

    /// The links that are a whole group of two, as the cells that have them.
    #[inline(always)]
    pub(crate) fn pairs(&self) -> Cells<W> {
        let (up, down, right, left) = (self.up, self.up.up(), self.right, self.right.right());
        let joints = up & down | right & left | (up | down) & (right | left);
        (up & !joints.down() | right & !joints.left()) & !joints
    }

    /// `cells`, and those that a link up or down, a link to the side, or the two in turn join to them.
    #[inline(always)]
    pub(crate) fn grown(&self, cells: Cells<W>) -> Cells<W> {
        let tall = cells | (cells & self.up).up() | cells.down() & self.up;
        tall | (tall & self.right).right() | tall.left() & self.right
    }

    /// All cells that links join to `cell`.
    #[inline(always)]
    pub(crate) fn group(&self, cell: usize) -> Cells<W> {
        // Most groups end after these two steps, which spares a branch that is hard to predict.
        let mut group = self.grown(self.grown(Cells::only(cell)));
        loop {
            let grown = self.grown(group);
            if (grown ^ group).is_empty() {
                return group;
            }
            group = grown;
        }
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        Rng,
        rand::{RngExt, SeedableRng},
    };

    use super::*;

    fn check_columns<const W: usize>() {
        let (rng, side) = (&mut Rng::seed_from_u64(1), Cells::<W>::SIDE);
        let column = |cells: Cells<W>, x| {
            Vec::from_iter((0..side).map(|y| cells.contains(Cells::<W>::cell(x, y))))
        };
        for round in 0..60 {
            let [plane, a, b] = from_fn(|_| Cells::<W>(from_fn(|_| rng.random())) & !Cells::TOP);
            let gone = [a, a & b, a | b][round % 3];
            let mut squeezed = [plane];
            gone.squeeze_out_of(&mut squeezed);
            for x in 0..side {
                let cells = column(plane, x).into_iter().zip(column(gone, x));
                let mut left = Vec::from_iter(cells.filter(|it| !it.1).map(|it| it.0));
                left.resize(side, false);
                assert_eq!(column(squeezed[0], x), left);
                let covered = (0..side).map(|y| column(gone, x)[y..].contains(&true));
                assert_eq!(column(gone.and_under(), x), Vec::from_iter(covered));
            }
        }
    }

    #[test]
    fn work_on_all_columns_at_once_agrees_with_one_cell_at_a_time() {
        check_columns::<4>();
        check_columns::<16>();
    }
}
