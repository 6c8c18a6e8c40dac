//! The visited part of a state space, as a graph.

use std::ops::Range;

use super::{Counterexample, Law};
use crate::{Cost, rules::TOLERANCE};

/// States and moves are known by their places here. The start is node 0.
#[derive(Default)]
pub(super) struct Space {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// Whether the value of some move lies between two units.
    pub(super) is_rounded: bool,
}

pub(super) struct Node {
    /// The edge by which the state was first reached.
    pub(super) arrival: Option<usize>,
    /// Its moves, once they are played. A goal has none, since every search ends there.
    pub(super) edges: Option<Range<usize>>,
    pub(super) forced: Option<usize>,
    pub(super) is_goal: bool,
    pub(super) is_dead_end: bool,
}

pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) cost: Cost,
}

impl Space {
    pub(super) fn edges_from(&self, node: usize) -> Range<usize> {
        self.nodes[node].edges.clone().unwrap_or_default()
    }

    /// The most that so many `moves`, which together have this `cost`, can be worth in units.
    pub(super) fn unrounded(&self, cost: Cost, moves: usize) -> Cost {
        // The bonus is rounded too.
        let lost = moves as Cost + 1 + (TOLERANCE * cost as f64) as Cost;
        if self.is_rounded { cost.saturating_add(lost) } else { cost }
    }

    /// Whether the moves from `node` are yet unknown.
    pub(super) fn is_frontier(&self, node: usize) -> bool {
        self.nodes[node].edges.is_none()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.nodes.iter().all(|node| node.edges.is_some())
    }

    /// The edges from the start to `node`.
    pub(super) fn path_to(&self, node: usize) -> Vec<usize> {
        let earlier = |&edge: &usize| self.nodes[self.edges[edge].from].arrival;
        let mut path: Vec<_> = std::iter::successors(self.nodes[node].arrival, earlier).collect();
        path.reverse();
        path
    }

    /// A node on a cycle of the edges that `edges_from` gives, and the cycle's edges from there.
    pub(super) fn find_cycle(
        &self,
        edges_from: &dyn Fn(usize) -> Range<usize>,
    ) -> Option<(usize, Vec<usize>)> {
        let mut is_done = vec![false; self.nodes.len()];
        let mut depths = vec![None; self.nodes.len()];
        for root in 0..self.nodes.len() {
            let mut stack = vec![(root, edges_from(root))];
            depths[root] = Some(0);
            while let Some((node, untried)) = stack.last_mut() {
                let Some(edge) = untried.next().filter(|_| !is_done[*node]) else {
                    (is_done[*node], depths[*node]) = (true, None);
                    stack.pop();
                    continue;
                };
                let next = self.edges[edge].to;
                if let Some(depth) = depths[next] {
                    let taken = stack[depth..].iter().map(|(_, untried)| untried.start - 1);
                    return Some((next, taken.collect()));
                }
                depths[next] = Some(stack.len());
                stack.push((next, edges_from(next)));
            }
        }
        None
    }
}

/// What the laws ask of the puzzle behind a [`Space`].
pub(super) trait Subject {
    fn space(&self) -> &Space;

    /// The names of the moves along `path`, which begins at the start.
    fn move_names(&self, path: &[usize]) -> Vec<String>;

    /// The state's `Debug` form.
    fn state_text(&self, node: usize) -> String;

    fn is_same_move(&self, edge: usize, other: usize) -> bool;

    /// Whether `undo` names `next` as the move that takes back `last`.
    fn undoes(&self, last: usize, next: usize) -> bool;

    /// Visits each of the `next` edges whose move is better swapped with that of `last`.
    fn for_each_swapped(&self, last: usize, next: Range<usize>, visit: &mut dyn FnMut(usize));

    /// The state's features and what it owes, if the puzzle has dominance.
    fn standing(&self, node: usize) -> Option<(Vec<u64>, Cost)>;
}

impl dyn Subject + '_ {
    /// The moves along `edges`, which begin anywhere, for a message.
    pub(super) fn spell(&self, edges: &[usize]) -> String {
        let Some(&first) = edges.first() else { return "the empty path".to_owned() };
        let mut path = self.space().path_to(self.space().edges[first].from);
        let skipped = path.len();
        path.extend(edges);
        let names: Vec<_> = self.move_names(&path).into_iter().skip(skipped).collect();
        format!("`{}`", names.join(" "))
    }

    /// The counterexample to `law` at `node`.
    pub(super) fn fault(&self, law: Law, node: usize, finding: String) -> Box<Counterexample> {
        let mut counterexample = Counterexample::new(law, finding);
        counterexample.moves = self.move_names(&self.space().path_to(node));
        counterexample.state = Some(self.state_text(node));
        counterexample
    }
}
