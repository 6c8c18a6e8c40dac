//! Reading large files, beside the binary in `STATEWALK_RELEASE`, as a Markdown table.

mod support;

use std::{fs, process::Command};

use support::{Run, fastest_of, is_wanted, path_from, statewalk};

/// A config, an instance that takes no search, and how many others make its larger file.
const CASES: [(&str, &str, usize); 8] = [
    ("floodit", "000\n000\n000\n\n", 100_000),
    ("tiles", "0 1 2 3\n", 200_000),
    ("lights-out", "000\n000\n000\n\n", 200_000),
    ("inverso", "wwwwwwwww\n", 1_000_000),
    ("samegame", "000\n000\n000\n\n", 50_000),
    ("pancake", "1 2 3\n", 200_000),
    ("hanoi", "DDD\n", 500_000),
    ("graph", "", 5_000_000),
];

/// A thousand generated instances, repeated; or a graph of so many arcs whose goal is near.
fn input(config: &str, count: usize) -> String {
    if config == "graph" {
        let nodes = count / 3;
        let arc =
            |it: usize| format!("a {} {} {}\n", it % nodes + 1, it * 7919 % nodes + 1, it % 97 + 1);
        return format!("p sp {nodes} {count}\na 1 {nodes} 0\n")
            + &String::from_iter((1..count).map(arc));
    }
    Run::of(&mut statewalk(&["generate", config, "--count", "1000"])).output.repeat(count / 1000)
}

fn main() {
    let Some(release) = path_from("STATEWALK_RELEASE", "reading") else { return };
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let file = scratch.path().join("input.txt");
    let figures = |run: &Run| format!("{:.2} s, {:.0} MiB", run.seconds, run.peak_mib());
    println!("| input | now | for a tenth of it | the release | time |\n|---|--:|--:|--:|--:|");
    for (config, easy, count) in CASES.into_iter().filter(|(config, ..)| is_wanted(config)) {
        let [[_, tenth], [old, new]] = [count / 10, count].map(|count| {
            fs::write(&file, easy.to_owned() + &input(config, count)).expect("room for the input");
            // All of the file is read before its first instance is solved.
            fastest_of(
                3,
                [Command::new(&release), statewalk(&[])].map(|mut command| {
                    command.args(["solve", config]).arg(&file).args(["--instance", "1"]);
                    command
                }),
            )
        });
        let ratio = new.seconds / old.seconds;
        let [new, tenth, old] = [&new, &tenth, &old].map(figures);
        println!("| {config}, {count} | {new} | {tenth} | {old} | {ratio:.2}× |");
    }
}
