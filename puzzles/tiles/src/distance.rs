//! Manhattan distance, and linear conflicts on top of it.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Cost, Guarantee, Heuristic, Puzzle,
    plugin::{HeuristicSpec, Setup, SetupError},
    smallvec::SmallVec,
};

use crate::{Cells, Direction, MAX_CELLS, Position, Tiles, WORD_CELLS, board::Shape};

/// The sum of the tiles' distances from their goal cells.
#[derive(Clone, Debug)]
pub struct Manhattan {
    cells: usize,
    /// By tile, then by cell. The blank counts nothing.
    distances: [[u8; WORD_CELLS]; WORD_CELLS],
    /// The same for larger boards. The small table is read without following a pointer.
    large: Vec<[u8; MAX_CELLS]>,
    /// What a move adds on a small board, by the blank's cell, the tile and the direction. One read in
    /// place of two makes IDA* a fourteenth faster.
    changes: [[[i8; 4]; SMALL_CELLS]; SMALL_CELLS],
}

const SMALL_CELLS: usize = <u64 as Cells>::CAPACITY;

impl Manhattan {
    /// The heuristic for the goal of `puzzle`.
    pub fn new<C: Cells>(puzzle: &Tiles<C>) -> Self {
        let (goal, cells) = (puzzle.goal(), puzzle.goal().shape.cells());
        let mut large = vec![[0; MAX_CELLS]; cells];
        for (home, &tile) in goal.tiles().iter().enumerate().filter(|(_, it)| **it != 0) {
            let distances = large[usize::from(tile)][..cells].iter_mut().enumerate();
            distances.for_each(|(cell, it)| *it = goal.shape.distance(cell, home) as u8);
        }
        let small = |tile: usize| large.get(tile).and_then(|row| row.first_chunk().copied());
        let distances = std::array::from_fn(|tile| small(tile).unwrap_or([0; WORD_CELLS]));
        let mut changes = [[[0; 4]; SMALL_CELLS]; SMALL_CELLS];
        for (blank, by_tile) in changes.iter_mut().enumerate() {
            for (distances, by_direction) in large.iter().zip(by_tile) {
                let change = |step: i8| {
                    let from = (blank as u8).wrapping_add_signed(step);
                    distances[blank].wrapping_sub(distances[usize::from(from)]) as i8
                };
                *by_direction = puzzle.steps.map(change);
            }
        }
        Self { cells, distances, large, changes }
    }

    #[inline(always)]
    pub(crate) fn distance<C: Cells>(&self, tile: u8, cell: usize) -> Cost {
        // The remainders change nothing, and spare the bounds checks.
        Cost::from(match C::CAPACITY > WORD_CELLS {
            true => self.large[usize::from(tile)][cell % MAX_CELLS],
            false => self.distances[usize::from(tile) % WORD_CELLS][cell % WORD_CELLS],
        })
    }

    /// Adds the moves that bring a tile nearer to its goal cell, which are those that lower the estimate.
    pub(crate) fn add_homeward_moves<C: Cells>(
        &self,
        puzzle: &Tiles<C>,
        position: &Position<C>,
        moves: &mut Vec<Direction>,
    ) {
        for direction in puzzle.actions(position) {
            let from = usize::from(puzzle.vacated(position, direction));
            let tile = position.tile(from);
            if self.distance::<C>(tile, position.blank()) < self.distance::<C>(tile, from) {
                moves.push(direction);
            }
        }
    }
}

impl<C: Cells> Heuristic<Tiles<C>> for Manhattan {
    fn estimate(&self, _: &Tiles<C>, position: &Position<C>) -> Cost {
        (0..self.cells).map(|cell| self.distance::<C>(position.tile(cell), cell)).sum()
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }

    fn toward_start(&self, puzzle: &Tiles<C>) -> Option<Box<dyn Heuristic<Tiles<C>>>> {
        Some(Box::new(Self::new(&puzzle.reversed())))
    }

    #[inline(always)]
    fn update(
        &self,
        _: &Tiles<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        direction: Direction,
        child: &Position<C>,
    ) -> Cost {
        let (from, to) = (child.blank(), parent.blank());
        let tile = parent.tile(from);
        if C::CAPACITY == SMALL_CELLS {
            let changes = &self.changes[to % SMALL_CELLS][usize::from(tile) % SMALL_CELLS];
            return parent_estimate.wrapping_add_signed(changes[direction as usize].into());
        }
        parent_estimate + self.distance::<C>(tile, to) - self.distance::<C>(tile, from)
    }

    fn estimate_with_preferred(
        &self,
        puzzle: &Tiles<C>,
        position: &Position<C>,
        preferred: &mut Vec<Direction>,
    ) -> Cost {
        self.add_homeward_moves(puzzle, position, preferred);
        self.estimate(puzzle, position)
    }
}

/// Manhattan distance, plus two moves for each tile that has to leave its goal row or column to
/// let others pass (Hansson, Mayer and Yung, 1992).
#[derive(Clone, Debug)]
pub struct LinearConflict {
    pub(crate) manhattan: Manhattan,
    rows: Lines,
    columns: Lines,
}

/// The rows of a board, or its columns.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    count: usize,
    length: usize,
    /// From one line's first cell to the next one's, and from cell to cell within a line.
    across: usize,
    along: usize,
    /// For each tile, its goal line and its place in that line. The blank has no line.
    homes: [(u8, u8); MAX_CELLS],
}

