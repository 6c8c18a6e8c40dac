//! Random elements of a group, by product replacement (Celler and others, 1995).

use rand::{RngExt, SeedableRng};

use super::Permutation;
use crate::Rng;

/// The same sequence in every run.
pub(crate) struct RandomElements {
    /// They generate the group at all times.
    slots: Vec<Permutation>,
    product: Permutation,
    rng: Rng,
}

impl RandomElements {
    const LEAST_SLOTS: usize = 8;
    /// The steps for each slot before the elements are well mixed.
    pub(crate) const WARMING: usize = 12;

    pub(crate) fn new(generators: &[Permutation], size: usize) -> Self {
        let mut slots = generators.to_vec();
        slots.resize(Self::LEAST_SLOTS.max(slots.len() + 2), Permutation::identity(size));
        let product = Permutation::identity(size);
        let mut random = Self { slots, product, rng: Rng::seed_from_u64(0) };
        for _ in 0..Self::WARMING * random.slots.len() {
            random.draw();
        }
        random
    }

    pub(crate) fn draw(&mut self) -> &Permutation {
        let count = self.slots.len() as u32;
        let first = self.rng.random_range(0..count);
        let second = (first + self.rng.random_range(1..count)) % count;
        let pair = self.slots.get_disjoint_mut([first as usize, second as usize]);
        let [replaced, factor] = pair.expect("they differ");
        replaced.prepend(factor);
        self.product.prepend(replaced);
        &self.product
    }
}
