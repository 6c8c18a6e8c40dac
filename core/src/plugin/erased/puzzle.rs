//! A puzzle of any type, and the little of each command that is compiled for it.

use std::sync::Arc;

use super::{
    SolutionValue,
    boxed::BoxedNotation,
    check::{Built, build},
    compiled::Compiled,
    strategy::{AnyHeuristicSpec, SolveError, Strategy},
};
use crate::{
    Cost, Exploration, Monitor, Outcome, Puzzle, SearchError, Solver,
    analysis::{Analysis, Count, Hardest, Questions},
    explore::{OnEdge, OnLayer, Walk, walk},
    plugin::{Description, Draw, Notation, Picture, Setup},
    rules::boxed::{BoxedAction, BoxedState},
};

/// An outcome in the puzzle's notation.
pub struct Answer {
    pub outcome: Outcome<String>,
    /// The solution as one line.
    pub line: Option<String>,
}

/// An analysis in the puzzle's notation.
pub struct Analysed {
    pub answer: Answer,
    pub count: Option<Count>,
    /// Each solution as one line, with its cost and its worth.
    pub listed: Vec<(String, Cost, SolutionValue)>,
    /// Each move's name, and the cost and worth of the best solution that begins with it.
    pub first_moves: Vec<(String, Option<(Cost, SolutionValue)>)>,
}

impl Analysed {
    fn add_solution(&mut self, puzzle: &dyn ErasedPuzzle, line: String, cost: Cost) {
        self.listed.push((line, cost, puzzle.solution_value(cost)));
    }

    fn add_first_move(
        &mut self,
        puzzle: &dyn ErasedPuzzle,
        action: BoxedAction,
        cost: Option<Cost>,
    ) {
        let name = puzzle.rules().move_names(&[action]).join(" ");
        self.first_moves.push((name, cost.map(|cost| (cost, puzzle.solution_value(cost)))));
    }
}

/// The rules for one instance of a puzzle of any type.
pub struct AnyPuzzle(pub(in crate::plugin) Result<Box<dyn ErasedPuzzle>, String>);

impl AnyPuzzle {
    /// Wraps a puzzle, whose type must be among its spec's `Puzzles`.
    pub fn new(puzzle: impl Notation + 'static) -> Self {
        Self(Ok(Box::new(Typed {
            puzzle: Arc::new(puzzle),
            draw: None,
            describe: |_, _, _| None,
            draw_solution: |_, _| None,
        })))
    }

    /// Like [`new`](Self::new), for a puzzle that `statewalk show` draws instead of printing.
    pub fn drawn<P: Notation + Draw + 'static>(puzzle: P) -> Self {
        let draw: DrawFn<P> = |puzzle, state, last| match last {
            Some(action) => puzzle.draw_after(state, action),
            None => puzzle.draw(state),
        };
        Self(Ok(Box::new(Typed {
            puzzle: Arc::new(puzzle),
            draw: Some(draw),
            describe: P::describe,
            draw_solution: P::draw_solution,
        })))
    }

    /// No puzzle, for this reason. The instance gets a record with that error, and the others are
    /// still answered.
    pub fn failed(cause: impl std::fmt::Display) -> Self {
        Self(Err(cause.to_string()))
    }
}

/// The methods that need the puzzle's type. All others work on boxed states, and are compiled once.
#[expect(private_bounds)]
pub trait ErasedPuzzle: Parts + Send + Sync {
    fn solve(&self, strategy: Strategy, setup: &Setup) -> Result<Answer, SolveError>;

    fn analyse(
        &self,
        strategy: Strategy,
        setup: &Setup,
        questions: Questions,
    ) -> Result<Analysed, SolveError>;

    /// `watch` is told the size of each layer as soon as that is whole.
    fn explore(&self, solver: &Solver, watch: &mut dyn FnMut(u64)) -> Exploration;
}

/// What the commands that are compiled once ask of a puzzle.
pub(super) trait Parts {
    fn rules(&self) -> &dyn BoxedNotation;

    /// The picture of a state, given the move that led to it, if the puzzle draws.
    fn draw(&self, state: &BoxedState, last: Option<&BoxedAction>) -> Option<Picture>;

