//! A puzzle's capabilities, for boxed states.

use std::sync::Arc;

use crate::{
    Backward, Cost, Group, Piece, Pieces, Puzzle, Regression, Simplification, Symmetry,
    group::MoveGroup,
    rules::{
        boxed::{BoxedAction, BoxedState},
        for_each_predecessor, is_undirected,
    },
};

/// It is made only for a capability that the puzzle has.
pub(super) struct CapabilitiesOf<'a, P>(pub(super) &'a P);

const KEPT: &str = "a puzzle keeps its capabilities";

impl<P: Puzzle> CapabilitiesOf<'_, P> {
    fn symmetry(&self) -> &impl Symmetry<P::State> {
        self.0.symmetry().expect(KEPT)
    }

    fn pieces(&self) -> &impl Pieces<P::State> {
        self.0.pieces().expect(KEPT)
    }

    fn regression(&self) -> &dyn Regression<P::State, P::Action> {
        self.0.regression().expect(KEPT)
    }
}

/// What the laws ask of [`Backward`].
pub(crate) trait BoxedBackward {
    /// The first goals that it lists.
    fn goals(&self, most: usize) -> Vec<BoxedState>;
    fn predecessors(&self, state: &BoxedState) -> Vec<(BoxedState, Cost)>;
    fn is_undirected(&self) -> bool;
}

impl<P: Puzzle> BoxedBackward for CapabilitiesOf<'_, P> {
    fn goals(&self, most: usize) -> Vec<BoxedState> {
        let mut goals = Vec::new();
        for goal in self.0.backward().expect(KEPT).goals().take(most) {
            goals.push(BoxedState::new(goal));
        }
        goals
    }

    fn predecessors(&self, state: &BoxedState) -> Vec<(BoxedState, Cost)> {
        let mut all = Vec::new();
        for_each_predecessor(self.0, state.typed(), |before, cost| {
            all.push((BoxedState::new(before), cost));
        });
        all
    }

    fn is_undirected(&self) -> bool {
        is_undirected(self.0)
    }
}

impl<P: Puzzle> Group<BoxedState> for CapabilitiesOf<'_, P> {
    fn moves(&self) -> &Arc<MoveGroup> {
        self.0.group().expect(KEPT).moves()
    }

    fn colours(&self, state: &BoxedState) -> Vec<u16> {
        self.0.group().expect(KEPT).colours(state.typed())
    }

    fn colours_at(&self, state: &BoxedState, places: &[u16], colours: &mut [u16]) {
        self.0.group().expect(KEPT).colours_at(state.typed(), places, colours);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Symmetry<BoxedState> for CapabilitiesOf<'_, P> {
    fn count(&self) -> usize {
        self.symmetry().count()
    }

    fn image(&self, state: &BoxedState, symmetry: usize) -> BoxedState {
        BoxedState::new(self.symmetry().image(state.typed(), symmetry))
    }

    fn representative(&self, state: &BoxedState) -> BoxedState {
        BoxedState::new(self.symmetry().representative(state.typed()))
    }

    fn class_hash(&self, state: &BoxedState) -> u64 {
        self.symmetry().class_hash(state.typed())
    }

    fn is_canonical_form(&self) -> bool {
        self.symmetry().is_canonical_form()
    }
}

impl<P: Puzzle> Simplification<BoxedState> for CapabilitiesOf<'_, P> {
    fn simplify(&self, state: &BoxedState) -> BoxedState {
        BoxedState::new(self.0.simplification().expect(KEPT).simplify(state.typed()))
    }

    fn is_simplified_goal(&self, simplified: &BoxedState) -> bool {
        self.0.simplification().expect(KEPT).is_simplified_goal(simplified.typed())
    }
}

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Pieces<BoxedState> for CapabilitiesOf<'_, P> {
    fn list(&self) -> Vec<Piece> {
        self.pieces().list()
    }

    fn locate(&self, state: &BoxedState, places: &mut [u8]) {
        self.pieces().locate(state.typed(), places);
    }

    fn forget(&self, state: &mut BoxedState, piece: usize) {
        self.pieces().forget(state.typed_mut(), piece);
    }

    fn orient(&self, state: &BoxedState, orientations: &mut [u8]) {
        self.pieces().orient(state.typed(), orientations);
    }

    fn contexts(&self) -> usize {
        self.pieces().contexts()
    }

    fn context(&self, state: &BoxedState) -> usize {
        self.pieces().context(state.typed())
    }

    fn move_one_at_a_time(&self) -> bool {
        self.pieces().move_one_at_a_time()
    }

    fn are_interchangeable(&self) -> bool {
        self.pieces().are_interchangeable()
    }

    fn keep_their_names(&self) -> bool {
        self.pieces().keep_their_names()
    }
}

#[deny(clippy::missing_trait_methods)]
impl<P: Puzzle> Regression<BoxedState, BoxedAction> for CapabilitiesOf<'_, P> {
    fn fact_count(&self) -> usize {
        self.regression().fact_count()
    }

    fn facts(&self, state: &BoxedState, facts: &mut [u64]) {
        self.regression().facts(state.typed(), facts);
    }

    fn moves(&self) -> Vec<(BoxedAction, Vec<u64>)> {
        let moves = self.regression().moves().into_iter();
        moves.map(|(action, used)| (BoxedAction::new(action), used)).collect()
    }

    fn complete(&self, state: &BoxedState, nogood: &mut [u64], sources: &mut [u64]) {
        self.regression().complete(state.typed(), nogood, sources);
    }

    fn forced_moves(&self) -> usize {
        self.regression().forced_moves()
    }
}
