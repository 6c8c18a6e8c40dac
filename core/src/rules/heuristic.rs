//! Estimates of the cost that remains.

use std::any::Any;

use crate::{Cost, Evaluation, INFINITE, Puzzle};

/// What a heuristic promises. Engines derive what they may claim from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// Nothing: the heuristic orders states and proves nothing.
    None,
    /// It never exceeds the cost of a cheapest solution.
    Admissible,
    /// It is admissible, and no move lowers it by more than the move's cost.
    Consistent,
}

impl Guarantee {
    /// Whether estimates are lower bounds.
    #[inline]
    pub fn is_admissible(self) -> bool {
        self != Self::None
    }

    /// What two heuristics both promise.
    pub(crate) fn weaker(self, other: Self) -> Self {
        if self == Self::Consistent || other == Self::None { other } else { self }
    }
}

/// The constants of a [`Heuristic`]: its units, and how it likes to be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Properties {
    pub(crate) scale: Cost,
    pub(crate) batch_size: usize,
    pub(crate) prefers_batches: bool,
    pub(crate) is_incremental: bool,
    pub(crate) is_slow: bool,
}

impl Default for Properties {
    #[inline(always)]
    fn default() -> Self {
        Self {
            scale: 1,
            batch_size: 32,
            prefers_batches: false,
            is_incremental: false,
            is_slow: false,
        }
    }
}

impl Properties {
    /// Sets how many units of the estimate make one unit of cost, for a ranking that is finer than
    /// costs. Engines order states by `scale × cost so far + estimate`. The default is 1, and an
    /// admissible heuristic must keep that.
    #[inline(always)]
    pub fn with_scale(self, scale: Cost) -> Self {
        Self { scale: scale.max(1), ..self }
    }

    /// Sets the most states in a call of [`Heuristic::estimate_batch`], which is 32 by default.
    /// Limits are checked between batches.
    #[inline(always)]
    pub fn with_batch_size(self, batch_size: usize) -> Self {
        Self { batch_size: batch_size.max(1), ..self }
    }

    /// Says whether batches are so much faster, as for lookups in a large table, that IDA* should use
    /// them in place of [`Heuristic::update`].
    #[inline(always)]
    pub fn with_batches_preferred(self, prefers_batches: bool) -> Self {
        Self { prefers_batches, ..self }
    }

    /// Says whether [`Heuristic::update`] is about as quick as a move. On a puzzle with cycles, a beam
    /// then ranks every move with it, and stores only the states that it keeps.
    #[inline(always)]
    pub fn with_incremental(self, is_incremental: bool) -> Self {
        Self { is_incremental, ..self }
    }

    /// Says whether one estimate takes as long as hundreds of moves. If its bound does, `auto` finds
    /// solutions with `alternation`, which evaluates few states, and proves with A*.
    #[inline(always)]
    pub fn with_slow(self, is_slow: bool) -> Self {
        Self { is_slow, ..self }
    }

    /// See [`with_scale`](Self::with_scale).
    #[inline(always)]
    pub fn scale(self) -> Cost {
        self.scale
    }

    /// See [`with_batch_size`](Self::with_batch_size).
    #[inline(always)]
    pub fn batch_size(self) -> usize {
        self.batch_size
    }
}

/// An estimate of the cost from a state to a goal: lower is better.
///
/// Only [`estimate`](Self::estimate) is required. The other methods are in three groups:
///
/// | group | methods |
/// |---|---|
/// | What the estimate is | [`guarantee`](Self::guarantee), [`properties`](Self::properties) |
/// | The same estimate, faster | [`update`](Self::update), [`estimate_batch`](Self::estimate_batch) |
/// | Further advice, which some engines take | [`estimate_with_preferred`](Self::estimate_with_preferred), [`evaluate`](Self::evaluate), [`distance_to_go`](Self::distance_to_go), [`niche`](Self::niche), [`refute`](Self::refute), [`toward_start`](Self::toward_start) |
///
/// Threads share one heuristic. If it needs memory to work in, keep that in a
/// [`Scratch`](crate::Scratch). If it wraps another heuristic, mark its `impl` with
/// `#[deny(clippy::missing_trait_methods)]`, so that it cannot forget to pass a method on.
pub trait Heuristic<P: Puzzle>: Send + Sync {
    /// The estimate for `state`, or [`INFINITE`](crate::INFINITE) if it has no solution.
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost;

