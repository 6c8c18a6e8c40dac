//! The delete relaxation, in which a literal that has become true stays true.
//!
//! It is a graph of *propositions* and *conjunctions*. A conjunction is reached once all its propositions
//! are, and its *edges* then reach further propositions, each at the cost of an action or for nothing.
//! Literals, disjunctions and the negations of derived facts are all propositions. Whatever a plan makes
//! true, the graph reaches with the same actions. So a lower bound in it is one for the task, with axioms
//! and conditional effects too.

use std::sync::Arc;

use ahash::{HashMap, RandomState};
use indexmap::IndexSet;
use statewalk_core::{Lease, Monitor, Stop};

use crate::{
    Facts, Task,
    budget::Budget,
    lifted::Tuple,
    lists::Lists,
    task::{Literal, Test},
};

/// Costs and their sums are cut off here, which only weakens a bound.
pub(super) const MAX_COST: u32 = u32::MAX / 2 - 1;
const NONE: u32 = u32::MAX;
/// The proposition that is always true, and that which the goal reaches.
const TRUE: u32 = 0;
pub(super) const GOAL: u32 = 1;
/// The action of the edges that have none. The task's own are numbered from 1 here.
pub(super) const FREE: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub(super) target: u32,
    pub(super) action: u32,
    pub(super) cost: u32,
}

pub(crate) struct Relaxation {
    /// That of each proposition, if it is one.
    pub(super) literals: Vec<Option<Literal>>,
    /// The proposition of each fact, or `NONE` if the goal has no use for it.
    of_facts: Vec<u32>,
    /// The facts whose negations are propositions, each with that.
    of_negations: Vec<(u32, u32)>,
    /// The propositions of each conjunction, and the conjunctions of each proposition.
    pub(super) members: Lists<u32>,
    pub(super) users: Lists<u32>,
    /// The edges from each conjunction.
    pub(super) edges: Lists<Edge>,
    /// The conjunction and the action of each edge to a proposition.
    pub(super) achievers: Lists<(u32, u32)>,
    /// Those of the actions, after that of `FREE`.
    pub(super) costs: Vec<u32>,
    _lease: Lease,
}

impl Relaxation {
    /// That of `task`, which is built once.
    pub(super) fn of(task: &Task, monitor: &Monitor) -> Result<Arc<Self>, Stop> {
        if let Some(built) = task.relaxation.get() {
            return Ok(built.clone());
        }
        let built = Arc::new(Builder::new(task, monitor).build()?);
        Ok(task.relaxation.get_or_init(|| built).clone())
    }

    /// Visits the propositions that hold in `state` before any edge is taken.
    #[inline]
    pub(super) fn each_true(&self, state: &Facts, mut visit: impl FnMut(u32)) {
        visit(TRUE);
        state
            .iter()
            .map(|fact| self.of_facts[fact as usize])
            .filter(|&it| it != NONE)
            .for_each(&mut visit);
        self.of_negations.iter().filter(|it| !state.has(it.0)).for_each(|it| visit(it.1));
    }
}

/// Goes backward from the goal, so the graph has only what the goal can use.
struct Builder<'a> {
    task: &'a Task,
    literals: Vec<Option<Literal>>,
    of_literals: Vec<u32>,
    of_disjunctions: Vec<u32>,
    /// That a disjunction is false, as the axioms of one component see it.
    of_denials: HashMap<(u32, Option<u32>), u32>,
    /// For each action: the conjunction of its precondition, and a proposition which that reaches.
    preconditions: Vec<u32>,
    applicable: HashMap<u32, u32>,
    /// The conjunction of each conditional effect.
    of_effects: Vec<u32>,
    conjunctions: IndexSet<Tuple, RandomState>,
    /// Each with its conjunction.
    edges: Vec<(u32, Edge)>,
    costs: Vec<u32>,
    /// The literals whose edges are still to be added.
    waiting: Vec<Literal>,
    budget: Budget<'a>,
}

