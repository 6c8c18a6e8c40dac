//! The law of symmetries.

use super::{
    Law, Report,
    law::Verdict,
    survey::{Survey, some_of, text_of},
};
use crate::{
    Symmetry,
    rules::boxed::{BoxedState, successor},
};

impl Survey<'_> {
    pub(super) fn check_symmetry(&self, report: &mut Report) -> Verdict {
        let Some(symmetry) = self.trial.puzzle.symmetry() else { return Ok(()) };
        self.sample().try_for_each(|node| self.check_images(&*symmetry, node, report))
    }

    fn check_images(
        &self,
        symmetry: &dyn Symmetry<BoxedState>,
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (puzzle, state) = (self.trial.puzzle, self.state(node));
        let images: Vec<_> = (0..symmetry.count()).map(|it| symmetry.image(state, it)).collect();
        let (representative, hash) = (symmetry.representative(state), symmetry.class_hash(state));
        let mut require = |holds, finding: &dyn Fn() -> String| {
            self.require(report, (Law::Symmetry, node), holds, finding)
        };
        require(images.first() == Some(state), &|| "symmetry 0 is not the identity".into())?;
        require(images.contains(&representative), &|| {
            format!("its representative, {}, is none of its images", text_of(&representative))
        })?;
        for number in some_of(images.len(), node) {
            let image = &images[number];
            let moves = |state: &BoxedState, view: usize| -> Vec<_> {
                let actions = puzzle.actions(state);
                let after = |action| symmetry.image(&successor(puzzle, state, action), view);
                actions.iter().map(|it| (after(it), puzzle.cost(state, it))).collect()
            };
            let stays = |second| images.contains(&symmetry.image(image, second));
            let fault = if puzzle.is_goal(image) != puzzle.is_goal(state) {
                Some("only one of the two is a goal")
            } else if !are_alike(&moves(state, number), &moves(image, 0)) {
                Some("its moves and costs are not the images of this state's")
            } else if !some_of(images.len(), number).all(stays) {
                Some("an image of that is no image of this state")
            } else if symmetry.representative(image) != representative {
                Some("it has another representative")
            } else {
                (symmetry.class_hash(image) != hash).then_some("it has another `class_hash`")
            };
            require(fault.is_none(), &|| {
                format!("symmetry {number} gives {}, but {}", text_of(image), fault.unwrap_or(""))
            })?;
        }
        Ok(())
    }
}

/// Whether two lists hold the same items, in any order and however often.
fn are_alike<T: std::hash::Hash>(one: &[T], other: &[T]) -> bool {
    let hashes = |items: &[T]| {
        items.iter().map(crate::rules::stable_hash).collect::<std::collections::HashSet<_>>()
    };
    hashes(one) == hashes(other)
}
