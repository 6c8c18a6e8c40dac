//! Reading large files, as a Markdown table.

mod support;

use std::{
    fs::File,
    io::{self, BufWriter, Write},
};

use support::{Run, fastest_of, is_wanted, statewalk};

/// A config, an instance that takes no search, and how many others make its larger file.
const CASES: [(&str, &str, usize); 9] = [
    ("floodit", "000\n000\n000\n\n", 100_000),
    ("tiles", "0 1 2 3\n", 200_000),
    ("lights-out", "000\n000\n000\n\n", 200_000),
    ("inverso", "wwwwwwwww\n", 1_000_000),
    ("samegame", "000\n000\n000\n\n", 50_000),
    ("pancake", "1 2 3\n", 200_000),
    ("hanoi", "DDD\n", 500_000),
    ("cube", "R2\n", 100_000),
    ("graph", "", 5_000_000),
];

/// A thousand generated instances, repeated; or a graph of so many arcs whose goal is near. The text
/// is never held whole, since a child's peak memory begins at its parent's.
fn write_input(file: &mut impl Write, config: &str, count: usize) -> io::Result<()> {
    if config == "graph" {
        let nodes = count / 3;
        writeln!(file, "p sp {nodes} {count}\na 1 {nodes} 0")?;
        return (1..count).try_for_each(|it| {
            writeln!(file, "a {} {} {}", it % nodes + 1, it * 7919 % nodes + 1, it % 97 + 1)
        });
    }
    let thousand = Run::of(&mut statewalk(&["generate", config, "--count", "1000"])).output;
    (0..count / 1000).try_for_each(|_| file.write_all(thousand.as_bytes()))
}

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let file = scratch.path().join("input.txt");
    let figures = |run: &Run| format!("{:.2} s, {:.0} MiB", run.seconds, run.peak_mib());
    println!("| input | time and memory | for a tenth of it |\n|---|--:|--:|");
    for (config, easy, count) in CASES.into_iter().filter(|(config, ..)| is_wanted(config)) {
        let [tenth, whole] = [count / 10, count].map(|count| {
            let mut out = BufWriter::new(File::create(&file).expect("a scratch file"));
            let written =
                out.write_all(easy.as_bytes()).and_then(|()| write_input(&mut out, config, count));
            written.and_then(|()| out.flush()).expect("room for the input");
            // All of the file is read before its first instance is solved.
            let mut solve = statewalk(&["solve", config, "--instance", "1"]);
            solve.arg(&file);
            let [run] = fastest_of(3, [solve]);
            figures(&run)
        });
        println!("| {config}, {count} | {whole} | {tenth} |");
    }
}
