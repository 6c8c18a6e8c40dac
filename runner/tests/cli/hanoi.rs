use std::{fs, io, path::Path};

use flate2::read::GzDecoder;

use crate::support::{Folder, run};

/// Frame and Stewart's number of moves, which is proved for three and four pegs.
fn frame_stewart(pegs: u32, discs: u32) -> u64 {
    if pegs == 3 || discs < 2 {
        return (1 << discs) - 1;
    }
    let via = |top| 2 * frame_stewart(pegs, top) + frame_stewart(pegs - 1, discs - top);
    (1..discs).map(via).min().unwrap()
}

#[test]
fn towers_take_frame_and_stewarts_number_of_moves() {
    let strategies = [
        "",
        "--set heuristic.memory=2KiB",
        "--set heuristic.partition=[[1,2],[3,4,5]] --set heuristic.grow=false",
        "--set heuristic.kind=perimeter",
        "--set heuristic.kind=max --set heuristic.of=[{kind='perimeter'},{kind='abstraction'}]",
        "--set engine.kind=bidirectional --set heuristic.kind=zero",
        "--set engine.kind=bfs",
    ];
    for (pegs, discs) in [(3, 9), (4, 8), (5, 6), (7, 5)] {
        for strategy in strategies {
            let solve = format!("solve hanoi --json --set puzzle.pegs={pegs} {strategy}");
            let record = &run(&solve, &"A".repeat(discs as usize)).records()[0];
            assert_eq!(record["status"], "optimal", "{solve}");
            assert_eq!(record["cost"], frame_stewart(pegs, discs), "{solve}");
        }
    }
}

#[test]
fn the_moves_are_the_same_with_a_cold_and_a_warm_cache() {
    let towers = run("generate hanoi --count 4 --set puzzle.discs=10", "").ok();
    let folder = Folder::new().with("towers", &towers);
    let [cold, warm] =
        ["1", "2"].map(|it| folder.run(&format!("solve hanoi towers --threads {it}"), "").ok());
    assert_eq!(cold, warm);
    assert_eq!(
        run("solve hanoi", towers.lines().last().unwrap()).ok().lines().next(),
        cold.lines().last()
    );
    folder.run("verify hanoi towers -", &cold).ok();
}

#[test]
fn stored_derived_tables_of_version_1_open() {
    let folder = Folder::new();
    let cache = folder.path().join("cache");
    fs::create_dir(&cache).unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "gz") {
            let mut table = fs::File::create(cache.join(path.file_stem().unwrap())).unwrap();
            io::copy(&mut GzDecoder::new(fs::File::open(path).unwrap()), &mut table).unwrap();
        }
    }
    for (discs, keys) in [
        (8, "--set heuristic.kind=perimeter --set heuristic.memory=2MiB"),
        (9, "--set heuristic.partition=[[1,2,3,4,5,6,7,8,9]]"),
    ] {
        let solve = format!("solve hanoi --json --set heuristic.grow=false {keys}");
        let towers = "A".repeat(discs as usize);
        let ran = folder.run(&solve, &towers);
        assert_eq!(ran.records()[0]["cost"], frame_stewart(4, discs));
        assert!(!ran.err.contains("building"), "{ran:?}");
        assert!(run(&solve, &towers).err.contains("building"));
    }
}

#[test]
fn pegs_and_moves_are_read_as_people_type_them() {
    for form in ["AD", "Two discs\r\n\r\na, d\r\n", "\u{feff}[A; D] # nearly there"] {
        assert_eq!(run("solve hanoi", form).ok(), "AD\n", "{form}");
    }
    run("solve hanoi", "AAAA\nAAEA").names_fault(&[":2", "disc 3", "puzzle.pegs"]);
    assert_eq!(run("solve hanoi", "[[1], [], [], [2]]").ok(), "AD\n");
    run("solve hanoi", "[[1, 2], [], [], []]").is_refused(&[":1", "from the bottom"]);
    run("solve hanoi", "[[2], [1], []]").is_refused(&[":1", "3 pegs", "`puzzle.pegs`"]);
    run("solve hanoi", "AA1A").names_fault(&[":1", "no peg"]);
    run("solve hanoi", &"A".repeat(26)).names_fault(&[":1", "1 to 25 discs"]);
    let folder = Folder::new().with("towers", "AA\nAA");
    let verdicts = folder.run("verify hanoi towers -", "a->b, a->d, b->d\nAB AB").out;
    assert!(verdicts.starts_with("valid 3\ninvalid") && verdicts.contains("move 2"), "{verdicts}");
}

#[test]
fn a_missing_capability_is_named() {
    for (key, method) in
        [("engine.kind=bidirectional", "backward"), ("heuristic.kind=perimeter", "backward")]
    {
        run(&format!("solve floodit-optimal --set {key}"), "123\n231\n312")
            .has_failed(&format!("`Puzzle::{method}`"));
    }
}
