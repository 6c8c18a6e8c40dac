//! Sliding tiles and Lights Out beside a hand-written solver and the pathfinding crate.
//! docs/benchmarks.md gives the method.
//!
//! Cases: `ida-star`, `threads`, `a-star`, `outside`, `explore`, `korf100`; and, only when named,
//! `pathfinding-ida-star`, `beam` and `24-puzzle`.

mod peer;
#[path = "../support/mod.rs"]
mod support;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use support::{
    Run, baseline, compare, costs, fastest_of, is_wanted, numbers, path_from, statewalk,
};

/// Makes this program a peer, so that a whole process can be measured.
const AS_PEER: &str = "--as-pathfinding";

type Case = fn(&Bench);

struct Bench {
    data: PathBuf,
    scratch: tempfile::TempDir,
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [AS_PEER, "bfs_reach"] => return peer::count_lights_out(),
        [AS_PEER, search, file] => return peer::solve_tiles(Path::new(file), *search == "astar"),
        _ => {}
    }
    if is_wanted("explore") {
        explore();
    }
    let Some(data) = path_from("STATEWALK_DATA", "sliding tiles") else { return };
    let bench = Bench { data: data.join("tiles"), scratch: tempfile::tempdir().expect("a folder") };
    let is_named = |case: &str| arguments.iter().any(|named| named == case);
    let cases: [(bool, Case); 8] = [
        (is_wanted("ida-star"), Bench::ida_star),
        (is_wanted("threads"), Bench::threads),
        (is_wanted("a-star"), |bench| bench.against_pathfinding("a-star", "astar")),
        (is_wanted("outside"), Bench::outside),
        (is_wanted("korf100"), Bench::korf100),
        (is_named("pathfinding-ida-star"), |bench| {
            bench.against_pathfinding("ida-star", "idastar")
        }),
        (is_named("beam"), Bench::beam),
        (is_named("24-puzzle"), Bench::twenty_four),
    ];
    cases.into_iter().filter(|(wanted, _)| *wanted).for_each(|(_, case)| case(&bench));
}

fn pathfinding(search: &str) -> Command {
    let mut command = Command::new(env::current_exe().expect("this program's path"));
    command.args([AS_PEER, search]);
    command
}

/// Compiles the hand-written IDA*, and gives the program's path.
fn compile_ida15() -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ida15");
    Run::of(Command::new("cc").arg("-O3").arg(baseline("ida15.c")).arg("-o").arg(&program));
    program
}

fn explore() {
    let ours = Run::of(&mut statewalk(&["explore", "lights-out", "--threads", "1"]));
    let peer = Run::of(&mut pathfinding("bfs_reach"));
    let counts = ours.output.split_whitespace().skip(1).step_by(2);
    let states: u64 = counts.map(|count| count.parse::<u64>().expect("a count")).sum();
    assert_eq!(numbers(&peer.output), [states]);
    compare("explore, 5×5 Lights Out", &ours, "bfs_reach", &peer);
    let each = |run: &Run| run.peak_bytes as f64 / states as f64;
    println!("  {:.1} bytes a state against {:.1}", each(&ours), each(&peer));
}