    fn describe(&self, state: &BoxedState, action: &BoxedAction) -> Option<Description>;

    fn draw_solution(&self, actions: &[BoxedAction]) -> Option<Picture>;

    fn walk<'a>(
        &'a self,
        monitor: &'a Monitor,
        on_layer: &mut OnLayer,
        on_edge: Option<&mut OnEdge>,
    ) -> Walk<'a>;

    fn hardest_states(&self, solver: &Solver) -> Result<Hardest<BoxedState>, SearchError>;

    /// A heuristic that is to be checked.
    fn contender(&self, spec: &AnyHeuristicSpec, compiled: &Compiled, setup: &Setup) -> Built<'_>;
}

/// Draws a state, given the move that led to it.
type DrawFn<P> = fn(&P, &<P as Puzzle>::State, Option<<P as Puzzle>::Action>) -> Picture;

struct Typed<P: Puzzle> {
    /// A build of its tables may outlive its search.
    puzzle: Arc<P>,
    draw: Option<DrawFn<P>>,
    describe: fn(&P, &P::State, P::Action) -> Option<Description>,
    draw_solution: fn(&P, &[P::Action]) -> Option<Picture>,
}

impl<P: Notation> Typed<P> {
    #[inline(never)]
    fn answer(&self, outcome: Outcome<P::Action>) -> Answer {
        let line = outcome.actions.as_ref().map(|actions| self.puzzle.write_answer(actions));
        Answer { outcome: outcome.map(|actions| self.puzzle.move_names(&actions)), line }
    }
}

impl<P: Notation + 'static> ErasedPuzzle for Typed<P> {
    fn solve(&self, strategy: Strategy, setup: &Setup) -> Result<Answer, SolveError> {
        Ok(self.answer(strategy.solve(&self.puzzle, setup)?))
    }

    fn analyse(
        &self,
        strategy: Strategy,
        setup: &Setup,
        questions: Questions,
    ) -> Result<Analysed, SolveError> {
        let puzzle = &*self.puzzle;
        let Analysis { outcome, count, listed, listed_costs, first_moves } =
            strategy.analyse(&self.puzzle, setup, questions)?;
        let mut analysed = Analysed {
            answer: self.answer(outcome),
            count,
            listed: Vec::new(),
            first_moves: Vec::new(),
        };
        for (actions, &cost) in listed.iter().zip(&listed_costs) {
            analysed.add_solution(self, puzzle.write_answer(actions), cost);
        }
        for first in &first_moves {
            analysed.add_first_move(self, BoxedAction::new(first.action), first.cost);
        }
        Ok(analysed)
    }

    fn explore(&self, solver: &Solver, watch: &mut dyn FnMut(u64)) -> Exploration {
        solver.explore_watched(&*self.puzzle, watch)
    }
}

impl<P: Notation + 'static> Parts for Typed<P> {
    fn rules(&self) -> &dyn BoxedNotation {
        &*self.puzzle
    }

    fn draw(&self, state: &BoxedState, last: Option<&BoxedAction>) -> Option<Picture> {
        Some(self.draw?(&*self.puzzle, state.typed(), last.map(BoxedAction::typed)))
    }

    fn describe(&self, state: &BoxedState, action: &BoxedAction) -> Option<Description> {
        (self.describe)(&*self.puzzle, state.typed(), action.typed())
    }

    fn draw_solution(&self, actions: &[BoxedAction]) -> Option<Picture> {
        (self.draw_solution)(&*self.puzzle, &BoxedAction::typed_list(actions))
    }

    fn walk<'a>(
        &'a self,
        monitor: &'a Monitor,
        on_layer: &mut OnLayer,
        on_edge: Option<&mut OnEdge>,
    ) -> Walk<'a> {
        walk(&*self.puzzle, monitor, on_layer, on_edge)
    }

    fn hardest_states(&self, solver: &Solver) -> Result<Hardest<BoxedState>, SearchError> {
        solver.hardest_boxed(&*self.puzzle)
    }

    fn contender(&self, spec: &AnyHeuristicSpec, compiled: &Compiled, setup: &Setup) -> Built<'_> {
        build(&*self.puzzle, spec, compiled, setup)
    }
}
