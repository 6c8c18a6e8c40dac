//! Hard instances, whole state spaces and several cores. docs/benchmarks.md gives the method.
//!
//! Cases: `floodit`, `proofs`, `a-star`, `explore`, `hard-tiles`, `limits`.

mod support;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use support::{Run, compare, fastest_of, is_wanted, path_from, statewalk};

struct Bench {
    data: PathBuf,
    scratch: tempfile::TempDir,
}

fn main() {
    let Some(data) = path_from("STATEWALK_DATA", "scale") else { return };
    let bench = Bench { data, scratch: tempfile::tempdir().expect("a scratch folder") };
    let cases = [
        ("floodit", Bench::floodit as fn(&Bench)),
        ("proofs", Bench::proofs),
        ("a-star", Bench::a_star),
        ("explore", Bench::explore),
        ("hard-tiles", Bench::hard_tiles),
        ("limits", Bench::limits),
    ];
    cases.into_iter().filter(|(name, _)| is_wanted(name)).for_each(|(_, case)| case(&bench));
}

fn ours(arguments: &str) -> Command {
    statewalk(&Vec::from_iter(arguments.split(' ')))
}

impl Bench {
    fn file(&self, text: &str) -> PathBuf {
        let path = self.scratch.path().join("input.txt");
        fs::write(&path, text).expect("room for the input");
        path
    }

    /// A command that prints records, on one thread and with the scratch folder's cache.
    fn on_one_thread(&self, arguments: &str, input: &Path) -> Command {
        let mut command = ours(arguments);
        command.args(["--json", "--threads=1"]).arg(input);
        command.env("STATEWALK_CACHE", self.scratch.path().join("cache"));
        command
    }

    fn boards(&self, side: usize, colours: usize, seed: u64) -> PathBuf {
        let size = format!("--set puzzle.width={side} --set puzzle.height={side}");
        let generate = format!("generate floodit --count 6 --seed {seed} {size}");
        self.file(&Run::of(&mut ours(&format!("{generate} --set puzzle.colours={colours}"))).output)
    }

    fn floodit(&self) {
        for (side, colours, seed) in [(26, 6, 21), (16, 12, 21), (20, 10, 3)] {
            let boards = self.boards(side, colours, seed);
            let [run] = fastest_of(3, [self.on_one_thread("solve floodit-optimal", &boards)]);
            println!("{side}×{side}, {colours} colours: {:.2} s", run.seconds);
        }
    }

    fn proofs(&self) {
        for (side, colours) in [(32, 6), (36, 6), (16, 16), (20, 10), (20, 15)] {
            let boards = self.boards(side, colours, 3);
            let run = Run::of(&mut self.on_one_thread("solve floodit --time-limit 5s", &boards));
            let proved = run.records().iter().filter(|it| it["status"] == "optimal").count();
            println!("{side}×{side}, {colours} colours: {proved} of 6 proved");
        }
    }

    fn a_star(&self) {
        let boards =
            fs::read_to_string(self.data.join("tiles/korf-easy45.txt")).expect("the boards");
        let hardest = self.file(boards.lines().next().expect("a board"));
        let solve = "solve tiles-manhattan --set engine.kind=a-star";
        let on = |threads| ours(&format!("{solve} --threads {threads} {}", hardest.display()));
        let [two, one] = fastest_of(7, [on(2), on(1)]);
        assert_eq!(two.output, one.output);
        compare("A* on two threads", &two, "one", &one);
    }

