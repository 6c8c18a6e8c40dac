//! Finding a config by its name or path.

use std::{borrow::Cow, path::Path};

use serde_json::json;
use statewalk_core::plugin::host::Catalog;

use super::{
    document::{Document, Place},
    suggest,
};
use crate::{failure::Failure, input::text};

/// The kind of the puzzles and heuristics that only the Python package has.
pub(super) const PYTHON: &str = "python";

/// A config's name and text.
type Shipped = (&'static str, &'static str);

/// Everything that this program knows by name.
#[derive(Clone, Copy)]
pub(crate) struct Library<'a> {
    pub(crate) catalog: &'a Catalog,
    added: &'a [Shipped],
}

impl<'a> Library<'a> {
    pub(crate) fn new(catalog: &'a Catalog, added: &'a [Shipped]) -> Result<Self, Failure> {
        catalog.fault().map_or(Ok(Self { catalog, added }), |fault| Err(Failure::Invalid(fault)))
    }

    /// The built-in configs that are not hidden, and then those that the program adds.
    pub(crate) fn configs(&self) -> impl Iterator<Item = Shipped> {
        let builtin = statewalk_configs::ALL.iter().filter(|config| self.shows(config));
        builtin.chain(self.added).copied()
    }

    /// A built-in config needs its built-in puzzle, and gives way to whatever has taken its name.
    fn shows(&self, &(name, text): &Shipped) -> bool {
        let puzzle = |name: &str| self.catalog.puzzles.iter().find(|kind| kind.name == name);
        self.added.iter().all(|&(added, _)| added != name)
            && puzzle(name).is_none_or(|kind| kind.is_builtin)
            && puzzle(&puzzle_of(text)).is_some_and(|kind| kind.is_builtin)
    }

    /// The text of a shipped config. A puzzle that ships none has a plain one under its own name.
    pub(crate) fn shipped(&self, name: &str) -> Option<Cow<'static, str>> {
        let is_named = |config: &&Shipped| config.0 == name;
        let builtin = statewalk_configs::ALL.iter().find(is_named).filter(|it| self.shows(it));
        if let Some(&(_, text)) = builtin.or(self.added.iter().find(is_named)) {
            return Some(text.into());
        }
        let is_puzzle = self.catalog.puzzles.iter().any(|kind| kind.name == name);
        let rest = "[engine]\nkind = \"auto\"\n\n[limits]\nsoft_time = \"10s\"\n";
        is_puzzle.then(|| format!("[puzzle]\nkind = {name:?}\n\n{rest}").into())
    }

    /// The message for a name that no shipped config has.
    pub(crate) fn unknown_config(&self, name: &str) -> String {
        if let Some(failure) = left_out(self.catalog, name) {
            return failure.to_string();
        }
        let mut names: Vec<&str> = self.configs().map(|(name, _)| name).collect();
        names.extend(self.catalog.puzzles.iter().map(|kind| kind.name));
        names.sort_unstable();
        names.dedup();
        suggest::unknown("config", name, names)
    }

    /// The shipped config called `name`, or else the file of that name within `folder`. A Python file
    /// stands for a config that names it and nothing else.
    pub(crate) fn open(&self, name: &Path, folder: &Path) -> Result<Document, Failure> {
        let written = name.to_string_lossy();
        if let Some(text) = self.shipped(&written) {
            return Document::parse(Place::shipped(&written), &text);
        }
        let path = folder.join(name);
        if !path.exists() {
            let cause = format!("no such file, and {}", self.unknown_config(&written));
            return Err(Failure::at(path.display(), cause));
        }
        if path.extension().is_some_and(|it| it == "py") {
            let puzzle = json!({ "kind": PYTHON, "file": path.to_string_lossy() });
            return Ok(Document::of(&text::name_of(&path), json!({ "puzzle": puzzle })));
        }
        Document::parse(Place::file(&path), &text::read(&path, text::MAX_CONFIG_BYTES)?)
    }
}

/// The refusal of `name`, if it is a built-in config or puzzle that this build leaves out.
pub(super) fn left_out(catalog: &Catalog, name: &str) -> Option<Failure> {
    let puzzle = puzzle_of(statewalk_configs::ALL.iter().find(|config| config.0 == name)?.1);
    let is_missing = catalog.puzzles.iter().all(|kind| kind.name != puzzle);
    is_missing.then(|| Failure::needs_feature(format!("the puzzle `{puzzle}`"), &puzzle))
}

fn puzzle_of(config: &str) -> String {
    let document = Document::parse(Place::named(""), config).expect("shipped configs are TOML");
    document.root["puzzle"]["kind"].as_str().unwrap_or_default().to_owned()
}
