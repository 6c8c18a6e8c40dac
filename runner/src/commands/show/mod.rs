//! `statewalk show`.

mod facts;
pub(crate) mod film;
mod grids;
#[cfg(feature = "pictures")]
pub(crate) mod html;
#[cfg(feature = "pictures")]
mod key;
#[cfg(feature = "pictures")]
pub(crate) mod svg;
mod terminal;

use std::path::{Path, PathBuf};

use statewalk_input::counted;

use self::film::Film;
use crate::{
    commands::{args::ConfigArgs, read, terminal::note},
    config::Library,
    failure::{Exit, Failure},
    output::write_whole,
};

/// Solve an instance, and draw each step of the solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk show floodit board.txt
  statewalk show sokoban levels.xsb --instance 3 --out player.html")]
pub(crate) struct Show {
    #[command(flatten)]
    config: ConfigArgs,
    /// Files of instances; standard input for "-" or when there is none
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Which of the instances, from 1 [default: the first]
    #[arg(long, value_name = "N")]
    instance: Option<usize>,
    /// Write a filmstrip (FILE.svg) or a player (FILE.html) instead of drawing in the terminal
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Show {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        let file = self
            .out
            .as_deref()
            .map(|path| renderer(path).map(|render| (path, render)))
            .transpose()?;
        let config = self.config.load(library)?;
        config.remark().inspect(|remark| note(remark));
        let inputs = read::inputs(&config, &self.inputs)?;
        let all = counted(inputs.instances.len(), "instance");
        let index = inputs.chosen(&[self.instance.unwrap_or(1)])?[0];
        let instance = &inputs.instances[index];
        if self.instance.is_none() && inputs.instances.len() > 1 {
            note(format_args!("note: showing the first of {all}; --instance picks another"));
        }

        let session = self.config.start(&config)?;
        session.solver.cores.lend(self.config.threads() - 1);
        let record = session.solve(&session.setup(), inputs.name(index), instance);
        if let Some(error) = &record.error {
            return Err(Failure::at(&record.instance, error));
        }
        record.hint.iter().for_each(|hint| note(format_args!("hint: {hint}")));
        let film = instance
            .puzzle_within(&session.solver)
            .map_err(String::from)
            .and_then(|puzzle| Film::shoot(&*puzzle, &record))
            .map_err(|cause| Failure::at(&record.instance, cause))?;
        match file {
            Some((path, render)) => {
                write_whole(path, &[render(&film).as_bytes()])
                    .map_err(|error| Failure::at(path.display(), error))?;
                note(format_args!("{}; wrote {}", film.title, path.display()));
            }
            None => terminal::print(&film)?,
        }
        Ok(match record.answer {
            _ if session.solver.cancel.is_triggered() => Exit::Interrupted,
            Some(_) => Exit::Success,
            None => Exit::Incomplete,
        })
    }
}

#[cfg(not(feature = "pictures"))]
fn renderer(_: &Path) -> Result<fn(&Film) -> String, Failure> {
    Err(Failure::needs_feature("--out", "pictures"))
}

#[cfg(feature = "pictures")]
fn renderer(path: &Path) -> Result<fn(&Film) -> String, Failure> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(|film| svg::filmstrip(film, film::MAX_STILLS)),
        Some("html" | "htm") => Ok(html::player),
        _ => Err(Failure::at(path.display(), "the name must end in .svg or .html")),
    }
}
