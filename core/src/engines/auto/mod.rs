//! The engine that chooses engines.
//!
//! One exact search, the *prover*, runs from the start to the end, and pauses now and then. In the
//! pauses, *improvers* look for a first solution and then for better ones, which lower the prover's
//! ceiling. How long the pauses are depends on whether a proof seems to be in reach.

mod advice;
mod improvers;
mod profile;
mod schedule;
mod share;
mod slow;

pub(crate) use self::{profile::Profile, schedule::run as run_auto};
use super::{
    AStar, Alternation, AnytimeBeam, Beam, BranchAndBound, Dfs, FeatureSpace, FirstSolution,
    Greedy, IdaStar, Novelty, ShortWords, Shorten, SubgroupChain,
};
use crate::{Cost, Engine, Heuristic, Monitor, Puzzle, Search, Stop, control::Interlude};

engine! {
    /// Chooses its own phases: some solution at once, better ones with time, and a proof when one is
    /// in reach.
    ///
    /// It chooses from what the puzzle can do and from a sample of its states. `solve --explain` prints
    /// its choice. It runs until it has a proof, so give it a `soft_time` or another limit.
    pub struct Auto("auto", Bound) {}
}

/// An engine that `auto` runs as a phase.
pub(crate) enum Choice {
    FirstSolution(FirstSolution),
    Dfs(Dfs),
    Greedy(Greedy),
    Novelty(Novelty),
    FeatureSpace(FeatureSpace),
    Alternation(Alternation),
    Beam(Beam),
    Shorten(Shorten),
    ShortWords(ShortWords),
    SubgroupChain(SubgroupChain),
    AnytimeBeam(AnytimeBeam),
    BranchAndBound(BranchAndBound),
    AStar(AStar),
    IdaStar(IdaStar),
}

/// Evaluates `$work` with `$engine` bound to the engine of a [`Choice`], whatever its type.
macro_rules! with_engine {
    ($choice:expr, $engine:ident => $work:expr) => {
        match $choice {
            Choice::FirstSolution($engine) => $work,
            Choice::Dfs($engine) => $work,
            Choice::Greedy($engine) => $work,
            Choice::Novelty($engine) => $work,
            Choice::FeatureSpace($engine) => $work,
            Choice::Alternation($engine) => $work,
            Choice::Beam($engine) => $work,
            Choice::Shorten($engine) => $work,
            Choice::ShortWords($engine) => $work,
            Choice::SubgroupChain($engine) => $work,
            Choice::AnytimeBeam($engine) => $work,
            Choice::BranchAndBound($engine) => $work,
            Choice::AStar($engine) => $work,
            Choice::IdaStar($engine) => $work,
        }
    };
}

impl Choice {
    fn kind(&self) -> &'static str {
        fn kind_of<E: super::Builtin>(_: &E) -> &'static str {
            E::KIND
        }
        with_engine!(self, engine => kind_of(engine))
    }

    /// The heuristic that it is given, if it takes one.
    #[cfg(feature = "plugin")]
    pub(crate) fn role(&self) -> Option<Role> {
        match self {
            Self::FirstSolution(_) | Self::Shorten(_) => None,
            Self::ShortWords(_) | Self::SubgroupChain(_) => None,
            Self::AStar(_) | Self::IdaStar(_) => Some(Role::Bound),
            _ => Some(Role::Ranking),
        }
    }

    #[cfg(feature = "plugin")]
    pub(crate) fn spec(&self) -> &dyn super::spec::EngineSpec {
        with_engine!(self, engine => engine)
    }
}

/// What a heuristic is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It is admissible, and guides the prover.
    Bound,
    /// It guides the improvers.
    Ranking,
}

/// One instance with its heuristics, as `auto` sees it. So its schedule is compiled once.
pub(crate) trait Portfolio: Sync {
    fn monitor(&self) -> &Monitor<'_>;

    fn has_first_solution(&self) -> bool;

    fn profile(&self) -> Result<Profile, Stop>;

    /// Readies the bound, whose tables may be pooled if IDA* is to use them. Tells whether it can.
    fn choose_bound(&self, for_ida_star: bool) -> Result<bool, Stop>;

    /// Whether the bound that was chosen says that it is slow.
    fn is_bound_slow(&self) -> bool;

    fn estimate_at_start(&self, role: Role) -> Result<Cost, Stop>;

    /// Whether a bound could be derived from the rules, in place of one that knows nothing.
    fn can_derive_bound(&self) -> bool {
        false
    }

    /// Takes such a bound, and tells whether one fits.
    fn derive_bound(&self, _for_ida_star: bool) -> Result<bool, Stop> {
        Ok(false)
    }

    fn run(&self, choice: &Choice, interlude: Option<&Interlude>) -> Result<(), Stop>;
}

impl Engine for Auto {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let run = |search: &Search<P>, choice: &Choice| with_engine!(choice, engine => engine.search(search, heuristic));
        run_auto(&Given { search, heuristic, run: &run })
    }
}

type Run<'a, P> = dyn Fn(&Search<P>, &Choice) -> Result<(), Stop> + Sync + 'a;

/// The portfolio of a search whose heuristic and bound are given.
struct Given<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    heuristic: &'a dyn Heuristic<P>,
    /// Runs an engine with that heuristic.
    run: &'a Run<'a, P>,
}

impl<P: Puzzle> Portfolio for Given<'_, P> {
    fn monitor(&self) -> &Monitor<'_> {
        self.search
    }

    fn has_first_solution(&self) -> bool {
        self.search.puzzle().first_solution().is_some()
    }

    fn profile(&self) -> Result<Profile, Stop> {
        Profile::of(self.search.puzzle(), self.search)
    }

    /// IDA* is compiled for the heuristic, and not for a separate bound.
    fn choose_bound(&self, _: bool) -> Result<bool, Stop> {
        Ok(self.heuristic.guarantee().is_admissible())
    }

    fn is_bound_slow(&self) -> bool {
        self.search.bound().properties().is_slow
    }

    fn estimate_at_start(&self, role: Role) -> Result<Cost, Stop> {
        let heuristic = if role == Role::Bound { self.search.bound() } else { self.heuristic };
        Ok(heuristic.estimate(self.search.puzzle(), &self.search.puzzle().start()))
    }

    fn run(&self, choice: &Choice, interlude: Option<&Interlude>) -> Result<(), Stop> {
        let search = &self.search.with_interlude(interlude);
        match choice {
            Choice::AStar(engine) if !self.heuristic.guarantee().is_admissible() => {
                engine.search_with(search, search.bound())
            }
            _ => (self.run)(search, choice),
        }
    }
}
