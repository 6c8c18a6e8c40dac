//! Phases: searches that run in turn, each with a budget, and share the best solution and the bound.
//!
//! A budget counts nodes, so that a run repeats exactly. Threads would race for its last nodes. So an
//! engine gets no further cores under a budget, unless it works [in steps](Monitor::in_steps).

use std::sync::{
    Mutex, MutexGuard,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use arrayvec::ArrayString;
use smallvec::SmallVec;

use crate::{Cost, INFINITE, Monitor, PhaseWork, Stop};

/// The name of a phase: a string of up to 64 bytes that can be copied.
pub type PhaseName = ArrayString<64>;

/// How a phase ended, where later phases can still run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseEnd {
    /// Its engine returned.
    Finished,
    /// It used up its budget.
    OutOfNodes,
    /// It reached the memory limit, and has given its memory back.
    OutOfMemory,
}

impl PhaseEnd {
    /// What an engine returns if it has no further phase to try.
    pub fn into_result(self) -> Result<(), Stop> {
        match self {
            Self::Finished => Ok(()),
            Self::OutOfNodes => Err(Stop::Nodes),
            Self::OutOfMemory => Err(Stop::Memory),
        }
    }
}

/// The nodes that a phase may expand.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    Unlimited,
    /// The phase ends at the same point on any number of threads.
    Exact(u64),
    /// Threads may overrun it. That does for a phase whose answer does not depend on where it is cut.
    Rough(u64),
}

/// What an exact search calls now and then, at points where other phases may run. It passes the nodes
/// that it expects to expand before the next call. The ceiling may be lower afterwards.
pub(crate) type Interlude<'a> = dyn Fn(u64) -> Result<(), Stop> + Sync + 'a;

/// A phase that is running.
#[derive(Clone, Copy)]
struct Running {
    name: Option<PhaseName>,
    /// The count of expanded nodes at which its budget is used up.
    end: u64,
    is_exact: bool,
    /// The cost of the best solution when it began.
    inherited: Cost,
}

/// The phases that are running, from the outermost to the innermost, and what follows from them.
pub(super) struct Phases {
    running: Mutex<SmallVec<[Running; 4]>>,
    /// The name for what no phase names.
    usual_name: Mutex<Option<PhaseName>>,
    end: AtomicU64,
    is_exact: AtomicBool,
    inherited: AtomicU64,
    /// The nodes that were expanded while other phases paused.
    aside: AtomicU64,
}

impl Phases {
    pub(super) fn new() -> Self {
        Self {
            running: Mutex::default(),
            usual_name: Mutex::default(),
            end: u64::MAX.into(),
            is_exact: false.into(),
            inherited: INFINITE.into(),
            aside: 0.into(),
        }
    }

    fn running(&self) -> MutexGuard<'_, SmallVec<[Running; 4]>> {
        self.running.lock().expect("no push panicked")
    }

    /// Changes the list of running phases, and then what follows from it.
    fn change<R>(&self, change: impl FnOnce(&mut SmallVec<[Running; 4]>) -> R) -> R {
        let mut running = self.running();
        let result = change(&mut running);
        self.end.store(running.iter().map(|it| it.end).min().unwrap_or(u64::MAX), Relaxed);
        self.is_exact.store(running.iter().any(|it| it.is_exact), Relaxed);
        self.inherited.store(running.last().map_or(INFINITE, |it| it.inherited), Relaxed);
        result
    }

    /// The count of expanded nodes at which a budget is used up.
    pub(super) fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }

    pub(super) fn has_exact_budget(&self) -> bool {
        self.is_exact.load(Relaxed)
    }

    #[inline]
    pub(super) fn inherited_cost(&self) -> Cost {
        self.inherited.load(Relaxed)
    }

    /// The outermost name counts, so that a record has the names that the user gave.
    pub(super) fn name(&self) -> Option<PhaseName> {
        let outermost = self.running().iter().find_map(|phase| phase.name);
        outermost.or(*self.usual_name.lock().expect("no store panicked"))
    }
}

pub(super) fn phase_name(name: &str) -> Option<PhaseName> {
    let fitting = &name[..name.floor_char_boundary(PhaseName::new().capacity())];
    PhaseName::from(fitting).ok().filter(|name| !name.is_empty())
}

/// The budget of an engine that works [in steps](Monitor::in_steps).
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a> {
    monitor: &'a Monitor<'a>,
    end: u64,
}

impl Steps<'_> {
    /// Ends the phase unless its budget covers a step of so many `nodes`. Flush every meter first.
    pub(crate) fn take(self, nodes: u64) -> Result<(), Stop> {
        let is_covered = self.monitor.expanded().saturating_add(nodes) <= self.end;
        if is_covered { Ok(()) } else { Err(Stop::Nodes) }
    }
}

