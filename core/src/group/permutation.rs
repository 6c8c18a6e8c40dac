//! Permutations of stickers.

use std::ops::Index;

/// For each place, the place from which it takes its sticker.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Permutation(pub Vec<u16>);

impl Index<usize> for Permutation {
    type Output = u16;

    #[inline]
    fn index(&self, place: usize) -> &u16 {
        &self.0[place]
    }
}

impl Permutation {
    /// The one that leaves `size` stickers where they are.
    pub fn identity(size: usize) -> Self {
        Self((0..size as u16).collect())
    }

    /// Whether it leaves every sticker where it is.
    pub fn is_identity(&self) -> bool {
        self.0.iter().copied().eq(0..self.0.len() as u16)
    }

    /// What this makes of `items`.
    pub fn rearranged<T: Copy>(&self, items: &[T]) -> Vec<T> {
        self.0.iter().map(|&source| items[usize::from(source)]).collect()
    }

    /// This, and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(next.rearranged(&self.0))
    }

    /// The one that undoes it.
    pub fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        (0..).zip(&self.0).for_each(|(place, &source)| inverse.0[usize::from(source)] = place);
        inverse
    }

    /// `frame`, then this, then `frame` undone.
    pub fn within(&self, frame: &Self) -> Self {
        Self(frame.restored(&self.rearranged(&frame.0)))
    }

    /// This so many times, or its inverse if `exponent` is negative.
    pub fn power(&self, exponent: i32) -> Self {
        match exponent {
            ..0 => self.power(-exponent).inverse(),
            0 => Self::identity(self.0.len()),
            1 => self.clone(),
            _ if exponent % 2 == 0 => self.then(self).power(exponent / 2),
            _ => self.power(exponent - 1).then(self),
        }
    }

    /// The cycles of two or more places. Each place takes its sticker from the next.
    pub fn cycles(&self) -> Vec<Vec<u16>> {
        let (mut rest, mut cycles) = (self.0.clone(), Vec::new());
        for mut place in 0..rest.len() as u16 {
            let mut cycle = Vec::new();
            while rest[usize::from(place)] != place {
                cycle.push(place);
                place = std::mem::replace(&mut rest[usize::from(place)], place);
            }
            cycles.extend(Some(cycle).filter(|it| !it.is_empty()));
        }
        cycles
    }

    /// The image of `point`, where the permutation is read as a function.
    #[inline(always)]
    pub(crate) fn of(&self, point: u16) -> u16 {
        self.0[usize::from(point)]
    }

    /// What its inverse makes of `items`.
    pub(crate) fn restored(&self, items: &[u16]) -> Vec<u16> {
        let mut restored = vec![0; items.len()];
        self.0.iter().zip(items).for_each(|(&source, &item)| restored[usize::from(source)] = item);
        restored
    }

    /// Makes it `first`, and then what it was.
    #[inline]
    pub(crate) fn prepend(&mut self, first: &Self) {
        self.0.iter_mut().for_each(|source| *source = first.of(*source));
    }

    /// The places that it changes.
    pub(crate) fn support(&self) -> impl Iterator<Item = u16> {
        (0..).zip(&self.0).filter(|(place, source)| place != *source).map(|it| it.0)
    }

    /// Whether it has each number below `size` once, and no other.
    pub(super) fn permutes(&self, size: usize) -> bool {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        sorted.into_iter().map(usize::from).eq(0..size)
    }
}
