//! Real costs, scores and counting. docs/benchmarks.md gives the method.
//!
//! Cases: `tours`, `travel`, `makespan`, `samegame`, `samegame-nodes`, `count`.

mod support;

use std::{fs, path::Path, process::Command, thread};

use serde_json::Value;
use support::{Run, baseline, is_wanted, path_from, statewalk};

fn main() {
    let Some(data) = path_from("STATEWALK_DATA", "objectives") else { return };
    let own: [(_, fn(&Path)); 4] = [
        ("makespan", makespan),
        ("samegame", |data| samegame(data, "--time-limit 10s")),
        ("samegame-nodes", |data| samegame(data, "--time-limit none --node-limit 100000")),
        ("count", count),
    ];
    own.into_iter().filter(|it| is_wanted(it.0)).for_each(|(_, case)| case(&data));
    let Some(python) = path_from("DIDPPY_PYTHON", "the tours beside didppy") else { return };
    let beside = [("tours", tours as fn(&Path, &Path)), ("travel", travel)];
    beside.into_iter().filter(|it| is_wanted(it.0)).for_each(|(_, case)| case(&data, &python));
}

/// The name and the figure on each line of a table of tours.
fn listed(data: &Path, table: &str) -> Vec<(String, f64)> {
    let text = fs::read_to_string(data.join("tsptw").join(table)).expect("a table");
    let entry = |line: &str| {
        let mut words = line.split_whitespace();
        Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
    };
    text.lines().filter_map(entry).collect()
}

/// The record of one tour, and the seconds of the whole process.
fn ours(data: &Path, name: &str, flags: &[&str]) -> (Value, f64) {
    let mut command = statewalk(&["solve", "tsptw", "--json", "--threads", "1"]);
    let run = Run::of(command.args(flags).arg(data.join("tsptw").join(name)));
    (run.records().remove(0), run.seconds)
}

/// Its travel time, whether that is proved, and the seconds of its search alone.
fn didppy(python: &Path, data: &Path, name: &str, seconds: &str) -> (Option<f64>, bool, f64) {
    let mut command = Command::new(python);
    command.arg(baseline("tsptw_didppy.py")).arg(data.join("tsptw").join(name)).arg(seconds);
    let run = Run::of(&mut command);
    let words = Vec::from_iter(run.output.split_whitespace());
    (words[0].parse().ok(), words[1] == "True", words[2].parse().expect("seconds"))
}

fn tours(data: &Path, python: &Path) {
    let (mut own, mut peer) = (0.0, 0.0);
    for (name, optimum) in listed(data, "optimal-travel-time.tsv") {
        let (record, seconds) = ours(data, &name, &["--time-limit", "none"]);
        assert!((record["value"].as_f64().expect("a tour") - optimum).abs() < 6e-5, "{name}");
        (own, peer) = (own + seconds, peer + didppy(python, data, &name, "600").2);
    }
    println!("the known optima: {own:.2} s, didppy {peer:.2} s, {:.1} times faster", peer / own);
}

fn travel(data: &Path, python: &Path) {
    let (mut proved, mut better, mut worse) = ([0, 0], 0, 0);
    for (name, _) in listed(data, "best-known-makespan") {
        let (record, seconds) = ours(data, &name, &["--time-limit", "8s"]);
        let (theirs, is_proved, _) = didppy(python, data, &name, "8");
        let lead = theirs.unwrap_or(f64::MAX) - record["value"].as_f64().unwrap_or(f64::MAX);
        println!(
            "{name}: {} {} in {seconds:.2} s, didppy {theirs:.4?}",
            record["status"], record["value"]
        );
        proved = [
            proved[0] + u32::from(record["status"] == "optimal"),
            proved[1] + u32::from(is_proved),
        ];
        (better, worse) = (better + u32::from(lead > 1e-6), worse + u32::from(lead < -1e-6));
    }
    println!(
        "in 8 s: {} proved, didppy {}; {better} tours better, {worse} worse",
        proved[0], proved[1]
    );
}

fn makespan(data: &Path) {
    let (mut proved, mut matched, mut excess) = (0, 0, f64::MIN);
    for (name, known) in listed(data, "best-known-makespan") {
        let (record, _) =
            ours(data, &name, &["--time-limit", "8s", "--set", "puzzle.objective=makespan"]);
        let above = record["value"].as_f64().expect("a tour") - known;
        matched += u32::from(above <= 0.005);
        if record["status"] == "optimal" {
            (proved, excess) = (proved + 1, excess.max(above));
        }
    }
    println!(
        "makespan in 8 s: {matched} as good as the best known; {proved} proved, at most {excess:.4} above it"
    );
}

/// The standard boards and as many generated ones, side by side on one thread each.
fn samegame(data: &Path, limits: &str) {
    let scratch = tempfile::tempdir().expect("a folder");
    let fresh = scratch.path().join("fresh.txt");
    // The ranking was trained on boards of seed 0.
    let boards = Run::of(&mut statewalk(&["generate", "samegame", "--count", "20", "--seed", "2"]));
    fs::write(&fresh, boards.output).expect("a file");
    thread::scope(|scope| {
        for (name, boards) in [("standard", data.join("samegame/standard20.txt")), ("fresh", fresh)]
        {
            scope.spawn(move || {
                let mut command = statewalk(&["solve", "samegame", "--json", "--threads", "1"]);
                let run = Run::of(command.args(limits.split(' ')).arg(boards));
                let score = |record: &Value| record["value"].as_f64().expect("a game");
                let scores = Vec::from_iter(run.records().iter().map(score));
                let total: f64 = scores.iter().sum();
                println!(
                    "SameGame, {name} boards, {limits}: {total} in {:.0} s and {:.0} MiB: {scores:?}",
                    run.seconds,
                    run.peak_mib()
                );
            });
        }
    });
}

/// Korf's instances of 44 to 46 moves, each with an empty cache.
fn count(data: &Path) {
    let costs = fs::read_to_string(data.join("tiles/korf100.optimal")).expect("optima");
    for (number, cost) in (1..).zip(support::numbers(&costs)).filter(|it| (44..=46).contains(&it.1))
    {
        let cache = tempfile::tempdir().expect("a folder");
        let mut command =
            statewalk(&["analyse", "tiles", "--json", "--instance", &format!("{number}")]);
        let run = Run::of(
            command.arg(data.join("tiles/korf100.txt")).env("STATEWALK_CACHE", cache.path()),
        );
        let count = &run.records()[0]["optimal_solutions"];
        println!(
            "Korf {number}, {cost} moves: {count} solutions in {:.1} s and {:.0} MiB",
            run.seconds,
            run.peak_mib()
        );
    }
}
