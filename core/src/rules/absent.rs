//! The type behind a capability that a puzzle lacks.

use super::{
    Advisor, Attempt, Backward, Cost, Dominance, Features, FirstSolution, GaveUp, Group, Jumps,
    Macros, MoveList, Objective, Outlook, Piece, Pieces, Regression, Resources, Simplification,
    Symmetry,
};

pub(crate) enum Absent {}

/// Whether any puzzle of its type has the capability.
#[inline(always)]
pub(crate) const fn may_have<C>(_: Option<&C>) -> bool {
    // Only a type without values leaves an `Option` nothing to store.
    size_of::<Option<C>>() > 0
}

/// Runs `work` if the puzzle has the capability. Where it never has, `work` is not even compiled.
#[inline(always)]
pub(crate) fn given<C, R>(capability: Option<&C>, work: impl FnOnce(&C) -> R) -> Option<R> {
    if const { size_of::<Option<C>>() > 0 } { capability.map(work) } else { None }
}

impl<S> Dominance<S> for Absent {
    type Features = [u64; 1];

    fn features(&self, _: &S) -> [u64; 1] {
        match *self {}
    }
}

impl<S, A> Regression<S, A> for Absent {
    fn fact_count(&self) -> usize {
        match *self {}
    }

    fn facts(&self, _: &S, _: &mut [u64]) {}

    fn moves(&self) -> Vec<(A, Vec<u64>)> {
        match *self {}
    }

    fn complete(&self, _: &S, _: &mut [u64], _: &mut [u64]) {}
}

impl<S, A> Objective<S, A> for Absent {
    fn value(&self, _: &S, _: A) -> f64 {
        match *self {}
    }
}

impl<S> Resources<S> for Absent {
    type Key = ();
    type Spent = [i64; 0];

    fn key(&self, _: &S) {}

    fn spent(&self, _: &S) -> [i64; 0] {
        []
    }
}

impl<S, A> FirstSolution<S, A> for Absent {
    fn solve_from(&self, _: &S, _: &mut dyn MoveList<A>) -> Result<(), GaveUp> {
        match *self {}
    }
}

impl<S> Group<S> for Absent {
    fn moves(&self) -> &std::sync::Arc<crate::group::MoveGroup> {
        match *self {}
    }

    fn colours(&self, _: &S) -> Vec<u16> {
        match *self {}
    }
}

impl<S> Features<S> for Absent {}

impl<S, A> Macros<S, A> for Absent {
    fn offer(&self, _: &S, _: &mut dyn FnMut(&[A])) {}
}

impl<S, A> Jumps<S, A> for Absent {
    fn jump(&self, _: &S, _: A) -> Option<(S, Cost)> {
        match *self {}
    }
}

impl<S, A> Advisor<S, A> for Absent {
    fn next_attempt(&mut self, _: &[S]) -> Option<Attempt<S>> {
        match *self {}
    }

    fn rate(&mut self, _: &S, _: &mut Outlook) {}

    fn take(&mut self, _: &S, _: u64) -> Option<S> {
        match *self {}
    }

    fn moves(&mut self, _: &S, _: u64, _: &mut Vec<A>) {}
}

impl<S> Backward<S> for Absent {
    fn goals(&self) -> impl Iterator<Item = S> {
        std::iter::empty()
    }
}

impl<S: super::State> Symmetry<S> for Absent {
    fn count(&self) -> usize {
        match *self {}
    }

    fn image(&self, _: &S, _: usize) -> S {
        match *self {}
    }
}

impl<S> Pieces<S> for Absent {
    fn list(&self) -> Vec<Piece> {
        match *self {}
    }

    fn locate(&self, _: &S, _: &mut [u8]) {}

    fn forget(&self, _: &mut S, _: usize) {}
}

impl<S> Simplification<S> for Absent {
    fn simplify(&self, _: &S) -> S {
        match *self {}
    }

    fn is_simplified_goal(&self, _: &S) -> bool {
        match *self {}
    }
}
