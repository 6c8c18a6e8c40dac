//! Lists of edges: `FROM TO WEIGHT` or `FROM TO` on each line, or the same as tuples in a list.

use std::{collections::HashMap, sync::Arc};

use statewalk_core::Cost;
use statewalk_input::{InputError, Reading, cells, counted, is_title, lines, number, quoted};

use super::{EMPTY_CELL, MAX_ARCS, MAX_NODES, cost, no_header};
use crate::{Arcs, Edge, Graph, Node};

const FORM: &str = "an edge is `FROM TO WEIGHT`, or `FROM TO`";

#[derive(Default)]
pub(super) struct Reader {
    /// The edges between numbers, which are nearly all lines of a large file.
    numbered: Vec<Edge>,
    /// The line and the number of cells of the first two of those.
    first_lines: Vec<(usize, usize)>,
    /// The first line that differs from the second in its number of cells.
    odd_line: Option<usize>,
    /// All other lines. They are titles, or edges between names.
    others: Vec<(usize, String)>,
    fault: Option<InputError>,
}

impl Reader {
    pub(super) fn take(&mut self, line: usize, text: &str) {
        // A list may go on over any number of lines, so each innermost one counts by itself.
        let Some((_, text)) = lines(text).next() else { return };
        let is_list = text.contains(']')
            || text.ends_with(')') && (text.starts_with('(') || text.contains("[("));
        let taken = match is_list {
            true => text.split([']', ')']).try_for_each(|part| {
                self.add(line, part.rsplit(['[', '(']).next().unwrap_or_default())
            }),
            false => self.add(line, text),
        };
        if let Err(cause) = taken {
            self.fault.get_or_insert(InputError::new(line, cause));
        }
    }

    fn add(&mut self, line: usize, text: &str) -> Result<(), String> {
        let mut words = cells(text);
        if words.clone().next().is_none() {
            return Ok(());
        }
        let mut node = || words.next().and_then(|word| number::<Node>(word).ok());
        let Some((tail, head)) = node().zip(node()) else {
            self.others.push((line, text.to_owned()));
            return Ok(());
        };
        if self.numbered.len() as u64 == MAX_ARCS || tail.max(head) > MAX_NODES {
            return Err(format!("a graph has up to {MAX_ARCS} arcs, and nodes up to {MAX_NODES}"));
        }
        let weight = weight_in(words)?;
        let width = if weight.is_some() { 3 } else { 2 };
        match self.first_lines[..] {
            [_, (_, usual)] if usual != width => _ = self.odd_line.get_or_insert(line),
            [_, _] => {}
            _ => self.first_lines.push((line, width)),
        }
        self.numbered.push((tail, head, weight.unwrap_or(1)));
        Ok(())
    }

    /// What stood above a DIMACS graph: comments and titles, but no arcs.
    pub(super) fn finish_as_preamble(self) -> Reading<(usize, Graph)> {
        let mut reading = Reading::default();
        let mut stray = self.first_lines.first().map(|&(line, _)| line);
        for (line, text) in &self.others {
            match cells(text).next() {
                Some("c" | "C") => {}
                _ if is_heading(text) => reading.title(*line, text),
                _ => _ = stray.get_or_insert(*line),
            }
        }
        reading.instances.extend(stray.map(|line| Err(no_header(line))));
        reading
    }

    pub(super) fn finish(mut self) -> Reading<(usize, Graph)> {
        let mut reading = Reading::default();
        let misordered = self.others.first().filter(|(_, text)| has_other_order(text));
        let cause = || format!("the columns must be in this order: {FORM}");
        let misordered = misordered.map(|&(line, _)| InputError::new(line, cause()));
        let graph = match misordered.or(self.fault.take()) {
            Some(fault) => Some(Err(fault)),
            None if self.numbered.is_empty() => self.between_names(&mut reading),
            None => Some(self.between_numbers(&mut reading)),
        };
        reading.instances.extend(graph);
        reading
    }

