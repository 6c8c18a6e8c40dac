//! The module `statewalk._native`. The package around it checks arguments and shapes results, so
//! options and records cross as JSON, and arrays as bytes.
#![cfg(feature = "extension")]

mod exit;
mod files;
mod progress;

mod away;

mod learned;

mod shipped;

mod own;

use std::{ffi::OsString, path::PathBuf, sync::LazyLock};

use pyo3::{create_exception, exceptions::PyValueError, prelude::*};
use statewalk::{
    Statewalk,
    host::{self, Program},
};

create_exception!(
    statewalk,
    Error,
    PyValueError,
    "A config or an input was refused, or a search broke a law. The message names the cause."
);

static STATEWALK: LazyLock<Statewalk> = LazyLock::new(|| Statewalk::new().register(own::register));

fn refusal(cause: impl ToString) -> PyErr {
    Error::new_err(cause.to_string())
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("keys are strings")
}

/// Runs a command, and gives its exit status.
#[pyfunction]
fn main(py: Python, words: Vec<PathBuf>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| host::main(&STATEWALK, Program { words }, arguments))
}

/// The records of an experiment's folder, and the notes on them.
#[pyfunction]
fn export(py: Python, words: Vec<PathBuf>, folder: PathBuf) -> PyResult<String> {
    py.detach(|| host::export(&folder, Program { words }).map(|it| json(&it))).map_err(refusal)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        Error,
        exit::end_searches,
        export, main,
        own::{
            check::check,
            check_state,
            questions::{analyse, draw, explore, hardest, verify},
            search::search,
        },
        shipped::{Instances, Runner},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
