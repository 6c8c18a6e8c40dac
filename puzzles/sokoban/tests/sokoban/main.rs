//! Sokoban against brute force, known optima and untidy files.

mod advisor;
mod formats;
mod game;
mod optima;

use statewalk_core::plugin::PuzzleSpec;
use statewalk_sokoban::{Level, SokobanSpec};

fn read(text: &str) -> Vec<Level> {
    SokobanSpec::default().read(text).unwrap().into_instances().unwrap()
}

/// A file of the public data.
fn data(name: &str) -> String {
    let folder = std::env::var_os("STATEWALK_DATA").expect("STATEWALK_DATA names the data folder");
    std::fs::read_to_string(std::path::Path::new(&folder).join("sokoban").join(name)).unwrap()
}

fn written(level: &Level) -> String {
    SokobanSpec::default().write(level).unwrap()
}
