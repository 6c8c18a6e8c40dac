//! The limits, bounds and statistics of one search.

use std::{
    sync::{
        Arc, LazyLock, Mutex, MutexGuard,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rand::SeedableRng;

use super::{
    memory::Account,
    phase::{Phases, phase_name},
    ticker,
};
use crate::{
    Cores, Cost, INFINITE, Iteration, Lease, PhaseWork, Progress, Pruning, Rng, Solver, Stop,
    rules::Valuation,
};

/// The part of a [`Search`](crate::Search) that does not depend on the puzzle. Threads share it.
pub struct Monitor<'a> {
    pub(super) solver: &'a Solver,
    valuation: Valuation,
    /// The least cost that the limits on cost and value rule out.
    past_limit: Cost,
    account: Arc<Account>,
    pub(super) phases: Phases,
    started: Instant,
    /// The nanoseconds spent on heuristics' tables, and the part of them that no limit counts.
    setup_time: AtomicU64,
    untimed: AtomicU64,
    is_setting_up: AtomicBool,
    expanded: AtomicU64,
    generated: AtomicU64,
    best_cost: AtomicU64,
    ceiling: AtomicU64,
    lower_bound: AtomicU64,
    overflowed: AtomicBool,
    /// The moves that were charged a unit too much. No path has more of them.
    overcharges: AtomicU64,
    failed: AtomicBool,
    is_provisional: AtomicBool,
    /// One more than the deepest layer, or 0 if the search has no layers.
    layers: AtomicUsize,
    last_notice: AtomicU64,
    counts: Mutex<EngineCounts>,
}

/// The counts that only some engines have.
#[derive(Default)]
pub(super) struct EngineCounts {
    pub(super) reopened: Option<u64>,
    pub(super) iterations: Vec<Iteration>,
    /// The expansions that `iterations` account for.
    counted: u64,
    pub(super) initial_estimate: Option<Cost>,
    pub(super) is_estimate_a_bound: bool,
    pub(super) phases: Vec<PhaseWork>,
    pub(super) explanation: Vec<String>,
}

impl<'a> Monitor<'a> {
    const NOTICE_PERIOD_MILLIS: u128 = 100;
    /// Handing memory back to the system takes time too, so a large search ends that much earlier.
    const BYTES_FREED_PER_NANOSECOND: u64 = 8;

    pub(crate) fn new(solver: &'a Solver) -> Self {
        Self::valuing(solver, Valuation::COSTS)
    }

    pub(super) fn valuing(solver: &'a Solver, valuation: Valuation) -> Self {
        ticker::notice_fork();
        let past_cost = solver.limits.cost.map_or(INFINITE, |limit| limit.saturating_add(1));
        let past_value = solver.limits.value.map_or(INFINITE, |limit| valuation.cost_past(limit));
        let past_limit = past_cost.min(past_value);
        Self {
            solver,
            valuation,
            past_limit,
            ceiling: past_limit.into(),
            account: Account::new(&solver.memory),
            phases: Phases::new(),
            started: Instant::now(),
            setup_time: 0.into(),
            untimed: 0.into(),
            is_setting_up: false.into(),
            expanded: 0.into(),
            generated: 0.into(),
            best_cost: INFINITE.into(),
            lower_bound: 0.into(),
            overflowed: false.into(),
            overcharges: 0.into(),
            failed: false.into(),
            is_provisional: false.into(),
            layers: 0.into(),
            last_notice: 0.into(),
            counts: Mutex::default(),
        }
    }

    /// An empty claim on the memory limit.
    pub fn lease(&self) -> Lease {
        Lease::new(self.account.clone())
    }

    /// The cores that this search may borrow. Under the budget of a [phase](Self::phase) there are
    /// none, so that the phase ends at the same point in every run.
    pub fn cores(&self) -> &Cores {
        static NONE: LazyLock<Cores> = LazyLock::new(Cores::default);
        if self.phases.has_exact_budget() { &NONE } else { &self.solver.cores }
    }

    /// A generator at the start of the seed's sequence.
    pub fn rng(&self) -> Rng {
        Rng::seed_from_u64(self.solver.seed)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.solver.seed
    }

    /// Which of the puzzle's knowledge is to be used.
    #[inline(always)]
    pub fn pruning(&self) -> Pruning {
        self.solver.pruning
    }

    /// Records the expansions since the last such call as one [`Iteration`], if there are any.
    /// Drop or [`flush`](crate::Meter::flush) every meter first.
    pub fn end_iteration(&self, bound: Cost) {
        let (mut counts, total) = (self.counts(), self.expanded());
        let expanded = total - std::mem::replace(&mut counts.counted, total);
        if expanded > 0 {
            counts.iterations.push(Iteration {
                bound,
                value: self.valuation.value(bound),
                expanded,
            });
        }
    }

    /// Makes the next iteration begin here.
    pub(super) fn leave_out_of_iterations(&self) {
        self.counts().counted = self.expanded();
    }

    /// Adds a line to the outcome's [`explanation`](crate::Outcome::explanation), if one is wanted.
    pub fn explain(&self, line: impl FnOnce() -> String) {
        if self.solver.explains {
            let line = format!("{:.3} s: {}", self.seconds(), line());
            self.counts().explanation.push(line);
        }
    }

    /// Like [`explain`](Self::explain), unless the explanation has that line already.
    pub(crate) fn explain_once(&self, line: impl FnOnce() -> String) {
        let Some(line) = self.solver.explains.then(line) else { return };
        if !self.counts().explanation.iter().any(|known| known.ends_with(&line)) {
            self.explain(|| line);
        }
    }

    /// "best 12, bound 10", in the puzzle's own terms.
    pub(super) fn describe_bounds(&self) -> String {
        let text = |cost: Cost| match self.valuation.value(cost) {
            _ if cost == INFINITE => "none".to_owned(),
            Some(value) => value.to_string(),
            None => cost.to_string(),
        };
        format!("best {}, bound {}", text(self.best_cost.load(Relaxed)), text(self.lower_bound()))
    }

    /// Counts expansions of states that had been expanded before. An engine that can tell calls this
    /// at least once, if only with 0.
    pub fn count_reopened(&self, expansions: u64) {
        *self.counts().reopened.get_or_insert(0) += expansions;
    }

    pub(super) fn counts(&self) -> MutexGuard<'_, EngineCounts> {
        self.counts.lock().expect("no count panicked")
    }

    pub(super) fn note_initial_estimate(&self, estimate: Cost, is_bound: bool) {
        let mut counts = self.counts();
        if is_bound || !counts.is_estimate_a_bound {
            (counts.initial_estimate, counts.is_estimate_a_bound) = (Some(estimate), is_bound);
        }
    }

    /// The dearest solution that is wanted. It keeps the limits, and beats those of earlier phases.
    pub fn cost_limit(&self) -> Option<Cost> {
        let past_limit = self.past_limit.min(self.phases.inherited_cost());
        let limited = (past_limit != INFINITE).then(|| past_limit.saturating_sub(1));
        limited.or(self.solver.limits.cost)
    }

    /// Checks time, memory and cancellation, for long work that expands no nodes.
    pub fn poll(&self) -> Result<(), Stop> {
        self.poll_at(Instant::now())
    }

    /// The cost of the best solution so far.
    #[inline]
    pub fn best_cost(&self) -> Option<Cost> {
        Some(self.best_cost.load(Relaxed)).filter(|&cost| cost != INFINITE)
    }

    /// The cost of the best solution, if the phase that is running found it.
    #[inline]
    pub fn own_best_cost(&self) -> Option<Cost> {
        self.best_cost().filter(|&cost| cost < self.phases.inherited_cost())
    }

    /// Only solutions cheaper than this are of use: they beat the best one and keep the cost limit.
    #[inline]
    pub fn ceiling(&self) -> Cost {
        self.ceiling.load(Relaxed)
    }

    /// Whether the next solution may cost as much as the best one, and then takes its place.
    pub(crate) fn admit_ties(&self, admits: bool) {
        let beaten = self.best_cost.load(Relaxed).saturating_add(admits.into());
        self.ceiling.store(self.past_limit.min(beaten), Relaxed);
    }

    /// Whether a solution that is found now can be the answer only if a limit cuts the search short.
    pub(crate) fn is_provisional(&self) -> bool {
        self.is_provisional.load(Relaxed)
    }

    pub(crate) fn set_provisional(&self, is_provisional: bool) {
        self.is_provisional.store(is_provisional, Relaxed);
    }

    pub(crate) fn solver(&self) -> &'a Solver {
        self.solver
    }

    /// The proved lower bound.
    #[inline]
    pub fn lower_bound(&self) -> Cost {
        self.lower_bound.load(Relaxed)
    }

    /// Records a proof that no solution is cheaper than `bound`. [`INFINITE`] says that there is
    /// none at all.
    ///
    /// A bound cannot be replayed, so a status is only as true as these calls. `check` tests them.
    pub fn raise_lower_bound(&self, bound: Cost) {
        self.lower_bound.fetch_max(bound, Relaxed);
    }

    /// Whether the bounds have met, so that nothing is left to find.
    pub fn is_decided(&self) -> bool {
        self.lower_bound() >= self.ceiling()
    }

    /// Adds costs. A sum that overflows is [`INFINITE`], and makes a search that then finds no
    /// solution an error instead of a proof.
    #[inline(always)]
    pub fn add(&self, cost: Cost, more: Cost) -> Cost {
        match cost.checked_add(more) {
            Some(sum) if sum != INFINITE => sum,
            _ => self.note_overflow(),
        }
    }

    /// Adds an estimate to a cost, like [`add`](Self::add), but an [`INFINITE`] estimate marks a
    /// dead end and is no overflow.
    #[inline(always)]
    pub fn add_estimate(&self, cost: Cost, estimate: Cost) -> Cost {
        if estimate == INFINITE { INFINITE } else { self.add(cost, estimate) }
    }

    #[cold]
    pub(super) fn note_overflow(&self) -> Cost {
        self.overflowed.store(true, Relaxed);
        INFINITE
    }

    pub(crate) fn has_overflowed(&self) -> bool {
        self.overflowed.load(Relaxed)
    }

    pub(super) fn note_overcharge(&self) {
        self.overcharges.fetch_add(1, Relaxed);
    }

    /// The units by which the lower bound may be too high for the puzzle's own values.
    pub(super) fn overcharge(&self) -> Cost {
        if self.valuation.is_as_fine_as_floats() { 0 } else { self.overcharges.load(Relaxed) }
    }

    /// Stops the search's other threads at their next poll.
    pub(super) fn note_failure(&self) {
        self.failed.store(true, Relaxed);
    }

    pub(crate) fn valuation(&self) -> Valuation {
        self.valuation
    }

    pub(crate) fn note_depth(&self, depth: usize) {
        self.layers.fetch_max(depth + 1, Relaxed);
    }

    pub(super) fn depth(&self) -> Option<usize> {
        self.layers.load(Relaxed).checked_sub(1)
    }

    pub(super) fn poll_at(&self, now: Instant) -> Result<(), Stop> {
        if self.failed.load(Relaxed) {
            return Err(Stop::Error);
        }
        if self.solver.cancel.is_triggered() {
            return Err(Stop::Interrupt);
        }
        if let Some(build) = &self.solver.build {
            build.poll(now)?;
        }
        if self.account.is_alarmed() {
            return Err(Stop::Memory);
        }
        let elapsed = self.elapsed_at(now);
        let freeing = self.account.held() as u64 / Self::BYTES_FREED_PER_NANOSECOND;
        let needed = elapsed + Duration::from_nanos(freeing);
        if self.time_limit().is_some_and(|limit| needed >= limit) {
            return Err(Stop::Time);
        }
        let period = (elapsed.as_millis() / Self::NOTICE_PERIOD_MILLIS) as u64;
        if period > self.last_notice.load(Relaxed) {
            self.last_notice.store(period, Relaxed);
            self.notify();
        }
        Ok(())
    }

    pub(crate) fn count(&self, expanded: u64, generated: u64) {
        self.expanded.fetch_add(expanded, Relaxed);
        self.generated.fetch_add(generated, Relaxed);
    }

    pub(crate) fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    pub(crate) fn generated(&self) -> u64 {
        self.generated.load(Relaxed)
    }

    /// The expansions that the limit and the budgets of the running phases still allow.
    pub(crate) fn nodes_left(&self) -> u64 {
        self.nodes_to_limit().min(self.phases.end().saturating_sub(self.expanded()))
    }

    pub(super) fn nodes_to_limit(&self) -> u64 {
        self.solver.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(self.expanded()))
    }

    fn elapsed_at(&self, now: Instant) -> Duration {
        (now - self.started).saturating_sub(Duration::from_nanos(self.untimed.load(Relaxed)))
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.elapsed_at(Instant::now()).as_secs_f64()
    }

    /// The time limit, or the soft time if that is shorter and there is a solution.
    fn time_limit(&self) -> Option<Duration> {
        let soft_time = self.solver.limits.soft_time.filter(|_| self.best_cost().is_some());
        self.solver.limits.time.into_iter().chain(soft_time).min()
    }

    /// How long the search may still run, unless it finds a first solution.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.time_limit().map(|limit| limit.saturating_sub(self.elapsed_at(Instant::now())))
    }

    /// Runs `work`, which builds a heuristic, and tells whether its time counts against the limits.
    pub(crate) fn set_up(&self, work: &mut dyn FnMut() -> bool) {
        let started = Instant::now();
        self.is_setting_up.store(true, Relaxed);
        let is_timed = work();
        self.is_setting_up.store(false, Relaxed);
        let nanoseconds = started.elapsed().as_nanos() as u64;
        self.setup_time.fetch_add(nanoseconds, Relaxed);
        self.untimed.fetch_add(if is_timed { 0 } else { nanoseconds }, Relaxed);
    }

    pub(crate) fn setup_seconds(&self) -> f64 {
        Duration::from_nanos(self.setup_time.load(Relaxed)).as_secs_f64()
    }

    pub(super) fn set_best_cost(&self, cost: Cost) {
        self.best_cost.store(cost, Relaxed);
        self.ceiling.store(cost, Relaxed);
        self.notify();
    }

    /// Whether a lower `bound` rules out every solution that the limits allow.
    pub(super) fn is_past_limit(&self, bound: Cost) -> bool {
        bound >= self.past_limit
    }

    fn notify(&self) {
        if let Some(observer) = &self.solver.observer {
            observer(&Progress {
                seconds: self.seconds(),
                cost: self.best_cost(),
                lower_bound: self.lower_bound(),
                expanded: self.expanded(),
                value: self.valuation.value(self.best_cost.load(Relaxed)),
                value_bound: self.valuation.value(self.lower_bound()),
                maximises: self.valuation.maximises(),
                phase: match self.is_setting_up.load(Relaxed) {
                    true => phase_name("tables"),
                    false => self.phases.name(),
                },
                time_left: self.time_left(),
            });
        }
    }
}
