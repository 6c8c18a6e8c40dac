//! Finding out that no goal can be reached.

use crate::{Packing, Puzzle, Search, Solvability, Stop, rules::outlined, store::StateSet};

/// A breadth-first search on the side, with a small share of the work.
///
/// Without a goal, IDA* ends only after trying every path that has no cycle, which takes
/// exponential time even in a small space. This sees the whole of such a space much sooner.
pub(super) struct Reachability<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    /// `None` once it has met a goal or its limit.
    states: Option<StateSet<'a, K::Packed>>,
    expanded: u32,
}

impl<'a, P: Puzzle, K: Packing<P::State>> Reachability<'a, P, K> {
    const WORK_PER_EXPANSION: u64 = 64;
    const MAX_STATES: u32 = 1 << 20;

    pub(super) fn new(search: &'a Search<P>, packing: &'a K) -> Self {
        let is_needed = search.puzzle().solvability() != Solvability::Solvable;
        Self { search, packing, states: is_needed.then(|| StateSet::new(search)), expanded: 0 }
    }

    /// Goes on in proportion to `work`. Tells whether it has seen every state, and no goal.
    pub(super) fn rules_out_goal(&mut self, work: u64) -> Result<bool, Stop> {
        let Some(mut states) = self.states.take() else { return Ok(false) };
        let puzzle = self.search.puzzle();
        let mut meter = self.search.meter();
        let insert = |states: &mut StateSet<_>, state: &P::State| {
            !outlined::is_goal(puzzle, state)
                && states.len() < Self::MAX_STATES
                && states.insert(self.packing.pack(state)).is_ok()
        };
        if !insert(&mut states, &puzzle.start()) {
            return Ok(false);
        }
        for _ in 0..work / Self::WORK_PER_EXPANSION {
            if self.expanded == states.len() {
                return Ok(true);
            }
            meter.expand()?;
            let state = self.packing.unpack(states.get(self.expanded));
            self.expanded += 1;
            for &action in outlined::actions(puzzle, &state).as_slice() {
                meter.generate(1);
                let child = outlined::successor(puzzle, &state, action);
                if !self.search.is_dead_end(&child) && !insert(&mut states, &child) {
                    return Ok(false);
                }
            }
        }
        self.states = Some(states);
        Ok(false)
    }
}
