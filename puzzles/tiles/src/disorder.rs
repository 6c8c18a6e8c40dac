//! A ranking for beams on boards of any size: how disordered the board is.
//!
//! A sum of distances takes a board with a few tiles far from home to be as good as one with many
//! tiles near home, though it needs far more moves. This ranking is a sum of four terms:
//!
//! | term | what it is for |
//! |---|---|
//! | Each tile's distance from home, mostly squared | The tiles that have far to go move first |
//! | The pairs of tiles that are in their goal line, in the wrong order | One of them must go round the other |
//! | The neighbours on the board that are no neighbours in the goal | Tiles that belong together travel together |
//! | The blank's way to the outermost cell that is not finished, and on through the rest | No fault is left behind |
//!
//! A *ring* is the cells that are equally many king's moves from the blank's goal. Tiles weigh more in
//! the outer rings, since the blank ends its work in the inner ones. The weights were fitted to the
//! lengths that beams reach on random boards of 7×7 and 10×10, and a third more or less changes little.

use statewalk_core::{Cost, Heuristic, Properties};

use crate::{Cells, Direction, MAX_CELLS, Position, Tiles, board::Shape};

/// For each unit of a tile's squared straight-line distance, and so much more in each further ring.
const SQUARED_DISTANCE: usize = 16;
const SQUARED_DISTANCE_PER_RING: usize = 1;
/// For each move of a tile's Manhattan distance after the first.
const DISTANCE: usize = 24;
/// For two tiles in the wrong order, and so much more for each ring of the outer one.
const CONFLICT: usize = 78;
const CONFLICT_PER_RING: usize = 14;
/// For each of the first two steps by which a tile's home is not beside that of its neighbour.
const STRANGERS: usize = 14;
/// For two neighbours that must pass each other.
const CROSSED: usize = 24;
/// For each neighbour of the blank, which is about what two strangers count.
const BESIDE_BLANK: usize = 22;
/// For each step of the blank to the front, and for each step of the tour from there to its goal.
const WAY_TO_FRONT: usize = 24;
const TOUR: usize = 32;
/// About what one move takes off the sum.
const PER_MOVE: Cost = 64;

/// An estimate has the front in its lowest byte, which spares an update the search for it.
const FRONTS: Cost = MAX_CELLS as Cost;

pub(crate) struct Disorder {
    shape: Shape,
    /// The row and column of each cell.
    places: [[u8; 2]; MAX_CELLS],
    /// For each cell and axis, the cells before and after it. Beyond the edge stands the cell itself,
    /// which spares a branch.
    beside: [[[u8; 2]; 2]; MAX_CELLS],
    /// By tile, then by cell. The blank's row has what it counts with its neighbours.
    distances: Table,
    /// For each axis, by a tile and then by its neighbour below or to the right.
    neighbours: [Table; 2],
    /// The row and column of each tile's home. The blank has none.
    homes: [[u8; 2]; MAX_CELLS],
    /// What a conflict of each tile counts.
    conflicts: [u16; MAX_CELLS],
    /// The cells from the blank's goal outward, ring by ring. The *front* is the place in this tour of
    /// the last cell that does not hold its own tile.
    tour: Vec<Visit>,
    /// The place of each cell in the tour.
    turns: [u8; MAX_CELLS],
}

struct Visit {
    cell: usize,
    /// The tile that belongs there.
    tile: u8,
    /// The steps of the tour up to here.
    steps: usize,
}

/// A weight for each two tiles or cells.
struct Table {
    size: usize,
    weights: Vec<u32>,
}

impl Table {
    fn new(size: usize, weight: impl Fn(usize, usize) -> usize) -> Self {
        let weights = (0..size * size).map(|index| weight(index / size, index % size) as u32);
        Self { size, weights: weights.collect() }
    }

    #[inline(always)]
    fn get(&self, first: u8, second: usize) -> Cost {
        self.weights[usize::from(first) * self.size + second].into()
    }
}

/// The axes: a move up or down changes the row, and a move left or right changes the column.
const ROW: usize = 0;
const COLUMN: usize = 1;

