//! Values in the order of their keys.

use std::collections::BTreeMap;

/// A `BTreeMap<u64, T>` whose tree is compiled once, and not for the states of every puzzle.
pub(crate) struct Buckets<T> {
    places: Places,
    values: Vec<Option<T>>,
}

#[derive(Default)]
struct Places {
    by_key: BTreeMap<u64, usize>,
    free: Vec<usize>,
}

impl Places {
    #[inline(never)]
    fn of(&mut self, key: u64) -> usize {
        let count = self.by_key.len();
        *self.by_key.entry(key).or_insert_with(|| self.free.pop().unwrap_or(count))
    }

    #[inline(never)]
    fn pop_first(&mut self) -> Option<(u64, usize)> {
        self.by_key.pop_first().inspect(|&(_, place)| self.free.push(place))
    }
}

impl<T> Buckets<T> {
    pub(crate) fn new() -> Self {
        Self { places: Places::default(), values: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.by_key.is_empty()
    }

    /// The value under `key`, which `make` gives if there is none.
    #[inline]
    pub(crate) fn at(&mut self, key: u64, make: impl FnOnce() -> T) -> &mut T {
        let place = self.places.of(key);
        if place == self.values.len() {
            self.values.push(None);
        }
        self.values[place].get_or_insert_with(make)
    }

    pub(crate) fn pop_first(&mut self) -> Option<(u64, T)> {
        let (key, place) = self.places.pop_first()?;
        Some((key, self.values[place].take()?))
    }

    /// In no order.
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.values.iter().flatten()
    }
}
