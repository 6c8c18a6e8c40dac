//! The `[puzzle]` table.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng, Solvability,
    plugin::{AnyPuzzle, Details, Files, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted};

use crate::{
    Large, Scrambled, Small, Stickers,
    actions::{Metric, power_name},
    cube,
    definition::{Definition, Role, SHIPPED, goal_file},
    goal::Goal,
    input,
    model::Model,
    position::Position,
    scrambles::{self, MOST_PIECES},
};

/// A puzzle whose moves permute and turn pieces, such as Rubik's cube, from a definition file.
///
/// Input: a scramble a line, such as `R U2 F'`; a cube's 54 stickers; twsearch's blocks; or KPuzzle
/// patterns.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PermutationSpec {
    /// The path of a .tws or KPuzzle file, or `2x2x2`, `3x3x3`, `4x4x4`, `5x5x5`, `fto`, `megaminx`,
    /// `pyraminx`, `skewb` or `topspin`.
    definition: String,
    /// What to reach: `solved`, a goal that the definition names, or the path of a file with a pattern.
    /// The 3×3×3 names `cross`, `f2l` and `oll`.
    goal: String,
    /// What counts as one move.
    metric: Metric,
    /// The moves that solutions may use, such as `["U", "R", "F2"]`. Without any, they use the definition's turns.
    moves: Vec<String>,
    /// The moves in a scramble from `generate`. Without it, every position is equally likely.
    #[schemars(range(min = 1, max = 10_000))]
    length: Option<usize>,
    /// That of the whole puzzle, whatever the goal.
    #[serde(skip)]
    model: OnceLock<Arc<Model>>,
    #[serde(skip)]
    partial_goal: Option<Arc<Goal>>,
}

const SOLVED: &str = "solved";

impl Default for PermutationSpec {
    fn default() -> Self {
        Self {
            definition: "3x3x3".to_owned(),
            goal: SOLVED.to_owned(),
            metric: Metric::default(),
            moves: Vec::new(),
            length: None,
            model: OnceLock::new(),
            partial_goal: None,
        }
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
        Definition::read(&text).map_err(|error| in_file("definition", &self.definition, error))
    }

    fn read_goal(&self, files: &Files) -> Result<Goal, KeyError> {
        let definition = &self.model().definition;
        let mask = match definition.goal(&self.goal) {
            Some(mask) => mask.clone(),
            None => {
                let text = files.text("goal").map_err(|KeyError { message, .. }| {
                    let names = definition.goals.iter().map(|it| format!(", {}", it.0));
                    let names = format!("{SOLVED}{}", String::from_iter(names));
                    KeyError::new("goal", format!("{message}. This puzzle's goals are: {names}"))
                })?;
                goal_file::read(definition, &text).map_err(|it| in_file("goal", &self.goal, it))?
            }
        };
        Ok(Goal::new(self.model().clone(), mask, self.metric, &self.moves))
    }

    fn puzzle<S: Stickers>(&self, position: &Position) -> Scrambled<S> {
        match &self.partial_goal {
            Some(goal) => Scrambled::toward(goal, position),
            None => Scrambled::at(self.model(), position),
        }
    }

    /// What may be why `position` has no solution.
    fn hint(&self, position: &Position) -> Option<String> {
        let definition = &self.model().definition;
        // Under a partial goal, the fault may lie in pieces that do not matter.
        if definition.is_cube()
            && (self.partial_goal.is_none() || self.moves.is_empty())
            && let Some(fault) = cube::fault(&definition.layout, &position.colours)
        {
            return Some(format!("no turns can solve this cube, since {fault}"));
        }
        let mut steps = position.scramble.iter().flatten();
        if !definition.is_shipped && steps.any(|it| definition.moves[it.0].role == Role::Rotation) {
            let rule = "this definition is solved in one orientation only";
            return Some(format!("the scramble has rotations, and {rule}"));
        }
        let pieces = self.model().slots_in_play;
        if pieces > MOST_PIECES && self.model().start(position).1 != Solvability::Unsolvable {
            return Some(format!(
                "this puzzle has {pieces} pieces. Beyond about {MOST_PIECES}, the table of short words \
                 that solves any position takes long to build and much memory, so only a position near \
                 the goal is solved soon"
            ));
        }
        (!self.moves.is_empty()).then(|| "`puzzle.moves` leaves some moves out".into())
    }
}

/// An error in the file at `path`, which `key` names.
fn in_file(key: &str, path: &str, InputError { line, message, .. }: InputError) -> KeyError {
    let place = if line == 0 { path.to_owned() } else { format!("{path}:{line}") };
    KeyError::new(key, format!("{place}: {message}"))
}

impl PuzzleSpec for PermutationSpec {
    const KIND: &'static str = "permutation";
    const BOUND: &'static str = "cosets";
    type Instance = Position;
    type Puzzles = (Scrambled<Small>, Scrambled<Large>);

    fn open(&mut self, files: &Files) -> Result<(), KeyError> {
        let definition = match Definition::shipped(&self.definition) {
            Some(definition) => definition,
            None => self.read_definition(files)?,
        };
        self.model = self.model_of(definition)?.into();
        if !self.goal.eq_ignore_ascii_case(SOLVED) {
            self.partial_goal = Some(Arc::new(self.read_goal(files)?));
        }
        Ok(())
    }

    fn read(&self, text: &str) -> Result<Reading<Position>, InputError> {
        Ok(input::read(&self.model().definition, text))
    }

    fn build(&self, position: &Position) -> AnyPuzzle {
        match self.model().is_small() {
            true => AnyPuzzle::drawn(self.puzzle::<Small>(position)),
            false => AnyPuzzle::drawn(self.puzzle::<Large>(position)),
        }
    }

    fn describe(&self, all: &[&Position]) -> String {
        let model = self.partial_goal.as_ref().map_or(self.model(), |goal| goal.model(0));
        let Model { actions, classes, slots_in_play, .. } = &**model;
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
        Some(match self.length {
            Some(length) => scrambles::of_length(self.model(), self.metric, length, rng),
            None => scrambles::uniform(self.model(), self.metric, rng),
        })
    }

    fn solved(&self) -> Option<Position> {
        match &self.partial_goal {
            Some(goal) => goal.reached(),
            None => Some(Position::after(&self.model().definition, Vec::new())),
        }
    }

    fn sample(&self, rng: &mut Rng) -> Option<Position> {
        Some(scrambles::of_length(self.model(), self.metric, rng.random_range(1..=3), rng))
    }
}
