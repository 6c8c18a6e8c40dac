//! The forms of input that people bring.

use super::{POCKET, costs};
use crate::support::{Folder, run};

/// The cube after `R U`.
const STICKERS: &str = "UUUUUUFFFUBBRRRRRRRRRFFDFFDDDBDDBDDBFFDLLLLLLLLLUBBUBB";

fn answer(input: &str) -> String {
    run("solve cube", input).ok().trim().to_owned()
}

fn with_definition(definition: &str, input: &str) -> Vec<u64> {
    costs(
        &Folder::new().with("d", definition),
        "solve permutation --set puzzle.definition=d",
        input,
    )
}

#[test]
fn stickers_are_no_moves() {
    assert_eq!(answer(&"URFDLB".chars().flat_map(|face| [face; 9]).collect::<String>()), "");
    for before in ["", "1. ", "1\n", "Cube 1: ", "Bob\n"] {
        assert_eq!(answer(&format!("{before}{STICKERS}")), "U' R'", "{before}");
    }
    assert_eq!(answer(&format!("{:?}", Vec::from_iter(STICKERS.chars()))), "U' R'");
    assert_eq!(answer(&format!("U\n{STICKERS}\nR U F")), "U'\nU' R'\nF' U' R'");
    // These have nine of each letter, but are no cube and repeat no letter.
    assert_eq!(answer(&"R U F\nL D B\n".repeat(9)).lines().count(), 18);
    run("solve cube", &format!("R\n{STICKERS} hard one")).names_fault(&[":2"]);
    let rows = STICKERS.as_bytes().chunks(3).map(|it| it.iter().flat_map(|&it| [it as char, ' ']));
    let mut rows = Vec::from_iter(rows.map(String::from_iter));
    run("solve cube", &rows[1..].join("\n")).is_refused(&["54 stickers, but this has 51"]);
    rows.insert(3, "Second side".into());
    run("solve cube", &rows.join("\n")).is_refused(&[":4", "among a cube's stickers"]);
}

#[test]
fn an_error_names_the_impossible_piece() {
    let painted = |changes: &[(usize, u8)]| {
        let mut stickers = Vec::from_iter("WRGYOB".bytes().flat_map(|colour| [colour; 9]));
        changes.iter().for_each(|&(place, colour)| stickers[place] = colour);
        run("solve cube", str::from_utf8(&stickers).unwrap())
    };
    painted(&[(19, b'Y')]).is_refused(&["the edge at UF has the colours `WY`, which no edge has"]);
    painted(&[(19, b'R')]).is_refused(&["edge at UR", "so has the edge at UF"]);
    painted(&[(9, b'G'), (20, b'R')]).is_refused(&["corner at URF", "`WGR`", "in that order"]);
    painted(&[(13, b'W')]).is_refused(&["the centres of U and R are both `W`"]);
    run("solve cube", &STICKERS[..45]).is_refused(&["54 stickers, but this has 45"]);
    for (changes, fault) in [
        (&[(7, b'G'), (19, b'W')][..], "one edge is flipped"),
        (&[(8, b'R'), (9, b'G'), (20, b'W')], "one corner is twisted"),
        (&[(10, b'G'), (19, b'R')], "two pieces are swapped"),
    ] {
        let ran = painted(changes);
        assert!(ran.out == "unsolvable\n" && ran.err.contains(fault), "{ran:?}");
    }
}

#[test]
fn each_way_to_write_a_sequence_means_its_plain_form() {
    let pairs = [
        ("(R2 U2)x3", "R2 U2 R2 U2 R2 U2"),
        ("[R, U]x2", "R U R' U' R U R' U'"),
        ("(R U) x2", "R D"),
        ("(R U)x F", "R U x F"),
        ("F1 R3 U2 L1 D3 (5f)", "F R' U2 L D'"),
        ("R  U2 .  F' (3 moves)", "R U2 F'"),
        ("RUR'U'", "R U R' U'"),
        ("R2U2", "R2 U2"),
        ("Rv U", "U"),
        ("2R", "M'"),
        ("Ub\tR U", "R U"),
        ("\"T perm\",\"R U\"", "R U"),
        ("['R', \"U'\"]", "R U'"),
        ("[\"R\", \"U'\"]", "R U'"),
        ("1;5.31;;R U;2024-05-01 12:00:00;5.31", "R U"),
        ("3. (7.31+[so lucky])   R U", "R U"),
        ("1 R U", "R U"),
    ];
    let (forms, plain): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let [found, meant] = [&forms, &plain].map(|lines| answer(&lines.join("\n")));
    assert_eq!(found.lines().count(), pairs.len());
    for (form, (found, meant)) in forms.iter().zip(found.lines().zip(meant.lines())) {
        assert_eq!(found, meant, "{form}");
    }
}

