//! Minkwitz's table: an entry of the chain gives way whenever a shorter word for its place turns up.

use rand::{RngExt, SeedableRng};

use super::{
    base::block_order,
    program::{Element, Program, Word},
    seeds,
};
use crate::{
    Lease, Rng, Stop,
    engines::groups::{Metered, Move},
    group::{Allowance, MoveGroup, Permutation, StabiliserChain, Target, order_by_class},
};

pub(in crate::engines::groups) struct WordTable {
    /// Each level has its entries in the order of their lengths.
    pub(in crate::engines::groups) chain: StabiliserChain,
    pub(in crate::engines::groups) target: Target,
    /// For each level and entry.
    words: Vec<Vec<Word>>,
    program: Program,
    _memory: Lease,
}

impl WordTable {
    /// The table for the group of `letters`, unless its words grow beyond all use.
    pub(in crate::engines::groups) fn new(
        group: &MoveGroup,
        letters: Vec<Move>,
        work: &mut Metered,
    ) -> Result<Option<Self>, Stop> {
        let (draft, memory) = work.leasing(|work| {
            work.keep(letters.len() * group.size() * size_of::<u16>())?;
            let order = order_by_class(&group.goal, block_order(&letters, group.size(), work)?);
            let chain = StabiliserChain::new(letters.iter().map(|it| &it.effect), order, work)?;
            let mut draft = Draft::new(chain, Program::new(letters));
            draft.fill(work)?;
            Ok(draft)
        })?;
        let Draft { mut chain, mut words, program, missing: 0, .. } = draft else {
            return Ok(None);
        };
        for (level, words) in chain.levels.iter_mut().zip(&mut words) {
            let mut places = Permutation::identity(words.len());
            places.0.sort_by_key(|&entry| words[usize::from(entry)].length);
            level.reorder(&places);
            *words = places.rearranged(words);
        }
        let target = Target::new(&chain, &group.goal);
        Ok(Some(Self { chain, target, words, program, _memory: memory }))
    }

    /// The number of actions in these entries, each after its level.
    pub(in crate::engines::groups) fn length_of(&self, choices: &[(usize, usize)]) -> u64 {
        choices.iter().map(|&(level, entry)| self.words[level][entry].length).sum()
    }

    /// Appends the actions of an entry.
    pub(in crate::engines::groups) fn spell(
        &self,
        group: &MoveGroup,
        (level, entry): (usize, usize),
        actions: &mut Vec<u16>,
    ) {
        self.program.spell(group, self.words[level][entry], actions);
    }
}

/// A table in the making. An entry whose word is missing has an element from Schreier-Sims.
pub(super) struct Draft {
    pub(super) chain: StabiliserChain,
    pub(super) words: Vec<Vec<Word>>,
    pub(super) program: Program,
    pub(super) rng: Rng,
    missing: usize,
    /// Longer words are dropped, so that a place is not filled before a short word has had its chance.
    limit: u64,
}

impl Draft {
    /// Beyond this length, no solution could be written down.
    const LAST_LIMIT: u64 = 1 << 26;
    const FIRST_LIMIT: u64 = 8;
    /// The rounds that shorten a table after it is full.
    const FURTHER_ROUNDS: usize = 3;

    fn new(chain: StabiliserChain, mut program: Program) -> Self {
        let empty = program.product([]);
        let mut words = Vec::new();
        for level in &chain.levels {
            let missing = std::iter::repeat_n(Word::MISSING, level.points.len() - 1);
            words.push(Vec::from_iter([empty].into_iter().chain(missing)));
        }
        let missing = words.iter().map(|words| words.len() - 1).sum();
        Self {
            chain,
            words,
            program,
            rng: Rng::seed_from_u64(0),
            missing,
            limit: Self::FIRST_LIMIT,
        }
    }

    pub(super) fn entries(&self) -> usize {
        self.words.iter().map(Vec::len).sum()
    }

    fn fill(&mut self, work: &mut Metered) -> Result<(), Stop> {
        if self.missing == 0 {
            return Ok(());
        }
        let round = ((self.entries() * self.chain.size()) as u64 * 32).min(40_000_000);
        for number in 0..self.program.letters.len() {
            let (effect, word) =
                (&self.program.letters[number].effect, self.program.letter(number));
            work.spend(self.offer(effect.clone(), vec![word], 0))?;
        }
        self.improve(round, work)?;
        for seed in seeds::find(self, 6 * round, work)? {
            seeds::offer_conjugates(self, &seed, work)?;
        }
        let (mut claimed, mut further_rounds) = (0, Self::FURTHER_ROUNDS);
        while further_rounds > 0 && self.limit < Self::LAST_LIMIT {
            let before = self.missing;
            self.improve(round, work)?;
            work.keep(self.program.bytes() - claimed)?;
            claimed = self.program.bytes();
            if self.missing == 0 {
                further_rounds -= 1;
                self.limit = self.words.iter().flatten().map(|it| it.length).max().unwrap_or(0);
                self.limit = self.limit.min(Self::LAST_LIMIT - 1);
            } else if 2 * self.missing > before {
                self.limit += self.limit / 2;
            }
        }
        Ok(())
    }

