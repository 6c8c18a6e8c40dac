//! A small number for each state of a batch.

use std::ops::{BitAnd, BitOr, Not};

/// The states of a batch.
pub(super) const LANES: usize = 32;

/// An unsigned number. Its largest value stands for "unreached", and in a mask for "yes".
pub(super) trait Lane:
    Copy
    + Ord
    + Into<u64>
    + Send
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    const ZERO: Self;
    /// Costs and their sums are cut off here, which only weakens the bound.
    const HIGHEST_COST: Self;

    fn clamped(cost: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($number:ty),*) => {$(
        impl Lane for $number {
            const ZERO: Self = 0;
            const HIGHEST_COST: Self = Self::MAX - 1;

            fn clamped(cost: u32) -> Self {
                Self::try_from(cost).unwrap_or(Self::MAX).min(Self::HIGHEST_COST)
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
lanes!(u8, u16, u32);

/// The compiler turns each operation on these into a few vector instructions.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub(super) struct Lanes<T>(pub(super) [T; LANES]);

impl<T: Lane> Lanes<T> {
    pub(super) const NONE: Self = Self([T::ZERO; LANES]);

    #[inline(always)]
    pub(super) fn all(value: T) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, combine: impl Fn(T, T) -> T) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    /// The mask of the lanes in which both have the same.
    #[inline(always)]
    pub(super) fn equals(self, other: Self) -> Self {
        self.zip(other, |one, other| if one == other { !T::ZERO } else { T::ZERO })
    }

    /// Comparing whole arrays is one instruction, where a fold may go lane by lane.
    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self != Self::NONE
    }
}

impl<T: Lane> BitAnd for Lanes<T> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, T::bitand)
    }
}

impl<T: Lane> BitOr for Lanes<T> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, T::bitor)
    }
}

impl<T: Lane> Not for Lanes<T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |lane, _| !lane)
    }
}
