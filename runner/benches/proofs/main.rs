//! Optimal solutions of permutation puzzles, beside twsearch and beside an earlier release.
//! docs/benchmarks.md gives the method.
//!
//! Cases: `generated`, `fresh`, `cube`, `samples`, `layers`, `deep-cubes`, `random-cubes`, `threads`.

mod definitions;
#[path = "../support/mod.rs"]
mod support;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use definitions::{cycles, rings, torus};
use support::{Run, compare, costs, fastest, is_wanted, numbers, path_from, statewalk};

struct Bench {
    scratch: tempfile::TempDir,
}

fn main() {
    let bench = Bench { scratch: tempfile::tempdir().expect("a folder") };
    type Case = fn(&Bench, &Path);
    let cases: [(_, _, Case); 7] = [
        ("generated", "TWSEARCH", Bench::generated),
        ("fresh", "TWSEARCH", Bench::fresh),
        ("cube", "TWSEARCH", Bench::cube),
        ("samples", "TWSEARCH", Bench::samples),
        ("layers", "TWSEARCH", Bench::layers),
        ("deep-cubes", "STATEWALK_RELEASE", Bench::deep_cubes),
        ("threads", "STATEWALK_DATA", Bench::threads),
    ];
    for (name, variable, case) in cases.into_iter().filter(|it| is_wanted(it.0)) {
        path_from(variable, name).inspect(|path| case(&bench, path));
    }
    if is_wanted("random-cubes") {
        bench.random_cubes();
    }
}

fn twsearch(checkout: &Path) -> Command {
    let mut command = Command::new(checkout.join("build/bin/twsearch"));
    command.args(["-t", "1", "--nowrite"]);
    command
}

fn defined(command: &str, definition: &Path) -> Command {
    let key = format!("puzzle.definition={}", definition.display());
    statewalk(&[command, "permutation", "--set", &key])
}

/// Each of twsearch's sample definitions that loads, with the sizes of its first layers.
fn loaded_samples(checkout: &Path) -> Vec<(PathBuf, Vec<String>)> {
    let folders = ["main", "symm"].map(|it| fs::read_dir(checkout.join("samples").join(it)));
    let files = folders.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|it| it.extension() == Some("tws".as_ref())).collect();
    files.sort();
    let (count, mut loaded) = (files.len(), Vec::new());
    for file in files {
        let explored = Run::of_any_status(defined("explore", &file).args(["--node-limit", "400"]));
        let sizes = explored.output.lines().filter_map(|line| line.split(' ').nth(1));
        let sizes = Vec::from_iter(sizes.map(str::to_owned));
        loaded.extend((!sizes.is_empty()).then_some((file, sizes)));
    }
    println!("{} of {count} samples load", loaded.len());
    loaded
}

impl Bench {
    /// The seconds after which twsearch is stopped, on a sample and on anything else.
    const PATIENCE: [&str; 2] = ["5", "600"];

    fn file(&self, name: &str, text: &str) -> PathBuf {
        let path = self.scratch.path().join(name);
        fs::write(&path, text).expect("room for it");
        path
    }

    fn scrambles(&self, definition: &Path, count: usize, length: usize, seed: u64) -> PathBuf {
        let keys = format!("--count {count} --seed {seed} --set puzzle.length={length}");
        self.file(
            "input.txt",
            &Run::of(defined("generate", definition).args(keys.split(' '))).output,
        )
    }

    /// Runs a `solve` command with an empty cache.
    fn cold(&self, mut solve: Command, input: &Path, threads: &str) -> Run {
        let cache = tempfile::tempdir_in(&self.scratch).expect("a folder");
        solve.args(["--json", "--threads", threads]).arg(input);
        let run = Run::of(solve.env("STATEWALK_CACHE", cache.path()));
        assert!(run.records().iter().all(|record| record["status"] == "optimal"));
        run
    }

