//! A state described by facts, or by a few numbers.

/// What the engines `novelty` and `feature-space` know of a state, where no estimate of the distance
/// helps. Give facts, numbers or both. A puzzle that has [`Pieces`](crate::Pieces) needs neither.
///
/// The law: equal states have the same features, and all states have equally many numbers, at most
/// seven. Features only order a search, so poor ones cost time and never the truth.
///
/// ```
/// use statewalk_core::{Features, Puzzle, Solver, Zero, engines::Novelty};
///
/// /// Turn each of eight dials to 9.
/// struct Dials;
///
/// impl Puzzle for Dials {
///     type State = [u8; 8];
///     type Action = usize;
///     fn start(&self) -> [u8; 8] { [0; 8] }
///     fn is_goal(&self, dials: &[u8; 8]) -> bool { *dials == [9; 8] }
///     fn actions(&self, _: &[u8; 8]) -> impl Iterator<Item = usize> { 0..8 }
///     fn apply(&self, dials: &mut [u8; 8], dial: usize) { dials[dial] = (dials[dial] + 1) % 10 }
///     fn features(&self) -> Option<&impl Features<[u8; 8]>> { Some(self) }
/// }
///
/// impl Features<[u8; 8]> for Dials {
///     fn facts(&self, dials: &[u8; 8], facts: &mut Vec<u64>) {
///         facts.extend((0..8).map(|dial| 10 * dial as u64 + u64::from(dials[dial])));
///     }
///
///     fn numbers(&self, dials: &[u8; 8], numbers: &mut Vec<i32>) {
///         numbers.push(dials.iter().filter(|&&dial| dial != 9).count() as i32);
///     }
/// }
///
/// let outcome = Solver::new().solve(&Dials, &Novelty::default(), &Zero)?;
/// assert!(outcome.cost.is_some() && outcome.expanded < 1000);
/// # Ok::<(), statewalk_core::SearchError>(())
/// ```
pub trait Features<S>: Send + Sync {
    /// Adds what is true of `state`, such as that a door is open, with a number of your choice for each
    /// fact. Engines prefer a state that makes a fact true for the first time.
    fn facts(&self, _state: &S, _facts: &mut Vec<u64>) {}

    /// Adds a few small measures of what is left to do, such as the doors that are still locked. Lower is
    /// better, and the most important comes first.
    fn numbers(&self, _state: &S, _numbers: &mut Vec<i32>) {}
}

/// A [`Rating`](crate::Rating) has room for these and an estimate.
pub(crate) const MOST_NUMBERS: usize = 7;
