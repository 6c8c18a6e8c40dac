//! Lists of edges between nodes that have names.

use std::collections::HashMap;

use statewalk_input::{InputError, Reading, cells, number};

use super::{ARROWS, FORM, columns, is_heading, no_header, weight_in};
use crate::{Graph, Node};

/// The graph in `lines`, after the number of its first one, unless all are titles.
pub(super) fn graph<T>(
    lines: &[(usize, String)],
    reading: &mut Reading<T>,
) -> Result<Option<(usize, Graph)>, InputError> {
    let is_weighted =
        |fields: &[&str]| matches!(fields, [_, _, weight] if number::<f64>(weight).is_ok());
    let has_weights = lines.iter().any(|(_, text)| is_weighted(&fields(text)));
    let (mut names, mut edges, mut first_line) = (Names::default(), Vec::new(), None);
    let mut titles = Vec::new();
    for (line, text) in lines {
        let (fields, fail) = (fields(text), |cause| InputError::new(*line, cause));
        let is_edge = if has_weights { is_weighted(&fields) } else { fields.len() == 2 };
        match fields[..] {
            _ if columns::count(text).is_some() || !is_edge && is_heading(text) => {
                titles.push((*line, text))
            }
            ["a" | "A", _, _, _] => return Err(no_header(*line)),
            [tail, head, ref rest @ ..] if is_edge && ![tail, head].contains(&"") => {
                let weight = weight_in(rest.iter().copied()).map_err(fail)?;
                edges.push((names.node(tail), names.node(head), weight.unwrap_or(1)));
                first_line.get_or_insert(*line);
            }
            _ => return Err(fail(format!("{FORM}, the same on all lines"))),
        }
    }
    for (line, text) in titles {
        // Here the cells are the nodes, so a line that names one is nearly an edge.
        if columns::count(text).is_none()
            && cells(text).any(|word| names.numbers.contains_key(word))
        {
            let cause =
                format!("{FORM}. Put commas between names that have spaces, and # before a title");
            return Err(InputError::new(line, cause));
        }
        reading.title(line, text);
    }
    let nodes = names.list.len() as Node;
    Ok(first_line.map(|line| (line, Graph::of_edges(edges, nodes, Some(names.list)))))
}

/// The cells of a line. Between commas, semicolons or tabs, a name may have spaces.
fn fields(line: &str) -> Vec<&str> {
    match [',', ';', '\t'].into_iter().find(|&delimiter| line.contains(delimiter)) {
        Some(delimiter) => {
            line.split(delimiter).map(|it| it.trim().trim_matches(['"', '\''])).collect()
        }
        None => cells(line).filter(|word| !ARROWS.contains(word)).collect(),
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
