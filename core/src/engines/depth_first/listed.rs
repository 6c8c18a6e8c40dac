//! A node's children, listed and estimated together before any is searched.
//!
//! That lets their lookups in a large table wait for memory at the same time.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{
    Cost, Heuristic, INFINITE, Lease, Meter, MoveFilter, Puzzle, Search, State, Stop,
    rules::outlined, store::Sequences,
};

#[derive(Clone, Copy)]
pub(super) struct Child<A> {
    pub(super) action: A,
    pub(super) is_forced: bool,
    /// The state of the automaton of sequences.
    pub(super) sequence: u32,
    pub(super) cost: Cost,
    pub(super) estimate: Cost,
}

/// The children of each node on the path.
pub(super) struct Listed<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
    sequences: Option<&'a Sequences<P::Action>>,
    pub(super) children: Vec<Child<P::Action>>,
    /// Room for a batch.
    states: Vec<P::State>,
    estimates: Vec<Cost>,
    lease: Lease,
}

impl<'a, P: Puzzle> Listed<'a, P> {
    const MAX_BATCH: usize = 32;

    pub(super) fn new(
        search: &'a Search<'a, P>,
        heuristic: &'a dyn Heuristic<P>,
        sequences: Option<&'a Sequences<P::Action>>,
    ) -> Self {
        let estimates = vec![0; heuristic.properties().batch_size.clamp(1, Self::MAX_BATCH)];
        let (children, states, lease) = (Vec::new(), Vec::new(), search.lease());
        Self { search, heuristic, sequences, children, states, estimates, lease }
    }

    /// Appends the children of `state`, and gives their places. A dead end's estimate is infinite.
    #[inline(never)]
    pub(super) fn add(
        &mut self,
        state: &P::State,
        sequence: u32,
        filter: MoveFilter<P>,
        meter: &Meter,
    ) -> Result<Range<usize>, Stop> {
        let (search, puzzle, first) = (self.search, self.search.puzzle(), self.children.len());
        let mut push = |action, is_forced, sequence| {
            let cost = search.cost(state, action);
            let child = Child { action, is_forced, sequence, cost, estimate: INFINITE };
            self.lease.push(&mut self.children, child)
        };
        match (
            self.sequences,
            self.sequences.and_then(|_| search.pruning().forced_in(puzzle, state)),
        ) {
            (None, _) => filter.try_for_each(puzzle, state, |it, is_forced| push(it, is_forced, 0)),
            // A sequence with a forced move in it need not be the first of its twins.
            (Some(_), Some(action)) => push(action, true, 0),
            (Some(sequences), None) => {
                sequences.allowed(sequence).iter().try_for_each(|&(it, next)| push(it, false, next))
            }
        }?;
        while self.states.len() < self.estimates.len().min(self.children.len() - first) {
            self.lease.grow(state.heap_bytes())?;
            self.lease.push(&mut self.states, state.clone())?;
        }
        for batch in self.children[first..].chunks_mut(self.estimates.len()) {
            let mut alive = SmallVec::<[_; 32]>::new();
            let mut is_alive = 0u32;
            for (place, (child, next)) in batch.iter().zip(&mut self.states).enumerate() {
                next.clone_from(state);
                puzzle.apply(next, child.action);
                if !search.is_dead_end(next) {
                    is_alive |= 1 << place;
                    alive.push(&*next);
                }
            }
            meter.poll_if_slow::<P::State>()?;
            let estimates = &mut self.estimates[..alive.len()];
            self.heuristic.estimate_batch(puzzle, &alive, estimates);
            for (place, &estimate) in crate::simd::ones(is_alive.into()).zip(&*estimates) {
                batch[place].estimate = estimate;
            }
        }
        Ok(first..self.children.len())
    }

    /// Bidirectional pathmax (Felner et al., 2005): a bound on `state` that is above `budget`, if a
    /// child's estimate less the way back gives one. Only an inconsistent heuristic has such a child.
    #[inline(never)]
    pub(super) fn pathmax(&self, state: &P::State, first: usize, budget: Cost) -> Option<Cost> {
        let puzzle = self.search.puzzle();
        let is_far = |child: &&Child<_>| child.estimate.saturating_sub(child.cost) > budget;
        self.children[first..].iter().filter(is_far).find_map(|child| {
            let undo = puzzle.undo(child.action).filter(|_| child.estimate != INFINITE)?;
            let next = outlined::successor(puzzle, state, child.action);
            outlined::actions(puzzle, &next).find(|&action| action == undo)?;
            // The child is no farther from a goal than the way back and then on from here.
            Some(child.estimate.saturating_sub(outlined::cost(puzzle, &next, undo)))
                .filter(|&it| it > budget)
        })
    }
}
