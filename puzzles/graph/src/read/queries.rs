//! The .p2p format of the 9th DIMACS Implementation Challenge: pairs of a start and a goal.

use statewalk_core::plugin::InputError;
use statewalk_input::{cells, counted, has_empty_cell, lines, number, quoted};

use super::{EMPTY_CELL, dimacs::exactly};
use crate::Node;

const HEADER: &str = "p aux sp p2p QUERIES";

/// Each query's line, and its start and goal or why it has none.
pub(crate) type Queries = Vec<(usize, Result<(Node, Node), String>)>;

pub(crate) fn read(text: &str) -> Result<Queries, InputError> {
    let mut queries = Queries::new();
    let mut declared = None;
    for (number, line) in lines(text) {
        let fail = |cause| InputError::new(number, cause);
        let mut words = cells(line);
        match words.next() {
            None | Some("c" | "C") => {}
            Some("p" | "P") if declared.is_none() => {
                let [.., problem, count] = exactly::<4>(words, HEADER).map_err(fail)?;
                let count = statewalk_input::number::<usize>(count)
                    .ok()
                    .filter(|_| problem.eq_ignore_ascii_case("p2p"));
                let cause = || fail(format!("this line must have the form `{HEADER}`"));
                declared = Some((number, count.ok_or_else(cause)?));
            }
            Some("q" | "Q") if has_empty_cell(line) => {
                queries.push((number, Err(EMPTY_CELL.to_owned())));
            }
            Some("q" | "Q") => queries.push((number, query(words))),
            Some(word) => {
                let cause = format!("a line begins with c, q or, once, p, not {}", quoted(word));
                return Err(fail(cause));
            }
        }
    }
    match declared {
        Some((line, count)) if count != queries.len() => {
            let found = counted(queries.len(), "`q` line");
            Err(InputError::new(line, format!("this line declares {count}, but there are {found}")))
        }
        _ if queries.is_empty() => Err(InputError::new(1, "there is no line `q START GOAL`")),
        _ => Ok(queries),
    }
}

fn query<'a>(words: impl Iterator<Item = &'a str>) -> Result<(Node, Node), String> {
    let node = |word: &str| number(word).map_err(|_| format!("{} is no node", quoted(word)));
    let [start, goal] = exactly(words, "q START GOAL")?;
    Ok((node(start)?, node(goal)?))
}
