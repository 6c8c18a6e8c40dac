//! The heuristics of sliding tiles, with each tile's moves at its own cost.

use statewalk_core::{
    Cost, Guarantee, Heuristic,
    plugin::{HeuristicSpec, Setup, SetupError},
};

use super::Weighted;
use crate::{
    Cells, Direction, LinearConflict, PatternDatabases, PatternDatabasesSpec, Position, Tiles,
    distance::{LinearConflictSpec, ManhattanSpec},
    ranking::DisorderSpec,
};

/// Manhattan distance, and what the detours that are known beyond it cost at least. One type for all
/// three means that engines are compiled for it once.
pub(crate) struct Estimate {
    lines: LinearConflict,
    detours: Detours,
}

enum Detours {
    None,
    Conflicts,
    Databases(PatternDatabases),
}

impl Estimate {
    fn new<C: Cells>(tiles: &Tiles<C>, detours: Detours) -> Self {
        Self { lines: LinearConflict::new(tiles), detours }
    }
}

impl<C: Cells> Heuristic<Weighted<C>> for Estimate {
    fn estimate(&self, puzzle: &Weighted<C>, position: &Position<C>) -> Cost {
        let (manhattan, weight) = (&self.lines.manhattan, |tile| puzzle.weight(tile));
        let direct = (0..puzzle.tiles.goal().shape.cells()).map(|cell| {
            let tile = position.tile(cell);
            weight(tile) * manhattan.distance::<C>(tile, cell)
        });
        let detours = match &self.detours {
            Detours::None => 0,
            Detours::Conflicts => 2 * self.lines.weight_of_conflicts(position, weight),
            Detours::Databases(databases) => {
                databases.weight_of_detours(&puzzle.tiles, position, manhattan, weight)
            }
        };
        direct.sum::<Cost>() + detours
    }

    fn guarantee(&self) -> Guarantee {
        match self.detours {
            Detours::Databases(_) => Guarantee::Admissible,
            _ => Guarantee::Consistent,
        }
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Weighted<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        direction: Direction,
        child: &Position<C>,
    ) -> Cost {
        let (tile, weight) = (parent.tile(child.blank()), |tile| puzzle.weight(tile));
        let [before, after] = match self.detours {
            Detours::None => [0, 0],
            Detours::Conflicts => {
                let (lines, line) = self.lines.crossed(tile, direction);
                [parent, child].map(|it| 2 * lines.weight_of_conflicts(it, line, weight))
            }
            Detours::Databases(_) => return self.estimate(puzzle, child),
        };
        let direct = |cell| weight(tile) * self.lines.manhattan.distance::<C>(tile, cell);
        parent_estimate + after + direct(parent.blank()) - before - direct(child.blank())
    }

    fn estimate_with_preferred(
        &self,
        puzzle: &Weighted<C>,
        position: &Position<C>,
        preferred: &mut Vec<Direction>,
    ) -> Cost {
        if matches!(self.detours, Detours::None) {
            self.lines.manhattan.add_homeward_moves(&puzzle.tiles, position, preferred);
        }
        self.estimate(puzzle, position)
    }

    fn distance_to_go(&self, puzzle: &Weighted<C>, position: &Position<C>) -> Option<u64> {
        Some(match &self.detours {
            Detours::None => self.lines.manhattan.estimate(&puzzle.tiles, position),
            Detours::Conflicts => self.lines.estimate(&puzzle.tiles, position),
            Detours::Databases(databases) => databases.estimate(&puzzle.tiles, position),
        })
    }

    fn toward_start(&self, puzzle: &Weighted<C>) -> Option<Box<dyn Heuristic<Weighted<C>>>> {
        let detours =
            if matches!(self.detours, Detours::None) { Detours::None } else { Detours::Conflicts };
        Some(Box::new(Self::new(&puzzle.tiles.reversed(), detours)))
    }
}

impl<C: Cells> HeuristicSpec<Weighted<C>> for ManhattanSpec {
    type Heuristic = Estimate;

    fn build(&self, puzzle: &Weighted<C>, _: &Setup) -> Result<Estimate, SetupError> {
        Ok(Estimate::new(&puzzle.tiles, Detours::None))
    }
}

impl<C: Cells> HeuristicSpec<Weighted<C>> for LinearConflictSpec {
    type Heuristic = Estimate;

    fn build(&self, puzzle: &Weighted<C>, _: &Setup) -> Result<Estimate, SetupError> {
        Ok(Estimate::new(&puzzle.tiles, Detours::Conflicts))
    }
}

impl<C: Cells> HeuristicSpec<Weighted<C>> for DisorderSpec {
    type Heuristic = Estimate;

    fn build(&self, puzzle: &Weighted<C>, setup: &Setup) -> Result<Estimate, SetupError> {
        LinearConflictSpec {}.build(puzzle, setup)
    }
}

impl<C: Cells> HeuristicSpec<Weighted<C>> for PatternDatabasesSpec {
    type Heuristic = Estimate;

    fn build(&self, puzzle: &Weighted<C>, setup: &Setup) -> Result<Estimate, SetupError> {
        let databases = self.build(&puzzle.tiles, setup)?;
        Ok(Estimate::new(&puzzle.tiles, Detours::Databases(databases)))
    }
}