    // What the estimate is.

    /// What the estimates promise.
    fn guarantee(&self) -> Guarantee {
        Guarantee::None
    }

    /// Its units, and how it likes to be called.
    #[inline(always)]
    fn properties(&self) -> Properties {
        Properties::default()
    }

    // The same estimate, faster.

    /// The estimate for `child`, which `action` led to from `parent`, given the parent's.
    /// It must equal [`estimate`](Self::estimate).
    fn update(
        &self,
        puzzle: &P,
        _parent: &P::State,
        _parent_estimate: Cost,
        _action: P::Action,
        child: &P::State,
    ) -> Cost {
        self.estimate(puzzle, child)
    }

    /// The estimates for [a batch](Properties::with_batch_size) of states, for heuristics that are
    /// faster on many at once. Each must equal [`estimate`](Self::estimate).
    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        for (state, estimate) in states.iter().zip(estimates) {
            *estimate = self.estimate(puzzle, state);
        }
    }

    // Further advice.

    /// Gives the [`estimate`](Self::estimate), and adds to `preferred` those of the state's moves that
    /// look most promising. Best-first search with the key `preferred` tries them sooner. A poor choice
    /// can only cost time.
    fn estimate_with_preferred(
        &self,
        puzzle: &P,
        state: &P::State,
        _preferred: &mut Vec<P::Action>,
    ) -> Cost {
        self.estimate(puzzle, state)
    }

    /// All that `alternation` asks of the last state of a path. Override it to give several estimates,
    /// or one that depends on the path. They only order the search, so they need keep no law, except
    /// that one is [`INFINITE`] only where [`estimate`](Self::estimate) is.
    fn evaluate(&self, puzzle: &P, state: &P::State, evaluation: &mut Evaluation<P::Action>) {
        let estimate = self.estimate_with_preferred(puzzle, state, evaluation.preferred());
        let is_wanted = evaluation.counts_moves() && estimate != INFINITE;
        let distance = if is_wanted { self.distance_to_go(puzzle, state) } else { None };
        evaluation.add_estimate(distance.map_or(estimate, |it| it.min(INFINITE - 1)));
    }

    /// How many moves a cheap solution from `state` has, for every state or for none. Where moves
    /// differ in cost, this leads to a goal sooner than the estimate does. It need not be a bound.
    fn distance_to_go(&self, _puzzle: &P, _state: &P::State) -> Option<u64> {
        None
    }

    /// A hash of the features of `state` that will last, for every state or for none. A beam takes
    /// the best state of each niche before any second best, so that it does not fill with near twins.
    fn niche(&self, _puzzle: &P, _state: &P::State) -> Option<u64> {
        None
    }

    /// A stronger and dearer test, for a batch of states with their `budgets`. It may set
    /// `is_refuted` for each that has no solution of at most that cost, and leaves the rest.
    /// `branch-and-bound` asks its bound this, where all other pruning has left a layer two
    /// batches or more.
    fn refute(
        &self,
        _puzzle: &P,
        _states: &[&P::State],
        _budgets: &[Cost],
        _is_refuted: &mut [bool],
    ) {
    }

    /// The same kind of estimate for the cost from the start to a state, for `bidirectional`.
    /// It is consistent if it is 0 at the start, and no move raises it by more than its cost.
    fn toward_start(&self, _puzzle: &P) -> Option<Box<dyn Heuristic<P>>> {
        None
    }

    /// The table of `cosets`, if that is all there is to this heuristic. IDA* then looks up the
    /// children of many states at once, without making them.
    #[doc(hidden)]
    fn as_coset_table(&self) -> Option<&dyn Any> {
        None
    }
}

/// The heuristic that knows nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    fn estimate(&self, _: &P, _: &P::State) -> Cost {
        0
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }
}
