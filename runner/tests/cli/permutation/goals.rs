//! Partial goals, against a cube in space.

use std::collections::HashSet;

use statewalk::{Rng, rand::SeedableRng};

use super::{
    competition::first_net,
    costs,
    geometry::Shape,
    simulator::{Cube, Turn, powers, sequence},
};
use crate::support::{Folder, run};

const FACES: &str = "U R F D L B";
const GOALS: [&str; 3] = ["cross", "f2l", "oll"];

/// Whether a goal of the cube asks for the sticker with this number.
fn is_asked_for(goal: &str, sticker: usize) -> bool {
    match (goal, sticker / 9, sticker % 9) {
        (_, _, 4) | ("oll", 0, _) | ("f2l" | "oll", 3, _) => true,
        (_, 0, _) => false,
        ("cross", 3, cell) => cell % 2 == 1,
        ("cross", _, cell) => cell == 7,
        (_, _, cell) => cell >= 3,
    }
}

/// A test of whether a cube meets `goal` on the colour that `start` has below, however it is held.
fn goal_test(goal: &str, start: Cube) -> impl Fn(&Cube) -> bool {
    let turns = ["x", "x2", "x'", "z", "z'"].map(Turn::named);
    let (colour, goal) = (start.0[31], goal.to_owned());
    move |cube| {
        let mut held = std::iter::once(*cube).chain(turns.iter().map(|turn| cube.turned(turn)));
        let Cube(stickers) = held.find(|it| it.0[31] == colour).unwrap();
        (0..54).all(|it| !is_asked_for(&goal, it) || stickers[it] == stickers[it / 9 * 9 + 4])
    }
}

fn is_within(start: Cube, turns: &[Turn], moves: usize, is_met: impl Fn(&Cube) -> bool) -> bool {
    let (mut seen, mut layer) = (HashSet::from([start]), vec![start]);
    for _ in 0..moves {
        let next = layer.iter().flat_map(|cube| turns.iter().map(|turn| cube.turned(turn)));
        layer = next.filter(|&cube| seen.insert(cube)).collect();
    }
    seen.iter().any(is_met)
}

fn keys(goal: &str, moves: &str) -> String {
    let moves = Vec::from_iter(moves.split(' ').map(|it| format!("'{it}'"))).join(",");
    format!("cube --set puzzle.goal={goal} --set puzzle.moves=[{moves}] --memory-limit 300MiB")
}

#[test]
fn an_answer_is_a_shortest_way_to_the_goal_on_the_face_that_is_down() {
    let rng = &mut Rng::seed_from_u64(1);
    for (moves, depth) in [(FACES, 2), ("R U", 5), ("U M", 5), ("R r U F", 3)] {
        let turns = Vec::from_iter(powers(moves, "half-turn").iter().map(|it| Turn::named(it)));
        for (goal, engine) in GOALS.into_iter().zip(["a-star", "auto", "ida-star"]) {
            let mut scramble =
                || sequence(rng, "x y z", 2) + " " + &sequence(rng, moves, depth + 2);
            let scrambles = Vec::from_iter((0..8).map(|_| scramble()));
            let folder = Folder::new().with("in", scrambles.join("\n"));
            let keys = format!("{} --set engine.kind={engine}", keys(goal, moves));
            let answers = folder.run(&format!("solve {keys} in"), "").ok();
            assert_eq!(answers.lines().count(), scrambles.len());
            for (scramble, answer) in scrambles.iter().zip(answers.lines()) {
                let (start, context) =
                    (Cube::after(scramble), format!("{keys}: {scramble}: {answer}"));
                let is_met = goal_test(goal, start);
                assert!(is_met(&Cube::after(&format!("{scramble} {answer}"))), "{context}");
                let shorter = answer.split_whitespace().count().checked_sub(1);
                let is_beaten = |moves: usize| is_within(start, &turns, moves.min(depth), &is_met);
                assert!(!shorter.is_some_and(is_beaten), "{context}");
            }
        }
    }
}

