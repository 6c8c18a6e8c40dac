//! Membership in a permutation group, by Knuth's form of the Schreier-Sims algorithm (1991).

use crate::permutation::Permutation;

/// A chain of subgroups. Level `k` fixes the places below `k`.
pub(crate) struct Group {
    levels: Vec<Level>,
}

#[derive(Default)]
struct Level {
    generators: Vec<Permutation>,
    /// For each sticker that the level can bring to its place, an element that does and its inverse.
    transversal: Vec<(Permutation, Permutation)>,
    /// Those by their stickers, from 1.
    by_sticker: Vec<u16>,
}

enum Task {
    /// Make this an element of the level.
    Include(usize, Permutation),
    /// See that the level's transversal covers the product of one of its own and a generator.
    Cover { level: usize, coset: usize, generator: usize },
}

#[derive(Default)]
struct Effort {
    /// Stickers moved.
    work: usize,
    /// Lists that have an entry for each sticker.
    kept: usize,
}

impl Group {
    // The chain is found before a search has its clock and its memory, so it must need too little
    // of either to matter.
    /// Some tens of milliseconds, in stickers moved.
    const MAX_WORK: usize = 60_000_000;
    const MAX_BYTES: usize = 4 << 20;

    /// The group that `generators` generate on `size` stickers, unless it is too large to find.
    pub(crate) fn new(size: usize, generators: impl Iterator<Item = Permutation>) -> Option<Self> {
        let mut group = Self { levels: (0..size).map(|_| Level::default()).collect() };
        let mut effort = Effort::default();
        for generator in generators {
            group.include(generator, &mut effort)?;
        }
        Some(group)
    }

    fn include(&mut self, generator: Permutation, effort: &mut Effort) -> Option<()> {
        let (size, mut tasks) = (self.levels.len(), vec![Task::Include(0, generator)]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Include(level, element) if !self.sifts(level, &element, &mut effort.work) => {
                    let own = &mut self.levels[level];
                    if own.transversal.is_empty() {
                        own.by_sticker = vec![0; size];
                        own.add(level, Permutation::identity(size));
                        effort.kept += 3;
                    }
                    let (generator, cosets) = (own.generators.len(), 0..own.transversal.len());
                    tasks.extend(cosets.map(|coset| Task::Cover { level, coset, generator }));
                    own.generators.push(element);
                    effort.kept += 1;
                }
                Task::Include(..) => {}
                Task::Cover { level, coset, generator } => {
                    let own = &mut self.levels[level];
                    let product = own.generators[generator].then(&own.transversal[coset].0);
                    effort.work += 2 * size;
                    if let Some(undoing) = own.undoing(product[level]) {
                        tasks.push(Task::Include(level + 1, undoing.then(&product)));
                        continue;
                    }
                    let (coset, generators) = (own.transversal.len(), 0..own.generators.len());
                    tasks.extend(generators.map(|generator| Task::Cover {
                        level,
                        coset,
                        generator,
                    }));
                    own.add(level, product);
                    effort.kept += 2;
                }
            }
            let bytes = effort.kept * size * size_of::<u16>() + tasks.len() * size_of::<Task>();
            (effort.work < Self::MAX_WORK && bytes < Self::MAX_BYTES).then_some(())?;
        }
        Some(())
    }

    pub(crate) fn contains(&self, element: &Permutation) -> bool {
        self.sifts(0, element, &mut 0)
    }

    fn sifts(&self, first: usize, element: &Permutation, work: &mut usize) -> bool {
        let mut rest = element.clone();
        *work += rest.0.len();
        for (place, level) in self.levels.iter().enumerate().skip(first) {
            if usize::from(rest[place]) != place {
                let Some(undoing) = level.undoing(rest[place]) else { return false };
                rest.0[place..].iter_mut().for_each(|it| *it = undoing[usize::from(*it)]);
                *work += rest.0.len() - place;
            }
        }
        true
    }
}

impl Level {
    fn add(&mut self, place: usize, element: Permutation) {
        self.by_sticker[usize::from(element[place])] = self.transversal.len() as u16 + 1;
        let inverse = element.inverse();
        self.transversal.push((element, inverse));
    }

    fn undoing(&self, sticker: u16) -> Option<&Permutation> {
        let coset = self.by_sticker.get(usize::from(sticker))?.checked_sub(1)?;
        Some(&self.transversal[usize::from(coset)].1)
    }
}
