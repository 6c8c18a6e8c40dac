//! What core derives heuristics, symmetry reduction and stages from.

use std::sync::Arc;

use statewalk_core::{Backward, Group, Piece, Pieces, Puzzle, Symmetry, group::MoveGroup};

use crate::{
    Scrambled, Stickers,
    classes::Classes,
    stickers::{FORGOTTEN, Occupant},
};

impl<S: Stickers> Backward<S> for Scrambled<S> {
    fn goals(&self) -> impl Iterator<Item = S> {
        std::iter::once(&self.goal).chain(&self.further_goals).cloned()
    }

    fn rules_name(&self) -> Option<String> {
        // A table holds hashes of classes or of states, and each type of state hashes its own way.
        let hashed = if self.symmetry().is_some() { "classes" } else { "states" };
        Some(format!("permutation {:032x}, {} {hashed}", self.model.digest, S::NAME))
    }

    fn rules_data(&self) -> Option<impl std::hash::Hash> {
        Some(self.model.digest)
    }
}

impl<S: Stickers> Group<S> for Scrambled<S> {
    fn moves(&self) -> &Arc<MoveGroup> {
        self.model.group()
    }

    fn colours(&self, state: &S) -> Vec<u16> {
        self.model.definition.layout.global_colours(state.as_ref())
    }

    fn colours_at(&self, state: &S, places: &[u16], colours: &mut [u16]) {
        let (homes, state) = (&self.model.homes, state.as_ref());
        for (place, colour) in places.iter().map(|&it| usize::from(it)).zip(colours) {
            let set = self.model.definition.layout.set_number(place);
            *colour = homes[set][usize::from(state[place])];
        }
    }
}

impl<S: Stickers> Scrambled<S> {
    #[inline(always)]
    fn classes(&self) -> &Classes {
        self.model.classes.as_ref().expect("`Puzzle::symmetry` offers none without classes")
    }

    /// Calls `visit` with each piece that is not forgotten, its place in its set, and how it lies.
    #[inline(always)]
    fn for_each_piece(&self, state: &S, mut visit: impl FnMut(usize, u8, &Occupant)) {
        for (set, pieces) in self.model.definition.layout.sets.iter().zip(&self.model.pieces) {
            for (place, &colour) in state.as_ref()[set.slots.clone()].iter().enumerate() {
                if let Some(&piece) = pieces.get(usize::from(colour)) {
                    visit(piece.into(), place as u8, &set.colours[usize::from(colour)]);
                }
            }
        }
    }
}

impl<S: Stickers> Symmetry<S> for Scrambled<S> {
    fn count(&self) -> usize {
        self.classes().count()
    }

    fn image(&self, state: &S, symmetry: usize) -> S {
        let (layout, mut image) = (&self.model.definition.layout, state.clone());
        self.classes().write_image(layout, state.as_ref(), symmetry, image.as_mut());
        image
    }

    fn representative(&self, state: &S) -> S {
        let images =
            self.classes().least(state.as_ref()).map(|symmetry| self.image(state, symmetry));
        images.min().expect("some lane is the least")
    }

    #[inline(always)]
    fn class_hash(&self, state: &S) -> u64 {
        self.classes().hash(state.as_ref())
    }
}

impl<S: Stickers> Pieces<S> for Scrambled<S> {
    fn list(&self) -> Vec<Piece> {
        let sets = self.model.sets_in_play().enumerate();
        let pieces = sets.flat_map(|(orbit, set)| {
            let piece = Piece::new(set.slots.len()).in_orbit(orbit);
            let unturned = set.colours.iter().filter(|it| it.orientation == 0);
            unturned.map(move |it| piece.with_orientations(it.period))
        });
        pieces.collect()
    }

    fn locate(&self, state: &S, places: &mut [u8]) {
        self.for_each_piece(state, |piece, place, _| places[piece] = place);
    }

    fn orient(&self, state: &S, orientations: &mut [u8]) {
        self.for_each_piece(state, |piece, _, it| orientations[piece] = it.orientation as u8);
    }

    fn forget(&self, state: &mut S, piece: usize) {
        let layout = &self.model.definition.layout;
        for (sticker, colour) in state.as_mut()[..layout.len()].iter_mut().enumerate() {
            let pieces = self.model.pieces.get(layout.set_number(sticker));
            let owner = pieces.and_then(|it| it.get(usize::from(*colour)));
            if owner == Some(&(piece as u8)) {
                *colour = FORGOTTEN;
            }
        }
    }
}
