//! A user's functions as a puzzle.

use std::sync::Arc;

use ahash::AHashMap;
use pyo3::{exceptions::PyValueError, prelude::*};
use statewalk::{
    Backward, Cost, Features, FirstSolution, Objective, Packing, Pieces, Puzzle, Resources,
    Simplification, Symmetry, estimate_of_value,
};

use super::{
    calls::{Amount, Calls, Edge, number},
    node::{Bare, Move, Node},
    object::Object,
    problem::Problem,
    scale::Scale,
};

const FEW_MOVES: usize = 16;

#[derive(Clone)]
pub(super) struct Rules {
    pub(super) problem: Arc<Problem>,
    pub(super) calls: Arc<Calls>,
    pub(super) start: Object,
}

impl Rules {
    #[inline]
    pub(super) fn steps<'n>(&self, node: &'n Node) -> &'n [(Move, Edge)] {
        node.facts().steps.get_or_init(|| {
            let function = ("successors", &self.problem.successors);
            let (mut steps, mut counts) = (Vec::<(Move, Edge)>::with_capacity(4), None);
            self.calls.for_each_edge(&self.problem, function, node.object(), |edge| {
                let (hash, place) = ((edge.1.hash ^ edge.1.hash >> 32) as u32, steps.len());
                // Among many moves, only those after the first few are counted in a table.
                let mut repeat =
                    steps.iter().take(FEW_MOVES).filter(|it| it.0.hash == hash).count();
                if place >= FEW_MOVES {
                    let counts = counts.get_or_insert_with(AHashMap::new);
                    repeat += *counts.entry(hash).and_modify(|it| *it += 1).or_insert(0);
                }
                steps.push((Move { hash, repeat: repeat as u32, place: place as u32 }, edge));
            });
            steps
        })
    }

    /// The place of `action` among the steps of `node`.
    #[inline]
    pub(super) fn place_of(&self, node: &Node, action: Move) -> Option<usize> {
        let (steps, place) = (self.steps(node), action.place as usize);
        match steps.get(place) {
            Some(step) if step.0 == action => Some(place),
            _ => self.find_place(node, action),
        }
    }

    #[cold]
    fn find_place(&self, node: &Node, action: Move) -> Option<usize> {
        let place = self.steps(node).iter().position(|it| it.0 == action);
        if place.is_none() {
            self.calls.attempt::<()>(|_| {
                Err(PyValueError::new_err(format!(
                    "successors gave different moves for {node:?} when it was asked again"
                )))
            });
        }
        place
    }

    #[inline]
    pub(super) fn edge<'n>(&self, node: &'n Node, action: Move) -> Option<&'n Edge> {
        Some(&self.steps(node)[self.place_of(node, action)?].1)
    }

    pub(super) fn test(&self, function: &Py<PyAny>, node: &Node) -> bool {
        self.calls.attempt(|py| function.bind(py).call1((node.object().value(),))?.is_truthy())
            == Some(true)
    }

    /// What `best_to_come` gives for a state that is no goal.
    fn to_come(&self, node: &Node) -> f64 {
        let (Some(function), state) = (&self.problem.best_to_come, node.object()) else {
            return 0.0;
        };
        let ask =
            |py: Python| number(&function.bind(py).call1((state.value(),))?, "best_to_come", state);
        *node.facts().best_to_come.get_or_init(|| {
            let bound = self.calls.attempt(ask).unwrap_or(0.0);
            if bound != f64::NEG_INFINITY {
                self.calls.note_bound(bound);
            }
            bound
        })
    }

    /// Whether `best_to_come` says that the state has no solution.
    fn is_hopeless(&self, node: &Node) -> bool {
        self.problem.maximise && !self.is_goal(node) && self.to_come(node) == f64::NEG_INFINITY
    }

    pub(super) fn bonus_of(&self, goal: &Node) -> Option<Amount> {
        let (function, place) = (self.problem.bonus.as_ref()?, || format!("the bonus of {goal:?}"));
        self.calls.attempt(|py| {
            self.calls.amount(&function.bind(py).call1((goal.object().value(),))?, true, &place)
        })
    }

    fn value_of(&self, amount: Amount) -> f64 {
        let most = self.calls.ruler.most();
        amount.given.clamp(-most, most)
    }

    /// The cost of a move that ends or begins in `node`, where no score is sought.
    pub(super) fn cost_of(&self, node: &Node, amount: Amount) -> Cost {
        match self.calls.ruler.scale {
            Scale::Whole => amount.whole as Cost,
            _ => estimate_of_value(self, node, self.value_of(amount)),
        }
    }
}

