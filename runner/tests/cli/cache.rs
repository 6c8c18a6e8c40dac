use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
};

use crate::support::Folder;

fn file_names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path().join("cache")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Solves towers of so many discs, with one table of 256 KiB. Tells whether that was built.
fn builds(folder: &Folder, discs: usize, cache_size: &str) -> bool {
    fs::write(folder.path().join("towers"), "D".repeat(discs)).unwrap();
    let keys = "--set heuristic.grow=false --set heuristic.partition=[[1,2,3,4,5,6,7,8,9]]";
    let mut solve = folder.command(&format!("solve hanoi towers {keys}"));
    let ran = solve.env("STATEWALK_CACHE_SIZE", cache_size).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    String::from_utf8(ran.stderr).unwrap().contains("building")
}

#[test]
fn the_cache_keeps_the_most_recently_used_tables_that_fit() {
    let folder = Folder::new();
    let built = [9, 10, 9, 11, 9, 10].map(|discs| builds(&folder, discs, "600KiB"));
    assert_eq!(built, [true, true, false, true, false, true]);
    assert_eq!(file_names(&folder).len(), 2);
    assert!(builds(&folder, 12, "0") && builds(&folder, 12, "0"));

    let ran = folder.command("cache").env("STATEWALK_CACHE_SIZE", "plenty").output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("STATEWALK_CACHE_SIZE: \"plenty\""));
}

#[test]
fn tables_are_listed_and_cleared_and_other_files_stay() {
    let folder = Folder::new();
    assert!(folder.run("cache", "").ok().starts_with("0 tables in"));
    assert!(builds(&folder, 9, "") && builds(&folder, 10, ""));
    let folder = folder.with("cache/notes.txt", "mine").with("cache/times-0123abcd.table", "mine");
    let listed = folder.run("cache", "").ok();
    let lines = Vec::from_iter(listed.lines());
    assert!(lines[0].contains("256.0 KiB") && lines[0].contains("10-discs"), "{listed}");
    assert!(lines[2].starts_with("2 tables") && lines[2].ends_with("of at most 4.0 GiB"));
    assert!(folder.run("cache clear", "").ok().starts_with("deleted 2 tables"));
    assert_eq!(file_names(&folder), ["notes.txt", "times-0123abcd.table"]);
}

#[test]
fn a_run_clears_away_the_draft_of_a_killed_one() {
    let folder = Folder::new();
    builds(&folder, 9, "");
    let whole = file_names(&folder);
    let folder = folder.with("cache/.statewalk-draft-AbC123.tmp", "statewalk-table 1 262145");
    assert!(!builds(&folder, 9, ""));
    assert_eq!(file_names(&folder), whole);
}

/// Every build and every later version shares these tables, so their names must fix their content.
/// If this fails because a puzzle's rules or a builder have changed, first change the name: raise
/// the builder's version, or add one to the puzzle's `rules_name`. Only then update the list.
#[test]
fn a_shipped_tables_name_fixes_its_content() {
    let folder = Folder::new();
    let perimeter = "heuristic.kind=perimeter --set heuristic.memory=4MiB";
    let abstraction = "heuristic.kind=abstraction --set heuristic.memory=600KiB";
    let eleven = "0 1 2 3\n4 5 6 7\n8 9 10 11";
    let cases = [
        ("hanoi", "DDDDDDDDDD", perimeter),
        ("hanoi", "DDDDDDDDDD", abstraction),
        ("pancake", "1 2 3 4 5 6 7 8 9 10", perimeter),
        ("pancake", "1 2 3 4 5 6 7 8 9 10", abstraction),
        ("tiles", eleven, perimeter),
        ("tiles", eleven, abstraction),
        ("tiles", eleven, "heuristic.reflection=true"),
    ];
    for (puzzle, goal, keys) in cases {
        folder.run(&format!("solve {puzzle} --set {keys} --set heuristic.grow=false"), goal).ok();
    }
    let with_header = |name: &String| {
        let file = BufReader::new(File::open(folder.path().join("cache").join(name)).unwrap());
        format!("{name} {}\n", file.lines().next().unwrap().unwrap())
    };
    let found: String = file_names(&folder).iter().map(with_header).collect();
    assert_eq!(found, include_str!("../stored/shipped-tables.txt"), "\n{found}");
}
