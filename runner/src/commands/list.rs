//! `statewalk list`.

use serde::Serialize;
use serde_json::Value;
use statewalk_core::plugin::{
    HeuristicRole,
    host::{Kind, schema},
};

use crate::{
    commands::terminal::print,
    config::{Library, LimitsSpec, PhaseKeys, keys, suggest},
    failure::{Exit, Failure},
};

/// List the puzzles, engines, heuristics and shipped configs, with keys and defaults
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  statewalk list\n  statewalk list beam")]
pub(crate) struct List {
    /// List only what has this name, or belongs to this puzzle
    name: Option<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print a reference page in Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

/// Something that a config can name.
#[derive(Serialize)]
struct Entry {
    section: &'static str,
    name: &'static str,
    /// The puzzle that a heuristic belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<&'static str>,
    description: String,
    keys: Vec<Key>,
}

#[derive(Serialize)]
struct Key {
    name: String,
    values: String,
    default: Value,
    description: String,
}

impl List {
    pub(crate) fn run(self, library: Library) -> Result<Exit, Failure> {
        // Scripts ask what each puzzle has. People read once about what all puzzles have.
        let is_of_puzzle =
            library.catalog.puzzles.iter().any(|it| Some(it.name) == self.name.as_deref());
        let mut entries = entries(library, self.json || is_of_puzzle);
        if let Some(name) = self.name.as_deref() {
            let mut names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
            entries.retain(|entry| entry.name == name || entry.puzzle == Some(name));
            if entries.is_empty() {
                names.sort_unstable();
                names.dedup();
                return Err(Failure::Invalid(suggest::unknown("name", name, names)));
            }
        }
        if self.markdown {
            print("# Config reference\n\nThis page is the output of `statewalk list --markdown`.")?;
        }
        let mut last_section = None;
        for entry in &entries {
            let heading = (last_section.replace(entry.section) != Some(entry.section))
                .then_some(entry.section);
            print(&match (self.json, self.markdown) {
                (true, _) => serde_json::to_value(entry).map_err(std::io::Error::from)?.to_string(),
                (_, true) => entry.markdown(heading),
                _ => entry.text(heading),
            })?;
        }
        Ok(Exit::Success)
    }
}

fn entries(library: Library, repeats_universal: bool) -> Vec<Entry> {
    let catalog = library.catalog;
    fn of_kind<T>(section: &'static str, kind: &Kind<T>) -> Entry {
        Entry::new(section, kind.name, &kind.schema())
    }
    let mut entries: Vec<_> = catalog.puzzles.iter().map(|kind| of_kind("puzzles", kind)).collect();
    let mut universal: Vec<Entry> = Vec::new();
    for puzzle in &catalog.puzzles {
        let spec = puzzle.parse(&serde_json::json!({})).ok();
        for kind in catalog.heuristics_for(puzzle.name) {
            let (entry, owner) = if kind.is_universal && !repeats_universal {
                let known = universal.iter().position(|entry| entry.name == kind.name);
                let place = known.unwrap_or(universal.len());
                universal.extend(known.is_none().then(|| of_kind("heuristics", kind)));
                (&mut universal[place], format!(" of `{}`", puzzle.name))
            } else {
                let entry = Entry { puzzle: Some(puzzle.name), ..of_kind("heuristics", kind) };
                (entries.push_mut(entry), String::new())
            };
            let roles = [(HeuristicRole::Bound, "bound"), (HeuristicRole::Ranking, "ranking")];
            let is_default =
                |role| spec.as_ref().is_some_and(|it| it.default_heuristic(role) == kind.name);
            for (_, job) in roles.into_iter().filter(|&(role, _)| is_default(role)) {
                entry.description += &format!(" The default {job}{owner}.");
            }
        }
    }
    entries.extend(universal);
    entries.extend(catalog.engines.iter().map(|kind| of_kind("engines", kind)));
    entries.push(Entry::new("phases", "phase", &schema::<PhaseKeys>()));
    entries.push(Entry::new("limits", "limits", &schema::<LimitsSpec>()));
    entries.push(Entry::new("pruning", "pruning", &schema::<statewalk_core::Pruning>()));
    entries.extend(library.configs().map(|(name, text)| {
        let comment = text.lines().next().and_then(|line| line.strip_prefix('#'));
        let description = comment.unwrap_or_default().trim().to_owned();
        Entry { section: "configs", name, puzzle: None, description, keys: Vec::new() }
    }));
    entries
}

impl Entry {
    fn new(section: &'static str, name: &'static str, schema: &Value) -> Self {
        let key = |(name, schema): (&String, &Value)| Key {
            name: name.clone(),
            values: values(schema),
            default: schema["default"].clone(),
            description: description(schema),
        };
        let keys = keys::properties(schema).map(key).collect();
        Self { section, name, puzzle: None, description: description(schema), keys }
    }

    fn owner(&self) -> String {
        self.puzzle.map(|puzzle| format!(" ({puzzle})")).unwrap_or_default()
    }

    fn text(&self, heading: Option<&str>) -> String {
        let mut text =
            heading.map(|name| format!("\n{}\n", name.to_uppercase())).unwrap_or_default();
        text += &format!("  {}{}\n{}", self.name, self.owner(), indented(&self.description, 6));
        for Key { name, values, default, description } in &self.keys {
            let default = if default.is_null() { String::new() } else { format!(" = {default}") };
            text += &format!("\n      {name}{default}  ({values})\n{}", indented(description, 10));
        }
        text
    }

    fn markdown(&self, heading: Option<&str>) -> String {
        let title = |name: &str| format!("\n## {}{}\n", name[..1].to_uppercase(), &name[1..]);
        let mut text = heading.map(title).unwrap_or_default();
        text += &format!("\n### `{}`{}\n\n{}", self.name, self.owner(), self.description);
        if !self.keys.is_empty() {
            text += "\n\n| key | values | default | meaning |\n|---|---|---|---|";
        }
        for Key { name, values, default, description } in &self.keys {
            let default = if default.is_null() { String::new() } else { format!("`{default}`") };
            text += &format!(
                "\n| `{name}` | {values} | {default} | {} |",
                description.replace('|', "\\|")
            );
        }
        text
    }
}

fn description(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn indented(text: &str, indent: usize) -> String {
    let margin = " ".repeat(indent);
    textwrap::fill(
        text,
        textwrap::Options::new(100).initial_indent(&margin).subsequent_indent(&margin),
    )
}

/// What a key accepts, such as "integer, 1 to 1000".
fn values(schema: &Value) -> String {
    let describe =
        |schema: &Value| match (keys::words(schema), &schema["minimum"], &schema["maximum"]) {
            (words, ..) if !words.is_empty() => words.join(", "),
            (_, Value::Number(least), Value::Number(most)) => {
                format!("{}, {least} to {most}", keys::types(schema).join(" or "))
            }
            (_, least, _) if least.as_f64() > Some(0.0) => {
                format!("{}, at least {least}", keys::types(schema).join(" or "))
            }
            _ => keys::types(schema).join(" or "),
        };
    let parts =
        keys::alternatives(schema).into_iter().map(describe).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(", ")
}
