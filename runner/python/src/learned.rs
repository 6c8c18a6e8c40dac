//! A Python function as the heuristic of a shipped puzzle. It gets states as rows of numbers.

use std::sync::{
    Arc,
    mpsc::{self, Sender},
};

use pyo3::{
    prelude::*,
    types::{PyByteArray, PyBytes},
};
use schemars::JsonSchema;
use serde::Deserialize;
use statewalk::{
    Guarantee,
    host::Abort,
    plugin::{
        Files, KeyError,
        host::{FileHeuristic, Model, Universal},
    },
};
use zerocopy::IntoBytes;

use crate::{
    away::Errand,
    files::{self, at_key},
};

pub(crate) struct Learned {
    /// From the bytes of rows and their width to the bytes of as many floats.
    pub(crate) estimate: Arc<Py<PyAny>>,
    pub(crate) is_admissible: bool,
    /// The thread that runs it for a call from Python. Under a config, any thread does.
    pub(crate) errands: Option<Sender<Errand>>,
}

fn ask(py: Python, estimate: &Py<PyAny>, rows: &[i32], width: usize) -> PyResult<Vec<f64>> {
    let bytes = estimate.bind(py).call1((PyByteArray::new(py, rows.as_bytes()), width))?;
    let floats = bytes.cast::<PyBytes>()?.as_bytes().as_chunks().0;
    Ok(floats.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect())
}

impl Model for Learned {
    fn guarantee(&self) -> Guarantee {
        if self.is_admissible { Guarantee::Admissible } else { Guarantee::None }
    }

    fn values(&self, rows: Vec<i32>, width: usize) -> Vec<f64> {
        let Some(errands) = &self.errands else {
            let values = Python::attach(|py| ask(py, &self.estimate, &rows, width));
            return values.unwrap_or_else(|error| Abort::with(files::describe(&error)));
        };
        let (estimate, count) = (self.estimate.clone(), rows.len() / width);
        let (reply, values) = mpsc::sync_channel(1);
        _ = errands.send(Box::new(move |py| {
            _ = reply.send(ask(py, &estimate, &rows, width)?);
            Ok(())
        }));
        // After an exception the search is cancelled, and what it finds is dropped.
        values.recv().unwrap_or_else(|_| vec![0.0; count])
    }
}

/// A function in a Python file. It gets an array with a row for each state, and gives an estimate for
/// each.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LearnedInFile {
    /// The file.
    #[expect(dead_code)]
    file: String,
    /// The function's name.
    function: String,
    /// Promises that it never overestimates. Only then does it prove.
    #[serde(default)]
    admissible: bool,
}

impl FileHeuristic for LearnedInFile {
    type Opened = Universal;

    fn open(&self, files: &Files) -> Result<Universal, KeyError> {
        Python::attach(|py| {
            let arguments = (files::module(py, files)?, &self.function);
            let estimate = files::helper(py, "learned", arguments).map_err(at_key("function"))?;
            let (estimate, is_admissible) = (Arc::new(estimate.unbind()), self.admissible);
            Ok(Universal::Learned(Arc::new(Learned { estimate, is_admissible, errands: None })))
        })
    }
}
