//! Dominance by resources in best-first search.
//!
//! A node that is beaten outright lies on no cheapest solution. One that only ties may lie on its
//! equal's, if the way there is free in the puzzle's own terms. So ties are set aside, and come back
//! as soon as the search meets a move that is free or gains.

use crate::{
    Cost, Lease, Puzzle, Resources, Search, Stop,
    store::{Fronts, Standing, paid},
};

pub(super) struct ResourceDominance<'a, P: Puzzle, R: Resources<P::State>> {
    puzzle: &'a P,
    fronts: Fronts<'a, P, R>,
    /// Nodes with their estimates, while ties may be left out.
    tied: Option<Vec<(u32, Cost)>>,
    /// Whether nodes stand for their symmetric images, whose progress may be another.
    is_merging: bool,
    lease: Lease,
}

impl<'a, P: Puzzle, R: Resources<P::State>> ResourceDominance<'a, P, R> {
    pub(super) fn new(search: &'a Search<'a, P>, resources: &'a R, is_merging: bool) -> Self {
        let (puzzle, lease) = (search.puzzle(), search.lease());
        Self {
            puzzle,
            fronts: Fronts::new(puzzle, resources, search),
            tied: Some(Vec::new()),
            is_merging,
            lease,
        }
    }

    /// Whether a path to `state` is not worth storing.
    pub(super) fn is_beaten(&self, state: &P::State, cost: Cost) -> bool {
        self.fronts.standing(state, cost, u32::MAX) == Standing::Beaten
    }

    pub(super) fn open(&mut self, state: &P::State, cost: Cost, node: u32) -> Result<(), Stop> {
        self.fronts.offer(state, cost, node).map(drop)
    }

    /// Whether a node whose turn has come is still to be expanded.
    pub(super) fn admits(
        &mut self,
        state: &P::State,
        cost: Cost,
        (node, estimate): (u32, Cost),
    ) -> Result<bool, Stop> {
        match (self.fronts.standing(state, cost, node), &mut self.tied) {
            (Standing::Beaten, _) => Ok(false),
            (Standing::Tied, Some(tied)) => self.lease.push(tied, (node, estimate)).map(|()| false),
            _ => Ok(true),
        }
    }

    /// The tied nodes that must come back, now that a move joins these states at these costs.
    pub(super) fn after_move(
        &mut self,
        (from, before): (&P::State, Cost),
        (to, after): (&P::State, Cost),
    ) -> Vec<(u32, Cost)> {
        // Nodes that are compared have made equal progress, so neither leads to the other.
        let is_safe = !self.is_merging && self.puzzle.progress(from).is_some()
            || paid(self.puzzle, to, after) > paid(self.puzzle, from, before);
        self.tied.take_if(|_| !is_safe).unwrap_or_default()
    }
}
