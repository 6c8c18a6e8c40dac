//! The arcs of a graph, in memory that grows with their number and not with the nodes' numbers.

use petgraph::{algo::dijkstra, csr::Csr};
use statewalk_core::Cost;

use crate::{Edge, Node};

#[derive(Debug)]
pub(crate) struct Arcs {
    rows: Csr<(), Cost>,
    /// The node of each row, where most numbers are unused. Otherwise each number has its own row.
    sparse: Option<Vec<Node>>,
    has_node_zero: bool,
}

impl Arcs {
    /// Of parallel arcs it keeps the cheapest, so a path is its list of nodes.
    pub(crate) fn new(mut edges: Vec<Edge>) -> Self {
        edges.sort_unstable();
        edges.dedup_by_key(|&mut (tail, head, _)| (tail, head));
        let ends = || edges.iter().flat_map(|&(tail, head, _)| [tail, head]);
        let is_sparse = ends().any(|node| node as usize > 4 * edges.len());
        let has_node_zero = ends().any(|node| node == 0);
        let mut sparse: Option<Vec<Node>> = is_sparse.then(|| ends().collect());
        if let Some(nodes) = &mut sparse {
            nodes.sort_unstable();
            nodes.dedup();
            for node in edges.iter_mut().flat_map(|(tail, head, _)| [tail, head]) {
                *node = nodes.partition_point(|other| other < node) as Node;
            }
        }
        Self {
            rows: Csr::from_sorted_edges(&edges).expect("the arcs are sorted and distinct"),
            sparse,
            has_node_zero,
        }
    }

    /// The heads and weights of the arcs from `node`, by rising head.
    #[inline]
    pub(crate) fn from(&self, node: Node) -> impl Iterator<Item = (Node, Cost)> {
        let slices = |row| (self.rows.neighbors_slice(row), self.rows.edges_slice(row));
        let (heads, weights) = self.row_of(node).map(slices).unwrap_or_default();
        heads.iter().map(|&head| self.node_of(head)).zip(weights.iter().copied())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Edge> {
        let from = |tail| self.from(tail).map(move |(head, weight)| (tail, head, weight));
        (0..self.rows.node_count() as Node).map(|row| self.node_of(row)).flat_map(from)
    }

    pub(crate) fn has_node_zero(&self) -> bool {
        self.has_node_zero
    }

    pub(crate) fn count(&self) -> usize {
        self.rows.edge_count()
    }

    /// The cost of a cheapest path to each node that `start`, which has an arc, leads to.
    pub(crate) fn distances_from(&self, start: Node) -> impl Iterator<Item = (Node, u128)> {
        let search = |row| dijkstra(&self.rows, row, None, |arc| u128::from(*arc.weight()));
        self.row_of(start)
            .into_iter()
            .flat_map(search)
            .map(|(row, distance)| (self.node_of(row), distance))
    }

    #[inline]
    fn row_of(&self, node: Node) -> Option<Node> {
        match &self.sparse {
            Some(nodes) => nodes.binary_search(&node).ok().map(|row| row as Node),
            None => Some(node).filter(|&row| (row as usize) < self.rows.node_count()),
        }
    }

    #[inline]
    fn node_of(&self, row: Node) -> Node {
        self.sparse.as_ref().map_or(row, |nodes| nodes[row as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn high_numbers_take_no_more_rows_than_there_are_nodes() {
        let edges = vec![(7, 30_000_000, 2), (30_000_000, 9, 3)];
        let arcs = Arcs::new(edges.clone());
        assert_eq!((arcs.rows.node_count(), arcs.all().collect()), (3, edges));
        assert_eq!(arcs.from(8).count(), 0);
        assert!(arcs.distances_from(7).any(|reached| reached == (9, 5)));
    }
}