    fn between_numbers<T>(
        mut self,
        reading: &mut Reading<T>,
    ) -> Result<(usize, Graph), InputError> {
        let first_line = self.first_lines[0].0;
        for (line, text) in &self.others {
            let is_count = *line < first_line && number(text) == Ok(self.numbered.len());
            if !is_count && !is_heading(text) {
                return Err(InputError::new(
                    *line,
                    format!("{FORM}, with whole numbers for nodes"),
                ));
            }
            if !is_count {
                reading.title(*line, text);
            }
        }
        let highest = |edges: &[Edge]| edges.iter().map(|it| it.0.max(it.1)).max().unwrap_or(1);
        let (nodes, count, _) = self.numbered[0];
        let may_be_header = self.first_lines[0].1 == 2
            && count as usize + 1 == self.numbered.len()
            && nodes >= highest(&self.numbered[1..]);
        let odd_line = match self.first_lines[..] {
            [_, (_, 3)] if may_be_header => self.numbered.drain(..1).next().and(self.odd_line),
            [_, _] if may_be_header => {
                let cause = format!(
                    "this may be an edge, or declare {nodes} nodes and {}: remove it, or give each edge a weight",
                    counted(count as usize, "edge")
                );
                return Err(InputError::new(first_line, cause));
            }
            [(_, first), (second_line, second)] if first != second => Some(second_line),
            _ => self.odd_line,
        };
        if let Some(line) = odd_line {
            return Err(InputError::new(line, "give all edges a weight, or none"));
        }
        let last = highest(&self.numbered);
        let has_zero = self.numbered.iter().any(|it| it.0.min(it.1) == 0);
        let nodes = if may_be_header && !has_zero { nodes } else { last };
        Ok((first_line, Graph::of_edges(self.numbered, nodes, None)))
    }

    fn between_names<T>(
        self,
        reading: &mut Reading<T>,
    ) -> Option<Result<(usize, Graph), InputError>> {
        let is_weighted =
            |text: &str| cells(text).nth(2).is_some_and(|it| number::<f64>(it).is_ok());
        let has_weights =
            self.others.iter().any(|(_, text)| is_weighted(text) && cells(text).count() == 3);
        let mut names = Names::default();
        let (mut edges, mut first_line) = (Vec::new(), None);
        for (line, text) in &self.others {
            let width = cells(text).count();
            let is_edge = if has_weights { width == 3 && is_weighted(text) } else { width == 2 };
            // Below the first edge, a line of two names is an edge that lacks its weight.
            if !is_edge && is_heading(text) && (first_line.is_none() || width > 3) {
                reading.title(*line, text);
                continue;
            }
            let edge = match Vec::from_iter(cells(text))[..] {
                ["a" | "A", _, _, _] => return Some(Err(no_header(*line))),
                [tail, head, ref rest @ ..] if is_edge && ![tail, head].contains(&"") => {
                    weight_in(rest.iter().copied())
                        .map(|it| (names.node(tail), names.node(head), it.unwrap_or(1)))
                }
                _ => Err(format!("{FORM}, the same on all lines")),
            };
            match edge {
                Ok(edge) => edges.push(edge),
                Err(cause) => return Some(Err(InputError::new(*line, cause))),
            }
            first_line.get_or_insert(*line);
        }
        let nodes = names.list.len() as Node;
        Some(Ok((first_line?, Graph::of_edges(edges, nodes, Some(names.list)))))
    }
}

/// The nodes' names, numbered from 1 as they come.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<&'a str, Node>,
    list: Vec<String>,
}

impl<'a> Names<'a> {
    fn node(&mut self, name: &'a str) -> Node {
        *self.numbers.entry(name).or_insert_with(|| {
            self.list.push(name.to_owned());
            self.list.len() as Node
        })
    }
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

/// Whether `line` names the columns, with the weight or the head too early.
fn has_other_order(line: &str) -> bool {
    let is = |word: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let is_weight = |word| is(word, &["weight", "cost", "length", "distance"]);
    match Vec::from_iter(cells(line).take(4))[..] {
        [first, ..] if is(first, &["to", "target"]) => cells(line).any(|it| is(it, &["from", "source"])),
        [first, second, third] => (is_weight(first) || is_weight(second)) && number::<f64>(third).is_err(),
        _ => false,
    }
}

fn is_heading(line: &str) -> bool {
    // Matrix Market and KONECT begin their comments so.
    line.starts_with('%') || is_title(line, |cell| number::<f64>(cell).is_ok())
}
