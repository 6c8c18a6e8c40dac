//! `statewalk experiment`.
//!
//! An experiment file becomes a [`draft`] of a [`plan`], whose jobs [`workers`] do, here or through [`slurm`].
//! The [`store`] keeps plan and results in a folder, which is all that the other commands read.
//!
//! A *variant* is a `[[run]]` with one choice of its swept values. A *job* is a variant on one
//! instance with one seed. Messages call these a "config" and a "run".

mod audit;
mod builds;
mod draft;
mod export;
mod known;
mod plan;
mod repeat;
mod report;
mod run;
mod slurm;
mod spreadsheet;
mod status;
mod store;
mod workers;

pub(crate) use self::export::records;
use crate::{
    config::Library,
    failure::{Exit, Failure},
};

/// Run many configs on many instances, and report on them
#[derive(clap::Args)]
#[command(after_help = "Example:
  statewalk experiment run configs/experiments/floodit.toml --out results
  statewalk experiment report results

An experiment file:
  inputs = [\"boards/*.txt\"]
  seeds = [0, 1, 2]

  [limits]
  time = \"10s\"

  [[run]]
  name = \"beam\"
  config = \"floodit-beam\"
  sweep = { \"engine.width\" = [8, 64, 512] }")]
pub(crate) struct Experiment {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Run(run::Run),
    Submit(slurm::Submit),
    Status(status::Status),
    Export(export::Export),
    Report(report::Report),
    Repeat(repeat::Repeat),
    #[command(hide = true)]
    Task(slurm::Task),
    #[command(hide = true)]
    Worker,
}

impl Experiment {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        match self.action {
            Action::Run(command) => command.run(library),
            Action::Submit(command) => command.run(library),
            Action::Status(command) => command.run(),
            Action::Export(command) => command.run(),
            Action::Report(command) => command.run(),
            Action::Repeat(command) => command.run(),
            Action::Task(command) => command.run(),
            Action::Worker => workers::serve(library.catalog),
        }
    }
}

/// A short name for `content`, the same on every machine.
fn digest(content: impl AsRef<[u8]>) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(content.as_ref()))
}
