//! Freeing millions of states takes longer than a time limit or Ctrl-C may. So when an engine drops
//! many at once, they are put aside, and freed when there is time.

use std::{
    cell::{Cell, RefCell},
    thread,
    time::Instant,
};

use pyo3::prelude::*;

use crate::exit::{self, Searching};

thread_local! {
    /// How many more values are freed as they are dropped. Outside a search, all are.
    static ROOM: Cell<u64> = const { Cell::new(u64::MAX) };
    static PUT_OFF: RefCell<Vec<Py<PyAny>>> = const { RefCell::new(Vec::new()) };
}

/// So many are freed between two looks at the clock, or before the GIL is let go.
const AT_ONCE: usize = 1 << 13;

/// Frees `value`, or puts it aside.
#[inline]
pub(super) fn dispose(value: Py<PyAny>) {
    match ROOM.get() {
        0 => put_off(value),
        room => ROOM.set(room - 1),
    }
}

#[cold]
fn put_off(value: Py<PyAny>) {
    PUT_OFF.with_borrow_mut(|values| values.push(value));
}

/// Notes that the search has made so many further `moves`. What it has put aside is freed faster than
/// those can make new states.
#[inline]
pub(super) fn go_on(moves: usize) {
    const FREED_PER_MOVE: usize = 16;
    ROOM.set(AT_ONCE as u64);
    if PUT_OFF.with_borrow(|values| !values.is_empty()) {
        free_some(FREED_PER_MOVE * (moves + 1));
    }
}

/// Tells whether more are left.
#[cold]
fn free_some(most: usize) -> bool {
    // A `__del__` may start a search, so nothing is freed while the list is borrowed.
    let (some, left) = PUT_OFF.with_borrow_mut(|values| {
        (values.split_off(values.len().saturating_sub(most)), values.len())
    });
    drop(some);
    left > 0
}

/// Frees what was put aside. Whatever is left at the `deadline` is freed by another thread.
pub(super) fn finish(py: Python, deadline: Option<Instant>) {
    ROOM.set(u64::MAX);
    while free_some(AT_ONCE) && deadline.is_none_or(|deadline| Instant::now() < deadline) {}
    let mut values = PUT_OFF.take();
    if values.is_empty() {
        return;
    }
    let Ok(searching) = Searching::begin(py) else { return };
    _ = thread::Builder::new().spawn(move || {
        let _searching = searching;
        while !values.is_empty() {
            let rest = values.len().saturating_sub(AT_ONCE);
            if Python::attach(|py| exit::check(py).map(|()| values.truncate(rest)).is_err()) {
                // The process is ending.
                return std::mem::forget(values);
            }
        }
    });
}
