//! An engine, and one search as the engine sees it.

use std::{fmt::Display, ops::Deref, sync::Mutex};

use super::{Interlude, Setup, found::Found};
use crate::{
    Cost, Heuristic, INFINITE, Monitor, MoveFilter, Outcome, Puzzle, SearchError, Status, Stop,
    Zero,
    rules::{Total, Valuation, charge, is_overcharged, outlined, too_fine_value, value_fault},
    wording::text_of,
};

/// A search strategy that works on any puzzle.
///
/// An engine counts nodes with a [`Meter`](crate::Meter), claims memory with a
/// [`Lease`](crate::Lease), passes on the [`Stop`] that either returns, offers solutions with
/// [`Search::report`], and records proofs with
/// [`raise_lower_bound`](crate::Monitor::raise_lower_bound). The status follows from those.
/// [`store`](crate::store) and [`MoveFilter`](crate::MoveFilter) are the parts to build it from.
pub trait Engine: Send + Sync {
    /// Whether its moves are the same under every admissible heuristic, so that it may use a table
    /// that other instances have earned.
    #[doc(hidden)]
    fn is_blind_to_ties(&self) -> bool {
        false
    }

    /// Searches from the start, which is not a goal.
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop>;
}

/// What an [`Engine`] is given: the puzzle, its bound, a place to report solutions,
/// and by `Deref` the [`Monitor`] with the limits.
pub struct Search<'a, P: Puzzle> {
    puzzle: &'a P,
    bound: &'a dyn Heuristic<P>,
    monitor: &'a Monitor<'a>,
    found: &'a Mutex<Found<P::Action>>,
    pub(crate) interlude: Option<&'a Interlude<'a>>,
    /// The host's tables, for an engine that builds some.
    pub(crate) setup: Option<&'a Setup<'a>>,
}

impl<'a, P: Puzzle> Search<'a, P> {
    pub(crate) fn new(
        puzzle: &'a P,
        monitor: &'a Monitor,
        found: &'a Mutex<Found<P::Action>>,
    ) -> Self {
        Self { puzzle, bound: &Zero, monitor, found, interlude: None, setup: None }
    }

    /// The same search, in which A* and IDA* pause for `interlude`.
    pub(crate) fn with_interlude<'s>(&'s self, interlude: Option<&'s Interlude>) -> Search<'s, P> {
        Search { interlude, ..*self }
    }

    #[cfg(feature = "plugin")]
    pub(crate) fn with_setup<'s>(&'s self, setup: &'s Setup) -> Search<'s, P> {
        Search { setup: Some(setup), ..*self }
    }

    /// Gives `engine` this search with another `bound`, unless that settles it at the start.
    pub(crate) fn run_engine(
        &self,
        heuristic: &dyn Heuristic<P>,
        bound: &dyn Heuristic<P>,
        engine: &dyn Fn(&Search<P>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let bound = if bound.guarantee().is_admissible() { bound } else { &Zero };
        let start = self.puzzle.start();
        let estimate = heuristic.estimate(self.puzzle, &start);
        self.note_initial_estimate(estimate, heuristic.guarantee().is_admissible());
        self.raise_lower_bound(bound.estimate(self.puzzle, &start));
        if self.is_decided() { Ok(()) } else { engine(&Search { bound, ..*self }) }
    }

    /// The instance to solve.
    pub fn puzzle(&self) -> &'a P {
        self.puzzle
    }

