//! States that are the same but for a turn, a mirror or a renaming.

use super::{State, stable_hash};

/// The symmetries of a puzzle's rules and goals. The start need not be symmetric.
///
/// The law: a symmetry takes goals to goals, and the moves of a state to those of its image, cost
/// for cost. An image of an image is an image. A state and its images form a *class*.
pub trait Symmetry<S: State>: Send + Sync {
    /// How many there are, with the identity, which is number 0.
    fn count(&self) -> usize;

    /// What `symmetry` makes of `state`.
    fn image(&self, state: &S, symmetry: usize) -> S;

    /// The one image that stands for the whole class. Override it if that can be found without
    /// trying them all.
    fn representative(&self, state: &S) -> S {
        let images = (0..self.count()).map(|symmetry| self.image(state, symmetry));
        images.min_by_key(stable_hash).unwrap_or_else(|| state.clone())
    }

    /// A hash that is the same for a whole class, in every run. Tables get smaller if further states
    /// at the same distance from the goals share it, such as a permutation and its inverse.
    fn class_hash(&self, state: &S) -> u64 {
        stable_hash(&self.representative(state))
    }

    /// True for a puzzle that knows only a canonical form, and gives that as its one further image.
    /// Its law speaks of classes: a state and its representative are goals together, and their moves
    /// lead to the same classes at the same costs.
    #[doc(hidden)]
    fn is_canonical_form(&self) -> bool {
        false
    }
}
