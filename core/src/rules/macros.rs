//! Sequences of moves that are searched as one step.

/// Macro moves, such as all the pushes that take one box across a room. The engines `novelty` and
/// `feature-space` take these steps in place of single moves. Answers and costs stay in single moves.
///
/// The law: a macro is a sequence of one or more legal moves, and a state always has the same macros in
/// the same order. A macro that passes a goal ends there.
pub trait Macros<S, A>: Send + Sync {
    /// Calls `add` with each macro of `state`. A single move that is to be tried is a macro too.
    fn offer(&self, state: &S, add: &mut dyn FnMut(&[A]));

    /// True only if every state that has a solution has a cheapest one that consists of macros. Without
    /// this promise, an engine that has tried all macros proves nothing, and goes on with single moves.
    fn keep_an_optimum(&self) -> bool {
        false
    }
}
