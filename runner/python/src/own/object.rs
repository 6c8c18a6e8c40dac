//! A Python value as a state.

use std::{
    cell::Cell,
    fmt,
    hash::{Hash, Hasher},
};

use pyo3::prelude::*;
use statewalk::State;

thread_local! {
    /// What an `__eq__` has raised, which `PartialEq` has no way to pass on.
    pub(super) static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

pub(super) struct Object {
    pub(super) value: Py<PyAny>,
    pub(super) hash: u32,
    bytes: u32,
}

impl Object {
    /// It counts as so many `bytes` toward the memory limit.
    pub(super) fn new(value: Bound<PyAny>, bytes: u32) -> PyResult<Self> {
        let hash = (value.hash()? as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        Ok(Self { value: value.unbind(), hash: hash as u32, bytes })
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        super::disposal::offer(&mut self.value);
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
    fn clone(&self) -> Self {
        Self { value: Python::attach(|py| self.value.clone_ref(py)), ..*self }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        let compare = || Python::attach(|py| self.value.bind(py).eq(&other.value));
        let keep = |error| RAISED.set(RAISED.take().or(Some(error)));
        self.hash == other.hash
            && (self.value.is(&other.value) || compare().map_err(keep) == Ok(true))
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash.into());
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&repr(&self.value))
    }
}

pub(super) fn repr(value: &Py<PyAny>) -> String {
    Python::attach(|py| value.bind(py).repr().map_or("?".to_owned(), |it| it.to_string()))
}
