//! Best-first width search (Lipovetzky and Geffner, 2017).

use std::{cmp::Reverse, collections::BinaryHeap};

use super::described::{Described, Graph, Reached, describe, search_in_passes};
use crate::{Engine, Heuristic, Lease, Monitor, Puzzle, Rating, Search, Stop, store::StateSet};

engine! {
    /// Best-first width search: prefers a state in which something is true for the first time.
    ///
    /// It needs a puzzle that has features or pieces. A state is novel if it has a fact, or else a pair of
    /// facts, that no earlier state with the same numbers and estimate had. Among equally novel states,
    /// the lowest numbers come first and then the lowest estimate. It stores every state, so in a finite
    /// space it finds a solution or proves that there is none.
    pub struct Novelty("novelty", Ranking) {
        /// The most facts that are looked at together. Pairs tell more states apart, and take time
        /// quadratic in the facts of a state.
        #[range(min = 1, max = 2)]
        width: u8 = 2 => with_width,
        /// Whether it takes the puzzle's macro moves, if there are any.
        macros: bool = true => with_macros,
    }
}

impl Engine for Novelty {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        describe(search, heuristic, &|described| self.run(described))
    }
}

impl Novelty {
    fn run(&self, described: &Described) -> Result<(), Stop> {
        search_in_passes(described, self.macros, &|graph| self.best_first(described.monitor, graph))
    }

    /// Tells whether it has reached a goal.
    fn best_first(&self, monitor: &Monitor, graph: &mut Graph) -> Result<bool, Stop> {
        let (mut table, mut facts) = (NoveltyTable::new(monitor, self.width > 1), Vec::new());
        let (mut meter, mut lease) = (monitor.meter(), monitor.lease());
        let (start, _) = graph.take_up(0)?;
        let Some(rating) = graph.rate(&start, &mut facts)? else { return Ok(false) };
        let mut open = BinaryHeap::from([Reverse((table.record(rating, &facts)?, rating, 0))]);
        while let Some(Reverse((_, _, parent))) = open.pop() {
            meter.expand()?;
            for step in 0..graph.take_up(parent)?.1 {
                meter.generate(1);
                let child = graph.child(step)?;
                if child.is_goal {
                    meter.flush();
                }
                match graph.add(step, &child)? {
                    Reached::New(node) => {
                        if let Some(rating) = graph.rate(&child.state, &mut facts)? {
                            let entry = Reverse((table.record(rating, &facts)?, rating, node));
                            lease.push_on_heap(&mut open, entry)?;
                        }
                    }
                    Reached::Known | Reached::DeadEnd => {}
                    Reached::Goal => return Ok(true),
                }
            }
        }
        Ok(false)
    }
}

/// The facts and the pairs of facts that have been seen with each rating.
struct NoveltyTable<'a> {
    has_pairs: bool,
    ratings: StateSet<'a, Rating>,
    /// It numbers the facts from 0, so that sets of them are a few words of bits.
    facts: StateSet<'a, u64>,
    /// For a rating, a fact and the place of a word: the facts in that word that were seen with it.
    keys: StateSet<'a, [u32; 3]>,
    partners: Vec<u64>,
    /// The numbers of the facts in hand, and their words with their places.
    numbers: Vec<u32>,
    words: Vec<(u32, u64)>,
    lease: Lease,
}

impl<'a> NoveltyTable<'a> {
    fn new(monitor: &'a Monitor<'a>, has_pairs: bool) -> Self {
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
    fn record(&mut self, rating: Rating, facts: &[u64]) -> Result<u8, Stop> {
        let (rating, is_new) = self.ratings.insert(rating)?;
        let mut novelty = if is_new { 1 } else { 3 };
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
            let end = if self.has_pairs { self.words.len() } else { own + 1 };
            for &(place, word) in &self.words[own..end] {
                let (key, is_new) = self.keys.insert([rating, fact, place])?;
                if is_new {
                    self.lease.push(&mut self.partners, 0)?;
                }
                let seen = &mut self.partners[key as usize];
                if is_new && place == fact / 64 {
                    novelty = 1;
                } else if self.has_pairs && word & !*seen != 0 {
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
            counts[usize::from(expected)] += 1;
        }
        assert!(counts[1..].iter().all(|&count| count > 50), "{counts:?}");
    }
}
