//! A search problem given by closures.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use crate::{
    Cost, Engine, Guarantee, Heuristic, INFINITE, Outcome, Packing, Puzzle, SearchError, Solver,
    State, engines::Auto,
};

type Function<'a, S, R> = Box<dyn Fn(&S) -> R + Send + Sync + 'a>;

/// A start, successors and a goal test, for any engine. It is the quick way in; a [`Puzzle`] is
/// faster, and can give engines more knowledge.
///
/// ```
/// use statewalk_core::{Guarantee, Problem, Solver, engines::AStar};
///
/// let maze = ["..#....", ".##.##.", ".....#."].map(str::as_bytes);
/// let steps = |&(row, column): &(usize, usize)| {
///     let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
///     [(up, column), (row + 1, column), (row, left), (row, column + 1)]
///         .into_iter()
///         .filter(|&(row, column)| maze.get(row).and_then(|row| row.get(column)) == Some(&b'.'))
///         .map(|cell| (cell, 1))
/// };
/// let outcome = Problem::new((0, 0), steps, |&cell| cell == (2, 6))
///     .with_heuristic(Guarantee::Consistent, |&(row, column)| (8 - row - column) as u64)
///     .solve(&Solver::new(), &AStar::default())?;
/// assert_eq!(outcome.cost, Some(12));
/// # Ok::<(), statewalk_core::SearchError>(())
/// ```
pub struct Problem<'a, S> {
    starts: Vec<S>,
    successors: Function<'a, S, Arc<[(S, Cost)]>>,
    is_goal: Function<'a, S, bool>,
    estimate: Function<'a, S, Cost>,
    guarantee: Guarantee,
}

impl<'a, S: State> Problem<'a, S> {
    /// The way from `start` to a goal. `successors` gives each next state with the cost of the step.
    pub fn new<I: IntoIterator<Item = (S, Cost)>>(
        start: S,
        successors: impl Fn(&S) -> I + Send + Sync + 'a,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'a,
    ) -> Self {
        Self::from_starts([start], successors, is_goal)
    }

    /// Like [`new`](Self::new), from whichever of `starts` is best.
    pub fn from_starts<I: IntoIterator<Item = (S, Cost)>>(
        starts: impl IntoIterator<Item = S>,
        successors: impl Fn(&S) -> I + Send + Sync + 'a,
        is_goal: impl Fn(&S) -> bool + Send + Sync + 'a,
    ) -> Self {
        Self {
            starts: starts.into_iter().collect(),
            successors: Box::new(move |state| successors(state).into_iter().collect()),
            is_goal: Box::new(is_goal),
            estimate: Box::new(|_| 0),
            guarantee: Guarantee::Consistent,
        }
    }

    /// Guides the search by an `estimate` of the cost that remains, which promises `guarantee`.
    pub fn with_heuristic(
        self,
        guarantee: Guarantee,
        estimate: impl Fn(&S) -> Cost + Send + Sync + 'a,
    ) -> Self {
        Self { estimate: Box::new(estimate), guarantee, ..self }
    }

    /// The short form of [`solve`](Self::solve), which is like [`solve`](crate::solve) for a puzzle.
    pub fn search(&self) -> Result<Outcome<S>, SearchError> {
        self.solve(&crate::short_form::solver(), &Auto::default())
    }

    /// Searches under the solver's limits. The outcome's `actions` are the states on the way, from
    /// a start to a goal.
    pub fn solve(&self, solver: &Solver, engine: &impl Engine) -> Result<Outcome<S>, SearchError> {
        let rules = Rules { problem: self, root: Node::new(None) };
        Ok(solver.solve(&rules, engine, &rules)?.map(|steps| rules.states_along(&steps)))
    }
}

/// The problem as a puzzle and its heuristic. A move is a place among a state's successors.
struct Rules<'a, S> {
    problem: &'a Problem<'a, S>,
    /// It stands for all starts at once and has all their successors, so no cost is added.
    root: Node<S>,
}

/// A state, or the root. Its clones keep its successors, so the closure runs once an expansion.
#[derive(Clone)]
struct Node<S> {
    state: Option<S>,
    successors: OnceLock<Arc<[(S, Cost)]>>,
}

impl<S> Node<S> {
    fn new(state: Option<S>) -> Self {
        Self { state, successors: OnceLock::new() }
    }
}

impl<S: State> Rules<'_, S> {
    fn states<'n>(&'n self, node: &'n Node<S>) -> &'n [S] {
        node.state.as_ref().map_or(&self.problem.starts, std::slice::from_ref)
    }

    fn successors<'n>(&'n self, node: &'n Node<S>) -> &'n [(S, Cost)] {
        let Problem { starts, successors, .. } = self.problem;
        match &node.state {
            Some(state) => node.successors.get_or_init(|| successors(state)),
            None => self.root.successors.get_or_init(|| {
                starts.iter().flat_map(|start| successors(start).to_vec()).collect()
            }),
        }
    }

    fn states_along(&self, steps: &[usize]) -> Vec<S> {
        let Problem { starts, successors, is_goal, .. } = self.problem;
        let mut passed = 0;
        let start = starts.iter().find(|start| {
            let Some(&first) = steps.first() else { return is_goal(start) };
            passed += successors(start).len();
            first < passed
        });
        let mut node = self.start();
        let later = steps.iter().filter_map(|&step| {
            self.apply(&mut node, step);
            node.state.clone()
        });
        start.cloned().into_iter().chain(later).collect()
    }
}

impl<S: State> Puzzle for Rules<'_, S> {
    type State = Node<S>;
    type Action = usize;

    fn start(&self) -> Node<S> {
        Node::new(match &self.problem.starts[..] {
            [only] => Some(only.clone()),
            _ => None,
        })
    }

    fn is_goal(&self, node: &Node<S>) -> bool {
        self.states(node).iter().any(&self.problem.is_goal)
    }

    fn actions(&self, node: &Node<S>) -> impl Iterator<Item = usize> {
        0..self.successors(node).len()
    }

    fn apply(&self, node: &mut Node<S>, step: usize) {
        *node = Node::new(Some(self.successors(node)[step].0.clone()));
    }

    fn cost(&self, node: &Node<S>, step: usize) -> Cost {
        self.successors(node)[step].1
    }

    fn packing(&self) -> impl Packing<Node<S>> {
        WithoutSuccessors
    }
}

impl<S: State> Heuristic<Self> for Rules<'_, S> {
    fn estimate(&self, _: &Self, node: &Node<S>) -> Cost {
        self.states(node).iter().map(&self.problem.estimate).min().unwrap_or(INFINITE)
    }

    fn guarantee(&self) -> Guarantee {
        self.problem.guarantee
    }
}

struct WithoutSuccessors;

impl<S: State> Packing<Node<S>> for WithoutSuccessors {
    type Packed = Option<S>;

    fn pack(&self, node: &Node<S>) -> Option<S> {
        node.state.clone()
    }

    fn unpack(&self, state: &Option<S>) -> Node<S> {
        Node::new(state.clone())
    }
}

impl<S: State> State for Node<S> {
    fn heap_bytes(&self) -> usize {
        self.state.heap_bytes()
    }
}

impl<S: State> PartialEq for Node<S> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<S: State> Eq for Node<S> {}

impl<S: State> Hash for Node<S> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl<S: State> fmt::Debug for Node<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.state.fmt(formatter)
    }
}
