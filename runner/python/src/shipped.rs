//! The shipped puzzles, which are searched without the GIL.

use std::{
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, mpsc::Sender},
};

use pyo3::{prelude::*, types::PyByteArray};
use serde_json::{Map, Value};
use statewalk::{
    Cancel, Options, Record,
    host::{self, Abort, Call, Input},
    plugin::host::Labelled,
};
use zerocopy::IntoBytes;

use crate::{
    STATEWALK,
    away::{self, Errand, STACK_BYTES},
    json,
    learned::Learned,
    progress, refusal,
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

/// The solution as a filmstrip of up to so many `stills`, or else as the player.
pub(crate) fn draw(
    instance: (&host::Instances, usize),
    record: &str,
    answer: Option<String>,
    stills: Option<NonZeroUsize>,
) -> PyResult<String> {
    let mut record: Record = serde_json::from_str(record).map_err(refusal)?;
    record.answer = answer;
    Abort::catch(|| host::draw(instance, &record, stills)).map_err(refusal)?.map_err(refusal)
}

/// A function that gets the fields of a `statewalk.Progress`.
type Watch = Option<Py<PyAny>>;

impl Runner {
    fn call<T: Send>(
        &self,
        py: Python,
        watch: Watch,
        work: impl FnOnce(Call, Sender<Errand>) -> Result<T, statewalk::Error> + Send,
    ) -> PyResult<T> {
        let (cancel, watch) = (Cancel::default(), watch.map(Arc::new));
        let mut call = Call::new(&self.runner, cancel.clone());
        let watched = |errands: Sender<Errand>| {
            // A paused build may keep the solver, and must not keep the channel open with it.
            let sender = Arc::new(errands.clone());
            if let Some(watch) = watch.clone() {
                let sender = Arc::downgrade(&sender);
                call.solver = call.solver.with_observer(progress::observer(move |standing| {
                    let watch = watch.clone();
                    let tell: Errand = Box::new(move |py| watch.call1(py, standing).map(drop));
                    _ = sender.upgrade().map(|it| it.send(tell));
                }));
            }
            Abort::catch(|| work(call, errands))
        };
        away::run(py, &cancel, STACK_BYTES, watched)?.map_err(refusal)?.map_err(refusal)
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
            Some(tables) => host::load(&STATEWALK, tables, &options),
            None => STATEWALK.load(config, &options),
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
        self.call(py, None, |call, _| call.read(&input).map(Instances))
    }

    fn solve(
        &self,
        py: Python,
        instances: &Instances,
        estimate: Option<Py<PyAny>>,
        is_admissible: bool,
        watch: Watch,
    ) -> PyResult<String> {
        // The last owner is this thread, which can release it at once.
        let estimate = estimate.map(Arc::new);
        self.call(py, watch, |call, errands| {
            let errands = Some(errands);
            let model = |estimate| Arc::new(Learned { estimate, is_admissible, errands }) as _;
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
        watch: Watch,
    ) -> PyResult<Vec<String>> {
        self.call(py, watch, |call, _| call.generate(count, range, is_unique))
    }

    fn verify(
        &self,
        py: Python,
        instances: &Instances,
        file: &str,
        text: &str,
    ) -> PyResult<String> {
        self.call(py, None, |call, _| Ok(json(&call.verify(&instances.0, file, text)?)))
    }

    fn analyse(
        &self,
        py: Python,
        instances: &Instances,
        list: usize,
        slack: Option<f64>,
        watch: Watch,
    ) -> PyResult<String> {
        self.call(py, watch, |call, _| Ok(json(&call.analyse(&instances.0, list, slack)?)))
    }

    fn hardest(&self, py: Python, instances: &Instances, watch: Watch) -> PyResult<String> {
        self.call(py, watch, |call, _| Ok(json(&call.hardest(&instances.0)?)))
    }

    fn explore<'py>(
        &self,
        py: Python<'py>,
        instances: &Instances,
        wants_states: bool,
        watch: Watch,
    ) -> PyResult<(String, Arrays<'py>)> {
        let (counts, states) =
            self.call(py, watch, |call, _| call.explore(&instances.0, wants_states))?;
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
        let states = Abort::catch(|| self.0.states_along(index, answer)).map_err(refusal)?;
        Ok(arrays(py, &states.map_err(refusal)?))
    }

    fn draw(
        &self,
        py: Python,
        index: usize,
        record: &str,
        answer: Option<String>,
        stills: Option<NonZeroUsize>,
    ) -> PyResult<String> {
        py.detach(|| draw((&self.0, index), record, answer, stills))
    }
}
