use crate::support::{data, run};

#[test]
fn every_form_of_a_board_gives_the_same_press() {
    let forms = [
        "110\n100\n000",
        "110100000",
        "110\n\n100\n\n000",
        "Level one\r\nb,B,w\r\nb,w,w\r\nw,W,w\r\n",
        "1 1 0 # top\n1 0 0\n0 0 0\n\n\n",
        "3x3:d074191345d1644c17058,d00",
        "Board 100\nTRUE,TRUE,FALSE\nTRUE,FALSE,FALSE\nFALSE,FALSE,FALSE",
        "on on off\non off off\noff off off",
    ];
    for form in forms {
        assert_eq!(run("solve lights-out", form).ok(), "r1c1\n", "{form}");
    }
}

#[test]
fn the_keys_choose_what_a_press_toggles() {
    let solve =
        |keys: &str, board| run(&format!("solve lights-out --set puzzle.{keys}"), board).ok();
    assert_eq!(solve("toggle=king", "1100\n1100\n0000\n0000"), "r1c1\n");
    assert_eq!(solve("wrap=true", "1101\n1000\n0000\n1000"), "r1c1\n");
    // Rows are presses: the matrix is not symmetric.
    assert_eq!(solve(r#"matrix=["1110","0100","0010","0001"]"#, "11\n10"), "r1c1\n");
}

#[test]
fn an_unsolvable_board_needs_no_search() {
    let ran = run("solve lights-out --json", &format!("1{}", "0".repeat(24)));
    let record = &ran.records()[0];
    assert_eq!(
        (ran.code, record["status"].as_str(), record["expanded"].as_u64()),
        (1, Some("unsolvable"), Some(0))
    );
}

#[test]
fn two_readings_are_refused_until_the_size_is_given() {
    let split = "1100\n1000\n\n0000\n0000";
    run("solve lights-out", split).is_refused(&[":4", "4×4", "2 boards", "puzzle.height"]);
    assert_eq!(run("solve lights-out --set puzzle.height=4", split).ok(), "r1c1\n");
    let lines = "110100000\n000001011\n";
    run("solve lights-out", lines).is_refused(&[":1", "9×2", "3×3", "puzzle.width"]);
    assert_eq!(run("solve lights-out --set puzzle.width=3", lines).ok(), "r1c1\nr3c3\n");
    assert!(run("solve lights-out --set puzzle.width=9", lines).err.contains("1 board, 9×2"));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let too_large = format!("{}\n", "0".repeat(33)).repeat(33);
    let mistakes: [(&str, &[&str]); 18] = [
        ("inf,1,0,0\n1,0,0,0\n0,0,0,0\n0,0,0,0", &[":1", "`inf`"]),
        ("Level 1: 110\n100\n000", &[":1", "`Level`"]),
        ("110\n100\n0,0,0,my note\n\n110\n100\n000", &[":3", "ragged"]),
        ("my first puzzle 110100000\n110100000", &[":1", "ragged"]),
        (",board\n0,110100000\n1,010111010", &[":2", "`110100000`"]),
        ("1,,1\n,1,1\n1,1,", &[":1", "empty cell"]),
        ("1\t1\t\n1\t1\t", &[":1", "empty cell"]),
        ("lit dark lit\ndark lit lit", &[":1", "`lit`"]),
        ("1,1,0\n#N/A,1,0\n0,0,0", &[":2", "`#N/A`"]),
        ("Board 010\n110\n100\n000", &[":1", "ragged"]),
        (&format!("{}\n", "0".repeat(36)).repeat(36), &[":1", "36 of 6×6"]),
        ("110\n10\n000", &[":2", "2 cells"]),
        ("110\n120\n000", &[":2", "`2`"]),
        ("xoxox\noxoxo", &[":1", "`x`"]),
        ("11000", &[":1", "on a line alone"]),
        ("3x3:d0741,d00", &[":1", "5 hex digits, not 21"]),
        ("1000000x1000000:0,0", &[":1", "1024"]),
        (&too_large, &[":1", "1024"]),
    ];
    for (text, parts) in mistakes {
        run("solve lights-out", text).names_fault(parts);
    }
    run("solve lights-out --set puzzle.wrap=true", "1x1:8,8").is_refused(&["its own matrix"]);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn game_ids_give_their_known_optima() {
    let games = data("lights-out/game-ids.txt");
    let records = run("solve lights-out --json", &games).records();
    assert!(records.iter().all(|record| record["status"] == "optimal"));
    let costs: Vec<String> = records.iter().map(|record| record["cost"].to_string()).collect();
    assert_eq!(costs, data("lights-out/game-ids.optimal").lines().collect::<Vec<_>>());
}

#[test]
fn comments_and_row_marks_keep_boards_in_shape() {
    let clean = run("solve lights-out", "110\n100\n000\n\n010\n111\n010\n").ok();
    for untidy in [
        "# a\n110\n100\n000\n# b\n010\n111\n010",
        "[[1,1,0],[1,0,0],[0,0,0]]\n0 1 0; 1 1 1; 0 1 0",
        "[[[1,1,0],[1,0,0],[0,0,0]],[[0,\n1,\n0],[1,1,1],[0,1,0]]]",
    ] {
        assert_eq!(run("solve lights-out", untidy).ok(), clean, "{untidy}");
    }
    assert_eq!(run("solve lights-out", "[[1,1,0,0,0,0,0,0],[1,0,0,0,0,0,0,0]]").ok(), "r1c1\n");
}

#[test]
fn only_a_single_light_may_have_a_fraction() {
    assert_eq!(run("solve lights-out", "1.0,1.0\n1.0,0.0").ok(), "r1c1\n");
    for rows in [".0\n.0", "10.0\n11.0"] {
        run("solve lights-out", rows).is_refused(&["stdin:1", "is not 0, 1"]);
    }
}

#[test]
fn a_board_that_is_all_lit_has_no_empty_cell() {
    for board in ["1,1\n1,1\n,\n", "My board,\n1,1\n1,1", "[[1,\n1],\n [1,\n1]]"] {
        assert_eq!(run("solve lights-out --json", board).records()[0]["cost"], 4, "{board}");
    }
}
