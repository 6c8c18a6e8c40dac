//! Working memory for a heuristic that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Working memory for each thread that uses a heuristic, such as the queue of a flood fill.
///
/// It lends a value to one thread at a time, and makes another only if all are in use. So every
/// engine, on any number of threads, can call [`estimate`](crate::Heuristic::estimate) without an
/// allocation. An estimate must not depend on what an earlier one left in the value.
///
/// ```
/// use statewalk_core::Scratch;
///
/// let seen: Scratch<Vec<bool>> = Scratch::default();
/// let colours = seen.with(Vec::new, |seen| {
///     seen.clear();
///     seen.resize(6, false);
///     [3, 1, 3].into_iter().for_each(|colour| seen[colour] = true);
///     seen.iter().filter(|&&is_seen| is_seen).count()
/// });
/// assert_eq!(colours, 2);
/// ```
#[derive(Debug)]
pub struct Scratch<T> {
    idle: Mutex<Vec<T>>,
}

impl<T> Scratch<T> {
    /// Runs `work` with a value that no other thread has. If there is none, `make` gives one.
    #[inline(always)]
    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let taken = self.idle().pop();
        let mut value = taken.unwrap_or_else(make);
        let result = work(&mut value);
        self.idle().push(value);
        result
    }

    fn idle(&self) -> MutexGuard<'_, Vec<T>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self { idle: Mutex::default() }
    }
}

/// A clone starts without values, so a heuristic that has scratch space can derive `Clone`.
impl<T> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
