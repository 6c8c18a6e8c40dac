//! What is derived from a puzzle's rules, beside twsearch and beside hand-made heuristics.
//! docs/benchmarks.md gives the method.
//!
//! Cases: `cube`, `definitions`, `samples`, `threads`, `hanoi`, `abstraction`, `bidirectional`.

mod support;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use support::{Run, compare, costs, fastest, fastest_of, is_wanted, numbers, path_from, statewalk};

/// Definitions among twsearch's samples, and the length of their ten scrambles. Those under `symm`
/// list their rotations, which speed twsearch up; on the helicopter cube they make it miss optima.
const DEFINITIONS: [(&str, usize); 10] = [
    ("symm/2x2x2", 25),
    ("symm/pyraminx", 25),
    ("symm/skewb", 25),
    ("main/233", 30),
    ("main/topspin", 12),
    ("symm/megaminx", 7),
    ("symm/4x4x4", 8),
    ("main/helicopter", 12),
    ("main/m24conway", 30),
    ("main/moonspinner", 20),
];

struct Bench {
    data: PathBuf,
    scratch: tempfile::TempDir,
}

fn main() {
    let Some(data) = path_from("STATEWALK_DATA", "derived heuristics") else { return };
    let bench = Bench { data, scratch: tempfile::tempdir().expect("a folder") };
    let own: [(_, fn(&Bench)); 4] = [
        ("threads", Bench::threads),
        ("hanoi", Bench::hanoi),
        ("abstraction", Bench::abstraction),
        ("bidirectional", Bench::bidirectional),
    ];
    own.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, case)| case(&bench));
    let Some(checkout) = path_from("TWSEARCH", "twsearch") else { return };
    type Case = fn(&Bench, &Path);
    let beside: [(_, Case); 3] =
        [("cube", Bench::cube), ("definitions", Bench::definitions), ("samples", Bench::samples)];
    beside.into_iter().filter(|it| is_wanted(it.0)).for_each(|(_, case)| case(&bench, &checkout));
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

