//! A problem with its domain, and where that domain comes from.

use std::{path::Path, sync::Arc};

use statewalk_core::plugin::{Files, InputError, Reading, Source};

use crate::{
    lifted::{Domain, Problem},
    syntax::{Definition, normalised, parse},
};

/// A problem with its domain, as they were read. [`Task::new`](crate::Task::new) grounds it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) domain: Arc<Domain>,
    pub(crate) problem: Arc<Problem>,
}

impl Instance {
    /// The first problem in `problem`, under the domain in `domain`. An error names either of them as its
    /// `file`.
    pub fn read(domain: &str, problem: &str) -> Result<Self, InputError> {
        let domain = domain_in(domain).map_err(|error| error.in_file("domain"))?;
        let instances = read(problem, &|| Ok(domain.clone())).and_then(Reading::into_instances);
        let first =
            instances.and_then(|all| all.into_iter().next().ok_or(InputError::new(0, NO_PROBLEM)));
        first.map_err(|error| error.in_file("problem"))
    }
}

const NO_PROBLEM: &str = "it has a domain, but no problem";

type FindDomain<'a> = dyn Fn() -> Result<Arc<Domain>, InputError> + 'a;

/// The problems in `text`. Each belongs to the last domain before it, or else to the one that `find` gives.
pub(crate) fn read(text: &str, find: &FindDomain) -> Result<Reading<Instance>, InputError> {
    let (text, mut reading) = (normalised(text)?, Reading::default());
    let expressions = parse(&text)?;
    let definitions =
        Definition::all_in(&expressions, &mut |line, title| reading.title(line, title))?;
    let mut latest = None;
    for definition in &definitions {
        if definition.is_domain {
            latest = Some(Arc::new(definition.domain()?));
            continue;
        }
        let domain = latest.take().map_or_else(find, Ok)?;
        let problem = definition.problem(&domain, &mut |line, note| reading.note(line, note));
        reading
            .instances
            .push(problem.map(|it| Instance { domain: domain.clone(), problem: it.into() }));
        latest = Some(domain);
    }
    match definitions.last() {
        Some(last) if last.is_domain && !reading.instances.is_empty() => Err(InputError::new(
            last.line,
            "no problem follows this domain: put it before its problems",
        )),
        _ => Ok(reading),
    }
}

/// The domain in the `text` of a file that has nothing else.
pub(crate) fn domain_in(text: &str) -> Result<Arc<Domain>, InputError> {
    let text = normalised(text)?;
    let expressions = parse(&text)?;
    match &Definition::all_in(&expressions, &mut |_, _| {})?[..] {
        [only] if only.is_domain => only.domain().map(Arc::new),
        all => {
            Err(InputError::new(all[all.len() - 1].line, "expected one domain, and nothing else"))
        }
    }
}

/// The problems of an input. One that has only a domain serves the inputs after it.
pub(crate) fn load(
    source: &mut Source,
    configured: Option<&Arc<Domain>>,
) -> Result<Reading<Instance>, InputError> {
    let (name, preamble) = (source.name().to_owned(), source.preamble().cloned());
    let (text, neighbours) = source.text_and_neighbours()?;
    let reading = read(text, &|| match (&preamble, configured) {
        (Some(earlier), _) => {
            domain_in(&earlier.text).map_err(|error| error.in_file(&earlier.name))
        }
        (None, Some(domain)) => Ok(domain.clone()),
        (None, None) => domain_beside(Path::new(&name), neighbours),
    })?;
    if reading.instances.is_empty() {
        source.become_preamble();
    }
    Ok(reading)
}

/// The domain of the problem at `path`, under any of the names that the competitions have used.
fn domain_beside(path: &Path, neighbours: &Files) -> Result<Arc<Domain>, InputError> {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.split('.').next().unwrap_or_default();
    let stem = file.strip_suffix(".pddl").unwrap_or(stem);
    let number = stem.split('-').next().unwrap_or_default();
    let own = [format!("{stem}-domain"), format!("domain-{stem}"), format!("domain_{stem}")];
    for name in own.into_iter().chain([format!("{number}-domain"), "domain".to_owned()]) {
        let name = format!("{name}.pddl");
        if let Ok(text) = neighbours.text(&name) {
            let path = path.with_file_name(name);
            return domain_in(&text).map_err(|error| error.in_file(&path.to_string_lossy()));
        }
    }
    let remedy = "give the domain before it, set `puzzle.domain`, or put a domain.pddl beside it";
    Err(InputError::new(0, format!("this problem has no domain: {remedy}")))
}
