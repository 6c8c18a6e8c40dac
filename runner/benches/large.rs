//! The shipped defaults on large instances, each in a process of its own with an empty cache.
//! docs/benchmarks.md gives the method.
//!
//! Cases: the names in `BOARDS`, and `generated`.

mod support;

use std::{fs, path::Path};

use serde_json::Value;
use support::{Run, is_wanted, numbers, path_from, statewalk};

/// A file of tiles, the ending of the file with its reference lengths, how many boards, and the flags.
const BOARDS: [(&str, &str, usize, &str); 3] = [
    ("korf-felner50", "optimal", 20, "--time-limit 2s"),
    ("deepcubea-24", "optimal", 8, "--time-limit 2s --set puzzle.goal=blank-last"),
    ("deepcubea-48", "best-known", 4, "--set puzzle.goal=blank-last"),
];
const GENERATED: [(&str, &str); 3] =
    [("tiles", "puzzle.width=10"), ("pancake", "puzzle.size=100"), ("hanoi", "puzzle.discs=25")];

fn main() {
    for (config, size) in GENERATED.into_iter().filter(|_| is_wanted("generated")) {
        let instance = Run::of(&mut statewalk(&["generate", config, "--set", size])).output;
        let record = solve(config, &instance, "");
        let (cost, bound, first) =
            (&record["cost"], &record["lower_bound"], &record["improvements"][0]);
        println!(
            "{config}: {cost} moves, bound {bound}; first {} at {} s",
            first["cost"], first["seconds"]
        );
    }
    let Some(data) = path_from("STATEWALK_DATA", "the public boards") else { return };
    for (name, ending, count, flags) in BOARDS.into_iter().filter(|it| is_wanted(it.0)) {
        let read = |ending: &str| read(&data.join(format!("tiles/{name}.{ending}")));
        let cost = |board| solve("tiles", board, flags)["cost"].as_u64().expect("a solution");
        let moves: u64 = read("txt").lines().take(count).map(cost).sum();
        let reference: u64 = numbers(&read(ending)).iter().take(count).sum();
        let excess = 100.0 * (moves as f64 / reference as f64 - 1.0);
        println!("{name}, first {count}: {moves} moves, {excess:.1}% over {reference}");
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn solve(config: &str, instance: &str, flags: &str) -> Value {
    let scratch = tempfile::tempdir().expect("a folder");
    let input = scratch.path().join("instance.txt");
    fs::write(&input, instance).expect("room for it");
    let mut solve = statewalk(&["solve", config, "--json"]);
    solve.arg(input).args(flags.split_whitespace()).env("STATEWALK_CACHE", scratch.path());
    Run::of(&mut solve).records().remove(0)
}
