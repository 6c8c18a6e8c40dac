//! The experiment file, and the plan that it makes.

use std::{fs, path::Path};

use serde_json::json;

use super::{BEAMS, essence, export, run_into, stored_lines, with_boards};
use crate::support::Folder;

#[test]
fn each_result_is_that_of_solve() {
    let experiment = r#"inputs = ["*.txt"]
        seeds = [3, 4]
        limits = { nodes = 2000 }
        [[run]]
        name = "look"
        config = "floodit-judge"
        set = { limits.cost = "none" }
        sweep = { engine.depth = [1, 2], heuristic = [{ kind = "border" }] }"#;
    let folder = with_boards(5, experiment);
    run_into(&folder, "out");
    let records = export(&folder, "out");
    assert_eq!(records.len(), 20);
    for (depth, seed) in [(1, 3), (1, 4), (2, 3), (2, 4)] {
        let flags = format!("--seed {seed} --set engine.depth={depth} --set heuristic.kind=border");
        let command = "solve floodit-judge boards.txt --json --max-cost none --node-limit 2000";
        let mut solved = folder.run(&format!("{command} --threads 1 {flags}"), "").records();
        let params = json!({ "engine.depth": depth, "heuristic": { "kind": "border" } });
        for record in &mut solved {
            (record["run"], record["seed"]) = (json!("look"), json!(seed));
            record["params"] = params.clone();
        }
        let mut own = records.clone();
        own.retain(|record| record["params"] == params && record["seed"] == seed);
        assert_eq!(essence(&own), essence(&solved));
    }
    let first = &records[0];
    assert_eq!(first["config"]["engine"]["max_moves"], 10_000);
    assert_eq!(first["version"], env!("CARGO_PKG_VERSION"));
    assert!(first["peak_bytes"].as_u64() > Some(1 << 20), "{first}");
    assert!(first["wall_seconds"].as_f64() >= first["seconds"].as_f64(), "{first}");
}

#[test]
fn each_mistake_is_named_before_any_work() {
    let run = "[[run]]\nname = \"x\"\nconfig";
    let mistakes: [(&str, &[&str]); 13] = [
        ("sweap = {}", &["e.toml:7", "did you mean `sweep`"]),
        ("set = { \"engine.widht\" = 3 }", &["e.toml:7", "did you mean `width`"]),
        ("set = { engine.width = 3 }", &["e.toml:6", "also set at e.toml:7"]),
        ("threads = 0", &["e.toml:7", "at least 1"]),
        ("[limits]\ntime = \"soon\"", &["e.toml:8", "`soon`"]),
        ("[limits]\nmemory = \"1KiB\"", &["e.toml:5", "leaves no room"]),
        ("[slurm]\ntime = \"soon\"", &["e.toml:8", "02:00:00"]),
        ("[slurm]\noptions = [\"--array=1\"]", &["e.toml:8", "slurm.tasks"]),
        ("[[run]]\nname = \"beam\"\nconfig = \"floodit\"", &["e.toml:8", "two runs"]),
        ("[[run]]\nname = \"x\"", &["e.toml:7", "needs a `config`"]),
        (&format!("{run} = \"flodit\""), &["e.toml:9", "did you mean `floodit`"]),
        (
            &format!("{run} = \"floodit\"\nsweep.engine.width = [1, 0]"),
            &["e.toml:10", "at least 1"],
        ),
        (&format!("{run} = \"floodit\"\nsweep.engine.width = 1"), &["e.toml:10", "a list"]),
    ];
    let mut folder = with_boards(2, BEAMS);
    let refuse = |experiment: String, parts: &[&str]| {
        fs::write(folder.path().join("e.toml"), experiment).unwrap();
        folder.run("experiment run e.toml --out out", "").is_refused(parts);
        assert!(!folder.path().join("out").exists());
    };
    mistakes.into_iter().for_each(|(mistake, parts)| refuse(format!("{BEAMS}{mistake}\n"), parts));
    refuse(BEAMS.replace("boards.txt", "*.dat"), &["e.toml:1", "no file matches"]);
    refuse(BEAMS.replace("[1, 8]", "[8, 8]"), &["e.toml:6", "twice"]);
    let tables = "[1, 8], engine = [{ kind = \"beam\", width = 2 }]";
    refuse(BEAMS.replace("[1, 8]", tables), &["e.toml:6", "`engine.width` is swept, and also"]);
    refuse(BEAMS.replace("[[run]]", "[run]"), &["e.toml:3", "two brackets"]);
    refuse(format!("seeds = [1, 1]\n{BEAMS}"), &["e.toml:1", "twice"]);
    folder = folder.with("e.toml", BEAMS).with("boards.txt", "123\n12\n");
    folder.run("experiment run e.toml --out out", "").is_refused(&["boards.txt:"]);
    folder.run("experiment status out", "").is_refused(&["no experiment"]);
}