    fn explore(&self) {
        let explore = |puzzle: &str, threads, states: u64| {
            let run = Run::of(&mut ours(&format!("explore {puzzle} --threads {threads}")));
            let counts = run.output.split_whitespace().skip(1).step_by(2);
            assert_eq!(counts.map(|it| it.parse::<u64>().expect("a count")).sum::<u64>(), states);
            println!(
                "{puzzle}, {threads} threads: {:.1} s, {:.0} MiB",
                run.seconds,
                run.peak_mib()
            );
            run
        };
        let tiles = "tiles --set puzzle.width=4 --set puzzle.height=3";
        let [two, one] = [2, 1].map(|threads| explore(tiles, threads, 239_500_800));
        compare("two threads", &two, "one", &one);
        let eleven = explore("pancake --set puzzle.size=11", 1, 39_916_800);
        if let Some(checkout) = path_from("TWSEARCH", "twsearch") {
            let order = |flipped| {
                let places = (1..=flipped).rev().chain(flipped + 1..=11);
                Vec::from_iter(places.map(|it: usize| it.to_string())).join(" ")
            };
            let flips: String = (2..=11)
                .map(|it| format!("Move F{}\nP\n{}\nEnd\n", char::from(b'a' + it as u8), order(it)))
                .collect();
            let rules = self
                .file(&format!("Name pancakes\nSet P 11 1\nSolved\nP\n{}\nEnd\n{flips}", order(1)));
            let mut peer = Command::new(checkout.join("build/bin/twsearch"));
            let peer = Run::of(peer.args(["-t", "1", "--nowrite", "-g"]).arg(rules));
            assert!(peer.output.contains("39916800"), "{}", peer.output);
            compare("11 pancakes", &eleven, "twsearch", &peer);
        }
        explore("pancake --set puzzle.size=12", 2, 479_001_600);
        explore("hanoi --set puzzle.discs=15", 2, 1 << 30);
    }

    fn hard_tiles(&self) {
        let cold = |command: &mut Command| {
            _ = fs::remove_dir_all(self.scratch.path().join("cache"));
            Run::of(command)
        };
        let mut korf =
            self.on_one_thread("solve tiles-optimal", &self.data.join("tiles/korf100.txt"));
        let seconds = (0..3).map(|_| cold(&mut korf).seconds).fold(f64::INFINITY, f64::min);
        println!("Korf's 100: {seconds:.2} s");
        for (board, goal) in [
            ("0 4 8 12 1 5 9 13 2 6 10 14 3 7 11 15", "blank-first"),
            ("0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1", "blank-last"),
        ] {
            let solve = format!("solve tiles-optimal --set puzzle.goal={goal}");
            let run = cold(&mut self.on_one_thread(&solve, &self.file(board)));
            let record = &run.records()[0];
            println!(
                "{board}: {} moves, {}, in {:.1} s and {:.0} MiB",
                record["cost"],
                record["status"],
                run.seconds,
                run.peak_mib()
            );
        }
    }

    fn limits(&self) {
        let cell = |place: usize| {
            format!("{}{}", place * place / 7 % 64, if place % 128 == 127 { '\n' } else { ' ' })
        };
        let mut largest = self.on_one_thread(
            "solve floodit --time-limit 0.2s",
            &self.file(&(0..128 * 128).map(cell).collect::<String>()),
        );
        let first = Run::of(&mut largest).records()[0]["improvements"][0]["seconds"].clone();
        println!("128×128, 64 colours: a first answer after {first} s");

        let square = |row: usize, column: usize| match (row, column) {
            (0 | 63, _) | (_, 0 | 63) => '#',
            (1, 1) => '@',
            (_, 8..=53) if row.is_multiple_of(3) && column % 3 == 2 => match row {
                6..=27 => '$',
                36..=57 => '.',
                _ => ' ',
            },
            _ => ' ',
        };
        let row = |row| (0..64).map(move |column| square(row, column)).chain(['\n']);
        let level = self.file(&(0..64).flat_map(row).collect::<String>());
        for engine in "a-star bfs ida-star bts beam anytime-beam branch-and-bound greedy lookahead ees ara-star rectangle novelty feature-space auto".split(' ') {
            let mut solve = self.on_one_thread(&format!("solve sokoban --time-limit 1s --set engine.kind={engine}"), &level);
            let run = Run::of_any_status(&mut solve);
            assert_eq!(run.records()[0]["stopped_by"], "time");
            println!("Sokoban with 128 boxes, `{engine}`, a limit of 1 s: {:.2} s", run.seconds);
        }
    }
}