impl<'a> Builder<'a> {
    fn new(task: &'a Task, monitor: &'a Monitor<'a>) -> Self {
        let actions = &task.ground.actions;
        let costs = actions.costs.iter().map(|&cost| cost.min(MAX_COST.into()) as u32);
        Self {
            task,
            literals: vec![None; 2],
            of_literals: vec![NONE; task.achievers.len() as usize],
            of_disjunctions: vec![NONE; task.ground.disjunctions.len()],
            of_denials: HashMap::default(),
            preconditions: vec![NONE; actions.len() as usize],
            applicable: HashMap::default(),
            of_effects: vec![NONE; actions.conditions.len() as usize],
            conjunctions: IndexSet::default(),
            edges: Vec::new(),
            costs: [0].into_iter().chain(costs).collect(),
            waiting: Vec::new(),
            budget: Budget::new(monitor),
        }
    }

    fn build(mut self) -> Result<Relaxation, Stop> {
        let goal = self.condition(&self.task.ground.goal, None);
        self.add_edge(goal, GOAL, FREE);
        let mut claimed = 0;
        while let Some(literal) = self.waiting.pop() {
            self.add_edges_to(literal);
            let size = self.edges.len() + 2 * self.conjunctions.len();
            self.budget.claim(64 * (size - std::mem::replace(&mut claimed, size)))?;
        }

        let count = self.literals.len() as u32;
        let mut members = Lists::default();
        self.conjunctions.iter().for_each(|it| _ = members.push(it.iter().copied()));
        let users = members.inverted(count);
        self.budget.work(self.edges.len())?;
        let edges = Lists::grouped(members.len(), self.edges.iter().copied());
        let backward = self.edges.iter().map(|&(from, edge)| (edge.target, (from, edge.action)));
        let achievers = Lists::grouped(count, backward);
        let of = |fact, is_true| self.of_literals[Literal::new(fact, is_true).number() as usize];
        let facts = 0..self.task.ground.atoms.len();
        // Each heuristic needs about as much again to work in.
        let bytes = 2 * (members.bytes() + users.bytes() + edges.bytes() + achievers.bytes());
        Ok(Relaxation {
            of_facts: facts.clone().map(|fact| of(fact, true)).collect(),
            of_negations: facts
                .map(|fact| (fact, of(fact, false)))
                .filter(|it| it.1 != NONE)
                .collect(),
            literals: self.literals,
            members,
            users,
            edges,
            achievers,
            costs: self.costs,
            _lease: self.budget.keep(bytes)?,
        })
    }

    fn add_edges_to(&mut self, literal: Literal) {
        let (task, target) = (self.task, self.of_literals[literal.number() as usize]);
        let bodies =
            task.strata.axioms[literal.fact()].iter().map(|&it| &task.ground.axioms.bodies[it]);
        match task.strata.components[literal.fact() as usize] {
            None => {
                for &(action, effect) in &task.achievers[literal.number()] {
                    let from = match effect {
                        Some(effect) => self.effect(action, effect),
                        None => self.precondition(action),
                    };
                    self.add_edge(from, target, action + 1);
                }
            }
            Some(_) if literal.is_true() => self.reach_by_any(bodies, target),
            component => self.reach_by_none(bodies, target, component),
        }
    }

    fn add_edge(&mut self, from: u32, target: u32, action: u32) {
        self.edges.push((from, Edge { target, action, cost: self.costs[action as usize] }));
    }

    fn new_proposition(&mut self, literal: Option<Literal>) -> u32 {
        self.literals.push(literal);
        self.literals.len() as u32 - 1
    }

    fn conjunction(&mut self, mut members: Tuple) -> u32 {
        members.retain(|it| *it != TRUE);
        members.extend(members.is_empty().then_some(TRUE));
        members.sort_unstable();
        members.dedup();
        self.conjunctions.insert_full(members).0 as u32
    }