impl Disorder {
    pub(crate) fn new<C: Cells>(puzzle: &Tiles<C>) -> Self {
        let (goal, shape) = (puzzle.goal(), puzzle.goal().shape);
        let places = std::array::from_fn(|cell| [cell / shape.width, cell % shape.width]);
        let mut homes = [[usize::from(u8::MAX); 2]; MAX_CELLS];
        for (cell, &tile) in goal.tiles().iter().enumerate().filter(|(_, tile)| **tile != 0) {
            homes[usize::from(tile)] = places[cell];
        }
        let centre: [usize; 2] = places[goal.cell_of(0)];
        let ring = |place: [usize; 2]| {
            let [down, across] = offsets(place, centre);
            down.max(across)
        };

        let beside: [_; MAX_CELLS] = std::array::from_fn(|cell| {
            [ROW, COLUMN].map(|axis| {
                let ((stride, length), place) =
                    (stride_and_length(shape, axis), places[cell][axis]);
                let before = if place > 0 { cell - stride } else { cell };
                let after = if place + 1 < length { cell + stride } else { cell };
                [before, after]
            })
        });
        let distance = |tile: usize, cell: usize| {
            if tile == 0 {
                let others = beside[cell].as_flattened().iter().filter(|&&other| other != cell);
                return BESIDE_BLANK * others.count();
            }
            let [down, across] = offsets(homes[tile], places[cell]);
            let weight = SQUARED_DISTANCE + SQUARED_DISTANCE_PER_RING * ring(homes[tile]);
            weight * (down * down + across * across) + DISTANCE * (down + across).saturating_sub(1)
        };
        let neighbours = |axis: usize, first: usize, second: usize| {
            if first == 0 || second == 0 || first == second {
                return 0;
            }
            let mut beside_first = homes[first];
            beside_first[axis] += 1;
            let [down, across] = offsets(homes[second], beside_first);
            let is_crossed = homes[second][axis] < homes[first][axis];
            STRANGERS * (down + across).min(2) + CROSSED * usize::from(is_crossed)
        };

        let tour = tour(goal.tiles(), shape, |cell| ring(places[cell]));
        let mut turns = [0; MAX_CELLS];
        for (turn, visit) in tour.iter().enumerate() {
            turns[visit.cell] = turn as u8;
        }
        let in_bytes = |place: [usize; 2]| place.map(|it| it as u8);
        Self {
            shape,
            places: places.map(in_bytes),
            beside: beside.map(|axes| axes.map(in_bytes)),
            distances: Table::new(shape.cells(), distance),
            neighbours: [ROW, COLUMN].map(|axis| {
                Table::new(shape.cells(), |first, second| neighbours(axis, first, second))
            }),
            homes: homes.map(in_bytes),
            conflicts: homes.map(|home| (CONFLICT + CONFLICT_PER_RING * ring(home)) as u16),
            tour,
            turns,
        }
    }

    /// What `cell` counts with each of its neighbours.
    #[inline(always)]
    fn with_neighbours<C: Cells>(&self, position: &Position<C>, cell: usize) -> Cost {
        let (tile, mut sum) = (position.tile(cell), 0);
        for axis in [ROW, COLUMN] {
            let [before, after] =
                self.beside[cell % MAX_CELLS][axis].map(|it| position.tile(it.into()));
            sum += self.neighbours[axis].get(before, tile.into());
            sum += self.neighbours[axis].get(tile, after.into());
        }
        sum
    }

    /// What the tile in `cell` counts with the others in its row, or in its column.
    #[inline(always)]
    fn in_conflict<C: Cells>(&self, position: &Position<C>, cell: usize, axis: usize) -> Cost {
        let (tile, along) = (usize::from(position.tile(cell)), 1 - axis);
        let (home, place) = (self.homes[tile], self.places[cell]);
        if home[axis] != place[axis] {
            return 0;
        }
        let (stride, length) = stride_and_length(self.shape, along);
        let own_step = usize::from(place[along]);
        let mut sum = 0;
        for step in 0..length {
            let other = usize::from(position.tile(cell - own_step * stride + step * stride));
            let other_home = self.homes[other];
            let is_reversed = (step < own_step) == (other_home[along] > home[along]);
            let is_conflict = (other_home[axis] == home[axis]) & is_reversed & (step != own_step);
            sum += Cost::from(is_conflict)
                * Cost::from(self.conflicts[tile].max(self.conflicts[other]));
        }
        sum
    }

