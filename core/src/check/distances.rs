//! The true cost from each visited state to a goal, as far as the visited part tells it.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::space::{Space, Subject};
use crate::{Cost, INFINITE};

/// Bounds on each node's distance. They meet wherever the unvisited part cannot matter.
pub(super) struct Distances {
    /// The cheapest way to a goal or into the unvisited part.
    pub(super) least: Vec<Cost>,
    /// The cheapest solution within the visited part.
    pub(super) most: Vec<Cost>,
    /// The first edge of that solution.
    onward: Vec<Option<usize>>,
}

/// Adds costs. A finite sum stays finite, so that overflow is never taken for "no solution".
pub(super) fn add(cost: Cost, more: Cost) -> Cost {
    if more == INFINITE { INFINITE } else { cost.saturating_add(more).min(INFINITE - 1) }
}

impl Distances {
    pub(super) fn new(space: &Space) -> Self {
        let incoming = Incoming::new(space);
        let is_goal = |node: usize| space.nodes[node].is_goal;
        let (most, onward) = incoming.distances_to(space, &is_goal);
        let least = match space.is_whole() {
            true => most.clone(),
            false => incoming.distances_to(space, &|n| is_goal(n) || space.is_frontier(n)).0,
        };
        Self { least, most, onward }
    }

    pub(super) fn exact(&self, node: usize) -> Option<Cost> {
        (self.least[node] == self.most[node]).then_some(self.most[node])
    }

    /// The edges of the cheapest known solution from `node`.
    pub(super) fn solution(&self, space: &Space, node: usize) -> Vec<usize> {
        std::iter::successors(self.onward[node], |&edge| self.onward[space.edges[edge].to])
            .collect()
    }
}

/// A lower bound on the cost of a solution, as a clause.
pub(super) fn at_least(cost: Cost) -> String {
    match cost {
        INFINITE => "there is no solution".to_owned(),
        _ => format!("no solution costs less than {cost}"),
    }
}

/// The edges into each node, as linked lists.
struct Incoming {
    first: Vec<Option<usize>>,
    next: Vec<Option<usize>>,
}

impl Incoming {
    fn new(space: &Space) -> Self {
        let mut first = vec![None; space.nodes.len()];
        let next = space.edges.iter().enumerate().map(|(place, e)| first[e.to].replace(place));
        Self { next: next.collect(), first }
    }

    /// Dijkstra's algorithm, backward from the targets.
    fn distances_to(
        &self,
        space: &Space,
        is_target: &dyn Fn(usize) -> bool,
    ) -> (Vec<Cost>, Vec<Option<usize>>) {
        let nodes = 0..space.nodes.len();
        let mut distances: Vec<_> =
            nodes.clone().map(|node| if is_target(node) { 0 } else { INFINITE }).collect();
        let mut onward = vec![None; nodes.len()];
        let mut open: BinaryHeap<_> =
            nodes.filter(|&node| distances[node] == 0).map(|node| Reverse((0, node))).collect();
        while let Some(Reverse((distance, node))) = open.pop() {
            if distance > distances[node] {
                continue;
            }
            for place in std::iter::successors(self.first[node], |&place| self.next[place]) {
                let edge = &space.edges[place];
                let through = add(edge.cost, distance);
                if through < distances[edge.from] {
                    (distances[edge.from], onward[edge.from]) = (through, Some(place));
                    open.push(Reverse((through, edge.from)));
                }
            }
        }
        (distances, onward)
    }
}

/// What the laws on distances work with.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub(super) subject: &'a dyn Subject,
    pub(super) space: &'a Space,
    pub(super) distances: &'a Distances,
}

impl Evidence<'_> {
    /// Whether the cheapest known solution from `node` shows that `bound` is too high.
    pub(super) fn refutes(&self, node: usize, bound: Cost) -> bool {
        let (cost, moves) =
            (self.distances.most[node], || self.distances.solution(self.space, node));
        bound > cost && bound > self.space.unrounded(cost, moves().len())
    }

    /// The cheapest known solution from `node`, as a clause.
    pub(super) fn witness(&self, node: usize) -> String {
        let cost = self.distances.most[node];
        match &self.distances.solution(self.space, node)[..] {
            [] => "it is a goal".to_owned(),
            edges => format!("{} reaches a goal at cost {cost}", self.subject.spell(edges)),
        }
    }
}
