use crate::support::{data, run};

#[test]
fn the_judges_sample_in_any_layout() {
    for input in [
        "3bbwbwbwbwbwwwbwbwbbbbbwbbbw",
        "3\r\nBBWBWBWBW\r\n\r\nbwwwbwbwb\r\nbbbbwbbbw",
        "\u{feff}My puzzles\nbbw\nbwb\nwbw\n\nb w w w b w b w b\n# last\nb,b,b;b,w,b;b,b,w\n",
    ] {
        assert_eq!(run("solve inverso", input).ok(), "2459\n267\n356789\n");
    }
}

#[test]
fn every_board_gets_the_first_of_its_shortest_click_sets() {
    // Each of the 512 sets of clicks clears one board, which is worked out here from the rules.
    let (mut boards, mut expected) = (String::new(), String::new());
    for set in 1..512 {
        let clicks: Vec<i32> = (0..9).filter(|field| set >> field & 1 == 1).collect();
        for field in 0..9 {
            let is_near = |click: &&i32| {
                (*click / 3 - field / 3).abs().max((*click % 3 - field % 3).abs()) < 2
            };
            boards.push(if clicks.iter().filter(is_near).count() % 2 == 1 { 'b' } else { 'w' });
        }
        expected.extend(clicks.iter().map(|click| (click + 1).to_string()).chain(["\n".into()]));
    }
    assert_eq!(run("solve inverso", &boards).ok(), expected);
}

#[test]
#[ignore = "needs STATEWALK_DATA"]
fn the_judges_accepted_answers() {
    let (input, accepted) = (data("inverso/all512.in"), data("inverso/all512.out"));
    assert_eq!(run("solve inverso", &input).ok(), accepted);
}

#[test]
fn a_white_board_is_11_in_text_only() {
    assert_eq!(run("solve inverso", "wwwwwwwww").ok(), "11\n");
    assert_eq!(run("solve inverso --set puzzle.solved_as_11=false", "wwwwwwwww").ok(), "\n");
    let record = &run("solve inverso --json", "wwwwwwwww").records()[0];
    assert_eq!((&record["cost"], &record["moves"]), (&0.into(), &serde_json::json!([])));
    assert_eq!(run("solve inverso", "0\n").ok(), "");
}

#[test]
fn bad_input_is_refused_with_its_line() {
    run("solve inverso", "2\nbbwbwbwbw\n").is_refused(&["stdin:1", "count", "1 board"]);
    run("solve inverso", "bbwbwbwbw\nbbwxwbwbw\n").names_fault(&["stdin:2", "`x`"]);
    run("solve inverso", "xoxoxoxox\nbbwbwbwbw\n").names_fault(&["stdin:1", "`x`"]);
    run("solve inverso", "bbwbwbwbw\nbbwb\n").names_fault(&["stdin:2", "4 "]);
}

#[test]
fn explore_counts_the_binomials() {
    let counts = [1, 9, 36, 84, 126, 126, 84, 36, 9, 1].iter().enumerate();
    let expected: String = counts.map(|(depth, count)| format!("{depth} {count}\n")).collect();
    assert_eq!(run("explore inverso", "").ok(), expected);
}
