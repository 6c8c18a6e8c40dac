//! `report` and `export`.

use std::{collections::HashMap, fs};

use serde_json::{Value, json};

use super::{AWKWARD_NAMES, BEAMS, export, journals, run_into, with_boards};
use crate::support::Folder;

fn rows(csv: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join("out").join(name)).unwrap()
}

/// A report on widths 1 and 8, three boards and two seeds, with the twelve records changed so.
fn report_on(changes: [Value; 12]) -> Folder {
    let folder = with_boards(3, &format!("seeds = [0, 1]\n{BEAMS}"));
    run_into(&folder, "out");
    let journal = &journals(&folder.path().join("out"))[0];
    let change = |line: &str| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        let board =
            line["record"]["instance"].as_str().unwrap()["boards.txt#".len()..].parse::<usize>();
        let variant = usize::from(line["params"]["engine.width"] == 8);
        let job = variant * 6 + (board.unwrap() - 1) * 2 + usize::from(line["key"]["seed"] == 1);
        let record = line["record"].as_object_mut().unwrap();
        for change in
            [&json!({ "status": "solved", "lower_bound": 0, "improvements": [] }), &changes[job]]
        {
            record.extend(change.as_object().unwrap().clone());
        }
        format!("{line}\n")
    };
    fs::write(
        journal,
        fs::read_to_string(journal).unwrap().lines().map(change).collect::<String>(),
    )
    .unwrap();
    folder.run("experiment report out", "").ok();
    folder
}

#[test]
fn the_tables_agree_with_figures_worked_by_hand() {
    let run = |cost: u64, seconds: f64, expanded: u64| json!({ "cost": cost, "seconds": seconds, "expanded": expanded });
    let timeout = json!({ "status": "unknown", "cost": null, "stopped_by": "time" });
    #[rustfmt::skip]
    let folder = report_on([
        run(12, 1.0, 10), run(14, 4.0, 1000),  run(20, 8.0, 0), run(20, 8.0, 1),  run(5, 1.0, 1), run(5, 1.0, 1),
        run(10, 8.0, 50), run(10, 8.0, 50),    run(22, 72.0, 8), run(20, 72.0, 8),  run(4, 1.0, 1), timeout,
    ]);
    // The third board is not common, since one seed timed out on it.
    let figures = [
        ("coverage", "solved", [6.0, 5.0]),
        ("coverage", "out of time", [0.0, 1.0]),
        ("cost", "mean cost", [16.5, 15.5]),
        ("cost", "total cost", [33.0, 31.0]),
        ("cost", "mean gap %", [15.0, 2.5]),
        ("cost", "mean gap % high", [30.0, 5.0]),
        ("cost", "worst gap %", [40.0, 10.0]),
        ("cost", "n", [2.0, 2.0]),
        ("standings", "solved", [3.0, 2.0]),
        ("standings", "median time (s)", [2.0, 72.0]),
        // Without a time limit, the run without an answer counts twice the slowest, 72 s.
        ("standings", "PAR-2 (s)", [23.0 / 6.0, 305.0 / 6.0]),
        ("cost", "runs at best known", [2.0, 4.0]),
        ("effort", "time (s)", [4.0, 24.0]),
        ("effort", "expanded", [10.0, 20.0]),
    ];
    let check = |table: &str, row: usize, column: &str, expected: f64| {
        let cell = &rows(&read(&folder, &format!("report/{table}.csv")))[row][column];
        assert!(
            (cell.parse::<f64>().unwrap() - expected).abs() < 1e-9,
            "{table}, {column}: {cell}"
        );
    };
    for (table, column, values) in figures {
        (0..2).for_each(|row| check(table, row, column, values[row]));
    }
    let paired = [("both solved", 2.0), ("cheaper", 1.0), ("equal", 0.0), ("dearer", 1.0)];
    let differences =
        [("cost difference", -1.0), ("cost difference low", -3.0), ("cost difference high", 1.0)];
    let ratios = [
        ("time ratio", 6.0),
        ("time ratio low", 4.0),
        ("time ratio high", 9.0),
        ("expanded ratio", 2.0),
    ];
    for (column, value) in paired.into_iter().chain(differences).chain(ratios) {
        check("comparisons", 0, column, value);
    }
    for (measure, values) in [("expanded", [10.0, 20.0]), ("solved", [100.0, 200.0 / 3.0])] {
        check(&format!("sweep-engine-width-{measure}"), 0, "1", values[0]);
        check(&format!("sweep-engine-width-{measure}"), 0, "8", values[1]);
    }
    check("sweep-engine-width-gap", 0, "1 high", 30.0);
    check("instances-cost", 2, "best known", 4.0);
    assert!(
        read(&folder, "report/instances-cost.tex")
            .contains("boards.txt\\#3 & 4 & 5 & out of time \\\\")
    );
    assert!(read(&folder, "report/scatter-2-time.svg").contains("unsolved"));
    for file in
        ["cost.tex", "effort.tex", "quality-against-time.svg", "sweep-engine-width-time.svg"]
    {
        let text = read(&folder, &format!("report/{file}"));
        assert!(
            text.contains("n = 2") && text.contains("metic mean") | text.contains("metric mean"),
            "{text}"
        );
    }
    let page = read(&folder, "report.html");
    let answers = [
        "“beam width=1” solves the most: 3 of 3",
        "best solutions come from “beam width=8”. Its mean gap is 2.50% over n = 2 of 3",
        "It solves only 2 of 3",
        "fastest is “beam width=1”. The geometric mean of its search time is 4.00 s",
        "from faster to better: “beam width=1”, “beam width=8”",
        "may be chance",
    ];
    assert!(answers.iter().all(|it| page.contains(it)), "{page}");
}

