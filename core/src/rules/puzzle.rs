//! The rules of a puzzle.

use super::{
    Action, Advisor, Backward, Cost, Dominance, Features, FirstSolution, Group, Jumps, Macros,
    Objective, Packing, Pieces, Regression, Resources, Simplification, State, Symmetry,
    absent::Absent, charge, packing::Unpacked,
};

/// What a puzzle knows about its start before any search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solvability {
    /// Only a search can tell.
    Unknown,
    /// A goal can be reached, so IDA* need not guard against an endless search.
    Solvable,
    /// No goal can be reached, so no engine runs.
    Unsolvable,
}

/// One instance of a puzzle: a start, a goal test and the moves between states.
///
/// Four rules are required: [`start`](Self::start), [`is_goal`](Self::is_goal),
/// [`actions`](Self::actions) and [`apply`](Self::apply). Every engine works with those alone. The
/// other methods are optional, and are in four groups:
///
/// | group | methods |
/// |---|---|
/// | Costs | [`cost`](Self::cost), or an [`Objective`] |
/// | Capabilities, each a small trait with one law | [`Backward`], [`Pieces`], [`Simplification`], [`Symmetry`], [`Dominance`], [`Resources`], [`Regression`], [`FirstSolution`], [`Group`], [`Features`], [`Macros`], [`Jumps`], [`Advisor`], [`Packing`] |
/// | Facts about the state space | [`is_dead_end`](Self::is_dead_end), [`solvability`](Self::solvability), [`is_acyclic`](Self::is_acyclic), [`progress`](Self::progress), [`reference_state`](Self::reference_state) |
/// | Moves that need not be tried, which a [`MoveFilter`](crate::MoveFilter) combines for an engine | [`undo`](Self::undo), [`forced`](Self::forced), [`is_better_swapped`](Self::is_better_swapped), [`actions_after`](Self::actions_after), [`legal_actions`](Self::legal_actions) |
///
/// Each states the law that it must keep, and `statewalk check` tests those laws. If a puzzle wraps
/// another, mark its `impl` with `#[deny(clippy::missing_trait_methods)]`, so that it cannot forget to
/// pass a method on.
pub trait Puzzle: Send + Sync {
    /// A position.
    type State: State;
    /// A move.
    type Action: Action;

    // The rules.

    /// The state in which the search begins.
    fn start(&self) -> Self::State;

    /// Whether `state` ends the search.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// The moves open in `state`, always the same ones in the same order. The order breaks ties.
    fn actions(&self, state: &Self::State) -> impl Iterator<Item = Self::Action>;

    /// Plays `action` in place.
    fn apply(&self, state: &mut Self::State, action: Self::Action);

    // Costs.

    /// The cost of playing `action` in `state`. Zero is allowed. The default is 1, or what follows
    /// from the [`objective`](Self::objective).
    fn cost(&self, state: &Self::State, action: Self::Action) -> Cost {
        cost_by_objective(self, state, action)
    }

    /// Real costs or a score, in place of [`cost`](Self::cost).
    fn objective(&self) -> Option<&impl Objective<Self::State, Self::Action>> {
        None::<&Absent>
    }

    // Capabilities.

    /// The goals, and how to go back from them.
    fn backward(&self) -> Option<&impl Backward<Self::State>> {
        None::<&Absent>
    }

    /// How to forget some of a state's pieces.
    fn pieces(&self) -> Option<&impl Pieces<Self::State>> {
        None::<&Absent>
    }

    /// A simpler puzzle, whose costs are bounds on this one's.
    fn simplification(&self) -> Option<&impl Simplification<Self::State>> {
        None::<&Absent>
    }

    /// Which states are the same but for a turn, a mirror or a renaming.
    fn symmetry(&self) -> Option<&impl Symmetry<Self::State>> {
        None::<&Absent>
    }

    /// When one state is never worse than another.
    fn dominance(&self) -> Option<impl Dominance<Self::State>> {
        None::<Absent>
    }

    /// What states have used up, where using less is never worse.
    fn resources(&self) -> Option<&impl Resources<Self::State>> {
        None::<&Absent>
    }

    /// How to tell why a state is lost, where moves only add facts.
    fn regression(&self) -> Option<&impl Regression<Self::State, Self::Action>> {
        None::<&Absent>
    }

    /// A quick way to some solution, without a search.
    fn first_solution(&self) -> Option<&impl FirstSolution<Self::State, Self::Action>> {
        None::<&Absent>
    }

    /// The moves as permutations of stickers, if that is all that they do.
    fn group(&self) -> Option<&impl Group<Self::State>> {
        None::<&Absent>
    }

    /// Facts and numbers that describe a state.
    fn features(&self) -> Option<&impl Features<Self::State>> {
        None::<&Absent>
    }

