//! The cost of each proposition in the relaxation, by a generalised Dijkstra search (Liu, Koenig and
//! Furcy, 2002).

use super::{
    queue::Queue,
    relaxation::{Edge, GOAL, MAX_COST, Relaxation},
};
use crate::Facts;

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Conjunction {
    /// Its propositions that have not had their turn.
    missing: u32,
    pub(super) cost: u32,
}

/// What a conjunction costs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Combine {
    /// As much as its propositions together.
    Sum,
    /// As much as the dearest.
    Max,
}

pub(super) struct Exploration {
    costs: Vec<u32>,
    /// For each proposition that an edge reached: the conjunction and the action of the cheapest.
    pub(super) supporters: Vec<Option<(u32, u32)>>,
    pub(super) conjunctions: Vec<Conjunction>,
    untouched: Vec<Conjunction>,
    /// Room for the conjunctions that one proposition completes.
    completed: Vec<u32>,
    queue: Queue,
}

impl Exploration {
    pub(super) fn new(graph: &Relaxation) -> Self {
        let untouched =
            graph.members.iter().map(|it| Conjunction { missing: it.len() as u32, cost: 0 });
        Self {
            costs: vec![UNREACHED; graph.literals.len()],
            supporters: vec![None; graph.literals.len()],
            conjunctions: untouched.clone().collect(),
            untouched: untouched.collect(),
            completed: vec![0; graph.members.len() as usize + 1],
            queue: Queue::default(),
        }
    }

    /// Explores from `state` until it reaches the goal, and gives its cost. No `weight` of an
    /// edge is more than one above [`MAX_COST`].
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        graph: &Relaxation,
        state: &Facts,
        combine: Combine,
        weight: impl Fn(&Edge) -> u32,
    ) -> Option<u32> {
        let Self { costs, supporters, conjunctions, untouched, completed, queue } = self;
        let (costs, conjunctions, completed) =
            (&mut costs[..], &mut conjunctions[..], &mut completed[..]);
        costs.fill(UNREACHED);
        conjunctions.copy_from_slice(untouched);
        queue.clear();
        graph.each_true(state, |proposition| {
            (costs[proposition as usize], supporters[proposition as usize]) = (0, None);
            queue.push(0, proposition);
        });
        while let Some((cost, proposition)) = queue.pop() {
            if cost > costs[proposition as usize] {
                continue;
            }
            // Whether a conjunction is complete cannot be predicted, so no branch asks.
            let mut count = 0;
            for &user in &graph.users[proposition] {
                let conjunction = &mut conjunctions[user as usize];
                conjunction.missing -= 1;
                conjunction.cost = match combine {
                    Combine::Sum => (conjunction.cost + cost).min(MAX_COST),
                    Combine::Max => cost,
                };
                completed[count] = user;
                count += usize::from(conjunction.missing == 0);
            }
            for &user in &completed[..count] {
                let conjunction = conjunctions[user as usize];
                for edge in &graph.edges[user] {
                    let reached = (conjunction.cost + weight(edge)).min(MAX_COST);
                    if reached < costs[edge.target as usize] {
                        costs[edge.target as usize] = reached;
                        supporters[edge.target as usize] = Some((user, edge.action));
                        queue.push(reached, edge.target);
                    }
                }
            }
            // The goal has one edge, so the cost at which it is first reached is final.
            if costs[GOAL as usize] != UNREACHED {
                break;
            }
        }
        Some(costs[GOAL as usize]).filter(|&cost| cost != UNREACHED)
    }
}
