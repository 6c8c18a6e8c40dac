//! `statewalk verify`.

use std::path::PathBuf;

use crate::{
    commands::{
        args::ConfigArgs,
        read,
        summary::Total,
        terminal::{note, print},
    },
    config::Library,
    failure::{Exit, Failure},
    input::text,
    solving::Verdict,
};

/// Replay answers, ours or another solver's, and print "valid COST" or "invalid: CAUSE" for each
#[derive(clap::Args)]
#[command(after_help = "Example:
  statewalk solve floodit-beam boards.txt | statewalk verify floodit boards.txt -")]
pub(crate) struct Verify {
    #[command(flatten)]
    config: ConfigArgs,
    /// A file of instances, or "-"
    input: PathBuf,
    /// One answer or result record a line, or "-"
    answers: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        if text::is_stdin(&self.input) && text::is_stdin(&self.answers) {
            return Err(Failure::Invalid("INPUT and ANSWERS cannot both be standard input".into()));
        }
        let config = self.config.load(library)?;
        let inputs = read::inputs(&config, &[self.input])?;
        note(config.puzzle.describe(&inputs.instances));
        let file = text::name_of(&self.answers);
        let text = read::text(&self.answers)?;
        let (mut valid, mut total) = (0, Total::default());
        for verdict in Verdict::of_all(&inputs, (&file, &text), config.limits)? {
            valid += usize::from(verdict.total.is_ok());
            verdict.total.iter().for_each(|&(_, found)| total.add(found));
            print(&match &verdict.total {
                _ if self.json => verdict.as_json().to_string(),
                Ok((_, found)) => format!("valid {found}"),
                Err(cause) => format!("invalid: {cause}"),
            })?;
        }
        let invalid = inputs.instances.len() - valid;
        note(format_args!("{valid} valid, {invalid} invalid, {total}"));
        Ok(read::exit(&inputs).max(if invalid == 0 { Exit::Success } else { Exit::Incomplete }))
    }
}
