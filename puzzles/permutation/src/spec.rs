//! The `[puzzle]` table.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, Files, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted};

use crate::{
    Large, Scrambled, Small,
    actions::{Metric, power_name},
    cube,
    definition::{Definition, Role, SHIPPED},
    input,
    model::Model,
    position::Position,
};

/// A puzzle whose moves permute and turn pieces, such as Rubik's cube, from a definition file.
///
/// Input: a scramble a line, such as `R U2 F'`; a cube's 54 stickers; twsearch's blocks; or KPuzzle
/// patterns.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PermutationSpec {
    /// The path of a .tws or KPuzzle file, or `2x2x2`, `3x3x3`, `pyraminx` or `topspin`.
    definition: String,
    /// What counts as one move.
    metric: Metric,
    /// The moves that solutions may use, such as `["U", "R", "F2"]`. Without any, they use the definition's turns.
    moves: Vec<String>,
    /// The moves in a scramble from `generate`.
    #[schemars(range(min = 1, max = 10_000))]
    length: usize,
    #[serde(skip)]
    model: OnceLock<Arc<Model>>,
}

impl Default for PermutationSpec {
    fn default() -> Self {
        let (definition, metric) = ("3x3x3".to_owned(), Metric::default());
        Self { definition, metric, moves: Vec::new(), length: 10, model: OnceLock::new() }
    }
}

impl PermutationSpec {
    fn model(&self) -> &Arc<Model> {
        let shipped = || self.model_of(Definition::shipped(&self.definition)?).ok();
        self.model.get_or_init(|| shipped().expect("`open` reads any other definition"))
    }

    fn model_of(&self, definition: Definition) -> Result<Arc<Model>, KeyError> {
        Model::new(definition, self.metric, &self.moves).map(Arc::new)
    }

    fn read_definition(&self, files: &Files) -> Result<Definition, KeyError> {
        let text = files.text("definition").map_err(|error| {
            let names = SHIPPED.map(|(name, _)| name).join(", ");
            KeyError::new("definition", format!("{}. The shipped ones are: {names}", error.message))
        })?;
        let path = &self.definition;
        Definition::read(&text).map_err(|InputError { line, message, .. }| {
            let place = if line == 0 { path.clone() } else { format!("{path}:{line}") };
            KeyError::new("definition", format!("{place}: {message}"))
        })
    }

    /// What may be why `position` has no solution.
    fn hint(&self, position: &Position) -> Option<String> {
        let definition = &self.model().definition;
        if definition.is_cube()
            && let Some(fault) = cube::fault(&definition.layout, &position.colours)
        {
            return Some(format!("no turns can solve this cube, since {fault}"));
        }
        let mut steps = position.scramble.iter().flatten();
        if !definition.is_shipped && steps.any(|it| definition.moves[it.0].role == Role::Rotation) {
            let rule = "this definition is solved in one orientation only";
            return Some(format!("the scramble has rotations, and {rule}"));
        }
        (!self.moves.is_empty()).then(|| "`puzzle.moves` leaves some moves out".into())
    }

    /// Random actions, of which none merges with the one before it or cancels it.
    fn scrambled(&self, length: usize, rng: &mut Rng) -> Position {
        let Model { definition, actions, .. } = &**self.model();
        let mut steps: Vec<(usize, i32)> = Vec::new();
        for _ in 0..length {
            let is_fresh = |&(number, count): &(usize, i32)| match (steps.last(), self.metric) {
                (Some(last), Metric::HalfTurn) => last.0 != number,
                (Some(&last), Metric::QuarterTurn) => last.0 != number || last == (number, count),
                (None, _) => true,
            };
            let fresh: Vec<_> = actions.steps.iter().copied().filter(is_fresh).collect();
            steps.extend(fresh.get(rng.random_range(0..fresh.len().max(1))));
        }
        Position::after(definition, steps)
    }
}

impl PuzzleSpec for PermutationSpec {
    const KIND: &'static str = "permutation";
    const BOUND: &'static str = "perimeter";
    type Instance = Position;
    type Puzzles = (Scrambled<Small>, Scrambled<Large>);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        let definition = match Definition::shipped(&self.definition) {
            Some(definition) => definition,
            None => self.read_definition(files)?,
        };
        self.model = self.model_of(definition)?.into();
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Reading<Position>, InputError> {
        Ok(input::read(&self.model().definition, text))
    }

    fn build(&self, position: &Position) -> AnyPuzzle {
        match self.model() {
            model if model.is_small() => AnyPuzzle::drawn(Scrambled::<Small>::at(model, position)),
            model => AnyPuzzle::drawn(Scrambled::<Large>::at(model, position)),
        }
    }

    fn describe(&self, all: &[&Position]) -> String {
        let Model { actions, classes, slots_in_play, .. } = &**self.model();
        let symmetries = match classes.as_ref().map_or(1, |it| it.count()) {
            1 => "no symmetry".to_owned(),
            count => format!("{count} symmetries"),
        };
        let pieces = counted(*slots_in_play, "piece");
        let moves = counted(actions.effects.len(), "move");
        format!("{}, {pieces}, {moves}, {symmetries}", counted(all.len(), "position"))
    }

    fn details(&self, position: &Position) -> Details {
        let mut details = Details::default();
        let Definition { name, layout, .. } = &self.model().definition;
        let size =
            if name.is_empty() { counted(layout.solved.len(), "piece") } else { name.clone() };
        details.fields.push(("size", size.into()));
        if !position.name.is_empty() {
            details.fields.push(("title", position.name.clone().into()));
        }
        details.hint = self.hint(position);
        details
    }

    fn write(&self, position: &Position) -> Option<String> {
        let definition = &self.model().definition;
        Some(match &position.scramble {
            Some(steps) if !steps.is_empty() => {
                let names: Vec<_> =
                    steps.iter().map(|&step| power_name(definition, step)).collect();
                names.join(" ") + "\n"
            }
            _ => position.as_block(definition),
        })
    }

    fn generate(&self, rng: &mut Rng) -> Option<Position> {
        Some(self.scrambled(self.length, rng))
    }

    fn solved(&self) -> Option<Position> {
        Some(Position::after(&self.model().definition, Vec::new()))
    }

    fn sample(&self, rng: &mut Rng) -> Option<Position> {
        Some(self.scrambled(rng.random_range(1..=3), rng))
    }
}
