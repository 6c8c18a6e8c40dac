//! A user's function as a heuristic.

use pyo3::{exceptions::PyValueError, prelude::*, types::PyList};
use statewalk::{
    Cost, Guarantee, Heuristic, Properties, Puzzle,
    derived::Max,
    plugin::host::{estimate_of, scale_of},
};

use super::{
    functions::{number, whole},
    rules::{Node, Rules},
};

/// The problem's heuristic, in the type for which the engines are compiled anyway. Its finite values
/// are cut to a size of `most`.
pub(super) fn heuristic(rules: &Rules, most: f64) -> Max<Rules> {
    let guarantee = match (rules.problem.consistent, rules.problem.admissible) {
        (true, _) => Guarantee::Consistent,
        (_, true) => Guarantee::Admissible,
        _ => Guarantee::None,
    };
    let (scale, is_batched) = (scale_of(rules, guarantee), rules.problem.batched);
    let estimate = |_| Box::new(Estimate { guarantee, scale, is_batched, most }) as _;
    Max::new(rules.problem.heuristic.iter().map(estimate).collect())
}

struct Estimate {
    guarantee: Guarantee,
    scale: Cost,
    is_batched: bool,
    most: f64,
}

impl Estimate {
    fn read(&self, rules: &Rules, node: &Node, value: &Bound<PyAny>) -> PyResult<Cost> {
        let is_whole_bound = self.guarantee.is_admissible() && rules.objective().is_none();
        if let Some(bound) = is_whole_bound.then(|| whole(value)).flatten() {
            return Ok(bound.clamp(0, self.most as i64) as Cost);
        }
        let value = number(value, "heuristic", &node.object)?;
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

fn function<'a, 'py>(py: Python<'py>, rules: &'a Rules) -> &'a Bound<'py, PyAny> {
    rules.problem.heuristic.as_ref().expect("there is no estimate without it").bind(py)
}

impl Heuristic<Rules> for Estimate {
    fn estimate(&self, rules: &Rules, node: &Node) -> Cost {
        let mut estimate = [0];
        self.estimate_batch(rules, &[node], &mut estimate);
        estimate[0]
    }

    fn estimate_batch(&self, rules: &Rules, nodes: &[&Node], estimates: &mut [Cost]) {
        rules.calls.attempt(|py| {
            let (function, states) = (function(py, rules), nodes.iter().map(|it| &it.object.value));
            if !self.is_batched {
                for ((node, state), estimate) in nodes.iter().zip(states).zip(estimates) {
                    // The search looks at the clock only between batches, and 0 is always a bound.
                    *estimate = match nodes.len() > 1 && rules.calls.is_out_of_time() {
                        true => 0,
                        false => self.read(rules, node, &function.call1((state,))?)?,
                    };
                }
                return Ok(());
            }
            let values = function.call1((PyList::new(py, states)?,))?;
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
