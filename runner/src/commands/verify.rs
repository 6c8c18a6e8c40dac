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
#[command(override_usage = "statewalk verify [OPTIONS] <CONFIG> <INPUT>... <ANSWERS>")]
#[command(after_help = "Example:
  statewalk solve floodit-beam boards.txt | statewalk verify floodit boards.txt -")]
pub(crate) struct Verify {
    #[command(flatten)]
    config: ConfigArgs,
    // As two arguments, these could have no flag between them.
    /// Files of instances, and last a file with one answer or result record a line. One may be "-"
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        let Some((answers, paths @ [_, ..])) = self.files.split_last() else {
            return Err(Failure::Invalid(
                "give a file of instances, and then one of answers".into(),
            ));
        };
        if paths.iter().any(|it| text::is_stdin(it)) && text::is_stdin(answers) {
            return Err(Failure::Invalid("INPUT and ANSWERS cannot both be standard input".into()));
        }
        let config = self.config.load(library)?;
        let inputs = read::inputs(&config, paths)?;
        note(config.puzzle.describe(&inputs.instances));
        let file = text::name_of(answers);
        let text = read::text(answers)?;
        let (mut valid, mut total) = (0, Total::default());
        let session = self.config.start(&config)?;
        for verdict in Verdict::of_all(&inputs, (&file, &text), &session.solver)? {
            if session.solver.cancel.is_triggered() {
                return Ok(Exit::Interrupted);
            }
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
