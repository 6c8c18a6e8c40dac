use crate::support::{Folder, data, run};

const SOLVE: &str = "solve tiles-manhattan";

#[test]
fn every_form_of_a_board_gives_the_same_moves() {
    let forms = [
        "1 4 2 3 0 5 6 7 8",
        "142305678",
        "1,4,2\r\n3,0,5\r\n6,7,8\r\n",
        "My board\n\n1 4 2\n\n3 _ 5\n\n6 7 8 # last row",
        "3\n142\n305\n678\n",
        "Puzzle 1 3x3\n[[1, 4, 2], [3, 0, 5], [6, 7, 8]]",
        "3x3\n142\n305\n678",
        "3 x 3\n[[[1,4,2],[3,0,5],[6,7,8]]]",
        "0,1,2\n1,4,2\n3,0,5\n6,7,8\n",
        "3 3\n[[1, 4, 2],\n [3, 0, 5],\n [6, 7, 8]]",
        "1\n4\n2\n3\n0\n5\n6\n7\n8\n",
    ];
    for form in forms {
        assert_eq!(run(SOLVE, form).ok(), "U L\n", "{form}");
    }
}

#[test]
fn boards_end_where_their_tiles_are_complete() {
    let ran = run(SOLVE, "1 0 2 3\n4 5 6 7\n1 0 2 3\n4 5 6 7\n\n2 1 0 3\n2 1 0 3\n");
    assert!(ran.err.contains("4 boards, 2×2 and 4×2, goal blank-first"), "{ran:?}");
    assert_eq!(ran.ok(), "L\nL\nU\nU\n");
    assert_eq!(run(SOLVE, "7 1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15").ok(), "L\n");
    let below_header = "0,1,2,3\n4,1,2,3\n0,5,6,7\n8,9,10,11\n12,13,14,15";
    assert_eq!(run(SOLVE, below_header).ok(), "U\n");
    let ran = run(SOLVE, "[[8,1,2,3,4,5,6,7],[0,9,10,11,12,13,14,15]]\n1 0; 2 3");
    assert!(ran.err.contains("2×2 and 8×2"), "{ran:?}");
    assert_eq!(ran.ok(), "U\nL\n");
}

#[test]
fn the_goal_follows_the_format_unless_it_is_given() {
    let ran = run(SOLVE, "3x2:1,2,3,4,0,5");
    assert!(ran.err.contains("goal blank-last"), "{ran:?}");
    assert_eq!(ran.ok(), "R\n");
    let spiral = format!("{SOLVE} --set puzzle.goal=[1,2,3,8,0,4,7,6,5]");
    assert_eq!(run(&spiral, "1 0 3 8 2 4 7 6 5").ok(), "D\n");
}

#[test]
fn parity_refuses_at_once_and_hints_at_the_other_goal() {
    let ran = run("solve tiles", "0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15");
    assert_eq!((ran.code, ran.out.as_str()), (1, "unsolvable\n"));
    assert!(ran.err.contains("puzzle.goal=blank-last") && !ran.err.contains("building"), "{ran:?}");
}