    /// The front, given that it is no later than `latest`.
    #[inline(always)]
    fn front<C: Cells>(&self, position: &Position<C>, latest: usize) -> usize {
        let is_unfinished = |visit: &Visit| position.tile(visit.cell) != visit.tile;
        self.tour[..=latest].iter().rposition(is_unfinished).unwrap_or(0)
    }

    /// What the blank's way to `front` counts, with the tour from there to its goal.
    #[inline(always)]
    fn way(&self, blank: usize, front: usize) -> Cost {
        let visit = &self.tour[front];
        let [down, across] = offsets(self.places[blank], self.places[visit.cell]);
        (WAY_TO_FRONT * (down + across) + TOUR * visit.steps) as Cost
    }
}

/// From a cell to the next along `axis`, and the number of cells along it.
#[inline(always)]
fn stride_and_length(shape: Shape, axis: usize) -> (usize, usize) {
    if axis == ROW { (shape.width, shape.height) } else { (1, shape.width) }
}

/// The rows and the columns between two places.
#[inline(always)]
fn offsets<T: Copy + Into<usize>>(from: [T; 2], to: [T; 2]) -> [usize; 2] {
    [ROW, COLUMN].map(|axis| from[axis].into().abs_diff(to[axis].into()))
}

/// Visits the rings in turn, and always goes on to the nearest cell that is left.
fn tour(goal: &[u8], shape: Shape, ring: impl Fn(usize) -> usize) -> Vec<Visit> {
    let mut left: Vec<usize> = (0..shape.cells()).collect();
    let mut tour: Vec<Visit> = Vec::new();
    let way = |tour: &[Visit], cell| {
        tour.last().map_or(0, |last| last.steps + shape.distance(last.cell, cell))
    };
    while let Some(&cell) = left.iter().min_by_key(|&&cell| (ring(cell), way(&tour, cell))) {
        tour.push(Visit { cell, tile: goal[cell], steps: way(&tour, cell) });
        left.retain(|&other| other != cell);
    }
    tour
}

impl<C: Cells> Heuristic<Tiles<C>> for Disorder {
    fn estimate(&self, _: &Tiles<C>, position: &Position<C>) -> Cost {
        let (mut distances, mut pairs) = (0, 0);
        for cell in 0..self.shape.cells() {
            distances += self.distances.get(position.tile(cell), cell);
            pairs += self.with_neighbours(position, cell);
            pairs +=
                self.in_conflict(position, cell, ROW) + self.in_conflict(position, cell, COLUMN);
        }
        let front = self.front(position, self.tour.len() - 1);
        // Each pair was counted from both ends.
        (distances + pairs / 2 + self.way(position.blank(), front)) * FRONTS + front as Cost
    }

    fn properties(&self) -> Properties {
        Properties::default().with_scale(PER_MOVE * FRONTS).with_incremental(true)
    }

    #[inline]
    fn update(
        &self,
        _: &Tiles<C>,
        parent: &Position<C>,
        parent_estimate: Cost,
        direction: Direction,
        child: &Position<C>,
    ) -> Cost {
        let (from, to) = (child.blank(), parent.blank());
        let axis = if matches!(direction, Direction::Up | Direction::Down) { ROW } else { COLUMN };
        // The terms that the move changes, with the tile that moves in `cell`.
        let changed = |position: &Position<C>, cell: usize, front: usize| {
            self.distances.get(position.tile(cell), cell)
                + self.distances.get(0, position.blank())
                + self.with_neighbours(position, cell)
                + self.in_conflict(position, cell, axis)
                + self.way(position.blank(), front)
        };
        let (sum, old_front) = (parent_estimate / FRONTS, (parent_estimate % FRONTS) as usize);
        let front = self.front(child, old_front.max(self.turns[from].into()));
        (sum + changed(child, to, front) - changed(parent, from, old_front)) * FRONTS
            + front as Cost
    }