#[test]
fn a_goal_is_unsolvable_only_if_the_moves_cannot_reach_it() {
    let rng = &mut Rng::seed_from_u64(2);
    // These groups are small enough to search whole.
    for (goal, moves) in [("cross", "M E S"), ("f2l", "R L M"), ("oll", "U2 M2 R2")] {
        let turns = Vec::from_iter(powers(moves, "half-turn").iter().map(|it| Turn::named(it)));
        let scrambles =
            Vec::from_iter((0..16).map(|_| sequence(rng, &format!("{moves} F D x y"), 4)));
        let solve = format!("solve {} --json", keys(goal, moves));
        let found = run(&solve, &scrambles.join("\n")).records();
        let found = Vec::from_iter(found.iter().map(|it| it["status"] != "unsolvable"));
        let starts = scrambles.iter().map(|it| Cube::after(it));
        let truth = Vec::from_iter(starts.map(|it| is_within(it, &turns, 99, goal_test(goal, it))));
        assert!(truth.contains(&true) && truth.contains(&false), "{moves}");
        assert_eq!(found, truth, "{solve}: {scrambles:?}");
    }
}

#[test]
fn verify_accepts_just_what_meets_the_goal() {
    let rng = &mut Rng::seed_from_u64(3);
    for goal in GOALS {
        let pair = |_| [sequence(rng, "R U x y", 2), sequence(rng, "R U r M y", 2)];
        let pairs = Vec::from_iter((0..300).map(pair));
        let column = |at: usize| Vec::from_iter(pairs.iter().map(|it| &*it[at])).join("\n");
        let verify = format!("verify {} in - --json", keys(goal, FACES));
        let verdicts = Folder::new().with("in", column(0)).run(&verify, &column(1)).records();
        let is_met = |[scramble, answer]: &[String; 2]| {
            goal_test(goal, Cube::after(scramble))(&Cube::after(&format!("{scramble} {answer}")))
        };
        let truth = Vec::from_iter(pairs.iter().map(is_met));
        assert!(truth.contains(&true) && truth.contains(&false));
        assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it["cost"].is_u64())), truth, "{goal}");
    }
}

#[test]
fn the_cross_has_the_published_layers() {
    let explored = run("explore cube --set puzzle.goal=cross --node-limit 2000", "").out;
    assert_eq!(super::counts(&explored)[..5], [1, 15, 158, 1394, 9809]);
}

#[test]
fn every_form_of_a_position_and_of_a_pattern_gives_the_same_moves() {
    let stickers =
        String::from_iter(Cube::after("x F U").0.map(|it| b"WRGYOB"[it as usize] as char));
    let folder = Folder::new()
        .with("plain", "Goal cross\nEDGES\n? ? ? ? 5 6 7 8 ? ? ? ?\nCORNERS\n?\nEnd\n")
        .with(
            "typed",
            "\u{feff}Goal for my first step\r\n\r\nsolved\r\ncorners\r\n?,?,?,?,?,?,?,?\r\nedges\r\n\
             1;1;1;1;5;6;7;8;1;1;1;1 # as in twsearch\r\n? ? ? ? 0 0 0 0 ? ? ? ?\r\nEND",
        )
        .with(
            "json",
            r#"{"EDGES": {"pieces": [0,0,0,0,4,5,6,7,0,0,0,0], "orientationMod": [1,1,1,1,0,0,0,0,1,1,1,1]},
                "CORNERS": {"pieces": [0,0,0,0,0,0,0,0], "orientationMod": [1,1,1,1,1,1,1,1]}}"#,
        );
    let flipped = "Scramble s\nEDGES\n10 2 3 4 9 6 7 8 1 5 11 12\n1 0 0 0 1 0 0 0 1 1 0 0\nEnd";
    for goal in ["cross", "Cross", "plain", "typed", "json"] {
        let positions = format!("x F U\n{stickers}\n{flipped}");
        let answers = folder.run(&format!("solve cube --set puzzle.goal={goal}"), &positions);
        assert_eq!(answers.ok(), "F'\n".repeat(3), "{goal}");
    }
}

