//! Which stored results count.

use std::{fs, path::Path};

use serde_json::json;

use super::{BEAMS, essence, export, journals, run_into, stored_lines, with_boards};
use crate::support::Folder;

#[test]
fn only_what_is_new_is_run() {
    let folder = with_boards(4, BEAMS);
    let lines_after = |experiment: &str| {
        fs::write(folder.path().join("e.toml"), experiment).unwrap();
        run_into(&folder, "out");
        stored_lines(&folder.path().join("out"))
    };
    assert_eq!(lines_after(BEAMS), 8);
    assert_eq!(lines_after(BEAMS), 8);
    let wider = BEAMS.replace("[1, 8]", "[8, 4, 1]");
    assert_eq!(lines_after(&wider), 12);
    let renamed = wider.replace("name = \"beam\"", "name = \"ray\"");
    assert_eq!(lines_after(&renamed), 12);
    assert_eq!(lines_after(&format!("seeds = [1, 0]\n{renamed}")), 24);
    run_into(&folder, "fresh");
    assert_eq!(essence(&export(&folder, "out")), essence(&export(&folder, "fresh")));
}

#[test]
fn a_changed_config_or_input_is_a_different_run() {
    let folder = with_boards(4, BEAMS);
    run_into(&folder, "out");
    let limited = format!("{BEAMS}[limits]\nnodes = 3\n");
    let folder = folder.with("e.toml", limited);
    assert!(run_into(&folder, "out").contains("left out: 8 results"));
    assert!(export(&folder, "out").iter().all(|record| record["stopped_by"] == "nodes"));
    let earlier = folder.run("experiment export out --json --superseded", "").records();
    assert_eq!(earlier.iter().filter(|record| record["cost"].is_u64()).count(), 8);

    let boards = fs::read_to_string(folder.path().join("boards.txt")).unwrap();
    let edited = format!("{}{}", if boards.starts_with('1') { '2' } else { '1' }, &boards[1..]);
    let folder = folder.with("e.toml", BEAMS).with("boards.txt", edited);
    assert!(run_into(&folder, "out").contains("8 runs, 2 to do"));
    run_into(&folder, "fresh");
    assert_eq!(essence(&export(&folder, "out")), essence(&export(&folder, "fresh")));
}

#[test]
fn shards_and_rival_runners_do_each_run_once() {
    let folder = with_boards(50, BEAMS);
    let start =
        |flags: &str| folder.command(&format!("experiment run e.toml {flags}")).spawn().unwrap();
    let runners = ["--out a --shard 1/3", "--out a --shard 3/3", "--out b", "--out b"].map(start);
    runners.into_iter().for_each(|mut runner| assert!(runner.wait().unwrap().success()));
    let status = folder.run("experiment status a", "").ok();
    assert!(status.ends_with("100 runs: 67 done, 0 failed, 33 missing\n"), "{status}");
    folder.run("experiment run e.toml --out a --shard 2/3", "").ok();
    assert_eq!(["a", "b"].map(|out| stored_lines(&folder.path().join(out))), [100; 2]);
    assert_eq!(essence(&export(&folder, "a")), essence(&export(&folder, "b")));
}

#[test]
fn a_repeated_result_counts_once_and_a_damaged_one_is_done_again() {
    let folder = with_boards(4, BEAMS);
    run_into(&folder, "out");
    let before = essence(&export(&folder, "out"));
    let journal = &journals(&folder.path().join("out"))[0];
    let text = fs::read_to_string(journal).unwrap().replacen("\"record\"", "\0\0\0", 1);
    fs::write(journal, &text).unwrap();
    fs::write(journal.with_file_name("copy.jsonl"), &text).unwrap();
    assert_eq!(export(&folder, "out").len(), 7);
    let notes = run_into(&folder, "out");
    assert!(notes.contains("1 to do") && notes.contains("2 damaged lines"), "{notes}");
    assert_eq!(essence(&export(&folder, "out")), before);
}