impl Puzzle for Rules {
    type State = Node;
    type Action = Move;

    fn start(&self) -> Node {
        Node::new(self.start.clone())
    }

    fn is_goal(&self, node: &Node) -> bool {
        *node.facts().is_goal.get_or_init(|| self.test(&self.problem.is_goal, node))
    }

    fn actions(&self, node: &Node) -> impl Iterator<Item = Move> {
        self.steps(node).iter().map(|step| step.0)
    }

    fn apply(&self, node: &mut Node, action: Move) {
        if let Some((_, next, _)) = self.edge(node, action) {
            *node = Node::new(next.clone());
        }
    }

    fn cost(&self, node: &Node, action: Move) -> Cost {
        match self.problem.maximise {
            true => statewalk::plugin::host::cost_by_objective(self, node, action),
            false => self.edge(node, action).map_or(1, |edge| self.cost_of(node, edge.2)),
        }
    }

    fn objective(&self) -> Option<&impl Objective<Node, Move>> {
        (self.problem.maximise || self.calls.ruler.scale != Scale::Whole).then_some(self)
    }

    fn is_dead_end(&self, node: &Node) -> bool {
        self.problem.is_dead_end.as_ref().is_some_and(|function| self.test(function, node))
            || self.is_hopeless(node)
    }

    fn progress(&self, node: &Node) -> Option<u64> {
        let function = ("progress", self.problem.progress.as_ref()?);
        let wanted = || "a whole number that is not negative".to_owned();
        Some(self.ask(function, node, wanted, |it| it.extract().ok()).unwrap_or(0))
    }

    fn packing(&self) -> impl Packing<Node> {
        Bare
    }

    fn resources(&self) -> Option<&impl Resources<Node>> {
        self.problem.dominance.as_ref().and(Some(self))
    }

    fn features(&self) -> Option<&impl Features<Node>> {
        (self.problem.numbered_facts.is_some() || self.problem.features.is_some()).then_some(self)
    }

    fn backward(&self) -> Option<&impl Backward<Node>> {
        self.problem.predecessors.as_ref().and(Some(self))
    }

    fn simplification(&self) -> Option<&impl Simplification<Node>> {
        self.problem.simplify.as_ref().and(Some(self))
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Node>> {
        self.problem.canonical.as_ref().and(Some(self))
    }

    fn pieces(&self) -> Option<&impl Pieces<Node>> {
        self.problem.forget.as_ref().and(Some(self))
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<Node, Move>> {
        self.problem.first_solution.as_ref().and(Some(self))
    }
}

impl Objective<Node, Move> for Rules {
    fn value(&self, node: &Node, action: Move) -> f64 {
        // No solution plays a move from a hopeless state, so its score must not count as a gain.
        let edge = self.edge(node, action).filter(|_| !self.is_hopeless(node));
        edge.map_or(0.0, |edge| self.value_of(edge.2))
    }

    fn maximises(&self) -> bool {
        self.problem.maximise
    }

    fn bonus(&self, goal: &Node) -> f64 {
        self.bonus_of(goal).map_or(0.0, |bonus| self.value_of(bonus))
    }

    /// Engines need finite numbers. In a hopeless state, one below all others stands in.
    fn best_to_come(&self, node: &Node) -> f64 {
        match self.to_come(node) {
            f64::NEG_INFINITY => -0.99 * self.calls.ruler.most(),
            bound => bound,
        }
    }

    fn units_per_one(&self) -> f64 {
        self.calls.ruler.units_per_one
    }

    fn unrounded_total(&self, solution: &[Move]) -> Option<Result<f64, String>> {
        self.calls.largest_cut()?;
        let (mut node, mut amounts) = (self.start(), Vec::new());
        for &action in solution {
            amounts.push(self.edge(&node, action)?.2.given);
            self.apply(&mut node, action);
        }
        amounts.extend(self.bonus_of(&node).map(|bonus| bonus.given));
        let has_cut = amounts.iter().any(|amount| amount.abs() > self.calls.ruler.most());
        has_cut.then(|| Ok(amounts.iter().sum()))
    }
}
