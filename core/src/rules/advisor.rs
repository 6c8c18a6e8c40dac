//! Features that take planning, and dead ends that are learned.

/// The features of a state, the most important first. Lower is better, and unused ones are 0.
pub type Rating = [i32; 8];

/// Features and macro moves in one, for a puzzle whose knowledge takes work: a plan that comes from a
/// search of its own, dead ends that are learned on the way, or ratings of all steps at once. Most
/// puzzles need only [`Features`](crate::Features) and [`Macros`](crate::Macros).
///
/// The engine `feature-space` makes one advisor for each run, and does the searches that it asks for,
/// until one finds a solution or a forward and a backward one meet. An advisor may drop any state, so
/// nothing is proved from what it says. One of its states may stand for all that have the same steps.
///
/// The law: in a forward search, the [`moves`](Self::moves) of a step are legal, and lead to a state
/// with the same steps as the one that [`take`](Self::take) gives. In a backward search they lead the
/// other way. What it says depends only on its seed and on the calls so far.
pub trait Advisor<S, A> {
    /// The next search, or `None` if it has no more to propose. `best_path` leads from a root of the last
    /// search to its state with the best rating, and is empty at first.
    fn next_attempt(&mut self, best_path: &[S]) -> Option<Attempt<S>>;

    /// Describes `state` in `outlook`, which is empty.
    fn rate(&mut self, state: &S, outlook: &mut Outlook);

    /// The state after `step`, unless that seems to be a dead end.
    fn take(&mut self, state: &S, step: u64) -> Option<S>;

    /// Adds the single moves of a `step` from any attempt, to be played in `state`. For a step of a
    /// backward search, that is the state that it led to.
    fn moves(&mut self, state: &S, step: u64, moves: &mut Vec<A>);

    /// Tells it that a solution is known. The attempts that follow meet none of the earlier ones, and are to
    /// find a cheaper solution, so they should differ by `seed` and may prefer cheap steps.
    fn restart(&mut self, _seed: u64) {}

    /// The bytes that it holds, which count toward the memory limit.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A state and its steps, as an [`Advisor`] rates them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outlook {
    /// The state's own rating.
    pub rating: Rating,
    /// Each step as a number of the advisor's choice, with the rating of the state after it.
    pub steps: Vec<(u64, Rating)>,
    /// What is true of the state. If a fact is new to its cell, its steps come before the others there.
    pub facts: Vec<u64>,
}

/// A search that an [`Advisor`] asks for.
#[derive(Clone, Debug)]
pub struct Attempt<S> {
    /// Where it goes.
    pub course: Course,
    /// The states in which it begins.
    pub roots: Vec<S>,
    /// Its budget. Each state that it tries counts as 1, and so do every 16 steps that are rated. A search
    /// that has tried a third of the steps that it has seen may be near its end, and gets 16 times as much.
    pub work: u64,
    /// How many of the numbers in a [`Rating`] span the feature space.
    pub axes: usize,
    /// For how many of them the step that improves it most is preferred. The rest only break ties.
    pub advised: usize,
}

/// Where an [`Attempt`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// From the start to a goal.
    Forward,
    /// From the goals to any state that a forward search has met.
    Backward,
    /// Through a simpler puzzle that only the advisor knows, until a step's rating begins with 0. Only its
    /// best path matters.
    Relaxed,
}