#[test]
fn a_heuristic_that_does_not_fit_is_refused_before_any_work() {
    let experiment =
        "inputs = [\"t.txt\"]\n[[run]]\nconfig = \"tiles\"\nset.heuristic.partition = [[1, 12]]";
    let folder = Folder::new().with("e.toml", experiment).with("t.txt", "1 0 2 3 4 5 6 7 8\n");
    folder
        .run("experiment run e.toml --out out --dry-run", "")
        .is_refused(&["e.toml:3", "not fit"]);
}

#[test]
fn a_billion_runs_are_refused() {
    let values = format!("{:?}", Vec::from_iter(1..=1000));
    let wide = BEAMS
        .replace("[1, 8]", &format!("{values}, limits.nodes = {values}, limits.cost = {values}"));
    let long = format!("seeds = {values}\n{}", BEAMS.replace("[1, 8]", &values));
    for (experiment, limit) in [(wide, "10000 configs"), (long, "10000000 runs")] {
        with_boards(1000, &experiment)
            .run("experiment run e.toml --out out", "")
            .is_refused(&[limit]);
    }
}

#[test]
fn a_dry_run_prints_the_plan_and_writes_nothing() {
    let folder = with_boards(3, BEAMS);
    let plan = folder.run("experiment run e.toml --out out --dry-run --time-limit 10s", "").ok();
    assert!(plan.contains("config beam width=8: 3 to do"), "{plan}");
    assert!(plan.ends_with("= 6 runs, 6 to do, whose time limits add up to 1m\n"), "{plan}");
    assert!(!folder.path().join("out").exists());
}

#[test]
fn paths_start_at_the_file_and_the_working_folder_does_not_matter() {
    let folder = Folder::new();
    let home = folder.path().join("[a]");
    fs::create_dir_all(home.join("in")).unwrap();
    let experiment =
        "\u{feff}inputs = [\"in/*\", \"in/b.txt\"]\r\n[[run]]\r\nconfig = \"c.toml\"\r\n";
    let config = folder.run("config inverso", "").ok();
    let twins = "bbwbwbwbw\nbbwbwbwbw\n";
    let files = [
        ("e.toml", experiment),
        ("c.toml", &config),
        ("in/b.txt", twins),
        ("in/b.optimal", "4\r\n?\r\n"),
    ];
    files.into_iter().for_each(|(name, text)| fs::write(home.join(name), text).unwrap());
    folder.run("experiment run [a]/e.toml --out out", "").ok();
    let mut again = folder.command("experiment run e.toml --out ../out");
    assert!(again.current_dir(&home).output().unwrap().status.success());
    assert_eq!(stored_lines(&folder.path().join("out")), 2);
    let records = export(&folder, "out");
    assert_eq!(Path::new(records[1]["instance"].as_str().unwrap()), Path::new("in/b.txt#2"));
    assert_eq!(
        [&records[0]["known_optimum"], &records[1]["known_optimum"]],
        [&json!(4), &json!(null)]
    );
}

#[test]
fn known_optima_are_checked() {
    let experiment =
        "inputs = [{ path = \"b.txt\", optimal = \"o.txt\" }]\n[[run]]\nconfig = \"inverso\"";
    let run = |optima| {
        let folder = Folder::new().with("e.toml", experiment).with("b.txt", "bbwbwbwbw\n");
        folder.with("o.txt", optima).run("experiment run e.toml --out out", "")
    };
    run("optimum\n4\n").ok();
    for (optimum, finding) in [
        ("3", "the known optimum is 3, but inverso (seed 0) proved 4 optimal"),
        ("5", "inverso (seed 0) proved 4 optimal, but the known optimum is 5"),
    ] {
        let ran = run(optimum);
        assert!(ran.code == 1 && ran.err.contains(finding), "{ran:?}");
    }
    run("4\n4\n").is_refused(&["o.txt", "2 costs", "1 instance"]);
    run("\n4.5\n").is_refused(&["o.txt:2", "`4.5`"]);
}