#[test]
fn another_build_is_flagged_and_another_format_refused() {
    let folder = with_boards(2, BEAMS);
    assert!(!run_into(&folder, "out").contains("builds"));
    let journal = &journals(&folder.path().join("out"))[0];
    let text = fs::read_to_string(journal).unwrap();
    fs::write(journal, text.replacen("\"build\":\"", "\"build\":\"0", 1)).unwrap();
    for command in ["status", "export", "report"] {
        let ran = folder.run(&format!("experiment {command} out"), "");
        assert!(ran.err.contains("2 different builds"), "{ran:?}");
    }
    fs::write(journal, "{\"format\":2}\n").unwrap();
    folder.run("experiment status out", "").is_refused(&["format 2"]);
}

/// Its keys must not change either, or users' results would be run again.
#[test]
fn a_stored_experiment_of_format_1_opens_and_resumes() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/experiment-v1");
    let folder = Folder::new();
    fs::create_dir(folder.path().join("results")).unwrap();
    for name in ["e.toml", "boards.txt", "plan.json", "results/sample.jsonl"] {
        fs::copy(stored.join(name), folder.path().join(name)).unwrap();
    }
    let records = export(&folder, ".");
    assert_eq!(records.len(), 4);
    assert_eq!(records[0]["moves"], json!(["2", "4", "5", "9"]));
    assert_eq!(records[3]["params"], json!({ "engine.kind": "ida-star" }));
    folder.run("experiment report .", "").ok();
    folder.run("experiment run e.toml --out .", "").is_refused(&["another build", "4 results"]);
    assert!(run_into(&folder, ". --keep-results").contains("4 runs, 0 to do"));
    assert!(run_into(&folder, ". --redo").contains("4 runs, 4 to do"));
    assert_eq!(folder.run("experiment export . --json --superseded", "").records().len(), 4);
}

#[test]
fn results_outlive_a_new_key_but_not_a_new_default() {
    let folder = with_boards(2, BEAMS);
    run_into(&folder, "out");
    // As another version would have stored them.
    let journal = &journals(&folder.path().join("out"))[0];
    let text = fs::read_to_string(journal).unwrap();
    let current =
        format!("\"format\":{},", export(&folder, "out")[0]["config"]["puzzle"]["format"]);
    assert!(text.contains(&current), "{text}");
    fs::write(journal, text.replace(&current, "")).unwrap();
    assert!(run_into(&folder, "out").contains("4 runs, 0 to do"));
    fs::write(journal, text.replace(&current, "\"format\":\"other\",")).unwrap();
    assert!(run_into(&folder, "out").contains("4 runs, 4 to do"));
    assert!(run_into(&folder, "out").contains("4 runs, 0 to do"));
}

#[test]
fn a_corrected_detail_is_exported_without_a_new_run() {
    let folder = Folder::new().with("e.toml", BEAMS).with("boards.txt", "2x2:0112,7");
    run_into(&folder, "out");
    let folder = folder.with("boards.txt", "2x2:0112,8");
    assert!(run_into(&folder, "out").contains("0 to do"));
    assert_eq!(export(&folder, "out")[0]["details"], json!({ "size": "2x2", "game_limit": 8 }));
}

/// The release stored `weight = 2.0` under a digest of its own, and checked whole lengths too tightly.
#[test]
fn a_stored_experiment_with_real_numbers_opens_without_a_contradiction_and_resumes() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/experiment-v1-reals");
    let folder = Folder::new();
    fs::create_dir(folder.path().join("results")).unwrap();
    for name in ["e.toml", "queries.txt", "plan.json", "results/sample.jsonl"] {
        fs::copy(stored.join(name), folder.path().join(name)).unwrap();
    }
    let ran = folder.run("experiment export . --json", "");
    assert_eq!((ran.records().len(), ran.err.as_str()), (3, ""));
    assert!(run_into(&folder, ". --keep-results").contains("3 runs, 0 to do"));
    assert_eq!(essence(&export(&folder, ".")), essence(&ran.records()));
}
