//! Graphs in the DIMACS form, or as a list of edges. Both are read line by line.

mod columns;
mod dimacs;
mod edges;
mod named;
pub(crate) mod queries;

use std::sync::Arc;

use statewalk_core::{Cost, INFINITE};
use statewalk_input::{InputError, Reading, cells, is_title, number, quoted};

use crate::{Arcs, Edge, Graph, Node};

/// The most nodes. The road map of the USA has 24 million.
pub(crate) const MAX_NODES: Node = 1 << 25;
/// The most arcs.
const MAX_ARCS: u64 = 1 << 28;

const ARROWS: [&str; 2] = ["->", "--"];
const FORM: &str = "an edge is `FROM TO WEIGHT`, or `FROM TO`";
const EMPTY_CELL: &str = "this line has an empty cell";

/// Takes a text line by line. Lines are a list of edges, unless a line `p sp …` follows.
#[derive(Default)]
pub(crate) struct Reader {
    edges: edges::Reader,
    dimacs: Option<dimacs::Reader>,
}

impl Reader {
    pub(crate) fn take(&mut self, number: usize, line: &str) {
        if self.dimacs.is_none() && is_problem_line(line) {
            self.dimacs = Some(dimacs::Reader::default());
        }
        match &mut self.dimacs {
            Some(dimacs) => dimacs.take(number, line),
            None => self.edges.take(number, line),
        }
    }

    /// Each graph after its first line, and whether it came as a list of edges.
    pub(crate) fn finish(self) -> (Reading<(usize, Graph)>, bool) {
        let Some(dimacs) = self.dimacs else { return (self.edges.finish(), true) };
        let mut reading = self.edges.finish_as_preamble();
        reading.instances.extend(dimacs.finish());
        (reading, false)
    }
}

/// An edge between two names has at most three cells.
fn is_problem_line(line: &str) -> bool {
    let mut words = cells(line);
    matches!(words.next(), Some("p" | "P"))
        && (words.clone().nth(2).is_some()
            || words.next().is_some_and(|it| it.eq_ignore_ascii_case("sp")))
}

fn cost(what: &str, word: &str) -> Result<Cost, String> {
    match number(word) {
        Ok(cost) if cost != INFINITE => Ok(cost),
        _ if word.starts_with(['-', '−']) => {
            Err(format!("the {what} {} is negative", quoted(word)))
        }
        _ => Err(format!(
            "the {what} {} is not a whole number from 0 to {}",
            quoted(word),
            INFINITE - 1
        )),
    }
}

fn no_header(line: usize) -> InputError {
    InputError::new(line, "a graph in this form begins with a line `p sp NODES ARCS`")
}

impl Graph {
    fn of_edges(edges: Vec<Edge>, nodes: Node, names: Option<Vec<String>>) -> Self {
        let (arcs, names) = (Arc::new(Arcs::new(edges)), names.map(Arc::new));
        Self {
            arcs,
            nodes,
            start: 1,
            goal: nodes,
            is_query: false,
            names,
            estimates: Arc::default(),
        }
    }
}

/// The weight in the cells that follow an edge's two nodes.
fn weight_in<'a>(mut rest: impl Iterator<Item = &'a str>) -> Result<Option<Cost>, String> {
    match (rest.next(), rest.next()) {
        (Some(""), _) => Err(EMPTY_CELL.to_owned()),
        (weight, None) => weight.map(|weight| cost("weight", weight)).transpose(),
        (_, Some(extra)) => Err(format!("{} is one cell too many: {FORM}", quoted(extra))),
    }
}

fn is_heading(line: &str) -> bool {
    // Matrix Market and KONECT begin their comments so.
    line.starts_with('%')
        || columns::count(line).is_some()
        || is_title(line, |cell| number::<f64>(cell).is_ok())
}
