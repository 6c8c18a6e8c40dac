//! A first solution: the outer rows and columns are solved one by one (Parberry, 1995).
//!
//! Each tile is a [`Stage`], which knows the shortest ways to bring it home. There are many, and each
//! pushes other tiles about. A small [`Beam`] of boards picks the ways that leave those nearest home.

mod beam;
mod stage;

use std::ops::Range;

use statewalk_core::{GaveUp, MoveList};

use self::{beam::Beam, stage::Stage};
use crate::{Board, Direction};

/// Plays moves from `start` to `goal`.
pub(crate) fn solve(
    start: &Board,
    goal: &Board,
    moves: &mut dyn MoveList<Direction>,
) -> Result<(), GaveUp> {
    if !start.can_reach(goal) {
        return Err(GaveUp);
    }
    if goal.width() == 1 || goal.height() == 1 {
        return slide_along(start, goal, moves);
    }
    moves.claim(Stage::most_bytes(goal.shape))?;
    let mut beam = Beam::new(start, goal);
    let mut block = Block::whole(goal);
    let mut is_free = vec![true; goal.shape.cells()];

    while let Some(line) = block.take_line() {
        let (others, &[before_last, last]) =
            line.cells.split_last_chunk().expect("it has two cells");
        for &home in others {
            beam.advance(&Stage::tile(goal, &is_free, home, home), moves)?;
            is_free[home] = false;
        }
        // The last two tiles can only enter together, so the first of them waits in the corner.
        let is_home = |cell: usize| beam.best_tiles()[cell] == goal.tiles()[cell];
        let wait = if is_home(before_last) && is_home(last) { before_last } else { last };
        beam.advance(&Stage::tile(goal, &is_free, before_last, wait), moves)?;
        beam.advance(&Stage::pair(goal, &is_free, last, line.corner), moves)?;
        (is_free[before_last], is_free[last]) = (false, false);
    }
    beam.advance(&Stage::last_square(goal, &is_free), moves)?;
    beam.best_moves().into_iter().try_for_each(|direction| moves.play(direction))
}

/// In a single row or column, only the blank has anywhere to go.
fn slide_along(
    start: &Board,
    goal: &Board,
    moves: &mut dyn MoveList<Direction>,
) -> Result<(), GaveUp> {
    let (from, to) = (start.cell_of(0), goal.cell_of(0));
    let direction = match (goal.height() == 1, from < to) {
        (true, true) => Direction::Right,
        (true, false) => Direction::Left,
        (false, true) => Direction::Down,
        (false, false) => Direction::Up,
    };
    (0..from.abs_diff(to)).try_for_each(|_| moves.play(direction))
}

/// The rectangle that is not yet solved. It always holds the blank's cell in the goal.
struct Block {
    rows: Range<usize>,
    columns: Range<usize>,
    width: usize,
    blank_home: usize,
}

/// An outer row or column of a [`Block`].
struct Line {
    /// In the order in which they are solved.
    cells: Vec<usize>,
    /// Its last two cells, and the four further in, within which their tiles can change places.
    corner: [usize; 6],
}

impl Block {
    fn whole(goal: &Board) -> Self {
        let width = goal.width();
        Self { rows: 0..goal.height(), columns: 0..width, width, blank_home: goal.cell_of(0) }
    }

    /// Takes off a shorter side, on the far side from the blank's home, until 2×2 cells are left.
    fn take_line(&mut self) -> Option<Line> {
        let (home_row, home_column) = (self.blank_home / self.width, self.blank_home % self.width);
        let is_row = self.rows.len() >= self.columns.len();
        let rows = from_far_end(self.rows.clone(), home_row);
        let columns = from_far_end(self.columns.clone(), home_column);
        let (inward, mut along, remaining) = match is_row {
            true => (rows, columns, &mut self.rows),
            false => (columns, rows, &mut self.columns),
        };
        // A line is solved from the end that is nearer to the blank's home, which saves 1% of the moves.
        along.reverse();
        if inward.len() == 2 {
            return None;
        }
        if inward[0] == remaining.start {
            remaining.start += 1;
        } else {
            remaining.end -= 1;
        }
        let cell = |depth: usize, place: usize| match is_row {
            true => inward[depth] * self.width + along[place],
            false => along[place] * self.width + inward[depth],
        };
        Some(Line {
            cells: (0..along.len()).map(|place| cell(0, place)).collect(),
            corner: std::array::from_fn(|index| cell(index / 2, along.len() - 2 + index % 2)),
        })
    }
}

/// The numbers of `range`, from the end that is farther from `point`.
fn from_far_end(range: Range<usize>, point: usize) -> Vec<usize> {
    let is_start_farther = point - range.start >= range.end - 1 - point;
    if is_start_farther { range.collect() } else { range.rev().collect() }
}
