//! The rankings, as a config names them.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Heuristic, Properties,
    plugin::{HeuristicSpec, Setup, SetupError},
};

use crate::{Cells, Direction, Position, Tiles, disorder::Disorder, lines::LineByLine};

/// How far the tiles are from their goal cells and from their neighbours in the goal. For beams on
/// boards of any size. Not admissible. Where moves differ in cost, it is `linear-conflict`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct DisorderSpec {}

/// Progress in placing the tiles line by line, from the edges toward the blank's goal. For beams on
/// large boards. Not admissible.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LineByLineSpec {}

/// One type for both means that engines are compiled for it once.
pub(crate) enum Ranking {
    Disorder(Box<Disorder>),
    LineByLine(Box<LineByLine>),
}

impl<C: Cells> HeuristicSpec<Tiles<C>> for DisorderSpec {
    type Heuristic = Ranking;

    fn build(&self, puzzle: &Tiles<C>, _: &Setup) -> Result<Ranking, SetupError> {
        Ok(Ranking::Disorder(Box::new(Disorder::new(puzzle))))
    }
}

impl<C: Cells> HeuristicSpec<Tiles<C>> for LineByLineSpec {
    type Heuristic = Ranking;

    fn build(&self, puzzle: &Tiles<C>, _: &Setup) -> Result<Ranking, SetupError> {
        Ok(Ranking::LineByLine(Box::new(LineByLine::new(puzzle))))
    }
}

impl<C: Cells> Heuristic<Tiles<C>> for Ranking {
    #[inline(never)]
    fn estimate(&self, puzzle: &Tiles<C>, position: &Position<C>) -> Cost {
        match self {
            Self::Disorder(disorder) => disorder.estimate(puzzle, position),
            Self::LineByLine(lines) => lines.estimate(puzzle, position),
        }
    }

    fn properties(&self) -> Properties {
        match self {
            Self::Disorder(disorder) => Heuristic::<Tiles<C>>::properties(&**disorder),
            Self::LineByLine(_) => Properties::default(),
        }
    }

    #[inline(never)]
    fn update(
        &self,
        puzzle: &Tiles<C>,
        parent: &Position<C>,
        before: Cost,
        direction: Direction,
        child: &Position<C>,
    ) -> Cost {
        match self {
            Self::Disorder(disorder) => disorder.update(puzzle, parent, before, direction, child),
            Self::LineByLine(lines) => lines.estimate(puzzle, child),
        }
    }

    fn niche(&self, puzzle: &Tiles<C>, position: &Position<C>) -> Option<u64> {
        match self {
            Self::Disorder(disorder) => disorder.niche(puzzle, position),
            Self::LineByLine(_) => None,
        }
    }
}
