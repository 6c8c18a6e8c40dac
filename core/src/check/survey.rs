//! The visit of an instance's states: which are taken, and how they are kept.

use std::{
    cell::Cell,
    collections::{HashMap, VecDeque},
    ops::Range,
    time::Instant,
};

use rand::RngExt;

use super::{
    Counterexample, EngineRun, Report,
    boxed::{BoxedHeuristic, BoxedPuzzle},
    estimates::Estimates,
    space::{Space, Subject},
};
pub(super) use crate::wording::text_of;
use crate::{
    Cost, Lease, Monitor, Stop,
    rules::boxed::{BoxedAction, BoxedRules, BoxedState, successor},
    store::StateSet,
};

type MoveNames<'a> = dyn Fn(&[BoxedAction]) -> Vec<String> + 'a;

/// An instance, with all that is tested on it.
pub(crate) struct Trial<'a> {
    pub(crate) puzzle: &'a dyn BoxedPuzzle,
    pub(crate) heuristics: Vec<(&'static str, &'a dyn BoxedHeuristic)>,
    pub(crate) engines: Vec<EngineRun<'a>>,
    /// The names of moves that are played from the start.
    pub(crate) move_names: &'a MoveNames<'a>,
}

/// Why a visit ends before the states do.
pub(super) enum Halt {
    Broken(Box<Counterexample>),
    Stopped(Stop),
}

impl From<Box<Counterexample>> for Halt {
    fn from(counterexample: Box<Counterexample>) -> Self {
        Self::Broken(counterexample)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// How far a visit may go.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) states: usize,
    pub(super) deadline: Instant,
}

/// The visited states of one instance.
pub(super) struct Survey<'a> {
    pub(super) trial: &'a Trial<'a>,
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) lease: Lease,
    pub(super) space: Space,
    pub(super) states: StateSet<'a, BoxedState>,
    /// Copies of the states that are compared in pairs.
    pub(super) first_states: Vec<BoxedState>,
    /// The move of each edge.
    pub(super) actions: Vec<BoxedAction>,
    /// The move that undoes each edge's.
    pub(super) undos: Vec<Option<BoxedAction>>,
    /// One for each heuristic.
    pub(super) estimates: Vec<Estimates>,
    /// For each heuristic, the nodes that wait for a batch, and the batches so far.
    pub(super) batches: Vec<(Vec<usize>, usize)>,
    pub(super) nodes_by_rank: HashMap<usize, usize>,
    /// Whether the start's rank leads back to a state, as every rank then must.
    pub(super) has_unrank: bool,
    /// For each node, whether an equal state from another path has been compared with it.
    pub(super) is_compared: Vec<bool>,
    /// The pairs of moves that the laws will have to look at.
    pub(super) move_pairs: usize,
    /// The node in hand, for the report of a panic.
    pub(super) focus: Cell<Option<usize>>,
}

impl<'a> Survey<'a> {
    /// A puzzle with more moves than the root of this has its states cut down, to bound the work.
    const MOVE_PAIRS_PER_STATE: usize = 256;
    const LONGEST_WALK: usize = 500;
    const SAMPLED_MOVES: usize = 4096;

    pub(super) fn new(trial: &'a Trial<'a>, monitor: &'a Monitor<'a>) -> Self {
        let estimates = trial.heuristics.iter().map(|&(name, heuristic)| Estimates {
            name,
            guarantee: heuristic.guarantee(),
            scale: heuristic.properties().scale,
            values: Vec::new(),
        });
        Self {
            trial,
            monitor,
            lease: monitor.lease(),
            space: Space::default(),
            states: StateSet::new(monitor),
            first_states: Vec::new(),
            actions: Vec::new(),
            undos: Vec::new(),
            estimates: estimates.collect(),
            batches: vec![Default::default(); trial.heuristics.len()],
            nodes_by_rank: HashMap::new(),
            has_unrank: false,
            is_compared: Vec::new(),
            move_pairs: 0,
            focus: Cell::new(None),
        }
    }

    pub(super) fn state(&self, node: usize) -> &BoxedState {
        self.states.get(node as u32)
    }

    pub(super) fn subject(&self) -> &dyn Subject {
        self
    }

    /// Nodes from all over the space, for laws that take much work each. Each comes into focus.
    pub(super) fn sample(&self) -> impl Iterator<Item = usize> {
        let moves = self.space.edges_from(0).len().max(16);
        let step = self.space.nodes.len().div_ceil((Self::SAMPLED_MOVES / moves).max(1));
        (0..self.space.nodes.len()).step_by(step).inspect(|&node| self.focus.set(Some(node)))
    }

