//! What the runner knows of all that can go into a table.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde_json::Value;
use statewalk_core::plugin::host::{Origin, Scope};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{
    config::{Config, in_each_phase},
    failure::Failure,
    process::program,
};

/// The digests of the puzzle and the heuristic that `config` names.
pub(crate) fn origin_of(config: &Config) -> Origin {
    // The content of a file that the puzzle has opened counts, and its path does not.
    let mut puzzle = config.resolved["puzzle"].clone();
    for (key, _) in &config.files {
        puzzle.get_mut(key).into_iter().for_each(|it| *it = config.puzzle.files_digest.into());
    }
    let heuristics = in_each_phase(&config.resolved, "heuristic");
    let (puzzle, heuristic) = (digest(&puzzle), digest(&heuristics));
    Origin { puzzle, heuristic, instance: None }
}

/// What keeps the files of `scope` apart from all others, unless every program shares them.
pub(super) fn owner_of(scope: Scope) -> Result<Option<String>, Failure> {
    let inputs = match scope {
        Scope::Shipped => return Ok(None),
        Scope::Data(digest) => format!("data {digest}"),
        Scope::Search { origin, .. } => format!("instance {origin:?}"),
    };
    let owner = format!("{} {inputs}", program::identity()?);
    Ok(Some(format!("{:016x}", xxh3_64(owner.as_bytes()))))
}

fn digest(table: &Value) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(table.to_string().as_bytes());
    add_named_files(table, &mut hasher);
    hasher.digest()
}

/// A plugin may itself open a file that one of its keys names.
fn add_named_files(value: &Value, hasher: &mut Xxh3) {
    match value {
        // What we cannot read, the plugin cannot read either.
        Value::String(path) if Path::new(path).is_file() => _ = add_file(path, hasher),
        Value::Array(items) => items.iter().for_each(|item| add_named_files(item, hasher)),
        Value::Object(keys) => {
            let values = keys.iter().filter(|(key, _)| *key != "kind");
            values.for_each(|(_, value)| add_named_files(value, hasher));
        }
        _ => {}
    }
}

fn add_file(path: &str, hasher: &mut Xxh3) -> io::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    loop {
        let piece = file.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(());
        }
        hasher.update(piece);
        file.consume(length);
    }
}
