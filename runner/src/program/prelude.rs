//! What it takes to write a puzzle, a heuristic or an engine: `use statewalk::prelude::*`.
//!
//! The derive macro for `Deserialize` also needs `serde` among the program's own dependencies.

pub use schemars::{self, JsonSchema};
pub use serde::Deserialize;
pub use statewalk_core::{
    Cost, Dominance, Engine, Guarantee, Heuristic, INFINITE, Packing, Properties, Puzzle, Rng,
    Scratch, Search, Solvability, State, Stop,
    plugin::{
        AnyPuzzle, Cell, Description, Details, Draw, EngineSpec, Files, HeuristicRole,
        HeuristicSpec, InputError, KeyError, Notation, Picture, PuzzleSpec, Reading, Setup,
        SetupError,
    },
    rand::{RngExt, seq::SliceRandom},
    smallvec::SmallVec,
};
pub use statewalk_input as input;
pub use typetag;

pub use super::Statewalk;
