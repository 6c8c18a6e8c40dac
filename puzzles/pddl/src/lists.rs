//! Many short lists in one vector.

use std::{
    cmp::Ordering,
    ops::{Index, Range},
};

/// Lists that are numbered from 0, in the order in which they were pushed.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins, and where the last one ends.
    bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    /// Adds a list, and gives its number.
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) -> u32 {
        self.items.extend(list);
        self.bounds.push(self.items.len().try_into().expect("grounding stops at fewer items"));
        self.len() - 1
    }

    pub(crate) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|number| &self[number])
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.bounds)
    }

    #[inline(always)]
    fn range(&self, number: u32) -> Range<usize> {
        let bounds = &self.bounds[number as usize..][..2];
        bounds[0] as usize..bounds[1] as usize
    }
}

impl<T: Copy + Default> Lists<T> {
    /// So many lists, each with the items that `pairs` gives under its number, in their order.
    pub(crate) fn grouped(count: u32, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut bounds = vec![0; count as usize + 1];
        pairs.clone().for_each(|(number, _)| bounds[number as usize + 1] += 1);
        (1..bounds.len()).for_each(|number| bounds[number] += bounds[number - 1]);
        let (mut items, mut ends) =
            (vec![T::default(); bounds[count as usize] as usize], bounds.clone());
        pairs.for_each(|(number, item)| {
            items[ends[number as usize] as usize] = item;
            ends[number as usize] += 1;
        });
        Self { items, bounds }
    }
}

impl Lists<u32> {
    /// The number of `list` among some lists that are in order.
    pub(crate) fn find_among(&self, mut numbers: Range<u32>, list: &[u32]) -> Option<u32> {
        while !numbers.is_empty() {
            let middle = numbers.start.midpoint(numbers.end - 1);
            match self[middle].cmp(list) {
                Ordering::Less => numbers.start = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => numbers.end = middle,
            }
        }
        None
    }

    /// For each number below `count`, the lists that have it.
    pub(crate) fn inverted(&self, count: u32) -> Self {
        let pairs =
            self.iter().zip(0..).flat_map(|(list, at)| list.iter().map(move |&it| (it, at)));
        Self::grouped(count, pairs)
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, number: u32) -> &[T] {
        &self.items[self.range(number)]
    }
}
