//! Features, macros, jumps and advisors, for boxed states and moves.

use super::{BoxedAction, BoxedState};
use crate::rules::{
    Action, Advisor, Attempt, Cost, Features, Jumps, Macros, Outlook, Puzzle, State, absent::given,
};

pub(crate) type BoxedAdvisor<'a> = Box<dyn Advisor<BoxedState, BoxedAction> + 'a>;

/// Each method is that of [`Puzzle`].
pub(crate) trait BoxedKnowledge {
    fn features(&self) -> Option<Box<dyn Features<BoxedState> + '_>>;
    fn macros(&self) -> Option<Box<dyn Macros<BoxedState, BoxedAction> + '_>>;
    fn jumps(&self) -> Option<Box<dyn Jumps<BoxedState, BoxedAction> + '_>>;
    fn advisor(&self, seed: u64) -> Option<BoxedAdvisor<'_>>;
}

impl<P: Puzzle> BoxedKnowledge for P {
    fn features(&self) -> Option<Box<dyn Features<BoxedState> + '_>> {
        given(Puzzle::features(self), |_| Box::new(KnowledgeOf(self)) as _)
    }

    fn macros(&self) -> Option<Box<dyn Macros<BoxedState, BoxedAction> + '_>> {
        given(Puzzle::macros(self), |_| Box::new(KnowledgeOf(self)) as _)
    }

    fn jumps(&self) -> Option<Box<dyn Jumps<BoxedState, BoxedAction> + '_>> {
        given(Puzzle::jumps(self), |_| Box::new(KnowledgeOf(self)) as _)
    }

    fn advisor(&self, seed: u64) -> Option<BoxedAdvisor<'_>> {
        boxed_advisor(Puzzle::advisor(self, seed))
    }
}

/// It is made only for a capability that the puzzle has.
struct KnowledgeOf<'a, P>(&'a P);

const KEPT: &str = "a puzzle keeps its capabilities";

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Features<BoxedState> for KnowledgeOf<'_, P> {
    fn facts(&self, state: &BoxedState, facts: &mut Vec<u64>) {
        Puzzle::features(self.0).expect(KEPT).facts(state.typed(), facts);
    }

    fn numbers(&self, state: &BoxedState, numbers: &mut Vec<i32>) {
        Puzzle::features(self.0).expect(KEPT).numbers(state.typed(), numbers);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Macros<BoxedState, BoxedAction> for KnowledgeOf<'_, P> {
    fn offer(&self, state: &BoxedState, add: &mut dyn FnMut(&[BoxedAction])) {
        let macros = Puzzle::macros(self.0).expect(KEPT);
        macros.offer(state.typed(), &mut |moves| add(&BoxedAction::list(moves)));
    }

    fn keep_an_optimum(&self) -> bool {
        Puzzle::macros(self.0).expect(KEPT).keep_an_optimum()
    }
}

impl<P: Puzzle> Jumps<BoxedState, BoxedAction> for KnowledgeOf<'_, P> {
    fn jump(&self, state: &BoxedState, action: BoxedAction) -> Option<(BoxedState, Cost)> {
        let jumps = Puzzle::jumps(self.0).expect(KEPT);
        jumps.jump(state.typed(), action.typed()).map(|(end, cost)| (BoxedState::new(end), cost))
    }
}

fn boxed_advisor<'a, S: State, A: Action, V: Advisor<S, A> + 'a>(
    advisor: Option<V>,
) -> Option<BoxedAdvisor<'a>> {
    if const { size_of::<Option<V>>() > 0 } {
        Some(Box::new(Typed::<S, A>(Box::new(advisor?))))
    } else {
        None
    }
}

struct Typed<'a, S, A>(Box<dyn Advisor<S, A> + 'a>);

#[deny(clippy::missing_trait_methods)]
impl<S: State, A: Action> Advisor<BoxedState, BoxedAction> for Typed<'_, S, A> {
    fn next_attempt(&mut self, best_path: &[BoxedState]) -> Option<Attempt<BoxedState>> {
        let best_path: Vec<_> = best_path.iter().map(|state| state.typed::<S>().clone()).collect();
        let Attempt { course, roots, work, axes, advised } = self.0.next_attempt(&best_path)?;
        let roots = roots.into_iter().map(BoxedState::new).collect();
        Some(Attempt { course, roots, work, axes, advised })
    }

    fn rate(&mut self, state: &BoxedState, outlook: &mut Outlook) {
        self.0.rate(state.typed(), outlook);
    }

    fn take(&mut self, state: &BoxedState, step: u64) -> Option<BoxedState> {
        self.0.take(state.typed(), step).map(BoxedState::new)
    }

    fn moves(&mut self, state: &BoxedState, step: u64, moves: &mut Vec<BoxedAction>) {
        let mut typed = Vec::new();
        self.0.moves(state.typed(), step, &mut typed);
        moves.extend(BoxedAction::list(&typed));
    }

    fn restart(&mut self, seed: u64) {
        self.0.restart(seed);
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}
