//! A puzzle of any type, and what the runner's commands do with it.

use std::sync::Arc;

use rand::seq::IteratorRandom;

use super::{
    SolutionValue,
    check::{CheckError, Contenders, Solution, check},
    strategy::{SolveError, Strategy},
};
use crate::{
    Backward, Cost, Exploration, Objective, Outcome, Puzzle, Rng, SearchError, Solver, Stop,
    analysis::{Analysis, Count, Hardest, Questions},
    check::Report,
    control::replay,
    plugin::{Draw, Notation, Picture, Setup},
    rules::{Valuation, outlined},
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
    /// Each solution as one line.
    pub listed: Vec<String>,
    /// Each move's name, and the cost and worth of the best solution that begins with it.
    pub first_moves: Vec<(String, Option<(Cost, SolutionValue)>)>,
}

/// One state of a solution.
pub enum Frame {
    Drawn(Picture),
    /// The `Debug` form, for a puzzle that does not draw.
    Printed(String),
}

/// A whole state space as text. State 0 is the start.
pub struct LabelledGraph {
    /// Each state's `Debug` form, and whether it is a goal.
    pub states: Vec<(String, bool)>,
    /// The two states of each move, and its name.
    pub moves: Vec<(u32, u32, String)>,
}

/// States for training.
#[derive(Default)]
pub struct Labelled {
    /// A row for each state, as `Notation::write_numbers` gives it.
    pub rows: Vec<i32>,
    pub labels: Vec<f64>,
}

/// The rules for one instance of a puzzle of any type.
pub struct AnyPuzzle(pub(in crate::plugin) Result<Box<dyn ErasedPuzzle>, String>);

impl AnyPuzzle {
    /// Wraps a puzzle, whose type must be among its spec's `Puzzles`.
    pub fn new(puzzle: impl Notation + 'static) -> Self {
        Self(Ok(Box::new(Typed {
            puzzle: Arc::new(puzzle),
            draw: None,
            draw_solution: |_, _| None,
        })))
    }

    /// Like [`new`](Self::new), for a puzzle that `statewalk show` draws instead of printing.
    pub fn drawn<P: Notation + Draw + 'static>(puzzle: P) -> Self {
        let draw: DrawFn<P> = |puzzle, state, last| match last {
            Some(action) => puzzle.draw_after(state, action),
            None => puzzle.draw(state),
        };
        let puzzle = Arc::new(puzzle);
        Self(Ok(Box::new(Typed { puzzle, draw: Some(draw), draw_solution: P::draw_solution })))
    }

    /// No puzzle, for this reason. The instance gets a record with that error, and the others are
    /// still answered.
    pub fn failed(cause: impl std::fmt::Display) -> Self {
        Self(Err(cause.to_string()))
    }
}

/// Gets a move's name and the state after it, and says whether to go on.
type Visit<'a> = dyn FnMut(Option<String>, Frame) -> bool + 'a;

pub trait ErasedPuzzle: Send + Sync {
    fn solve(&self, strategy: Strategy, setup: &Setup) -> Result<Answer, SolveError>;

    fn analyse(
        &self,
        strategy: Strategy,
        setup: &Setup,
        questions: Questions,
    ) -> Result<Analysed, SolveError>;

    /// Each state as an input or, if the puzzle writes none, in its `Debug` form.
    fn hardest(&self, solver: &Solver) -> Result<Hardest<Result<String, String>>, SearchError>;

    /// The input for an instance that starts after so many random moves from the start, or from the
    /// first goal of a puzzle that lists them.
    fn scrambled(&self, is_from_goal: bool, moves: u64, rng: &mut Rng) -> Option<String>;

    /// What a solution of this cost is worth.
    fn solution_value(&self, cost: Cost) -> SolutionValue;

    /// The cost and the worth of the answer in `line`, or why it is no solution.
    fn verify(&self, line: &str) -> Result<(Cost, SolutionValue), String>;

    /// Whether `line` reads as moves, be they a solution or not.
    fn can_read(&self, line: &str) -> bool;

    /// Shows `visit` the start, and then each move of the answer in `line` with its state.
    fn frames(&self, line: Option<&str>, visit: &mut Visit) -> Result<(), String>;

    /// The one picture of the answer in `line`, if the puzzle draws such.
    fn overview(&self, line: &str) -> Option<Picture>;

    /// `watch` is told the size of each layer as soon as that is whole.
    fn explore(&self, solver: &Solver, watch: &mut dyn FnMut(u64)) -> Exploration;

    fn graph(&self, solver: &Solver) -> Result<LabelledGraph, Stop>;

    /// The states of the layers that were completed, each with its depth.
    fn states_by_depth(&self, solver: &Solver) -> (Exploration, Labelled);

    /// The states of the answer in `line`, each with what the rest of that answer adds.
    fn states_along(&self, line: &str) -> Result<Labelled, String>;

    /// Gives the cheapest solution that it met.
    fn check(
        &self,
        contenders: &Contenders,
        states: usize,
        report: &mut Report,
    ) -> Result<Option<Solution>, CheckError>;
}

/// Draws a state, given the move that led to it.
type DrawFn<P> = fn(&P, &<P as Puzzle>::State, Option<<P as Puzzle>::Action>) -> Picture;

struct Typed<P: Puzzle> {
    /// A build of its tables may outlive its search.
    puzzle: Arc<P>,
    draw: Option<DrawFn<P>>,
    draw_solution: fn(&P, &[P::Action]) -> Option<Picture>,
}

