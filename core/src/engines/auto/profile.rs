//! What `auto` learns of a puzzle before it chooses, from its capabilities and the states near its start.

use std::collections::HashSet;

use crate::{
    Cost, Monitor, MoveFilter, Puzzle, Stop,
    rules::{has_no_cycles, outlined, stable_hash},
};

pub(crate) struct Profile {
    /// Whether states fall into layers in which dominance or progress can compare them.
    pub(super) has_layers: bool,
    /// Whether every move is open in every state, so that an aimless walk gets nowhere.
    pub(super) has_uniform_moves: bool,
    pub(super) has_group: bool,
    /// Whether it has features of its own, has pieces to take them from, and has an advisor.
    pub(super) has_features: bool,
    pub(super) has_pieces: bool,
    pub(super) has_advisor: bool,
    pub(super) sample: Sample,
}

/// A short breadth-first search from the start.
#[derive(Default)]
pub(super) struct Sample {
    expanded: usize,
    generated: usize,
    seen: HashSet<u64, ahash::RandomState>,
    /// That of the first move.
    cost: Option<Cost>,
    has_unequal_costs: bool,
}

impl Sample {
    /// Two moves that commute meet only after the children of several states were generated.
    const LEAST_EXPANDED: usize = 32;
    const LEAST_GENERATED: usize = 512;
    const MOST_GENERATED: usize = 4096;

    fn is_enough(&self) -> bool {
        self.generated >= Self::MOST_GENERATED
            || self.expanded >= Self::LEAST_EXPANDED && self.generated >= Self::LEAST_GENERATED
    }

    /// Notes a move, and tells whether its state is new and may get its turn to be expanded.
    fn note(&mut self, hash: u64, cost: Cost) -> bool {
        self.generated += 1;
        self.has_unequal_costs |= cost == 0 || cost != *self.cost.get_or_insert(cost);
        self.seen.insert(hash) && self.generated <= Self::LEAST_GENERATED
    }

    /// The share of its moves that led to a state that was known.
    pub(super) fn percent_of_duplicates(&self) -> usize {
        100 * (self.generated + 1 - self.seen.len()) / self.generated.max(1)
    }

    /// The moves of an average state.
    pub(super) fn branching(&self) -> u64 {
        (self.generated / self.expanded.max(1)) as u64
    }

    /// Whether the space branches like a tree with equal costs. IDA* then repeats little work.
    pub(super) fn is_like_a_tree(&self) -> bool {
        const MOST_DUPLICATES: usize = 5;
        self.is_enough()
            && !self.has_unequal_costs
            && self.percent_of_duplicates() < MOST_DUPLICATES
            && 2 * self.generated >= 3 * self.expanded
    }
}

impl Profile {
    pub(crate) fn of<P: Puzzle>(puzzle: &P, monitor: &Monitor) -> Result<Self, Stop> {
        let (start, pruning) = (puzzle.start(), monitor.pruning());
        let is_comparable = puzzle.dominance().is_some()
            || puzzle.resources().is_some()
            || puzzle.progress(&start).is_some();
        let has_layers = is_comparable && has_no_cycles(puzzle, &start);
        let has_group = puzzle.group().is_some();
        let has_uniform_moves = has_group || puzzle.reference_state().is_some();
        let with = |sample| Self {
            has_layers,
            has_uniform_moves,
            has_group,
            has_features: puzzle.features().is_some(),
            has_pieces: puzzle.pieces().is_some(),
            has_advisor: puzzle.advisor(0).is_some(),
            sample,
        };
        let mut sample = Sample::default();
        if has_layers || has_uniform_moves {
            return Ok(with(sample));
        }

        sample.seen.insert(stable_hash(&start));
        let (mut queue, mut meter) = (vec![(start, None)], monitor.meter());
        while let Some((state, last)) = queue.get(sample.expanded).cloned()
            && !sample.is_enough()
        {
            meter.expand()?;
            sample.expanded += 1;
            let filter = MoveFilter::after(puzzle, pruning, last);
            for action in outlined::filtered(puzzle, &state, filter).take(Sample::MOST_GENERATED) {
                meter.generate(1);
                meter.poll_if_slow::<P::State>()?;
                let child = outlined::successor(puzzle, &state, action);
                if !pruning.is_dead_end(puzzle, &child)
                    && sample.note(stable_hash(&child), outlined::cost(puzzle, &state, action))
                    && !outlined::is_goal(puzzle, &child)
                {
                    queue.push((child, Some(action)));
                }
            }
        }
        Ok(with(sample))
    }
}