    /// A beam whose blanks all stay where the board is tidy never reaches the work that is left.
    fn niche(&self, _: &Tiles<C>, position: &Position<C>) -> Option<u64> {
        Some(position.blank() as u64)
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::{
        MemoryPool, Puzzle, Rng, Solver,
        engines::{AStar, Beam},
        rand::{RngExt, SeedableRng, seq::SliceRandom},
    };

    use super::*;
    use crate::{Board, LinearConflict, WORD_CELLS};

    fn shuffled(shape: Shape, rng: &mut Rng) -> Board {
        let mut board = Board::blank_first(shape);
        board.tiles_mut().shuffle(rng);
        board
    }

    fn solvable<C: Cells>(goal: &Board, rng: &mut Rng) -> Tiles<C> {
        let mut boards = std::iter::repeat_with(|| shuffled(goal.shape, rng));
        Tiles::new(&boards.find(|board| board.can_reach(goal)).unwrap(), goal).unwrap()
    }

    #[test]
    fn updates_equal_estimates_for_any_shape_and_goal() {
        let rng = &mut Rng::seed_from_u64(1);
        for (width, height) in [(2, 1), (1, 5), (2, 2), (3, 3), (7, 4), (16, 16), (4, 64)] {
            let goal = shuffled(Shape { width, height }, rng);
            let puzzle = Tiles::<[u8; MAX_CELLS]>::new(&goal, &goal).unwrap();
            let disorder = Disorder::new(&puzzle);
            let mut position = puzzle.start();
            let mut estimate = disorder.estimate(&puzzle, &position);
            for _ in 0..1000 {
                let directions: Vec<_> = puzzle.actions(&position).collect();
                let direction = directions[rng.random_range(0..directions.len())];
                let parent = position;
                puzzle.apply(&mut position, direction);
                estimate = disorder.update(&puzzle, &parent, estimate, direction, &position);
                assert_eq!(estimate, disorder.estimate(&puzzle, &position), "{position:?}");
            }
        }
    }

    #[test]
    fn a_narrow_beam_comes_near_the_optimum_of_small_boards() {
        let rng = &mut Rng::seed_from_u64(2);
        let (mut found, mut optimal) = (0, 0);
        for _ in 0..10 {
            let puzzle = solvable::<u64>(&Board::snail(Shape { width: 3, height: 3 }), rng);
            let (beam, bound) = (Beam::default().with_width(50), LinearConflict::new(&puzzle));
            let solver = Solver::new();
            found += solver.solve(&puzzle, &beam, &Disorder::new(&puzzle)).unwrap().cost.unwrap();
            optimal += solver.solve(&puzzle, &AStar::default(), &bound).unwrap().cost.unwrap();
        }
        assert!(found * 100 <= optimal * 110, "{found} {optimal}");
    }

    #[test]
    fn a_beam_solves_a_large_board_alike_on_any_number_of_threads() {
        let rng = &mut Rng::seed_from_u64(3);
        let puzzle =
            solvable::<[u8; WORD_CELLS]>(&Board::blank_last(Shape { width: 6, height: 5 }), rng);
        let (disorder, bound) = (Disorder::new(&puzzle), LinearConflict::new(&puzzle));
        let beam = Beam::default().with_width(2000);
        let [alone, together] = [1, 3].map(|threads| {
            let mut solver = Solver::new().with_threads(threads);
            // This is too little for the states of all layers.
            solver.memory = MemoryPool::new(20 << 20);
            solver.solve_bounded(&puzzle, &beam, &disorder, &bound).unwrap()
        });
        assert_eq!(alone.actions, together.actions);
        assert!(alone.cost.unwrap() < 2 * bound.estimate(&puzzle, &puzzle.start()));
    }
}
