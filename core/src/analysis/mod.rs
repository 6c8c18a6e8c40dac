//! The questions that a puzzle's designer asks: how many cheapest solutions there are, which they
//! are, which solutions are a little dearer, what each first move leads to, and which starts are
//! hardest.
//!
//! A solution is a sequence of [legal moves](Puzzle::legal_actions) that ends at its first goal.
//! No rule that could discard a cheapest one is used.

mod cheapest;
mod hardest;
mod reached;
mod slack;
mod states;

use std::{cell::RefCell, fmt};

pub use hardest::Hardest;
use num_bigint::BigUint;

use self::{
    cheapest::Cheapest,
    reached::Reached,
    slack::Listed,
    states::{States, actions_at, with_states},
};
use crate::{
    Cost, Heuristic, INFINITE, Monitor, Outcome, Puzzle, SearchError, Solver, Status, Stop,
    rules::{boxed::BoxedRules, outlined},
};

/// What to find out beside the number of cheapest solutions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Questions {
    /// How many cheapest solutions to list. The default is none.
    pub list: usize,
    /// Whether to work out what each first move leads to, which is the default.
    pub first_moves: bool,
    /// Lists instead the solutions that cost up to so much more than the cheapest, cheapest first.
    /// If the puzzle has an [`Objective`](crate::Objective), this is a difference of values.
    ///
    /// Of the orders in which commuting moves can be played, only the first is listed. Where moves
    /// are [uniform](Puzzle::reference_state), no two of them do what one move or none does.
    /// The states need not fit in memory. Nothing is counted, and no first move is worked out.
    pub slack: Option<f64>,
}

impl Default for Questions {
    fn default() -> Self {
        Self { list: 0, first_moves: true, slack: None }
    }
}

/// The answers to [`Questions`], with moves of type `A`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis<A> {
    /// The status, the cost, a solution and the work. Its `stopped_by` is set if any question was
    /// left open, although the cost may be proved.
    pub outcome: Outcome<A>,
    /// The number of cheapest solutions, unless a limit came first.
    pub count: Option<Count>,
    /// The first of them in the order of the moves, or those within the
    /// [slack](Questions::slack). None of these visits a state twice.
    pub listed: Vec<Vec<A>>,
    /// The cost of each listed solution.
    pub listed_costs: Vec<Cost>,
    /// The first moves that were worked out, in their order.
    pub first_moves: Vec<FirstMove<A>>,
}

/// The best solution that begins with a certain move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FirstMove<A> {
    /// The move.
    pub action: A,
    /// The cost of the whole solution, or `None` if there is none within the limit on cost.
    pub cost: Option<Cost>,
    /// Its value, if the puzzle has an [`Objective`](crate::Objective).
    pub value: Option<f64>,
}

/// A number of solutions, of any size. It prints in decimal, or as `infinite` if a cheapest
/// solution can go round a free cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count(Option<BigUint>);

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(Some(count.into()))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(count) => count.fmt(formatter),
            None => formatter.pad("infinite"),
        }
    }
}

/// The answers so far, which outlast a limit. A move is known by its place among the legal ones.
#[derive(Default)]
struct Findings {
    count: Option<Count>,
    listed: Vec<Listed>,
    first_moves: Vec<FirstMove<u32>>,
    stop: Option<Stop>,
}

impl Solver {
    /// Counts the cheapest solutions, and answers `questions`. It stores the states that `bound`
    /// cannot rule out, and ignores a bound that is not admissible.
    pub fn analyse<P: Puzzle>(
        &self,
        puzzle: &P,
        bound: &dyn Heuristic<P>,
        questions: Questions,
    ) -> Result<Analysis<P::Action>, SearchError> {
        self.analyse_unless(None, puzzle, bound, questions)
    }

