//! `statewalk analyse`.

use std::{io, path::PathBuf};

use statewalk_core::analysis::Questions;

use crate::{
    commands::{
        args::ConfigArgs,
        read,
        summary::Summary,
        terminal::{self, note, print},
    },
    config::Library,
    failure::{Exit, Failure},
    input::Inputs,
    solving::{Findings, Session, checked_slack, in_order},
};

/// Count the cheapest solutions, and say what each first move leads to
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Examples:
  echo 8 6 7 2 5 4 3 0 1 | statewalk analyse tiles
  statewalk analyse sokoban levels.xsb --instance 2 --list 10
  echo \"R U R' U R U2 R'\" | statewalk analyse cube --list 10 --slack 4
  statewalk analyse tiles --set puzzle.width=3 --hardest"
)]
pub(crate) struct Analyse {
    #[command(flatten)]
    config: ConfigArgs,
    /// Files of instances; standard input for "-" or when there is none
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Only the Nth instance, counted from 1 through all inputs. Repeat it for more
    #[arg(long, value_name = "N")]
    instance: Vec<usize>,
    /// Print the first N cheapest solutions instead, one a line
    #[arg(long, value_name = "N")]
    list: Option<usize>,
    /// List solutions up to K dearer than the cheapest too, but none that is a trivial variant
    #[arg(long, value_name = "K", requires = "list", allow_negative_numbers = true, value_parser = slack)]
    slack: Option<f64>,
    /// Print instead the hardest starts that the input, or else the goal, can reach
    #[arg(long, conflicts_with = "list")]
    hardest: bool,
    /// Print one JSON record a line
    #[arg(long)]
    json: bool,
}

fn slack(text: &str) -> Result<f64, String> {
    checked_slack(text.parse().map_err(|_| "the slack must be a number")?)
}

impl Analyse {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        let config = self.config.load(library)?;
        let read = if self.hardest { read::inputs_or_goal } else { read::inputs };
        let inputs = read(&config, &self.inputs)?;
        let chosen = inputs.chosen(&self.instance)?;
        note(config.puzzle.describe(&inputs.instances));

        let mut session = self.config.start(&config)?;
        let bar = terminal::bar(0, "{spinner} {human_pos} states in {elapsed}");
        let counter = bar.clone();
        session.solver =
            session.solver.clone().with_observer(move |at| counter.set_position(at.expanded));
        let exit = match self.hardest {
            true => super::hardest::print_all(&session, &inputs, &chosen, self.json),
            false => self.analyse_all(&session, &inputs, &chosen),
        };
        bar.finish_and_clear();
        Ok(if session.solver.cancel.is_triggered() { Exit::Interrupted } else { exit? })
    }

    fn analyse_all(
        &self,
        session: &Session,
        inputs: &Inputs,
        chosen: &[usize],
    ) -> io::Result<Exit> {
        let mut questions = Questions::default();
        questions.list = self.list.unwrap_or(0);
        questions.slack = self.slack;
        questions.first_moves = self.json || self.list.is_none();
        let analyse = |place: usize| {
            let index = chosen[place];
            Findings::new(session, inputs.name(index), &inputs.instances[index], questions)
        };
        let mut summary = Summary::new(chosen.len());
        let emit = |findings: Findings| {
            let record = &findings.record;
            summary.add(record);
            if record.stopped_by.is_some() {
                summary.exit = summary.exit.max(Exit::Incomplete);
            }
            record
                .error
                .iter()
                .for_each(|it| note(format_args!("error: {}: {it}", record.instance)));
            match (self.json, self.list) {
                (true, _) => print(&findings.as_json(self.list.is_some()).to_string()),
                (false, None) => print(&findings.as_text()),
                (false, Some(_)) => {
                    note(findings.headline());
                    findings.solutions().try_for_each(print)
                }
            }
        };
        in_order(&session.solver, self.config.threads(), chosen.len(), analyse, emit)?;
        note(&summary);
        Ok(summary.exit)
    }
}
