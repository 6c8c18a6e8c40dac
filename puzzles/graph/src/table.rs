//! Heuristic values from a table.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic, INFINITE,
    plugin::{HeuristicSpec, Setup, SetupError},
};
use statewalk_input::counted;

use crate::{Arcs, Graph, Node};

/// A value for each node. What they guarantee is worked out from the graph, never taken on trust.
#[derive(Clone, Debug)]
pub struct Table {
    /// Ordered by node. Other nodes have 0.
    values: Arc<Vec<(Node, Cost)>>,
    guarantee: Guarantee,
}

impl Table {
    /// The table in the `h` lines of the graph's file.
    pub fn of(graph: &Graph) -> Self {
        Self::new(graph, graph.estimates.clone())
    }

    fn new(graph: &Graph, values: Arc<Vec<(Node, Cost)>>) -> Self {
        let mut table = Self { values, guarantee: Guarantee::None };
        if table.is_consistent(graph) {
            table.guarantee = Guarantee::Consistent;
        } else if table.is_admissible(graph) {
            table.guarantee = Guarantee::Admissible;
        }
        table
    }

    #[inline]
    fn value(&self, node: Node) -> Cost {
        self.values.binary_search_by_key(&node, |entry| entry.0).map_or(0, |at| self.values[at].1)
    }

    fn is_consistent(&self, graph: &Graph) -> bool {
        let holds = |(tail, head, weight): (Node, Node, Cost)| match self.value(tail) {
            INFINITE => self.value(head) == INFINITE,
            value => value <= weight.saturating_add(self.value(head)),
        };
        self.values.is_empty() || (self.value(graph.goal) == 0 && graph.arcs.all().all(holds))
    }

    fn is_admissible(&self, graph: &Graph) -> bool {
        // The loop keeps a goal that has no arcs in the graph.
        let reversed = graph.arcs.all().map(|(tail, head, weight)| (head, tail, weight));
        let reversed = Arcs::new(reversed.chain([(graph.goal, graph.goal, 0)]).collect());
        reversed.distances_from(graph.goal).all(|(node, distance)| {
            self.value(node) != INFINITE && u128::from(self.value(node)) <= distance
        })
    }
}

impl Heuristic<Graph> for Table {
    #[inline]
    fn estimate(&self, _: &Graph, node: &Node) -> Cost {
        self.value(*node)
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }
}

/// A value for each node, from the file's `h NODE VALUE` lines or from `values`; 0 where there is
/// none. It counts as admissible or consistent exactly when it is so on the graph.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct TableSpec {
    /// The values of all nodes, from the first on, in place of the file's.
    values: Option<Vec<Cost>>,
}

impl HeuristicSpec<Graph> for TableSpec {
    type Heuristic = Table;

    fn build(&self, graph: &Graph, _: &Setup) -> Result<Table, SetupError> {
        match &self.values {
            None => Ok(Table::of(graph)),
            Some(values) if values.len() == graph.node_count() => Ok(Table::new(
                graph,
                Arc::new((graph.first_node()..).zip(values.iter().copied()).collect()),
            )),
            Some(values) => Err(SetupError::Unfit(format!(
                "`values` has {}, but the graph has {}",
                counted(values.len(), "number"),
                counted(graph.node_count(), "node")
            ))),
        }
    }
}