    /// After a `stop`, gives only what needs no search.
    pub(crate) fn analyse_unless<P: Puzzle>(
        &self,
        stop: Option<Stop>,
        puzzle: &P,
        bound: &dyn Heuristic<P>,
        questions: Questions,
    ) -> Result<Analysis<P::Action>, SearchError> {
        let found = RefCell::new(Findings::default());
        let mut outcome = self.run(puzzle, bound, bound, &|search| {
            let found = &mut *found.borrow_mut();
            let ended = match (stop, questions.slack) {
                (Some(stop), _) => Err(stop),
                (None, Some(slack)) => {
                    let slack = search.valuation().cost_of_difference(slack);
                    slack::list((search, search), slack, questions.list, &mut found.listed)
                }
                (None, None) => {
                    with_states(search, &mut |states| found.search(search, states, questions))
                }
            };
            found.stop = ended.err();
            ended
        })?;
        let mut found = found.into_inner();
        outcome.stopped_by = found.stop;
        let is_solved_at_start = outcome.actions.as_ref().is_some_and(Vec::is_empty);
        found.add_what_needs_no_search(puzzle, outcome.status, is_solved_at_start, questions);

        let (mut listed, mut first_moves) = (Vec::new(), Vec::new());
        for (_, places) in &found.listed {
            listed.push(actions_at(puzzle, places));
        }
        if !found.first_moves.is_empty() {
            let legal = outlined::legal_actions(puzzle, &puzzle.start());
            for &FirstMove { action, cost, value } in &found.first_moves {
                first_moves.push(FirstMove {
                    action: legal.as_slice()[action as usize],
                    cost,
                    value,
                });
            }
        }
        let (count, listed_costs) = (found.count.take(), found.listed_costs());
        Ok(Analysis { outcome, count, listed, listed_costs, first_moves })
    }
}

impl Findings {
    fn listed_costs(&self) -> Vec<Cost> {
        self.listed.iter().map(|&(cost, _)| cost).collect()
    }

    fn search(
        &mut self,
        monitor: &Monitor,
        states: &mut dyn States,
        questions: Questions,
    ) -> Result<(), Stop> {
        let mut reached = Reached::new(monitor, states);
        let Some(solved) = reached.find_all_cheapest()? else { return Ok(()) };
        let cheapest = Cheapest::new(&mut reached, &solved)?;
        reached.states.report(&cheapest.any());
        self.count = Some(cheapest.count(monitor)?);
        cheapest.list(monitor, questions.list, &mut self.listed)?;
        if !questions.first_moves {
            return Ok(());
        }

        // The best moves are known already, so a limit must not come between them and the user.
        let mut steps = Vec::new();
        reached.states.expand(0, &mut steps)?;
        let (mut known, mut ended) = (vec![None; steps.len()], Ok(()));
        for is_best in [true, false] {
            for (action, known) in (0..).zip(&mut known) {
                if ended.is_ok() && cheapest.can_begin_with(action) == is_best {
                    ended = reached.cheapest_through(action as usize).map(|cost| {
                        let value = monitor.valuation().value(cost);
                        let cost = (cost != INFINITE).then_some(cost);
                        *known = Some(FirstMove { action, cost, value });
                    });
                }
            }
        }
        self.first_moves.extend(known.into_iter().flatten());
        ended
    }

    fn add_what_needs_no_search(
        &mut self,
        puzzle: &dyn BoxedRules,
        status: Status,
        is_solved_at_start: bool,
        questions: Questions,
    ) {
        if is_solved_at_start {
            self.count = Some(1.into());
            self.listed = vec![(0, Vec::new()); questions.list.min(1)];
        } else if matches!(status, Status::Unsolvable | Status::ExceedsMaxCost) {
            self.count = (status == Status::Unsolvable).then(|| 0.into());
            let start = puzzle.start();
            if questions.first_moves && questions.slack.is_none() && !puzzle.is_goal(&start) {
                let places = 0..puzzle.legal_actions(&start).len() as u32;
                self.first_moves =
                    places.map(|action| FirstMove { action, cost: None, value: None }).collect();
            }
        }
    }
}
