//! Stabiliser chains, by the randomised Schreier-Sims algorithm (Seress, 2003).
//!
//! Here a permutation is a function, and `a.then(b)` takes `x` to `a(b(x))`.

use super::{Allowance, Permutation, RandomElements, logarithm::ln};

/// A chain of subgroups, of which each fixes the base points of the levels before it. Each element
/// is a product of one entry from each level, in the order of the levels.
pub(crate) struct StabiliserChain {
    pub(crate) levels: Vec<Level>,
    /// The order in which points become base points.
    order: Vec<u16>,
    /// The strong generators, each after the place in `order` of the first point that it moves.
    strong: Vec<(usize, Permutation)>,
}

pub(crate) struct Level {
    pub(crate) base: u16,
    /// The place of `base` in the order of points.
    rank: usize,
    /// Where each entry takes the base point. The identity is the first.
    pub(crate) points: Vec<u16>,
    /// The inverse of each entry.
    pub(crate) undoings: Vec<Permutation>,
    /// For each point, the number of its entry, counted from 1.
    entries: Vec<u16>,
}

impl Level {
    /// The entry that takes the base point to `point`.
    #[inline]
    pub(crate) fn entry_to(&self, point: u16) -> Option<usize> {
        usize::from(self.entries[usize::from(point)]).checked_sub(1)
    }

    /// Puts the entries that are now at `places` in that order.
    pub(crate) fn reorder(&mut self, places: &Permutation) {
        let (points, mut undoings) =
            (std::mem::take(&mut self.points), std::mem::take(&mut self.undoings));
        for place in places.0.iter().copied().map(usize::from) {
            self.add(points[place], Permutation(std::mem::take(&mut undoings[place].0)));
        }
    }

    fn add(&mut self, point: u16, undoing: Permutation) {
        self.points.push(point);
        self.undoings.push(undoing);
        self.entries[usize::from(point)] = self.points.len() as u16;
    }
}

impl StabiliserChain {
    /// If a part of the group were missing, each random element would show that with a chance of at
    /// least a half.
    const QUIET_DRAWS: usize = 40;

    /// The chain of the group of `generators`. It is whole with all but certainty, which
    /// [`is_whole`](Self::is_whole) turns into a proof.
    pub(crate) fn new<'a, A: Allowance>(
        generators: impl Iterator<Item = &'a Permutation>,
        order: Vec<u16>,
        allowance: &mut A,
    ) -> Result<Self, A::End> {
        let mut chain = Self { levels: Vec::new(), order, strong: Vec::new() };
        let mut needed = Vec::new();
        for generator in generators {
            if chain.include(generator.clone(), allowance)? {
                needed.push(generator.clone());
            }
        }
        allowance.spend(2 * RandomElements::WARMING * (needed.len() + 8) * chain.size())?;
        let (mut random, mut quiet_draws) = (RandomElements::new(&needed, chain.size()), 0);
        while quiet_draws < Self::QUIET_DRAWS {
            let is_new = chain.include(random.draw().clone(), allowance)?;
            quiet_draws = if is_new { 0 } else { quiet_draws + 1 };
        }
        Ok(chain)
    }

    pub(crate) fn size(&self) -> usize {
        self.order.len()
    }

    /// The logarithm of the number of elements.
    pub(crate) fn ln_order(&self) -> f64 {
        self.levels.iter().map(|level| ln(level.points.len() as f64)).sum()
    }

    pub(crate) fn contains(&self, element: &Permutation) -> bool {
        self.sift(&mut element.clone(), &mut 0).is_none()
    }

    /// Generators of the subgroup of each level from the last to the first, each without those that
    /// came before.
    pub(super) fn generators_upward(&self) -> impl Iterator<Item = Vec<&Permutation>> {
        let own = |level: &Level| {
            self.strong.iter().filter(|it| it.0 == level.rank).map(|it| &it.1).collect()
        };
        self.levels.iter().rev().map(own)
    }

    /// Whether every element of the group is a product of entries, by Schreier's lemma.
    pub(crate) fn is_whole<A: Allowance>(&self, allowance: &mut A) -> Result<bool, A::End> {
        for level in &self.levels {
            for (_, generator) in self.strong.iter().filter(|it| it.0 >= level.rank) {
                for undoing in &level.undoings {
                    let (mut product, mut work) = (Permutation(undoing.restored(&generator.0)), 0);
                    if self.sift(&mut product, &mut work).is_some() {
                        return Ok(false);
                    }
                    allowance.spend(work)?;
                }
            }
        }
        Ok(true)
    }

    /// Divides `element` by entries. Unless that leaves the identity, it gives the rank of the first
    /// point that the rest moves.
    fn sift(&self, element: &mut Permutation, work: &mut usize) -> Option<usize> {
        let mut levels = self.levels.iter().peekable();
        *work += 3 * self.size();
        for (rank, &point) in self.order.iter().enumerate() {
            let level = levels.next_if(|level| level.rank == rank);
            let image = element.of(point);
            if image == point {
                continue;
            }
            let undoing = level.and_then(|level| Some(&level.undoings[level.entry_to(image)?]));
            let Some(undoing) = undoing else { return Some(rank) };
            element.prepend(undoing);
            *work += self.size();
        }
        None
    }

    /// Makes `element` a product of entries. Tells whether it was not one already.
    fn include<A: Allowance>(
        &mut self,
        mut element: Permutation,
        allowance: &mut A,
    ) -> Result<bool, A::End> {
        let (size, mut work) = (self.size(), 0);
        let stuck = self.sift(&mut element, &mut work);
        allowance.spend(work)?;
        let Some(rank) = stuck else { return Ok(false) };

        let bytes = size * size_of::<u16>();
        let place = self.levels.partition_point(|level| level.rank < rank);
        if self.levels.get(place).is_none_or(|level| level.rank != rank) {
            // The third list is that of the level's orbits, in a `Target`.
            allowance.keep(3 * bytes)?;
            let (base, entries) = (self.order[rank], vec![0; size]);
            let mut level = Level { base, rank, points: Vec::new(), undoings: Vec::new(), entries };
            level.add(base, Permutation::identity(size));
            self.levels.insert(place, level);
        }
        allowance.keep(bytes)?;
        self.strong.push((rank, element));

        for level in &mut self.levels[..=place] {
            let (known, mut entry) = (level.points.len(), 0);
            while entry < level.points.len() {
                // The known points are closed under the earlier generators.
                let first = if entry < known { self.strong.len() - 1 } else { 0 };
                for (rank, generator) in &self.strong[first..] {
                    let image = generator.of(level.points[entry]);
                    if *rank >= level.rank && level.entry_to(image).is_none() {
                        allowance.keep(bytes + 48)?;
                        allowance.spend(size + 64)?;
                        let undoing = generator.restored(&level.undoings[entry].0);
                        level.add(image, Permutation(undoing));
                    }
                }
                entry += 1;
            }
            allowance.spend(known + (entry - known) * self.strong.len())?;
        }
        Ok(true)
    }
}
