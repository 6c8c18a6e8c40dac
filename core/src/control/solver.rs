//! The conditions under which searches run.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use super::build::Build;
use crate::{Cancel, Cores, Cost, Limits, MemoryPool, Monitor, PhaseName, Pruning};

/// A running search, as an observer sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Time since the search began.
    pub seconds: f64,
    /// The cost of the best solution so far.
    pub cost: Option<Cost>,
    /// No solution is cheaper than this.
    pub lower_bound: Cost,
    /// States expanded so far.
    pub expanded: u64,
    /// The value of the best solution so far, if the puzzle has an [`Objective`](crate::Objective).
    pub value: Option<f64>,
    /// No solution's value is better than this.
    pub value_bound: Option<f64>,
    /// Whether a higher value is better.
    pub maximises: bool,
    /// The phase that is running, which is `tables` while a heuristic is being built.
    pub phase: Option<PhaseName>,
    /// How long the search may still run, by the time limit or, with a solution, the soft time.
    pub time_left: Option<Duration>,
}

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

/// Runs work on a new thread with a stack of so many bytes, and waits for it.
type NewStack = dyn Fn(usize, &mut (dyn FnMut() + Send)) -> std::io::Result<()> + Send + Sync;

/// The conditions under which searches run. Clones share memory, cores and cancellation.
///
/// ```
/// # use statewalk_core::{MemoryPool, Solver};
/// let mut solver = Solver::new().with_threads(4);
/// solver.limits.time = Some(std::time::Duration::from_secs(10));
/// solver.memory = MemoryPool::new(1 << 30);
/// ```
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Solver {
    /// The limits on each search.
    pub limits: Limits,
    /// Which of the puzzle's knowledge engines use.
    pub pruning: Pruning,
    /// The seed for engines that use chance.
    pub seed: u64,
    /// The memory that all searches share.
    pub memory: MemoryPool,
    /// The cores that searches may borrow beside their own.
    pub cores: Cores,
    /// Stops all searches.
    pub cancel: Cancel,
    /// Whether each outcome gets an [`explanation`](crate::Outcome::explanation).
    pub explains: bool,
    pub(crate) observer: Option<Observer>,
    pub(crate) new_stack: Option<Arc<NewStack>>,
    /// The build of a heuristic that this solver serves.
    pub(crate) build: Option<Arc<Build>>,
}

impl Solver {
    /// One thread, no limits and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets one search use up to `threads` threads. The moves do not depend on the number.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.cores = Cores::default();
        self.cores.lend(NonZeroUsize::new(threads).map_or(0, |threads| threads.get() - 1));
        self
    }

    /// A monitor for work outside a search that must keep these limits. Its clock starts now.
    pub fn monitor(&self) -> Monitor<'_> {
        Monitor::new(self)
    }

    /// For a host whose puzzles need a lock, which must follow a deep recursion to its new thread.
    #[doc(hidden)]
    pub fn with_new_stacks(self, new_stack: Arc<NewStack>) -> Self {
        Self { new_stack: Some(new_stack), ..self }
    }

    /// Calls `observer` at each better solution, and about ten times a second in between.
    pub fn with_observer(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }
}
