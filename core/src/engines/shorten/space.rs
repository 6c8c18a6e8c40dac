//! The puzzle's side of the neighbourhood graph: it numbers the states, and knows their moves.

use super::graph::{Neighbour, Neighbourhood, Side, Space};
use crate::{
    Backward, Cost, Meter, Packing, Puzzle, Search, Stop,
    rules::{is_undirected, outlined},
    store::StateSet,
};

pub(super) struct NumberedStates<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    states: StateSet<'a, K::Packed>,
}

impl<'a, P: Puzzle, K: Packing<P::State>> NumberedStates<'a, P, K> {
    pub(super) fn new(search: &'a Search<'a, P>, packing: &'a K) -> Self {
        Self { search, packing, states: StateSet::new(search) }
    }

    /// Under an objective, a move out of a goal need not have a cost, so it is never asked for.
    pub(super) fn is_undirected(&self) -> bool {
        self.search.puzzle().objective().is_none() && is_undirected(self.search.puzzle())
    }

    /// Adds the states and moves of `solution` to `graph`. A state that it visits twice is one node.
    pub(super) fn lay_path(
        &mut self,
        solution: &[P::Action],
        graph: &mut Neighbourhood,
    ) -> Result<(), Stop> {
        let (search, mut state) = (self.search, self.search.puzzle().start());
        let mut node = self.number(&state, 0)?.node;
        for (count, &action) in solution.iter().enumerate() {
            if count.is_multiple_of(256) {
                search.poll()?;
            }
            let cost = search.outlined_cost(&state, action);
            outlined::apply(search.puzzle(), &mut state, action);
            let next = self.number(&state, cost)?;
            graph.add_step(node, next)?;
            if next.is_goal {
                break;
            }
            node = next.node;
        }
        Ok(())
    }

    /// The cheapest move from each node of `path` to the next.
    pub(super) fn moves_along(&self, path: &[u32]) -> Vec<P::Action> {
        let puzzle = self.search.puzzle();
        let step = |pair: &[u32]| {
            let (from, to) = (self.state(pair[0]), self.state(pair[1]));
            outlined::legal_actions(puzzle, &from)
                .filter(|&action| outlined::successor(puzzle, &from, action) == to)
                .min_by_key(|&action| outlined::cost(puzzle, &from, action))
        };
        // Without such a move the predecessors are false, which the replay then reports.
        path.windows(2).map_while(step).collect()
    }

    #[inline(never)]
    fn state(&self, node: u32) -> P::State {
        self.packing.unpack(self.states.get(node))
    }

    #[inline(never)]
    fn number(&mut self, state: &P::State, cost: Cost) -> Result<Neighbour, Stop> {
        let (node, _) = self.states.insert(self.packing.pack(state))?;
        Ok(Neighbour { node, cost, is_goal: outlined::is_goal(self.search.puzzle(), state) })
    }
}

impl<P: Puzzle, K: Packing<P::State>> Space for NumberedStates<'_, P, K> {
    fn sides(&self) -> &'static [Side] {
        let puzzle = self.search.puzzle();
        if self.is_undirected() {
            // Only this side is followed from a goal too.
            &[Side::Backward]
        } else if puzzle.backward().is_some() && !is_undirected(puzzle) {
            &[Side::Forward, Side::Backward]
        } else {
            &[Side::Forward]
        }
    }

    fn expand(
        &mut self,
        node: u32,
        side: Side,
        neighbours: &mut Vec<Neighbour>,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let (search, puzzle, state) = (self.search, self.search.puzzle(), self.state(node));
        let backward = puzzle.backward().filter(|_| side == Side::Backward);
        if let Some(predecessors) = backward.and_then(|it| it.predecessors(&state)) {
            for (before, cost) in predecessors {
                meter.poll_if_slow::<P::State>()?;
                neighbours.push(self.number(&before, cost)?);
            }
            return Ok(());
        }
        for action in outlined::actions(puzzle, &state) {
            meter.poll_if_slow::<P::State>()?;
            let child = outlined::successor(puzzle, &state, action);
            if !search.is_dead_end(&child) {
                neighbours.push(self.number(&child, search.outlined_cost(&state, action))?);
            }
        }
        Ok(())
    }
}