impl Bench {
    fn file(&self, text: &str) -> PathBuf {
        let path = self.scratch.path().join("input.txt");
        fs::write(&path, text).expect("room for it");
        path
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.data.join(file)).expect(file)
    }

    /// Runs a `solve` command with an empty cache.
    fn cold(&self, mut solve: Command, input: &Path, threads: &str) -> Run {
        let cache = tempfile::tempdir_in(&self.scratch).expect("a folder");
        solve.args(["--json", "--threads", threads]).arg(input);
        let run = Run::of(solve.env("STATEWALK_CACHE", cache.path()));
        assert!(run.records().iter().all(|record| record["status"] == "optimal"));
        run
    }

    /// Both solve `scrambles`, and must agree on the lengths.
    fn race(&self, work: &str, checkout: &Path, definition: &Path, scrambles: &Path) -> Vec<u64> {
        let mut solve = defined("solve", definition);
        solve.args(["--memory-limit", "256MiB", "--set", "engine.kind=ida-star"]);
        let ours = self.cold(solve, scrambles, "1");
        let peer = twsearch(checkout);
        let mut piped = Command::new("sh");
        piped.args(["-c", r#"exec "$@" < "$0""#]).arg(scrambles).arg(peer.get_program());
        let peer = Run::of(piped.args(peer.get_args()).args(["-M", "256", "-s"]).arg(definition));
        let length = |line: &str| line.split("max depth ").nth(1)?.split(' ').next()?.parse().ok();
        assert_eq!(costs(&ours), peer.output.lines().filter_map(length).collect::<Vec<u64>>());
        compare(work, &ours, "twsearch", &peer);
        costs(&ours)
    }

    fn cube(&self, checkout: &Path) {
        for set in ["3x3x3-12", "3x3x3-13", "3x3x3-14"] {
            let [definition, scrambles] = ["3x3x3.tws".to_owned(), format!("{set}.txt")]
                .map(|file| self.data.join("permutation").join(file));
            let lengths = self.race(set, checkout, &definition, &scrambles);
            assert_eq!(lengths, numbers(&self.read(&format!("permutation/{set}.optimal"))));
        }
    }

    fn definitions(&self, checkout: &Path) {
        for (name, length) in DEFINITIONS {
            let definition = &checkout.join(format!("samples/{name}.tws"));
            let mut generate = defined("generate", definition);
            generate.args(["--count", "10", "--set", &format!("puzzle.length={length}")]);
            self.race(name, checkout, definition, &self.file(&Run::of(&mut generate).output));
        }
    }

    /// Counts the sample definitions that load, and compares their first layers.
    fn samples(&self, checkout: &Path) {
        let folders = ["main", "symm"].map(|it| fs::read_dir(checkout.join("samples").join(it)));
        let files = folders.into_iter().flatten().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> = files.filter(|it| it.extension() == Some("tws".as_ref())).collect();
        files.sort();
        let (mut loaded, mut agreed) = (0, 0);
        for file in &files {
            let mut explore = defined("explore", file);
            let ours = explore.args(["--node-limit", "400"]).output().expect("the binary");
            if ours.status.code() == Some(2) {
                print!("  {}", String::from_utf8_lossy(&ours.stderr));
                continue;
            }
            let text = String::from_utf8_lossy(&ours.stdout);
            let ours: Vec<_> = text.lines().filter_map(|line| line.split(' ').nth(1)).collect();
            let mut peer = twsearch(checkout);
            peer.args(["-g", "-F", "--nosymmetry", "-M", "2048"]).arg(file).stdout(Stdio::piped());
            let mut peer = peer.spawn().expect("twsearch");
            let lines = BufReader::new(peer.stdout.take().expect("piped")).lines();
            let layers = lines.map_while(Result::ok).filter(|line| line.starts_with("Dist "));
            let count = |line: String| line.split(' ').nth(3).unwrap_or_default().to_owned();
            let theirs: Vec<_> = layers.map(count).take(ours.len()).collect();
            _ = (peer.kill(), peer.wait());
            loaded += 1;
            match ours.len() > 2 && ours == theirs {
                true => agreed += 1,
                false => println!("  {}: {ours:?}; twsearch: {theirs:?}", file.display()),
            }
        }
        println!("samples: {loaded} of {} load, and {agreed} have the same layers", files.len());
    }

    fn threads(&self) {
        let cube = || statewalk(&["solve", "cube-optimal"]);
        for scramble in self.read("permutation/3x3x3-14.txt").lines().take(3) {
            let round =
                |_| ["2", "1"].map(|threads| self.cold(cube(), &self.file(scramble), threads));
            let [two, one] = fastest((0..3).map(round));
            assert_eq!(two.records()[0]["moves"], one.records()[0]["moves"]);
            compare("a scramble of 14, two threads", &two, "one thread", &one);
        }
        let easy = self.cold(cube(), &self.file("R U2 F' L D"), "1");
        println!("a scramble of 5: {:.3} s", easy.seconds);
    }

    fn hanoi(&self) {
        let solve =
            statewalk(&["solve", "hanoi", "--set", "engine.kind=a-star", "--memory-limit", "2GiB"]);
        let run = self.cold(solve, &self.file(&"A".repeat(16)), "1");
        assert_eq!(costs(&run), [161]);
        println!("hanoi, 16 discs: {:.1} s, {:.0} MiB", run.seconds, run.peak_mib());
    }

    fn abstraction(&self) {
        let derived = ["--set", "heuristic.kind=abstraction", "--set", "heuristic.memory=23MB"];
        let [derived, by_hand] = [&derived[..], &[]].map(|keys| {
            let mut solve = statewalk(&["solve", "tiles-optimal", "--set", "heuristic.grow=false"]);
            solve.args(keys);
            let run = self.cold(solve, &self.data.join("tiles/korf100.txt"), "1");
            assert_eq!(costs(&run), numbers(&self.read("tiles/korf100.optimal")));
            run
        });
        compare("abstraction, korf100", &derived, "6-6-3", &by_hand);
        let nodes = |run: &Run| run.total("generated") / 100;
        println!("  {} nodes a board against {}", nodes(&derived), nodes(&by_hand));
    }

    fn bidirectional(&self) {
        let all = self.read("tiles/korf100.txt");
        let board = |number: usize| all.lines().nth(number - 1).expect("the board");
        let boards = self.file(&[12, 79, 55, 42, 73, 94, 85, 48, 31, 19].map(board).join("\n"));
        let solve = |engine| {
            let mut solve = statewalk(&["solve", "tiles-manhattan", "--json", "--threads", "1"]);
            solve.arg(&boards).args(["--set", engine]);
            solve
        };
        let [both, one] =
            fastest_of(5, ["engine.kind=bidirectional", "engine.kind=a-star"].map(solve));
        assert_eq!(costs(&both), costs(&one));
        compare("bidirectional, ten boards", &both, "a-star", &one);
        println!("  {} expanded against {}", both.total("expanded"), one.total("expanded"));
    }
}
