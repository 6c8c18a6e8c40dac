//! The states of the search, which is all of it that is compiled for each puzzle.

use crate::{
    Cost, Heuristic, Puzzle, Regression, Search, Stop, engines::layers::with_forced_moves,
    rules::outlined, simd::ones,
};

/// A stack of states in which no move is forced. A state is known by its place, and a move by its place
/// in [`Regression::moves`].
pub(super) trait States {
    /// Leaves only the start on the stack.
    fn restart(&mut self);
    /// Pushes the state after each of `moves` that is open in the `parent`, and adds it to `children`.
    fn expand(&mut self, parent: usize, moves: u64, children: &mut Vec<Child>);
    fn truncate(&mut self, length: usize);
    fn rank(&self, state: usize) -> Cost;
    fn is_goal(&self, state: usize) -> bool;
    fn facts(&self, state: usize, facts: &mut [u64]);
    fn complete(&self, state: usize, nogood: &mut [u64], sources: &mut [u64]);
    /// Reports the solution with these `chosen` moves.
    fn report(&self, chosen: &[usize]);
    /// Ends the search because the puzzle has broken a law.
    fn fail(&self) -> Stop;
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) state: usize,
    pub(super) last_move: usize,
    pub(super) rank: Cost,
}

pub(super) struct StateStack<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
    rules: &'a dyn Regression<P::State, P::Action>,
    moves: Vec<P::Action>,
    /// Each state, with the number of forced moves that followed its chosen one.
    states: Vec<(P::State, Cost)>,
}

impl<'a, P: Puzzle> StateStack<'a, P> {
    pub(super) fn new(
        search: &'a Search<'a, P>,
        ranking: &'a dyn Heuristic<P>,
        rules: &'a dyn Regression<P::State, P::Action>,
        moves: Vec<P::Action>,
    ) -> Self {
        Self { search, ranking, rules, moves, states: Vec::new() }
    }

    #[inline(never)]
    fn push(&mut self, mut state: P::State) {
        let (puzzle, mut forced) = (self.search.puzzle(), 0);
        while !puzzle.is_goal(&state)
            && let Some(action) = puzzle.forced(&state)
        {
            outlined::apply(puzzle, &mut state, action);
            forced += 1;
        }
        self.states.push((state, forced));
    }
}

impl<P: Puzzle> States for StateStack<'_, P> {
    fn restart(&mut self) {
        self.states.clear();
        self.push(self.search.puzzle().start());
    }

    fn expand(&mut self, parent: usize, moves: u64, children: &mut Vec<Child>) {
        let puzzle = self.search.puzzle();
        let open = outlined::actions(puzzle, &self.states[parent].0);
        for last_move in ones(moves) {
            let action = self.moves[last_move];
            if open.as_slice().contains(&action) {
                children.push(Child { state: self.states.len(), last_move, rank: 0 });
                self.push(outlined::successor(puzzle, &self.states[parent].0, action));
            }
        }
    }

    fn truncate(&mut self, length: usize) {
        self.states.truncate(length);
    }

    fn rank(&self, state: usize) -> Cost {
        let (state, forced) = &self.states[state];
        let paid = forced.saturating_mul(self.ranking.properties().scale);
        paid.saturating_add(self.ranking.estimate(self.search.puzzle(), state))
    }

    fn is_goal(&self, state: usize) -> bool {
        self.search.puzzle().is_goal(&self.states[state].0)
    }

    fn facts(&self, state: usize, facts: &mut [u64]) {
        self.rules.facts(&self.states[state].0, facts);
    }

    fn complete(&self, state: usize, nogood: &mut [u64], sources: &mut [u64]) {
        self.rules.complete(&self.states[state].0, nogood, sources);
    }

    fn report(&self, chosen: &[usize]) {
        let chosen = chosen.iter().map(|&place| self.moves[place]).collect();
        self.search.report(with_forced_moves(self.search, chosen));
    }

    fn fail(&self) -> Stop {
        self.search.fail("the puzzle breaks a law of `Regression`, which `check` can name")
    }
}
