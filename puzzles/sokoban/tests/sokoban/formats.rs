//! Collections and solutions as other programs write them.

use statewalk_core::{
    Puzzle,
    plugin::{Notation, PuzzleSpec},
};
use statewalk_sokoban::{Sokoban, SokobanSpec};

use crate::{read, written};

const BOARD: &str = " #####\n##@$.#\n#    #\n######\n";

#[test]
fn every_spelling_of_a_board_is_the_same_level() {
    let spellings = [
        BOARD.replace('\n', "\r\n"),
        BOARD.replace('\n', "\r"),
        BOARD.replace('\n', "  \t\n"),
        BOARD.replace(' ', "-"),
        BOARD.replace(' ', "_"),
        BOARD.replace(' ', "\u{a0}"),
        BOARD.replace("$.#", "$.# ; push it"),
        format!("\n\n########\n\n{}\u{1a}", BOARD.trim_end()),
        format!("{BOARD}Comment:\n####\n#@$#\nComment-End:\n"),
        format!("Comment:\n\n{BOARD}Comment:\nComment-End:\n"),
        "-5#|2#@$.#|#4-#|6#".to_owned(),
        " 5#|2#@$.#|#4 #|6#".to_owned(),
    ];
    for text in spellings {
        let levels: Vec<_> = read(&text).iter().map(written).collect();
        assert_eq!(levels, [format!("{BOARD}\n")], "{text:?}");
    }
}

#[test]
fn titles_go_to_their_own_levels() {
    let cases = [
        ("; A set\n; of two\n; levels\n\n; 1\n\nB\n; 2\n'Two'\n\nB", [Some("1"), Some("2 'Two'")]),
        ("Level 1\nBLevel 2\nB", [Some("Level 1"), Some("Level 2")]),
        ("# 1.\nB\n#2\nB", [Some("1."), Some("2")]),
        ("Title: Set\n\nBTitle: One\nAuthor: Me\n\nBTITLE: Two\n", [Some("One"), Some("Two")]),
        ("Title: One\nBTitle: Two\nB", [Some("One"), Some("Two")]),
        ("#######\n# One #\n#######\n\nB\nB", [Some("One"), None]),
        ("Ba remark on it\n\nB", [None, None]),
    ];
    for (layout, expected) in cases {
        let title = |level| {
            let fields = SokobanSpec::default().details(level).fields;
            fields
                .iter()
                .find(|it| it.0 == "title")
                .map(|(_, title)| title.as_str().unwrap().to_owned())
        };
        let levels = read(&layout.replace('B', BOARD));
        let titles: Vec<_> = levels.iter().map(title).collect();
        assert_eq!(titles, expected.map(|title| title.map(str::to_owned)), "{layout:?}");
    }
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_cause() {
    let cases = [
        (BOARD.replace('@', " "), "line 1: the level from here to line 4 has no player"),
        (BOARD.repeat(2), "line 6: a second player"),
        (BOARD.replace('.', " "), "line 1: this level has 1 box and 0 goals"),
        (BOARD.replace("#    #", "#    "), "line 3: the wall around the player is open"),
        (BOARD.replace('$', "S"), "line 2: `S` is not a square"),
        (BOARD.replace("    ", "\t"), "line 3: a tab has no fixed width"),
        (format!("{}\n{BOARD}", "#".repeat(129)), "line 1: a level has at most 128"),
        ("#\n".repeat(200), "line 129: a level has at most 128"),
        ("999999999999(#|)".to_owned(), "line 1: a level has at most 128"),
        (format!("{BOARD}\n5#|#@$.#|5"), "line 6: a count has nothing to repeat"),
        (format!("{BOARD}\n5#|#@S.#|5#"), "line 6: `S` is not a square"),
        (format!("{BOARD}\n{}", BOARD.replace('#', "X")), "line 7: `X` is not a square"),
        (format!("{BOARD}\n> #####\n> #@$.#\n> #####"), "line 7: `>` is not a square"),
        ("\n1 2 3\n".to_owned(), "line 2: there is no level here"),
    ];
    for (text, expected) in cases {
        let error = SokobanSpec::default()
            .read(&text)
            .and_then(|it| it.into_instances())
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(expected), "{error} for {text:?}");
    }
}

#[test]
fn other_solvers_answers_are_read() {
    let sokoban = Sokoban::new(&read("########\n#@$  . #\n#      #\n########")[0]);
    let pushes = |answer| {
        let mut position = sokoban.start();
        let pushes = sokoban.read_answer(answer)?;
        for &push in &pushes {
            assert!(sokoban.allows(&position, push));
            sokoban.apply(&mut position, push);
        }
        Ok::<_, String>((pushes.len(), sokoban.is_goal(&position)))
    };
    for answer in ["RRR", "rrr", "3R", "R R, R", "2(du)RRRlld"] {
        assert_eq!(pushes(answer), Ok((3, true)), "{answer}");
    }
    assert_eq!(pushes("Rd2ruLdlluRRR"), Ok((5, true)));
    assert_eq!(pushes("RRRR"), Ok((4, false)));
    assert_eq!(pushes("RRRRR").unwrap_err(), "step 5, `R`, pushes a box that is blocked");
    assert_eq!(pushes("Ru").unwrap_err(), "step 2, `u`, walks into a wall");
    assert_eq!(pushes("Rx").unwrap_err(), "step 2, `x`, is not l, u, r or d");
}
