//! The files that a command is given.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use bytesize::ByteSize;
use statewalk_input::Source;

use super::terminal::note;
use crate::{
    config::Config,
    failure::{Exit, Failure},
    input::{Inputs, text},
    process::memory::{self, Watchdog},
};

/// The instances in `paths`, or on standard input if there are none.
pub(super) fn inputs(config: &Config, paths: &[PathBuf]) -> Result<Inputs, Failure> {
    let names_no_file = paths.iter().all(|path| text::is_stdin(path));
    if let Some(only) = config.puzzle.only_instance().filter(|_| names_no_file) {
        return Ok(Inputs::of("start", vec![only]));
    }
    // A reader cannot be stopped halfway, and nothing has been written yet.
    let limit = config.memory.map_or_else(memory::default_limit, Ok).map_err(Failure::Invalid)?;
    let cause = format!("{} is less than the program and its input take", ByteSize(limit));
    let refusal = config.document.error("limits.memory", format!("the memory limit of {cause}"));
    let refuse = move || {
        note(format_args!("error: {refusal}"));
        std::process::exit(Exit::Invalid as i32);
    };
    let _watchdog = Watchdog::start(limit, refuse).map_err(Failure::Invalid)?;
    let mut inputs = Inputs::default();
    let stdin = paths.is_empty().then_some(Path::new("-"));
    for path in paths.iter().map(PathBuf::as_path).chain(stdin) {
        prompt(path);
        inputs.add(&config.puzzle, text::name_of(path), text::open(path)?)?.iter().for_each(note);
    }
    inputs.refuse_unused_preamble()?;
    Ok(inputs)
}

/// Like [`inputs`], but without any input it gives the puzzle's goal, if that has one.
pub(super) fn inputs_or_goal(config: &Config, paths: &[PathBuf]) -> Result<Inputs, Failure> {
    let Some(goal) = config.puzzle.solved().filter(|_| paths.is_empty()) else {
        return inputs(config, paths);
    };
    let path = Path::new("-");
    let text = if io::stdin().is_terminal() { String::new() } else { text(path)? };
    if text.trim().is_empty() {
        note("no input: starting from the goal");
        return Ok(Inputs::of("goal", vec![goal]));
    }
    let (mut inputs, source) = (Inputs::default(), Source::new(text.as_bytes()));
    inputs.add(&config.puzzle, text::name_of(path), source)?.iter().for_each(note);
    inputs.refuse_unused_preamble()?;
    Ok(inputs)
}

/// The least exit status of a command that goes through all of `inputs`.
pub(super) fn exit(inputs: &Inputs) -> Exit {
    let is_read = inputs.instances.iter().all(|instance| instance.error().is_none());
    if is_read { Exit::Success } else { Exit::Invalid }
}

/// The whole text of an input or of answers.
pub(super) fn text(path: &Path) -> Result<String, Failure> {
    prompt(path);
    text::read(path, text::MAX_INPUT_BYTES)
}

fn prompt(path: &Path) {
    if text::is_stdin(path) && io::stdin().is_terminal() {
        note("reading from the terminal: type the input and end it with Ctrl-D, or name a file");
    }
}
