//! The states that a search has reached by macros or single moves, and what it may conclude from them.

use super::{Describe, Described};
use crate::{
    Cost, INFINITE, Lease, Macros, Rating, Stop,
    rules::{
        MOST_NUMBERS,
        boxed::{BoxedAction, BoxedState},
    },
    store::CostTable,
};

/// Runs `search` until it has a solution or a proof that there is none below the ceiling. `search`
/// tells whether it has reached a goal, and otherwise it must have tried every step.
pub(crate) fn search_in_passes(
    described: &Described,
    takes_macros: bool,
    search: &dyn Fn(&mut Graph) -> Result<bool, Stop>,
) -> Result<(), Stop> {
    let monitor = described.monitor;
    let mut macros = described.knowledge.macros().filter(|_| takes_macros);
    // A cheaper path to a state matters only if the dearer one may be too dear.
    let mut reopens = monitor.ceiling() != INFINITE;
    loop {
        let mut graph = Graph::new(described, macros.as_deref(), reopens)?;
        if search(&mut graph)? {
            return Ok(());
        }
        let is_cut = graph.is_cut;
        drop(graph);
        if is_cut && !reopens {
            reopens = true;
        } else if macros.take_if(|macros| !macros.keep_an_optimum()).is_none() {
            let has_dearer = is_cut || monitor.best_cost().is_some();
            monitor.raise_lower_bound(if has_dearer { monitor.ceiling() } else { INFINITE });
            return Ok(());
        }
    }
}

/// What became of a step.
pub(crate) enum Reached {
    /// It leads to a new node. Nodes are numbered in the order in which they come, from the start's 0.
    New(u32),
    Known,
    /// It leads to no solution, or to none that is cheap enough.
    DeadEnd,
    /// It ends the search.
    Goal,
}

/// Where a step leads.
pub(crate) struct Child {
    pub(crate) state: BoxedState,
    cost: Cost,
    pub(crate) is_goal: bool,
    /// The moves that were played.
    moves: usize,
}

struct Node {
    state: u32,
    parent: u32,
    /// The place of its step among the parent's.
    step: u32,
    cost: Cost,
}

pub(crate) struct Graph<'a> {
    described: &'a Described<'a>,
    macros: Option<&'a dyn Macros<BoxedState, BoxedAction>>,
    describe: Box<Describe<'a>>,
    numbers: Vec<i32>,
    reopens: bool,
    /// Whether a state was left out for its cost.
    is_cut: bool,
    states: CostTable<'a, BoxedState>,
    nodes: Vec<Node>,
    /// The node in hand, and its state.
    current: (u32, BoxedState),
    /// The moves of its steps, and where each step's end.
    moves: Vec<BoxedAction>,
    ends: Vec<usize>,
    lease: Lease,
}

impl<'a> Graph<'a> {
    fn new(
        described: &'a Described<'a>,
        macros: Option<&'a dyn Macros<BoxedState, BoxedAction>>,
        reopens: bool,
    ) -> Result<Self, Stop> {
        let start = described.rules.start();
        let mut states = CostTable::new(described.monitor);
        states.improve(described.rules.pack(&start), 0)?;
        Ok(Self {
            described,
            macros,
            describe: described.features()?,
            numbers: Vec::new(),
            reopens,
            is_cut: false,
            states,
            nodes: vec![Node { state: 0, parent: 0, step: 0, cost: 0 }],
            current: (u32::MAX, start),
            moves: Vec::new(),
            ends: Vec::new(),
            lease: described.monitor.lease(),
        })
    }

    /// Takes `node` in hand. Gives its state, and the number of its steps.
    pub(crate) fn take_up(&mut self, node: u32) -> Result<(BoxedState, usize), Stop> {
        if self.current.0 != node {
            let Self { described, moves, ends, lease, .. } = self;
            let packed = self.states.states().get(self.nodes[node as usize].state);
            self.current = (node, described.rules.unpack(packed));
            moves.clear();
            ends.clear();
            let mut room = Ok(());
            let mut add = |step: &[BoxedAction]| {
                room = room.and_then(|()| {
                    lease.reserve(moves, step.len())?;
                    moves.extend_from_slice(step);
                    lease.push(ends, moves.len())
                });
            };
            match self.macros {
                Some(macros) => macros.offer(&self.current.1, &mut add),
                None => described.rules.actions(&self.current.1).chunks(1).for_each(add),
            }
            room?;
        }
        Ok((self.current.1.clone(), self.ends.len()))
    }

