//! The input files of an experiment, and the known optima that come with them.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use serde_json::Number;
use statewalk_core::{
    Cost,
    plugin::host::SolutionValue,
    plugin::{Files, host::Instance},
};
use statewalk_input::{self as input, cells, counted, lines, quoted};

use super::file::InputSpec;
use crate::{
    config::Document,
    experiment::{known::Known, store::Store},
    failure::Failure,
    input::text,
};

const OPTIMA_EXTENSION: &str = "optimal";

pub(crate) struct Source {
    /// The path from the experiment file, which is the same from any working folder.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    /// Whether the experiment names it by itself, and not by a pattern or a folder.
    pub(super) is_named: bool,
    /// The texts of the files beside it that were read, by their names.
    pub(super) neighbours: RefCell<BTreeMap<String, String>>,
    optima: Optima,
}

/// Where the known optima of an input are.
enum Optima {
    /// In the input itself, if its format has them.
    Stated,
    /// In this file, or else in the input.
    Listed(PathBuf),
    Ignored,
}

/// Reads the files that `inputs` name within `folder`. A file that is named twice counts once. A folder
/// stands for all files below it, if the puzzle's files have an `extension`.
pub(super) fn read(
    document: &Document,
    inputs: &[InputSpec],
    folder: &Path,
    extension: Option<&str>,
) -> Result<Vec<Source>, Failure> {
    let mut sources = Vec::new();
    let mut seen = HashSet::new();
    for (index, input) in inputs.iter().enumerate() {
        let fail = |cause: String| document.error(&format!("inputs.{index}"), cause);
        let (pattern, optima) = match input {
            InputSpec::Pattern(path) => (path, None),
            InputSpec::WithOptima { path, optimal } => (path, optimal.as_ref()),
        };
        let paths = matches(folder, pattern, extension).map_err(fail)?;
        let has_no_optima = optima.is_some_and(|name| name == "none");
        if optima.is_some() && !has_no_optima && paths.len() > 1 {
            return Err(fail(format!("`optimal` is for one file, but {} match", paths.len())));
        }
        for path in paths {
            let is_new = seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()));
            if !is_new && optima.is_some() {
                return Err(fail("an earlier input has this file: put this one first".to_owned()));
            }
            if is_new {
                let beside = Some(path.with_extension(OPTIMA_EXTENSION)).filter(|it| it.is_file());
                let optima = match optima.map(|name| folder.join(name)).or(beside) {
                    _ if has_no_optima => Optima::Ignored,
                    Some(path) => Optima::Listed(path),
                    None => Optima::Stated,
                };
                let name = text::name_of(path.strip_prefix(folder).unwrap_or(&path));
                let text = storable(text::read(&path, text::MAX_INPUT_BYTES)?);
                let (is_named, neighbours) = (path == folder.join(pattern), RefCell::default());
                sources.push(Source { name, path, text, is_named, neighbours, optima });
            }
        }
    }
    Ok(sources)
}

/// The stored copy is decoded again, which must change nothing.
pub(super) fn storable(text: String) -> String {
    text.trim_start_matches('\u{feff}').to_owned()
}

/// The file called `pattern`, or else the files that it matches, by name.
fn matches(folder: &Path, pattern: &str, extension: Option<&str>) -> Result<Vec<PathBuf>, String> {
    let literal = folder.join(pattern);
    if literal.is_file() {
        return Ok(vec![literal]);
    }
    if let Some(extension) = extension.filter(|_| literal.is_dir()) {
        let below = Path::new(&glob::Pattern::escape(pattern)).join("**").join("*");
        return matches(folder, &format!("{}.{extension}", below.display()), None);
    }
    if literal.is_dir() {
        let files = Path::new(pattern).join("*");
        return Err(format!("{} is a folder: write \"{}\"", quoted(pattern), files.display()));
    }
    let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let mut paths = glob::glob_with(&full.to_string_lossy(), options)
        .map_err(|error| format!("{} is no pattern: {}", quoted(pattern), error.msg))?
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.to_string())?;
    paths.retain(|path| path.is_file() && path.extension() != Some(OPTIMA_EXTENSION.as_ref()));
    // A pattern such as `**/*.txt` also reaches the folders of results.
    if !paths.iter().all(|path| Store::is_copy_of_input(path)) {
        paths.retain(|path| !Store::is_copy_of_input(path));
    }
    if paths.is_empty() {
        return Err(format!(
            "no file matches {}. Paths start at the experiment file",
            literal.display()
        ));
    }
    Ok(paths)
}

impl Source {
    pub(super) fn open(&self) -> input::Source<'_> {
        let neighbours = Files::new(|name| {
            let mut known = self.neighbours.borrow_mut();
            if !known.contains_key(name) {
                known.insert(name.to_owned(), storable(text::read_beside(&self.path, name)?));
            }
            Ok(known[name].clone())
        });
        input::Source::new(self.text.as_bytes()).with_neighbours(neighbours)
    }

    /// The known optimum of each of its `instances`.
    pub(super) fn optima(&self, instances: &[Instance]) -> Result<Vec<Option<Known>>, Failure> {
        let listed = match &self.optima {
            Optima::Ignored => return Ok(vec![None; instances.len()]),
            Optima::Stated => vec![None; instances.len()],
            Optima::Listed(path) => self.listed_optima(path, instances)?,
        };
        let stated = |instance: &Instance| {
            let fields = instance.details().fields.into_iter();
            Known::stated(&fields.map(|(key, value)| (key.to_owned(), value)).collect())
        };
        Ok(listed
            .into_iter()
            .zip(instances)
            .map(|(cost, it)| cost.or_else(|| stated(it)))
            .collect())
    }

    fn listed_optima(
        &self,
        path: &Path,
        instances: &[Instance],
    ) -> Result<Vec<Option<Known>>, Failure> {
        let first = instances.iter().find_map(|instance| instance.puzzle().ok());
        let (value, count) =
            (first.map_or(SolutionValue::Cost(0), |it| it.solution_value(0)), instances.len());
        let text = text::read(path, text::MAX_INPUT_BYTES)?;
        let mut optima = Vec::new();
        for (number, line) in lines(&text).filter(|(_, line)| !line.is_empty()) {
            let is_title = optima.is_empty() && line.starts_with(char::is_alphabetic);
            for cell in cells(line).filter(|_| !is_title) {
                let optimum = match value {
                    SolutionValue::Cost(_) => input::number::<Cost>(cell).ok().map(Number::from),
                    _ => cell.parse().ok().and_then(Number::from_f64),
                };
                optima.push(match optimum {
                    Some(number) => Some(Known::listed(number, cell)),
                    None if matches!(cell, "?" | "-") => None,
                    None => {
                        let (cell, noun) = (quoted(cell), value.noun());
                        let cause = format!("{cell} is not a {noun}, or `?` for none");
                        return Err(Failure::at(format!("{}:{number}", path.display()), cause));
                    }
                });
            }
        }
        if optima.len() != count {
            let (costs, instances) =
                (counted(optima.len(), value.noun()), counted(count, "instance"));
            let cause = format!("it has {costs}, but {} has {instances}", self.name);
            return Err(Failure::at(path.display(), cause));
        }
        Ok(optima)
    }
}
