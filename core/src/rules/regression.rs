//! Working back from the facts that a lost state lacks.

/// What `branch-and-bound` needs to learn from its failures, in a puzzle whose moves only add facts.
///
/// A *nogood* is a set of facts, with the claim that a state which holds none of them needs more than
/// so many moves. One nogood rules out many states, since it says nothing about the other facts.
///
/// Sets of facts are bits, in `fact_count().div_ceil(64)` words. The laws:
///
/// - Every move costs 1 and loses no fact. Every state but a goal has a move.
/// - A solution that plays each [forced](crate::Puzzle::forced) move that it meets has
///   [`forced_moves`](Self::forced_moves) of them.
/// - Take a nogood from [`complete`](Self::complete), and any state that holds none of its facts. That
///   state is no goal, and a forced move gains none of them. Where no move is forced, a move is open and
///   gains one of them exactly if the state holds a fact that is one of the nogood's *sources* and that
///   the move uses.
///
/// The engine learns where there are at most 64 moves and 8,192 facts.
///
/// ```
/// use statewalk_core::{Puzzle, Regression, Solver, Zero, engines::BranchAndBound};
///
/// /// The shortest text that has each word as a subsequence. Fact `8 × w + n` says that the text has
/// /// the first `n` letters of word `w`.
/// struct Supersequence([&'static str; 3]);
///
/// impl Supersequence {
///     fn before(&self, letter: u8) -> u64 {
///         let places = (0..3).flat_map(|w| (8 * w..).zip(self.0[w].bytes()));
///         places.filter(|place| place.1 == letter).map(|place| 1 << place.0).sum()
///     }
///     fn ends(&self) -> u64 { (0..3).map(|w| 1 << (8 * w + self.0[w].len())).sum() }
/// }
///
/// impl Puzzle for Supersequence {
///     type State = u64;
///     type Action = u8;
///     fn start(&self) -> u64 { 0x01_01_01 }
///     fn is_goal(&self, held: &u64) -> bool { self.ends() & !held == 0 }
///     fn actions(&self, _: &u64) -> impl Iterator<Item = u8> { b'a'..=b'c' }
///     fn apply(&self, held: &mut u64, letter: u8) { *held |= (*held & self.before(letter)) << 1 }
///     fn regression(&self) -> Option<&impl Regression<u64, u8>> { Some(self) }
/// }
///
/// impl Regression<u64, u8> for Supersequence {
///     fn fact_count(&self) -> usize { 24 }
///     fn facts(&self, held: &u64, facts: &mut [u64]) { facts[0] = *held }
///     fn moves(&self) -> Vec<(u8, Vec<u64>)> {
///         (b'a'..=b'c').map(|letter| (letter, vec![self.before(letter)])).collect()
///     }
///     fn complete(&self, held: &u64, nogood: &mut [u64], sources: &mut [u64]) {
///         if nogood[0] & self.ends() == 0 {
///             nogood[0] |= 1 << (self.ends() & !held).trailing_zeros();
///         }
///         sources[0] = nogood[0] >> 1;
///     }
/// }
///
/// let puzzle = Supersequence(["abcab", "cbaac", "bacca"]);
/// let outcome = Solver::new().solve(&puzzle, &BranchAndBound::default(), &Zero)?;
/// assert_eq!((outcome.cost, outcome.lower_bound), (Some(9), Some(9)));
/// # Ok::<(), statewalk_core::SearchError>(())
/// ```
pub trait Regression<S, A>: Send + Sync {
    /// How many facts there are. Nogoods are best when the facts that are gained early have low numbers.
    fn fact_count(&self) -> usize;

    /// Writes the facts that `state` holds.
    fn facts(&self, state: &S, facts: &mut [u64]);

    /// Every move of the puzzle, each with the facts that it uses.
    fn moves(&self) -> Vec<(A, Vec<u64>)>;

    /// Adds to `nogood` what it needs to keep the law, and writes its `sources`. The `state` is no goal,
    /// has no forced move and holds no fact of the nogood, and it must hold none afterwards.
    ///
    /// The nogood is empty if the state has run out of moves. All others grow from those, so it pays to
    /// choose a few facts that are hard to gain.
    fn complete(&self, state: &S, nogood: &mut [u64], sources: &mut [u64]);

    /// How many of a solution's moves are forced.
    fn forced_moves(&self) -> usize {
        0
    }
}