impl Bench {
    /// Databases are cached in the scratch folder, so the first run that needs one builds it.
    fn solve(&self, config: &str, boards: &Path, threads: &str) -> Command {
        let mut command = statewalk(&["solve", config, "--json", "--threads", threads]);
        command.arg(boards).env("STATEWALK_CACHE", self.scratch.path());
        command
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.data.join(file)).expect(file)
    }

    /// A file with board `number` of `set`, counted from 1, and that board's optimum.
    fn one_board(&self, set: &str, number: usize) -> (PathBuf, u64) {
        let path = self.scratch.path().join("board.txt");
        let boards = self.read(&format!("{set}.txt"));
        fs::write(&path, boards.lines().nth(number - 1).expect("the board")).expect("room for it");
        (path, numbers(&self.read(&format!("{set}.optimal")))[number - 1])
    }

    fn ida_star(&self) {
        let boards = self.data.join("korf-easy45.txt");
        let mut peer = Command::new("sh");
        peer.args(["-c", r#"exec "$0" < "$1""#]).arg(compile_ida15()).arg(&boards);
        let [ours, peer] = fastest_of(3, [self.solve("tiles-manhattan", &boards, "1"), peer]);
        assert_eq!(costs(&ours), numbers(&peer.output));
        compare("ida-star, korf-easy45", &ours, "hand-written C", &peer);
        println!("  {} nodes generated", ours.total("generated"));
    }

    fn threads(&self) {
        let (board, optimum) = self.one_board("korf100", 3);
        let solve = |threads| self.solve("tiles-manhattan", &board, threads);
        let [two, one] = fastest_of(3, [solve("2"), solve("1")]);
        assert_eq!(
            (costs(&two), &two.records()[0]["moves"]),
            (vec![optimum], &one.records()[0]["moves"])
        );
        compare("ida-star, Korf's 3, two threads", &two, "one thread", &one);
    }

    fn against_pathfinding(&self, engine: &str, search: &str) {
        let boards = self.data.join("korf-easy45.txt");
        let mut solve = self.solve("tiles-manhattan", &boards, "1");
        let ours = Run::of(solve.arg("--set").arg(format!("engine.kind={engine}")));
        let peer = Run::of(pathfinding(search).arg(&boards));
        assert_eq!(costs(&ours), numbers(&peer.output));
        compare(&format!("{engine}, korf-easy45"), &ours, search, &peer);
    }

    fn outside(&self) {
        let Some(program) = path_from("OUTSIDE", "the A* of runner/tests/outside") else { return };
        let [own, built_in] = fastest_of(
            3,
            ["own-a-star", "a-star"].map(|engine| {
                let mut solve = Command::new(&program);
                solve.args(["solve", "tiles-manhattan", "--json", "--threads", "1", "--set"]);
                solve.arg(format!("engine.kind={engine}")).arg(self.data.join("korf-easy45.txt"));
                solve
            }),
        );
        assert_eq!(costs(&own), costs(&built_in));
        compare("own-a-star, korf-easy45", &own, "a-star", &built_in);
    }

    fn korf100(&self) {
        let partitions = [
            ("6-6-3", None),
            ("7-7-1", Some("heuristic.partition=[[1,2,3,4,5,6,7],[8,9,10,12,13,14,15]]")),
        ];
        for (name, setting) in partitions {
            let mut solve = self.solve("tiles-optimal", &self.data.join("korf100.txt"), "1");
            solve.args(["--set", "heuristic.grow=false"]);
            solve.args(setting.into_iter().flat_map(|setting| ["--set", setting]));
            let (first, run) = (Run::of(&mut solve), Run::of(&mut solve));
            assert_eq!(costs(&run), numbers(&self.read("korf100.optimal")));
            println!(
                "korf100, {name}: {} nodes a board, {:.1} s ({:.1} s with the build), {:.0} MiB",
                run.total("generated") / 100,
                run.seconds,
                first.seconds,
                run.peak_mib()
            );
        }
    }

    fn beam(&self) {
        let run = Run::of(&mut self.solve("tiles-beam", &self.data.join("korf-felner50.txt"), "1"));
        let (total, optimal) = (run.total("cost"), numbers(&self.read("korf-felner50.optimal")));
        let excess = 100.0 * (total as f64 / optimal.iter().sum::<u64>() as f64 - 1.0);
        let seconds = |record: &serde_json::Value| record["seconds"].as_f64().expect("a time");
        let slowest = run.records().iter().map(seconds).fold(0.0, f64::max);
        println!("tiles-beam, korf-felner50: {total} moves, {excess:.1}% above the optimum");
        println!("  {:.1} s in all, {slowest:.2} s for the slowest board", run.seconds);
    }

    fn twenty_four(&self) {
        for number in [38, 40, 25] {
            let (board, optimum) = self.one_board("korf-felner50", number);
            let run = Run::of(&mut self.solve("tiles-24", &board, "1"));
            let record = &run.records()[0];
            assert_eq!((costs(&run), &record["status"]), (vec![optimum], &"optimal".into()));
            println!(
                "24-puzzle {number}: {optimum} moves, {} nodes, {:.1} CPU seconds, {:.0} MiB",
                record["generated"],
                run.cpu_seconds,
                run.peak_mib()
            );
        }
    }
}
