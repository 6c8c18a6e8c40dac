//! States, moves and rules whose types are hidden behind pointers.
//!
//! Code that is generic over the puzzle is compiled again for every puzzle. Code that can afford an
//! allocation for each state uses these instead, and is compiled once.

use std::{
    any::Any,
    fmt::{self, Debug},
    hash::{Hash, Hasher},
};

use super::{Action, Cost, Packing, Puzzle, State, Valuation, outlined, potential, stable_hash};

/// A state of any type. It prints, compares and hashes as that state does.
pub(crate) struct BoxedState(Box<dyn AnyState>);

trait AnyState: Any + Debug + Send + Sync {
    fn equals(&self, other: &BoxedState) -> bool;
    fn cloned(&self) -> BoxedState;
    fn digest(&self) -> u64;
    fn bytes(&self) -> usize;
}

impl<S: State> AnyState for S {
    fn equals(&self, other: &BoxedState) -> bool {
        self == other.typed::<S>()
    }

    fn cloned(&self) -> BoxedState {
        BoxedState::new(self.clone())
    }

    fn digest(&self) -> u64 {
        stable_hash(self)
    }

    fn bytes(&self) -> usize {
        size_of::<S>() + self.heap_bytes()
    }
}

impl BoxedState {
    #[inline(never)]
    pub(crate) fn new<S: State>(state: S) -> Self {
        Self(Box::new(state))
    }

    #[inline(never)]
    pub(crate) fn typed<S: State>(&self) -> &S {
        (&*self.0 as &dyn Any).downcast_ref().expect("a state stays with its own puzzle")
    }

    pub(crate) fn typed_mut<S: State>(&mut self) -> &mut S {
        (&mut *self.0 as &mut dyn Any).downcast_mut().expect("a state stays with its own puzzle")
    }
}

impl Clone for BoxedState {
    fn clone(&self) -> Self {
        self.0.cloned()
    }
}

impl PartialEq for BoxedState {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl Eq for BoxedState {}

impl Hash for BoxedState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.digest());
    }
}

impl Debug for BoxedState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl State for BoxedState {
    fn heap_bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// A move of any type. It prints and compares as that move does.
pub(crate) struct BoxedAction(Box<dyn AnyAction>);

trait AnyAction: Any + Debug + Send + Sync {
    fn equals(&self, other: &BoxedAction) -> bool;
    fn cloned(&self) -> BoxedAction;
}

impl<A: Action> AnyAction for A {
    fn equals(&self, other: &BoxedAction) -> bool {
        *self == other.typed::<A>()
    }

    fn cloned(&self) -> BoxedAction {
        BoxedAction::new(*self)
    }
}

impl BoxedAction {
    #[inline(never)]
    pub(crate) fn new<A: Action>(action: A) -> Self {
        Self(Box::new(action))
    }

    #[inline(never)]
    pub(crate) fn typed<A: Action>(&self) -> A {
        *(&*self.0 as &dyn Any).downcast_ref().expect("a move stays with its own puzzle")
    }

    #[inline(never)]
    pub(crate) fn list<A: Action>(actions: &[A]) -> Vec<Self> {
        list_of(actions.len(), &|place| Self::new(actions[place]))
    }

    #[inline(never)]
    pub(crate) fn typed_list<A: Action>(actions: &[Self]) -> Vec<A> {
        actions.iter().map(Self::typed).collect()
    }
}

#[inline(never)]
fn list_of(count: usize, action: &dyn Fn(usize) -> BoxedAction) -> Vec<BoxedAction> {
    (0..count).map(action).collect()
}

impl Clone for BoxedAction {
    fn clone(&self) -> Self {
        self.0.cloned()
    }
}

impl PartialEq for BoxedAction {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl Eq for BoxedAction {}

impl Debug for BoxedAction {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What it takes to play any puzzle. Each method is that of [`Puzzle`], of its [`Packing`], or the
/// function of its name.
pub(crate) trait BoxedRules {
    fn start(&self) -> BoxedState;
    fn is_goal(&self, state: &BoxedState) -> bool;
    fn actions(&self, state: &BoxedState) -> Vec<BoxedAction>;
    fn legal_actions(&self, state: &BoxedState) -> Vec<BoxedAction>;
    fn apply(&self, state: &mut BoxedState, action: &BoxedAction);
    fn cost(&self, state: &BoxedState, action: &BoxedAction) -> Cost;
    fn undo(&self, action: &BoxedAction) -> Option<BoxedAction>;
    fn is_dead_end(&self, state: &BoxedState) -> bool;
    fn pack(&self, state: &BoxedState) -> BoxedState;
    fn unpack(&self, packed: &BoxedState) -> BoxedState;
    fn has_objective(&self) -> bool;
    fn potential(&self, state: &BoxedState) -> i64;
    /// What costs are worth in an instance that starts in `start`.
    #[cfg_attr(not(feature = "analysis"), expect(dead_code))]
    fn valuation(&self, start: &BoxedState) -> Valuation;
}

impl<P: Puzzle> BoxedRules for P {
    fn start(&self) -> BoxedState {
        BoxedState::new(Puzzle::start(self))
    }

    fn is_goal(&self, state: &BoxedState) -> bool {
        outlined::is_goal(self, state.typed())
    }

    fn actions(&self, state: &BoxedState) -> Vec<BoxedAction> {
        BoxedAction::list(outlined::actions(self, state.typed()).as_slice())
    }

    fn legal_actions(&self, state: &BoxedState) -> Vec<BoxedAction> {
        BoxedAction::list(outlined::legal_actions(self, state.typed()).as_slice())
    }

    fn apply(&self, state: &mut BoxedState, action: &BoxedAction) {
        outlined::apply(self, state.typed_mut(), action.typed());
    }

    fn cost(&self, state: &BoxedState, action: &BoxedAction) -> Cost {
        outlined::cost(self, state.typed(), action.typed())
    }

    fn undo(&self, action: &BoxedAction) -> Option<BoxedAction> {
        Puzzle::undo(self, action.typed()).map(BoxedAction::new)
    }

    fn is_dead_end(&self, state: &BoxedState) -> bool {
        Puzzle::is_dead_end(self, state.typed())
    }

    fn pack(&self, state: &BoxedState) -> BoxedState {
        BoxedState::new(self.packing().pack(state.typed()))
    }

    fn unpack(&self, packed: &BoxedState) -> BoxedState {
        BoxedState::new(self.packing().unpack(packed.typed()))
    }

    fn has_objective(&self) -> bool {
        self.objective().is_some()
    }

    fn potential(&self, state: &BoxedState) -> i64 {
        potential(self, state.typed())
    }

    fn valuation(&self, start: &BoxedState) -> Valuation {
        Valuation::of(self, start.typed())
    }
}

/// The state after `action`.
pub(crate) fn successor(
    rules: &dyn BoxedRules,
    state: &BoxedState,
    action: &BoxedAction,
) -> BoxedState {
    let mut next = state.clone();
    rules.apply(&mut next, action);
    next
}

/// The moves from the start that have these places among the [`actions`](Puzzle::actions).
pub(crate) fn actions_at(rules: &dyn BoxedRules, places: &[usize]) -> Vec<BoxedAction> {
    let (mut state, mut actions) = (rules.start(), Vec::new());
    for &place in places {
        // Only a puzzle whose equal states have other moves lacks it, which the replay then reports.
        let Some(action) = rules.actions(&state).into_iter().nth(place) else { break };
        rules.apply(&mut state, &action);
        actions.push(action);
    }
    actions
}
