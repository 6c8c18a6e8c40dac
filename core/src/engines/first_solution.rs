//! The solution that a puzzle offers by itself.

use crate::{
    Engine, GaveUp, Heuristic, Lease, Meter, Monitor, MoveList, Puzzle, Search, Stop,
    rules::{self, given, outlined},
};

engine! {
    /// The puzzle's own quick method, such as solving tiles line by line. It proves nothing.
    ///
    /// It needs a puzzle that offers a first solution, and counts each move as a node.
    pub struct FirstSolution("first-solution", Unused) {}
}

impl Engine for FirstSolution {
    fn search<P: Puzzle, H: Heuristic<P>>(&self, search: &Search<P>, _: &H) -> Result<(), Stop> {
        const LACK: &str = "`first-solution`: this puzzle offers none: add the method \
                            `Puzzle::first_solution`";
        given(search.puzzle().first_solution(), |method| report(search, method))
            .unwrap_or_else(|| Err(search.fail(LACK)))
    }
}

/// A longer solution takes seconds to write down.
pub(super) const MOST_MOVES: u64 = 1 << 24;

/// About what it takes to keep a solution of so many `moves`, to name them and to print them. It can
/// have millions, and nothing after the search asks the memory limit.
pub(super) fn bytes_of_solution<A>(moves: usize) -> usize {
    const BYTES_TO_PRINT: usize = 96;
    moves.saturating_mul(2 * size_of::<A>() + BYTES_TO_PRINT)
}

fn report<P: Puzzle>(
    search: &Search<P>,
    method: &dyn rules::FirstSolution<P::State, P::Action>,
) -> Result<(), Stop> {
    let puzzle = search.puzzle();
    let (actions, ending) = ask_first_solution(puzzle, method, puzzle.start(), search)?;
    if ending != Ending::GaveUp {
        // The replay names the fault in moves that are no solution.
        let mut lease = search.lease();
        lease.grow(bytes_of_solution::<P::Action>(actions.len()))?;
        search.report(actions);
    }
    Ok(())
}

/// What became of the moves that a puzzle offered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Goal,
    GaveUp,
    /// The last move is not legal.
    IllegalMove,
    /// The method claims success, but has reached no goal.
    NoGoal,
}

/// The moves that `method` plays from `state`, which is no goal, up to the first goal on their way.
pub(crate) fn ask_first_solution<P: Puzzle>(
    puzzle: &P,
    method: &dyn rules::FirstSolution<P::State, P::Action>,
    state: P::State,
    monitor: &Monitor,
) -> Result<(Vec<P::Action>, Ending), Stop> {
    let mut recorder = Recorder {
        puzzle,
        state: state.clone(),
        actions: Vec::new(),
        end: None,
        monitor,
        meter: monitor.meter(),
        lease: monitor.lease(),
    };
    let unfinished = match method.solve_from(&state, &mut recorder) {
        Ok(()) => Ending::NoGoal,
        Err(GaveUp) => Ending::GaveUp,
    };
    let ending = recorder.end.unwrap_or(Ok(unfinished))?;
    Ok((recorder.actions, ending))
}

/// Follows the moves as they come.
struct Recorder<'a, P: Puzzle> {
    puzzle: &'a P,
    state: P::State,
    actions: Vec<P::Action>,
    /// Why no more moves are wanted.
    end: Option<Result<Ending, Stop>>,
    monitor: &'a Monitor<'a>,
    meter: Meter<'a>,
    lease: Lease,
}

impl<P: Puzzle> Recorder<'_, P> {
    fn record(&mut self, action: P::Action) -> Result<Option<Ending>, Stop> {
        self.meter.expand()?;
        self.meter.generate(1);
        self.lease.push(&mut self.actions, action)?;
        let is_legal = outlined::actions(self.puzzle, &self.state).any(|it| it == action)
            || outlined::legal_actions(self.puzzle, &self.state).any(|it| it == action);
        if !is_legal {
            return Ok(Some(Ending::IllegalMove));
        }
        outlined::apply(self.puzzle, &mut self.state, action);
        Ok(outlined::is_goal(self.puzzle, &self.state).then_some(Ending::Goal))
    }

    fn go_on(&self) -> Result<(), GaveUp> {
        if self.end.is_none() { Ok(()) } else { Err(GaveUp) }
    }
}

impl<P: Puzzle> MoveList<P::Action> for Recorder<'_, P> {
    fn play(&mut self, action: P::Action) -> Result<(), GaveUp> {
        self.go_on()?;
        self.end = self.record(action).transpose();
        self.go_on()
    }

    fn poll(&mut self) -> Result<(), GaveUp> {
        self.go_on()?;
        self.end = self.monitor.poll().err().map(Err);
        self.go_on()
    }

    fn claim(&mut self, bytes: usize) -> Result<(), GaveUp> {
        self.go_on()?;
        self.end = self.lease.grow(bytes).err().map(Err);
        self.go_on()
    }
}
