//! `statewalk new`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use statewalk_input::quoted;

use crate::{
    commands::terminal::note,
    failure::{Exit, Failure},
    output::{shell_word, write_whole},
};

/// Each file's place in the new crate, and its text. Cargo packages no folder with a `Cargo.toml`.
const TEMPLATE: [(&str, &str); 9] = [
    ("Cargo.toml", include_str!("../../template/manifest.toml")),
    (".gitignore", "/target\n"),
    ("README.md", include_str!("../../template/README.md")),
    ("{{name}}.toml", include_str!("../../template/config.toml")),
    ("sample.txt", include_str!("../../template/sample.txt")),
    ("src/main.rs", include_str!("../../template/src/main.rs")),
    ("src/rules.rs", include_str!("../../template/src/rules.rs")),
    ("src/heuristic.rs", include_str!("../../template/src/heuristic.rs")),
    ("src/spec.rs", include_str!("../../template/src/spec.rs")),
];

/// Names that Cargo refuses for a program, or that would collide with a file or a dependency.
const RESERVED: [&str; 7] =
    ["build", "cargo", "deps", "examples", "incremental", "serde", "statewalk"];

/// The first release's puzzles and configs. Later ones stay free, as a plugin may have had them.
const TAKEN: [&str; 13] = [
    "floodit",
    "floodit-beam",
    "floodit-ida-star",
    "floodit-judge",
    "floodit-optimal",
    "graph",
    "inverso",
    "lights-out",
    "sokoban",
    "tiles",
    "tiles-24",
    "tiles-beam",
    "tiles-manhattan",
];

/// Start a crate with a small working puzzle, to turn into your own
#[derive(clap::Args)]
#[command(after_help = "Example:
  statewalk new knight
  cd knight && cargo test && cargo run -- solve knight sample.txt")]
pub(crate) struct New {
    /// The folder to create. Its name is also that of the crate and of the puzzle
    name: PathBuf,
    /// Depend on the statewalk checkout in DIR, instead of on the one that this was built from
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Depend on the statewalk repository at URL
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
}

impl New {
    pub(crate) fn run(self) -> Result<Exit, Failure> {
        let name = self.name.file_name().unwrap_or_default().to_string_lossy();
        check_name(&name).map_err(|why| Failure::at(quoted(&name), why))?;
        let dependency = self.dependency()?;
        let fill = |text: &str| text.replace("{{name}}", &name);
        let files = TEMPLATE.map(|(path, text)| {
            (self.name.join(fill(path)), fill(text).replace("source = \"{{source}}\"", &dependency))
        });
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Failure::at(path.display(), "exists already, so nothing was written"));
        }
        let sources = self.name.join("src");
        fs::create_dir_all(&sources).map_err(|error| Failure::at(sources.display(), error))?;
        for (done, (path, text)) in files.iter().enumerate() {
            if let Err(error) = write_whole(path, &[text.as_bytes()]) {
                // Half a crate would stand in the way of the next try.
                files[..done].iter().for_each(|(path, _)| _ = fs::remove_file(path));
                return Err(Failure::at(path.display(), error));
            }
        }
        let (folder, word) = (self.name.display(), shell_word(&self.name));
        note(format_args!(
            "created {folder}. Try:\n  cd {word}\n  cargo test\n  cargo run -- solve {name} sample.txt"
        ));
        Ok(Exit::Success)
    }

    /// The key and value that say where the manifest gets `statewalk` from.
    fn dependency(&self) -> Result<String, Failure> {
        let own = Path::new(env!("CARGO_MANIFEST_DIR"));
        let (key, place) = match (&self.path, &self.git) {
            (Some(checkout), _) => ("path", package_in(checkout)?),
            (_, Some(url)) => ("git", url.clone()),
            // A published package has no `core` beside it.
            _ if own.with_file_name("core").is_dir() => ("path", package_in(own)?),
            _ => {
                note(
                    "note: the checkout that this program was built from is not here, so the crate \
                     takes statewalk from the registry. For a checkout, use --path or --git",
                );
                ("version", env!("CARGO_PKG_VERSION").to_owned())
            }
        };
        Ok(format!("{key} = {}", toml::Value::from(place)))
    }
}

fn check_name(name: &str) -> Result<(), &'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_allowed) {
        Err("a name begins with a letter, and has only letters, digits, `-` and `_`")
    } else if RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        Err("Cargo has its own use for that name: choose another")
    } else if TAKEN.contains(&name) {
        Err("a built-in puzzle or config has that name: choose another")
    } else {
        Ok(())
    }
}

/// The absolute path of the `statewalk` package, given its folder or the checkout around it.
fn package_in(checkout: &Path) -> Result<String, Failure> {
    let is_package = |folder: &PathBuf| {
        let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let manifest = toml::from_str::<serde_json::Value>(&text).unwrap_or_default();
        manifest["package"]["name"] == env!("CARGO_PKG_NAME")
    };
    let fail = |cause: String| Failure::at(format!("--path {}", checkout.display()), cause);
    let checkout = std::path::absolute(checkout).map_err(|error| fail(error.to_string()))?;
    let package = [checkout.join("runner"), checkout].into_iter().find(is_package);
    let package = package.ok_or_else(|| fail("this is no checkout of statewalk".to_owned()))?;
    package.into_os_string().into_string().map_err(|_| fail("the path is not UTF-8".to_owned()))
}
