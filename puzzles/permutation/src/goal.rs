//! A goal that asks for less than the solved puzzle, or for another position.
//!
//! Searches see only the coarser puzzle of its [`Mask`], which has a model of its own.

use std::sync::{Arc, OnceLock};

use statewalk_core::Solvability;

use crate::{
    actions::Metric, definition::Definition, mask::Mask, model::Model, orientations,
    position::Position,
};

pub(crate) struct Goal {
    /// The model of the whole puzzle, in which positions are read and written.
    pub(crate) whole: Arc<Model>,
    mask: Mask,
    metric: Metric,
    moves: Vec<String>,
    /// The pattern in each way in which the puzzle may be held, beginning with that of the file.
    ///
    /// Renaming the colours of a start would ask for other pieces. So where the moves can take a
    /// start only to a turned pattern, that pattern is the goal instead.
    patterns: Vec<(Vec<u8>, OnceLock<Arc<Model>>)>,
}

impl Goal {
    /// `whole` was made with this `metric` and these `moves`.
    pub(crate) fn new(whole: Arc<Model>, mask: Mask, metric: Metric, moves: &[String]) -> Self {
        let layout = &mask.layout;
        let mut patterns: Vec<(Vec<u8>, _)> = Vec::new();
        for rotation in &whole.rotations {
            let mut turned = rotation.rearranged(&layout.spread(&layout.solved));
            turned.truncate(layout.solved.len());
            if patterns.iter().all(|known| known.0 != turned) {
                patterns.push((turned, OnceLock::new()));
            }
        }
        Self { whole, mask, metric, moves: moves.to_vec(), patterns }
    }

    /// The model whose solved position is the pattern with this number.
    pub(crate) fn model(&self, number: usize) -> &Arc<Model> {
        let (pattern, model) = &self.patterns[number];
        model.get_or_init(|| {
            let mut layout = self.mask.layout.clone();
            layout.solved.clone_from(pattern);
            let definition = Definition { layout, ..self.whole.definition.clone() };
            let model = Model::new(definition, self.metric, &self.moves);
            Arc::new(model.expect("the whole puzzle has the same moves"))
        })
    }

    /// The model and the colours with which a search of `position` starts, and whether it can succeed.
    pub(crate) fn start(&self, position: &Position) -> (&Arc<Model>, Vec<u8>, Solvability) {
        let colours = self.masked(&position.colours);
        let is_still = |slot: &usize| {
            self.whole.actions.generator_effects().all(|it| usize::from(it[*slot]) == *slot)
        };
        let still: Vec<_> = (0..colours.len()).filter(is_still).collect();
        for (number, (pattern, _)) in self.patterns.iter().enumerate() {
            // This spares most of the models.
            if still.iter().any(|&slot| colours[slot] != pattern[slot]) {
                continue;
            }
            let model = self.model(number);
            match model.solvability(&colours) {
                Solvability::Unsolvable => {}
                Solvability::Unknown if self.is_met_by_solving(position) => {
                    return (model, colours, Solvability::Solvable);
                }
                solvability => return (model, colours, solvability),
            }
        }
        (self.model(0), colours, Solvability::Unsolvable)
    }

    fn is_met_by_solving(&self, position: &Position) -> bool {
        self.mask.apply(&self.whole.definition.layout.solved) == self.mask.layout.solved
            && self.whole.start(position).1 == Solvability::Solvable
    }

    fn masked(&self, position: &[u8]) -> Vec<u8> {
        let Model { definition, rotations, .. } = &*self.whole;
        self.mask.apply(&orientations::as_held(definition, rotations, position))
    }

    /// A position of the whole puzzle with which a search would start in `colours`, if there is one.
    pub(crate) fn example(&self, colours: &[u8]) -> Option<Position> {
        let definition = &self.whole.definition;
        let example = self.mask.example(&definition.layout, colours);
        let colours = example.filter(|it| self.masked(it) == colours)?;
        Some(Position { colours, ..Position::solved(definition) })
    }

    /// A position that meets the goal.
    pub(crate) fn reached(&self) -> Option<Position> {
        self.patterns.iter().find_map(|(pattern, _)| self.example(pattern))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_goal_in_each_orientation_has_tables_of_its_own() {
        let cube = Definition::shipped("3x3x3").unwrap();
        let whole = Arc::new(Model::new(cube.clone(), Metric::HalfTurn, &[]).unwrap());
        let mut digests = HashSet::from([whole.digest]);
        for (name, mask) in cube.goals {
            let goal = Goal::new(whole.clone(), mask, Metric::HalfTurn, &[]);
            assert!((0..3).all(|number| digests.insert(goal.model(number).digest)), "{name}");
        }
        assert_eq!(digests.len(), 10);
    }
}
