//! A simpler puzzle that the same rules can play.

/// How to simplify a state, from which the heuristic `simplified` derives a bound. It needs no list
/// of goals and no way backward.
///
/// The simpler puzzle has the puzzle's own moves and costs, and its state is simplified again after
/// each move. So [`Puzzle`](crate::Puzzle)'s moves and costs must work on simplified states.
///
/// The law: simplifying makes nothing harder. A goal becomes a simplified goal. If a move leads from
/// `s` to `t`, then their simplified states are equal, or a move at no more cost joins those too.
///
/// ```
/// use statewalk_core::{Heuristic, Puzzle, Simplification, Solver, derived::Simplified};
///
/// /// Turn each of four dials to 9.
/// struct Dials;
///
/// impl Puzzle for Dials {
///     type State = [u8; 4];
///     type Action = usize;
///     fn start(&self) -> [u8; 4] { [2, 4, 6, 8] }
///     fn is_goal(&self, dials: &[u8; 4]) -> bool { *dials == [9; 4] }
///     fn actions(&self, _: &[u8; 4]) -> impl Iterator<Item = usize> { 0..4 }
///     fn apply(&self, dials: &mut [u8; 4], dial: usize) { dials[dial] = (dials[dial] + 1) % 10 }
///     fn simplification(&self) -> Option<&impl Simplification<[u8; 4]>> { Some(self) }
/// }
///
/// /// Only the first two dials count.
/// impl Simplification<[u8; 4]> for Dials {
///     fn simplify(&self, dials: &[u8; 4]) -> [u8; 4] { [dials[0], dials[1], 0, 0] }
///     fn is_simplified_goal(&self, dials: &[u8; 4]) -> bool { dials[..2] == [9, 9] }
/// }
///
/// let heuristic = Simplified::default().build(&Dials, &Solver::new())?;
/// assert_eq!(heuristic.estimate(&Dials, &Dials.start()), 7 + 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Simplification<S>: Send + Sync {
    /// `state` with less in it, such as without some of its blocks, or with several colours as one.
    fn simplify(&self, state: &S) -> S;

    /// Whether a simplified state ends the simpler puzzle.
    fn is_simplified_goal(&self, simplified: &S) -> bool;
}

/// Runs `work`, which is compiled only for a puzzle that can simplify its states.
#[inline(always)]
pub(crate) fn with_simplification<S, K: Simplification<S>, R>(
    simplification: Option<&K>,
    work: impl FnOnce(&K) -> R,
) -> Result<R, &'static str> {
    const LACK: &str =
        "this puzzle cannot simplify a state: add the method `Puzzle::simplification`";
    super::given(simplification, work).ok_or(LACK)
}
