//! `statewalk analyse --hardest`.

use std::io;

use serde_json::json;
use statewalk_core::{analysis::Hardest, plugin::host::SolutionValue};
use statewalk_input::counted;

use super::terminal::{note, print};
use crate::{
    failure::Exit,
    input::Inputs,
    solving::{Session, hardest_as_json},
};

/// One instance at a time, as each may need all the memory.
pub(super) fn print_all(
    session: &Session,
    inputs: &Inputs,
    chosen: &[usize],
    as_json: bool,
) -> io::Result<Exit> {
    if let Some(key) = session.config.limit_on_solutions() {
        note(format_args!("note: `--hardest` looks at any cost, so `{key}` has no effect"));
    }
    let mut exit = Exit::Success;
    for &index in chosen.iter().take_while(|_| !session.solver.cancel.is_triggered()) {
        let name = inputs.name(index);
        let hardest =
            session.ask(&inputs.instances[index], |it, setup| Ok(it.hardest(setup.solver)?));
        let hardest = match hardest {
            Ok(hardest) => hardest,
            Err(error) => {
                exit = Exit::Invalid;
                note(format_args!("error: {name}: {error}"));
                if as_json {
                    print(&json!({ "instance": name, "error": error }).to_string())?;
                }
                continue;
            }
        };
        if hardest.cost.is_none() {
            exit = exit.max(Exit::Incomplete);
        }
        note(format_args!("{name}: {}", summary(&hardest)));
        if hardest.states.iter().any(Result::is_err) {
            note("note: `solve` cannot read these, since the puzzle has no `write_start`");
        }
        if as_json {
            print(&hardest_as_json(&name, &hardest).to_string())?;
            continue;
        }
        for Ok(text) | Err(text) in &hardest.states {
            print(text.strip_suffix('\n').unwrap_or(text))?;
        }
    }
    Ok(exit)
}

fn summary<S>(hardest: &Hardest<S>) -> String {
    if let Some(stop) = hardest.stopped_by {
        return format!("stopped by {stop} before all states were visited");
    }
    let states = counted(hardest.reachable as usize, "state");
    let Some(cost) = hardest.cost else { return format!("{states}, none solvable") };
    let (value, count) = (SolutionValue::new(cost, hardest.value, false), hardest.states.len());
    format!("{states}, {} solvable; {count} hardest, of {} {value}", hardest.solvable, value.noun())
}
