//! Short words that move few stickers, such as 3-cycles.
//!
//! In a plain table, each level's words are products of the level above, so in a large group their
//! lengths grow exponentially. The conjugates of a seed give short words to all levels at once.

use std::collections::HashSet;

use super::{
    program::{Element, Word},
    table::Draft,
};
use crate::{
    Stop,
    engines::groups::Metered,
    group::{Allowance, Partition, Permutation},
    rules::stable_hash,
};

/// For each orbit, so many candidates are kept, and so many become seeds.
const KEPT: usize = 8;
const SEEDS: usize = 3;
const MOST_ORBITS: usize = 64;

struct Candidate {
    element: Element,
    moved: usize,
    /// A bit for each orbit that it touches.
    orbits: u64,
}

/// The lower the better. Moving fewer stickers is worth a much longer word.
fn score(moved: usize, length: u64) -> u64 {
    (moved as u64).pow(3).saturating_mul(length)
}

struct Pool {
    /// For each sticker, the bit of its orbit.
    bits: Vec<u64>,
    /// For each orbit, the best that touch it. No two of them are alike in what they move.
    best: Vec<Vec<Candidate>>,
}

impl Pool {
    /// Keeps `effect` for each orbit in which it earns a place. `word` is called only then.
    fn consider(&mut self, effect: &Permutation, length: u64, word: &mut dyn FnMut() -> Word) {
        let (moved, orbits) = effect.support().fold((0, 0), |(moved, orbits), point| {
            (moved + 1, orbits | self.bits[usize::from(point)])
        });
        let (own, mut made) = (score(moved, length), None);
        let score_of = |it: &Candidate| score(it.moved, it.element.word.length);
        for orbit in crate::simd::ones(orbits) {
            let best = &mut self.best[orbit];
            let alike = best.iter().position(|it| (it.moved, it.orbits) == (moved, orbits));
            let rival = alike.or((best.len() == KEPT).then_some(KEPT - 1));
            if rival.is_some_and(|rival| score_of(&best[rival]) <= own) {
                continue;
            }
            rival.map(|rival| best.remove(rival));
            let element =
                Element { effect: effect.clone(), word: *made.get_or_insert_with(&mut *word) };
            let place = best.partition_point(|it| score_of(it) <= own);
            best.insert(place, Candidate { element, moved, orbits });
        }
    }
}

/// Breeds seeds by commutators and powers, until so much work is done.
pub(super) fn find(
    draft: &mut Draft,
    amount: u64,
    work: &mut Metered,
) -> Result<Vec<Element>, Stop> {
    let (size, end) = (draft.chain.size(), work.done + amount);
    let mut orbits =
        Partition::orbits(size, draft.program.letters.iter().map(|it| &it.effect)).sets();
    orbits.retain(|orbit| orbit.len() > 1);
    let mut pool = Pool { bits: vec![0; size], best: Vec::new() };
    pool.best.resize_with(orbits.len().min(MOST_ORBITS), Vec::new);
    for (number, orbit) in orbits.iter().enumerate() {
        orbit.iter().for_each(|&point| pool.bits[usize::from(point)] = 1 << (number % MOST_ORBITS));
    }
    for number in 0..draft.program.letters.len() {
        let word = draft.program.letter(number);
        pool.consider(&draft.program.letters[number].effect, word.length, &mut || word);
    }

    while work.done < end {
        let (effect, parts) = breed(draft, &pool);
        let length: u64 = parts.iter().map(|part| part.length).sum();
        // A power by the length of a cycle leaves that cycle at rest.
        let mut exponents = Vec::from_iter(effect.cycles().iter().map(Vec::len).chain([1]));
        exponents.sort_unstable();
        exponents.dedup();
        work.spend((16 + 6 * exponents.len()) * size + 500)?;
        for exponent in exponents {
            let power = effect.power(exponent as i32);
            pool.consider(&power, length * exponent as u64, &mut || {
                let once = draft.program.product(parts.iter().copied());
                draft.program.product(std::iter::repeat_n(once, exponent))
            });
        }
    }

    let mut seeds: Vec<Element> = Vec::new();
    for candidate in pool.best.into_iter().flat_map(|best| best.into_iter().take(SEEDS)) {
        if seeds.iter().all(|seed| seed.effect != candidate.element.effect) {
            seeds.push(candidate.element);
        }
    }
    Ok(seeds)
}

/// A random short word, or the commutator of one with a candidate, or of two candidates.
fn breed(draft: &mut Draft, pool: &Pool) -> (Permutation, Vec<Word>) {
    let best = &pool.best[draft.below(pool.best.len())];
    let kind = draft.below(4);
    let count = 1 + draft.below(if kind == 0 { 16 } else { 3 });
    let (frame, mut frame_parts) = draft.random_word(count);
    frame_parts.reverse();
    if kind == 0 {
        return (frame, frame_parts);
    }
    let undone = |parts: &[Word]| Vec::from_iter(parts.iter().rev().map(|part| part.inverse()));
    let first = &best[draft.below(best.len())].element;
    let (second, second_parts) = if kind == 1 {
        (frame, frame_parts)
    } else {
        let letter = draft.below(draft.program.letters.len());
        let other = &best[draft.below(best.len())].element;
        let (effect, word) = match kind {
            2 => (&draft.program.letters[letter].effect, draft.program.letter(letter)),
            _ => (&other.effect, other.word),
        };
        (effect.within(&frame), [&frame_parts[..], &[word], &undone(&frame_parts)].concat())
    };
    let effect = second.within(&first.effect).then(&second.inverse());
    let (word, undoing) = ([first.word], [first.word.inverse()]);
    (effect, [&word[..], &second_parts, &undoing, &undone(&second_parts)].concat())
}

