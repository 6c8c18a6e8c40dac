//! The searches that find a first solution and better ones. They take turns, with growing effort.

use super::{Choice, Portfolio, Profile};
use crate::{
    PhaseEnd, Stop,
    engines::{
        Alternation, Beam, Dfs, FeatureSpace, Greedy, Novelty, ShortWords, Shorten, SubgroupChain,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Dfs,
    Greedy,
    Novelty,
    FeatureSpace,
    /// `feature-space` with the puzzle's advisor, again and again.
    Restarts,
    /// `alternation` with a weight.
    Weighted,
    Beam,
    Shorten,
    ShortWords,
    SubgroupChain,
}

struct Improver {
    method: Method,
    /// That of its next run: a width for `beam`, states for `shorten`, attempts for `short-words`, and
    /// otherwise nodes.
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

    /// Those of `alternation`, in turn. Which one finds a better solution depends on the instance.
    const WEIGHTS: [f64; 4] = [5.0, 2.0, 3.0, 1.5];

    fn new(method: Method) -> Self {
        let effort = match method {
            Method::Beam | Method::ShortWords => 8,
            Method::SubgroupChain => 1 << 16,
            _ => 1024,
        };
        Self { method, effort, runs: 0, spent: 0, failures: 0 }
    }

    fn is_of_use(&self, has_solution: bool) -> bool {
        match self.method {
            Method::Dfs | Method::Greedy | Method::Novelty | Method::FeatureSpace => !has_solution,
            Method::Weighted | Method::Beam | Method::ShortWords => true,
            Method::Restarts | Method::Shorten | Method::SubgroupChain => has_solution,
        }
    }

    /// The one with the least goes next, so one that keeps failing gets a smaller part.
    fn weighted_work(&self, has_good_beam: bool, has_chain: bool) -> u64 {
        let handicap = match self.method {
            // It needs some work before its first solution, which then beats the others' by far.
            Method::SubgroupChain => return self.spent,
            _ if has_chain => 6,
            // A beam's solution has few detours left to cut.
            Method::Shorten if has_good_beam => 4,
            _ => 0,
        };
        self.spent.saturating_mul(1 << (self.failures.min(3) + handicap))
    }

    /// The engine of its next run, and the budget.
    fn next_run(&self) -> (Choice, Option<u64>) {
        let effort = self.effort;
        match self.method {
            Method::Dfs => (Choice::Dfs(Dfs::default()), Some(effort as u64)),
            Method::Greedy => (Choice::Greedy(Greedy::default()), Some(effort as u64)),
            Method::Novelty => (Choice::Novelty(Novelty::default()), Some(effort as u64)),
            Method::FeatureSpace => (
                Choice::FeatureSpace(FeatureSpace::default().with_advisor(false)),
                Some(effort as u64),
            ),
            Method::Restarts => {
                let engine = FeatureSpace::default().with_restarts(effort as u32);
                (Choice::FeatureSpace(engine), Some(effort as u64))
            }
            Method::Weighted => {
                let weight = Self::WEIGHTS[self.runs as usize % Self::WEIGHTS.len()];
                (
                    Choice::Alternation(Alternation::default().with_weight(Some(weight))),
                    Some(effort as u64),
                )
            }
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
            Method::ShortWords => {
                (Choice::ShortWords(ShortWords::default().with_attempts(effort)), None)
            }
            Method::SubgroupChain => {
                (Choice::SubgroupChain(SubgroupChain::default()), Some(effort as u64))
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
    const NODES_IN_AN_ATTEMPT: u64 = 64;
    pub(super) const NODES_IN_A_SLOW_ESTIMATE: u64 = 8;

    pub(super) fn new(profile: &Profile, has_ranking: bool, has_solution: bool) -> Self {
        let by_features: &[Method] = match profile {
            Profile { has_advisor: true, .. } => &[Method::Restarts],
            Profile { has_features: true, .. } => &[Method::Novelty, Method::FeatureSpace],
            Profile { has_pieces: true, has_uniform_moves: false, .. } => &[Method::Novelty],
            _ => &[],
        };
        let methods: &[Method] = match (has_ranking, profile.has_uniform_moves) {
            _ if profile.has_group => &[Method::ShortWords, Method::SubgroupChain, Method::Shorten],
            // An advisor that has found a solution knows more than the ranking does.
            _ if profile.has_advisor && has_solution => &[Method::Shorten],
            (_, true) => &[Method::Shorten],
            (true, false) => &[Method::Greedy, Method::Beam, Method::Dfs, Method::Shorten],
            (false, false) => &[Method::Dfs, Method::Shorten],
        };
        Self::of(&[by_features, methods].concat())
    }

    /// Those that evaluate few states or none.
    pub(super) fn for_slow_heuristics() -> Self {
        Self::of(&[Method::Shorten, Method::Weighted])
    }

    fn of(methods: &[Method]) -> Self {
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
        let has_chain = self.all.iter().any(|it| it.method == Method::SubgroupChain);
        let of_use = (0..self.all.len()).filter(|&it| self.all[it].is_of_use(best_cost.is_some()));
        let Some(place) =
            of_use.min_by_key(|&it| self.all[it].weighted_work(self.has_good_beam, has_chain))
        else {
            return Ok(false);
        };
        let improver = &mut self.all[place];
        let (choice, nodes) = improver.next_run();
        let end = monitor.phase(choice.kind(), nodes, || portfolio.run(&choice, None))?;

        // A run that expands nothing still counts, so that the turn passes on.
        let work = (monitor.expanded() - expanded).max(improver.effort as u64 / 8);
        let work = match improver.method {
            Method::ShortWords => work * Self::NODES_IN_AN_ATTEMPT,
            Method::Weighted => work * Self::NODES_IN_A_SLOW_ESTIMATE,
            _ => work,
        };
        let is_better = monitor.best_cost() != best_cost;
        improver.spent += work;
        improver.runs += 1;
        improver.effort *= Self::GROWTH;
        improver.failures = if is_better { 0 } else { improver.failures + 1 };
        self.spent += work;
        self.has_good_beam |= is_better && improver.method == Method::Beam;
        // A long solution needs a large graph before it gains at all, so a small one says nothing.
        // Nor does a short search in stages, each of whose gains takes many times the work of the last.
        let is_slow_to_gain = matches!(improver.method, Method::Shorten | Method::SubgroupChain);
        let is_telling = !is_slow_to_gain || improver.effort > Self::LARGE_GRAPH;
        let has_good_chain = is_better && improver.method == Method::SubgroupChain;
        self.failures = if is_better { 0 } else { self.failures + u32::from(is_telling) };
        // A search that ends within its budget has seen all that it can.
        let is_exhausted = nodes.is_some() && end == PhaseEnd::Finished;
        if is_exhausted
            || end == PhaseEnd::OutOfMemory
            || improver.effort > Self::MOST_EFFORT / Self::GROWTH
        {
            self.all.remove(place);
        }
        // The others cannot come near its solutions.
        self.all.retain(|it| !has_good_chain || it.method == Method::SubgroupChain);
        Ok(true)
    }
}
