//! Tiles whose moves cost what the tile does (Thayer and Ruml, 2011).

mod estimate;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statewalk_core::{
    Backward, Cost, FirstSolution, Objective, Packing, Puzzle, Solvability, estimate_of_value,
    plugin::{Description, Draw, Notation, Picture},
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
    fn are_whole(self) -> bool {
        !matches!(self, Self::Inverse | Self::NearUnit)
    }

    fn of(self, tile: u8) -> f64 {
        let tile = f64::from(tile);
        match self {
            Self::Unit => 1.0,
            Self::Heavy => tile,
            Self::Square => tile * tile,
            Self::Inverse => 1.0 / tile,
            Self::NearUnit => 1.0 + 1.0 / (1.0 + tile),
        }
    }

    /// The common denominator of the fractions. Beyond 36 cells that would leave no room for a
    /// solution's cost, but by then a unit is finer than the digits that a total has.
    fn units_per_one(self, cells: usize) -> Cost {
        const MOST_EXACT: usize = 36;
        let common = (1..=cells.min(MOST_EXACT) as Cost).fold(1, |common, part| {
            (1..=part).map(|times| times * common).find(|it| it % part == 0).unwrap_or(common)
        });
        if self == Self::Inverse && cells > MOST_EXACT { 8 * common } else { common }
    }
}

/// It has no symmetries, as they rename tiles.
pub(crate) struct Weighted<C: Cells> {
    tiles: Tiles<C>,
    costs: Costs,
    units_per_one: f64,
    /// The cost of moving each tile.
    weights: [Cost; WORD_CELLS],
}

impl<C: Cells> Weighted<C> {
    pub(crate) fn new(tiles: Tiles<C>, costs: Costs) -> Self {
        let cells = tiles.goal().shape.cells();
        let units_per_one = costs.units_per_one(cells) as f64;
        let mut puzzle = Self { tiles, costs, units_per_one, weights: [0; WORD_CELLS] };
        for tile in 1..cells {
            puzzle.weights[tile] =
                estimate_of_value(&puzzle, &puzzle.start(), costs.of(tile as u8));
        }
        puzzle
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

    fn first_solution(&self) -> Option<&impl FirstSolution<Position<C>, Direction>> {
        Some(&self.tiles)
    }
}

impl<C: Cells> Objective<Position<C>, Direction> for Weighted<C> {
    #[inline(always)]
    fn value(&self, position: &Position<C>, direction: Direction) -> f64 {
        self.costs.of(position.tile(self.tiles.vacated(position, direction).into()))
    }

    #[inline(always)]
    fn units_per_one(&self) -> f64 {
        self.units_per_one
    }
}

impl<C: Cells> Backward<Position<C>> for Weighted<C> {
    fn goals(&self) -> impl Iterator<Item = Position<C>> {
        self.tiles.goals()
    }

    fn rules_name(&self) -> Option<String> {
        let (tiles, costs) = (self.tiles.rules_name()?, self.costs);
        Some(format!("{tiles}, {costs:?} costs from {}", self.weight(1)))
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

    fn describe(&self, position: &Position<C>, direction: Direction) -> Option<Description> {
        self.tiles.describe(position, direction)
    }
}
