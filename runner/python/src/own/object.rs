//! A Python value as a state.

use std::{
    cell::Cell,
    fmt,
    hash::{Hash, Hasher},
    ptr,
};

use pyo3::{
    exceptions::PyTypeError,
    ffi,
    prelude::*,
    types::{PyInt, PyString, PyTuple},
};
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

    /// What `function` gives for it.
    ///
    /// Under the stable ABI, pyo3's `call1` makes a tuple for each call, which takes a few percent of
    /// the time of the benchmark's A*.
    #[inline]
    #[expect(unsafe_code)]
    pub(super) fn pass_to<'py>(&self, function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (state, end) = (self.value().as_ptr(), ptr::null_mut::<ffi::PyObject>());
        // SAFETY: `function` shows that this thread is attached, and both objects outlive the call.
        // The list of arguments ends with null. The call gives a new reference, or null and an error.
        unsafe {
            let result = ffi::PyObject_CallFunctionObjArgs(function.as_ptr(), state, end);
            Bound::from_owned_ptr_or_err(function.py(), result)
        }
    }

    /// A clone that is to be stored.
    ///
    /// A tuple of numbers and strings lies on no cycle, so Python's collector drops it from its lists,
    /// but only after three passes over its items. Those take 6% of the time of the benchmark's A*.
    #[inline]
    #[expect(unsafe_code)]
    pub(super) fn for_storage(&self) -> Self {
        let is_atom = |item: Borrowed<PyAny>| {
            item.is_exact_instance_of::<PyInt>() || item.is_exact_instance_of::<PyString>()
        };
        Python::attach(|py| {
            let value = self.value().bind(py);
            if value.cast_exact::<PyTuple>().is_ok_and(|it| it.iter_borrowed().all(is_atom)) {
                // SAFETY: This thread is attached. A tuple has the collector's header, and the call
                // does nothing to one that is not tracked.
                unsafe { ffi::PyObject_GC_UnTrack(value.as_ptr().cast()) }
            }
            Self { value: Some(value.clone().unbind()), ..*self }
        })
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
