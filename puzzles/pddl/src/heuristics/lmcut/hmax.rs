//! The cost of each proposition for a batch of states, where a conjunction costs as much as its dearest part.

use super::lanes::{Lane, Lanes};
use crate::{Facts, heuristics::Relaxation};

/// Numbers without repeats, in the order in which they came.
pub(super) struct Worklist {
    numbers: Vec<u32>,
    length: usize,
    has: Vec<bool>,
}

impl Worklist {
    pub(super) fn new(count: usize) -> Self {
        Self { numbers: vec![0; count + 1], length: 0, has: vec![false; count] }
    }

    /// Whether a number is wanted cannot be predicted, so no branch asks.
    #[inline(always)]
    pub(super) fn add_if(&mut self, is_wanted: bool, number: u32) {
        let has = &mut self.has[number as usize];
        self.numbers[self.length] = number;
        self.length += usize::from(is_wanted & !*has);
        *has |= is_wanted;
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[u32] {
        &self.numbers[..self.length]
    }

    /// Empties it, and gives what it had.
    #[inline(always)]
    pub(super) fn drain(&mut self) -> &[u32] {
        let numbers = &self.numbers[..std::mem::take(&mut self.length)];
        numbers.iter().for_each(|&number| self.has[number as usize] = false);
        numbers
    }
}

/// Costs only ever fall, until nothing changes (Bellman and Ford). The result is the same in any order, so
/// the states can share one.
pub(super) struct Hmax<T> {
    pub(super) propositions: Vec<Lanes<T>>,
    pub(super) conjunctions: Vec<Lanes<T>>,
    /// What is left of each action's cost.
    pub(super) actions: Vec<Lanes<T>>,
    /// The propositions that have become cheaper, and the conjunctions that may have.
    lowered: Worklist,
    stale: Worklist,
    changed: Worklist,
}

impl<T: Lane> Hmax<T> {
    pub(super) fn new(graph: &Relaxation) -> Self {
        let (propositions, conjunctions) = (graph.literals.len(), graph.members.len() as usize);
        Self {
            propositions: vec![Lanes::NONE; propositions],
            conjunctions: vec![Lanes::NONE; conjunctions],
            actions: graph.costs.iter().map(|&cost| Lanes::all(T::clamped(cost))).collect(),
            lowered: Worklist::new(propositions),
            stale: Worklist::new(conjunctions),
            changed: Worklist::new(conjunctions),
        }
    }

    /// Leaves only what is true in the `states` as reached.
    #[inline(always)]
    pub(super) fn begin(&mut self, graph: &Relaxation, states: &[&Facts]) {
        self.propositions.fill(!Lanes::NONE);
        self.conjunctions.fill(!Lanes::NONE);
        for (lane, state) in states.iter().enumerate() {
            graph.each_true(state, |proposition| {
                self.propositions[proposition as usize].0[lane] = T::ZERO;
                self.lowered.add_if(true, proposition);
            });
        }
    }

    /// Reaches `target` from a conjunction of this `cost`.
    #[inline(always)]
    pub(super) fn relax(&mut self, cost: Lanes<T>, action: u32, target: u32) {
        let (action, known) =
            (self.actions[action as usize], &mut self.propositions[target as usize]);
        self.lowered.add_if(lower(known, sum(cost, action)), target);
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, graph: &Relaxation) {
        let Self { propositions, conjunctions, actions, lowered, stale, changed } = self;
        let (propositions, conjunctions, actions) =
            (&mut propositions[..], &mut conjunctions[..], &actions[..]);
        while !lowered.as_slice().is_empty() {
            for &proposition in lowered.drain() {
                graph.users[proposition].iter().for_each(|&user| stale.add_if(true, user));
            }
            for &conjunction in stale.drain() {
                let mut cost = Lanes::NONE;
                for &member in &graph.members[conjunction] {
                    cost = cost.zip(propositions[member as usize], T::max);
                }
                changed.add_if(lower(&mut conjunctions[conjunction as usize], cost), conjunction);
            }
            for &conjunction in changed.drain() {
                let cost = conjunctions[conjunction as usize];
                for edge in &graph.edges[conjunction] {
                    let reached = sum(cost, actions[edge.action as usize]);
                    lowered.add_if(
                        lower(&mut propositions[edge.target as usize], reached),
                        edge.target,
                    );
                }
            }
        }
    }
}

/// What is unreached stays so, and nothing else becomes so.
#[inline(always)]
fn sum<T: Lane>(cost: Lanes<T>, action: Lanes<T>) -> Lanes<T> {
    cost.zip(action, |cost, action| cost.plus(action).min(T::HIGHEST_COST).max(cost))
}

/// Lowers `known` to `cost`, and tells whether that changed a lane.
#[inline(always)]
fn lower<T: Lane>(known: &mut Lanes<T>, cost: Lanes<T>) -> bool {
    let before = *known;
    *known = before.zip(cost, T::min);
    before != *known
}
