//! The part of an analysis that knows the puzzle.
//!
//! The rest sees a state as its number and a move as its place among the legal ones, so it is
//! compiled once.

use crate::{
    Cost, Lease, Packing, Puzzle, Resources, Search, Stop,
    rules::{given, outlined},
    store::{Fronts, Standing, StateSet},
};

/// The stored states, and the children of the last one that was expanded.
pub(super) trait States {
    /// Makes the start the only child.
    fn begin(&mut self);

    /// Generates the children of `node`, and puts the cost of each move in `steps`.
    fn expand(&mut self, node: u32, steps: &mut Vec<Cost>) -> Result<(), Stop>;

    /// Stores a child that was reached at `cost`, unless it leads nowhere or is beaten.
    fn admit(&mut self, child: usize, cost: Cost) -> Result<Option<Admitted>, Stop>;

    /// The number of a child that has not been admitted, if it is stored.
    fn find(&self, child: usize) -> Option<u32>;

    /// Forgets all that was [offered](Self::offer), before a new search.
    fn clear_fronts(&mut self);

    /// Lets a child, which is `node`, beat the states that have spent more.
    fn offer(&mut self, child: usize, cost: Cost, node: u32) -> Result<(), Stop>;

    /// Whether another state has cost less than `node`, and has spent no more.
    fn is_beaten(&self, node: u32, cost: Cost) -> bool;

    /// Reports the solution whose moves have these places.
    fn report(&self, places: &[u32]);

    /// Ends the search with an error.
    fn fail(&self, cause: &str) -> Stop;
}

pub(super) enum Admitted {
    Known(u32),
    /// It has the next number.
    New {
        estimate: Cost,
        is_goal: bool,
    },
}

/// Runs `work` on an empty store for the states of `search`.
pub(super) fn with_states<P: Puzzle>(
    search: &Search<P>,
    work: &mut dyn FnMut(&mut dyn States) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let puzzle = search.puzzle();
    work(&mut StatesOf {
        search,
        packing: puzzle.packing(),
        stored: StateSet::new(search),
        children: Vec::new(),
        packed: Vec::new(),
        resources: search.pruning().resources_of(puzzle),
        fronts: None,
        lease: search.lease(),
    })
}

struct StatesOf<'a, P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> {
    search: &'a Search<'a, P>,
    packing: K,
    stored: StateSet<'a, K::Packed>,
    children: Vec<P::State>,
    /// The packed form of each child, until it is admitted.
    packed: Vec<Option<K::Packed>>,
    resources: Option<&'a R>,
    fronts: Option<Fronts<'a, P, R>>,
    lease: Lease,
}

impl<P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> StatesOf<'_, P, K, R> {
    #[inline(never)]
    fn state(&self, node: u32) -> P::State {
        self.packing.unpack(self.stored.get(node))
    }

    fn is_state_beaten(&self, state: &P::State, cost: Cost, node: u32) -> bool {
        let standing =
            given(self.resources, |_| Some(self.fronts.as_ref()?.standing(state, cost, node)));
        standing.flatten() == Some(Standing::Beaten)
    }
}

impl<P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> States for StatesOf<'_, P, K, R> {
    fn begin(&mut self) {
        let start = self.search.puzzle().start();
        self.packed = vec![Some(self.packing.pack(&start))];
        self.children = vec![start];
    }

    fn expand(&mut self, node: u32, steps: &mut Vec<Cost>) -> Result<(), Stop> {
        let (search, puzzle, state) = (self.search, self.search.puzzle(), self.state(node));
        self.children.clear();
        self.packed.clear();
        steps.clear();
        for &action in outlined::legal_actions(puzzle, &state).as_slice() {
            let child = outlined::successor(puzzle, &state, action);
            given(puzzle.objective(), |_| search.require_exact(&state, action));
            steps.push(search.cost_to(&state, action, &child));
            self.lease.push(&mut self.packed, Some(self.packing.pack(&child)))?;
            self.lease.push(&mut self.children, child)?;
        }
        self.stored.prefetch(self.packed.iter().flatten());
        Ok(())
    }

    fn admit(&mut self, child: usize, cost: Cost) -> Result<Option<Admitted>, Stop> {
        let (search, puzzle, state) = (self.search, self.search.puzzle(), &self.children[child]);
        if self.is_state_beaten(state, cost, u32::MAX) || search.is_dead_end(state) {
            return Ok(None);
        }
        let packed = self.packed[child].take().expect("a child is admitted once");
        let (node, is_new) = self.stored.insert(packed)?;
        if !is_new {
            return Ok(Some(Admitted::Known(node)));
        }
        let is_goal = outlined::is_goal(puzzle, state);
        let estimate = if is_goal { 0 } else { search.bound().estimate(puzzle, state) };
        Ok(Some(Admitted::New { estimate, is_goal }))
    }

    fn find(&self, child: usize) -> Option<u32> {
        self.stored.find(self.packed[child].as_ref()?)
    }

    fn clear_fronts(&mut self) {
        let (search, resources) = (self.search, self.resources);
        given(resources, |_| {
            self.fronts = resources.map(|it| Fronts::new(search.puzzle(), it, search))
        });
    }

    fn offer(&mut self, child: usize, cost: Cost, node: u32) -> Result<(), Stop> {
        let offered = given(self.resources, |_| {
            Some(self.fronts.as_mut()?.offer(&self.children[child], cost, node))
        });
        offered.flatten().transpose().map(drop)
    }

    fn is_beaten(&self, node: u32, cost: Cost) -> bool {
        given(self.resources, |_| self.is_state_beaten(&self.state(node), cost, node)) == Some(true)
    }

    fn report(&self, places: &[u32]) {
        self.search.report(actions_at(self.search.puzzle(), places));
    }

    fn fail(&self, cause: &str) -> Stop {
        self.search.fail(cause)
    }
}

/// The moves from the start that have these places among the legal ones.
#[inline(never)]
pub(super) fn actions_at<P: Puzzle>(puzzle: &P, places: &[u32]) -> Vec<P::Action> {
    let (mut state, mut actions) = (puzzle.start(), Vec::new());
    for &place in places {
        // Only a puzzle whose equal states have other moves lacks it, which the replay then reports.
        let Some(&action) = outlined::legal_actions(puzzle, &state).as_slice().get(place as usize)
        else {
            break;
        };
        outlined::apply(puzzle, &mut state, action);
        actions.push(action);
    }
    actions
}
