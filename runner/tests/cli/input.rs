//! The reading rules that all puzzles share, and the forms that people publish.

use std::{collections::HashMap, io::Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, run};

fn costs(ran: &Ran) -> Value {
    ran.records().iter().map(|record| record["cost"].clone()).collect()
}

#[derive(Deserialize)]
struct Case {
    about: String,
    config: String,
    #[serde(default)]
    set: Vec<String>,
    #[serde(default)]
    files: HashMap<String, String>,
    text: String,
    costs: Option<Vec<u64>>,
    values: Option<Vec<f64>>,
    #[serde(default)]
    may_refuse: bool,
}

#[test]
fn each_case_gets_its_costs_or_an_error_with_its_line() {
    let mut file: HashMap<String, Vec<Case>> = toml::from_str(include_str!("cases.toml")).unwrap();
    let mut failed = Vec::new();
    for case in file.remove("case").unwrap() {
        let sets: String = case.set.iter().map(|set| format!(" --set {set}")).collect();
        let folder = case.files.iter().fold(Folder::new(), |it, (name, text)| it.with(name, text));
        let ran = folder.run(&format!("solve {} --json{sets}", case.config), &case.text);
        let values = || Value::from_iter(ran.records().iter().map(|it| it["value"].clone()));
        let line = ran.err.split_once("stdin:").map(|(_, rest)| rest.starts_with(char::is_numeric));
        let is_refused = ran.code == 2 && line == Some(true);
        let holds = match (case.costs, case.values) {
            _ if case.may_refuse && is_refused => true,
            (Some(expected), _) => ran.code == 0 && costs(&ran) == json!(expected),
            (_, Some(expected)) => ran.code == 0 && values() == json!(expected),
            _ => is_refused,
        };
        failed.extend((!holds).then(|| format!("{}: {ran:?}", case.about)));
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn published_forms_give_the_answers_of_plain_ones() {
    let save = |game: &str, size: &str, board: &str| {
        let fields = [
            ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
            ("VERSION", "1"),
            ("GAME", game),
            ("PARAMS", size),
            ("CPARAMS", size),
            ("DESC", board),
            ("NSTATES", "1"),
            ("STATEPOS", "1"),
        ];
        fields.map(|(key, value)| format!("{key:8}:{}:{value}\n", value.len())).concat()
    };
    let (flood, tiles) = ("021\n120\n221", "3x3:1,2,3,4,0,6,7,5,8");
    let level = "######\n#@$ .#\n######";
    let forms = [
        ("floodit", flood, "https://example.org/flood.html#3x3:021120221,5"),
        ("floodit", flood, &save("Flood", "3x3c3m5", "021120221,5")),
        ("floodit", flood, "```\n0.000000e+00 2.0 1E+00\n1 2 0\n2 2 1\n```"),
        ("floodit", flood, "((0, 2, 1), (1, 2, 0), (2, 2, 1))"),
        ("floodit --set puzzle.start=[1,1]", flood, "3 3\n1 1\n0 2 1\n1 2 0\n2 2 1"),
        ("tiles", tiles, &save("Fifteen", "3x3", "1,2,3,4,0,6,7,5,8")),
        (
            "tiles",
            "1 4 2 3 0 5 6 7 8",
            "3 3\nstarting positions for each tile:\n4\n0\n2\n3\n1\n5\n6\n7\n8\ngoal positions:\n0\n1\n2\n3\n4\n5\n6\n7\n8",
        ),
        ("lights-out", "110\n100\n000", "1\n3 3\n1 1 0\n1 0 0\n0 0 0\n0 0"),
        ("sokoban", level, "###### Level 1\n#@$ .#  by me\n######  (easy)"),
        ("sokoban", level, "## Level 1\n######\n#@$ .#\n######\n## The end"),
        ("sokoban", level, "#######\n# 12 #\n#######\n\n6#\n#pb .#\n6#"),
        ("sokoban", "######\n#@$ .#\n#    #\n######", "6#\n#@$ .#\n#4 #\n6#"),
    ];
    for (config, plain, published) in forms {
        let expected = run(&format!("solve {config}"), plain).ok();
        let config = config.split(' ').next().unwrap();
        assert_eq!(run(&format!("solve {config}"), published).ok(), expected, "{published}");
    }
}

#[test]
fn titles_are_reported_and_two_readings_refused() {
    let titled = run("solve floodit", "My boards\n\nThe first\n12\n21\n");
    assert!(titled.err.contains("stdin:1: 2 lines were taken as titles, first `My boards`"));
    run("solve floodit", &"0123012301230123\n".repeat(3)).is_refused(&["16×3", "3 of 4×4"]);
    run("solve lights-out", &"110100000\n".repeat(9)).is_refused(&["9×9", "9 of 3×3"]);
    for square in ["1100\n".repeat(4), "012012012\n".repeat(9)] {
        assert!(!run("solve floodit", &square).err.contains("note"));
    }
}

#[test]
fn one_bad_instance_does_not_sink_the_others() {
    let slc = |rows: &str| format!("<Level><L>#####</L><L>{rows}</L><L>#####</L></Level>\n");
    let slc = format!("<All>\n{}</All>", ["#@$.#", "#@$$#", "#@$.#"].map(slc).concat());
    let level = "#####\n#@$.#\n#####\n\n";
    let collections = [
        ("floodit", "11\n12\n\n11\n1?\n\n11\n12", 5),
        ("inverso", "bbbbbbbbb\nbbbbxbbbb\nbbbbbbbbb", 2),
        ("lights-out", "11\n10\n\n11\n12\n\n11\n10", 5),
        ("tiles", "102345678\n102345677\n102345678", 2),
        ("sokoban", &format!("{level}{}{level}", level.replace('$', "x")), 6),
        ("sokoban", &format!("{level}{}\n{level}", "#\n".repeat(200)), 133),
        ("sokoban", &slc, 3),
        ("graph", "p sp 2 1\na 1 2 1\np sp 2 2\na 1 3 1\na 1 2 1\np sp 2 1\na 1 2 1", 4),
    ];
    for (config, text, line) in collections {
        let folder = Folder::new().with("in", text);
        let ran = folder.run(&format!("solve {config} in --json"), "");
        assert_eq!((ran.code, costs(&ran)), (2, json!([1, null, 1])), "{ran:?}");
        let record = &ran.records()[1];
        assert_eq!(record["status"], "unknown");
        assert!(record["error"].as_str().unwrap().starts_with(&format!("in:{line}: ")), "{record}");

        let verdicts = folder.run(&format!("verify {config} in -"), &ran.out);
        assert_eq!((verdicts.code, verdicts.out.matches("valid 1\n").count()), (2, 2));
        folder.run(&format!("solve {config} in --instance 3"), "").ok();
    }
}

#[test]
fn an_experiment_runs_the_instances_that_can_be_read() {
    let folder = Folder::new()
        .with("e.toml", "inputs = ['in']\n[[run]]\nconfig = 'inverso'")
        .with("in", "bbwbwbwbw\nbbwxwbwbw");
    let ran = folder.run("experiment run e.toml --out out", "");
    ran.names_fault(&["in:2: `x`", "1 optimal, 1 failed"]);
}

#[test]
fn instances_are_picked_by_number() {
    let folder = Folder::new().with("a", "102345678\n120345678").with("b", "312045678");
    let records = folder.run("solve tiles a b --json --instance 3 --instance 1", "").records();
    assert_eq!(records.iter().map(|it| &it["instance"]).collect::<Vec<_>>(), ["a#1", "b#1"]);
    for number in [0, 3] {
        let ran = folder.run(&format!("solve tiles a --instance {number}"), "");
        ran.is_refused(&[&format!("2 instances, so no instance {number}")]);
    }
}

#[test]
fn compressed_files_are_read_whole_or_not_at_all() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all("\u{feff}102345678\r\n".as_bytes()).unwrap();
    let whole = encoder.finish().unwrap();
    let folder =
        Folder::new().with("a.GZ", whole.repeat(2)).with("b.gz", &whole[..whole.len() - 3]);
    assert_eq!(folder.run("solve tiles a.GZ", "").ok(), "L\nL\n");
    folder.run("solve tiles b.gz", "").is_refused(&["b.gz: "]);
}

#[test]
fn each_query_is_an_instance() {
    let graph = "p sp 3 3\na 1 2 4\na 2 3 5\na 3 1 6\n";
    let solve = |queries| {
        let folder = Folder::new().with("q", queries);
        folder.run("solve graph --json --set puzzle.queries=q", graph)
    };
    let ran = solve("c three\np aux sp p2p 4\nq 1 3\nq 3 2\nq 1 9\nq 2 2\n");
    assert_eq!(costs(&ran), json!([9, 10, null, 0]));
    assert_eq!(
        ran.records()[1]["details"],
        json!({ "size": "3 nodes, 3 arcs", "start": 3, "goal": 2 })
    );
    ran.names_fault(&["3 queries on 1 graph", "q:5: the goal is 9"]);
    solve("p aux sp p2p 2\nq 1 3\n").is_refused(&["q:1", "declares 2"]);
    run("solve graph", "p aux sp p2p 1\nq 1 3\n").is_refused(&["stdin:1", "`puzzle.queries`"]);
}

#[test]
fn an_slc_collection_is_checked() {
    let level = r#"<Level Id="A &amp; B" Height="3"><L>#####</L><L>#@$.#</L><L>#####</L></Level>"#;
    let solve = |text: &str| run("solve sokoban --json", &format!("<All>\n{text}"));
    assert_eq!(solve(&format!("{level}</All>")).records()[0]["details"]["title"], "A & B");
    solve(level).is_refused(&["stdin:2", "cut short"]);
    solve(&format!("{}</All>", level.replace('3', "4"))).is_refused(&["stdin:2", "`Height` is 4"]);
}

#[test]
fn lights_may_have_other_goals() {
    let solve =
        |goal, board| run(&format!("solve lights-out --set puzzle.goal={goal}"), board).ok();
    assert_eq!([solve("on", "001\n011\n111"), solve("on", "111\n111\n111")], ["r1c1\n", "\n"]);
    assert_eq!(["001\n011\n111", "110\n100\n000"].map(|it| solve("either", it)), ["r1c1\n"; 2]);
}
