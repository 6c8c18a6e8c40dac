//! The start and the goal of a graph, and which way the edges of a list lead.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_input::quoted;

use crate::{Arcs, Graph, Node};

/// A node in a config.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a node's number or its name")]
pub(crate) enum End {
    Number(Node),
    Name(String),
}

impl Graph {
    /// The lowest number of a node. Lists of edges may count from 0.
    pub(crate) fn first_node(&self) -> Node {
        (!self.arcs.has_node_zero()).into()
    }

    pub(crate) fn node_count(&self) -> usize {
        (self.nodes + 1 - self.first_node()) as usize
    }

    /// The node that `end` stands for, which the config calls `what`.
    pub(crate) fn node(&self, what: &str, end: &End) -> Result<Node, String> {
        let name = match end {
            End::Number(number) => number.to_string(),
            End::Name(name) => name.clone(),
        };
        let (first, last) = (self.first_node(), self.nodes);
        let Some(names) = &self.names else {
            let node = name.parse().ok().filter(|node| (first..=last).contains(node));
            return node
                .ok_or_else(|| format!("{what} is {name}, but the nodes are {first} to {last}"));
        };
        let place = (1..).zip(names.iter()).find(|(_, known)| **known == name);
        place
            .map(|(node, _)| node)
            .ok_or_else(|| format!("{what} is {}, but no edge has that node", quoted(&name)))
    }

    /// The same graph with an arc back for each arc.
    pub(crate) fn undirected(&self) -> Self {
        let both = self
            .arcs
            .all()
            .flat_map(|(tail, head, weight)| [(tail, head, weight), (head, tail, weight)]);
        Self { arcs: Arc::new(Arcs::new(both.collect())), ..self.clone() }
    }

    /// Refuses the graph if its cheapest path differs in cost from that in its `undirected` form.
    pub(crate) fn refuse_if_direction_matters(&self, undirected: &Self) -> Result<(), String> {
        let distance = |graph: &Self| {
            graph.arcs.distances_from(self.start).find(|&(node, _)| node == self.goal)
        };
        if self.arcs.all().eq(undirected.arcs.all()) || distance(self) == distance(undirected) {
            return Ok(());
        }
        Err("these edges may lead one way or both, and the answer depends on it: set `puzzle.directed` to true or false".to_owned())
    }
}
