//! A user's optional functions as capabilities.

use pyo3::{exceptions::PyValueError, prelude::*};
use statewalk::{
    Backward, Cost, Features, FirstSolution, GaveUp, MoveList, Piece, Pieces, Puzzle, Resources,
    Simplification, Symmetry,
};

use super::{
    calls::EXACT,
    node::{MAX_RESOURCES, Move, Node},
    object::{Object, repr},
    problem::Function,
    rules::Rules,
};

const MAX_FEATURES: usize = 7;

fn offered(function: &Option<Function>) -> &Function {
    function.as_ref().expect("the capability is offered only with its functions")
}

impl Rules {
    /// What `read` makes of the answer of `function`, which is called `name` and must give what is
    /// `wanted`.
    pub(super) fn ask<T>(
        &self,
        (name, function): (&str, &Function),
        node: &Node,
        wanted: impl FnOnce() -> String,
        read: impl FnOnce(&Bound<PyAny>) -> Option<T>,
    ) -> Option<T> {
        self.calls.attempt(|py| {
            let given = function.bind(py).call1((node.object().value(),))?;
            read(&given).ok_or_else(|| {
                let (wanted, found) = (wanted(), repr(given.as_unbound()));
                PyValueError::new_err(format!("{name} must give {wanted}, not {found}"))
            })
        })
    }

    /// The state that `make` gives for the value of `node`.
    fn derive(
        &self,
        node: &Node,
        make: impl for<'py> FnOnce(&Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
    ) -> Node {
        let made = self.calls.attempt(|py| {
            Object::new(make(node.object().value().bind(py))?, node.object().bytes())
        });
        made.map_or_else(|| node.clone(), Node::new)
    }

    fn standing<'n>(&self, node: &'n Node) -> &'n (Object, [i64; MAX_RESOURCES]) {
        let wanted = || format!("(key, a sequence of at most {MAX_RESOURCES} numbers below 2**53)");
        let read = |given: &Bound<PyAny>| {
            let (key, numbers) = given.extract::<(Bound<PyAny>, Vec<f64>)>().ok()?;
            let fits = numbers.len() <= MAX_RESOURCES
                && numbers.iter().all(|it| it.abs() < EXACT || it.is_infinite());
            let spent =
                std::array::from_fn(|place| numbers.get(place).map_or(0, |&it| in_order(it)));
            fits.then(|| Object::new(key, node.object().bytes()).map(|key| (key, spent)))
        };
        node.facts().standing.get_or_init(|| {
            let asked =
                self.ask(("dominance", offered(&self.problem.dominance)), node, wanted, read);
            let standing = asked.and_then(|it| self.calls.attempt(|_| it));
            Box::new(standing.unwrap_or_else(|| (node.object().clone(), [0; MAX_RESOURCES])))
        })
    }
}

/// An integer that sorts among its like as `number` does among floats.
fn in_order(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number < 0.0 { -size } else { size }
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
            |py: Python| function.bind(py).call1((node.object().value(),))?.extract::<Vec<u64>>();
        facts.extend(self.calls.attempt(ask).unwrap_or_default());
    }

    fn numbers(&self, node: &Node, numbers: &mut Vec<i32>) {
        let Some(function) = &self.problem.features else { return };
        let wanted = || format!("a sequence of at most {MAX_FEATURES} whole numbers below 2**31");
        let read =
            |it: &Bound<PyAny>| it.extract::<Vec<i32>>().ok().filter(|it| it.len() <= MAX_FEATURES);
        numbers.extend(self.ask(("features", function), node, wanted, read).unwrap_or_default());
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
        self.calls.for_each_edge(&self.problem, function, node.object(), |edge| all.push(edge));
        Some(
            all.into_iter()
                .map(|(_, before, amount)| (Node::new(before), self.cost_of(node, amount))),
        )
    }
}

impl Simplification<Node> for Rules {
    fn simplify(&self, node: &Node) -> Node {
        self.derive(node, |state| offered(&self.problem.simplify).bind(state.py()).call1((state,)))
    }

    fn is_simplified_goal(&self, node: &Node) -> bool {
        self.test(offered(&self.problem.is_simplified_goal), node)
    }
}

impl Symmetry<Node> for Rules {
    fn count(&self) -> usize {
        2
    }

    fn image(&self, node: &Node, symmetry: usize) -> Node {
        if symmetry == 0 { node.clone() } else { self.representative(node) }
    }

    fn representative(&self, node: &Node) -> Node {
        self.derive(node, |state| offered(&self.problem.canonical).bind(state.py()).call1((state,)))
    }

    fn is_canonical_form(&self) -> bool {
        true
    }
}

impl Pieces<Node> for Rules {
    fn list(&self) -> Vec<Piece> {
        vec![Piece::new(self.problem.place_count); self.problem.piece_count]
    }

    fn locate(&self, node: &Node, places: &mut [u8]) {
        let (count, place_count) = (self.problem.piece_count, self.problem.place_count);
        let wanted = || format!("{count} places, each None or a whole number below {place_count}");
        let read = |given: &Bound<PyAny>| {
            let all = given.extract::<Vec<Option<u8>>>().ok().filter(|all| all.len() == count)?;
            all.iter().flatten().all(|&place| usize::from(place) < place_count).then_some(all)
        };
        let all = self.ask(("pieces", offered(&self.problem.pieces)), node, wanted, read);
        for (place, given) in places.iter_mut().zip(all.unwrap_or_default()) {
            *place = given.unwrap_or(0);
        }
    }

    fn forget(&self, node: &mut Node, piece: usize) {
        let function = offered(&self.problem.forget);
        *node = self.derive(node, |state| function.bind(state.py()).call1((state, piece)));
    }

    fn contexts(&self) -> usize {
        self.problem.context_count
    }

    fn context(&self, node: &Node) -> usize {
        let Some(function) = &self.problem.context else { return 0 };
        let wanted = || format!("a whole number below {}", self.contexts());
        let read = |it: &Bound<PyAny>| it.extract().ok().filter(|&it: &usize| it < self.contexts());
        self.ask(("context", function), node, wanted, read).unwrap_or(0)
    }

    fn move_one_at_a_time(&self) -> bool {
        self.problem.moves_one_piece
    }
}

impl FirstSolution<Node, Move> for Rules {
    fn solve_from(&self, start: &Node, moves: &mut dyn MoveList<Move>) -> Result<(), GaveUp> {
        let play = |py: Python| {
            let function = offered(&self.problem.first_solution).bind(py);
            let (labels, mut node) = (function.call1((start.object().value(),))?, start.clone());
            if labels.is_none() {
                return Ok(Err(GaveUp));
            }
            for label in labels.try_iter()? {
                let action = self.move_with_label(&node, &label?)?;
                if moves.play(action).is_err() {
                    return Ok(Err(GaveUp));
                }
                self.apply(&mut node, action);
            }
            Ok(Ok(()))
        };
        self.calls.attempt(play).unwrap_or(Err(GaveUp))
    }
}

impl Rules {
    fn move_with_label(&self, node: &Node, label: &Bound<PyAny>) -> PyResult<Move> {
        for (action, (own, ..)) in self.steps(node) {
            if label.eq(own)? {
                return Ok(*action);
            }
        }
        let label = repr(label.as_unbound());
        Err(PyValueError::new_err(format!(
            "first_solution plays {label} in {node:?}, where successors gives no such move"
        )))
    }
}
