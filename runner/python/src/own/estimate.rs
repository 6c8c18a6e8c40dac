//! A user's function as a heuristic.

use pyo3::{exceptions::PyValueError, prelude::*, types::PyList};
use statewalk::{
    Cost, Guarantee, Heuristic, Properties, Puzzle,
    plugin::host::{estimate_of, scale_of},
};

use super::{
    calls::{number, whole},
    node::Node,
    problem::Function,
    rules::Rules,
};

/// What a user says of a heuristic.
#[derive(Clone, Copy)]
pub(super) struct Promises {
    pub(super) admissible: bool,
    pub(super) consistent: bool,
    pub(super) batched: bool,
}

pub(super) struct Estimate {
    function: Function,
    guarantee: Guarantee,
    scale: Cost,
    is_batched: bool,
    /// Its finite values are cut to this size.
    most: f64,
}

impl Estimate {
    pub(super) fn new(rules: &Rules, function: Function, promises: Promises) -> Self {
        let guarantee = match (promises.consistent, promises.admissible) {
            (true, _) => Guarantee::Consistent,
            (_, true) => Guarantee::Admissible,
            _ => Guarantee::None,
        };
        let (scale, is_batched) = (scale_of(rules, guarantee), promises.batched);
        Self { function, guarantee, scale, is_batched, most: f64::INFINITY }
    }

    /// The problem's own heuristic, if it has one.
    pub(super) fn given(rules: &Rules, most: f64) -> Option<Box<dyn Heuristic<Rules>>> {
        let problem = &*rules.problem;
        let function = Python::attach(|py| Some(problem.heuristic.as_ref()?.clone_ref(py)))?;
        let (admissible, consistent, batched) =
            (problem.admissible, problem.consistent, problem.batched);
        let promises = Promises { admissible, consistent, batched };
        Some(Box::new(Self { most, ..Self::new(rules, function, promises) }))
    }

    #[inline]
    fn ask(&self, py: Python, rules: &Rules, node: &Node) -> PyResult<Cost> {
        self.read(rules, node, &self.function.bind(py).call1((node.object().value(),))?)
    }

    #[inline]
    fn read(&self, rules: &Rules, node: &Node, value: &Bound<PyAny>) -> PyResult<Cost> {
        let is_whole_bound = self.guarantee.is_admissible() && rules.objective().is_none();
        if let Some(bound) = is_whole_bound.then(|| whole(value)).flatten() {
            return Ok(bound.clamp(0, self.most as i64) as Cost);
        }
        let value = number(value, "heuristic", node.object())?;
        let value = if value.is_finite() { value.clamp(-self.most, self.most) } else { value };
        let value = match (self.guarantee.is_admissible(), rules.objective().is_some()) {
            // Costs that the search has not met yet may have fractions, so a bound is not rounded up.
            (true, false) => (value + (value * 8.0 * f64::EPSILON).clamp(0.0, 0.25)).floor(),
            // The last bits of a large sum are worth several units.
            (true, true) if !rules.problem.maximise => value * (1.0 - 8.0 * f64::EPSILON),
            _ => value,
        };
        Ok(estimate_of(rules, node, value, self.guarantee))
    }
}

impl Heuristic<Rules> for Estimate {
    fn estimate(&self, rules: &Rules, node: &Node) -> Cost {
        if !self.is_batched {
            return rules.calls.attempt(|py| self.ask(py, rules, node)).unwrap_or(0);
        }
        let mut estimate = [0];
        self.estimate_batch(rules, &[node], &mut estimate);
        estimate[0]
    }

    fn estimate_batch(&self, rules: &Rules, nodes: &[&Node], estimates: &mut [Cost]) {
        rules.calls.attempt(|py| {
            if !self.is_batched {
                for (node, estimate) in nodes.iter().zip(estimates) {
                    // The search looks at the clock only between batches, and 0 is always a bound.
                    *estimate = match nodes.len() > 1 && rules.calls.is_out_of_time() {
                        true => 0,
                        false => self.ask(py, rules, node)?,
                    };
                }
                return Ok(());
            }
            let states = PyList::new(py, nodes.iter().map(|it| it.object().value()))?;
            let values = self.function.bind(py).call1((states,))?;
            let values = values.try_iter()?.take(nodes.len() + 1).collect::<PyResult<Vec<_>>>()?;
            if values.len() != nodes.len() {
                let cause =
                    format!("heuristic must give a value for each of its {} states", nodes.len());
                return Err(PyValueError::new_err(cause));
            }
            for ((node, value), estimate) in nodes.iter().zip(values).zip(estimates) {
                *estimate = self.read(rules, node, &value)?;
            }
            Ok(())
        });
    }

    fn properties(&self) -> Properties {
        Properties::default()
            .with_scale(self.scale)
            .with_batch_size(if self.is_batched { 4096 } else { 32 })
            .with_batches_preferred(self.is_batched)
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }
}
