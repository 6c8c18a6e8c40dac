//! What the Python module drives. It is not a stable interface.

use std::ffi::OsString;

use serde_json::Value;

use super::Statewalk;
use crate::{Error, Options, Runner, cli, config::Document};
pub use crate::{
    failure::Abort,
    process::program::Program,
    solving::{Call, Input, Instances},
};

/// Like [`Statewalk::load`], for the tables of a config.
pub fn load<'a>(
    statewalk: &'a Statewalk,
    tables: Value,
    options: &Options,
) -> Result<Runner<'a>, Error> {
    Ok(Runner::new(statewalk.library()?, Document::of("config", tables), options)?)
}

/// Runs the command in `arguments` as `program`, and gives its exit status.
pub fn main(statewalk: &Statewalk, program: Program, arguments: Vec<OsString>) -> u8 {
    program.declare();
    cli::main(statewalk.library(), arguments) as u8
}

/// The solution in `record`, whose answer must be set, as a filmstrip of up to so many `stills`, or
/// else as the player.
#[cfg(feature = "pictures")]
pub fn draw(
    (instances, index): (&Instances, usize),
    record: &crate::Record,
    stills: Option<std::num::NonZeroUsize>,
) -> Result<String, Error> {
    use crate::commands::show::{film::Film, html, svg};
    let film = Film::shoot(&*instances.puzzle(index)?, record);
    let film = film.map_err(crate::failure::Failure::Invalid)?;
    Ok(stills.map_or_else(|| html::player(&film), |most| svg::filmstrip(&film, most.get())))
}

/// What `statewalk experiment export --json` prints, and its notes.
#[cfg(feature = "experiments")]
pub fn export(
    folder: &std::path::Path,
    program: Program,
) -> Result<(Vec<Value>, Vec<String>), Error> {
    program.declare();
    Ok(crate::experiment::records(folder)?)
}
