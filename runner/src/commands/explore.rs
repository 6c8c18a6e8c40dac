//! `statewalk explore`.

use std::path::{Path, PathBuf};

use statewalk_core::{Stop, plugin::host::Instance};

use crate::{
    commands::{
        args::ConfigArgs,
        read,
        terminal::{self, note, print},
    },
    config::{Config, Library},
    failure::{Exit, Failure},
    input::text,
};

/// Count the states at each depth, as "depth count" lines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk explore inverso --dot inverso.dot
  echo 0 1 2 3 4 5 6 7 8 | statewalk explore tiles")]
pub(crate) struct Explore {
    #[command(flatten)]
    config: ConfigArgs,
    /// Files whose first instance is the start [default: standard input, or else the goal]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write the state space to FILE, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Explore {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        if self.dot.is_some() && !cfg!(feature = "dot") {
            return Err(Failure::needs_feature("--dot", "dot"));
        }
        let config = self.config.load(library)?;
        if let Some(key) = config.limit_on_solutions() {
            note(format_args!(
                "note: `explore` counts states at any cost, so `{key}` has no effect"
            ));
        }
        let start = self.start(&config)?;
        note(config.puzzle.describe(std::slice::from_ref(&start)));
        let session = self.config.start(&config)?;
        session.solver.cores.lend(self.config.threads() - 1);

        let bar = terminal::bar(0, "{spinner} {human_pos} states in {elapsed}");
        let counter = bar.clone();
        let watched =
            session.solver.clone().with_observer(move |at| counter.set_position(at.expanded));
        let (mut shown, mut printed) = (0, Ok(()));
        let mut show = |depth: u64, count: u64| {
            // A second attempt meets the same layers again.
            if depth < shown {
                return;
            }
            shown += 1;
            let line = match self.json {
                true => serde_json::json!({ "depth": depth, "count": count }).to_string(),
                false => format!("{depth} {count}"),
            };
            if let Err(failure) = print(&line) {
                printed = Err(failure);
                watched.cancel.trigger();
            }
        };
        let exploration = start.with_rules(&watched, |puzzle, solver| {
            let mut depth = 0;
            puzzle.explore(solver, &mut |count| {
                // Rules that have failed give no more moves, so the layer may lack some states.
                if !solver.cancel.is_triggered() {
                    show(depth, count);
                }
                depth += 1;
            })
        });
        bar.finish_and_clear();
        printed?;
        let exploration = exploration.map_err(|it| Failure::Invalid(it.into()))?;
        let states: u64 = exploration.layers.iter().sum();
        if let Some(stop) = exploration.stopped_by {
            note(format_args!(
                "stopped by {stop} after {states} states; the depths shown are whole"
            ));
            return Ok(if stop == Stop::Interrupt { Exit::Interrupted } else { Exit::Incomplete });
        }
        note(format_args!("{states} states"));
        #[cfg(feature = "dot")]
        if let Some(path) = &self.dot {
            dot::write(&start, &session.solver, states, path)?;
        }
        Ok(Exit::Success)
    }

    fn start(&self, config: &Config) -> Result<Instance, Failure> {
        let inputs = read::inputs_or_goal(config, &self.inputs)?;
        if inputs.instances.len() > 1 {
            note(format_args!("note: exploring the first of {} instances", inputs.instances.len()));
        }
        let path = self.inputs.first().map_or(Path::new("-"), PathBuf::as_path);
        let first = inputs.instances.into_iter().next();
        first.ok_or_else(|| Failure::at(text::name_of(path), "there is no instance to start from"))
    }
}

#[cfg(feature = "dot")]
mod dot {
    use std::path::Path;

    use petgraph::{
        dot::Dot,
        graph::{DiGraph, NodeIndex},
    };
    use statewalk_core::{
        Solver,
        plugin::host::{Instance, LabelledGraph},
    };

    use crate::{failure::Failure, output::write_whole};

    /// The largest graph that is written, unless `limits.nodes` says otherwise.
    const MAX_DRAWN_STATES: u64 = 100_000;

    pub(super) fn write(
        start: &Instance,
        solver: &Solver,
        count: u64,
        path: &Path,
    ) -> Result<(), Failure> {
        let fail = |cause: String| Failure::at(path.display(), cause);
        if solver.limits.nodes.is_none() && count > MAX_DRAWN_STATES {
            return Err(fail(format!(
                "not written: over {MAX_DRAWN_STATES} states. To insist, add --node-limit {count}"
            )));
        }
        let labelled = start.with_rules(solver, |it, solver| it.graph(solver));
        let labelled = labelled.map_err(|it| fail(it.into()))?;
        let LabelledGraph { states, moves } =
            labelled.map_err(|stop| fail(format!("stopped by {stop}")))?;
        let mut graph = DiGraph::<&str, String>::new();
        states.iter().for_each(|(label, _)| _ = graph.add_node(label));
        graph.extend_with_edges(moves);
        let shape = |_, (node, _): (NodeIndex, _)| {
            let start = if node.index() == 0 { "style = bold " } else { "" };
            format!("{start}{}", if states[node.index()].1 { "peripheries = 2 " } else { "" })
        };
        let dot = Dot::with_attr_getters(&graph, &[], &|_, _| String::new(), &shape);
        write_whole(path, &[dot.to_string().as_bytes()]).map_err(|error| fail(error.to_string()))
    }
}
