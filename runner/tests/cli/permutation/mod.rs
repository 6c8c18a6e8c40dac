mod algorithms;
mod competition;
mod deep;
mod forms;
mod geometry;
mod goals;
mod held;
mod large;
mod random;
mod round_trip;
mod simulator;

use crate::support::{Folder, data, run};

const POCKET: &str = "permutation --set puzzle.definition=2x2x2";

fn counts(explored: &str) -> Vec<u64> {
    explored.split_whitespace().skip(1).step_by(2).map(|count| count.parse().unwrap()).collect()
}

/// The moves of a record on one line, if it has a solution.
fn answer(record: &serde_json::Value) -> Option<String> {
    let moves = record["moves"].as_array().filter(|_| !record["cost"].is_null())?;
    Some(Vec::from_iter(moves.iter().map(|it| it.as_str().unwrap())).join(" "))
}

fn costs(folder: &Folder, solve: &str, input: &str) -> Vec<u64> {
    let ran = folder.run(&format!("{solve} --json --time-limit none"), input);
    assert!(ran.records().iter().all(|record| record["status"] == "optimal"), "{ran:?}");
    ran.records().iter().map(|record| record["cost"].as_u64().unwrap()).collect()
}

#[test]
fn the_shipped_definitions_have_the_published_layers() {
    let explore = |keys: &str| counts(&run(&format!("explore {keys}"), "").out);
    let halves = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644];
    assert_eq!(explore(POCKET), halves);
    let quarters = [
        1, 6, 27, 120, 534, 2256, 8969, 33058, 114149, 360508, 930588, 1350852, 782536, 90280, 276,
    ];
    assert_eq!(explore(&format!("{POCKET} --set puzzle.metric=quarter-turn")), quarters);
    assert_eq!(explore("cube --node-limit 4000")[..5], [1, 18, 243, 3240, 43239]);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn known_optima_are_found() {
    let scrambles = data("permutation/3x3x3-12.txt");
    let optima = data("permutation/3x3x3-12.optimal");
    let optima: Vec<u64> = optima.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(costs(&Folder::new(), "solve cube", &scrambles), optima);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_two_formats_of_a_definition_agree() {
    // The two definitions of the Pyraminx turn different layers, but the same tips.
    for (name, moves) in
        [("2x2x2", ["'U','R'"; 2]), ("pyraminx", ["'FRD','FDL','DRL'", "'u','l','r'"])]
    {
        let tws = data(&format!("permutation/{name}.tws"));
        let json = data(&format!("permutation/{name}.kpuzzle.json"));
        let folder = Folder::new().with("d.tws", tws).with("d.json", json);
        let [tws, json] = [("d.tws", moves[0]), ("d.json", moves[1])].map(|(file, moves)| {
            let keys = format!("--set puzzle.definition={file} --set puzzle.moves=[{moves}]");
            counts(&folder.run(&format!("explore permutation {keys}"), "").ok())
        });
        assert!(tws.len() > 3 && tws == json, "{name}: {tws:?} {json:?}");
    }
}

#[test]
fn every_form_of_a_position_gives_the_same_moves() {
    let forms = [
        "U",
        "\u{feff}My scrambles\r\n\r\nU2' U' # back and on\r\n",
        "(R R')3 [F, B] U",
        "ScrambleAlg one\n U2\n U'\nEnd",
        "Scramble one\nCORNERS\n2 3 4 1 5 6 7 8\nEnd",
        r#"{"CORNERS": {"pieces": [1,2,3,0,4,5,6,7], "orientation": [0,0,0,0,0,0,0,0]}}"#,
    ];
    for form in forms {
        assert_eq!(run(&format!("solve {POCKET}"), form).ok(), "U'\n", "{form}");
    }
    assert_eq!(run(&format!("solve {POCKET}"), "x U x'").ok(), "F'\n");
}

#[test]
fn a_position_outside_the_group_is_unsolvable_without_a_search() {
    let twisted = "Scramble twisted\nCORNERS\n1 2 3 4 5 6 7 8\n1 0 0 0 0 0 0 0\nEnd";
    let swapped = "Scramble swapped\nCORNERS\n2 1 3 4 5 6 7 8\nEnd";
    for (keys, position) in [("", twisted), ("", swapped), ("--set puzzle.moves=['U','R']", "F")] {
        let record = &run(&format!("solve cube --json {keys}"), position).records()[0];
        assert_eq!((&record["status"], &record["expanded"]), (&"unsolvable".into(), &0.into()));
    }
}

#[test]
fn verify_reads_other_solvers_sequences_to_the_last_mark() {
    let folder = Folder::new().with("scrambles", "R' U\n".repeat(6));
    let answers = "U' R\n U3 R1\nU’ R # typeset\nU' y F\nU' R'\nU' R' # wrong";
    let verdicts = folder.run("verify cube scrambles -", answers).out;
    let verdicts: Vec<_> = verdicts.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(verdicts, ["valid 2", "valid 2", "valid 2", "valid 2", "invalid", "invalid"]);
}

#[test]
fn each_mistake_in_a_definition_is_named_with_its_line() {
    let mistakes: [(&str, &[&str]); 7] = [
        ("Illegal A 1 1", &["d.tws:6", "`Illegal` is not supported"]),
        ("Ignore\nA\n1 0 0\nEnd", &["d.tws:6", "`Ignore`"]),
        ("Move G\nA\n1 1 2\nEnd", &["d.tws:8"]),
        ("Move G\nA\n1 2\nEnd", &["d.tws:8", "3"]),
        ("Move G\nB\n1 2 3\nEnd", &["d.tws:7", "`B`"]),
        ("Move G\nA\n1 3 2", &["d.tws:6", "no `End`"]),
        ("MoveSequence G F H", &["d.tws:6", "`H`"]),
    ];
    let solve = |more: &str| {
        let folder =
            Folder::new().with("d.tws", format!("Set A 3 1\nMove F\nA\n2 1 3\nEnd\n{more}"));
        folder.run("solve permutation --set puzzle.definition=d.tws", "G")
    };
    mistakes.into_iter().for_each(|(more, parts)| solve(more).is_refused(parts));
    assert_eq!(solve("MoveSequence G H F H\nMove H\nA\n1 3 2\nEnd").ok(), "G\n");
    run("solve cube", "R U\nR Q U").names_fault(&[":2", "`Q`"]);
}

#[test]
fn the_moves_do_not_depend_on_threads_tables_or_the_cache() {
    let scrambles = run("generate cube --count 4 --set puzzle.length=9", "").ok();
    let folder = Folder::new().with("scrambles", scrambles);
    let solve = |flags: &str| folder.run(&format!("solve cube scrambles {flags}"), "").ok();
    let first = solve("--threads 1");
    for flags in ["--threads 2", "--set heuristic.memory=1MiB --set heuristic.grow=false"] {
        assert_eq!(solve(flags), first, "{flags}");
    }
}
