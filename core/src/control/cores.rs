//! Idle cores, which a search may borrow.

use std::sync::{
    Arc, Mutex, OnceLock, PoisonError,
    atomic::{AtomicIsize, Ordering::Relaxed},
};

use crate::Stop;

/// A count of idle cores. A batch lends each worker's core when no instance is left to start, so
/// the last hard instances get them all.
///
/// A work-stealing pool would not do: a thread that waits inside one search could steal a whole
/// other instance, and overrun the first one's time limit.
#[derive(Clone, Debug, Default)]
pub struct Cores(Arc<AtomicIsize>);

impl Cores {
    /// Makes `count` more cores available to searches.
    pub fn lend(&self, count: usize) {
        self.0.fetch_add(count.try_into().unwrap_or(isize::MAX), Relaxed);
    }

    /// Lends this thread's core for as long as `wait` blocks. If it is in use by then, the count
    /// is negative until the borrower is done.
    pub fn lend_during<R>(&self, wait: impl FnOnce() -> R) -> R {
        self.lend(1);
        let result = wait();
        self.0.fetch_sub(1, Relaxed);
        result
    }

    /// Counts one more thread as running, until the result is dropped.
    pub(super) fn occupy(&self) -> Occupied {
        self.0.fetch_sub(1, Relaxed);
        Occupied(self.clone())
    }

    /// How many cores are idle now.
    pub fn idle(&self) -> usize {
        self.0.load(Relaxed).max(0) as usize
    }

    /// Runs `work` on this thread, and at the same time on up to `most - 1` idle cores.
    pub fn broadcast(&self, most: usize, work: &(dyn Fn() + Sync)) {
        let wanted = most.saturating_sub(1).try_into().unwrap_or(isize::MAX);
        let take = |idle: isize| (idle.min(wanted) > 0).then(|| idle - idle.min(wanted));
        let Ok(idle) = self.0.fetch_update(Relaxed, Relaxed, take) else { return work() };
        let borrowed = idle.min(wanted) as usize;
        std::thread::scope(|scope| {
            for _ in 0..borrowed {
                // Where the system refuses a thread, the others do its share.
                drop(std::thread::Builder::new().spawn_scoped(scope, work));
            }
            work();
        });
        self.lend(borrowed);
    }

    /// Runs `work` on every task, in any order, until one is stopped.
    pub fn for_each<T>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let (count, queue) = (tasks.len(), Mutex::new(tasks));
        self.repeat(count, &|| {
            let task = queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            task.map(&work)
        })
    }

    /// Calls `run_next` on up to `most` cores, until it has no task left or one is stopped.
    fn repeat(
        &self,
        most: usize,
        run_next: &(dyn Fn() -> Option<Result<(), Stop>> + Sync),
    ) -> Result<(), Stop> {
        let first_stop = OnceLock::new();
        self.broadcast(most, &|| {
            while first_stop.get().is_none()
                && let Some(result) = run_next()
            {
                if let Err(stop) = result {
                    first_stop.get_or_init(|| stop);
                }
            }
        });
        first_stop.into_inner().map_or(Ok(()), Err)
    }
}

/// The core of a thread that did not borrow it.
pub(super) struct Occupied(Cores);

impl Drop for Occupied {
    fn drop(&mut self) {
        self.0.lend(1);
    }
}