    /// Every node of an instance that was visited whole, and otherwise a sample.
    pub(super) fn all_or_sample(&self) -> Box<dyn Iterator<Item = usize> + '_> {
        match self.space.is_whole() {
            true => Box::new((0..self.space.nodes.len()).inspect(|&it| self.focus.set(Some(it)))),
            false => Box::new(self.sample()),
        }
    }

    /// Plays the moves from `node`, unless that was done before.
    fn open(&mut self, node: usize, budget: Budget, report: &mut Report) -> Result<(), Halt> {
        if !self.space.is_frontier(node) {
            return Ok(());
        }
        if self.space.nodes.len() > budget.states
            || self.move_pairs > budget.states.saturating_mul(Self::MOVE_PAIRS_PER_STATE)
        {
            return Err(Stop::Nodes.into());
        }
        self.expand(node, budget.deadline, report)
    }

    /// Visits what lies behind `root`, breadth first, which keeps counterexamples short.
    pub(super) fn spread(
        &mut self,
        root: usize,
        budget: Budget,
        report: &mut Report,
    ) -> Result<(), Halt> {
        self.open(root, budget, report)?;
        let mut queue: VecDeque<_> = self.space.edges_from(root).collect();
        while let Some(edge) = queue.pop_front() {
            let node = self.space.edges[edge].to;
            if self.space.is_frontier(node) {
                self.open(node, budget, report)?;
                queue.extend(self.space.edges_from(node));
            }
        }
        Ok(())
    }

    /// Visits a solution's states and then, from its end backward, what lies behind them. That is
    /// where the distances of a large instance can be known.
    pub(super) fn surround(
        &mut self,
        solution: &[BoxedAction],
        budget: Budget,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let mut nodes = vec![0];
        for action in solution {
            let node = nodes[nodes.len() - 1];
            self.open(node, budget, report)?;
            let edge = self.space.edges_from(node).find(|&edge| self.actions[edge] == *action);
            let Some(edge) = edge else { break };
            nodes.push(self.space.edges[edge].to);
        }
        nodes.iter().rev().try_for_each(|&node| self.spread(node, budget, report))
    }

    /// Takes random walks from the start, to states that are near neither it nor a solution.
    pub(super) fn wander(&mut self, budget: Budget, report: &mut Report) -> Result<(), Halt> {
        let mut rng = self.monitor.rng();
        let (mut node, mut length) = (0, 0);
        for _ in 0..budget.states {
            self.open(node, budget, report)?;
            let edges = self.space.edges_from(node);
            if edges.is_empty() || length == Self::LONGEST_WALK {
                (node, length) = (0, 0);
            } else {
                let choice = rng.random_range(0..edges.len() as u64) as usize;
                (node, length) = (self.space.edges[edges.start + choice].to, length + 1);
            }
        }
        Ok(())
    }

    pub(super) fn actions_along(&self, path: &[usize]) -> Vec<BoxedAction> {
        path.iter().map(|&edge| self.actions[edge].clone()).collect()
    }
}

impl Subject for Survey<'_> {
    fn space(&self) -> &Space {
        &self.space
    }

    fn move_names(&self, path: &[usize]) -> Vec<String> {
        (self.trial.move_names)(&self.actions_along(path))
    }

    fn state_text(&self, node: usize) -> String {
        text_of(self.state(node))
    }

    fn is_same_move(&self, edge: usize, other: usize) -> bool {
        self.actions[edge] == self.actions[other]
    }

    fn undoes(&self, last: usize, next: usize) -> bool {
        self.undos[last].as_ref() == Some(&self.actions[next])
    }

    fn for_each_swapped(&self, last: usize, next: Range<usize>, visit: &mut dyn FnMut(usize)) {
        let edge = &self.space.edges[last];
        self.focus.set(Some(edge.to));
        let step = (self.state(edge.from), &self.actions[last], self.state(edge.to));
        let (first, actions) = (next.start, &self.actions[next]);
        self.trial.puzzle.for_each_swapped(step, actions, &mut |place| visit(first + place));
    }

    fn standing(&self, node: usize) -> Option<(Vec<u64>, Cost)> {
        self.focus.set(Some(node));
        self.trial.puzzle.standing(self.state(node))
    }
}

/// A few numbers below `count`: all of a few, and otherwise others for each `turn`.
pub(super) fn some_of(count: usize, turn: usize) -> impl Iterator<Item = usize> {
    let step = count.div_ceil(8).max(1);
    (turn % step..count).step_by(step)
}

/// The cost of the cheapest move from one state to another.
pub(super) fn cheapest_move(
    puzzle: &dyn BoxedRules,
    from: &BoxedState,
    to: &BoxedState,
) -> Option<Cost> {
    let actions = puzzle.actions(from);
    let joining = actions.iter().filter(|action| successor(puzzle, from, action) == *to);
    joining.map(|action| puzzle.cost(from, action)).min()
}