impl<P: Notation> Typed<P> {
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
        let Analysis { outcome, count, listed, first_moves } =
            strategy.analyse(&self.puzzle, setup, questions)?;
        let first_moves = first_moves.into_iter().map(|first| {
            let name = puzzle.move_names(&[first.action]).join(" ");
            (name, first.cost.map(|cost| (cost, self.solution_value(cost))))
        });
        let listed = listed.iter().map(|actions| puzzle.write_answer(actions)).collect();
        Ok(Analysed {
            answer: self.answer(outcome),
            count,
            listed,
            first_moves: first_moves.collect(),
        })
    }

    fn hardest(&self, solver: &Solver) -> Result<Hardest<Result<String, String>>, SearchError> {
        let hardest = solver.hardest(&*self.puzzle)?;
        let text = |state| self.puzzle.write_start(state).ok_or_else(|| format!("{state:?}"));
        Ok(hardest.with_states(hardest.states.iter().map(text).collect()))
    }

    fn scrambled(&self, is_from_goal: bool, moves: u64, rng: &mut Rng) -> Option<String> {
        let (puzzle, mut undo) = (&*self.puzzle, None);
        let mut state =
            if is_from_goal { puzzle.backward()?.goals().next()? } else { puzzle.start() };
        for _ in 0..moves {
            let onward =
                outlined::legal_actions(puzzle, &state).filter(|&action| Some(action) != undo);
            let Some(action) = onward.choose_stable(rng) else { break };
            outlined::apply(puzzle, &mut state, action);
            undo = puzzle.undo(action);
        }
        puzzle.write_start(&state)
    }

    fn solution_value(&self, cost: Cost) -> SolutionValue {
        let valuation = Valuation::of(&*self.puzzle, &self.puzzle.start());
        SolutionValue::new(cost, valuation.value(cost), valuation.maximises())
    }

    fn verify(&self, line: &str) -> Result<(Cost, SolutionValue), String> {
        let (puzzle, actions) = (&*self.puzzle, self.puzzle.read_answer(line)?);
        let cost = replay(puzzle, &actions, |state, action| puzzle.allows(state, action))
            .map_err(|fault| fault.to_string())?;
        let valuation = Valuation::of(puzzle, &puzzle.start());
        let value = valuation.total(puzzle, &actions)?.map(|total| total.value());
        Ok((cost, SolutionValue::new(cost, value, valuation.maximises())))
    }

    fn can_read(&self, line: &str) -> bool {
        self.puzzle.read_answer(line).is_ok()
    }

    fn frames(&self, line: Option<&str>, visit: &mut Visit) -> Result<(), String> {
        let puzzle = &*self.puzzle;
        let frame = |state: &P::State, last| match self.draw {
            Some(draw) => Frame::Drawn(draw(puzzle, state, last)),
            None => Frame::Printed(format!("{state:?}")),
        };
        let actions = line.map_or(Ok(Vec::new()), |line| puzzle.read_answer(line))?;
        let mut steps = actions.iter().zip(puzzle.move_names(&actions));
        let (mut state, mut name, mut last) = (puzzle.start(), None, None);
        while visit(name.take(), frame(&state, last))
            && let Some((&action, next_name)) = steps.next()
        {
            outlined::apply(puzzle, &mut state, action);
            (name, last) = (Some(next_name), Some(action));
        }
        Ok(())
    }

    fn overview(&self, line: &str) -> Option<Picture> {
        (self.draw_solution)(&*self.puzzle, &self.puzzle.read_answer(line).ok()?)
    }

    fn explore(&self, solver: &Solver, watch: &mut dyn FnMut(u64)) -> Exploration {
        solver.explore_watched(&*self.puzzle, watch)
    }

    fn graph(&self, solver: &Solver) -> Result<LabelledGraph, Stop> {
        let puzzle = &*self.puzzle;
        let (states, moves) = solver.states_and_moves(puzzle)?;
        let label = |state| (format!("{state:?}"), outlined::is_goal(puzzle, state));
        let name =
            |(from, to, action)| (from, to, puzzle.move_name(&states[from as usize], action));
        Ok(LabelledGraph {
            states: states.iter().map(label).collect(),
            moves: moves.into_iter().map(name).collect(),
        })
    }

    fn states_by_depth(&self, solver: &Solver) -> (Exploration, Labelled) {
        let mut labelled = Labelled::default();
        let exploration = solver.explore_states(&*self.puzzle, &mut |state, depth| {
            self.puzzle.write_numbers(state, &mut labelled.rows);
            labelled.labels.push(depth as f64);
        });
        (exploration, labelled)
    }

    fn states_along(&self, line: &str) -> Result<Labelled, String> {
        let (puzzle, mut labelled) = (&*self.puzzle, Labelled::default());
        let mut state = puzzle.start();
        for action in puzzle.read_answer(line)? {
            puzzle.write_numbers(&state, &mut labelled.rows);
            let value = puzzle.objective().map(|it| it.value(&state, action));
            labelled.labels.push(value.unwrap_or(outlined::cost(puzzle, &state, action) as f64));
            outlined::apply(puzzle, &mut state, action);
        }
        puzzle.write_numbers(&state, &mut labelled.rows);
        labelled.labels.push(puzzle.objective().map_or(0.0, |it| it.bonus(&state)));
        for step in (1..labelled.labels.len()).rev() {
            labelled.labels[step - 1] += labelled.labels[step];
        }
        Ok(labelled)
    }

    fn check(
        &self,
        contenders: &Contenders,
        states: usize,
        report: &mut Report,
    ) -> Result<Option<Solution>, CheckError> {
        check(&*self.puzzle, contenders, states, report)
    }
}
