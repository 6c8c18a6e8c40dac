//! The work of docs/benchmarks.md, beside the binary in `STATEWALK_RELEASE`, as a Markdown table.

mod support;

use std::{fs, process::Command};

use support::{Run, fastest_of, is_wanted, path_from, statewalk};

const MANY_COLOURS: &str = "generate floodit --count 6 --seed 21 --set puzzle.width=16 \
                            --set puzzle.height=16 --set puzzle.colours=12";

/// A name, the arguments, and which lines of which data file are the input.
const CASES: [(&str, &str, &str, usize, usize); 23] = [
    ("pc19", "solve floodit-optimal", "floodit/pc19.txt", 0, 1000),
    ("b14c8", "solve floodit-optimal", "floodit/b14c8.txt", 0, 100),
    ("b18c6", "solve floodit-optimal", "floodit/b18c6.txt", 0, 100),
    ("b12c12", "solve floodit-optimal", "floodit/b12c12.txt", 0, 100),
    ("b24c6", "solve floodit-optimal", "floodit/b24c6.txt", 0, 30),
    ("floodit-colours", "solve floodit-optimal", MANY_COLOURS, 0, usize::MAX),
    ("floodit-beam", "solve floodit-beam", "floodit/pc19.txt", 0, 1000),
    ("floodit-threads", "solve floodit-optimal --threads 2", "floodit/b14c8.txt", 0, 1000),
    ("ida-star", "solve tiles-manhattan", "tiles/korf-easy45.txt", 0, 45),
    ("ida-star-threads", "solve tiles-manhattan --threads 2", "tiles/korf100.txt", 2, 1),
    ("a-star", "solve tiles-manhattan --set engine.kind=a-star", "tiles/korf-easy45.txt", 0, 45),
    ("korf100", "solve tiles --set engine.kind=ida-star", "tiles/korf100.txt", 0, 100),
    ("korf100-auto", "solve tiles", "tiles/korf100.txt", 0, 100),
    ("24-puzzle", "solve tiles-24", "tiles/korf-felner50.txt", 37, 1),
    ("tiles-beam", "solve tiles-beam", "tiles/korf-felner50.txt", 0, 5),
    ("microban", "solve sokoban --set engine.kind=a-star", "sokoban/microban.xsb", 0, 1019),
    ("microban-auto", "solve sokoban", "sokoban/microban.xsb", 0, 1019),
    ("inverso", "solve inverso", "generate inverso --count 10000", 0, usize::MAX),
    ("lights-out", "solve lights-out", "generate lights-out --set puzzle.width=32", 0, usize::MAX),
    ("explore", "explore lights-out", "", 0, 0),
    ("check-floodit", "check floodit", "", 0, 0),
    ("check-inverso", "check inverso", "", 0, 0),
    ("check-sokoban", "check sokoban", "", 0, 0),
];

fn main() {
    let Some(release) = path_from("STATEWALK_RELEASE", "the release") else { return };
    let Some(data) = path_from("STATEWALK_DATA", "the release") else { return };
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let input = scratch.path().join("input.txt");
    println!("| work | release | now | time |\n|---|--:|--:|--:|");
    for (name, arguments, source, skipped, lines) in CASES {
        if !is_wanted(name) {
            continue;
        }
        let text = match source.split(' ').collect::<Vec<_>>() {
            _ if source.is_empty() => String::new(),
            words if words[0] == "generate" => Run::of(&mut statewalk(&words)).output,
            _ => fs::read_to_string(data.join(source)).expect(source),
        };
        let chosen: String = text.split_inclusive('\n').skip(skipped).take(lines).collect();
        fs::write(&input, chosen).expect("room for the input");
        let commands = [Command::new(&release), statewalk(&[])].map(|mut command| {
            command.args(arguments.split(' ')).args((lines > 0).then_some(&input));
            if !arguments.contains("--threads") {
                command.args(["--threads", "1"]);
            }
            command.env("STATEWALK_CACHE", scratch.path());
            command
        });
        let [old, new] = fastest_of(5, commands);
        // A search may find another solution of the same length than the release did.
        let lengths =
            |run: &Run| Vec::from_iter(run.output.lines().map(|it| it.split(' ').count()));
        assert!(
            name.starts_with("check") || lengths(&old) == lengths(&new),
            "{name}: other answers"
        );
        let (old, new) = (old.seconds, new.seconds);
        println!("| {name} | {old:.3} s | {new:.3} s | {:.2}× |", new / old);
    }
}