#[test]
fn any_definition_can_name_goals_with_wildcards_groups_and_other_places() {
    let swaps =
        "Set P 4 1\nMove A\nP\n2 1 3 4\nEnd\nMove B\nP\n1 3 2 4\nEnd\nMove C\nP\n1 2 4 3\nEnd";
    let goals = [
        ("last", "? ? ? 4", 3),
        ("halves", "1 1 2 2", 4),
        ("moved", "? ? 4 ?", 2),
        ("all", "4 3 1 2", 1),
    ];
    let blocks = goals.map(|(name, pieces, _)| format!("\nGoal {name}\nP\n{pieces}\nEnd"));
    let folder = Folder::new().with("d.tws", swaps.to_owned() + &blocks.concat());
    for (name, _, cost) in goals {
        let keys = format!("permutation --set puzzle.definition=d.tws --set puzzle.goal={name}");
        assert_eq!(costs(&folder, &format!("solve {keys}"), "Scramble s\nP\n4 3 2 1\nEnd"), [cost]);
        folder.run(&format!("check {keys}"), "").ok();

        let hardest =
            folder.run(&format!("analyse {keys} --hardest --json"), "").records().remove(0);
        let starts = folder.run(&format!("analyse {keys} --hardest"), "").ok();
        let again = costs(&folder, &format!("solve {keys}"), &starts);
        assert!(!again.is_empty() && again.iter().all(|&it| hardest["cost"] == it), "{starts}");
    }
}

#[test]
fn a_cube_without_fixed_centres_meets_a_pattern_however_it_is_held() {
    let rng = &mut Rng::seed_from_u64(4);
    let centres = "1 1 1 1 ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ? ?";
    let pattern = format!("Goal white\nCORNERS\n?\nWINGS\n?\nXCENTERS\n{centres}\nEnd");
    let scrambles = Vec::from_iter((0..8).map(|_| sequence(rng, "Uw Rw Fw Lw R x", 4)));
    let solve = "solve permutation --set puzzle.definition=4x4x4 --set puzzle.goal=g";
    let answers = Folder::new().with("g", pattern).run(solve, &scrambles.join("\n")).ok();
    for (scramble, answer) in scrambles.iter().zip(answers.lines()) {
        let has_white_centre = |moves: &str| {
            let colours = Shape::named("4x4x4").after(moves);
            colours.chunks(16).any(|face| [5, 6, 9, 10].iter().all(|&it| face[it] == 0))
        };
        assert!(has_white_centre(&format!("{scramble} {answer}")), "{scramble}: {answer}");
        assert_eq!(has_white_centre(scramble), answer.is_empty(), "{scramble}: {answer}");
    }
    assert!(answers.lines().any(|it| !it.is_empty()));
}

#[test]
fn the_laws_hold_under_each_goal() {
    for (goal, moves) in [("cross", FACES), ("f2l", "R U"), ("oll", FACES), ("oll", "R r U M")] {
        run(&format!("check {} --node-limit 100", keys(goal, moves)), "").ok();
    }
}

#[test]
fn a_net_is_grey_where_the_goal_asks_for_nothing() {
    for goal in GOALS {
        let shown = run(&format!("show cube --set puzzle.goal={goal}"), "z2 y").ok();
        let stickers = Cube::after("z2 y").0.into_iter().enumerate();
        let label = |(it, face): (usize, u8)| match is_asked_for(goal, it) {
            true => char::from(b"URFDLB"[usize::from(face)]),
            false => '.',
        };
        assert_eq!(first_net(&shown, 3), String::from_iter(stickers.map(label)), "{goal}");
    }
}

#[test]
fn each_mistake_in_a_pattern_is_named_with_its_line() {
    let corners = |rows: &str| format!("Goal g\nEDGES\n?\nCORNERS\n{rows}\nEnd");
    let mistakes: [(String, &[&str]); 8] = [
        (corners("? ? ?"), &["g:5", "8 pieces"]),
        (corners("? ? ? ? ? ? ? 9"), &["g:5", "no piece 9"]),
        (corners("1 1 1 1 2 3 4 5"), &["g:5", "piece 2", "group 1"]),
        (corners("?\n0 0 0 0 ? ? ? ?"), &["g:5", "a number of its own"]),
        (corners("?") + "\n" + &corners("?"), &["g:8", "one pattern"]),
        ("Goal g\nEDGES\n?\nEnd".into(), &["g:1", "leaves out `CORNERS`"]),
        ("EDGES\n?\nCORNERS\n?\nEnd".into(), &["g:1", "`Goal NAME`"]),
        ("Goal g\nEDGES\n?\nCORNERS\n?".into(), &["g:1", "no `End`"]),
    ];
    for (text, parts) in mistakes {
        Folder::new().with("g", text).run("solve cube --set puzzle.goal=g", "R").is_refused(parts);
    }
    run("solve cube --set puzzle.goal=pll", "R").is_refused(&["solved, cross, f2l, oll"]);
}