    /// Sequences of moves that are searched as one step.
    fn macros(&self) -> Option<&impl Macros<Self::State, Self::Action>> {
        None::<&Absent>
    }

    /// Runs of one move that optimal A* takes as one step.
    fn jumps(&self) -> Option<&impl Jumps<Self::State, Self::Action>> {
        None::<&Absent>
    }

    /// A new advisor, which breaks ties by `seed`. It is also called just to see whether there is one, so
    /// it should leave all work to the advisor's first attempt.
    fn advisor(&self, _seed: u64) -> Option<impl Advisor<Self::State, Self::Action>> {
        None::<Absent>
    }

    /// The compact form in which engines store states.
    fn packing(&self) -> impl Packing<Self::State> {
        Unpacked
    }

    // Facts about the state space.

    /// True only if no goal can be reached from `state`.
    fn is_dead_end(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether a goal can be reached from the start, where that is quick to decide.
    fn solvability(&self) -> Solvability {
        Solvability::Unknown
    }

    /// True only if no path visits a state twice. Beams then keep no record of earlier layers.
    fn is_acyclic(&self) -> bool {
        false
    }

    /// How far the game has come, such as the cells removed. Beams then compare states of equal
    /// progress, instead of those after equally many moves.
    ///
    /// The law: it is given for every state or for none, and rises with every move.
    fn progress(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// For a puzzle whose moves do not depend on the state, a state that shows all that they do,
    /// such as one whose pieces all differ. IDA* then finds and prunes redundant move sequences.
    ///
    /// The law: every state has the same moves, in the same order and at the same costs. Two
    /// sequences that lead from this state to one state do so from every state.
    fn reference_state(&self) -> Option<Self::State> {
        None
    }

    // Moves that need not be tried.

    /// The move that restores the state from before `action`, wherever that was played.
    /// Engines never play it next.
    fn undo(&self, _action: Self::Action) -> Option<Self::Action> {
        None
    }

    /// A move with which some cheapest solution from `state` begins. Engines then try no other.
    /// A run of forced moves must end.
    ///
    /// Some cheapest solution from the start must play every forced move that it meets. That is so
    /// by itself unless a forced move is free and lies on a cycle of free moves.
    fn forced(&self, _state: &Self::State) -> Option<Self::Action> {
        None
    }

    /// Whether `action` can be left out in `state`, which `last` led to from `previous`, because
    /// the two moves in the other order reach the same state at no more cost, or one that
    /// [dominates](Self::dominance) it.
    ///
    /// Leave out only one of the two orders, by a fixed order of the moves. Engines ask only when
    /// neither move was forced. They do not ask where they merge paths, since the other order could
    /// be merged away, unless the dominance [keeps swaps](Dominance::keeps_swaps).
    fn is_better_swapped(
        &self,
        _previous: &Self::State,
        _last: Self::Action,
        _state: &Self::State,
        _action: Self::Action,
    ) -> bool {
        false
    }

    /// The [`actions`](Self::actions) that are needed in `state` if `last` led there; without a
    /// `last`, all. Unlike swaps this is safe where paths merge, so optimal A* uses it.
    ///
    /// The law: a move is left out only if another way leads from the state before `last` to the state
    /// after that move. It is cheaper, or as cheap with a last move that comes earlier in one fixed
    /// order of the moves. It has no free move, and plays every forced move that it meets.
    fn actions_after(
        &self,
        state: &Self::State,
        _last: Option<Self::Action>,
    ) -> impl Iterator<Item = Self::Action> {
        self.actions(state)
    }

    /// Every move that the rules allow, where [`actions`](Self::actions) leaves out some although
    /// they may begin a cheapest solution. Solutions are counted and verified with these.
    ///
    /// The law: they include `actions`, and give no cheaper solution from any state.
    fn legal_actions(&self, state: &Self::State) -> impl Iterator<Item = Self::Action> {
        self.actions(state)
    }
}

/// Whether no path visits a state twice, by the puzzle's word or because it makes progress.
#[inline(always)]
pub(crate) fn has_no_cycles<P: Puzzle>(puzzle: &P, state: &P::State) -> bool {
    puzzle.is_acyclic() || puzzle.progress(state).is_some()
}

/// The state after `action`.
#[inline(always)]
pub(crate) fn successor<P: Puzzle + ?Sized>(
    puzzle: &P,
    state: &P::State,
    action: P::Action,
) -> P::State {
    let mut next = state.clone();
    puzzle.apply(&mut next, action);
    next
}

/// The default of [`Puzzle::cost`].
#[doc(hidden)]
#[inline(always)]
pub fn cost_by_objective<P: Puzzle + ?Sized>(
    puzzle: &P,
    state: &P::State,
    action: P::Action,
) -> Cost {
    if puzzle.objective().is_none() {
        return 1;
    }
    charge(puzzle, state, action, &successor(puzzle, state, action))
}
