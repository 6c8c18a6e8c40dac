//! What to try after a run that ended without a solution, or without a proof.

use statewalk_core::{Status, Stop};

use super::Record;
use crate::config::Config;

/// The engines that end with a proof, given enough time and memory, whatever their keys.
const PROVERS: [&str; 6] = ["auto", "ida-star", "bts", "branch-and-bound", "ara-star", "rectangle"];

/// One line of advice that can be followed under `config`, if there is any.
pub(super) fn advice(record: &Record, config: &Config) -> Option<String> {
    let has_solution = match record.status {
        _ if record.error.is_some() => return None,
        Status::Solved => true,
        Status::Unknown => false,
        _ => return None,
    };
    let last = config.phases.last()?;
    let (engine, keys) = (last.engine.kind(), &config.resolved["engine"]);
    let switch =
        if has_solution { "goes on toward a proof" } else { "looks for any solution first" };
    let switch = format!("`--set engine.kind=auto` {switch}");
    let Some(stop) = record.stopped_by else {
        let lack = if has_solution { "proof" } else { "solution" };
        return (engine != "auto").then(|| format!("`{engine}` ended without a {lack}; {switch}"));
    };

    let more = match stop {
        Stop::Time if has_solution => "a longer `--time-limit`, or `none`,",
        Stop::Time => "a longer `--time-limit`",
        Stop::Memory => "a larger `--memory-limit`",
        Stop::Nodes if config.limits.nodes.is_some_and(|it| record.expanded >= it) => {
            "a larger `--node-limit`"
        }
        Stop::Nodes => "more `nodes` for the last phase",
        _ => return None,
    };
    let at_depth = record.depth.filter(|_| engine == "beam").map(|it| format!(" at depth {it}"));
    let stopped = format!("stopped by {stop}{}", at_depth.as_deref().unwrap_or_default());
    let can_prove =
        PROVERS.contains(&engine) || engine == "anytime-beam" && keys["max_width"].is_null();
    Some(match has_solution {
        true if can_prove => {
            format!("{stopped} without a proof; {more} may give a better solution or the proof")
        }
        true => format!("{stopped} without a proof; {more} lets it go on"),
        false if engine == "auto" => format!("{stopped} without a solution; {more} lets it go on"),
        false if at_depth.is_some() && keys["width"].as_u64() > Some(1) => {
            format!("{stopped}; a smaller `engine.width` gets further, and {switch}")
        }
        false => format!("{stopped} without a solution; {more} lets it go on, and {switch}"),
    })
}
