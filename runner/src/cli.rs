//! The command line.

use std::{ffi::OsString, io};

use clap::Parser;

use crate::{
    commands::{
        analyse, cache, check, config, explore, generate, list, new, schema, show, solve,
        terminal::note, verify,
    },
    config::Library,
    failure::{Abort, Exit, Failure},
    process::{allocator, memory::address_space_limit},
    solving::CacheFolder,
};

const EXAMPLES: &str = "Examples:
  statewalk generate floodit --count 3 > boards.txt
  statewalk solve floodit boards.txt
  statewalk solve floodit boards.txt --set engine.kind=beam --set engine.width=512 --json
  statewalk config floodit-beam > mine.toml

Exit status: 0 every instance has a solution, 1 some has none, 2 bad usage, config or input,
130 interrupted.";

/// State-space search: pick a puzzle, an engine and a heuristic from a TOML config.
#[derive(Parser)]
#[command(name = "statewalk", version, after_help = EXAMPLES)]
pub(crate) enum Command {
    Solve(solve::Solve),
    Verify(verify::Verify),
    Analyse(analyse::Analyse),
    List(list::List),
    Generate(generate::Generate),
    Show(show::Show),
    Explore(explore::Explore),
    Check(check::Check),
    New(new::New),
    #[cfg(feature = "experiments")]
    Experiment(crate::experiment::Experiment),
    /// Not in this build: it needs the feature "experiments"
    #[cfg(not(feature = "experiments"))]
    Experiment(Ignored),
    Config(config::PrintConfig),
    Cache(cache::Cache),
    /// Print the JSON Schema of config files, for editors
    Schema,
    /// Print a completion script for a shell
    #[cfg(feature = "completions")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Not in this build: it needs the feature "completions"
    #[cfg(not(feature = "completions"))]
    Completions(Ignored),
}

pub(crate) fn main(library: Result<Library, Failure>, arguments: Vec<OsString>) -> Exit {
    let wants_portable = std::env::var_os("STATEWALK_SIMD").is_some_and(|path| path == "portable");
    statewalk_core::simd::force_portable(wants_portable);
    if let Some(addresses) = address_space_limit() {
        allocator::bound_heaps(addresses);
    }
    let run = || library.and_then(|library| run(Command::parse_from(arguments), library));
    match Abort::catch(run).map_err(Failure::Invalid).flatten() {
        Ok(exit) => exit,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Exit::Success,
        Err(failure) => {
            note(format_args!("error: {failure}"));
            Exit::Invalid
        }
    }
}

pub(crate) fn run(command: Command, library: Library) -> Result<Exit, Failure> {
    // A bad setting is refused here, and not by each of an experiment's workers.
    CacheFolder::from_environment()?;
    match command {
        Command::Solve(command) => command.run(library),
        Command::Verify(command) => command.run(library),
        Command::Analyse(command) => command.run(library),
        Command::List(command) => command.run(library),
        Command::Generate(command) => command.run(library),
        Command::Show(command) => command.run(library),
        Command::Explore(command) => command.run(library),
        Command::Check(command) => command.run(library),
        Command::New(command) => command.run(),
        #[cfg(feature = "experiments")]
        Command::Experiment(command) => command.run(library),
        #[cfg(not(feature = "experiments"))]
        Command::Experiment(_) => Err(Failure::needs_feature("`experiment`", "experiments")),
        Command::Config(command) => command.run(library),
        Command::Cache(command) => command.run(),
        Command::Schema => schema::print(library),
        #[cfg(feature = "completions")]
        Command::Completions { shell } => {
            let (mut script, mut all) = (Vec::new(), <Command as clap::CommandFactory>::command());
            clap_complete::generate(shell, &mut all, "statewalk", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(Exit::Success)
        }
        #[cfg(not(feature = "completions"))]
        Command::Completions(_) => Err(Failure::needs_feature("`completions`", "completions")),
    }
}

/// The arguments of a command that this build lacks.
#[cfg(not(all(feature = "completions", feature = "experiments")))]
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Ignored {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    _words: Vec<OsString>,
}
