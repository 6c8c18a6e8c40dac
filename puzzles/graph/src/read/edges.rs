//! Lists of edges: `FROM TO WEIGHT` or `FROM TO` on each line, or the same as tuples in a list.

use statewalk_input::{InputError, Reading, cells, counted, lines, number};

use super::{ARROWS, FORM, MAX_ARCS, MAX_NODES, columns, is_heading, named, no_header, weight_in};
use crate::{Edge, Graph, Node};

#[derive(Default)]
pub(super) struct Reader {
    /// The edges between numbers, which are nearly all lines of a large file.
    numbered: Vec<Edge>,
    /// The line and the number of cells of the first two of those.
    first_lines: Vec<(usize, usize)>,
    /// The first line that differs from the second in its number of cells.
    odd_line: Option<usize>,
    last_line: usize,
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
        let mut words = cells(text).filter(|word| !ARROWS.contains(word));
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
        self.last_line = line;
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
                // Judges count their graphs.
                _ if text == "1" => {}
                _ if is_heading(text) => reading.title(*line, text),
                _ => _ = stray.get_or_insert(*line),
            }
        }
        reading.instances.extend(stray.map(|line| Err(no_header(line))));
        reading
    }

    pub(super) fn finish(mut self) -> Reading<(usize, Graph)> {
        let mut reading = Reading::default();
        let misordered = self.others.first().filter(|(_, text)| columns::have_other_order(text));
        let cause = || format!("the columns must be in this order: {FORM}");
        let misordered = misordered.map(|&(line, _)| InputError::new(line, cause()));
        let graph = match misordered.or(self.fault.take()) {
            Some(fault) => Some(Err(fault)),
            None if self.numbered.is_empty() => {
                named::graph(&self.others, &mut reading).transpose()
            }
            None => Some(self.take_titles(&mut reading).and_then(|()| self.between_numbers())),
        };
        reading.instances.extend(graph);
        reading
    }

    /// Beside edges between numbers, all other lines must be titles or a count, above or below them.
    fn take_titles<T>(&self, reading: &mut Reading<T>) -> Result<(), InputError> {
        let (first_line, width) = self.first_lines[0];
        for (line, text) in &self.others {
            let fail = |cause: &str| Err(InputError::new(*line, cause));
            if *line < first_line && number(text) == Ok(self.numbered.len()) {
                continue;
            }
            if columns::count(text).is_some_and(|count| count < width) {
                return fail(
                    "the edges have more columns than this names: remove the column that numbers them",
                );
            }
            if !is_heading(text) {
                return fail(&format!("{FORM}, with whole numbers for nodes"));
            }
            if (first_line..self.last_line).contains(line) && !text.starts_with('%') {
                return fail(
                    "this may begin another graph, or be a remark: give each graph a file, or put # before it",
                );
            }
            reading.title(*line, text);
        }
        Ok(())
    }

    fn between_numbers(mut self) -> Result<(usize, Graph), InputError> {
        let first_line = self.first_lines[0].0;
        if let [(0, ..), (_, 0, _), (.., 0)] = self.numbered[..] {
            let cause = "this may be three edges, or a matrix of distances, which is not read: for edges, swap two lines";
            return Err(InputError::new(first_line, cause));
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
            [(_, first), (second_line, second)] if first != second => {
                self.odd_line.or(Some(second_line))
            }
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
}