impl Monitor<'_> {
    /// Runs `work` as a phase, which may expand so many `nodes`. It sees the best solution and the
    /// lower bound of all earlier phases, and what it reports or proves stays for the later ones.
    ///
    /// Each [`Improvement`](crate::Improvement) has the name of its phase. Where phases are nested,
    /// that is the outermost name. An error means that the whole search must end, so pass it on.
    /// Call this from the engine's own thread, while it holds no [`Meter`](crate::Meter).
    ///
    /// ```
    /// use statewalk_core::{Engine, Heuristic, Puzzle, Search, Stop, engines::{Greedy, IdaStar}};
    ///
    /// struct GreedyThenProof;
    ///
    /// impl Engine for GreedyThenProof {
    ///     fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, h: &H) -> Result<(), Stop> {
    ///         search.phase("quick", Some(10_000), || Greedy::default().search(search, h))?;
    ///         search.phase("proof", None, || IdaStar::default().search(search, h))?.into_result()
    ///     }
    /// }
    /// ```
    pub fn phase(
        &self,
        name: &str,
        nodes: Option<u64>,
        mut work: impl FnMut() -> Result<(), Stop>,
    ) -> Result<PhaseEnd, Stop> {
        self.run_phase(name, nodes.map_or(Budget::Unlimited, Budget::Exact), &mut work)
    }

    pub(crate) fn run_phase(
        &self,
        name: &str,
        budget: Budget,
        work: &mut dyn FnMut() -> Result<(), Stop>,
    ) -> Result<PhaseEnd, Stop> {
        let end = match budget {
            Budget::Unlimited => u64::MAX,
            Budget::Exact(nodes) | Budget::Rough(nodes) => self.expanded().saturating_add(nodes),
        };
        let phase = Running {
            name: phase_name(name),
            end,
            is_exact: matches!(budget, Budget::Exact(_)),
            inherited: self.best_cost().unwrap_or(INFINITE),
        };
        let charge = || phase.name.inspect(|_| self.charge_phase());
        charge();
        self.phases.change(|running| running.push(phase));
        let before = self.expanded_in_turn();
        let result = work();
        charge();
        let shown = self.phases.name().filter(|outermost| outermost == name);
        let phase = self.phases.change(|running| running.pop()).expect("it was pushed");
        if let Some(name) = shown.filter(|_| phase.name.is_some()) {
            self.explain(|| {
                let (nodes, bounds) = (self.expanded_in_turn() - before, self.describe_bounds());
                let stop =
                    result.err().map(|stop| format!(", stopped by {stop}")).unwrap_or_default();
                format!("`{name}` expanded {nodes}{stop}: {bounds}")
            });
        }
        match result {
            Ok(()) => Ok(PhaseEnd::Finished),
            Err(Stop::Memory) => Ok(PhaseEnd::OutOfMemory),
            // Otherwise it was the budget of a phase around this one, or the limit.
            Err(Stop::Nodes) if phase.end < self.phases.end() && self.nodes_to_limit() > 0 => {
                Ok(PhaseEnd::OutOfNodes)
            }
            Err(stop) => Err(stop),
        }
    }

    /// Adds the time and the nodes that no phase has yet to the present one. Its name must not
    /// have changed since the last call.
    pub(super) fn charge_phase(&self) {
        let Some(name) = self.phases.name() else { return };
        let (mut seconds, mut expanded) = (self.seconds(), self.expanded());
        let phases = &mut self.counts().phases;
        for phase in phases.iter() {
            seconds = (seconds - phase.seconds).max(0.0);
            expanded = expanded.saturating_sub(phase.expanded);
        }
        match phases.iter_mut().find(|phase| phase.name == name) {
            Some(phase) => {
                phase.seconds += seconds;
                phase.expanded += expanded;
            }
            None => phases.push(PhaseWork { name, seconds, expanded }),
        }
    }

    /// Runs `count` phases in turn, until the bounds meet. `run` gets the number of each.
    pub(crate) fn in_turn(
        &self,
        count: usize,
        run: &mut dyn FnMut(usize) -> Result<PhaseEnd, Stop>,
    ) -> Result<(), Stop> {
        let mut result = Ok(());
        for number in 0..count {
            let end = run(number)?;
            if self.is_decided() {
                return Ok(());
            }
            // Only the last budget cuts the search short, but any lack of memory does.
            if end == PhaseEnd::OutOfMemory || number + 1 == count {
                result = result.and(end.into_result());
            }
        }
        result
    }

    /// How many phases are running.
    pub(crate) fn depth_of_phases(&self) -> usize {
        self.phases.running().len()
    }

    /// Runs `work` while all but the outermost `depth` phases pause. Its nodes are not theirs.
    pub(crate) fn aside(
        &self,
        depth: usize,
        work: &mut dyn FnMut() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.charge_phase();
        let paused: SmallVec<[_; 4]> =
            self.phases.change(|running| running.drain(depth..).collect());
        let before = self.expanded();
        let result = work();
        self.charge_phase();
        let nodes = self.expanded() - before;
        self.phases.aside.fetch_add(nodes, Relaxed);
        self.leave_out_of_iterations();
        let resumed = |phase: Running| Running { end: phase.end.saturating_add(nodes), ..phase };
        self.phases.change(|running| running.extend(paused.into_iter().map(resumed)));
        result
    }

    /// The expanded nodes, but for those of finished [pauses](Self::aside).
    pub(crate) fn expanded_in_turn(&self) -> u64 {
        self.expanded() - self.phases.aside.load(Relaxed)
    }

    /// Lets `work` use all cores under a budget. In return it asks [`Steps::take`] before each step,
    /// at points that do not depend on the threads.
    #[inline]
    pub(crate) fn in_steps<R>(&self, work: impl FnOnce(Steps) -> R) -> R {
        let end = self.phases.end.swap(u64::MAX, Relaxed);
        let is_exact = self.phases.is_exact.swap(false, Relaxed);
        let result = work(Steps { monitor: self, end });
        self.phases.end.store(end, Relaxed);
        self.phases.is_exact.store(is_exact, Relaxed);
        result
    }

    /// Names what happens outside any phase that has a name.
    #[cfg(feature = "plugin")]
    pub(crate) fn name_search(&self, name: &str) {
        self.charge_phase();
        *self.phases.usual_name.lock().expect("no store panicked") = phase_name(name);
    }
}