/// A conjugate of the seed, as a node of a breadth-first search over the moves that set it up.
struct Conjugate {
    parent: u32,
    letter: u16,
    length: u64,
}

/// Offers the conjugates of `seed` by the shortest words.
pub(super) fn offer_conjugates(
    draft: &mut Draft,
    seed: &Element,
    work: &mut Metered,
) -> Result<(), Stop> {
    const MOST_MOVED: usize = 40;
    let support = Vec::from_iter(seed.effect.support());
    let (size, moved) = (draft.chain.size(), support.len());
    if moved > MOST_MOVED {
        return Ok(());
    }
    // For each point of the support, the place there of its image.
    let place_of = |point| support.partition_point(|&it| it < seed.effect.of(point));
    let images = Vec::from_iter(support.iter().copied().map(place_of));
    let third = if images[images[0]] == 0 { moved - 1 } else { images[images[0]] };
    let mut level_of = vec![u16::MAX; size];
    (0..).zip(&draft.chain.levels).for_each(|(it, level)| level_of[usize::from(level.base)] = it);
    let last_level = draft.chain.levels.len() as u16;

    let (most, mut lease) = (12 * draft.entries(), work.monitor.lease());
    let letters = setup_letters(draft);
    let mut nodes = vec![Conjugate { parent: 0, letter: 0, length: seed.word.length }];
    // The supports of all nodes, one after another.
    let mut supports = support.clone();
    let mut seen = HashSet::<u64, ahash::RandomState>::default();
    let (mut number, mut next) = (0, vec![0; moved]);
    while number < nodes.len() {
        let own = &supports[number * moved..][..moved];
        let first = (0..moved).min_by_key(|&it| level_of[usize::from(own[it])]).expect("it moves");
        let level = usize::from(level_of[usize::from(own[first])]);
        let entry = draft.chain.levels.get(level).and_then(|it| it.entry_to(own[images[first]]));
        if entry.is_some_and(|entry| nodes[number].length < draft.words[level][entry].length) {
            let mut effect = Permutation::identity(size);
            (0..moved).for_each(|it| effect.0[usize::from(own[it])] = own[images[it]]);
            let word = word_of(draft, &nodes, number, seed.word);
            work.spend(draft.offer(effect, vec![word], level))?;
        }
        work.spend(moved + 16)?;

        for &letter in letters.iter().take(if nodes.len() < most { usize::MAX } else { 0 }) {
            let (frame, own) =
                (&draft.program.letters[letter], &supports[number * moved..][..moved]);
            next.iter_mut().zip(own).for_each(|(image, &point)| *image = frame.effect.of(point));
            if next == own {
                work.spend(2 * moved)?;
                continue;
            }
            // A large orbit has too many conjugates. So later ones must differ in two points, or in
            // how deep in the chain a third one lies.
            let key = if 8 * nodes.len() < most {
                stable_hash(&next)
            } else {
                let depth = last_level - level_of[usize::from(next[third])].min(last_level);
                stable_hash(&(next[0], next[images[0]], (depth + 1).ilog2()))
            };
            work.spend(2 * moved + 24)?;
            if seen.insert(key) {
                let length = nodes[number].length + 2 * frame.actions.len() as u64;
                lease.grow(64 + 4 * moved)?;
                nodes.push(Conjugate { parent: number as u32, letter: letter as u16, length });
                supports.extend_from_slice(&next);
            }
        }
        number += 1;
    }
    Ok(())
}

/// All letters, or where they are many, those that are no higher power of an earlier one.
fn setup_letters(draft: &Draft) -> Vec<usize> {
    const FEW: usize = 64;
    let letters = &draft.program.letters;
    let is_needed = |&number: &usize| {
        let is_in_run = |earlier: usize| {
            earlier < letters.len()
                && letters[earlier].effect.support().eq(letters[number].effect.support())
        };
        // Powers come in a run from the move to its inverse.
        letters.len() <= FEW || !is_in_run(number.wrapping_sub(1)) || !is_in_run(number + 1)
    };
    (0..letters.len()).filter(is_needed).collect()
}

fn word_of(draft: &mut Draft, nodes: &[Conjugate], mut number: usize, seed: Word) -> Word {
    let mut setup = Vec::new();
    while number > 0 {
        setup.push(draft.program.letter(nodes[number].letter.into()));
        number = nodes[number].parent as usize;
    }
    let setup = draft.program.product(setup);
    draft.program.product([setup, seed, setup.inverse()])
}
