//! The `[puzzle]` table.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    INFINITE, Rng,
    plugin::{AnyPuzzle, Details, Files, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, Source, counted};

use crate::{
    Arcs, Graph, Node,
    ends::End,
    read::{
        Reader,
        queries::{self, Queries},
    },
};

/// The cheapest path in a weighted graph.
///
/// Input: a line `FROM TO WEIGHT` for each edge; or the DIMACS shortest-path form, `p sp NODES ARCS`
/// and then `a FROM TO WEIGHT` lines.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GraphSpec {
    /// The node at which paths begin. Without it: node 1, if the nodes are numbered from 1.
    start: Option<End>,
    /// The node to reach. Without it: the last one, if the nodes are numbered.
    goal: Option<End>,
    /// Whether an edge leads only from its first node to its second. A list of edges needs this if
    /// the answer depends on it. DIMACS arcs lead one way unless it is false.
    directed: Option<bool>,
    /// A DIMACS .p2p file, whose lines `q START GOAL` each make an instance of the input's graph.
    queries: Option<String>,
    #[serde(skip)]
    pairs: Queries,
}

impl GraphSpec {
    /// An instance for each graph that `reader` has found, or for each query on each.
    fn instances(&self, reader: Reader) -> Reading<Graph> {
        let (mut graphs, is_edge_list) = reader.finish();
        let mut instances = Vec::new();
        for read in std::mem::take(&mut graphs.instances) {
            let (line, graph) = match read {
                Ok((line, graph)) if self.directed == Some(false) => (line, graph.undirected()),
                Ok(read) => read,
                Err(error) => {
                    instances.push(Err(error));
                    continue;
                }
            };
            let undirected = (is_edge_list && self.directed.is_none()).then(|| graph.undirected());
            let settled = |query: Result<Graph, String>| {
                let query = query?;
                undirected.iter().try_for_each(|it| query.refuse_if_direction_matters(it))?;
                Ok(query)
            };
            let fail = |cause: String| InputError::new(line, cause);
            instances.extend(
                self.with_ends(&graph, is_edge_list)
                    .into_iter()
                    .map(|it| settled(it).map_err(fail)),
            );
        }
        graphs.with_instances(instances)
    }

    /// `graph` with the start and the goal of the keys, or of each query.
    fn with_ends(&self, graph: &Graph, is_edge_list: bool) -> Vec<Result<Graph, String>> {
        let Some(path) = &self.queries else {
            let end = |key: &str, given: &Option<End>, default: Option<Node>| match given {
                Some(end) => graph.node(key, end),
                None => {
                    default.ok_or(format!("set {key}, since the nodes are not numbered from 1"))
                }
            };
            let is_numbered = graph.names.is_none();
            let has_one = || !is_edge_list || graph.arcs.all().any(|it| it.0 == 1 || it.1 == 1);
            let first = (is_numbered && graph.first_node() == 1 && has_one()).then_some(1);
            let ends = || {
                let start = end("`puzzle.start`", &self.start, first)?;
                let goal = end("`puzzle.goal`", &self.goal, is_numbered.then_some(graph.nodes))?;
                Ok(Graph { start, goal, ..graph.clone() })
            };
            return vec![ends()];
        };
        let query = |pair: &Result<(Node, Node), String>| {
            let (start, goal) = pair.clone()?;
            let start = graph.node("the start", &End::Number(start))?;
            let goal = graph.node("the goal", &End::Number(goal))?;
            Ok(Graph { start, goal, is_query: true, ..graph.clone() })
        };
        let located = |(line, pair): &(usize, _)| {
            query(pair).map_err(|cause: String| format!("the query at {path}:{line}: {cause}"))
        };
        self.pairs.iter().map(located).collect()
    }
}

impl PuzzleSpec for GraphSpec {
    const KIND: &'static str = "graph";
    const BOUND: &'static str = "table";
    type Instance = Graph;
    type Puzzles = (Graph,);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        let Some(path) = &self.queries else { return Ok(()) };
        if !matches!(self.start, None | Some(End::Number(1))) || self.goal.is_some() {
            return Err(KeyError::new("queries", "it replaces `start` and `goal`: remove those"));
        }
        self.pairs = queries::read(&files.text("queries")?).map_err(|error| {
            KeyError::new("queries", format!("{path}:{}: {}", error.line, error.message))
        })?;
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Reading<Graph>, InputError> {
        self.load(&mut Source::new(text.as_bytes()))
    }

