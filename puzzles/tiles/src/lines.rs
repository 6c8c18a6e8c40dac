//! A ranking for large boards: how far the usual method by hand has come (Parberry, 1995).
//!
//! Sums of distances give the blank no reason to cross the board, so a beam stalls with them. This
//! one counts only the next tile to place, and the blank's way to it.

use statewalk_core::{Cost, Heuristic};

use crate::{Cells, MAX_CELLS, Manhattan, Position, Tiles, board::Shape};

/// The last two cells of a line, and the two pairs further in, where those tiles can change places.
type Window = [usize; 6];

enum Step {
    Cell(usize),
    End(Window),
}

pub(crate) struct LineByLine {
    steps: Vec<Step>,
    /// The moves that finish a line, by the places in the window of its two tiles and the blank.
    endings: [[[u8; 6]; 6]; 6],
    manhattan: Manhattan,
}

/// Each is more than all that counts within it: a step, a stage of one, and a move.
const STEP: Cost = 4 * STAGE;
const STAGE: Cost = 1 << 10;
const MOVE: Cost = 1 << 15;

/// Takes lines off the board until 2×2 cells are left around `blank`.
fn steps(Shape { width, height }: Shape, blank: usize) -> Vec<Step> {
    // The cells that are left are the sums of one of each.
    let mut rows: Vec<usize> = (0..height).map(|row| row * width).collect();
    let mut columns: Vec<usize> = (0..width).collect();
    let mut steps = Vec::new();
    while rows.len().min(columns.len()) > 1 && rows.len().max(columns.len()) > 2 {
        let (lines, along, kept) = match rows.len() >= columns.len() {
            true => (&mut rows, &columns, blank - blank % width),
            false => (&mut columns, &rows, blank % width),
        };
        if lines[..lines.len() / 2].contains(&kept) {
            lines.reverse();
        }
        let (first, last) = along.split_at(along.len() - 2);
        steps.extend(first.iter().map(|place| Step::Cell(lines[0] + place)));
        steps.push(Step::End(std::array::from_fn(|place| lines[place / 2] + last[place % 2])));
        lines.remove(0);
    }
    steps
}

/// Breadth-first search from the finished line.
fn endings() -> [[[u8; 6]; 6]; 6] {
    let mut moves = [[[u8::MAX; 6]; 6]; 6];
    let mut pending: std::collections::VecDeque<_> = (2..6).map(|blank| (0, 1, blank, 0)).collect();
    while let Some((first, second, blank, count)) = pending.pop_front() {
        if moves[first][second][blank] == u8::MAX {
            moves[first][second][blank] = count;
            for next in [blank ^ 1, blank + 2, usize::wrapping_sub(blank, 2)] {
                let moved = |tile| if tile == next { blank } else { tile };
                pending.extend((next < 6).then(|| (moved(first), moved(second), next, count + 1)));
            }
        }
    }
    moves
}

impl LineByLine {
    pub(crate) fn new<C: Cells>(puzzle: &Tiles<C>) -> Self {
        let steps = steps(puzzle.goal().shape, puzzle.goal().cell_of(0));
        Self { steps, endings: endings(), manhattan: Manhattan::new(puzzle) }
    }

    /// What is left of `step`. `cell_of` gives the place of the tile that belongs in a cell.
    fn rest(
        &self,
        step: &Step,
        shape: Shape,
        blank: usize,
        cell_of: impl Fn(usize) -> usize,
    ) -> Cost {
        let distance = |from, to: &[usize]| {
            to.iter().map(|&to| shape.distance(from, to) as Cost).min().unwrap_or_default()
        };
        // To move a tile on by one cell, the blank goes round it in up to five moves.
        let fetch = |tile, to: &[usize]| 6 * distance(tile, to) + distance(blank, &[tile]);
        match *step {
            Step::Cell(home) if cell_of(home) == home => 0,
            Step::Cell(home) => fetch(cell_of(home), &[home]),
            Step::End(window) => {
                let (first, second) = (cell_of(window[0]), cell_of(window[1]));
                let place = |cell| window.iter().position(|&it| it == cell);
                match [first, second, blank].map(place) {
                    [Some(0), Some(1), _] => 0,
                    [Some(first), Some(second), Some(blank)] => {
                        self.endings[first][second][blank].into()
                    }
                    // The first tile waits in the corner, out of the way.
                    [Some(1), Some(_), None] => STAGE + distance(blank, &window),
                    [Some(1), None, _] => 2 * STAGE + fetch(second, &window),
                    _ => 3 * STAGE + fetch(first, &window[1..2]),
                }
            }
        }
    }
}

impl<C: Cells> Heuristic<Tiles<C>> for LineByLine {
    fn estimate(&self, puzzle: &Tiles<C>, position: &Position<C>) -> Cost {
        let (goal, mut cells) = (puzzle.goal(), [0_u8; MAX_CELLS]);
        (0..goal.shape.cells())
            .for_each(|cell| cells[usize::from(position.tile(cell))] = cell as u8);
        let cell_of = |home: usize| usize::from(cells[usize::from(goal.tiles()[home])]);
        let left =
            self.steps.iter().zip((0..self.steps.len() as Cost).rev()).find_map(|(step, later)| {
                let rest = self.rest(step, goal.shape, position.blank(), cell_of);
                (rest > 0).then_some(later * STEP + rest)
            });
        // The sum of distances breaks ties, and finishes the last four cells.
        left.unwrap_or(0) * MOVE + self.manhattan.estimate(puzzle, position)
    }
}