#[test]
fn every_shipped_config_is_read_back_by_a_worker() {
    let listed = Folder::new().run("list --json", "").records();
    for entry in listed.iter().filter(|entry| entry["section"] == "configs") {
        let name = entry["name"].as_str().unwrap();
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../configs/samples");
        let samples = fs::read_dir(samples).unwrap().map(|entry| entry.unwrap().path());
        let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
        let sample =
            samples.filter(|path| name.starts_with(&stem(path))).max_by_key(|path| stem(path));
        let experiment = format!("inputs = [{:?}]\n[[run]]\nconfig = {name:?}", sample.unwrap());
        Folder::new()
            .with("e.toml", experiment)
            .run("experiment run e.toml --out o --dry-run", "")
            .ok();
    }
}

#[test]
fn the_shipped_experiments_run_without_a_finding() {
    for name in ["floodit", "tiles"] {
        let file = format!("{}/../configs/experiments/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let folder = Folder::new();
        let ran = folder.command("experiment run --out out").arg(file).output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        assert!(export(&folder, "out").iter().all(|record| record["cost"].is_u64()));
    }
}

/// In full they take minutes.
#[test]
fn the_shipped_comparisons_run_without_a_finding() {
    for name in ["anytime", "heavy-tiles", "pancakes"] {
        let file = format!("{}/../configs/experiments/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let folder = Folder::new();
        let ran = folder
            .command("experiment run --out out --node-limit 3000")
            .arg(file)
            .output()
            .unwrap();
        assert!(ran.status.success(), "{ran:?}");
        assert!(export(&folder, "out").iter().any(|record| record["cost"].is_u64()));
    }
}

#[test]
fn a_swept_table_keeps_the_other_keys() {
    let tables = "[1, 8], engine = [{ kind = \"anytime-beam\" }], limits = [{ nodes = 50 }]";
    let folder =
        with_boards(1, &format!("{}[limits]\ntime = \"9s\"", BEAMS.replace("[1, 8]", tables)));
    run_into(&folder, "out");
    let records = export(&folder, "out");
    assert_eq!(records.len(), 2);
    for (record, width) in records.iter().zip([1, 8]) {
        let config = &record["config"];
        assert_eq!(
            [&config["engine"]["kind"], &config["engine"]["width"]],
            [&json!("anytime-beam"), &json!(width)]
        );
        assert_eq!(config["limits"], json!({ "time": "9s", "nodes": 50 }));
    }
}

#[test]
fn a_pattern_does_not_match_the_stored_copies() {
    let folder = with_boards(2, &BEAMS.replace("boards.txt", "**/*.txt"));
    run_into(&folder, "out");
    assert!(run_into(&folder, "out").contains("4 runs, 0 to do"));
}

#[test]
fn known_optima_hold_for_the_first_rules_only() {
    let known = |input: &str, toggles: &str| {
        let experiment = format!(
            "inputs = [{input}]\n[[run]]\nconfig = \"lights-out\"\nsweep.puzzle.toggle = {toggles}"
        );
        let folder = Folder::new()
            .with("e.toml", experiment)
            .with("b.txt", "110\n100\n000")
            .with("b.optimal", "1");
        run_into(&folder, "out");
        json!(export(&folder, "out").iter().map(|it| &it["known_optimum"]).collect::<Vec<_>>())
    };
    assert_eq!(known("'b.txt'", "['cross', 'king']"), json!([1, null]));
    assert_eq!(known("{ path = 'b.txt', optimal = 'none' }", "['king']"), json!([null]));
}

#[test]
fn a_known_value_is_only_as_exact_as_it_was_written() {
    // A shortest path takes 1,000 steps to the right and 10 diagonal ones: 1014.1421.
    let row = format!("{}\n", ".".repeat(1011));
    let map = format!("type octile\nheight 11\nwidth 1011\nmap\n{}", row.repeat(11));
    let is_contradicted = |stated: &str, listed: &str| {
        let folder = Folder::new()
            .with("e.toml", "inputs = ['q.txt']\n[[run]]\nconfig = 'grid'")
            .with("q.txt", format!("{map}0 - 1011 11 0 0 1010 10 {stated}"))
            .with("q.optimal", listed);
        let ran = folder.run("experiment run e.toml --out out", "");
        assert_eq!(ran.code, i32::from(ran.err.contains("contradiction")), "{ran:?}");
        ran.code == 1
    };
    for right in ["1014", "1014.1", "1014.14", "1.01e3"] {
        assert!(!is_contradicted(right, "?") && !is_contradicted("1014.14214", right), "{right}");
    }
    for wrong in ["1015", "1014.2", "1014.13", "1.0142e3"] {
        assert!(is_contradicted(wrong, "?") && is_contradicted("1014", wrong), "{wrong}");
    }
}
