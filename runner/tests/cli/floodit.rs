use crate::support::{Folder, data, run};

pub const ENGINES: [&str; 8] = [
    "bfs",
    "a-star",
    "ida-star",
    "branch-and-bound",
    "anytime-beam",
    "beam",
    "greedy",
    "lookahead",
];

fn costs(arguments: &str, input: &str) -> Vec<u64> {
    let ran = run(&format!("solve {arguments} --json"), input);
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.records().iter().map(|record| record["cost"].as_u64().unwrap()).collect()
}

fn optima(arguments: &str, input: &str) -> Vec<u64> {
    let records = run(&format!("solve {arguments} --json"), input).records();
    assert!(records.iter().all(|record| record["status"] == "optimal"), "{arguments}");
    records.iter().map(|record| record["cost"].as_u64().unwrap()).collect()
}

#[test]
fn every_engine_runs_on_both_puzzles_by_its_kind_alone() {
    let small = "generate floodit --count 5 --set puzzle.width=6 --set puzzle.height=6";
    for (config, generate) in [("floodit-judge", small), ("inverso", "generate inverso --count 20")]
    {
        let input = run(generate, "").ok();
        let least = optima(&format!("{config} --set engine.kind=bfs"), &input);
        for engine in ENGINES {
            let found = costs(&format!("{config} --set engine.kind={engine}"), &input);
            assert!(found.len() == least.len() && found.iter().zip(&least).all(|(a, b)| a >= b));
        }
    }
}

#[test]
fn restarts_rescue_boards_that_lookahead_alone_fails() {
    let boards = run("generate floodit --count 60", "").ok();
    let alone = run("solve floodit-judge --set engine.restarts=0", &boards);
    assert!(alone.code == 1 && alone.out.contains("unknown"), "{alone:?}");
    assert!(costs("floodit-judge", &boards).iter().all(|&cost| cost <= 25));
}

#[test]
fn the_cost_limit_is_decided_exactly() {
    let boards = run("generate floodit --count 30 --set puzzle.colours=8", "").ok();
    let least = optima("floodit-optimal", &boards);
    assert!(least.contains(&25) && least.contains(&26));
    let limited = run("solve floodit --max-cost 25 --json", &boards);
    assert_eq!(limited.code, 1);
    for (record, least) in limited.records().iter().zip(least) {
        assert_eq!(record["status"], if least <= 25 { "optimal" } else { "exceeds-max-cost" });
    }
}

#[test]
fn moves_depend_on_neither_threads_nor_the_vector_path() {
    let size = "--set puzzle.width=20 --set puzzle.height=20";
    let folder = Folder::new().with("in", run(&format!("generate floodit {size}"), "").ok());
    for config in
        ["floodit-optimal", "floodit-beam --set engine.width=3000", "floodit-judge --max-cost none"]
    {
        let alone = folder.run(&format!("solve {config} in --threads 1"), "").ok();
        let mut portable = folder.command(&format!("solve {config} in --threads 3"));
        assert_eq!(
            portable.env("STATEWALK_SIMD", "portable").output().unwrap().stdout,
            alone.as_bytes()
        );
    }
}

#[test]
fn verify_takes_wasted_moves_and_packed_answers() {
    let folder = Folder::new().with("in", "ab\nbc\n\nab\nbc\n\nab\nbc\n");
    let ran = folder.run("verify floodit in -", "a, c, B, c\nbc\nb x\n");
    assert_eq!(
        ran.out,
        "valid 4\nvalid 2\ninvalid: stdin:3: move 2, `x`, is not a colour of this board\n"
    );
}

#[test]
fn bad_boards_are_refused_with_file_and_line() {
    let refusal = |board: &str| Folder::new().with("b.txt", board).run("solve floodit b.txt", "");
    refusal("0123\n1230\n230\n3012\n").is_refused(&["b.txt:3", "ragged"]);
    refusal("0123\n1x30\n2301\n3012\n").is_refused(&["b.txt:2", "`x`"]);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_published_optima() {
    let sets = [
        ("floodit-optimal", "pc19", 1000),
        ("floodit-optimal", "b10c15", 1000),
        ("floodit-optimal", "b10c35", 1000),
        ("floodit-optimal", "b14c8", 200),
        ("floodit-optimal", "b12c12", 100),
        ("floodit-optimal", "b18c6", 100),
        ("floodit-ida-star", "pc19", 50),
        ("floodit-optimal --set engine.kind=anytime-beam", "pc19", 200),
        ("floodit-optimal --set puzzle.start=centre", "floodtest-1000", 20),
    ];
    for (config, set, count) in sets {
        let boards = data(&format!("floodit/{set}.txt"));
        let lines = boards.lines().count() / 1000 * count;
        let boards: String = boards.split_inclusive('\n').take(lines).collect();
        let known = data(&format!("floodit/{set}.optimal"));
        let known: Vec<u64> = known.lines().take(count).map(|line| line.parse().unwrap()).collect();
        assert_eq!(optima(config, &boards), known, "{config} on {set}");
    }
    assert_eq!(optima("floodit-ida-star", &data("floodit/judge-sample.in")), [19]);
}
