//! Random instances whose best solutions are as `generate` was asked.

use std::time::{Duration, Instant};

use statewalk_core::{
    Rng, Status,
    analysis::Questions,
    plugin::host::{ErasedPuzzle, Instance, SolutionValue, SolveError},
    rand::{RngExt, SeedableRng},
};

use super::{Record, Session};
use crate::failure::Failure;

/// The bounds are values where the puzzle has them, and otherwise costs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Criteria {
    pub(crate) least: Option<f64>,
    pub(crate) most: Option<f64>,
    pub(crate) is_unique: bool,
}

impl Criteria {
    /// Whether every instance fits, so that none need be solved.
    pub(crate) fn is_empty(self) -> bool {
        self == Self::default()
    }
}

#[derive(PartialEq)]
enum Verdict {
    Fits,
    TooDear,
    Unfit,
    /// A limit came first.
    Unknown,
}

/// Draws instances until one is as wished. Which one that is depends on the seed alone, unless a
/// limit cuts a search.
pub(crate) struct Generator<'a> {
    session: &'a Session<'a>,
    criteria: Criteria,
    /// How many were drawn, while each was too dear.
    too_dear: Option<u32>,
    pub(crate) drawn: u64,
    pub(crate) unknown: u64,
}

impl<'a> Generator<'a> {
    /// How long one instance is sought, without a time limit.
    const PATIENCE: Duration = Duration::from_secs(30);
    /// After so many that were all too dear, instances are scrambled from the goal instead.
    const TOO_DEAR: u32 = 20;
    const LONGEST_SCRAMBLE: u64 = 1000;

    pub(crate) fn new(session: &'a Session<'a>, criteria: Criteria) -> Self {
        Self { session, criteria, too_dear: Some(0), drawn: 0, unknown: 0 }
    }

    pub(crate) fn patience(&self) -> Duration {
        self.session.solver.limits.time.unwrap_or(Self::PATIENCE)
    }

    /// Gives `keep` the texts of `count` instances, and tells how many it gave. Those are fewer if
    /// patience ends first, or at an interrupt.
    pub(crate) fn run(
        &mut self,
        count: u64,
        mut keep: impl FnMut(String) -> Result<(), Failure>,
    ) -> Result<u64, Failure> {
        let (mut rng, mut kept) = (Rng::seed_from_u64(self.session.solver.seed), 0);
        let puzzle = &self.session.config.puzzle;
        if !self.criteria.is_empty() {
            // If no instance can be written, none is worth solving.
            self.text_of(puzzle.generate(&mut rng.clone()))?;
        }
        while kept < count && !self.session.solver.cancel.is_triggered() {
            let instance = if self.criteria.is_empty() {
                puzzle.generate(&mut rng)
            } else if let Some(instance) = self.next_fit(&mut rng).map_err(Failure::Invalid)? {
                Some(instance)
            } else {
                break;
            };
            keep(self.text_of(instance)?)?;
            kept += 1;
        }
        Ok(kept)
    }

    fn text_of(&self, instance: Option<Instance>) -> Result<String, Failure> {
        let cause = "this puzzle has no generator, or the size is too large for it. One side alone \
                     means a square";
        let text = instance.and_then(|it| it.text());
        text.ok_or_else(|| self.session.config.document.error("puzzle", cause))
    }

    /// The next instance that fits the criteria, or `None` if patience ends first.
    fn next_fit(&mut self, rng: &mut Rng) -> Result<Option<Instance>, String> {
        let started = Instant::now();
        while started.elapsed() < self.patience() && !self.session.solver.cancel.is_triggered() {
            let scrambled =
                self.too_dear.filter(|&it| it >= Self::TOO_DEAR).and_then(|_| self.scrambled(rng));
            let is_scrambled = scrambled.is_some();
            let Some(instance) = scrambled.or_else(|| self.session.config.puzzle.generate(rng))
            else {
                break;
            };
            let verdict = self.session.ask(&instance, |puzzle, _| self.judge(puzzle))?;
            self.drawn += 1;
            self.unknown += u64::from(verdict == Verdict::Unknown);
            if !is_scrambled {
                self.too_dear = self
                    .too_dear
                    .filter(|_| verdict == Verdict::TooDear)
                    .map(|it| it.saturating_add(1));
            }
            if verdict == Verdict::Fits {
                return Ok(Some(instance));
            }
        }
        Ok(None)
    }

    fn scrambled(&self, rng: &mut Rng) -> Option<Instance> {
        let spec = &self.session.config.puzzle;
        // A random walk wastes some of its moves.
        let longest = (self.criteria.most? * 2.0).clamp(1.0, Self::LONGEST_SCRAMBLE as f64) as u64;
        let (model, moves) = (spec.generate(rng)?.puzzle().ok()?, rng.random_range(1..=longest));
        // The goal that `explore` starts from may be of a smaller size than what is generated.
        let text = model
            .scrambled(true, moves, rng)
            .or_else(|| spec.solved()?.puzzle().ok()?.scrambled(false, moves, rng))?;
        spec.read(&text).ok()?.pop()
    }

    fn judge(&self, puzzle: &dyn ErasedPuzzle) -> Result<Verdict, SolveError> {
        let Criteria { least, most, is_unique } = self.criteria;
        let mut solver = self.session.solver.clone();
        (solver.limits.time, solver.limits.soft_time) = (Some(self.patience()), None);
        solver.limits.cost = None;
        solver.limits.value = if puzzle.solution_value(0).maximises() { least } else { most };
        let (strategy, setup) = (self.session.config.strategy(), self.session.setup_for(&solver));
        let mut record = Record::new(String::new(), puzzle.solve(strategy, &setup)?);
        let is_in_range = |value: SolutionValue| {
            least.is_none_or(|it| value.number() >= it)
                && most.is_none_or(|it| value.number() <= it)
        };
        // The config's engine may prove nothing, and none counts.
        let needs_analysis = match record.status {
            Status::Optimal => is_unique && record.solution_value().is_some_and(is_in_range),
            Status::Solved | Status::Unknown => record.stopped_by.is_none(),
            _ => false,
        };
        let mut is_alone = None;
        if needs_analysis {
            let mut questions = Questions::default();
            questions.first_moves = false;
            let analysed =
                puzzle.analyse(self.session.config.strategy_for_analysis(), &setup, questions)?;
            is_alone = analysed.count.map(|count| count == 1.into());
            record = Record::new(String::new(), analysed.answer);
        }
        Ok(match (record.status, record.solution_value().is_some_and(is_in_range)) {
            (Status::Optimal, true) if !is_unique || is_alone == Some(true) => Verdict::Fits,
            (Status::Optimal, true) if is_alone.is_none() => Verdict::Unknown,
            (Status::Optimal | Status::Unsolvable, _) => Verdict::Unfit,
            (Status::ExceedsMaxCost, _) => Verdict::TooDear,
            _ => Verdict::Unknown,
        })
    }
}
