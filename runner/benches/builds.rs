//! The CPU time of release builds from nothing. The case `dependents` builds crates that depend on
//! statewalk, beside one that depends on pathfinding. The case `workspace` builds the whole workspace,
//! beside the checkout in `STATEWALK_RELEASE_SOURCE`.

mod support;

use std::{fs, path::Path, process::Command};

use support::{Run, is_wanted, path_from, statewalk};

const WITH_PATHFINDING: &str = r#"fn main() {
    let next = |&n: &u32| [(n + 1, 1), (n * 2, 1)];
    println!("{:?}", pathfinding::prelude::astar(&1, next, |_| 0, |&n| n == 100));
}"#;
const WITH_CORE: &str = r#"use statewalk_core::{Problem, Solver, engines::AStar};
fn main() {
    let problem = Problem::new(1, |&n: &u32| [(n + 1, 1), (n * 2, 1)], |&n| n == 100);
    println!("{:?}", problem.solve(&Solver::new(), &AStar::default()));
}"#;

fn write_crate(folder: &Path, dependency: &str, main: &str) {
    let manifest =
        format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}");
    fs::create_dir_all(folder.join("src")).expect("a folder");
    fs::write(folder.join("Cargo.toml"), manifest).expect("room for it");
    fs::write(folder.join("src/main.rs"), main).expect("room for it");
}

/// The CPU time of building the crates in `folder` into `target`.
fn build(folder: &Path, target: &Path) -> f64 {
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        Run::of(command.args(arguments).current_dir(folder).env("CARGO_TARGET_DIR", target))
    };
    cargo(&["fetch"]);
    cargo(&["build", "--release"]).cpu_seconds
}

fn main() {
    if is_wanted("dependents") {
        dependents();
    }
    if is_wanted("workspace") {
        workspace();
    }
}

fn workspace() {
    let build_afresh = |folder: &Path| {
        let target = tempfile::tempdir().expect("a scratch folder");
        build(folder, target.path())
    };
    let own = build_afresh(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace"));
    println!("the whole workspace: {own:.0} s");
    if let Some(checkout) = path_from("STATEWALK_RELEASE_SOURCE", "the release") {
        let release = build_afresh(&checkout);
        println!("the release: {release:.0} s; now it takes {:.2} times as long", own / release);
    }
}

fn dependents() {
    let build = |folder: &Path| build(folder, &folder.join("target"));
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let [peer, core, plugin] = ["peer", "core", "plugin"].map(|name| scratch.path().join(name));
    write_crate(&peer, "pathfinding = '4'", WITH_PATHFINDING);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("core");
    let light = format!("statewalk-core = {{ path = {path:?}, default-features = false }}");
    write_crate(&core, &light, WITH_CORE);
    Run::of(statewalk(&["new"]).arg(&plugin));

    let yardstick = build(&peer);
    println!("| build | CPU time | times pathfinding's |\n|---|--:|--:|");
    let print = |what: &str, seconds: f64| {
        println!("| {what} | {seconds:.1} s | {:.2} |", seconds / yardstick);
    };
    print("pathfinding", yardstick);
    print("core without default features", build(&core));
    print("a new plugin", build(&plugin));
    let rules = plugin.join("src/rules.rs");
    let edited = fs::read_to_string(&rules).expect("the rules").replace("(1, 2)", "(1, 3)");
    fs::write(rules, edited).expect("room for them");
    print("the same after an edit of its rules", build(&plugin));
}
