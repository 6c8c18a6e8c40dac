//! The part of the search that knows the puzzle: its states and moves, by their numbers.

use std::ops::Range;

use crate::{
    Cost, Evaluation, Features, Heuristic, INFINITE, Lease, Packing, Puzzle, Search, Stop,
    rules::{given, outlined},
    store::StateSet,
};

/// It always has one state *in hand*, which is at first the start, number 0.
pub(super) trait Space {
    /// Plays a move in the state numbered `parent`, and takes the result in hand. Gives its number
    /// and the move's cost, unless it is a dead end. New states are numbered in turn.
    fn play(&mut self, parent: u32, action: u32) -> Result<Option<(u32, Cost)>, Stop>;

    fn store_start(&mut self) -> Result<(), Stop>;

    fn is_goal(&self) -> bool;

    /// The units of an estimate that make one unit of cost.
    fn scale(&self) -> Cost;

    /// The estimates and the history of the state in hand, given the `history` of its parent.
    fn evaluate(&mut self, history: &[u64]) -> (&[Cost], &[u64]);

    /// Numbers the moves of the state that was evaluated, which the move `last` led to. The preferred
    /// ones come first, and it also gives the number at which those end.
    fn list_actions(&mut self, last: Option<u32>) -> Result<(Range<u32>, u32), Stop>;

    /// Adds the facts of the state in hand, and tells whether the puzzle has features.
    fn facts(&self, facts: &mut Vec<u64>) -> bool;

    /// Whether an admissible heuristic says that no goal can be reached from this state.
    fn is_hopeless(&self, state: u32) -> bool;

    fn report(&self, actions: &[u32]);
}

#[inline(never)]
pub(super) fn of<'a, P: Puzzle>(
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
    counts_moves: bool,
) -> Box<dyn Space + 'a> {
    Box::new(Typed {
        search,
        heuristic,
        packing: search.puzzle().packing(),
        states: StateSet::new(search),
        actions: Vec::new(),
        in_hand: search.puzzle().start(),
        evaluation: Evaluation::new(counts_moves),
        lease: search.lease(),
    })
}

struct Typed<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
    packing: K,
    states: StateSet<'a, K::Packed>,
    actions: Vec<P::Action>,
    in_hand: P::State,
    evaluation: Evaluation<P::Action>,
    lease: Lease,
}

impl<P: Puzzle, K: Packing<P::State>> Typed<'_, P, K> {
    #[inline(never)]
    fn store(&mut self) -> Result<u32, Stop> {
        Ok(self.states.insert(self.packing.pack(&self.in_hand))?.0)
    }

    #[inline(never)]
    fn state(&self, number: u32) -> P::State {
        self.packing.unpack(self.states.get(number))
    }
}

impl<P: Puzzle, K: Packing<P::State>> Space for Typed<'_, P, K> {
    fn play(&mut self, parent: u32, action: u32) -> Result<Option<(u32, Cost)>, Stop> {
        let action = self.actions[action as usize];
        self.in_hand = self.state(parent);
        let cost = self.search.outlined_cost(&self.in_hand, action);
        outlined::apply(self.search.puzzle(), &mut self.in_hand, action);
        if self.search.is_dead_end(&self.in_hand) {
            return Ok(None);
        }
        Ok(Some((self.store()?, cost)))
    }

    fn store_start(&mut self) -> Result<(), Stop> {
        self.store().map(drop)
    }

    fn is_goal(&self) -> bool {
        outlined::is_goal(self.search.puzzle(), &self.in_hand)
    }

    fn scale(&self) -> Cost {
        self.heuristic.properties().scale
    }

    fn evaluate(&mut self, history: &[u64]) -> (&[Cost], &[u64]) {
        self.evaluation.begin(history);
        self.heuristic.evaluate(self.search.puzzle(), &self.in_hand, &mut self.evaluation);
        (self.evaluation.estimates(), self.evaluation.history())
    }

    fn list_actions(&mut self, last: Option<u32>) -> Result<(Range<u32>, u32), Stop> {
        let filter = self.search.moves_after(last.map(|it| self.actions[it as usize]));
        let open = outlined::filtered(self.search.puzzle(), &self.in_hand, filter);
        let (first, preferred) = (self.actions.len(), self.evaluation.preferred());
        let end = u32::try_from(first + open.len()).map_err(|_| Stop::Memory)?;
        self.lease.reserve(&mut self.actions, open.len())?;
        self.actions.extend_from_slice(open.as_slice());
        let mut end_of_preferred = first;
        for place in first..self.actions.len() {
            if preferred.contains(&self.actions[place]) {
                self.actions.swap(end_of_preferred, place);
                end_of_preferred += 1;
            }
        }
        Ok((first as u32..end, end_of_preferred as u32))
    }

    fn facts(&self, facts: &mut Vec<u64>) -> bool {
        given(self.search.puzzle().features(), |it| it.facts(&self.in_hand, facts)).is_some()
    }

    fn is_hopeless(&self, state: u32) -> bool {
        self.search.bound().estimate(self.search.puzzle(), &self.state(state)) == INFINITE
    }

    fn report(&self, actions: &[u32]) {
        self.search.report(actions.iter().map(|&it| self.actions[it as usize]).collect());
    }
}
