//! Results that another build of the program stored.

use std::fs;

use serde_json::Value;

use super::{BEAMS, essence, export, journals, run_into, stored_lines, with_boards};
use crate::support::Folder;

const OTHER: &str = "0123456789abcdef";

/// Runs e.toml into out/, and makes the results look like another build's, with other numbers.
pub(super) fn run_as_another_build(folder: &Folder) {
    run_into(folder, "out");
    for journal in journals(&folder.path().join("out")) {
        let disguise = |line: &str| {
            let mut line: Value = serde_json::from_str(line).unwrap();
            (line["origin"]["build"], line["record"]["expanded"]) = (OTHER.into(), 999_999.into());
            format!("{line}\n")
        };
        let text = String::from_iter(fs::read_to_string(&journal).unwrap().lines().map(disguise));
        fs::write(journal, text).unwrap();
    }
}

fn from_other_build(records: &[Value]) -> usize {
    records.iter().filter(|record| record["build"] == OTHER).count()
}

#[test]
fn without_a_flag_nothing_is_run_or_changed() {
    let folder = with_boards(2, BEAMS);
    run_as_another_build(&folder);
    let plan = fs::read(folder.path().join("out/plan.json")).unwrap();
    let folder = folder.with("e.toml", BEAMS.replace("[1, 8]", "[1, 2]"));
    for flags in ["", "--dry-run", "--retry-failed", "--shard 1/2"] {
        let ran = folder.run(&format!("experiment run e.toml --out out {flags}"), "");
        ran.is_refused(&["another build", "2 results", "--redo", "--keep-results"]);
    }
    folder.run("experiment run e.toml --out out --redo --keep-results", "").is_refused(&["--redo"]);
    assert_eq!(fs::read(folder.path().join("out/plan.json")).unwrap(), plan);
    assert_eq!(from_other_build(&export(&folder, "out")), 4);
    folder.run("experiment report out", "").ok();

    // No old result could be passed off as new here.
    let folder = folder.with("e.toml", BEAMS.replace("[1, 8]", "[2]"));
    assert!(run_into(&folder, "out").contains("2 to do"));
}

#[test]
fn kept_results_count_and_only_the_rest_is_run() {
    let folder = with_boards(2, BEAMS);
    run_as_another_build(&folder);
    let folder = folder.with("e.toml", BEAMS.replace("[1, 8]", "[1, 8, 2]"));
    let notes = run_into(&folder, "out --keep-results");
    assert!(notes.contains("6 runs, 2 to do") && notes.contains("2 different builds"), "{notes}");
    assert_eq!(from_other_build(&export(&folder, "out")), 4);
    folder.run("experiment run e.toml --out out", "").is_refused(&["4 results"]);
    assert!(run_into(&folder, "out --redo").contains("6 runs, 4 to do"));
}

#[test]
fn redone_results_replace_the_old_ones_which_stay_in_the_folder() {
    let folder = with_boards(2, BEAMS);
    run_as_another_build(&folder);
    let plan = folder.run("experiment run e.toml --out out --redo --dry-run", "").ok();
    assert!(plan.contains("4 runs, 4 to do"), "{plan}");
    assert_eq!(from_other_build(&export(&folder, "out")), 4);

    // A redo that is cut short shows no old result, and goes on with or without the flag.
    run_into(&folder, "out --redo --shard 1/2");
    let half = export(&folder, "out");
    assert_eq!((half.len(), from_other_build(&half)), (2, 0));
    assert!(run_into(&folder, "out").contains("4 runs, 2 to do"));
    for flag in ["--redo", "--keep-results"] {
        assert!(run_into(&folder, &format!("out {flag}")).contains("4 runs, 0 to do"));
    }

    run_into(&folder, "fresh");
    assert_eq!(essence(&export(&folder, "out")), essence(&export(&folder, "fresh")));
    assert_eq!(stored_lines(&folder.path().join("out")), 8);
    let earlier = folder.run("experiment export out --json --superseded", "").records();
    assert_eq!((earlier.len(), from_other_build(&earlier)), (4, 4));
    let report = folder.run("experiment report out", "");
    assert!(report.code == 0 && !report.err.contains("different builds"), "{report:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_changed_executable_is_another_build_and_a_copy_is_not() {
    use std::process::Command;

    let folder = with_boards(2, BEAMS);
    run_into(&folder, "out");
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_statewalk")]).current_dir(folder.path());
        shell.output().unwrap().status.code().unwrap()
    };
    assert_eq!(shell("cp \"$0\" copy && ./copy experiment run e.toml --out out"), 0);
    assert_eq!(shell("echo >>copy && ./copy experiment run e.toml --out out"), 2);
    let first = export(&folder, "out");
    assert_eq!(shell("./copy experiment run e.toml --out out --redo"), 0);
    assert_ne!(export(&folder, "out")[0]["build"], first[0]["build"]);

    // Back at the first build, its own results are good again.
    folder.run("experiment run e.toml --out out", "").is_refused(&["another build"]);
    assert!(run_into(&folder, "out --redo").contains("0 to do"));
    assert_eq!(export(&folder, "out"), first);
}