    /// An admissible heuristic, for pruning and proofs. Call it on batches of states.
    pub fn bound(&self) -> &'a dyn Heuristic<P> {
        self.bound
    }

    /// The filter that plays forced moves and never undoes `last`, which is `None` at the start,
    /// as far as the [`pruning`](Monitor::pruning) allows.
    ///
    /// This is safe with duplicate detection: which move is forced depends on the state alone, and
    /// an undo leads to a state that was reached at no more cost.
    #[inline(always)]
    pub fn moves_after<'s>(&self, last: Option<P::Action>) -> MoveFilter<'s, P> {
        MoveFilter::after(self.puzzle, self.pruning(), last)
    }

    /// The puzzle's [`is_dead_end`](Puzzle::is_dead_end), unless that is switched off.
    #[inline(always)]
    pub fn is_dead_end(&self, state: &P::State) -> bool {
        self.pruning().is_dead_end(self.puzzle, state)
    }

    /// The puzzle's [`cost`](Puzzle::cost) of a move. If its [`Objective`](crate::Objective) gives
    /// none, that is [`INFINITE`], and the search ends with an error that names the move.
    #[inline(always)]
    pub fn cost(&self, state: &P::State, action: P::Action) -> Cost {
        self.checked(state, action, self.puzzle.cost(state, action))
    }

    /// [`cost`](Self::cost), for code outside the inner loops.
    pub(crate) fn outlined_cost(&self, state: &P::State, action: P::Action) -> Cost {
        self.checked(state, action, outlined::cost(self.puzzle, state, action))
    }

    /// Like [`cost`](Self::cost), but without playing the move again.
    #[inline(always)]
    pub(crate) fn cost_to(&self, state: &P::State, action: P::Action, child: &P::State) -> Cost {
        if self.puzzle.objective().is_none() {
            return self.puzzle.cost(state, action);
        }
        self.checked(state, action, charge(self.puzzle, state, action, child))
    }

    #[inline(always)]
    fn checked(&self, state: &P::State, action: P::Action, cost: Cost) -> Cost {
        if self.puzzle.objective().is_some() {
            if cost == INFINITE {
                self.end_with(bad_value(self.puzzle, state, action));
            } else if cost == 0 && is_overcharged(self.puzzle, state, action) {
                self.note_overcharge();
            }
        }
        cost
    }

    /// Ends the search with an error if rounding changes the value of a move. An analysis needs this,
    /// since it takes paths of equal cost to be equally good.
    #[cfg_attr(not(feature = "analysis"), expect(dead_code))]
    pub(crate) fn require_exact(&self, state: &P::State, action: P::Action) {
        if let Some(value) = too_fine_value(self.puzzle, state, action) {
            self.end_with(SearchError::Value(format!(
                "the move {action:?} has the value {value}, and rounding that could make unequal \
                 solutions tie: give the objective more `decimals`, or round its values"
            )));
        }
    }

    /// Offers a solution. It is replayed, and kept if it costs less than the
    /// [`ceiling`](Monitor::ceiling). One that does not replay makes the search an error.
    pub fn report(&self, actions: Vec<P::Action>) {
        let is_open = |state: &_, action| {
            let mut open = outlined::actions(self.puzzle, state);
            open.any(|it| it == action)
                || outlined::legal_actions(self.puzzle, state).any(|it| it == action)
        };
        let replayed = replay(self.puzzle, &actions, is_open);
        let mut found = self.found.lock().expect("no report panicked");
        match replayed {
            Ok(cost) if cost < self.ceiling() => {
                let total = self.valuation().total(self.puzzle, &actions);
                found.add(self.monitor, (actions, cost), total);
            }
            Ok(_) => {}
            // Overflow is an error only if no cheaper solution turns up.
            Err(SearchError::CostOverflow) => _ = self.note_overflow(),
            Err(fault) => found.fault = Some(fault),
        }
    }

    /// The moves of the best solution so far, which an earlier phase may have found.
    pub fn best_actions(&self) -> Option<Vec<P::Action>> {
        let found = self.found.lock().expect("no report panicked");
        found.cheapest.as_ref().map(|solution| solution.actions.clone())
    }

    /// Ends the search as a [`SearchError::Engine`]: `return Err(search.fail("…"))`.
    pub fn fail(&self, cause: impl Display) -> Stop {
        self.end_with(SearchError::Engine(cause.to_string()))
    }

    #[cold]
    fn end_with(&self, fault: SearchError) -> Stop {
        self.found.lock().expect("no report panicked").fault.get_or_insert(fault);
        self.note_failure();
        Stop::Error
    }

    pub(crate) fn conclude(self, stop: Option<Stop>) -> Result<Outcome<P::Action>, SearchError> {
        let (monitor, valuation) = (self.monitor, self.valuation());
        let found = std::mem::take(&mut *self.found.lock().expect("no report panicked"));
        if let Some(fault) = found.fault {
            return Err(fault);
        }
        if stop == Some(Stop::Error) {
            return Err(SearchError::Engine("the engine failed, and gave no cause".to_owned()));
        }
        let bound = found.bound(monitor)?;
        let stopped_by = stop.filter(|_| !monitor.is_decided());
        // A search that a limit cut may have had cheaper paths left.
        let has_only_overflows =
            monitor.has_overflowed() && monitor.ceiling() == INFINITE && stopped_by.is_none();
        if has_only_overflows {
            return Err(SearchError::CostOverflow);
        }
        let status = found.status(monitor, bound);
        if let (None, Some(denial)) = (&found.best, found.denial) {
            let cause = "rounding cannot decide this instance: the search found a solution, but";
            return Err(SearchError::Value(format!("{cause} {denial}")));
        }
        let cost = found.best.as_ref().map(|best| best.cost);
        let value = found.best.as_ref().and_then(|best| best.total).map(Total::value);
        let (lower_bound, value_bound) = match status {
            Status::Optimal => (cost, value),
            _ => (Some(bound).filter(|&bound| bound != INFINITE), valuation.value(bound)),
        };
        monitor.charge_phase();
        let counts = std::mem::take(&mut *monitor.counts());
        Ok(Outcome {
            depth: monitor.depth().filter(|_| stopped_by.is_some() && found.best.is_none()),
            status,
            actions: found.best.map(|best| best.actions),
            cost,
            lower_bound,
            value,
            value_bound,
            is_undecided_by_rounding: monitor.is_decided()
                && matches!(status, Status::Solved | Status::Unknown),
            maximises: valuation.maximises(),
            stopped_by,
            expanded: monitor.expanded(),
            generated: monitor.generated(),
            reopened: counts.reopened,
            iterations: counts.iterations,
            seconds: monitor.seconds(),
            setup_seconds: monitor.setup_seconds(),
            initial_estimate: counts.initial_estimate.filter(|&estimate| estimate != INFINITE),
            is_estimate_a_bound: counts.is_estimate_a_bound,
            phases: counts.phases,
            improvements: found.improvements,
            explanation: counts.explanation,
        })
    }
}

