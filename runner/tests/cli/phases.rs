use serde_json::{Value, json};

use crate::support::Folder;

const TWO_PHASES: &str = include_str!("../../../configs/samples/phases.toml");

/// The twelfth of Korf's boards, which takes 45 moves.
const BOARD: &str = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15";

fn solve(keys: &str) -> Value {
    let folder = Folder::new().with("c.toml", TWO_PHASES);
    folder.run(&format!("solve c.toml --json {keys}"), BOARD).records().remove(0)
}

fn phases(record: &Value) -> Vec<&str> {
    let improvements = record["improvements"].as_array().unwrap();
    improvements.iter().map(|it| it["phase"].as_str().unwrap()).collect()
}

#[test]
fn each_solution_names_the_phase_that_found_it() {
    let record = solve("");
    assert_eq!((&record["status"], &record["cost"]), (&json!("optimal"), &json!(45)));
    assert_eq!(phases(&record), ["quick", "proof"]);
    assert!(record["setup_seconds"].is_f64());
}

#[test]
fn a_limit_keeps_what_an_earlier_phase_found() {
    let record = solve("--set phase.proof.nodes=10");
    assert_eq!((&record["status"], &record["stopped_by"]), (&json!("solved"), &json!("nodes")));
    assert_eq!(phases(&record), ["quick"]);
}

#[test]
fn overrides_reach_phases_or_replace_them() {
    assert_eq!(phases(&solve("--set phase.quick.nodes=3")), ["proof"]);
    assert_eq!(phases(&solve("--set phase.0.engine.weight=1 --set phase.0.nodes=none")), ["quick"]);
    assert_eq!(phases(&solve("--set phase.quick.engine={kind='greedy'}")), ["quick", "proof"]);
    assert_eq!(phases(&solve("--set engine.kind=greedy")), ["greedy"]);
    let listed = "--set phase=[{engine={kind='greedy'}},{engine={kind='bts'}}]";
    let record =
        Folder::new().run(&format!("solve tiles --json {listed}"), BOARD).records().remove(0);
    assert_eq!(phases(&record).first().zip(phases(&record).last()), Some((&"greedy", &"bts")));
}

#[test]
fn a_soft_time_of_zero_gives_the_first_solution_unless_a_time_limit_replaces_it() {
    let record = solve("--set limits.soft_time=0s");
    assert_eq!((phases(&record), &record["stopped_by"]), (vec!["quick"], &json!("time")));
    let folder = Folder::new().with("c.toml", format!("{TWO_PHASES}[limits]\nsoft_time = 0\n"));
    let status = |keys| {
        folder.run(&format!("solve c.toml --json {keys}"), BOARD).records()[0]["status"].clone()
    };
    assert_eq!(status(""), "solved");
    assert_eq!(status("--time-limit none"), "optimal");
    assert_eq!(status("--time-limit 1h"), "optimal");
    assert_eq!(status("--time-limit 1h --set limits.soft_time=0"), "solved");
}

#[test]
fn mistakes_in_phases_name_their_lines() {
    let cases = [
        (TWO_PHASES.replace("weight", "wieght"), ["c.toml:6", "`weight`"]),
        (TWO_PHASES.replace("nodes", "node"), ["c.toml:8", "`nodes`"]),
        (TWO_PHASES.replace("\"proof\"", "\"quick\""), ["c.toml:11", "two phases"]),
        (TWO_PHASES.replace("manhattan", "manhatan"), ["c.toml:7", "`manhattan`"]),
        (
            format!("{TWO_PHASES}[engine]\nkind = 'bfs'\n"),
            ["c.toml:13", "either [engine] or phases"],
        ),
        ("puzzle.kind = 'tiles'\n[phase]\nname = 'one'".to_owned(), ["c.toml:2", "two brackets"]),
    ];
    for (config, parts) in cases {
        Folder::new().with("c.toml", config).run("solve c.toml", BOARD).is_refused(&parts);
    }
    let folder = Folder::new().with("c.toml", TWO_PHASES);
    folder.run("solve c.toml --set phase.quik.nodes=1", BOARD).is_refused(&["`quick`"]);
}

#[test]
fn an_experiment_sweeps_the_keys_of_a_phase() {
    let experiment = r#"inputs = ["board.txt"]
[[run]]
config = "c.toml"
sweep = { "phase.quick.engine.weight" = [2, 5], "phase.proof.nodes" = [0, "none"] }
"#;
    let folder = Folder::new()
        .with("c.toml", TWO_PHASES)
        .with("board.txt", BOARD)
        .with("e.toml", experiment);
    folder.run("experiment run e.toml --out out", "").ok();
    let records = folder.run("experiment export out --json", "").records();
    let statuses = Vec::from_iter(records.iter().map(|it| it["status"].as_str().unwrap()));
    assert_eq!(statuses, ["solved", "optimal", "solved", "optimal"]);
    assert!(records[0]["cost"].as_u64() < records[2]["cost"].as_u64());
    assert_eq!(records[2]["config"]["phase"][0]["engine"]["weight"], 5);
    folder.run("experiment report out", "").ok();
}
