//! The cheapest path in a weighted directed graph: the puzzle for textbook cases and road maps.

mod arcs;
mod ends;
mod read;
mod spec;
mod table;

use std::sync::Arc;

use arcs::Arcs;
pub use spec::GraphSpec;
use statewalk_core::{
    Cost, Puzzle,
    plugin::{Description, Draw, EngineSet, Notation, Picture, Registry},
};
pub use table::Table;

/// Adds the puzzle `graph` and its heuristic.
pub fn register<E: EngineSet>(registry: &mut Registry<E>) {
    registry.puzzle::<GraphSpec>().heuristic::<GraphSpec, table::TableSpec>("table");
}

/// [`register`] for the built-in engines, which are compiled here and not again in each caller.
#[doc(hidden)]
#[inline(never)]
pub fn register_compiled(registry: &mut Registry) {
    register(registry);
}

/// A node's number.
pub type Node = u32;

/// An arc: its tail, its head and its weight.
type Edge = (Node, Node, Cost);

/// A graph with a start and a goal. Clones share the arcs.
#[derive(Clone, Debug)]
pub struct Graph {
    arcs: Arc<Arcs>,
    nodes: Node,
    start: Node,
    goal: Node,
    /// Whether the start and the goal come from a file of queries.
    is_query: bool,
    /// The names of the nodes from 1 on, if the file has names and not numbers.
    names: Option<Arc<Vec<String>>>,
    /// The file's heuristic values, ordered by node.
    estimates: Arc<Vec<(Node, Cost)>>,
}

impl Graph {
    fn name(&self, node: Node) -> String {
        self.names
            .as_ref()
            .map_or_else(|| node.to_string(), |names| names[node as usize - 1].clone())
    }
}

impl Puzzle for Graph {
    type State = Node;
    /// The head of an arc, and its weight.
    type Action = (Node, Cost);

    fn start(&self) -> Node {
        self.start
    }

    #[inline]
    fn is_goal(&self, node: &Node) -> bool {
        *node == self.goal
    }

    #[inline]
    fn actions(&self, node: &Node) -> impl Iterator<Item = (Node, Cost)> {
        self.arcs.from(*node)
    }

    #[inline]
    fn apply(&self, node: &mut Node, (head, _): (Node, Cost)) {
        *node = head;
    }

    #[inline]
    fn cost(&self, _: &Node, (_, weight): (Node, Cost)) -> Cost {
        weight
    }
}

impl Notation for Graph {
    fn write_numbers(&self, &node: &Node, numbers: &mut Vec<i32>) {
        numbers.push(node as i32);
    }

    fn move_name(&self, _: &Node, (head, _): (Node, Cost)) -> String {
        self.name(head)
    }
}

impl Draw for Graph {
    fn draw(&self, &node: &Node) -> Picture {
        let goal = if node == self.goal { ", the goal" } else { "" };
        Picture::text(&format!("at node {}{goal}", self.name(node)))
    }

    fn describe(&self, &tail: &Node, (head, weight): (Node, Cost)) -> Option<Description> {
        let [from, to] = [tail, head].map(|node| self.name(node));
        Some(Description::new(format!("The edge from {from} to {to} has the weight {weight}.")))
    }
}