#[test]
fn contradictions_and_failures_come_first() {
    let plain = || json!({ "cost": 9 });
    let optimal = |cost: u64| json!({ "status": "optimal", "cost": cost, "lower_bound": cost });
    let bounded = json!({ "status": "unknown", "cost": null, "lower_bound": 10 });
    let unsolvable = json!({ "status": "unsolvable", "cost": null, "lower_bound": null });
    let crashed = json!({ "status": "unknown", "cost": null, "error": "it broke" });
    #[rustfmt::skip]
    let folder = report_on([
        optimal(7), plain(),  plain(), plain(),  plain(), crashed,
        optimal(8), plain(),  bounded, plain(),  unsolvable, plain(),
    ]);
    let found = rows(&read(&folder, "report/contradictions.csv"));
    let found: Vec<&str> = found.iter().map(|row| row["contradiction"].as_str()).collect();
    assert_eq!(
        found,
        [
            "beam width=1 (seed 0) proved 7 optimal, but beam width=8 (seed 0) proved 8 optimal",
            "beam width=1 (seed 0) found a solution of cost 9, but beam width=8 (seed 0) proved a lower bound of 10",
            "beam width=1 (seed 0) found a solution of cost 9, but beam width=8 (seed 0) proved that there is no solution",
        ]
    );
    let page = read(&folder, "report.html");
    let place = |text| page.find(text).unwrap();
    assert!(
        place("proved 8 optimal") < place("it broke") && place("it broke") < place("<h2>Coverage")
    );

    let ran = folder.run("experiment run e.toml --out out --retry-failed", "");
    assert!(ran.err.contains("1 to do"), "{ran:?}");
    folder.run("experiment report out", "").ok();
    assert!(!folder.path().join("out/report/failures.csv").exists());
}

#[test]
fn names_stay_text_in_every_format() {
    let runs =
        AWKWARD_NAMES.map(|name| format!("[[run]]\nname = {name:?}\nconfig = \"floodit-beam\"\n"));
    let folder = with_boards(2, &format!("inputs = [\"boards.txt\"]\n{}", runs.concat()));
    run_into(&folder, "out");
    folder.run("experiment report out", "").ok();
    let page = read(&folder, "report.html");
    assert_eq!(page.matches("<script").count(), 2);
    assert!(page.contains("<td class=\"text\">&lt;script&gt;</td>") && !page.contains(" src="));
    let plot = read(&folder, "report/cactus.svg");
    assert!(plot.contains("&lt;script&gt;") && !plot.contains("<script"));
    let latex = read(&folder, "report/coverage.tex");
    for name in ["\\textless{}script\\textgreater{}", "=1+1", "a\\_b\\%", "\\$(x)"] {
        assert!(latex.contains(&format!("\n{name} & 2 &")), "{latex}");
    }
    let in_csv = ["<script>", "'=1+1", "a_b%", "$(x)"];
    assert!(rows(&read(&folder, "report/cost.csv")).iter().map(|row| &row["config"]).eq(in_csv));
    let exported = rows(&folder.run("experiment export out", "").ok());
    assert!(exported.iter().step_by(2).map(|row| &row["run"]).eq(in_csv));
    assert!(
        export(&folder, "out")
            .iter()
            .step_by(2)
            .map(|record| &record["run"])
            .eq(AWKWARD_NAMES.iter())
    );
}

