//! Disjoint sets of points, for orbits.

use super::Permutation;

/// Each set is named by its least point.
pub(crate) struct Partition {
    parents: Vec<u16>,
}

impl Partition {
    pub(crate) fn new(size: usize) -> Self {
        Self { parents: (0..size as u16).collect() }
    }

    /// The orbits of the group of `generators`.
    pub(crate) fn orbits<'a>(
        size: usize,
        generators: impl IntoIterator<Item = &'a Permutation>,
    ) -> Self {
        let mut orbits = Self::new(size);
        generators.into_iter().for_each(|generator| orbits.join_orbits(generator));
        orbits
    }

    pub(crate) fn label(&mut self, mut point: u16) -> u16 {
        loop {
            let parent = self.parents[usize::from(point)];
            if parent == point {
                return point;
            }
            self.parents[usize::from(point)] = self.parents[usize::from(parent)];
            point = parent;
        }
    }

    pub(crate) fn labels(&mut self) -> Vec<u16> {
        (0..self.parents.len() as u16).map(|point| self.label(point)).collect()
    }

    /// The points of each set, in the order of their labels.
    pub(crate) fn sets(&mut self) -> Vec<Vec<u16>> {
        let mut sets = vec![Vec::new(); self.parents.len()];
        (0..).zip(self.labels()).for_each(|(point, label)| sets[usize::from(label)].push(point));
        sets.retain(|set| !set.is_empty());
        sets
    }

    pub(crate) fn are_joined(&mut self, first: u16, second: u16) -> bool {
        self.label(first) == self.label(second)
    }

    pub(crate) fn join(&mut self, first: u16, second: u16) {
        let (first, second) = (self.label(first), self.label(second));
        self.parents[usize::from(first.max(second))] = first.min(second);
    }

    pub(crate) fn join_orbits(&mut self, generator: &Permutation) {
        generator.support().for_each(|point| self.join(point, generator.of(point)));
    }
}

/// The pairs that `generators` take `first` and `second` to, if the place of the first always tells that
/// of the second, as for two stickers of one piece.
pub(crate) fn partners(
    first: u16,
    second: u16,
    generators: &[Permutation],
) -> Option<Vec<[u16; 2]>> {
    let (mut pairs, mut next) = (vec![[first, second]], 0);
    let mut partners = vec![None; generators[0].0.len()];
    partners[usize::from(first)] = Some(second);
    while let Some(&pair) = pairs.get(next) {
        for generator in generators {
            let [own, other] = pair.map(|place| generator.of(place));
            match partners[usize::from(own)].replace(other) {
                None => pairs.push([own, other]),
                Some(known) if known != other => return None,
                Some(_) => {}
            }
        }
        next += 1;
    }
    Some(pairs)
}
