//! Duplicate detection up to symmetry.

use std::collections::HashSet;

use crate::{
    Puzzle, Search, Symmetry,
    rules::{
        boxed::{BoxedAction, BoxedRules, BoxedState, successor},
        given, stable_hash,
    },
};

/// Merges each state with its images, in a search that would meet them.
pub(crate) struct Classes<'a, P> {
    puzzle: &'a P,
    is_merging: bool,
}

impl<'a, P: Puzzle> Classes<'a, P> {
    #[inline(never)]
    pub(crate) fn new(search: &Search<'a, P>) -> Self {
        let puzzle = search.puzzle();
        let symmetry = puzzle.symmetry().filter(|it| search.pruning().symmetry && it.count() > 1);
        let is_merging = given(symmetry, |symmetry| {
            // A renaming of like pieces may not turn up near the start, and yet merge most states.
            symmetry.is_canonical_form()
                || is_worth_merging(puzzle, &|state| {
                    stable_hash(&symmetry.representative(state.typed()))
                })
        });
        Self { puzzle, is_merging: is_merging == Some(true) }
    }

    #[inline(always)]
    pub(crate) fn is_merging(&self) -> bool {
        self.puzzle.symmetry().is_some() && self.is_merging
    }

    /// The state that is stored for `state`.
    #[inline(always)]
    pub(crate) fn representative(&self, state: P::State) -> P::State {
        match self.puzzle.symmetry().filter(|_| self.is_merging) {
            Some(symmetry) => symmetry.representative(&state),
            None => state,
        }
    }

    /// Turns moves that were each played in a representative into moves from the start itself.
    pub(crate) fn in_start_frame(&self, actions: Vec<P::Action>) -> Vec<P::Action> {
        let turned = given(self.puzzle.symmetry().filter(|_| self.is_merging), |symmetry| {
            let representative =
                |state: &BoxedState| BoxedState::new(symmetry.representative(state.typed()));
            let actions = in_start_frame(self.puzzle, &representative, BoxedAction::list(&actions));
            BoxedAction::typed_list(&actions)
        });
        turned.unwrap_or(actions)
    }
}

/// Finding a representative takes time, and far from the goals a search may never meet an image. So
/// classes are merged only if that saves an eighth of the states near the start.
fn is_worth_merging(puzzle: &dyn BoxedRules, class_of: &dyn Fn(&BoxedState) -> u64) -> bool {
    const SAMPLE: usize = 128;
    let (mut sample, mut next) = (vec![puzzle.start()], 0);
    let mut seen = HashSet::from([stable_hash(&sample[0])]);
    while let Some(state) = sample.get(next).filter(|_| seen.len() < SAMPLE).cloned() {
        let actions = puzzle.actions(&state);
        let children = actions.iter().map(|action| successor(puzzle, &state, action));
        let new = children.filter(|child| seen.insert(stable_hash(child)));
        sample.extend(new.take(SAMPLE));
        next += 1;
    }
    let classes: HashSet<_> = sample.iter().map(class_of).collect();
    8 * classes.len() <= 7 * sample.len()
}

fn in_start_frame(
    puzzle: &dyn BoxedRules,
    representative: &dyn Fn(&BoxedState) -> BoxedState,
    mut actions: Vec<BoxedAction>,
) -> Vec<BoxedAction> {
    let class_after = |state: &_, action: &_| representative(&successor(puzzle, state, action));
    let (mut own, mut stored) = (puzzle.start(), representative(&puzzle.start()));
    for action in &mut actions {
        stored = class_after(&stored, action);
        let twins =
            puzzle.actions(&own).into_iter().filter(|twin| class_after(&own, twin) == stored);
        // Without one the symmetry is false, which the replay then reports.
        let Some(twin) = twins.min_by_key(|twin| puzzle.cost(&own, twin)) else { break };
        puzzle.apply(&mut own, &twin);
        *action = twin;
    }
    actions
}
