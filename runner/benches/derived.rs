//! What is derived from a puzzle's rules, beside hand-made heuristics. docs/benchmarks.md gives the method.
//!
//! Cases: `hanoi`, `abstraction`, `bidirectional`.

mod support;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use support::{Run, compare, costs, fastest_of, is_wanted, numbers, path_from, statewalk};

struct Bench {
    data: PathBuf,
    scratch: tempfile::TempDir,
}

fn main() {
    let Some(data) = path_from("STATEWALK_DATA", "derived heuristics") else { return };
    let bench = Bench { data, scratch: tempfile::tempdir().expect("a folder") };
    let cases: [(_, fn(&Bench)); 3] = [
        ("hanoi", Bench::hanoi),
        ("abstraction", Bench::abstraction),
        ("bidirectional", Bench::bidirectional),
    ];
    cases.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, case)| case(&bench));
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
    fn cold(&self, mut solve: Command, input: &Path) -> Run {
        let cache = tempfile::tempdir_in(&self.scratch).expect("a folder");
        solve.args(["--json", "--threads", "1"]).arg(input);
        let run = Run::of(solve.env("STATEWALK_CACHE", cache.path()));
        assert!(run.records().iter().all(|record| record["status"] == "optimal"));
        run
    }

    fn hanoi(&self) {
        let solve =
            statewalk(&["solve", "hanoi", "--set", "engine.kind=a-star", "--memory-limit", "2GiB"]);
        let run = self.cold(solve, &self.file(&"A".repeat(16)));
        assert_eq!(costs(&run), [161]);
        println!("hanoi, 16 discs: {:.1} s, {:.0} MiB", run.seconds, run.peak_mib());
    }

    fn abstraction(&self) {
        let derived = ["--set", "heuristic.kind=abstraction", "--set", "heuristic.memory=23MB"];
        let [derived, by_hand] = [&derived[..], &[]].map(|keys| {
            let mut solve = statewalk(&["solve", "tiles-optimal", "--set", "heuristic.grow=false"]);
            solve.args(keys);
            let run = self.cold(solve, &self.data.join("tiles/korf100.txt"));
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
