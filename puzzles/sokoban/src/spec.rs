//! The config table.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, PuzzleSpec},
};
use statewalk_input::{Reading, counted};

use crate::{Level, Metric, Sokoban, board, sample::sample, slc, xsb};

/// Sokoban: push every box onto a goal. The cost is the number of pushes, or of steps.
///
/// Input: levels in the formats XSB, .sok or .slc, with any titles and comments. Answers are LURD strings.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SokobanSpec {
    /// What the cost counts: the `pushes`, or all `steps` of the player, pushes included.
    #[serde(default)]
    pub metric: Metric,
}

impl PuzzleSpec for SokobanSpec {
    const KIND: &'static str = "sokoban";
    const BOUND: &'static str = "matching";
    type Instance = Level;
    type Puzzles = (Sokoban,);

    fn read(&self, text: &str) -> Result<Reading<Level>, InputError> {
        if slc::is_slc(text) { slc::read(text) } else { xsb::read(text) }
    }

    fn build(&self, level: &Level) -> AnyPuzzle {
        AnyPuzzle::drawn(Sokoban::new(level).with_metric(self.metric))
    }

    fn describe(&self, levels: &[&Level]) -> String {
        let boxes = levels.iter().map(|level| level.boxes.len());
        let boxes = match (boxes.clone().min(), boxes.max()) {
            (Some(1), Some(1)) => ", 1 box".to_owned(),
            (Some(fewest), Some(most)) if fewest == most => format!(", {most} boxes"),
            (Some(fewest), Some(most)) => format!(", {fewest} to {most} boxes"),
            _ => String::new(),
        };
        counted(levels.len(), "level") + &boxes
    }

    fn details(&self, level: &Level) -> Details {
        let mut details = Details::of_size(format!("{}x{}", level.width, level.height()));
        details.fields.extend(level.title.as_deref().map(|title| ("title", title.into())));
        details
    }

    fn write(&self, level: &Level) -> Option<String> {
        Some(board::write(level))
    }

    fn sample(&self, rng: &mut Rng) -> Option<Level> {
        Some(sample(rng))
    }
}
