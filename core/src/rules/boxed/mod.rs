//! States, moves and rules whose types are hidden.
//!
//! Code that is generic over the puzzle is compiled again for every puzzle. Code that can afford a
//! dynamic call for each rule uses these instead, and is compiled once.

mod knowledge;
mod value;

use std::{
    fmt::{self, Debug},
    hash::{Hash, Hasher},
};

pub(crate) use self::knowledge::{BoxedAdvisor, BoxedKnowledge};
use self::value::Value;
use super::{Action, Cost, Packing, Puzzle, State, Valuation, outlined, potential, stable_hash};

/// A state of any type. It prints, compares and hashes as that state does.
#[derive(Clone)]
pub(crate) struct BoxedState {
    value: Value<6>,
    methods: &'static StateMethods,
}

struct StateMethods {
    hash: fn(&BoxedState) -> u64,
    bytes: fn(&BoxedState) -> usize,
}

impl BoxedState {
    #[inline(never)]
    pub(crate) fn new<S: State>(state: S) -> Self {
        let methods = const {
            &StateMethods {
                hash: |state| stable_hash(state.typed::<S>()),
                bytes: |state| size_of::<S>() + state.typed::<S>().heap_bytes(),
            }
        };
        Self { value: Value::new(state), methods }
    }

    #[inline]
    pub(crate) fn typed<S: State>(&self) -> &S {
        self.value.get()
    }

    #[inline]
    pub(crate) fn typed_mut<S: State>(&mut self) -> &mut S {
        self.value.get_mut()
    }
}

impl PartialEq for BoxedState {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for BoxedState {}

impl Hash for BoxedState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64((self.methods.hash)(self));
    }
}

impl Debug for BoxedState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(formatter)
    }
}

impl State for BoxedState {
    /// All that the state takes, wherever it lies.
    fn heap_bytes(&self) -> usize {
        (self.methods.bytes)(self)
    }
}

/// A move of any type. It prints and compares as that move does.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct BoxedAction(Value<1>);

impl BoxedAction {
    #[inline]
    pub(crate) fn new<A: Action>(action: A) -> Self {
        Self(Value::new(action))
    }

    #[inline]
    pub(crate) fn typed<A: Action>(&self) -> A {
        *self.0.get()
    }

    #[inline(never)]
    pub(crate) fn list<A: Action>(actions: &[A]) -> Vec<Self> {
        actions.iter().copied().map(Self::new).collect()
    }

    #[inline(never)]
    pub(crate) fn typed_list<A: Action>(actions: &[Self]) -> Vec<A> {
        actions.iter().map(Self::typed).collect()
    }
}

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
