//! Random positions of twisty puzzles, beside the Python package kociemba. docs/benchmarks.md gives
//! the method.
//!
//! Cases: the names in `ROWS`, and `auto`, `kociemba`, `samples` and `generated`.

mod support;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use statewalk::{
    Rng,
    rand::{SeedableRng, seq::index},
};
use support::{Run, baseline, costs, is_wanted, path_from, statewalk};

/// The definition, the positions, the time for each, and the MiB of the tables.
const ROWS: [(&str, usize, &str, usize); 6] = [
    ("3x3x3", 100, "0.1s", 96),
    ("3x3x3", 30, "1s", 768),
    ("kilominx", 10, "2s", 96),
    ("FTO", 10, "2s", 96),
    ("4x4x4obtm", 5, "10s", 768),
    ("megaminx", 5, "10s", 768),
];
const SEED: &str = "2026";

struct Bench {
    scratch: tempfile::TempDir,
}

fn main() {
    let bench = Bench { scratch: tempfile::tempdir().expect("a folder") };
    if let Some(data) = path_from("STATEWALK_DATA", "random positions") {
        let definition = |name: &str| data.join(format!("permutation/{name}.tws"));
        for (name, count, time, mib) in ROWS.into_iter().filter(|row| is_wanted(row.0)) {
            let tables = format!("engine.table_mib={mib}");
            let keys = ["engine.kind=subgroup-chain", "engine.grow=false", &tables];
            let mut arguments = Vec::from_iter(keys.into_iter().flat_map(|key| ["--set", key]));
            arguments.extend(["--time-limit", time]);
            describe(
                &format!("{name} in {time}"),
                &bench.solve(&definition(name), count, &arguments),
            );
        }
        if is_wanted("auto") {
            for (count, time) in [(100, "0.1s"), (30, "1s"), (1, "1s"), (1, "10s")] {
                let run = bench.solve(&definition("3x3x3"), count, &["--time-limit", time]);
                describe(&format!("auto on {count} cubes in {time}"), &run);
            }
        }
        if is_wanted("kociemba")
            && let Some(python) = path_from("KOCIEMBA_PYTHON", "kociemba")
        {
            let scrambles = bench.positions(&definition("3x3x3"), ROWS[0].1);
            let run =
                Run::of(Command::new(python).arg(baseline("cube_kociemba.py")).arg(scrambles));
            println!("kociemba, moves and seconds for each: {}", run.output.trim());
        }
    }
    if is_wanted("samples")
        && let Some(checkout) = path_from("TWSEARCH", "twsearch's samples")
    {
        let folders = ["main", "symm"].map(|it| fs::read_dir(checkout.join("samples").join(it)));
        let files = folders.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
        bench.first_answers(files.filter(|it| it.extension() == Some("tws".as_ref())).collect());
    }
    if is_wanted("generated") {
        bench.first_answers(generated(bench.scratch.path()));
    }
}

fn defined(command: &str, definition: &Path) -> Command {
    let key = format!("puzzle.definition={}", definition.display());
    statewalk(&[command, "permutation", "--set", &key])
}

fn describe(work: &str, run: &Run) {
    let (costs, records) = (costs(run), run.records());
    let mean = costs.iter().sum::<u64>() as f64 / costs.len() as f64;
    let setup: f64 = records.iter().filter_map(|it| it["setup_seconds"].as_f64()).sum();
    println!("{work}: {mean:.2} moves, {setup:.1} s on tables, {:.0} MiB", run.peak_mib());
}

impl Bench {
    fn positions(&self, definition: &Path, count: usize) -> PathBuf {
        let mut generate = defined("generate", definition);
        let run = Run::of(generate.args(["--seed", SEED, "--count", &count.to_string()]));
        let path = self.scratch.path().join("positions.txt");
        fs::write(&path, run.output).expect("room for them");
        path
    }

    /// On one thread, with an empty cache.
    fn solve(&self, definition: &Path, count: usize, arguments: &[&str]) -> Run {
        let (mut solve, cache) =
            (defined("solve", definition), tempfile::tempdir_in(&self.scratch));
        solve.arg(self.positions(definition, count)).args(arguments);
        solve.args(["--json", "--threads", "1", "--memory-limit", "2GiB"]);
        Run::of_any_status(solve.env("STATEWALK_CACHE", cache.as_ref().expect("a folder").path()))
    }

    /// How soon the shipped config answers one random position of each definition, if that loads and has
    /// at most 256 pieces.
    fn first_answers(&self, mut definitions: Vec<PathBuf>) {
        definitions.sort();
        definitions.retain(|path| {
            let text = fs::read_to_string(path).expect("a definition");
            let pieces =
                |line: &str| line.strip_prefix("Set ")?.split(' ').nth(1)?.parse::<usize>().ok();
            text.lines().filter_map(pieces).sum::<usize>() <= 256 && !text.contains("Illegal")
        });
        let mut in_time = 0;
        for definition in &definitions {
            let run = self.solve(
                definition,
                1,
                &["--set", "limits.soft_time=0s", "--set", "limits.time=20s"],
            );
            let cost = &run.records()[0]["cost"];
            println!("{}: {cost} moves after {:.2} s", definition.display(), run.seconds);
            in_time += usize::from(!cost.is_null() && run.seconds <= 5.0);
        }
        println!("{in_time} of {} have an answer within 5 s", definitions.len());
    }
}

/// Writes tori, crossing rings and random cycles, each of whose moves is one cycle.
fn generated(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<(String, usize, Vec<Vec<usize>>)> = Vec::new();
    for (rows, columns) in [(4, 4), (9, 9), (15, 17)] {
        let along = (0..rows).map(|row| (0..columns).map(|it| row * columns + it).collect());
        let across = (0..columns).map(|it| (0..rows).map(|row| row * columns + it).collect());
        all.push((
            format!("torus-{rows}x{columns}"),
            rows * columns,
            along.chain(across).collect(),
        ));
    }
    for (length, apart) in [(10, 3), (50, 11), (128, 20)] {
        let mut second = Vec::from_iter(length..2 * length - 2);
        second.insert(0, 0);
        second.insert(apart, apart);
        all.push((format!("rings-{length}"), 2 * length - 2, vec![(0..length).collect(), second]));
    }
    let rng = &mut Rng::seed_from_u64(2026);
    for (pieces, count, length) in
        [(20, 5, 5), (100, 10, 24), (150, 2, 120), (255, 30, 25), (255, 4, 150)]
    {
        let cycles = (0..count).map(|_| index::sample(rng, pieces, length).into_vec()).collect();
        all.push((format!("cycles-{pieces}-{count}"), pieces, cycles));
    }

    let write = |(name, pieces, cycles): (String, usize, Vec<Vec<usize>>)| {
        let mut text = format!("Set PIECES {pieces} 1\n");
        for (number, cycle) in cycles.iter().enumerate() {
            let mut sources = Vec::from_iter((1..=pieces).map(|it| it.to_string()));
            for (&slot, source) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                sources[slot] = (source + 1).to_string();
            }
            text += &format!("Move M{number}_\nPIECES\n{}\nEnd\n", sources.join(" "));
        }
        let path = folder.join(name + ".tws");
        fs::write(&path, text).expect("room for it");
        path
    };
    all.into_iter().map(write).collect()
}
