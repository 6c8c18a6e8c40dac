//! A user's functions as a puzzle.

use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Deref,
    sync::{Arc, OnceLock},
};

use ahash::AHashMap;
use pyo3::{exceptions::PyValueError, prelude::*};
use statewalk::{
    Backward, Cost, Features, Objective, Packing, Puzzle, Resources, State, estimate_of_value,
    plugin::Notation,
};

use super::{
    functions::{Amount, Calls, EXACT, Edge, Problem, number},
    object::{Object, repr},
    scale::Scale,
};

const MAX_RESOURCES: usize = 4;
const MAX_FEATURES: usize = 7;
const FEW_MOVES: usize = 16;

#[derive(Clone)]
pub(super) struct Rules {
    pub(super) problem: Arc<Problem>,
    pub(super) calls: Arc<Calls>,
    pub(super) start: Object,
}

/// A state. Its clones share what the functions have said of it, so each runs once an expansion.
#[derive(Clone)]
pub(super) struct Node(Arc<Facts>);

pub(super) struct Facts {
    pub(super) object: Object,
    steps: OnceLock<Vec<(Move, Edge)>>,
    is_goal: OnceLock<bool>,
    best_to_come: OnceLock<f64>,
    standing: OnceLock<Box<(Object, [i64; MAX_RESOURCES])>>,
}

impl Deref for Node {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

/// A move is known by the state that it leads to. Its place would not do: equal sets can list their
/// items in different orders.
#[derive(Clone, Copy, Eq)]
pub(super) struct Move {
    hash: u32,
    /// How many earlier moves lead to a state with that hash.
    repeat: u32,
    /// Where to look for it first.
    place: u32,
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.repeat) == (other.hash, other.repeat)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "in place {} among its state's successors", self.place + 1)
    }
}

impl Node {
    fn new(object: Object) -> Self {
        let (steps, is_goal, best_to_come, standing) = Default::default();
        Self(Arc::new(Facts { object, steps, is_goal, best_to_come, standing }))
    }
}

impl Rules {
    fn steps<'n>(&self, node: &'n Node) -> &'n [(Move, Edge)] {
        node.steps.get_or_init(|| {
            let function = ("successors", &self.problem.successors);
            let (mut steps, mut counts) = (Vec::<(Move, Edge)>::with_capacity(4), None);
            self.calls.for_each_edge(&self.problem, function, &node.object, |edge| {
                let (hash, place) = (edge.1.hash, steps.len());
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

    pub(super) fn edge<'n>(&self, node: &'n Node, action: Move) -> Option<&'n Edge> {
        let steps = self.steps(node);
        let step =
            steps.get(action.place as usize).into_iter().chain(steps).find(|it| it.0 == action);
        if step.is_none() {
            let cause =
                format!("successors gave different moves for {node:?} when it was asked again");
            self.calls.attempt::<()>(|_| Err(PyValueError::new_err(cause)));
        }
        step.map(|it| &it.1)
    }

    fn test(&self, function: &Py<PyAny>, node: &Node) -> bool {
        self.calls.attempt(|py| function.bind(py).call1((&node.object.value,))?.is_truthy())
            == Some(true)
    }

    fn standing<'n>(&self, node: &'n Node) -> &'n (Object, [i64; MAX_RESOURCES]) {
        let ask = |py: Python| {
            let function = self.problem.dominance.as_ref().expect("it has resources");
            let given = function.bind(py).call1((&node.object.value,))?;
            let parts = given.extract::<(Bound<PyAny>, Vec<f64>)>().ok();
            let fits = |it: &(_, Vec<f64>)| {
                it.1.len() <= MAX_RESOURCES
                    && it.1.iter().all(|it| it.abs() < EXACT || it.is_infinite())
            };
            let Some((key, numbers)) = parts.filter(fits) else {
                let wanted =
                    format!("(key, a sequence of at most {MAX_RESOURCES} numbers below 2**53)");
                let found = repr(given.as_unbound());
                return Err(PyValueError::new_err(format!(
                    "dominance must give {wanted}, not {found}"
                )));
            };
            let spent =
                std::array::from_fn(|place| numbers.get(place).map_or(0, |&it| in_order(it)));
            Ok((Object::new(key, self.problem.state_bytes)?, spent))
        };
        let alone = || (node.object.clone(), [0; MAX_RESOURCES]);
        node.standing.get_or_init(|| Box::new(self.calls.attempt(ask).unwrap_or_else(alone)))
    }

    pub(super) fn bonus_of(&self, goal: &Node) -> Option<Amount> {
        let (function, place) = (self.problem.bonus.as_ref()?, || format!("the bonus of {goal:?}"));
        self.calls.attempt(|py| {
            self.calls.amount(&function.bind(py).call1((&goal.object.value,))?, true, &place)
        })
    }

    fn value_of(&self, amount: Amount) -> f64 {
        let most = self.calls.ruler.most();
        amount.given.clamp(-most, most)
    }

    /// The cost of a move that ends or begins in `node`, where no score is sought.
    fn cost_of(&self, node: &Node, amount: Amount) -> Cost {
        match self.calls.ruler.scale {
            Scale::Whole => amount.whole as Cost,
            _ => estimate_of_value(self, node, self.value_of(amount)),
        }
    }
}

