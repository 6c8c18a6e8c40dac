//! No text makes a reader panic, or blame a line that it does not have.

use std::collections::HashMap;

use statewalk::{
    Rng,
    plugin::{PuzzleSpec, Reading, input::raw_lines},
    puzzles::*,
    rand::{RngExt, SeedableRng, seq::IndexedRandom},
};

const PIECES: [&str; 28] = [
    "[",
    "]",
    "[[",
    "]]",
    "[]",
    "(",
    ")",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n\n",
    "\r",
    "#",
    "//",
    "0",
    "1",
    "2",
    "-1",
    "x",
    "3x3",
    ".",
    "é",
    "\"",
    "---",
    "Level ",
    "99999999999999999999",
];

/// One of the `texts`, with pieces put in and stretches cut out or repeated.
fn garbled(rng: &mut Rng, texts: &[String]) -> String {
    let mut text = Vec::from_iter(texts.choose(rng).unwrap().chars());
    for _ in 0..rng.random_range(1..5) {
        let start = rng.random_range(0..=text.len());
        let end = text.len().min(start + rng.random_range(0..12));
        match rng.random_range(0..4) {
            0 => _ = text.drain(start..end),
            1 => _ = text.splice(start..start, text[start..end].to_vec()),
            _ => _ = text.splice(start..start, PIECES.choose(rng).unwrap().chars()),
        }
    }
    String::from_iter(text)
}

fn assert_survives<S: PuzzleSpec>(keys: &str) {
    let spec: S = serde_json::from_str(keys).unwrap();
    let cases: HashMap<String, Vec<toml::Table>> =
        toml::from_str(include_str!("../cli/cases.toml")).unwrap();
    let texts =
        Vec::from_iter(cases["case"].iter().map(|it| it["text"].as_str().unwrap().to_owned()));
    for seed in 0..crate::file::rounds() {
        let text = garbled(&mut Rng::seed_from_u64(seed), &texts);
        let errors = match spec.read(&text).map(Into::<Reading<_>>::into) {
            Ok(reading) => reading.instances.into_iter().filter_map(Result::err).collect(),
            Err(error) => vec![error],
        };
        let lines = raw_lines(&text).count() + 1;
        assert!(errors.iter().all(|error| error.line <= lines), "{} {text:?}: {errors:?}", S::KIND);
    }
}

#[test]
fn boards() {
    for keys in ["{}", r#"{ "width": 2 }"#, r#"{ "height": 3 }"#] {
        assert_survives::<floodit::FloodItSpec>(keys);
        assert_survives::<lights_out::LightsOutSpec>(keys);
        assert_survives::<samegame::SameGameSpec>(keys);
        assert_survives::<tiles::TilesSpec>(keys);
    }
    assert_survives::<floodit::FloodItSpec>(r#"{ "format": "lines" }"#);
    assert_survives::<floodit::FloodItSpec>(r#"{ "format": "sized" }"#);
    assert_survives::<lights_out::LightsOutSpec>(r##"{ "on": "#" }"##);
    assert_survives::<inverso::InversoSpec>("{}");
}

#[test]
fn others() {
    assert_survives::<graph::GraphSpec>("{}");
    assert_survives::<grid::GridSpec>(r#"{ "start": [0, 0], "goal": [1, 1] }"#);
    assert_survives::<hanoi::HanoiSpec>("{}");
    assert_survives::<pancake::PancakeSpec>("{}");
    assert_survives::<permutation::PermutationSpec>("{}");
    assert_survives::<sokoban::SokobanSpec>("{}");
    assert_survives::<tsptw::TsptwSpec>("{}");
}
