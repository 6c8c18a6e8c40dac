//! Calling a user's functions, and reading what they return.

use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    intern,
    prelude::*,
    types::{PyFloat, PyInt, PyList, PyTuple},
};
use statewalk::{Cancel, host::Abort};

use super::{
    disposal,
    gauge::Gauge,
    object::{Object, RAISED, repr},
    problem::{Function, Problem},
    scale::{MOST_WHOLE, Ruler, Scale},
};

/// From here on, floats miss some whole numbers.
pub(super) const EXACT: f64 = (1u64 << 53) as f64;

/// What a move costs or scores.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    /// Its whole part, up to `MOST_WHOLE`. This has more digits than a float.
    pub(super) whole: i64,
    /// As it was given.
    pub(super) given: f64,
}

/// A move, the state at its other end, and its amount.
pub(super) type Edge = (Py<PyAny>, Object, Amount);

type Wording = dyn Fn(PyErr) -> String + Send + Sync;

/// The calls of one attempt at a search. Engines cannot pass an exception on, so it is kept here and
/// cancels them. No function is called after that, and what they find is dropped.
pub(super) struct Calls {
    pub(super) cancel: Cancel,
    /// The caller's own switch. What the search has found by then still counts.
    interrupt: Cancel,
    is_void: AtomicBool,
    pub(super) ruler: Ruler,
    /// The scale that an amount has called for in place of the ruler's.
    wanted: OnceLock<Scale>,
    /// The bits of the largest amount that was too large to count in full, and of the largest bound
    /// on the score. They sort as the sizes do.
    largest_cut: AtomicU64,
    largest_bound: AtomicU64,
    deadline: OnceLock<Instant>,
    gauge: Gauge,
    raised: Mutex<Option<PyErr>>,
    /// Where nobody will [`conclude`](Self::conclude): what words an exception, for an abort.
    unattended: Option<Box<Wording>>,
}

impl Calls {
    pub(super) fn new(ruler: Ruler, interrupt: Cancel) -> Self {
        Self {
            cancel: Cancel::default(),
            interrupt,
            is_void: false.into(),
            ruler,
            wanted: OnceLock::new(),
            largest_cut: 0.into(),
            largest_bound: 0.into(),
            deadline: OnceLock::new(),
            gauge: Gauge::default(),
            raised: None.into(),
            unattended: None,
        }
    }

    pub(super) fn unattended(ruler: Ruler, wording: Box<Wording>) -> Self {
        Self { unattended: Some(wording), ..Self::new(ruler, Cancel::default()) }
    }

