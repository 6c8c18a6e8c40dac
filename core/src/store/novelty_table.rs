//! How new a state's facts are (Lipovetzky and Geffner, 2012).

use super::StateSet;
use crate::{Lease, Monitor, Rating, Stop};

/// The facts and the pairs of facts that have been seen with each rating.
pub(crate) struct NoveltyTable<'a> {
    has_pairs: bool,
    ratings: StateSet<'a, Rating>,
    /// It numbers the facts from 0, so that sets of them are a few words of bits.
    facts: StateSet<'a, u64>,
    /// For a rating, a fact and the place of a word: the facts in that word that were seen with it.
    /// Without pairs, a key is a rating and the place of a word among the facts as they are given.
    keys: StateSet<'a, [u32; 3]>,
    partners: Vec<u64>,
    /// The numbers of the facts in hand, and their words with their places.
    numbers: Vec<u32>,
    words: Vec<(u32, u64)>,
    lease: Lease,
}

impl<'a> NoveltyTable<'a> {
    pub(crate) fn new(monitor: &'a Monitor<'a>, has_pairs: bool) -> Self {
        Self {
            has_pairs,
            ratings: StateSet::new(monitor),
            facts: StateSet::new(monitor),
            keys: StateSet::new(monitor),
            partners: Vec::new(),
            numbers: Vec::new(),
            words: Vec::new(),
            lease: monitor.lease(),
        }
    }

    /// Records a state, and gives its novelty: 1 for a new rating or fact, 2 for a new pair, and else 3.
    pub(crate) fn record(&mut self, rating: Rating, facts: &[u64]) -> Result<u8, Stop> {
        let (rating, is_new) = self.ratings.insert(rating)?;
        let novelty = match self.has_pairs {
            true => self.record_pairs(rating, facts)?,
            false => self.record_singly(rating, facts)?,
        };
        Ok(if is_new { 1 } else { novelty })
    }

    /// Facts that lie close together share a word, and so a lookup.
    fn record_singly(&mut self, rating: u32, facts: &[u64]) -> Result<u8, Stop> {
        let mut novelty = 3;
        for group in facts.chunk_by(|one, other| one / 64 == other / 64) {
            let word = group.iter().fold(0, |word, fact| word | 1 << (fact % 64));
            let place = group[0] / 64;
            let (key, is_new) = self.keys.insert([rating, (place >> 32) as u32, place as u32])?;
            if is_new {
                self.lease.push(&mut self.partners, 0)?;
            }
            let seen = &mut self.partners[key as usize];
            if word & !*seen != 0 {
                novelty = 1;
            }
            *seen |= word;
        }
        Ok(novelty)
    }

    fn record_pairs(&mut self, rating: u32, facts: &[u64]) -> Result<u8, Stop> {
        let mut novelty = 3;
        self.numbers.clear();
        for &fact in facts {
            self.numbers.push(self.facts.insert(fact)?.0);
        }
        self.numbers.sort_unstable();
        self.words.clear();
        for group in self.numbers.chunk_by(|one, other| one / 64 == other / 64) {
            self.words
                .push((group[0] / 64, group.iter().fold(0, |word, fact| word | 1 << (fact % 64))));
        }
        for &fact in &self.numbers {
            // A pair is kept with its lower fact.
            let own = self.words.partition_point(|&(place, _)| place < fact / 64);
            for &(place, word) in &self.words[own..] {
                let (key, is_new) = self.keys.insert([rating, fact, place])?;
                if is_new {
                    self.lease.push(&mut self.partners, 0)?;
                }
                let seen = &mut self.partners[key as usize];
                if is_new && place == fact / 64 {
                    novelty = 1;
                } else if word & !*seen != 0 {
                    novelty = novelty.min(2);
                }
                *seen |= word;
            }
        }
        Ok(novelty)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::{Rng, Solver};

    #[test]
    fn novelty_is_the_size_of_the_smallest_new_set_of_facts() {
        let (solver, mut rng) = (Solver::new(), Rng::seed_from_u64(1));
        let monitor = Monitor::new(&solver);
        let (mut table, mut seen, mut counts) =
            (NoveltyTable::new(&monitor, true), HashSet::new(), [0; 4]);
        let mut singly = NoveltyTable::new(&monitor, false);
        for _ in 0..20_000 {
            let rating = [rng.random_range(0..2); _];
            let facts = [(); 4].map(|()| rng.random_range(0..150u64) << 40);
            let mut expected = 3;
            for (one, other) in facts.iter().flat_map(|&one| facts.map(|other| (one, other))) {
                if seen.insert((rating, one, other)) {
                    expected = expected.min(if one == other { 1 } else { 2 });
                }
            }
            assert_eq!(table.record(rating, &facts), Ok(expected));
            assert_eq!(singly.record(rating, &facts), Ok(if expected == 1 { 1 } else { 3 }));
            counts[usize::from(expected)] += 1;
        }
        assert!(counts[1..].iter().all(|&count| count > 50), "{counts:?}");
    }
}
