//! A quick solution that a puzzle knows by itself.

/// A method that solves a puzzle quickly but not cheaply, such as the recursion of the Towers of
/// Hanoi. The engine `first-solution` reports what it gives.
///
/// The law: in any state that can be reached, it plays only legal moves, and unless it gives up they
/// lead to a goal. It plays the same ones whenever it is asked.
///
/// ```
/// use statewalk_core::{FirstSolution, GaveUp, MoveList, Puzzle, Solver, Zero, engines};
///
/// /// Take one or two stones until none is left.
/// struct Heap(u8);
///
/// impl Puzzle for Heap {
///     type State = u8;
///     type Action = u8;
///     fn start(&self) -> u8 { self.0 }
///     fn is_goal(&self, stones: &u8) -> bool { *stones == 0 }
///     fn actions(&self, stones: &u8) -> impl Iterator<Item = u8> { 1..=2.min(*stones) }
///     fn apply(&self, stones: &mut u8, taken: u8) { *stones -= taken }
///     fn first_solution(&self) -> Option<&impl FirstSolution<u8, u8>> { Some(self) }
/// }
///
/// impl FirstSolution<u8, u8> for Heap {
///     fn solve_from(&self, stones: &u8, moves: &mut dyn MoveList<u8>) -> Result<(), GaveUp> {
///         for _ in 0..*stones {
///             moves.play(1)?;
///         }
///         Ok(())
///     }
/// }
///
/// let outcome = Solver::new().solve(&Heap(5), &engines::FirstSolution::default(), &Zero)?;
/// assert_eq!(outcome.cost, Some(5));
/// # Ok::<(), statewalk_core::SearchError>(())
/// ```
pub trait FirstSolution<S, A>: Send + Sync {
    /// Plays moves from `state` to a goal. It gives up if it knows none, which proves nothing, and
    /// passes on any error from `moves`.
    fn solve_from(&self, state: &S, moves: &mut dyn MoveList<A>) -> Result<(), GaveUp>;
}

/// Takes the moves of a [`FirstSolution`], and holds its work to the search's limits. Each method
/// fails once no more moves are wanted.
pub trait MoveList<A> {
    /// Adds the next move, which counts as one node.
    fn play(&mut self, action: A) -> Result<(), GaveUp>;

    /// Checks the limits during long work between two moves.
    fn poll(&mut self) -> Result<(), GaveUp>;

    /// Claims `bytes` of working memory, until the method returns.
    fn claim(&mut self, bytes: usize) -> Result<(), GaveUp>;
}

/// A [`FirstSolution`] ended early, because it knows no solution or its [`MoveList`] told it to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GaveUp;
