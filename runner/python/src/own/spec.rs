//! The puzzle `python` and its heuristics, as a config names them.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use statewalk::{
    Heuristic, Solver,
    derived::{Abstraction, Max, Simplified},
    plugin::{
        AnyPuzzle, Files, HeuristicSpec, InputError, KeyError, PuzzleSpec, Registry, Setup,
        SetupError,
        host::{FileHeuristic, Universal},
    },
};

use super::{
    attempts::{Attempts, Instance},
    estimate::{Estimate, Promises},
    rules::Rules,
};
use crate::{
    files::{self, at_key},
    json,
    learned::LearnedInFile,
};

/// Adds the puzzle, and the heuristic `python` to every puzzle.
pub(crate) fn register(registry: &mut Registry) {
    registry.puzzle::<Spec>().heuristic::<Spec, Own>(Spec::BOUND);
    registry.file_heuristic::<OwnInFile>(Spec::KIND, |puzzle| puzzle == Spec::KIND);
    registry.file_heuristic::<LearnedInFile>(Spec::KIND, |puzzle| puzzle != Spec::KIND);
    registry.mark_builtin();
}

/// A subclass of `statewalk.Puzzle` in a Python file.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Spec {
    /// The file.
    file: Option<String>,
    /// The class, if the file has several.
    class: Option<String>,
    /// Keywords for its method `read`, or else for its constructor.
    #[serde(default)]
    args: Map<String, Value>,
    /// A `statewalk._files.Reader`. A call from Python brings its instances along, and has none.
    #[serde(skip)]
    reader: Option<Py<PyAny>>,
    #[serde(skip)]
    only: Option<Arc<Instance>>,
    /// Searches that shared the GIL would each get only a part of their time.
    #[serde(skip)]
    turn: Mutex<()>,
}

fn instance(problem: &Bound<PyAny>) -> PyResult<Arc<Instance>> {
    Instance::new(problem.py(), problem.extract()?)
}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "python";
    const BOUND: &'static str = "own";
    const LENDS_RULES: bool = true;
    type Instance = Arc<Instance>;
    type Puzzles = (Rules,);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        if self.file.is_none() {
            return Ok(());
        }
        Python::attach(|py| {
            let arguments = (files::module(py, files)?, &self.class, json(&self.args));
            let reader = files::helper(py, "Reader", arguments).map_err(at_key("class"))?;
            let only = reader
                .call_method0("only_instance")
                .and_then(|problem| (!problem.is_none()).then(|| instance(&problem)).transpose());
            (self.only, self.reader) = (only.map_err(at_key("file"))?, Some(reader.unbind()));
            Ok(())
        })
    }

    fn read(&self, text: &str) -> Result<Vec<Arc<Instance>>, InputError> {
        let lack = || InputError::new(0, "[puzzle] needs a `file`, which has the puzzle's class");
        let reader = self.reader.as_ref().ok_or_else(lack)?;
        let read = |py: Python| -> PyResult<_> {
            reader
                .bind(py)
                .call_method1("read", (text,))?
                .try_iter()?
                .map(|it| instance(&it?))
                .collect()
        };
        Python::attach(read).map_err(|error| InputError::new(0, files::describe(&error)))
    }

    fn only_instance(&self) -> Option<Arc<Instance>> {
        self.only.clone()
    }

    fn build(&self, instance: &Arc<Instance>) -> AnyPuzzle {
        match Python::attach(|py| instance.unattended_rules(py)) {
            Ok(rules) => rules.erased(),
            Err(error) => AnyPuzzle::failed(instance.keep_raised(error)),
        }
    }

    fn lend_rules(
        &self,
        instance: &Arc<Instance>,
        solver: &Solver,
        work: &mut dyn FnMut(AnyPuzzle, &Solver),
    ) -> Result<(), String> {
        // A call from Python holds the GIL, and must not wait with it.
        let _turn =
            self.reader.as_ref().map(|_| self.turn.lock().unwrap_or_else(PoisonError::into_inner));
        let run = |py: Python| {
            Attempts::new(instance, solver).run_uncut(py, |rules, it| work(rules.erased(), it))
        };
        Python::attach(run).map_err(|error| instance.keep_raised(error))
    }
}

/// The puzzle's method `heuristic`. Unless that may overestimate, the largest of it and of what
/// `simplify` and `forget` give.
#[derive(Deserialize, JsonSchema)]
struct Own {
    /// In place of all that: what gives a puzzle's heuristic, and what that promises.
    #[serde(skip)]
    named: Option<(Py<PyAny>, Promises)>,
}

impl HeuristicSpec<Rules> for Own {
    type Heuristic = Max<Rules>;

    fn build(&self, rules: &Rules, setup: &Setup) -> Result<Max<Rules>, SetupError> {
        if let Some((bind, promises)) = &self.named {
            let function = Python::attach(|py| bind.call1(py, (&rules.problem.puzzle,)));
            let function = function.map_err(|it| SetupError::Unfit(files::describe(&it)))?;
            return Ok(Max::new(vec![Box::new(Estimate::new(rules, function, *promises))]));
        }
        let given = Estimate::given(rules, f64::INFINITY);
        let mut parts = Vec::<Box<dyn Heuristic<Rules>>>::from_iter(given);
        if parts.iter().all(|given| given.guarantee().is_admissible()) {
            let derived = [
                rules
                    .problem
                    .simplify
                    .as_ref()
                    .map(|_| Universal::Simplified(Simplified::default())),
                rules
                    .problem
                    .forget
                    .as_ref()
                    .map(|_| Universal::Abstraction(Abstraction::default())),
            ];
            for spec in derived.into_iter().flatten() {
                parts.push(Box::new(HeuristicSpec::build(&spec, rules, setup)?));
            }
        }
        Ok(Max::new(parts))
    }
}

/// A function in a Python file, which gets the puzzle and a state. Without a file, a method of the
/// puzzle.
#[derive(Deserialize, JsonSchema)]
struct OwnInFile {
    /// The file.
    file: Option<String>,
    /// The function's name.
    function: String,
    /// Promises that it never overestimates. Only then does it prove.
    #[serde(default)]
    admissible: bool,
    /// Promises also that no move lowers it by more than the move costs.
    #[serde(default)]
    consistent: bool,
    /// Whether it takes a list of states, and gives an estimate for each.
    #[serde(default)]
    batched: bool,
}

impl FileHeuristic for OwnInFile {
    type Opened = Own;

    fn open(&self, files: &Files) -> Result<Own, KeyError> {
        let Self { admissible, consistent, batched, .. } = *self;
        Python::attach(|py| {
            let module = self.file.as_ref().map(|_| files::module(py, files)).transpose()?;
            let bind = files::helper(py, "binder", (module, &self.function));
            let promises = Promises { admissible, consistent, batched };
            Ok(Own { named: Some((bind.map_err(at_key("function"))?.unbind(), promises)) })
        })
    }
}
