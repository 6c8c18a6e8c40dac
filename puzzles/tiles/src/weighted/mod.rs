//! Tiles whose moves cost what the tile does (Thayer and Ruml, 2011).

mod estimate;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statewalk_core::{
    Backward, Cost, Objective, Packing, Puzzle, Solvability,
    plugin::{Draw, Notation, Picture},
};

use crate::{Cells, Direction, Position, Tiles, WORD_CELLS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub(crate) enum Costs {
    #[default]
    Unit,
    Heavy,
    Square,
    Inverse,
    NearUnit,
}

impl Costs {
    /// The units in a value of 1: those of an objective's usual nine decimals.
    const PER_VALUE: Cost = 1_000_000_000;

    fn are_whole(self) -> bool {
        !matches!(self, Self::Inverse | Self::NearUnit)
    }

    fn of(self, tile: Cost) -> Cost {
        let share = |parts: Cost| (Self::PER_VALUE + parts / 2) / parts;
        match self {
            Self::Unit => 1,
            Self::Heavy => tile,
            Self::Square => tile * tile,
            Self::Inverse => share(tile),
            Self::NearUnit => Self::PER_VALUE + share(1 + tile),
        }
    }
}

/// It has no symmetries, as they rename tiles.
pub(crate) struct Weighted<C: Cells> {
    tiles: Tiles<C>,
    costs: Costs,
    /// The cost of moving each tile.
    weights: [Cost; WORD_CELLS],
}

impl<C: Cells> Weighted<C> {
    pub(crate) fn new(tiles: Tiles<C>, costs: Costs) -> Self {
        let weights =
            std::array::from_fn(|tile| if tile == 0 { 0 } else { costs.of(tile as Cost) });
        Self { tiles, costs, weights }
    }

    #[inline(always)]
    fn weight(&self, tile: u8) -> Cost {
        self.weights[usize::from(tile) % WORD_CELLS]
    }
}

impl<C: Cells> Puzzle for Weighted<C> {
    type State = Position<C>;
    type Action = Direction;

    fn start(&self) -> Position<C> {
        self.tiles.start()
    }

    #[inline(always)]
    fn is_goal(&self, position: &Position<C>) -> bool {
        self.tiles.is_goal(position)
    }

    #[inline(always)]
    fn actions(&self, position: &Position<C>) -> impl Iterator<Item = Direction> {
        self.tiles.actions(position)
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position<C>, direction: Direction) {
        self.tiles.apply(position, direction);
    }

    #[inline(always)]
    fn cost(&self, position: &Position<C>, direction: Direction) -> Cost {
        self.weight(position.tile(self.tiles.vacated(position, direction).into()))
    }

    #[inline(always)]
    fn objective(&self) -> Option<&impl Objective<Position<C>, Direction>> {
        (!self.costs.are_whole()).then_some(self)
    }

    #[inline(always)]
    fn undo(&self, direction: Direction) -> Option<Direction> {
        self.tiles.undo(direction)
    }

    fn solvability(&self) -> Solvability {
        self.tiles.solvability()
    }

    fn packing(&self) -> impl Packing<Position<C>> {
        self.tiles.packing()
    }

    fn backward(&self) -> Option<&impl Backward<Position<C>>> {
        Some(self)
    }
}

impl<C: Cells> Objective<Position<C>, Direction> for Weighted<C> {
    #[inline(always)]
    fn value(&self, position: &Position<C>, direction: Direction) -> f64 {
        self.cost(position, direction) as f64 / Costs::PER_VALUE as f64
    }
}

impl<C: Cells> Backward<Position<C>> for Weighted<C> {
    fn goals(&self) -> impl Iterator<Item = Position<C>> {
        self.tiles.goals()
    }

    fn rules_name(&self) -> Option<String> {
        Some(format!("{}, {:?} costs", self.tiles.rules_name()?, self.costs))
    }

    fn rules_data(&self) -> Option<impl std::hash::Hash> {
        Some((self.tiles.rules_name(), self.weights))
    }
}

impl<C: Cells> Notation for Weighted<C> {
    fn write_numbers(&self, position: &Position<C>, numbers: &mut Vec<i32>) {
        self.tiles.write_numbers(position, numbers);
    }

    fn write_start(&self, position: &Position<C>) -> Option<String> {
        self.tiles.write_start(position)
    }

    fn move_name(&self, position: &Position<C>, direction: Direction) -> String {
        self.tiles.move_name(position, direction)
    }

    fn read_answer(&self, line: &str) -> Result<Vec<Direction>, String> {
        self.tiles.read_answer(line)
    }
}

impl<C: Cells> Draw for Weighted<C> {
    fn draw(&self, position: &Position<C>) -> Picture {
        self.tiles.draw(position)
    }
}