    /// Offers new words until so much work is done.
    fn improve(&mut self, amount: u64, work: &mut Metered) -> Result<(), Stop> {
        let end = work.done + amount;
        while work.done < end {
            let level = self.below(self.words.len());
            work.spend(self.extend_orbit(level))?;
            let done = match self.below(4) {
                0 => self.offer_random_word(),
                1 => self.offer_conjugate(level),
                _ => self.offer_product(level),
            };
            work.spend(done + 64)?;
        }
        Ok(())
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    /// The shorter of two random entries of `level`, other than the identity.
    fn short_entry(&mut self, level: usize) -> (usize, Word) {
        let [first, second] = [(); 2].map(|()| 1 + self.below(self.words[level].len() - 1));
        let words = &self.words[level];
        let entry = if words[first].length <= words[second].length { first } else { second };
        (entry, words[entry])
    }

    /// Takes each point of a level's orbit one step further, by one element of its subgroup.
    fn extend_orbit(&mut self, number: usize) -> usize {
        let deeper = number + self.below(self.words.len() - number);
        let (step, step_word) = self.short_entry(deeper);
        if step_word.is_missing() {
            return 32;
        }
        let mut work = 4 * self.words[number].len();
        let step = self.chain.levels[deeper].undoings[step].clone();
        for entry in 0..self.words[number].len() {
            let (level, word) = (&self.chain.levels[number], self.words[number][entry]);
            let length = word.length.saturating_add(step_word.length);
            let reached = level.entry_to(step.of(level.points[entry]));
            if length <= self.limit
                && reached.is_some_and(|it| length < self.words[number][it].length)
            {
                let product = Permutation(level.undoings[entry].restored(&step.0));
                work += self.offer(product, vec![word, step_word.inverse()], number);
            }
        }
        work
    }

    /// A word of `count` random letters.
    pub(super) fn random_word(&mut self, count: usize) -> (Permutation, Vec<Word>) {
        let (mut effect, mut parts) = (Permutation::identity(self.chain.size()), Vec::new());
        for _ in 0..count {
            let letter = self.below(self.program.letters.len());
            effect.prepend(&self.program.letters[letter].effect);
            parts.push(self.program.letter(letter));
        }
        (effect, parts)
    }

    fn offer_random_word(&mut self) -> usize {
        let count = 2 + self.below(7);
        let (effect, parts) = self.random_word(count);
        count * self.chain.size() + self.offer(effect, parts, 0)
    }

    fn offer_conjugate(&mut self, level: usize) -> usize {
        let (entry, word) = self.short_entry(level);
        if word.length >= self.limit {
            return 0;
        }
        let letter = self.below(self.program.letters.len());
        let (frame, frame_word) =
            (&self.program.letters[letter].effect, self.program.letter(letter));
        let effect = self.chain.levels[level].undoings[entry].within(frame);
        let parts = vec![frame_word.inverse(), word.inverse(), frame_word];
        2 * self.chain.size() + self.offer(effect, parts, 0)
    }

    /// The product of an entry of `level` and one of its subgroup, as in Schreier's lemma.
    fn offer_product(&mut self, level: usize) -> usize {
        let is_own = self.rng.random();
        let deeper = if is_own { level } else { level + self.below(self.words.len() - level) };
        let ((first, first_word), (second, second_word)) =
            (self.short_entry(deeper), self.short_entry(level));
        if first_word.length.saturating_add(second_word.length) > self.limit {
            return 0;
        }
        let levels = &self.chain.levels;
        let effect = levels[level].undoings[second].restored(&levels[deeper].undoings[first].0);
        let parts = vec![second_word, first_word.inverse()];
        self.chain.size() + self.offer(Permutation(effect), parts, level)
    }

    /// Sifts an element of the subgroup of level `first`. Its word is the product of `parts` from the
    /// last to the first. Gives the work that this took.
    pub(super) fn offer(
        &mut self,
        mut effect: Permutation,
        mut parts: Vec<Word>,
        first: usize,
    ) -> usize {
        let mut length: u64 = parts.iter().map(|part| part.length).sum();
        let mut work = self.words.len();
        for number in first..self.words.len() {
            let level = &self.chain.levels[number];
            let entry = match level.entry_to(effect.of(level.base)) {
                Some(0) => continue,
                Some(entry) => entry,
                None => break,
            };
            let known = self.words[number][entry];
            work += effect.0.len();
            if length < known.length {
                let word = self.program.product(parts.drain(..).rev());
                let undoing = self.enter(number, entry, &Element { effect: effect.clone(), word });
                effect.prepend(&undoing);
                parts.push(word);
                work += 4 * effect.0.len();
            } else {
                effect.prepend(&level.undoings[entry]);
            }
            parts.push(known.inverse());
            length = length.saturating_add(known.length);
            if length > self.limit {
                break;
            }
        }
        work
    }

    /// Makes `element` an entry, and its inverse too if that is shorter. Gives the old undoing.
    fn enter(&mut self, number: usize, entry: usize, element: &Element) -> Permutation {
        let (level, words) = (&mut self.chain.levels[number], &mut self.words[number]);
        let inverse = element.effect.inverse();
        let opposite = level.entry_to(inverse.of(level.base));
        self.missing -= usize::from(words[entry].is_missing());
        words[entry] = element.word;
        let old = std::mem::replace(&mut level.undoings[entry], inverse);
        if let Some(opposite) = opposite.filter(|&it| element.word.length < words[it].length) {
            self.missing -= usize::from(words[opposite].is_missing());
            words[opposite] = element.word.inverse();
            level.undoings[opposite] = element.effect.clone();
        }
        old
    }
}