#[test]
fn the_csv_has_every_field_of_the_json() {
    let folder = with_boards(2, BEAMS);
    run_into(&folder, "out");
    let exported = rows(&folder.run("experiment export out", "").ok());
    assert_eq!(exported.len(), 4);
    for (row, record) in exported.iter().zip(export(&folder, "out")) {
        assert_eq!(row["engine.width"], record["params"]["engine.width"].to_string());
        for (field, value) in record.as_object().unwrap() {
            match value {
                Value::Null => assert_eq!(row[field], ""),
                Value::String(text) => assert_eq!(&row[field], text),
                _ => assert_eq!(&serde_json::from_str::<Value>(&row[field]).unwrap(), value),
            }
        }
    }
}

#[test]
fn a_report_needs_no_result_and_can_be_narrowed() {
    let folder = with_boards(1, &BEAMS.replace("[1, 8]", "[1, 8, 9]"));
    folder.run("experiment run e.toml --out out --shard 5/5 --node-limit 0", "").ok();
    folder.run("experiment report out", "").ok();
    assert!(read(&folder, "report.html").contains("2 of 3 runs are missing"));
    run_into(&folder, "out");
    let mut narrowed = folder.command("experiment report out");
    assert!(
        narrowed
            .args(["--only", "beam width=8", "--baseline", "beam width=9"])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(
        rows(&read(&folder, "report/comparisons.csv"))
            .iter()
            .map(|row| &row["config"])
            .eq(["beam width=8"])
    );
    folder.run("experiment report out --baseline ray", "").is_refused(&["beam width=1"]);
}

#[test]
fn axes_and_titles_can_be_set() {
    let folder = report_on(std::array::from_fn(|job| json!({ "cost": 5, "seconds": job + 1 })));
    let report = |flags: &str| folder.run(&format!("experiment report out {flags}"), "");
    report("--title Beams --set cactus.title=<Ours> --set cactus.y.scale=linear --set cactus.y.max=500").ok();
    let plot = read(&folder, "report/cactus.svg");
    assert!(
        plot.contains("&lt;Ours&gt;") && plot.contains(">400<") && !plot.contains("log scale"),
        "{plot}"
    );
    assert!(read(&folder, "report.html").contains("<h1>Beams"));
    report("--set catcus.title=x").is_refused(&["cactus"]);
    report("--set cactus.y.max=abc").is_refused(&["an end is a number"]);
    report("--set *.y.min=0").is_refused(&["a log scale ends above 0"]);
}

#[test]
fn a_gap_that_has_no_percentage_is_not_averaged_away() {
    let costs = [0, 0, 5, 5, 5, 5, 3, 3, 5, 5, 5, 5];
    let folder = report_on(costs.map(|cost| json!({ "cost": cost })));
    let table = rows(&read(&folder, "report/cost.csv"));
    assert_eq!([0, 1].map(|row| table[row]["worst gap %"].parse().ok()), [Some(0.0), None]);
    assert!(read(&folder, "report.html").contains("misses a best cost of 0"));
}

#[test]
fn a_config_without_any_solution_leaves_the_others_their_costs() {
    let too_dear = json!({ "status": "exceeds-max-cost", "cost": null });
    let folder = report_on(std::array::from_fn(|job| {
        if job < 6 { json!({ "cost": 7 }) } else { too_dear.clone() }
    }));
    let table = rows(&read(&folder, "report/cost.csv"));
    assert_eq!([0, 1].map(|row| table[row]["total cost"].parse().ok()), [Some(21), None]);
    assert!(read(&folder, "report.html").contains("but for the configs that found none"));
}

#[test]
fn every_file_has_a_caption_with_its_n() {
    let folder = report_on(std::array::from_fn(|_| json!({ "cost": 5 })));
    let captions = rows(&read(&folder, "report/captions.csv"));
    let files = fs::read_dir(folder.path().join("out/report")).unwrap();
    // All but the captions themselves, and the hidden list of files.
    assert_eq!(files.count(), captions.len() + 2);
    let cost = captions.iter().find(|row| row["file"] == "cost.csv").unwrap();
    assert!(cost["caption"].starts_with("Arithmetic means and medians over all n = 3 instances"));
}

#[test]
fn bounds_and_rankings_have_columns_of_their_own() {
    let runs = "[[run]]\nconfig = \"floodit-beam\"\n[[run]]\nconfig = \"floodit-ida-star\"\n";
    let folder = Folder::new().with("b", "012\n120\n201\n");
    let folder = folder.with("e.toml", format!("inputs = [\"b\"]\n{runs}"));
    run_into(&folder, "out");
    folder.run("experiment report out", "").ok();
    let (effort, records) = (rows(&read(&folder, "report/effort.csv")), export(&folder, "out"));
    let estimate = |row: usize, kind: &str| effort[row][&format!("initial {kind}")].parse().ok();
    let [ranking, bound] = [0, 1].map(|row| records[row]["initial_estimate"].as_f64());
    assert!(ranking.is_some() && bound.is_some());
    assert_eq!([estimate(0, "bound"), estimate(0, "ranking")], [None, ranking]);
    assert_eq!([estimate(1, "bound"), estimate(1, "ranking")], [bound, None]);
}

#[test]
fn the_phases_account_for_all_answers_nodes_and_time() {
    let experiment = r#"inputs = ["boards"]
[[run]]
config = "c.toml"
set = { "phase.proof.heuristic.kind" = "manhattan" }
[[run]]
config = "tiles"
set = { "heuristic.kind" = "manhattan" }
"#;
    let folder = Folder::new()
        .with("c.toml", include_str!("../../../../configs/samples/phases.toml"))
        .with("boards", "1 4 2 3 0 5 6 7 8\n8 7 6 5 4 3 2 1 0\n5 4 7 3 8 2 0 6 1\n")
        .with("e.toml", experiment);
    run_into(&folder, "out");
    folder.run("experiment report out", "").ok();
    let (records, table) = (export(&folder, "out"), rows(&read(&folder, "report/phases.csv")));
    let list = |record: &Value, field: &str| record[field].as_array().unwrap().clone();
    for record in &records {
        let sum = |field: &str| -> f64 {
            list(record, "phases").iter().map(|it| it[field].as_f64().unwrap()).sum()
        };
        assert_eq!(Some(sum("expanded")), record["expanded"].as_f64());
        assert!(0.0 < sum("seconds") && Some(sum("seconds")) <= record["seconds"].as_f64());
    }
    // Without its second phase, a run expands just the nodes of the first.
    let keys = "--set phase.proof.nodes=0 --set phase.proof.heuristic.kind=manhattan";
    let alone = folder.run(&format!("solve c.toml boards --json {keys}"), "");
    for (alone, record) in alone.records().iter().zip(&records) {
        assert_eq!(record["phases"][0]["expanded"], alone["expanded"]);
    }
    assert_eq!([0, 1].map(|row| &table[row]["phase"]), ["quick", "proof"]);
    for (config, records) in ["c.toml", "tiles"].into_iter().zip(records.chunks(3)) {
        let own = Vec::from_iter(table.iter().filter(|row| row["config"] == config));
        for row in &own {
            let is_own =
                |it: &&Value| list(it, "improvements").pop().unwrap()["phase"] == row["phase"];
            assert_eq!(row["answers"], records.iter().filter(is_own).count().to_string());
        }
        for (column, total) in [("answers", 3.0), ("first solutions", 3.0), ("time %", 100.0)] {
            let sum: f64 = own.iter().map(|row| row[column].parse::<f64>().unwrap()).sum();
            assert!((sum - total).abs() < 1e-9, "{config}, {column}: {sum}");
        }
    }
}
