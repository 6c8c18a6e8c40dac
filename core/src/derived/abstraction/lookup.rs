//! The estimate from the databases of a partition.

use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Pieces, Properties, Puzzle, State, Symmetry,
    derived::{
        database::{Locations, Pattern, UNREACHABLE},
        tables::{Table, walk},
    },
    simd::vectorized,
};

/// A table whose last byte is the logarithm of its unit.
pub(super) struct Database {
    pub(super) pattern: Pattern,
    pub(super) table: Table,
}

impl Database {
    #[inline(always)]
    fn shift(&self) -> u8 {
        self.table[self.pattern.entries]
    }

    #[inline(always)]
    fn get(&self, at: &Locations) -> Cost {
        match self.table[self.pattern.entry(at)] {
            UNREACHABLE => INFINITE,
            entry => Cost::from(entry) << self.shift(),
        }
    }
}

pub(super) struct Lookups {
    databases: Vec<Database>,
    /// The symmetries whose images are looked up, beside the state itself.
    views: Vec<usize>,
    guarantee: Guarantee,
}

impl Lookups {
    /// Each further view costs as much as the first, and gains less.
    const MAX_VIEWS: usize = 4;
    const MAX_TRIED: usize = 64;
    const SAMPLE: usize = 128;

    pub(super) fn new<P: Puzzle>(puzzle: &P, databases: Vec<Database>) -> Self {
        // The least over the contexts, or a rounded value, can fall by more than a move costs.
        let is_exact = puzzle.pieces().is_some_and(|rules| rules.contexts() == 1)
            && databases.iter().all(|database| database.shift() == 0);
        let guarantee = if is_exact { Guarantee::Consistent } else { Guarantee::Admissible };
        let mut lookups = Self { databases, views: Vec::new(), guarantee };
        if let Some((rules, symmetry)) = puzzle.pieces().zip(puzzle.symmetry())
            && !rules.keep_their_names()
        {
            lookups.choose_views(rules, symmetry, &walk(puzzle, Self::SAMPLE));
        }
        lookups
    }

    /// Takes the views that raise the estimates of `sample` most. One that only exchanges the
    /// groups raises none.
    fn choose_views<S: State>(
        &mut self,
        rules: &impl Pieces<S>,
        symmetry: &impl Symmetry<S>,
        sample: &[S],
    ) {
        let mut at = Locations::new();
        let mut values_of = |view| -> Vec<Cost> {
            sample
                .iter()
                .map(|it| self.of_view(rules, &symmetry.image(it, view), &mut at))
                .collect()
        };
        let values: Vec<_> =
            (0..symmetry.count().min(Self::MAX_TRIED)).map(&mut values_of).collect();
        let mut best = values_of(0);
        for _ in 1..Self::MAX_VIEWS {
            let gain = |own: &Vec<Cost>| {
                own.iter().zip(&best).map(|(own, &best)| u128::from(own.saturating_sub(best))).sum()
            };
            let Some((1u128.., view)) = values.iter().map(gain).zip(0..).max() else { return };
            best.iter_mut().zip(&values[view]).for_each(|(best, &own)| *best = own.max(*best));
            self.views.push(view);
        }
    }

    #[inline(always)]
    fn of_view<S>(&self, rules: &impl Pieces<S>, state: &S, at: &mut Locations) -> Cost {
        let (at, mut total) = (at.read(rules, state), 0);
        for database in &self.databases {
            total = match (rules.move_one_at_a_time(), database.get(at)) {
                (_, INFINITE) => return INFINITE,
                (true, value) => value.saturating_add(total).min(INFINITE - 1),
                (false, value) => value.max(total),
            };
        }
        total
    }
}

impl<P: Puzzle> Heuristic<P> for Lookups {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(puzzle, &[state], &mut estimate);
        estimate[0]
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        let Some(rules) = puzzle.pieces() else { return };
        vectorized(
            #[inline(always)]
            || {
                let mut at = Locations::new();
                for (state, estimate) in states.iter().zip(estimates) {
                    *estimate = self.of_view(rules, *state, &mut at);
                    let Some(symmetry) = puzzle.symmetry() else { continue };
                    for &view in &self.views {
                        let image = symmetry.image(state, view);
                        *estimate = self.of_view(rules, &image, &mut at).max(*estimate);
                    }
                }
            },
        );
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batches_preferred(true)
    }
}
