//! `statewalk generate`.

use std::io::{self, BufWriter, Write};

use statewalk_input::quoted;

use crate::{
    commands::{args::ConfigArgs, terminal::note},
    config::Library,
    failure::{Exit, Failure},
    solving::{Criteria, Generator},
};

/// Write seeded, solvable instances in the form that `solve` reads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  statewalk generate floodit --count 100 --seed 7 --set puzzle.colours=8 > boards.txt
  statewalk generate tiles --count 10 --min-cost 20 --max-cost 25 --unique")]
pub(crate) struct Generate {
    #[command(flatten)]
    config: ConfigArgs,
    /// How many instances
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Only instances whose optimum is at least N; --max-cost is the other end. Both are values where
    /// the puzzle has real costs or a score
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = number)]
    min_cost: Option<f64>,
    /// Only instances that have one cheapest solution
    #[arg(long)]
    unique: bool,
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    number.ok_or_else(|| format!("{} is not a number", quoted(text)))
}

impl Generate {
    pub(crate) fn run(mut self, library: Library) -> Result<Exit, Failure> {
        let criteria = self.criteria()?;
        let config = self.config.load(library)?;
        if let Some(key) = config.limit_on_solutions() {
            note(format_args!("note: `{key}` chooses no instances; --min-cost and --max-cost do"));
        }
        let session = self.config.start(&config)?;
        session.solver.cores.lend(self.config.threads() - 1);
        let mut generator = Generator::new(&session, criteria);
        let mut output = BufWriter::new(io::stdout().lock());
        let found = generator.run(self.count, |text| {
            output.write_all(text.as_bytes())?;
            // The search for the next instance may take long.
            if !criteria.is_empty() {
                output.flush()?;
            }
            Ok(())
        })?;
        output.flush()?;
        if !criteria.is_empty() {
            let unknown = match generator.unknown {
                0 => String::new(),
                count => format!(", {count} not decided in time"),
            };
            note(format_args!("kept {found} of {}{unknown}", generator.drawn));
        }
        if session.solver.cancel.is_triggered() {
            return Ok(Exit::Interrupted);
        }
        if found < self.count {
            let seconds = generator.patience().as_secs_f64();
            note(format_args!("found no more in {seconds} s: ask for less, or raise --time-limit"));
            return Ok(Exit::Incomplete);
        }
        Ok(Exit::Success)
    }

    fn criteria(&mut self) -> Result<Criteria, Failure> {
        let most = self.config.max_cost.take().filter(|text| !text.eq_ignore_ascii_case("none"));
        let most =
            most.map(|it| number(&it)).transpose().map_err(|it| Failure::at("--max-cost", it))?;
        match self.min_cost.zip(most) {
            Some((least, most)) if least > most => {
                Err(Failure::at("--min-cost", format!("{least} is above --max-cost, {most}")))
            }
            _ => Ok(Criteria { least: self.min_cost, most, is_unique: self.unique }),
        }
    }
}
