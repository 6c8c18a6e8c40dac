//! For each proposition, those that every relaxed plan makes true before it (Zhu and Givan, 2003).

use std::collections::VecDeque;

use statewalk_core::Stop;

use crate::{Facts, budget::Budget, heuristics::Relaxation};

/// Only the propositions of one relaxed plan can be in all of them, so a label is a set of those.
pub(super) struct Labels {
    candidates: Vec<u32>,
    /// The place of each proposition among the candidates.
    places: Vec<Option<u32>>,
    words: usize,
    bits: Vec<u64>,
    is_reached: Vec<bool>,
}

impl Labels {
    /// With more, only the candidates nearest to the goal are kept.
    const MOST_WORDS: usize = 1 << 23;

    /// The `candidates` are in the order of their distance from the goal.
    pub(super) fn new(
        graph: &Relaxation,
        start: &Facts,
        candidates: &[u32],
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let count = graph.literals.len();
        let words = candidates.len().div_ceil(64).min(Self::MOST_WORDS.div_ceil(count));
        let candidates = candidates[..candidates.len().min(64 * words)].to_vec();
        let mut places = vec![None; count];
        candidates.iter().zip(0..).for_each(|(&it, place)| places[it as usize] = Some(place));
        budget.claim(8 * words * count)?;
        let (bits, is_reached) = (vec![!0; words * count], vec![false; count]);
        let mut labels = Self { candidates, places, words, bits, is_reached };
        labels.propagate(graph, start, budget).map(|()| labels)
    }

    fn propagate(
        &mut self,
        graph: &Relaxation,
        start: &Facts,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut missing = Vec::from_iter(graph.members.iter().map(<[u32]>::len));
        let (mut waiting, mut is_waiting) = (VecDeque::new(), vec![false; missing.len()]);
        let (mut needed, mut changed) = (vec![0; self.words], Vec::new());
        graph.each_true(start, |it| {
            changed.extend(self.narrow(it, &needed).map(|is_new| (it, is_new)))
        });
        loop {
            for (proposition, is_new) in changed.drain(..) {
                budget.work(graph.users[proposition].len())?;
                for &user in &graph.users[proposition] {
                    missing[user as usize] -= usize::from(is_new);
                    if missing[user as usize] == 0
                        && !std::mem::replace(&mut is_waiting[user as usize], true)
                    {
                        waiting.push_back(user);
                    }
                }
            }
            let Some(conjunction) = waiting.pop_front() else { return Ok(()) };
            is_waiting[conjunction as usize] = false;
            budget.work(self.words * (1 + graph.edges[conjunction].len()))?;
            needed.fill(0);
            for &member in &graph.members[conjunction] {
                needed.iter_mut().zip(self.label(member)).for_each(|(all, word)| *all |= word);
            }
            for edge in &graph.edges[conjunction] {
                changed
                    .extend(self.narrow(edge.target, &needed).map(|is_new| (edge.target, is_new)));
            }
        }
    }

    fn label(&self, proposition: u32) -> &[u64] {
        &self.bits[proposition as usize * self.words..][..self.words]
    }

    /// Records a way to `proposition` that passes only through `needed`. If that is news, it tells
    /// whether the way is the first.
    fn narrow(&mut self, proposition: u32, needed: &[u64]) -> Option<bool> {
        let label = &mut self.bits[proposition as usize * self.words..][..self.words];
        // A proposition is not in its own label until the end of this, so that it is no change.
        let own = self.places[proposition as usize].map(|it| (it as usize / 64, 1 << (it % 64)));
        own.into_iter().for_each(|(word, bit)| label[word] &= !bit);
        let mut lost = 0;
        for (word, needed) in label.iter_mut().zip(needed) {
            lost |= *word & !needed;
            *word &= needed;
        }
        own.into_iter().for_each(|(word, bit)| label[word] |= bit);
        let is_new = !std::mem::replace(&mut self.is_reached[proposition as usize], true);
        (is_new || lost != 0).then_some(is_new)
    }

    /// Whether `later` can be reached only through `earlier`, or not at all.
    pub(super) fn needs(&self, later: u32, earlier: u32) -> bool {
        let has = |place: u32| self.label(later)[place as usize / 64] >> (place % 64) & 1 == 1;
        later == earlier
            || !self.is_reached[later as usize]
            || self.places[earlier as usize].is_some_and(has)
    }

    /// The propositions that `later` needs.
    pub(super) fn needed_by(&self, later: u32) -> impl Iterator<Item = u32> {
        self.candidates.iter().copied().filter(move |&it| self.needs(later, it))
    }
}