impl<'a, P: Puzzle> Deref for Search<'a, P> {
    type Target = Monitor<'a>;

    fn deref(&self) -> &Monitor<'a> {
        self.monitor
    }
}

#[cold]
fn bad_value<P: Puzzle>(puzzle: &P, state: &P::State, action: P::Action) -> SearchError {
    let (fault, state) = (value_fault(puzzle, state, action), text_of(state));
    SearchError::Value(format!("the move {action:?}, in the state {state}, {fault}"))
}

/// Plays `actions` from the start and gives their cost, if `allowed` accepts each and they end in
/// a goal.
pub(crate) fn replay<P: Puzzle>(
    puzzle: &P,
    actions: &[P::Action],
    allowed: impl Fn(&P::State, P::Action) -> bool,
) -> Result<Cost, SearchError> {
    if let Some(fault) = Valuation::fault(puzzle) {
        return Err(SearchError::Value(fault));
    }
    let mut state = puzzle.start();
    let mut cost: Cost = 0;
    for (index, &action) in actions.iter().enumerate() {
        if !allowed(&state, action) {
            return Err(SearchError::IllegalMove { step: index + 1 });
        }
        let step = outlined::cost(puzzle, &state, action);
        if step == INFINITE && puzzle.objective().is_some() {
            return Err(bad_value(puzzle, &state, action));
        }
        cost = cost.saturating_add(step);
        outlined::apply(puzzle, &mut state, action);
    }
    if !outlined::is_goal(puzzle, &state) {
        return Err(SearchError::GoalNotReached { moves: actions.len() });
    }
    if cost == INFINITE { Err(SearchError::CostOverflow) } else { Ok(cost) }
}
