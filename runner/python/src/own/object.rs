//! A Python value as a state.

use std::{
    cell::Cell,
    fmt,
    hash::{Hash, Hasher},
};

use pyo3::{exceptions::PyTypeError, prelude::*};
use statewalk::State;

thread_local! {
    /// What an `__eq__` has raised, which `PartialEq` has no way to pass on.
    pub(super) static RAISED: Cell<Option<Box<PyErr>>> = const { Cell::new(None) };
}

pub(super) struct Object {
    /// It is taken only when the object is dropped.
    value: Option<Py<PyAny>>,
    pub(super) hash: u64,
    bytes: u32,
}

impl Object {
    /// It counts as so many `bytes` toward the memory limit.
    #[inline]
    pub(super) fn new(value: Bound<PyAny>, bytes: u32) -> PyResult<Self> {
        let hash = value.hash().map_err(|error| unhashable(&value, error))?;
        Ok(Self { value: Some(value.unbind()), hash: hash as u64, bytes })
    }

    pub(super) fn bytes(&self) -> u32 {
        self.bytes
    }

    #[inline]
    pub(super) fn value(&self) -> &Py<PyAny> {
        self.value.as_ref().expect("it has not been dropped")
    }
}

/// Raises what a search would if it had to store `state`.
#[pyfunction]
pub(crate) fn check_state(state: Bound<PyAny>) -> PyResult<()> {
    Object::new(state, 0).map(drop)
}

/// Python's own message names neither the state nor a remedy.
#[cold]
fn unhashable(state: &Bound<PyAny>, error: PyErr) -> PyErr {
    let cause = error.value(state.py()).to_string();
    if !(error.is_instance_of::<PyTypeError>(state.py()) && cause.contains("unhashable")) {
        return error;
    }
    let state: String = repr(state.as_unbound()).chars().take(200).collect();
    PyTypeError::new_err(format!(
        "the state {state} cannot be stored ({cause}). In a state and in all its parts, write \
         tuple(…) for a list, frozenset(…) for a set, tuple(sorted(….items())) for a dict, \
         ….tobytes() for an array, and @dataclass(frozen=True) for a class"
    ))
}

impl Drop for Object {
    #[inline]
    fn drop(&mut self) {
        self.value.take().into_iter().for_each(super::disposal::dispose);
    }
}

impl State for Object {
    /// Python salts the hashes of strings.
    const HAS_STABLE_HASH: bool = false;

    fn heap_bytes(&self) -> usize {
        self.bytes as usize
    }
}

impl Clone for Object {
    #[inline]
    fn clone(&self) -> Self {
        Self { value: Some(Python::attach(|py| self.value().clone_ref(py))), ..*self }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let compare = || Python::attach(|py| self.value().bind(py).eq(other.value()));
        let keep = |error| RAISED.set(RAISED.take().or(Some(Box::new(error))));
        self.hash == other.hash
            && (self.value().is(other.value()) || compare().map_err(keep) == Ok(true))
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&repr(self.value()))
    }
}

pub(super) fn repr(value: &Py<PyAny>) -> String {
    Python::attach(|py| value.bind(py).repr().map_or("?".to_owned(), |it| it.to_string()))
}
