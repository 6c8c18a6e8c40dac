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
        if symmetry.is_canonical_form() {
            let mut nodes = self.all_or_sample();
            return nodes.try_for_each(|node| self.check_canonical_form(&*symmetry, node, report));
        }
        self.sample().try_for_each(|node| self.check_images(&*symmetry, node, report))
    }

    fn check_canonical_form(
        &self,
        symmetry: &dyn Symmetry<BoxedState>,
        node: usize,
        report: &mut Report,
    ) -> Verdict {
        let (puzzle, state) = (self.trial.puzzle, self.state(node));
        let canonical = symmetry.representative(state);
        let moves = |state: &BoxedState| -> Vec<_> {
            let after = |action| symmetry.representative(&successor(puzzle, state, action));
            puzzle.actions(state).iter().map(|it| (after(it), puzzle.cost(state, it))).collect()
        };
        let fault = if canonical == *state {
            None
        } else if puzzle.is_goal(&canonical) != puzzle.is_goal(state) {
            Some("only one of the two is a goal")
        } else if symmetry.representative(&canonical) != canonical {
            Some("that has another canonical form in turn")
        } else {
            let cause = "the moves of the two lead to other canonical forms, or at other costs";
            (!are_alike(&moves(state), &moves(&canonical))).then_some(cause)
        };
        self.require(report, (Law::Symmetry, node), fault.is_none(), &|| {
            format!("its canonical form is {}, but {}", text_of(&canonical), fault.unwrap_or(""))
        })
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
