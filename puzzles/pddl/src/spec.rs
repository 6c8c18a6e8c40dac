//! The `[puzzle]` table.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Monitor, Rng, Solver, Stop,
    plugin::{
        AnyPuzzle, Details, Files, InputError, KeyError, PuzzleSpec, Reading, Source, counted,
        quoted,
    },
};

use crate::{Instance, Task, instance, lifted::Domain, plans, random};

/// A classical planning task in PDDL: any puzzle whose rules are written as actions on facts.
///
/// Input: a domain file and then its problem files, or problem files alone, with the key `domain` or with a
/// domain.pddl beside them. One file may also have a domain and its problems.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PddlSpec {
    /// The file with the domain, for problems that are given without one.
    domain: Option<String>,
    #[serde(skip)]
    opened: Option<Arc<Domain>>,
}

impl PuzzleSpec for PddlSpec {
    const KIND: &'static str = "pddl";
    const BOUND: &'static str = "lmcut";
    const RANKING: &'static str = "ff-and-landmarks";
    const EXTENSION: Option<&'static str> = Some("pddl");
    type Instance = Instance;
    type Puzzles = (Task,);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        if let Some(path) = &self.domain {
            let located =
                |error: InputError| format!("{path}:{}: {}", error.line.max(1), error.message);
            let domain = instance::domain_in(&files.text("domain")?);
            self.opened = Some(domain.map_err(|error| KeyError::new("domain", located(error)))?);
        }
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Reading<Instance>, InputError> {
        self.load(&mut Source::new(text.as_bytes()))
    }

    fn load(&self, source: &mut Source) -> Result<Reading<Instance>, InputError> {
        instance::load(source, self.opened.as_ref())
    }

    fn build(&self, instance: &Instance) -> AnyPuzzle {
        self.build_within(instance, &Solver::new().monitor()).unwrap_or_else(AnyPuzzle::failed)
    }

    fn build_within(&self, instance: &Instance, monitor: &Monitor) -> Result<AnyPuzzle, Stop> {
        Task::new(instance, monitor).map(AnyPuzzle::drawn)
    }

    fn describe(&self, all: &[&Instance]) -> String {
        let mut domains = Vec::from_iter(all.iter().map(|it| &*it.domain.name));
        domains.sort_unstable();
        domains.dedup();
        match domains[..] {
            [name] => format!("{} of the domain {}", counted(all.len(), "problem"), quoted(name)),
            _ => {
                format!("{} of {}", counted(all.len(), "problem"), counted(domains.len(), "domain"))
            }
        }
    }

    fn details(&self, Instance { domain, problem }: &Instance) -> Details {
        let mut details = Details::of_size(counted(problem.objects.len(), "object"));
        details
            .fields
            .extend([("domain", (*domain.name).into()), ("problem", (*problem.name).into())]);
        details
    }

    fn write(&self, Instance { domain, problem }: &Instance) -> Option<String> {
        Some(format!("{}\n{}\n", domain.text, problem.text))
    }

    fn print_answer(&self, moves: &[String], cost: Cost) -> Option<String> {
        Some(plans::print(moves, cost))
    }

    fn split_answers(&self, text: &str, instances: usize) -> Option<Vec<(usize, String)>> {
        plans::split(text, instances)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Instance> {
        let (domain, problem) = random::task(rng);
        Some(Instance::read(&domain, &problem).expect("a random task is well formed"))
    }
}
