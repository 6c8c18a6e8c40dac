//! The shortest-path format of the 9th DIMACS Implementation Challenge, with `h` lines added.

use std::sync::Arc;

use statewalk_core::{Cost, INFINITE, plugin::InputError};
use statewalk_input::{cells, counted, has_empty_cell, lines, number, quoted};

use super::{EMPTY_CELL, MAX_ARCS, MAX_NODES, cost};
use crate::{Arcs, Edge, Graph, Node};

/// Takes the lines from the first `p` on. Its graphs lead from node 1 to the last.
#[derive(Default)]
pub(super) struct Reader {
    /// Each graph after the line of its `p`.
    graphs: Vec<Result<(usize, Graph), InputError>>,
    /// After a fault, the lines up to the next `p` still belong to the graph that has it.
    draft: Option<Result<Draft, InputError>>,
}

impl Reader {
    pub(super) fn take(&mut self, number: usize, line: &str) {
        if let Some(Ok(draft)) = &mut self.draft
            && draft.add_plain_arc(line).is_some()
        {
            return;
        }
        let Some((_, line)) = lines(line).next() else { return };
        let mut words = cells(line);
        let taken = match (words.next(), &mut self.draft) {
            (None | Some("c" | "C"), _) => Ok(()),
            (Some("p" | "P"), _) => {
                self.end_graph();
                Draft::new(number, words).map(|draft| self.draft = Some(Ok(draft)))
            }
            (_, None | Some(Err(_))) => Ok(()),
            _ if has_empty_cell(line) => Err(EMPTY_CELL.to_owned()),
            (Some("a" | "A"), Some(Ok(draft))) => draft.add_arc(words),
            (Some("h" | "H"), Some(Ok(draft))) => draft.add_estimate(words),
            (Some(word), _) => {
                Err(format!("a line begins with c, p, a or h, not {}", quoted(word)))
            }
        };
        if let Err(cause) = taken {
            self.draft = Some(Err(InputError::new(number, cause)));
        }
    }

    fn end_graph(&mut self) {
        self.graphs.extend(self.draft.take().map(|draft| draft?.finish()));
    }

    pub(super) fn finish(mut self) -> Vec<Result<(usize, Graph), InputError>> {
        self.end_graph();
        self.graphs
    }
}

/// The graph in hand.
struct Draft {
    line: usize,
    nodes: Node,
    declared_arcs: u64,
    edges: Vec<Edge>,
    estimates: Vec<(Node, Cost)>,
}

impl Draft {
    fn new<'a>(line: usize, words: impl Iterator<Item = &'a str> + Clone) -> Result<Self, String> {
        if words.clone().any(|word| word.eq_ignore_ascii_case("p2p")) {
            return Err("these are queries: give the graph as input, and this file as \
                        `puzzle.queries`"
                .to_owned());
        }
        let [problem, nodes, arcs] = exactly(words, "p sp NODES ARCS")?;
        if !problem.eq_ignore_ascii_case("sp") {
            return Err(format!("the problem is {}, not `sp` for shortest paths", quoted(problem)));
        }
        let nodes = (number(nodes).ok().filter(|nodes| (1..=MAX_NODES).contains(nodes)))
            .ok_or_else(|| format!("a graph has 1 to {MAX_NODES} nodes, not {}", quoted(nodes)))?;
        let declared_arcs = (number(arcs).ok().filter(|&arcs| arcs <= MAX_ARCS))
            .ok_or_else(|| format!("a graph has 0 to {MAX_ARCS} arcs, not {}", quoted(arcs)))?;
        Ok(Self { line, nodes, declared_arcs, edges: Vec::new(), estimates: Vec::new() })
    }

    /// The line that road maps have millions of, if it is faultless: `a 1 2 3`.
    fn add_plain_arc(&mut self, line: &str) -> Option<()> {
        let mut words = line.strip_prefix("a ")?.split_ascii_whitespace();
        let mut node = || words.next()?.parse().ok().filter(|it| (1..=self.nodes).contains(it));
        let (tail, head) = (node()?, node()?);
        let weight = words.next()?.parse().ok().filter(|&weight| weight != INFINITE)?;
        let fits = words.next().is_none() && (self.edges.len() as u64) < self.declared_arcs;
        fits.then(|| self.edges.push((tail, head, weight)))
    }

    fn add_arc<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let [tail, head, weight] = exactly(words, "a FROM TO WEIGHT")?;
        if self.edges.len() as u64 == self.declared_arcs {
            let declared = counted(self.edges.len(), "arc");
            return Err(format!("line {} declares {declared}, and this is one more", self.line));
        }
        self.edges.push((self.node(tail)?, self.node(head)?, cost("weight", weight)?));
        Ok(())
    }

    fn add_estimate<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let [node, value] = exactly(words, "h NODE VALUE")?;
        let value =
            if value.eq_ignore_ascii_case("inf") { INFINITE } else { cost("value", value)? };
        self.estimates.push((self.node(node)?, value));
        Ok(())
    }

    fn node(&self, word: &str) -> Result<Node, String> {
        (number(word).ok().filter(|node| (1..=self.nodes).contains(node)))
            .ok_or_else(|| format!("the nodes are 1 to {}, not {}", self.nodes, quoted(word)))
    }

    fn finish(mut self) -> Result<(usize, Graph), InputError> {
        let fail = |message| Err(InputError::new(self.line, message));
        if self.edges.len() as u64 != self.declared_arcs {
            let declared = counted(self.declared_arcs as usize, "arc");
            return fail(format!(
                "this line declares {declared}, but the graph has {}",
                self.edges.len()
            ));
        }
        self.estimates.sort_unstable();
        if let Some(pair) = self.estimates.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return fail(format!("node {} of this graph has two `h` lines", pair[0].0));
        }
        let (arcs, nodes) = (Arc::new(Arcs::new(self.edges)), self.nodes);
        Ok((
            self.line,
            Graph {
                arcs,
                nodes,
                start: 1,
                goal: nodes,
                is_query: false,
                names: None,
                estimates: Arc::new(self.estimates),
            },
        ))
    }
}

pub(super) fn exactly<'a, const N: usize>(
    mut words: impl Iterator<Item = &'a str>,
    form: &str,
) -> Result<[&'a str; N], String> {
    let found = std::array::from_fn(|_| words.next().unwrap_or_default());
    let is_exact = !found.contains(&"") && words.next().is_none();
    if is_exact { Ok(found) } else { Err(format!("this line must have the form `{form}`")) }
}