    /// Our run and twsearch's, which must agree on the lengths as far as twsearch comes.
    fn race(
        &self,
        checkout: &Path,
        [definition, scrambles]: [&Path; 2],
        seconds: &str,
    ) -> [Run; 2] {
        let mut solve = defined("solve", definition);
        solve.args("--memory-limit 256MiB --time-limit none --set engine.kind=ida-star".split(' '));
        let ours = self.cold(solve, scrambles, "1");
        let (peer, mut piped) = (twsearch(checkout), Command::new("sh"));
        piped.args(["-c", r#"exec timeout "$@" < "$0""#]).arg(scrambles).arg(seconds);
        piped.arg(peer.get_program()).args(peer.get_args()).args(["-M", "256", "-s"]);
        let peer = Run::of_any_status(piped.arg(definition));
        let length = |line: &str| line.split("max depth ").nth(1)?.split(' ').next()?.parse().ok();
        let lengths: Vec<u64> = peer.output.lines().filter_map(length).collect();
        let is_stopped = peer.seconds >= seconds.parse().expect("a number");
        assert!(costs(&ours).starts_with(&lengths), "{}", definition.display());
        assert!(is_stopped || lengths.len() == costs(&ours).len(), "{}", definition.display());
        [ours, peer]
    }

    fn generated(&self, checkout: &Path) {
        let puzzles = [
            ("4×4 torus", torus(4, 4), [11, 14]),
            ("5×3 torus", torus(5, 3), [11, 14]),
            ("two rings of 10", rings(10, 3), [11, 13]),
            ("two rings of 13", rings(13, 4), [10, 12]),
            ("five 5-cycles on 20 pieces", cycles(20, 5, 5, 1), [12, 14]),
            ("four 7-cycles on 18 pieces", cycles(18, 4, 7, 2), [9, 11]),
        ];
        for (name, text, lengths) in puzzles {
            self.race_on(checkout, (name, &text), &lengths);
        }
    }

    /// Nothing may be tuned on these.
    fn fresh(&self, checkout: &Path) {
        let puzzles = [
            ("6×3 torus", torus(6, 3), 11),
            ("5×4 torus", torus(5, 4), 11),
            ("two rings of 9", rings(9, 2), 14),
            ("two rings of 12", rings(12, 5), 12),
            ("five 5-cycles on 17 pieces", cycles(17, 5, 5, 3), 13),
            ("six 4-cycles on 16 pieces", cycles(16, 6, 4, 4), 14),
            ("three 8-cycles on 19 pieces", cycles(19, 3, 8, 5), 12),
            ("four 6-cycles on 22 pieces", cycles(22, 4, 6, 6), 12),
        ];
        for (name, text, length) in puzzles {
            self.race_on(checkout, (name, &text), &[length]);
        }
    }

    /// Races on a batch of scrambles of each of the `lengths`.
    fn race_on(&self, checkout: &Path, (name, text): (&str, &str), lengths: &[usize]) {
        let definition = &self.file("generated.tws", text);
        for (seed, &length) in (7..).zip(lengths) {
            let scrambles = &self.scrambles(definition, 8, length, seed);
            let [ours, peer] = self.race(checkout, [definition, scrambles], Self::PATIENCE[1]);
            compare(&format!("{name}, {length} moves"), &ours, "twsearch", &peer);
        }
    }

    fn cube(&self, checkout: &Path) {
        let Some(data) = path_from("STATEWALK_DATA", "cube") else { return };
        for set in ["3x3x3-12", "3x3x3-13", "3x3x3-14"] {
            let file = |name: &str| data.join("permutation").join(name);
            let (definition, scrambles) = (&file("3x3x3.tws"), &file(&format!("{set}.txt")));
            let [ours, peer] = self.race(checkout, [definition, scrambles], Self::PATIENCE[1]);
            let optima = fs::read_to_string(file(&format!("{set}.optimal"))).expect("the optima");
            assert_eq!(costs(&ours), numbers(&optima));
            compare(set, &ours, "twsearch", &peer);
        }
    }

    /// Each sample gets three scrambles, of the length at which there are 10¹¹ sequences.
    fn samples(&self, checkout: &Path) {
        let mut speeds = Vec::new();
        for (file, sizes) in loaded_samples(checkout) {
            let moves: f64 = sizes[1].parse().expect("a count");
            let length = 1e11f64.log(moves.max(2.0)).ceil() as usize;
            let scrambles = &self.scrambles(&file, 3, length, 0);
            let race = || self.race(checkout, [&file, scrambles], Self::PATIENCE[0]);
            // One run of a few milliseconds says little.
            let first = race();
            let again = (0..if first[1].seconds < 0.1 { 4 } else { 0 }).map(|_| race());
            let [ours, peer] = fastest(std::iter::once(first).chain(again));
            let name = file.strip_prefix(checkout).expect("it is a sample").display().to_string();
            speeds.push((peer.seconds / ours.seconds, name, ours.seconds, peer.seconds));
        }
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (speed, name, ours, peer) in &speeds {
            println!("{speed:6.2} times its speed on {name}: {ours:.3} s against {peer:.3} s");
        }
        let mean = speeds.iter().map(|it| it.0.ln()).sum::<f64>() / speeds.len() as f64;
        println!("the geometric mean is {:.1}", mean.exp());
    }

    /// Compares the sizes of the samples' first layers.
    fn layers(&self, checkout: &Path) {
        let mut agreed = 0;
        for (file, ours) in loaded_samples(checkout) {
            let mut peer = twsearch(checkout);
            peer.args(["-g", "-F", "--nosymmetry", "-M", "2048"]).arg(&file).stdout(Stdio::piped());
            let mut peer = peer.spawn().expect("twsearch");
            let lines = BufReader::new(peer.stdout.take().expect("piped")).lines();
            let layers = lines.map_while(Result::ok).filter(|line| line.starts_with("Dist "));
            let count = |line: String| line.split(' ').nth(3).unwrap_or_default().to_owned();
            let theirs: Vec<_> = layers.map(count).take(ours.len()).collect();
            _ = (peer.kill(), peer.wait());
            match ours.len() > 2 && ours == theirs {
                true => agreed += 1,
                false => println!("  {}: {ours:?}; twsearch: {theirs:?}", file.display()),
            }
        }
        println!("{agreed} have the same layers");
    }

    fn deep_cubes(&self, release: &Path) {
        for (count, length) in [(10, 14), (10, 15), (5, 16)] {
            let scrambles = &self.scrambles("3x3x3".as_ref(), count, length, 7);
            let [ours, earlier] = [statewalk(&[]), Command::new(release)].map(|mut solve| {
                solve.args("solve cube --time-limit 1h --set engine.kind=ida-star".split(' '));
                self.cold(solve, scrambles, "1")
            });
            assert_eq!(costs(&ours), costs(&earlier));
            compare(&format!("{:?} moves", costs(&ours)), &ours, "the release", &earlier);
        }
    }

    fn random_cubes(&self) {
        let cubes =
            Run::of(&mut statewalk(&["generate", "cube", "--count", "3", "--seed", "2026"]));
        let mut solve = statewalk(&["solve", "cube-optimal", "--memory-limit", "2GiB"]);
        solve.args(["--set", "heuristic.memory=2GiB"]);
        let run = self.cold(solve, &self.file("input.txt", &cubes.output), "1");
        for record in run.records() {
            let [all, tables] =
                ["seconds", "setup_seconds"].map(|it| record[it].as_f64().expect("a time"));
            println!(
                "a random cube of {} moves: {all:.0} s, {tables:.0} of them for tables",
                record["cost"]
            );
        }
        println!("{:.0} MiB", run.peak_mib());
    }

    fn threads(&self, data: &Path) {
        let scrambles = fs::read_to_string(data.join("permutation/3x3x3-14.txt")).expect("cubes");
        let solve = |text, threads| {
            self.cold(statewalk(&["solve", "cube-optimal"]), &self.file("input.txt", text), threads)
        };
        for scramble in scrambles.lines().take(3) {
            let [two, one] = fastest((0..3).map(|_| ["2", "1"].map(|it| solve(scramble, it))));
            assert_eq!(two.records()[0]["moves"], one.records()[0]["moves"]);
            compare("a scramble of 14, two threads", &two, "one thread", &one);
        }
        println!("a scramble of 5: {:.3} s", solve("R U2 F' L D", "1").seconds);
    }
}
