//! Grid maps, tiles with costs and pancakes. docs/benchmarks.md gives the method.
//!
//! Cases: `maze`, `short`, `bts`, `pancake`.

mod jump_points;
mod peer;
#[path = "../support/mod.rs"]
mod support;

use std::{env, fs, path::Path, process::Command};

use support::{Run, compare, fastest_of, is_wanted, path_from, statewalk};

type Peer = fn(&str, &str) -> Vec<f64>;
/// Each flag makes this program a peer, so that a whole process can be measured.
const PEERS: [(&str, Peer); 2] =
    [("--as-pathfinding", peer::lengths), ("--as-grid-pathfinding", jump_points::lengths)];

fn main() {
    if let [_, flag, map] = &Vec::from_iter(env::args())[..]
        && let Some((_, lengths)) = PEERS.iter().find(|peer| peer.0 == flag)
    {
        let [map, scenario] =
            [map.clone(), format!("{map}.scen")].map(|it| fs::read_to_string(it).expect("a file"));
        return lengths(&map, &scenario).iter().for_each(|length| println!("{length}"));
    }
    let scratch = tempfile::tempdir().expect("a folder");
    if is_wanted("short") {
        short(scratch.path());
    }
    if is_wanted("pancake") {
        pancake(scratch.path());
    }
    let Some(data) = path_from("STATEWALK_DATA", "maps and tiles") else { return };
    let cases: [(_, fn(&Path)); 2] = [("maze", maze), ("bts", bts)];
    cases.into_iter().filter(|it| is_wanted(it.0)).for_each(|(_, case)| case(&data));
}

fn solve(config: &str, input: &Path) -> Command {
    let mut command = statewalk(&["solve", config, "--json", "--threads", "1"]);
    command.arg(input);
    command
}

fn maze(data: &Path) {
    let [plain, jumping] = PEERS.map(|(flag, _)| {
        let mut peer = Command::new(env::current_exe().expect("this program's path"));
        peer.arg(flag).arg(data.join("grid/maze512-32-9.map"));
        peer
    });
    let own = solve("grid", &data.join("grid/maze512-32-9.map.scen"));
    let [ours, plain, jumping] = fastest_of(3, [own, plain, jumping]);
    let values =
        Vec::from_iter(ours.records().iter().map(|it| it["value"].as_f64().expect("a path")));
    let lengths = |run: &Run| -> Vec<f64> {
        run.output.lines().map(|it| it.parse().expect("a length")).collect()
    };
    let plain_lengths = lengths(&plain);
    assert_eq!(values.len(), plain_lengths.len());
    // The peer's whole costs round the diagonal.
    assert!(values.iter().zip(plain_lengths).all(|(own, peer)| (own - peer).abs() < 1e-6));
    let [own, cut] = [values, lengths(&jumping)].map(|all| all.iter().sum::<f64>());
    assert!((0.95 * own..1.01 * own).contains(&cut), "{own} against {cut}");
    compare("a-star, maze512-32-9", &ours, "astar", &plain);
    compare("the same", &ours, "grid_pathfinding", &jumping);
}

/// The same queries of eight steps, on empty maps of two sizes.
fn short(scratch: &Path) {
    for side in [32, 4096] {
        let rows = format!("{}\n", ".".repeat(side)).repeat(side);
        let queries = format!("0 - {side} {side} 1 2 9 7 ?\n").repeat(10_000);
        let input = scratch.join("short.txt");
        fs::write(&input, format!("height {side}\nwidth {side}\nmap\n{rows}{queries}"))
            .expect("room for it");
        let run = Run::of(&mut solve("grid", &input));
        let seconds: f64 = run.records().iter().filter_map(|it| it["seconds"].as_f64()).sum();
        println!("a short query on {side}×{side}: {:.1} µs", seconds * 1e6 / 10_000.0);
    }
}

fn bts(data: &Path) {
    let run = |board: &str, engine: &str, cost: &str| {
        let mut command = solve("tiles-manhattan", &data.join("tiles/korf100.txt"));
        command.args(["--instance", board, "--set", &format!("engine.kind={engine}"), "--set"]);
        Run::of(command.arg(format!("puzzle.cost={cost}"))).records().remove(0)
    };
    for (board, cost) in [
        ("12", "near-unit"),
        ("79", "near-unit"),
        ("55", "near-unit"),
        ("12", "square"),
        ("79", "square"),
    ] {
        let (ours, unit) = (run(board, "bts", cost), run(board, "ida-star", "unit"));
        let [expanded, at_unit] =
            [&ours, &unit].map(|it| it["expanded"].as_f64().expect("a count"));
        let worth = ours.get("value").unwrap_or(&ours["cost"]);
        println!(
            "Korf {board}, {cost}: {} {worth}, {expanded} expanded in {:.2} s, {:.1} times ida-star's {at_unit} at unit cost",
            ours["status"],
            ours["seconds"].as_f64().expect("a time"),
            expanded / at_unit,
        );
    }
}

fn pancake(scratch: &Path) {
    let stacks = Run::of(&mut statewalk(&[
        "generate",
        "pancake",
        "--count",
        "100",
        "--set",
        "puzzle.size=40",
    ]));
    let input = scratch.join("stacks.txt");
    fs::write(&input, stacks.output).expect("room for them");
    let run = Run::of(&mut solve("pancake", &input));
    let proved = run.records().iter().filter(|it| it["status"] == "optimal").count();
    println!(
        "100 stacks of 40: {proved} proved in {:.1} s, {} generated",
        run.seconds,
        run.total("generated")
    );
}