#[test]
fn a_line_that_is_nearly_an_instance_is_an_error() {
    for (line, cause) in [
        ("F2L", "a name or several moves"),
        ("Ub F2 U L R'", "a name or several moves"),
        ("F\tR' U' F'", "a name or a move"),
        ("Group: B", "may be a title"),
        ("(R U) x3", "may repeat the bracket"),
        ("3 (R U)", "`3` is no move"),
        ("U?", "`U?` is no move"),
        ("R,,U", "empty"),
        ("1,5.31,R U,2024-05-01,note", "is no move"),
        ("cube_UUUUUUFFFUBBRRRRRR", "is no move"),
        ("R U 2", "`2` is no move"),
        ("R U ...", "left out"),
        ("R U hard one", "`hard` is no move"),
        ("R Q, U F", "`Q` is no move"),
        ("sexy (RUR'U')3", "`sexy` is no move"),
        ("My first and hardest scramble: R Q", "`Q` is no move"),
        ("R,U,#REF!,F", "`#REF!` is no move"),
        ("CORNERS\n2 3 4 1 5 6 7 8", "outside a block"),
        ("CPOS 3690", "needs 26 characters"),
    ] {
        run("solve cube", &format!("R\n{line}")).names_fault(&[":2", cause]);
    }
}

#[test]
fn a_record_says_how_its_instance_was_read() {
    let record = &run("solve cube --json", "Ub: R U").records()[0]["details"];
    assert_eq!((&record["size"], &record["title"]), (&"3x3x3".into(), &"Ub".into()));
}

#[test]
fn verify_reads_a_solvers_output() {
    let folder = Folder::new().with("in", "R U\nR U");
    assert_eq!(folder.run("verify cube in -", "U3 R3 (2f)\n2. U' . R'").ok(), "valid 2\nvalid 2\n");
}

#[test]
fn twsearchs_further_forms_are_read() {
    for form in ["StartState s\nCORNERS\n1 2 3 0 4 5 6 7\nEnd", "CPOS 3690CFIL"] {
        assert_eq!(run(&format!("solve {POCKET}"), form).ok(), "U'\n");
    }
    let swaps = "Set P 4 1\nMove A\nP\n2 1 3 4\nEnd\nMove B\nP\n1 3 2 4\nEnd\n";
    assert_eq!(
        with_definition(&format!("{swaps}MoveSequence G H B\nMoveSequence H B A"), "A B A"),
        [1]
    );
    let circle = Folder::new().with("d", format!("{swaps}MoveSequence G H A\nMoveSequence H G B"));
    circle
        .run("solve permutation --set puzzle.definition=d", "A")
        .is_refused(&["d:10", "each other"]);
    // Beyond 62 stickers a slot takes two digits, and pieces 3 and 7 count as 0 and 1.
    let dials = "Set P 2 40\nSolved\nP\n3 7\nEnd\nMove A\nP\n2 1\nEnd\nMove B\nP\n1 2\n1 0\nEnd";
    assert_eq!(with_definition(dials, "CPOS 000e\nCPOS 0e00\nCPOS 1000"), [0, 1, 2]);
}

#[test]
fn cubing_js_definitions_and_their_notations_are_read() {
    let dials = |[first, second, third]: [&str; 3], more: &str| {
        let turn = |delta| {
            format!(r#"{{"P": {{"permutation": [0, 1, 2], "orientationDelta": {delta}}}}}"#)
        };
        let [a, b, c] = ["[1, -1, 0]", "[0, 1, 0]", "[0, 0, 6]"].map(turn);
        format!(
            r#"{{"orbits": [{{"orbitName": "P", "numPieces": 3, "numOrientations": 12}}],
            "defaultPattern": {{"P": {{"pieces": [0, 1, 2]}}}}, {more}
            "moves": {{"{first}": {a}, "{second}": {b}, "{third}": {c}}}}}"#
        )
    };
    let more = r#""experimentalPuzzleDescription": "c f 0", "derivedMoves": {"U_PLUS_": "_"},"#;
    let clock = dials(["U_PLUS_", "R_PLUSPLUS_", "F"], more);
    let turned = r#"{"P": {"pieces": [0, 1, 2], "orientation": [1, 11, 0]}}"#;
    assert_eq!(with_definition(&clock, turned), [1]);
    assert_eq!(
        with_definition(&clock, "U3+ U3-\nU3+ U2- U_PLUS_'\nR++ R--\nU5+ R++"),
        [0, 0, 0, 2]
    );
    // Some files keep the moves of an orbit that they have dropped. A misspelt name is no such orbit.
    let dropped = clock.replace(r#"{"P": {"perm"#, r#"{"Q": {"permutation": [0]}, "P": {"perm"#);
    assert_eq!(with_definition(&dropped, turned), [1]);
    let misspelt = Folder::new().with("d", clock.replace(r#"{"P": {"perm"#, r#"{"Q": {"perm"#));
    misspelt.run("solve permutation --set puzzle.definition=d", "F").is_refused(&["`Q` is no set"]);
    let square = dials(["U_SQ_", "D_SQ_", "_SLASH_"], "");
    assert_eq!(with_definition(&square, "(1,0)/(-1, 3)/\n(2, -3) /"), [1, 3]);
    let layers = Folder::new().with("d", dials(["R", "2f", "3f"], ""));
    let solve = "solve permutation --set puzzle.definition=d";
    assert_eq!(costs(&layers, solve, "R (3f)"), [2]);
    layers.run(solve, "R R (2f)").is_refused(&["a move or the number of moves"]);
}