impl Lines {
    fn new(goal: &[u8], (count, across): (usize, usize), (length, along): (usize, usize)) -> Self {
        let mut homes = [(0, 0); MAX_CELLS];
        for line in 0..count {
            for place in 0..length {
                homes[usize::from(goal[line * across + place * along])] = (line as u8, place as u8);
            }
        }
        homes[0] = (u8::MAX, 0);
        Self { count, length, across, along, homes }
    }

    #[inline(always)]
    fn home(&self, tile: u8) -> (usize, u8) {
        let (line, place) = self.homes[usize::from(tile)];
        (line.into(), place)
    }

    /// The fewest tiles that must leave `line` so that the others at home there are in order.
    ///
    /// That is all but a longest rising run, which patience sorting finds: each tile covers the
    /// lowest top above it, or else starts a pile. The tops are the bits of a word.
    #[inline(always)]
    fn conflicts<C: Cells>(&self, position: &Position<C>, line: usize) -> Cost {
        let (mut tops, mut conflicts) = (0, 0);
        for step in 0..self.length {
            let (home, place) = self.home(position.tile(line * self.across + step * self.along));
            let bit = u64::from(home == line) << place;
            let above = tops & bit.wrapping_neg();
            tops ^= bit | (above & above.wrapping_neg());
            conflicts += Cost::from(above != 0);
        }
        conflicts
    }

    /// The least weight of tiles that must leave `line`: all but that of a heaviest rising run.
    pub(crate) fn weight_of_conflicts<C: Cells>(
        &self,
        position: &Position<C>,
        line: usize,
        weight: impl Fn(u8) -> Cost,
    ) -> Cost {
        let (mut runs, mut all) = (SmallVec::<[(u8, Cost); 8]>::new(), 0);
        for step in 0..self.length {
            let tile = position.tile(line * self.across + step * self.along);
            let (home, place) = self.home(tile);
            if home == line {
                let before = runs.iter().filter(|run| run.0 < place).map(|run| run.1).max();
                runs.push((place, before.unwrap_or(0) + weight(tile)));
                all += weight(tile);
            }
        }
        all - runs.iter().map(|run| run.1).max().unwrap_or(0)
    }

    #[inline(always)]
    fn all_conflicts<C: Cells>(&self, position: &Position<C>) -> Cost {
        (0..self.count).map(|line| self.conflicts(position, line)).sum()
    }
}

impl LinearConflict {
    /// The heuristic for the goal of `puzzle`.
    pub fn new<C: Cells>(puzzle: &Tiles<C>) -> Self {
        let (goal, Shape { width, height }) = (puzzle.goal().tiles(), puzzle.goal().shape);
        Self {
            manhattan: Manhattan::new(puzzle),
            rows: Lines::new(goal, (height, width), (width, 1)),
            columns: Lines::new(goal, (width, 1), (height, width)),
        }
    }

    pub(crate) fn weight_of_conflicts<C: Cells>(
        &self,
        position: &Position<C>,
        weight: impl Fn(u8) -> Cost,
    ) -> Cost {
        let sum = |lines: &Lines| -> Cost {
            (0..lines.count).map(|line| lines.weight_of_conflicts(position, line, &weight)).sum()
        };
        sum(&self.rows) + sum(&self.columns)
    }

    /// The only line whose conflicts change when `tile` moves. The tile keeps its order in the line
    /// along which it moves. Of the two that it moves between, only its goal line counts it.
    #[inline(always)]
    pub(crate) fn crossed(&self, tile: u8, direction: Direction) -> (&Lines, usize) {
        let is_vertical = matches!(direction, Direction::Up | Direction::Down);
        let lines = if is_vertical { &self.rows } else { &self.columns };
        (lines, lines.home(tile).0)
    }
}

impl<C: Cells> Heuristic<Tiles<C>> for LinearConflict {
    fn estimate(&self, puzzle: &Tiles<C>, position: &Position<C>) -> Cost {
        let conflicts = self.rows.all_conflicts(position) + self.columns.all_conflicts(position);
        self.manhattan.estimate(puzzle, position) + 2 * conflicts
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }

    fn toward_start(&self, puzzle: &Tiles<C>) -> Option<Box<dyn Heuristic<Tiles<C>>>> {
        Some(Box::new(Self::new(&puzzle.reversed())))
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &Tiles<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        direction: Direction,
        child: &Position<C>,
    ) -> Cost {
        let (lines, line) = self.crossed(parent.tile(child.blank()), direction);
        self.manhattan.update(puzzle, parent, parent_estimate, direction, child)
            + 2 * lines.conflicts(child, line)
            - 2 * lines.conflicts(parent, line)
    }
}

/// The sum of the tiles' distances from their goal cells. Consistent.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ManhattanSpec {}

impl<C: Cells> HeuristicSpec<Tiles<C>> for ManhattanSpec {
    type Heuristic = Manhattan;

    fn build(&self, puzzle: &Tiles<C>, _: &Setup) -> Result<Manhattan, SetupError> {
        Ok(Manhattan::new(puzzle))
    }
}

/// Manhattan distance, plus two for each tile that must leave its goal row or column. Consistent.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct LinearConflictSpec {}

impl<C: Cells> HeuristicSpec<Tiles<C>> for LinearConflictSpec {
    type Heuristic = LinearConflict;

    fn build(&self, puzzle: &Tiles<C>, _: &Setup) -> Result<LinearConflict, SetupError> {
        Ok(LinearConflict::new(puzzle))
    }
}