    /// The conjunction of a `condition`, and of one `further` proposition.
    fn condition(&mut self, condition: &[Test], further: Option<u32>) -> u32 {
        let members = condition.iter().map(|&test| self.test(test)).chain(further).collect();
        self.conjunction(members)
    }

    fn precondition(&mut self, action: u32) -> u32 {
        if self.preconditions[action as usize] == NONE {
            let precondition = &self.task.ground.actions.preconditions[action];
            self.preconditions[action as usize] = self.condition(precondition, None);
        }
        self.preconditions[action as usize]
    }

    /// The effects of an action share one proposition for a precondition of several.
    fn effect(&mut self, action: u32, effect: u32) -> u32 {
        if self.of_effects[effect as usize] == NONE {
            let precondition = self.precondition(action);
            let is_applicable = match self.conjunctions[precondition as usize][..] {
                [only] => only,
                _ => self.applicable.get(&precondition).copied().unwrap_or_else(|| {
                    let proposition = self.new_proposition(None);
                    self.add_edge(precondition, proposition, FREE);
                    *self.applicable.entry(precondition).or_insert(proposition)
                }),
            };
            let condition = &self.task.ground.actions.conditions[effect];
            self.of_effects[effect as usize] = self.condition(condition, Some(is_applicable));
        }
        self.of_effects[effect as usize]
    }

    fn literal(&mut self, literal: Literal) -> u32 {
        if self.of_literals[literal.number() as usize] == NONE {
            self.of_literals[literal.number() as usize] = self.new_proposition(Some(literal));
            self.waiting.push(literal);
        }
        self.of_literals[literal.number() as usize]
    }

    fn test(&mut self, test: Test) -> u32 {
        let disjunction = match test.literal() {
            Ok(literal) => return self.literal(literal),
            Err(disjunction) => disjunction,
        };
        if self.of_disjunctions[disjunction as usize] == NONE {
            let proposition = self.new_proposition(None);
            self.of_disjunctions[disjunction as usize] = proposition;
            self.reach_by_any(self.task.ground.disjunctions.alternatives(disjunction), proposition);
        }
        self.of_disjunctions[disjunction as usize]
    }

    fn reach_by_any(&mut self, conditions: impl Iterator<Item = &'a [Test]>, target: u32) {
        for condition in conditions {
            let from = self.condition(condition, None);
            self.add_edge(from, target, FREE);
        }
    }

    /// Lets `target` be reached once each of the `conditions` has a test that fails.
    fn reach_by_none(
        &mut self,
        conditions: impl Iterator<Item = &'a [Test]>,
        target: u32,
        component: Option<u32>,
    ) {
        let mut members = Tuple::new();
        for condition in conditions {
            let failures =
                Tuple::from_iter(condition.iter().map(|&test| self.denial(test, component)));
            members.push(match failures[..] {
                [only] => only,
                _ if failures.contains(&TRUE) => TRUE,
                _ => {
                    let any = self.new_proposition(None);
                    for failure in failures {
                        let from = self.conjunction(Tuple::from_slice(&[failure]));
                        self.add_edge(from, any, FREE);
                    }
                    any
                }
            });
        }
        let from = self.conjunction(members);
        self.add_edge(from, target, FREE);
    }

    /// That `test` fails. The facts of one `component` can become false together, with none as the first,
    /// so among themselves they count as false already.
    fn denial(&mut self, test: Test, component: Option<u32>) -> u32 {
        match test.literal() {
            Ok(it) if self.task.strata.components[it.fact() as usize] == component => TRUE,
            Ok(literal) => self.literal(literal.negated()),
            Err(it) => self.of_denials.get(&(it, component)).copied().unwrap_or_else(|| {
                let proposition = self.new_proposition(None);
                self.of_denials.insert((it, component), proposition);
                self.reach_by_none(
                    self.task.ground.disjunctions.alternatives(it),
                    proposition,
                    component,
                );
                proposition
            }),
        }
    }
}