    /// A road map is too large to hold as text.
    fn load(&self, source: &mut Source) -> Result<Reading<Graph>, InputError> {
        let mut reader = Reader::default();
        source.each_line(|number, line| reader.take(number, line))?;
        Ok(self.instances(reader))
    }

    fn build(&self, graph: &Graph) -> AnyPuzzle {
        AnyPuzzle::drawn(graph.clone())
    }

    fn describe(&self, graphs: &[&Graph]) -> String {
        let queries = graphs.iter().filter(|graph| graph.is_query).count();
        let mut graphs = graphs.to_vec();
        graphs.dedup_by(|one, other| one.is_query && Arc::ptr_eq(&one.arcs, &other.arcs));
        let nodes = counted(graphs.iter().map(|graph| graph.node_count()).sum(), "node");
        let arcs = counted(graphs.iter().map(|graph| graph.arcs.count()).sum(), "arc");
        let all = counted(graphs.len(), "graph");
        match graphs[..] {
            _ if queries == 1 => format!("1 query on {all}, {nodes}, {arcs}"),
            _ if queries > 1 => format!("{queries} queries on {all}, {nodes}, {arcs}"),
            [graph] => {
                let (start, goal) = (graph.name(graph.start), graph.name(graph.goal));
                format!("1 graph, {nodes}, {arcs}, from {start} to {goal}")
            }
            _ => format!("{all}, {nodes} and {arcs} in all"),
        }
    }

    fn details(&self, graph: &Graph) -> Details {
        let (nodes, arcs) =
            (counted(graph.node_count(), "node"), counted(graph.arcs.count(), "arc"));
        let mut details = Details::of_size(format!("{nodes}, {arcs}"));
        if graph.is_query {
            details.fields.extend([("start", graph.start.into()), ("goal", graph.goal.into())]);
        }
        details
    }

    fn write(&self, graph: &Graph) -> Option<String> {
        // The text of a graph does not say which query is meant.
        if graph.is_query {
            return None;
        }
        if graph.names.is_some() || graph.first_node() == 0 {
            return None;
        }
        let header = format!("p sp {} {}\n", graph.nodes, graph.arcs.count());
        let arcs =
            graph.arcs.all().map(|(tail, head, weight)| format!("a {tail} {head} {weight}\n"));
        let estimates = graph.estimates.iter().map(|&(node, value)| match value {
            INFINITE => format!("h {node} inf\n"),
            _ => format!("h {node} {value}\n"),
        });
        Some([header].into_iter().chain(arcs).chain(estimates).collect())
    }

    /// A few nodes with cycles, free arcs and a small table, and not always a path.
    fn sample(&self, rng: &mut Rng) -> Option<Graph> {
        const MAX_SAMPLED: Node = 1000;
        let number = |end: &Option<End>| match end {
            Some(End::Number(node @ 1..)) => Some(*node),
            _ => None,
        };
        let (start, goal) = (number(&self.start).unwrap_or(1), number(&self.goal));
        let nodes = rng.random_range(4..12).max(start).max(goal.unwrap_or_default());
        (nodes <= MAX_SAMPLED).then(|| {
            let goal = goal.unwrap_or(nodes);
            let edge = |_| {
                (rng.random_range(1..=nodes), rng.random_range(1..=nodes), rng.random_range(0..10))
            };
            let arcs = Arc::new(Arcs::new((0..3 * nodes).map(edge).collect()));
            let value = |node| (node, if node == goal { 0 } else { rng.random_range(0..4) });
            let graph = Graph {
                arcs,
                nodes,
                start,
                goal,
                is_query: false,
                names: None,
                estimates: Arc::new((1..=nodes).map(value).collect()),
            };
            if self.directed == Some(false) { graph.undirected() } else { graph }
        })
    }
}
