//! The Python files that a config names.

use pyo3::{call::PyCallArgs, prelude::*};
use statewalk::plugin::{Files, KeyError};

/// Calls a function of `statewalk._files`.
pub(crate) fn helper<'py>(
    py: Python<'py>,
    name: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("statewalk._files")?.call_method1(name, arguments)
}

/// An exception in one line, with the file and the line of the user's code that raised it.
pub(crate) fn describe(error: &PyErr) -> String {
    Python::attach(|py| {
        let text = helper(py, "describe", (error.value(py), error.traceback(py)));
        text.and_then(|it| it.extract()).unwrap_or_else(|_| error.to_string())
    })
}

/// Blames the config's `key` for an exception.
pub(crate) fn at_key(key: &'static str) -> impl Fn(PyErr) -> KeyError {
    move |error| KeyError::new(key, describe(&error))
}

/// The module in the file that the key `file` names. It and the modules beside it that it imports are
/// read through `files`, so that an experiment knows them all.
pub(crate) fn module<'py>(py: Python<'py>, files: &Files) -> Result<Bound<'py, PyAny>, KeyError> {
    let path = files.path("file").unwrap_or_default();
    let sources = helper(py, "Sources", (path, files.text("file")?)).map_err(at_key("file"))?;
    let run = || {
        while let Some(name) = sources.call_method0("next_import")?.extract::<Option<String>>()? {
            // Any other module is an installed one.
            if let Ok(text) = files.text(&format!("file/{name}.py")) {
                sources.call_method1("add", (name, text))?;
            }
        }
        sources.call_method0("run")
    };
    run().map_err(at_key("file"))
}
