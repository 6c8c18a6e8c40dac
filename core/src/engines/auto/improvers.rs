//! The searches that find a first solution and better ones. They take turns, with growing effort.

use super::{Choice, Portfolio};
use crate::{
    PhaseEnd, Stop,
    engines::{Beam, Dfs, Greedy, Shorten},
};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Dfs,
    Greedy,
    Beam,
    Shorten,
}

struct Improver {
    method: Method,
    /// That of its next run: nodes for `dfs` and `greedy`, a width for `beam`, and states for `shorten`.
    effort: usize,
    runs: u32,
    /// The nodes of all its runs.
    spent: u64,
    /// Its runs since the last that found a better solution.
    failures: u32,
}

impl Improver {
    /// The layers for which the first beam may come no nearer to a goal.
    const PATIENCE: usize = 64;

    fn new(method: Method) -> Self {
        let effort = if method == Method::Beam { 8 } else { 1024 };
        Self { method, effort, runs: 0, spent: 0, failures: 0 }
    }

    fn is_of_use(&self, has_solution: bool) -> bool {
        match self.method {
            Method::Dfs | Method::Greedy => !has_solution,
            Method::Beam => true,
            Method::Shorten => has_solution,
        }
    }

    /// The one with the least goes next, so one that keeps failing gets a smaller part.
    fn weighted_work(&self, has_good_beam: bool) -> u64 {
        // A beam's solution has few detours left to cut.
        let handicap = if self.method == Method::Shorten && has_good_beam { 4 } else { 0 };
        self.spent.saturating_mul(1 << (self.failures.min(3) + handicap))
    }

    /// The engine of its next run, and the budget.
    fn next_run(&self) -> (Choice, Option<u64>) {
        let effort = self.effort;
        match self.method {
            Method::Dfs => (Choice::Dfs(Dfs::default()), Some(effort as u64)),
            Method::Greedy => (Choice::Greedy(Greedy::default()), Some(effort as u64)),
            Method::Beam => {
                let patience = Self::PATIENCE * (1 + self.runs as usize);
                (
                    Choice::Beam(Beam::default().with_width(effort).with_patience(Some(patience))),
                    None,
                )
            }
            Method::Shorten => {
                (Choice::Shorten(Shorten::default().with_max_states(Some(effort))), None)
            }
        }
    }
}

pub(super) struct Improvers {
    all: Vec<Improver>,
    /// The nodes of all runs.
    pub(super) spent: u64,
    /// The runs since the last that found a better solution.
    pub(super) failures: u32,
    /// Whether a beam has found a better solution than the others.
    has_good_beam: bool,
}

impl Improvers {
    /// Each run starts afresh, so it must do several times the work of the last.
    const GROWTH: usize = 3;
    const MOST_EFFORT: usize = 1 << 30;
    const LARGE_GRAPH: usize = 1 << 20;

    pub(super) fn new(has_ranking: bool, has_uniform_moves: bool) -> Self {
        let methods: &[Method] = match (has_ranking, has_uniform_moves) {
            (_, true) => &[Method::Shorten],
            (true, false) => &[Method::Greedy, Method::Beam, Method::Dfs, Method::Shorten],
            (false, false) => &[Method::Dfs, Method::Shorten],
        };
        Self {
            all: methods.iter().copied().map(Improver::new).collect(),
            spent: 0,
            failures: 0,
            has_good_beam: false,
        }
    }

    /// Runs the one whose turn it is. Tells whether any is left that could be of use.
    pub(super) fn run_next(&mut self, portfolio: &dyn Portfolio) -> Result<bool, Stop> {
        let monitor = portfolio.monitor();
        let (best_cost, expanded) = (monitor.best_cost(), monitor.expanded());
        let of_use = (0..self.all.len()).filter(|&it| self.all[it].is_of_use(best_cost.is_some()));
        let Some(place) = of_use.min_by_key(|&it| self.all[it].weighted_work(self.has_good_beam))
        else {
            return Ok(false);
        };
        let improver = &mut self.all[place];
        let (choice, nodes) = improver.next_run();
        let end = monitor.phase(choice.kind(), nodes, || portfolio.run(&choice, None))?;

        // A run that expands nothing still counts, so that the turn passes on.
        let work = (monitor.expanded() - expanded).max(improver.effort as u64 / 8);
        let is_better = monitor.best_cost() != best_cost;
        improver.spent += work;
        improver.runs += 1;
        improver.effort *= Self::GROWTH;
        improver.failures = if is_better { 0 } else { improver.failures + 1 };
        self.spent += work;
        self.has_good_beam |= is_better && improver.method == Method::Beam;
        // A long solution needs a large graph before it gains at all, so a small one says nothing.
        let is_telling = improver.method != Method::Shorten || improver.effort > Self::LARGE_GRAPH;
        self.failures = if is_better { 0 } else { self.failures + u32::from(is_telling) };
        // A search that ends within its budget has seen all that it can.
        let is_exhausted = nodes.is_some() && end == PhaseEnd::Finished;
        if is_exhausted
            || end == PhaseEnd::OutOfMemory
            || improver.effort > Self::MOST_EFFORT / Self::GROWTH
        {
            self.all.remove(place);
        }
        Ok(true)
    }
}