#[test]
fn a_board_that_is_meant_for_another_goal_asks_for_it() {
    let near = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";
    let unsolvable_in_games = "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0";
    let shuffled_in_a_game = "13 14 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    for board in [near, unsolvable_in_games, shuffled_in_a_game, "1 2 3\n4 5 6\n7 8 9"] {
        run(SOLVE, board).is_refused(&["stdin:1", "goal=blank-last", "goal=blank-first"]);
    }
    run(SOLVE, "1 2 3 8 0 4 7 6 5").is_refused(&["goal=snail"]);
    assert_eq!(run(&format!("{SOLVE} --set puzzle.goal=blank-last"), near).ok(), "R\n");
    let commented = format!("# goal: blank-last\n{near}\n1 0 2 3 # goal: blank-first");
    let records = run(&format!("{SOLVE} --json"), &commented).records();
    let read_as = |size, goal| serde_json::json!({ "size": size, "goal": goal });
    assert_eq!(records[0]["details"], read_as("4x4", "blank-last"));
    assert_eq!(records[1]["details"], read_as("2x2", "blank-first"));
    run(&format!("{SOLVE} --set puzzle.goal=snail"), &commented).is_refused(&["different goals"]);
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let too_long = (0..289).map(|tile| format!("{tile} ")).collect::<String>();
    let mistakes: [(&str, &[&str]); 16] = [
        ("4x4\n142305678", &[":2", "line 1 declares"]),
        ("102345677", &[":1", "7 is twice"]),
        ("142305678\n3x3", &[":2", "no board follows"]),
        (",0,1,2\n0,1,4,2\n1,3,0,5\n2,6,7,8", &[":1", "are numbered"]),
        ("142305678\n724506831 hard", &[":2", "`hard`"]),
        ("easy,142305678", &[":1", "`easy`"]),
        ("# nothing yet\nMy boards", &[":2", "no instance"]),
        ("0 1 2\n3 4\n6 7 8", &[":2", "2 cells"]),
        ("0 1 2\n3 4 5\n6 7 7", &[":1", "7 is twice"]),
        ("1 2 3\n4 5 6\n7 0 9", &[":1", "a blank, not 9"]),
        ("0 1 2\n3 q 5\n6 7 8", &[":2", "`q`"]),
        ("0 1 2 3 4 5", &[":1", "puzzle.width"]),
        ("4\n0 1 2\n3 4 5\n6 7 8", &[":1", "nor the side"]),
        ("3x3:1,2,0", &[":1", "9 cells, not 3"]),
        ("1000000x1000000:1", &[":1", "at most 256"]),
        (&too_long, &[":1", "at most 256"]),
    ];
    for (text, parts) in mistakes {
        run(SOLVE, text).names_fault(parts);
    }
    let board = "1 4 2 3 0 5 6 7 8";
    run("solve tiles --set puzzle.goal=blank-frist", board)
        .is_refused(&["puzzle.goal", "blank-first"]);
    run("solve tiles --set puzzle.goal=[1,2,3,0]", board).is_refused(&["4 cells"]);
    run("solve tiles --set heuristic.partition=[[1,2],[2]]", board).has_failed("tile 2 twice");
    run("solve tiles --set heuristic.partition=[[9]]", board).has_failed("1 to 8");
}

#[test]
fn generated_boards_of_any_shape_are_solved_and_verified() {
    for (width, height) in [(5, 1), (2, 5), (7, 7)] {
        let size = format!("--set puzzle.width={width} --set puzzle.height={height}");
        let boards = run(&format!("generate tiles --count 3 {size}"), "").ok();
        let folder = Folder::new().with("boards", boards);
        let answers =
            folder.run(&format!("solve tiles-beam boards {size} --set engine.width=200"), "").ok();
        folder.run(&format!("verify tiles boards - {size}"), &answers).ok();
    }
}

#[test]
fn a_database_is_built_only_once() {
    let (folder, solve) = (Folder::new(), "solve tiles --set heuristic.grow=false");
    let builds = || folder.run(solve, "1 4 2 3 0 5 6 7 8").err.contains("building");
    assert_eq!([builds(), builds()], [true, false]);
}

#[test]
fn an_easy_board_waits_for_no_large_table() {
    let board = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24";
    for heuristic in ["pattern-databases", "abstraction", "perimeter"] {
        let ran = run(
            &format!("solve tiles --memory-limit 40MiB --set heuristic.kind={heuristic}"),
            board,
        );
        assert!(!ran.err.contains("building"), "{ran:?}");
        assert_eq!(ran.ok(), "L\n");
    }
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn known_optima_are_found() {
    for (set, count) in [("korf100", 12), ("game-ids", usize::MAX)] {
        let boards = data(&format!("tiles/{set}.txt"));
        let boards: Vec<&str> = boards.lines().take(count).collect();
        let records = run("solve tiles --json", &boards.join("\n")).records();
        let optima = data(&format!("tiles/{set}.optimal"));
        assert_eq!(records.len(), boards.len());
        for (record, optimum) in records.iter().zip(optima.lines()) {
            assert_eq!(
                (record["status"].as_str(), record["cost"].as_u64()),
                (Some("optimal"), optimum.parse().ok())
            );
        }
    }
}

#[test]
fn boards_of_every_shape_are_solved_line_by_line() {
    for (width, height) in [(1, 5), (2, 2), (2, 9), (9, 2), (3, 3), (7, 10), (16, 16), (64, 4)] {
        for goal in ["blank-first", "blank-last", "snail"] {
            let keys = format!(
                "--set puzzle.width={width} --set puzzle.height={height} --set puzzle.goal={goal}"
            );
            let count = if width * height > 100 { 1 } else { 5 };
            let boards = run(&format!("generate tiles --count {count} {keys}"), "").ok();
            let ran = run(&format!("solve tiles-large {keys} --node-limit 5000000"), &boards);
            assert_eq!(ran.code, 0, "{keys}: {}", ran.err);
        }
    }
}