    fn moves_of(&self, step: usize) -> &[BoxedAction] {
        &self.moves[step.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[step]]
    }

    /// Plays a step of the node in hand, as far as the first goal.
    pub(crate) fn child(&self, step: usize) -> Result<Child, Stop> {
        let Described { monitor, rules, search, .. } = *self.described;
        monitor.poll()?;
        let cost = self.nodes[self.current.0 as usize].cost;
        let mut child = Child { state: self.current.1.clone(), cost, is_goal: false, moves: 0 };
        for action in self.moves_of(step) {
            child.cost = monitor.add(child.cost, search.cost(&child.state, action));
            rules.apply(&mut child.state, action);
            child.moves += 1;
            child.is_goal = rules.is_goal(&child.state);
            if child.is_goal {
                break;
            }
        }
        Ok(child)
    }

    /// The state's numbers and then its estimate, unless that is infinite. Its facts replace `facts`.
    pub(crate) fn rate(
        &mut self,
        state: &BoxedState,
        facts: &mut Vec<u64>,
    ) -> Result<Option<Rating>, Stop> {
        facts.clear();
        self.numbers.clear();
        (self.describe)(state, facts, &mut self.numbers);
        let count = self.numbers.len();
        if count > MOST_NUMBERS {
            let cause =
                format!("a state has {count} numbers as features: the most is {MOST_NUMBERS}");
            return Err(self.described.search.fail(&cause));
        }
        let (mut rating, estimate) = (Rating::default(), self.described.search.estimate(state));
        rating[..count].copy_from_slice(&self.numbers);
        // A float's bits keep the order of any estimates, and tell small ones apart exactly.
        rating[count] = (estimate as f32).to_bits() as i32;
        Ok((estimate != INFINITE).then_some(rating))
    }

    /// How many numbers the last state that was rated has.
    pub(crate) fn numbers(&self) -> usize {
        self.numbers.len()
    }

    /// Adds the `child` of a `step` of the node in hand, or reports it if it is a goal.
    pub(crate) fn add(&mut self, step: usize, child: &Child) -> Result<Reached, Stop> {
        let Described { monitor, rules, search, .. } = *self.described;
        let (Child { state, cost, .. }, ceiling) = (child, monitor.ceiling());
        if !child.is_goal && monitor.pruning().dead_ends && rules.is_dead_end(state) {
            return Ok(Reached::DeadEnd);
        }
        if *cost >= ceiling || ceiling != INFINITE && search.bound(state) >= ceiling - cost {
            self.is_cut = true;
            return Ok(Reached::DeadEnd);
        }
        if child.is_goal {
            let last = self.moves_of(step)[..child.moves].to_vec();
            search.report(&[self.path_to(self.current.0)?, last].concat());
            return Ok(Reached::Goal);
        }
        // Where all paths count as free, only the first to a state goes on.
        let packed = rules.pack(state);
        let Some(state) =
            self.states.improve_numbered(packed, if self.reopens { *cost } else { 0 })?
        else {
            return Ok(Reached::Known);
        };
        let number = u32::try_from(self.nodes.len()).map_err(|_| Stop::Memory)?;
        let node = Node { state, parent: self.current.0, step: step as u32, cost: *cost };
        self.lease.push(&mut self.nodes, node)?;
        Ok(Reached::New(number))
    }

    fn path_to(&mut self, mut node: u32) -> Result<Vec<BoxedAction>, Stop> {
        let mut backward = Vec::new();
        while node != 0 {
            let Node { parent, step, .. } = self.nodes[node as usize];
            // Only a puzzle that changes its steps lacks this one, which the replay then reports.
            if (step as usize) < self.take_up(parent)?.1 {
                backward.extend(self.moves_of(step as usize).iter().rev().cloned());
            }
            node = parent;
        }
        backward.reverse();
        Ok(backward)
    }
}
