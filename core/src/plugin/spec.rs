//! The config tables of puzzles and heuristics.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{AnyPuzzle, Files, InputError, KeyError, Reading, Setup, SetupError, Source, counted};
use crate::{Cost, Heuristic, Monitor, Puzzle, Rng, Solver, Stop};

/// What an input says of an instance beside its start.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Details {
    /// Further fields for the result record, such as a level's title.
    pub fields: Vec<(&'static str, serde_json::Value)>,
    /// Advice that is shown if the instance has no solution.
    pub hint: Option<String>,
}

impl Details {
    /// Details that say how large the instance was read to be, such as "4x3" or "12 discs".
    pub fn of_size(size: String) -> Self {
        Self { fields: vec![("size", size.into())], hint: None }
    }
}

/// The `[puzzle]` table of one kind of puzzle, and its file format.
pub trait PuzzleSpec: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The value of `puzzle.kind`.
    const KIND: &'static str;
    /// The admissible heuristic that bounds costs when the config names none.
    const BOUND: &'static str = "zero";
    /// The heuristic that orders states when the config names none.
    const RANKING: &'static str = Self::BOUND;
    /// How the names of its files end, such as `pddl`. An experiment then takes a whole folder of them.
    const EXTENSION: Option<&'static str> = None;

    /// One instance, as it was read.
    type Instance: Send + Sync + 'static;
    /// A tuple of the types that [`build`](Self::build) returns: `(MyPuzzle,)`, or one for each
    /// size of a puzzle with const-generic states. A heuristic serves all of them, unless it
    /// [names its own](super::Registry::heuristic_for), which may also be types that are not here.
    type Puzzles;

    /// The instances in a file's text, which has no byte-order mark.
    ///
    /// In a [`Reading`], each instance has its own error, so that the others are still answered.
    /// A `Vec` of instances will do as well. The crate `statewalk-input` makes either.
    fn read(&self, text: &str) -> Result<impl Into<Reading<Self::Instance>>, InputError>;

    /// Hands a file to [`read`](Self::read). Override this only if one text cannot stand for the
    /// input, because it is too large to hold or names other files.
    fn load(&self, source: &mut Source) -> Result<Reading<Self::Instance>, InputError> {
        self.read(source.text()?).map(Into::into)
    }

    /// The rules for one instance, or [`AnyPuzzle::failed`].
    fn build(&self, instance: &Self::Instance) -> AnyPuzzle;

    /// Like [`build`](Self::build), within the limits of a search. Override this if the rules can take
    /// long to make, or much memory. Its time counts against the time limit.
    fn build_within(
        &self,
        instance: &Self::Instance,
        _monitor: &Monitor,
    ) -> Result<AnyPuzzle, Stop> {
        Ok(self.build(instance))
    }

    /// Reads the files that the keys name, into fields marked `#[serde(skip)]`. It is called once,
    /// before any other method.
    fn open(&mut self, _files: &Files) -> Result<(), KeyError> {
        Ok(())
    }

    /// Checks what the keys' types and ranges cannot.
    fn validate(&self) -> Result<(), KeyError> {
        Ok(())
    }

    /// What was read, such as "1000 boards, 14×14, 6 colours".
    fn describe(&self, instances: &[&Self::Instance]) -> String {
        counted(instances.len(), "instance")
    }

    /// What the input says of an instance beside its start.
    fn details(&self, _instance: &Self::Instance) -> Details {
        Details::default()
    }

    /// Text that [`read`](Self::read) takes back, alone or followed by more such texts. It ends
    /// with a line break.
    fn write(&self, _instance: &Self::Instance) -> Option<String> {
        None
    }

    /// What `solve` prints for a solution with these moves, where the puzzle's other tools want
    /// several lines. [`split_answers`](Self::split_answers) must take it back.
    fn print_answer(&self, _moves: &[String], _cost: Cost) -> Option<String> {
        None
    }

    /// The answers in a file for so many instances, each as one line after the number of its first. The
    /// default, none, says that the file has one answer a line.
    fn split_answers(&self, _text: &str, _instances: usize) -> Option<Vec<(usize, String)>> {
        None
    }

    /// A random, solvable instance of the configured size, for `statewalk generate`.
    fn generate(&self, _rng: &mut Rng) -> Option<Self::Instance> {
        None
    }

    /// The solved instance of the configured size, where `statewalk explore` starts without input.
    fn solved(&self) -> Option<Self::Instance> {
        None
    }

    /// A random instance small enough to search whole, for `statewalk check`.
    fn sample(&self, rng: &mut Rng) -> Option<Self::Instance> {
        self.generate(rng)
    }

    /// The instance of a puzzle that has only one, and reads no input.
    #[doc(hidden)]
    fn only_instance(&self) -> Option<Self::Instance> {
        None
    }

    /// Whether searches get their rules from [`lend_rules`](Self::lend_rules), and do not build them.
    #[doc(hidden)]
    const LENDS_RULES: bool = false;

    /// Gives `work` the rules, and the solver to use them with. Rules that live in an interpreter need
    /// a solver of their own, can fail halfway, and may have `work` done again. The last time counts.
    #[doc(hidden)]
    fn lend_rules(
        &self,
        instance: &Self::Instance,
        solver: &Solver,
        work: &mut dyn FnMut(AnyPuzzle, &Solver),
    ) -> Result<(), String> {
        work(self.build(instance), solver);
        Ok(())
    }
}

/// The `[heuristic]` table of one heuristic for puzzles of type `P`.
///
/// A [`Heuristic`] that is `Clone` is its own spec. Implement this for one that must be built for
/// each instance.
pub trait HeuristicSpec<P: Puzzle>: Send + Sync + 'static {
    /// What it builds.
    type Heuristic: Heuristic<P> + 'static;

    /// The heuristic for one instance. Its time counts against the time limit, so long work should poll
    /// [`Setup::monitor`].
    fn build(&self, puzzle: &P, setup: &Setup) -> Result<Self::Heuristic, SetupError>;
}

impl<P: Puzzle, H: Heuristic<P> + Clone + 'static> HeuristicSpec<P> for H {
    type Heuristic = H;

    fn build(&self, _: &P, _: &Setup) -> Result<H, SetupError> {
        Ok(self.clone())
    }
}

/// The `[heuristic]` table of a heuristic whose code is in a file.
#[doc(hidden)]
pub trait FileHeuristic: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// A [`HeuristicSpec`] that is registered for the puzzles that this one serves.
    type Opened: Send + Sync + 'static;

    /// Reads the files that the keys name.
    fn open(&self, files: &Files) -> Result<Self::Opened, KeyError>;
}
