//! The shipped puzzles, which are searched without the GIL.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Sender},
    },
};

use pyo3::{
    prelude::*,
    types::{PyByteArray, PyBytes},
};
use serde_json::{Map, Value};
use statewalk::{
    Cancel, Guarantee, Options, Record,
    host::{self, Call, Input},
    plugin::host::{Labelled, Model},
};
use zerocopy::IntoBytes;

use crate::{
    SHIPPED,
    away::{self, Errand, STACK_BYTES},
    json, refusal,
};

/// A loaded config.
#[pyclass(frozen, module = "statewalk._native")]
pub(crate) struct Runner {
    runner: statewalk::Runner<'static>,
}

/// The instances of one input.
#[pyclass(frozen, module = "statewalk._native")]
pub(crate) struct Instances(host::Instances);

#[derive(FromPyObject)]
enum Given {
    Text(String),
    File(PathBuf),
    Parts(Vec<String>),
}

/// The rows of states as 32-bit integers, and their labels as floats.
type Arrays<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

fn arrays<'py>(py: Python<'py>, Labelled { rows, labels }: &Labelled) -> Arrays<'py> {
    (PyByteArray::new(py, rows.as_bytes()), PyByteArray::new(py, labels.as_bytes()))
}

/// Options that set the keys of a JSON object.
pub(crate) fn options(keys: &str) -> PyResult<Options> {
    let keys: Map<String, Value> = serde_json::from_str(keys).map_err(refusal)?;
    Ok(keys.into_iter().fold(Options::default(), |all, (key, value)| all.set(&key, value)))
}

impl Runner {
    fn call<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Call, Sender<Errand>) -> Result<T, statewalk::Error> + Send,
    ) -> PyResult<T> {
        let cancel = Cancel::default();
        let call = Call::new(&self.runner, cancel.clone());
        away::run(py, &cancel, STACK_BYTES, |errands| work(call, errands))?.map_err(refusal)
    }
}

#[pymethods]
impl Runner {
    /// `config` is a name or a path, unless there are `tables`.
    #[new]
    fn new(
        py: Python,
        config: PathBuf,
        tables: Option<&str>,
        keys: &str,
        threads: Option<usize>,
        seed: u64,
    ) -> PyResult<Self> {
        let options = options(keys)?.with_seed(seed);
        let options = threads.into_iter().fold(options, Options::with_threads);
        let tables = tables.map(serde_json::from_str).transpose().map_err(refusal)?;
        let runner = py.detach(|| match tables {
            Some(tables) => host::load(&SHIPPED, tables, &options),
            None => SHIPPED.load(config, &options),
        });
        Ok(Self { runner: runner.map_err(refusal)? })
    }

    fn take_notes(&self) -> Vec<String> {
        self.runner.take_notes()
    }

    fn read(&self, py: Python, given: Option<Given>) -> PyResult<Instances> {
        let input = match given {
            Some(Given::Text(text)) => Input::Text(text),
            Some(Given::File(path)) => Input::File(path),
            Some(Given::Parts(texts)) => Input::Parts(texts),
            None => Input::Goal,
        };
        self.call(py, |call, _| call.read(&input).map(Instances))
    }

    fn solve(
        &self,
        py: Python,
        instances: &Instances,
        estimate: Option<Py<PyAny>>,
        is_admissible: bool,
    ) -> PyResult<String> {
        // The last owner is this thread, which can release it at once.
        let estimate = estimate.map(Arc::new);
        self.call(py, |call, errands| {
            let model = |estimate| Arc::new(Callback { estimate, is_admissible, errands }) as _;
            let records = call.solve(&instances.0, estimate.clone().map(model))?;
            Ok(json(&Vec::from_iter(records.iter().map(|it| (it, &it.answer, &it.hint)))))
        })
    }

    fn generate(
        &self,
        py: Python,
        count: usize,
        range: [Option<f64>; 2],
        is_unique: bool,
    ) -> PyResult<Vec<String>> {
        self.call(py, |call, _| call.generate(count, range, is_unique))
    }

    fn verify(
        &self,
        py: Python,
        instances: &Instances,
        file: &str,
        text: &str,
    ) -> PyResult<String> {
        self.call(py, |call, _| Ok(json(&call.verify(&instances.0, file, text)?)))
    }

    fn analyse(
        &self,
        py: Python,
        instances: &Instances,
        list: usize,
        slack: Option<f64>,
    ) -> PyResult<String> {
        self.call(py, |call, _| Ok(json(&call.analyse(&instances.0, list, slack)?)))
    }

    fn hardest(&self, py: Python, instances: &Instances) -> PyResult<String> {
        self.call(py, |call, _| Ok(json(&call.hardest(&instances.0)?)))
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        instances: &Instances,
        wants_states: bool,
    ) -> PyResult<(String, Arrays<'py>)> {
        let (counts, states) = self.call(py, |call, _| call.explore(&instances.0, wants_states))?;
        Ok((json(&counts), arrays(py, &states)))
    }
}

#[pymethods]
impl Instances {
    fn states_along<'py>(
        &self,
        py: Python<'py>,
        index: usize,
        answer: &str,
    ) -> PyResult<Arrays<'py>> {
        Ok(arrays(py, &self.0.states_along(index, answer).map_err(refusal)?))
    }

    fn draw(
        &self,
        py: Python,
        index: usize,
        record: &str,
        answer: Option<String>,
        stills: Option<NonZeroUsize>,
    ) -> PyResult<String> {
        let mut record: Record = serde_json::from_str(record).map_err(refusal)?;
        record.answer = answer;
        py.detach(|| host::draw((&self.0, index), &record, stills)).map_err(refusal)
    }
}

/// A heuristic in Python, which the calling thread runs.
struct Callback {
    /// From the bytes of rows and their width to the bytes of as many floats.
    estimate: Arc<Py<PyAny>>,
    is_admissible: bool,
    errands: Sender<Errand>,
}

impl Model for Callback {
    fn guarantee(&self) -> Guarantee {
        if self.is_admissible { Guarantee::Admissible } else { Guarantee::None }
    }

    fn values(&self, rows: Vec<i32>, width: usize) -> Vec<f64> {
        let (estimate, count) = (self.estimate.clone(), rows.len() / width);
        let (reply, values) = mpsc::sync_channel(1);
        _ = self.errands.send(Box::new(move |py| {
            let bytes = estimate.bind(py).call1((PyByteArray::new(py, rows.as_bytes()), width))?;
            let floats = bytes.cast::<PyBytes>()?.as_bytes().as_chunks().0;
            _ = reply.send(floats.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect());
            Ok(())
        }));
        // After an exception the search is cancelled, and what it finds is dropped.
        values.recv().unwrap_or_else(|_| vec![0.0; count])
    }
}
