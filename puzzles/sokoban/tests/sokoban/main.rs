//! Sokoban against brute force, known optima and untidy files.

mod formats;
mod optima;

use statewalk_core::plugin::PuzzleSpec;
use statewalk_sokoban::{Level, SokobanSpec};

fn read(text: &str) -> Vec<Level> {
    SokobanSpec::default().read(text).unwrap().into_instances().unwrap()
}

fn written(level: &Level) -> String {
    SokobanSpec::default().write(level).unwrap()
}
