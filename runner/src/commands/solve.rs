//! `statewalk solve`.

use std::{collections::HashSet, path::PathBuf};

use statewalk_core::{Progress, plugin::host::SolutionValue};

use crate::{
    commands::{
        args::ConfigArgs,
        read,
        summary::Summary,
        terminal::{self, note},
    },
    config::Library,
    failure::{Exit, Failure},
    solving::Record,
};

/// Solve every instance, and print one answer a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk solve floodit board.txt
  statewalk solve floodit-beam boards.txt --set engine.width=512 --json
  statewalk solve sokoban levels.slc --instance 3 --instance 7
  statewalk generate tiles --count 5 | statewalk solve tiles --time-limit 10s")]
pub(crate) struct Solve {
    #[command(flatten)]
    config: ConfigArgs,
    /// Files of instances; standard input for "-" or when there is none
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Only the Nth instance, counted from 1 through all inputs. Repeat it for more
    #[arg(long, value_name = "N")]
    instance: Vec<usize>,
    /// Print one result record a line
    #[arg(long)]
    json: bool,
    /// Say which phases ran, and why `auto` chose them
    #[arg(long)]
    explain: bool,
}

impl Solve {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        let config = self.config.load(library)?;
        config.remark().inspect(|remark| note(remark));
        let inputs = read::inputs(&config, &self.inputs)?;
        let chosen = inputs.chosen(&self.instance)?;
        let count = chosen.len();
        note(config.puzzle.describe(&inputs.instances));

        let mut session = self.config.start(&config)?;
        session.solver.explains = self.explain;
        let bar = terminal::bar(count as u64, "{bar:20} {pos}/{len} in {elapsed} {wide_msg}");
        if !bar.is_hidden() {
            let bar = bar.clone();
            session.solver = session.solver.clone().with_observer(move |search| show(search, &bar));
        }
        let (mut summary, mut hints) = (Summary::new(count), HashSet::new());
        let print = |record: Record| {
            summary.add(&record);
            for line in &record.explanation {
                note(format_args!("{}: {line}", record.instance));
            }
            if let Some(error) = &record.error {
                note(format_args!("error: {}: {error}", record.instance));
            } else if let Some(hint) = &record.hint
                // The same advice on the limits holds for many instances of a batch.
                && (!hint.contains("`--") || hints.insert(hint.clone()))
            {
                note(format_args!("hint: {}: {hint}", record.instance));
            }
            terminal::print(&match self.json {
                true => serde_json::to_string(&record)?,
                false => (record.moves.as_ref().zip(record.cost))
                    .and_then(|(moves, cost)| config.puzzle.print_answer(moves, cost))
                    .or(record.answer)
                    .unwrap_or_else(|| record.status.to_string()),
            })
        };
        let printed =
            session.solve_all(&inputs, &chosen, self.config.threads(), || bar.inc(1), print);
        bar.finish_and_clear();
        printed?;
        note(&summary);
        Ok(if session.solver.cancel.is_triggered() { Exit::Interrupted } else { summary.exit })
    }
}

/// Shows how a search stands, unless it is one of many quick ones.
fn show(search: &Progress, bar: &indicatif::ProgressBar) {
    if search.seconds >= 0.2 {
        let best = search.cost.map(|cost| SolutionValue::new(cost, search.value, search.maximises));
        let best = best.map_or("none".to_owned(), |best| best.to_string());
        let bound = SolutionValue::new(search.lower_bound, search.value_bound, search.maximises);
        let (side, expanded) = (bound.side(), search.expanded);
        let phase = search.phase.map(|phase| format!("{phase}: ")).unwrap_or_default();
        let left =
            search.time_left.map(|left| format!(", {:.0} s left", left.as_secs_f64().ceil()));
        let left = left.unwrap_or_default();
        bar.set_message(format!("{phase}best {best}, {side} {bound}{left}, {expanded} expanded"));
    }
}