/// An integer that sorts among its like as `number` does among floats.
fn in_order(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number < 0.0 { -size } else { size }
}

impl Puzzle for Rules {
    type State = Node;
    type Action = Move;

    fn start(&self) -> Node {
        Node::new(self.start.clone())
    }

    fn is_goal(&self, node: &Node) -> bool {
        *node.is_goal.get_or_init(|| self.test(&self.problem.is_goal, node))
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
}

impl Objective<Node, Move> for Rules {
    fn value(&self, node: &Node, action: Move) -> f64 {
        self.edge(node, action).map_or(0.0, |edge| self.value_of(edge.2))
    }

    fn maximises(&self) -> bool {
        self.problem.maximise
    }

    fn bonus(&self, goal: &Node) -> f64 {
        self.bonus_of(goal).map_or(0.0, |bonus| self.value_of(bonus))
    }

    fn best_to_come(&self, node: &Node) -> f64 {
        let (Some(function), state) = (&self.problem.best_to_come, &node.object) else {
            return 0.0;
        };
        let ask =
            |py: Python| number(&function.bind(py).call1((&state.value,))?, "best_to_come", state);
        *node.best_to_come.get_or_init(|| {
            self.calls.attempt(ask).inspect(|&bound| self.calls.note_bound(bound)).unwrap_or(0.0)
        })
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

impl Resources<Node> for Rules {
    type Key = Object;
    type Spent = [i64; MAX_RESOURCES];

    fn key(&self, node: &Node) -> Object {
        self.standing(node).0.clone()
    }

    fn spent(&self, node: &Node) -> Self::Spent {
        self.standing(node).1
    }
}

impl Features<Node> for Rules {
    fn facts(&self, node: &Node, facts: &mut Vec<u64>) {
        let Some(function) = &self.problem.numbered_facts else { return };
        let ask =
            |py: Python| function.bind(py).call1((&node.object.value,))?.extract::<Vec<u64>>();
        facts.extend(self.calls.attempt(ask).unwrap_or_default());
    }

    fn numbers(&self, node: &Node, numbers: &mut Vec<i32>) {
        let Some(function) = &self.problem.features else { return };
        let ask = |py: Python| {
            let given = function.bind(py).call1((&node.object.value,))?;
            given.extract::<Vec<i32>>().ok().filter(|it| it.len() <= MAX_FEATURES).ok_or_else(
                || {
                    let wanted =
                        format!("a sequence of at most {MAX_FEATURES} whole numbers below 2**31");
                    PyValueError::new_err(format!(
                        "features must give {wanted}, not {}",
                        repr(given.as_unbound())
                    ))
                },
            )
        };
        numbers.extend(self.calls.attempt(ask).unwrap_or_default());
    }
}

impl Backward<Node> for Rules {
    fn goals(&self) -> impl Iterator<Item = Node> {
        let object = |goal: &Py<PyAny>| {
            self.calls.attempt(|py| Object::new(goal.bind(py).clone(), self.problem.state_bytes))
        };
        self.problem.goals.iter().filter_map(object).map(Node::new)
    }

    fn predecessors(&self, node: &Node) -> Option<impl Iterator<Item = (Node, Cost)>> {
        let function = ("predecessors", self.problem.predecessors.as_ref()?);
        let mut all = Vec::new();
        self.calls.for_each_edge(&self.problem, function, &node.object, |edge| all.push(edge));
        Some(
            all.into_iter()
                .map(|(_, before, amount)| (Node::new(before), self.cost_of(node, amount))),
        )
    }
}

impl Notation for Rules {
    fn move_name(&self, node: &Node, action: Move) -> String {
        self.edge(node, action).map_or(String::new(), |edge| repr(&edge.0))
    }
}

/// A stored state keeps no answers.
struct Bare;

impl Packing<Node> for Bare {
    type Packed = Object;

    fn pack(&self, node: &Node) -> Object {
        node.object.clone()
    }

    fn unpack(&self, object: &Object) -> Node {
        Node::new(object.clone())
    }
}

impl State for Node {
    const HAS_STABLE_HASH: bool = Object::HAS_STABLE_HASH;

    fn heap_bytes(&self) -> usize {
        self.object.heap_bytes()
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.object.hash(hasher);
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.object.fmt(formatter)
    }
}
