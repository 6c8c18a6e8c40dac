//! What makes a run the same again: its `command`, the files that it names, and its tables.

use std::{fs, process::Command};

use serde_json::Value;

use super::{export, run_into};
use crate::{manual::repository, support::Folder};

fn repeat(folder: &Folder, record: &Value) -> Value {
    let words = shlex::split(record["command"].as_str().unwrap()).unwrap();
    let mut command = Command::new(&words[0]);
    let ran = command.args(&words[1..]).env("STATEWALK_CACHE", folder.path()).output().unwrap();
    serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

#[test]
fn a_command_needs_only_the_folder_wherever_that_is() {
    let definition = fs::read(repository().join("puzzles/permutation/definitions/topspin.tws"));
    let experiment = "inputs = [\"in.txt\"]\nseeds = [0, 7]\n[[run]]\nconfig = \"permutation\"\n\
                      set = { puzzle.definition = \"own.tws\", heuristic.memory = \"100KB\" }";
    let folder = Folder::new().with("e.toml", experiment).with("own.tws", definition.unwrap());
    let scramble = "generate permutation --count 2 --max-cost 5 --set puzzle.definition=own.tws";
    let scrambles = folder.run(scramble, "").ok();
    let folder = folder.with("in.txt", scrambles);
    run_into(&folder, "out");

    let moved = Folder::new();
    for name in ["e.toml", "in.txt", "own.tws", "out"] {
        fs::rename(folder.path().join(name), moved.path().join(name)).unwrap();
    }
    assert!(run_into(&moved, "out").contains("4 runs, 0 to do"));
    let moved = moved.with("own.tws", "").with("in.txt", "");
    fs::rename(moved.path().join("out"), moved.path().join("it's")).unwrap();
    for record in export(&moved, "it's") {
        let again = repeat(&moved, &record);
        assert_eq!(again["status"], "optimal");
        assert!(["instance", "moves", "expanded"].iter().all(|it| again[it] == record[it]));
    }
    moved.run("experiment repeat it's 0 0 0", "").is_refused(&["no such run"]);
}

#[test]
fn tables_have_their_full_size_and_are_counted_apart() {
    let boards = "8 6 7 2 5 4 3 0 1\n1 2 3 7 4 5 6 0 8 9 10 11 12 13 14 15\n";
    let experiment = "inputs = [\"in.txt\"]\n[[run]]\nconfig = \"tiles\"";
    let folder =
        Folder::new().with("e.toml", experiment).with("in.txt", boards.replace('\n', "\n\n"));
    run_into(&folder, "out");
    let records = export(&folder, "out");
    let pinned = folder.run("solve tiles in.txt --json --threads 1 --set heuristic.grow=false", "");
    assert!(
        pinned
            .records()
            .iter()
            .map(|it| &it["expanded"])
            .eq(records.iter().map(|it| &it["expanded"]))
    );
    // 16!/10! for each group of six, and 16!/13! for that of three.
    let bytes = |field: &str| records[1][field].as_u64().unwrap();
    assert_eq!(bytes("table_bytes"), 2 * 5_765_760 + 3360);
    assert!(bytes("search_bytes") < 5_000_000 && bytes("peak_bytes") > bytes("table_bytes"));
}

#[cfg(unix)]
#[test]
fn a_cached_table_follows_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new().with("in", "8 6 7 2 5 4 3 0 1");
    let script =
        "umask 002; STATEWALK_CACHE=shared \"$0\" solve tiles in --set heuristic.grow=false";
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_statewalk")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let table = fs::read_dir(folder.path().join("shared")).unwrap().next().unwrap().unwrap();
    assert_eq!(table.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}