    #[inline]
    pub(super) fn attempt<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        if self.is_void.load(Relaxed) {
            return None;
        }
        let result = RAISED.take().map_or_else(|| Python::attach(call), |error| Err(*error));
        result.map_err(|error| self.fail(error)).ok()
    }

    #[cold]
    pub(super) fn fail(&self, error: PyErr) {
        if let Some(wording) = &self.unattended {
            Abort::with(wording(error));
        }
        self.raised.lock().expect("no swap panicked").get_or_insert(error);
        self.void();
    }

    fn void(&self) {
        self.is_void.store(true, Relaxed);
        self.cancel.trigger();
    }

    pub(super) fn set_time_limit(&self, limit: Option<Duration>) {
        // The search's own clock starts a moment later, and must have run out first.
        let grace = Duration::from_millis(20);
        if let Some(deadline) = limit.and_then(|it| (Instant::now() + grace).checked_add(it)) {
            _ = self.deadline.set(deadline);
        }
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.deadline.get().is_some_and(|&deadline| Instant::now() > deadline)
    }

    pub(super) fn largest_cut(&self) -> Option<f64> {
        Some(f64::from_bits(self.largest_cut.load(Relaxed))).filter(|&size| size > 0.0)
    }

    /// Takes note of what `best_to_come` has given.
    pub(super) fn note_bound(&self, bound: f64) {
        self.largest_bound.fetch_max(bound.abs().min(f64::MAX).to_bits(), Relaxed);
        self.ask_for(self.ruler.for_bound(bound));
    }

    fn ask_for(&self, scale: Option<Scale>) {
        if let Some(scale) = scale {
            _ = self.wanted.set(scale);
            if self.unattended.is_some() {
                self.fail(PyValueError::new_err("a cost has changed since the search met it"));
            }
            self.void();
        }
    }

    /// The scale on which the attempt must be made again, unless it counts.
    pub(super) fn conclude(&self) -> PyResult<Option<Scale>> {
        let (in_comparison, first) =
            (RAISED.take().map(|it| *it), self.raised.lock().expect("no swap panicked").take());
        first.or(in_comparison).map_or(Ok(self.wanted.get().copied()), Err)
    }

    /// Visits what `function`, which is called `name`, yields for `state`, but for infinitely bad moves.
    pub(super) fn for_each_edge(
        &self,
        problem: &Problem,
        (name, function): (&str, &Function),
        state: &Object,
        mut visit: impl FnMut(Edge),
    ) {
        let read = |item: Bound<PyAny>| {
            let listed;
            let parts = match item.cast::<PyTuple>() {
                Ok(parts) => Some(parts),
                Err(_) => {
                    listed = item.cast::<PyList>().ok().map(PyListMethods::to_tuple);
                    listed.as_ref()
                }
            };
            let Some(parts) = parts.filter(|it| it.len() == 3) else {
                let found = repr(item.as_unbound());
                return Err(PyTypeError::new_err(format!(
                    "{name} must yield (move, state, cost), not {found}"
                )));
            };
            let label = parts.get_item(0)?.unbind();
            let place = || format!("the move {} that {name} gives for {state:?}", repr(&label));
            let number = parts.get_borrowed_item(2)?;
            let forbidden = if problem.maximise { f64::NEG_INFINITY } else { f64::INFINITY };
            if !number.is_instance_of::<PyInt>() && real(&number) == Some(forbidden) {
                return Ok(None);
            }
            let amount = self.amount(&number, problem.maximise, &place)?;
            Ok(Some((label, self.gauge.state(problem, parts.get_item(1)?, state)?, amount)))
        };
        if self.interrupt.is_triggered() {
            self.cancel.trigger();
        }
        self.attempt(|py| {
            let mut moves = 0;
            for item in function.bind(py).call1((state.value(),))?.try_iter()? {
                read(item?)?.into_iter().for_each(&mut visit);
                moves += 1;
            }
            if self.unattended.is_none() {
                disposal::go_on(moves);
            }
            // A function that is written in C lets no signal through by itself.
            crate::exit::check(py)
        });
    }

    #[inline]
    pub(super) fn amount(
        &self,
        number: &Bound<PyAny>,
        is_score: bool,
        place: &dyn Fn() -> String,
    ) -> PyResult<Amount> {
        let whole = whole(number);
        if let (Scale::Whole, Some(whole @ 0..MOST_WHOLE), false) =
            (self.ruler.scale, whole, is_score)
        {
            return Ok(Amount { whole, given: whole as f64 });
        }
        self.real_amount(number, is_score, place)
    }

    fn real_amount(
        &self,
        number: &Bound<PyAny>,
        is_score: bool,
        place: &dyn Fn() -> String,
    ) -> PyResult<Amount> {
        let noun = if is_score { "score" } else { "cost" };
        let fault =
            |cause| format!("{} has the {noun} {}, {cause}", place(), repr(number.as_unbound()));
        let given =
            real(number).ok_or_else(|| PyTypeError::new_err(fault("which is no number")))?;
        let cause = match given {
            _ if !given.is_finite() => "which is not finite",
            ..0.0 if !is_score => "which is negative",
            _ if is_score && given.abs() >= EXACT => "which is too large",
            _ => "",
        };
        if !cause.is_empty() {
            return Err(PyValueError::new_err(fault(cause)));
        }
        let to_come = is_score.then(|| f64::from_bits(self.largest_bound.load(Relaxed)));
        self.ask_for(self.ruler.for_amount(given, to_come));
        if given.abs() >= self.ruler.most() {
            self.largest_cut.fetch_max(given.abs().to_bits(), Relaxed);
        }
        Ok(Amount { whole: (given as i64).min(MOST_WHOLE), given })
    }
}

/// What the function called `name` has given for `state`, which must be a number.
pub(super) fn number(value: &Bound<PyAny>, name: &str, state: &Object) -> PyResult<f64> {
    let fault =
        || format!("{name} gives {} for {state:?}, which is no number", repr(value.as_unbound()));
    match real(value) {
        Some(number) if number.is_nan() => Err(PyValueError::new_err(fault())),
        number => number.ok_or_else(|| PyTypeError::new_err(fault())),
    }
}

/// An integer of Python's or of NumPy's. The way through a float is slower, and keeps only 53 bits.
pub(super) fn whole(number: &Bound<PyAny>) -> Option<i64> {
    let is_whole = number.is_instance_of::<PyInt>()
        || !number.is_instance_of::<PyFloat>() && matches!(numpy_kind(number), Some('i' | 'u'));
    is_whole.then(|| number.extract().ok()).flatten()
}

/// NumPy would give a duration or a date as a count of whatever its unit is.
fn real(number: &Bound<PyAny>) -> Option<f64> {
    let is_plain = number.is_instance_of::<PyFloat>() || number.is_instance_of::<PyInt>();
    let is_number = is_plain || !matches!(numpy_kind(number), Some('m' | 'M' | 'c'));
    is_number.then(|| number.extract().ok()).flatten()
}

fn numpy_kind(number: &Bound<PyAny>) -> Option<char> {
    let py = number.py();
    number.getattr(intern!(py, "dtype")).ok()?.getattr(intern!(py, "kind")).ok()?.extract().ok()
}
