//! A pattern's moves, with its interchangeable pieces not told apart.
//!
//! A *sketch* is a set of held places, with the contexts that free moves join, such as one region
//! in which a blank can roam. There are few of them: 250,000 for six tiles on 5×5, each of which
//! stands for 720 states.

use std::collections::HashMap;

use super::{
    Locations, Pattern,
    placements::{self, set_rank, split},
};
use crate::{
    Lease, Monitor, Pieces, Puzzle, Stop,
    rules::{for_each_predecessor, is_undirected},
};

/// The orders of 8 pieces are numbered with 16 bits.
const MAX_PIECES: usize = 8;
const MAX_SHUFFLE_BYTES: usize = 64 << 20;

/// For each piece, counted in the order of the places, its rank in that order after a move.
pub(super) type Reordering = [u8; MAX_PIECES];
const SAME_ORDER: Reordering = [0, 1, 2, 3, 4, 5, 6, 7];

/// A move from the sketch `source`, and the number of its reordering. That of none is 0.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) source: u32,
    pub(super) reordering: u32,
}

/// All sketches of a pattern, numbered by the rank of their held places, and the moves into each.
pub(super) struct Sketches {
    pub(super) pieces: usize,
    /// For each set of held places its first sketch, and then the number of sketches.
    pub(super) first_of_set: Vec<u32>,
    /// The sketch, the order and the entry of each goal.
    pub(super) goals: Vec<(usize, usize, usize)>,
    pub(super) reorderings: Vec<Reordering>,
    step_ranges: Vec<(u32, u32)>,
    steps: Vec<Step>,
    _lease: Lease,
}

impl Sketches {
    /// `None` unless the pieces are interchangeable, and all moves are reversible and cost 1.
    pub(super) fn new<P: Puzzle, K: Pieces<P::State>>(
        puzzle: &P,
        rules: &K,
        pattern: &Pattern,
        monitor: &Monitor,
    ) -> Result<Option<Self>, Stop> {
        let fits = rules.are_interchangeable() && is_undirected(puzzle);
        let orbit = pattern.plain_orbit().filter(|it| fits && it.0.len() <= MAX_PIECES);
        let Some((pieces, _)) = orbit else { return Ok(None) };
        let orders = placements::orders(pieces.len());
        let (sets, contexts) = (pattern.entries / orders, rules.contexts());
        let (mut lease, mut scratch) = (monitor.lease(), monitor.lease());
        let mut at = Locations::new();
        let mut places_in = |state: &P::State| {
            rules.locate(state, &mut at.places);
            let mut places = [0; MAX_PIECES];
            (places.iter_mut().zip(pieces))
                .for_each(|(it, &piece)| *it = at.places[usize::from(piece)]);
            places
        };
        let held = |places: &[u8; MAX_PIECES]| {
            places[..pieces.len()].iter().fold(0u64, |set, it| set | 1 << it)
        };
        let rank_in = |set: u64, place: u8| (set & ((1 << place) - 1)).count_ones() as u8;
        let key = |set: u64, state: &P::State| {
            set_rank(set, pieces.len()) * contexts + rules.context(state)
        };

        // For each set and context: not met, waiting, or the sketch. Sketches are numbered as they
        // are found, and steps name their sources by key, until all are known.
        const NOT_MET: u32 = u32::MAX;
        const WAITING: u32 = u32::MAX - 1;
        if sets.saturating_mul(contexts) >= WAITING as usize {
            return Ok(None);
        }
        let mut sketch_of = scratch.filled(NOT_MET, sets * contexts)?;
        let (mut waiting, mut goals) = (Vec::new(), Vec::new());
        for goal in pattern.goals(puzzle) {
            let places = places_in(&goal);
            let (set, order, _) = split(places[..pieces.len()].iter().copied());
            lease.push(&mut goals, (key(set, &goal), order))?;
            scratch.push(&mut waiting, goal)?;
        }
        let (mut reorderings, mut found, mut steps) = (vec![SAME_ORDER], Vec::new(), Vec::new());
        let mut numbers = HashMap::<Reordering, u32, ahash::RandomState>::default();
        let (mut region, mut exits, mut has_unit_costs) = (Vec::new(), Vec::new(), true);
        while let Some(state) = waiting.pop() {
            let places = places_in(&state);
            let (set, sketch, first_step) = (held(&places), found.len() as u32, steps.len());
            let base = key(set, &state) - rules.context(&state);
            if sketch_of[base + rules.context(&state)] < WAITING {
                continue;
            }
            sketch_of[base + rules.context(&state)] = sketch;
            region.push(state);
            while let Some(state) = region.pop() {
                for_each_predecessor(puzzle, &state, |before, cost| {
                    let moved = places_in(&before);
                    if moved != places || !rules.move_one_at_a_time() {
                        has_unit_costs &= cost == 1;
                        exits.push((before, moved));
                    } else if std::mem::replace(
                        &mut sketch_of[base + rules.context(&before)],
                        sketch,
                    ) != sketch
                    {
                        region.push(before);
                    }
                });
            }
            // Moves can be undone, so the moves into a sketch are those out of it, reversed.
            for (source, moved) in exits.drain(..) {
                let (other, mut reordering) = (held(&moved), SAME_ORDER);
                for (&from, &to) in moved.iter().zip(&places).take(pieces.len()) {
                    reordering[usize::from(rank_in(other, from))] = rank_in(set, to);
                }
                let reordering = match reordering == SAME_ORDER {
                    true => 0,
                    false => *numbers.entry(reordering).or_insert_with(|| {
                        reorderings.push(reordering);
                        reorderings.len() as u32 - 1
                    }),
                };
                let key = key(other, &source);
                lease.push(&mut steps, Step { source: key as u32, reordering })?;
                if sketch_of[key] == NOT_MET {
                    sketch_of[key] = WAITING;
                    scratch.push(&mut waiting, source)?;
                }
            }
            let is_too_large =
                2 * orders * reorderings.len() > MAX_SHUFFLE_BYTES || steps.len() >> 32 > 0;
            if !has_unit_costs || is_too_large {
                return Ok(None);
            }
            scratch.push(&mut found, (base / contexts, (first_step as u32, steps.len() as u32)))?;
            if sketch % 256 == 0 {
                monitor.poll()?;
            }
        }

        let mut first_of_set = lease.filled(0u32, sets + 1)?;
        found.iter().for_each(|&(set, _)| first_of_set[set] += 1);
        (1..=sets).for_each(|set| first_of_set[set] += first_of_set[set - 1]);
        let mut step_ranges = lease.filled((0, 0), found.len())?;
        let mut renumbered = scratch.filled(0, found.len())?;
        for (&(set, range), number) in found.iter().zip(&mut renumbered) {
            first_of_set[set] -= 1;
            *number = first_of_set[set];
            step_ranges[*number as usize] = range;
        }
        let sketch = |key: usize| renumbered[sketch_of[key] as usize];
        steps.iter_mut().for_each(|step| step.source = sketch(step.source as usize));
        let goal = |(key, order)| (sketch(key) as usize, order, key / contexts * orders + order);
        let (pieces, goals) = (pieces.len(), goals.into_iter().map(goal).collect());
        Ok(Some(Self {
            pieces,
            first_of_set,
            goals,
            reorderings,
            step_ranges,
            steps,
            _lease: lease,
        }))
    }

    pub(super) fn len(&self) -> usize {
        self.step_ranges.len()
    }

    #[inline(always)]
    pub(super) fn steps_into(&self, sketch: usize) -> &[Step] {
        let (first, end) = self.step_ranges[sketch];
        &self.steps[first as usize..end as usize]
    }
}
