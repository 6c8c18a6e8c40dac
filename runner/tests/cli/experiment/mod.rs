//! `statewalk experiment`. Plugins that misbehave are in `tests/faulty_plugin.rs`.

mod builds;
mod file;
mod repeat;
mod report;
#[cfg(unix)]
mod resume;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod slurm_options;
mod spellings;
mod store;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::Folder;

/// Names that are code in HTML, a spreadsheet, LaTeX and a shell.
const AWKWARD_NAMES: [&str; 4] = ["<script>", "=1+1", "a_b%", "$(x)"];

const BEAMS: &str = r#"inputs = ["boards.txt"]

[[run]]
name = "beam"
config = "floodit-beam"
sweep = { "engine.width" = [1, 8] }
"#;

/// A folder with `experiment` as e.toml, and `count` Flood-It boards of 8×8 as boards.txt.
fn with_boards(count: usize, experiment: &str) -> Folder {
    let folder = Folder::new().with("e.toml", experiment);
    let size = "--set puzzle.width=8 --set puzzle.height=8";
    let boards = folder.run(&format!("generate floodit --count {count} {size}"), "").ok();
    folder.with("boards.txt", boards)
}

/// Runs e.toml into `out`, and returns standard error.
#[track_caller]
fn run_into(folder: &Folder, out: &str) -> String {
    let ran = folder.run(&format!("experiment run e.toml --out {out}"), "");
    assert_eq!((ran.code, ran.out.as_str()), (0, ""), "{ran:?}");
    ran.err
}

fn export(folder: &Folder, out: &str) -> Vec<Value> {
    folder.run(&format!("experiment export {out} --json"), "").records()
}

/// What must be the same whenever and wherever an experiment is run.
fn essence(records: &[Value]) -> Vec<Value> {
    let fields = ["run", "params", "seed", "instance", "status", "moves", "expanded", "generated"];
    records.iter().map(|record| json!(fields.map(|field| &record[field]))).collect()
}

/// The journals in the experiment's folder `out`, oldest first.
fn journals(out: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(out.join("results")).into_iter().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The whole lines in those journals.
fn stored_lines(out: &Path) -> usize {
    let count = |path| fs::read(path).unwrap().iter().filter(|&&byte| byte == b'\n').count();
    journals(out).into_iter().map(count).sum()
}

#[track_caller]
#[cfg_attr(not(unix), allow(dead_code))]
fn wait_until(pause: Duration, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(100), "it did not happen in time");
        thread::sleep(pause);
    }
}
