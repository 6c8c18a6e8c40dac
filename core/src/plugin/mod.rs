//! What makes a puzzle, a heuristic or an engine selectable from a config.
//!
//! Each has a *spec*: a struct of its config keys, whose doc comments, defaults and ranges become
//! its entry in `statewalk list`. A [`Registry`] compiles every engine for every pair of puzzle
//! and heuristic, so the choice is dynamic and the search loop is not.

// Each module imports only from those above it.
mod draw;
mod files;
mod reading;

mod source;

mod notation;

mod learned;

mod erased;

mod size;
mod spec;

mod instance;

mod catalog;

mod universal;

mod builtin_engines;
mod registry;

mod check;

pub use builtin_engines::BuiltinEngines;
pub use draw::{Cell, Description, Draw, Form, Picture, Place};
pub use erased::{AnyPuzzle, CheckError};
pub use files::Files;
pub use notation::Notation;
pub use reading::{InputError, Reading};
pub use registry::{EngineSet, FitsAll, Registry};
pub use source::{Preamble, Source};
pub use spec::{Details, HeuristicSpec, PuzzleSpec};

pub use crate::{
    control::{Fill, Setup, SetupError, TableStore},
    engines::spec::{EngineSpec, HeuristicRole, KeyError},
    wording::{counted, quoted, rounded},
};

/// The dynamic side of the registry, which the runner drives. It is not a stable interface.
#[doc(hidden)]
pub mod host {
    pub use super::{
        catalog::{Catalog, Kind, schema},
        check::Checker,
        erased::{
            Analysed, Answer, AnyHeuristicSpec, Contenders, Defaults, ErasedPuzzle, Labelled,
            LabelledGraph, PhaseSpec, Played, Replay, SolutionValue, SolveError, Strategy,
        },
        instance::{AnyPuzzleSpec, Instance, Unbuilt},
        learned::{Model, estimate_of, scale_of},
        size::parse_size,
        spec::FileHeuristic,
        universal::Universal,
    };
    pub use crate::{
        control::{Growth, Origin, Scope, Storage, TableKey},
        rules::cost_by_objective,
    };
}
