//! The rules, the notation and the picture.

use std::fmt;

use statewalk_core::{
    Backward, FirstSolution, GaveUp, MoveList, Packing, Pieces, Puzzle, Solvability, State,
    Symmetry, permutations,
    plugin::{Cell, Description, Draw, Notation, Picture},
};

use crate::{
    Board, Cells, Direction, MAX_CELLS,
    capabilities::Mirror,
    direction::Directions,
    first_solution,
    spec::{Instance, Origin, text},
};

/// A board during a search.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<C> {
    pub(crate) cells: C,
    pub(crate) blank: u8,
}

impl<C: Cells> State for Position<C> {}

impl<C: Cells> Position<C> {
    fn of(board: &Board) -> Self {
        let mut cells = C::EMPTY;
        board.tiles().iter().enumerate().for_each(|(cell, &tile)| cells.toggle(cell, tile));
        Self { cells, blank: board.cell_of(0) as u8 }
    }

    /// The tile in `cell`. Cells are numbered row by row from 0.
    #[inline(always)]
    pub fn tile(&self, cell: usize) -> u8 {
        self.cells.get(cell)
    }

    /// The cell of the blank.
    #[inline(always)]
    pub fn blank(&self) -> usize {
        self.blank.into()
    }
}

impl<C: Cells> fmt::Debug for Position<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tiles = (0..C::CAPACITY).map(|cell| self.tile(cell));
        let count = usize::from(tiles.clone().max().unwrap_or_default()) + 1;
        write!(formatter, "{:?}", tiles.take(count).collect::<Vec<_>>())
    }
}

/// One board to solve, held in cells of type `C`.
#[derive(Clone, Debug)]
pub struct Tiles<C: Cells> {
    start: Position<C>,
    pub(crate) end: Position<C>,
    goal: Board,
    /// The form in which boards are written.
    pub(crate) origin: Origin,
    is_solvable: bool,
    /// For each cell, the directions that stay on the board.
    exits: [Directions; MAX_CELLS],
    /// What each direction adds to the blank's cell.
    pub(crate) steps: [i8; 4],
    pub(crate) mirrors: Vec<Mirror>,
}

impl<C: Cells> Tiles<C> {
    /// The puzzle of turning `start` into `goal`, unless their shapes differ or do not fit `C`.
    pub fn new(start: &Board, goal: &Board) -> Result<Self, String> {
        let shape = start.shape;
        if shape != goal.shape {
            return Err(format!("the board is {shape}, but the goal is {}", goal.shape));
        }
        if shape.cells() > C::CAPACITY {
            return Err(format!("a {shape} board does not fit in {} cells", C::CAPACITY));
        }
        let exits = std::array::from_fn(|cell| {
            let (row, column) = (cell / shape.width, cell % shape.width);
            let is_open = [row > 0, column > 0, column + 1 < shape.width, row + 1 < shape.height];
            Directions((0..4).map(|direction| u8::from(is_open[direction]) << direction).sum())
        });
        Ok(Self {
            start: Position::of(start),
            end: Position::of(goal),
            goal: goal.clone(),
            origin: Origin::Numbers,
            is_solvable: start.can_reach(goal),
            exits,
            steps: [-(shape.width as i8), -1, 1, shape.width as i8],
            mirrors: Mirror::all(goal),
        })
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// The cell of the tile that moves when the blank goes in `direction`.
    #[inline(always)]
    pub(crate) fn vacated(&self, position: &Position<C>, direction: Direction) -> u8 {
        position.blank.wrapping_add_signed(self.steps[direction as usize])
    }

    /// The puzzle of turning the goal into the start.
    pub(crate) fn reversed(&self) -> Self {
        let tiles = (0..self.goal.shape.cells()).map(|cell| self.start.tile(cell)).collect();
        let start = Board::new(self.goal.width(), tiles).expect("it was a board");
        Self::new(&self.goal, &start).expect("the shapes are the same")
    }
}

impl<C: Cells> Puzzle for Tiles<C> {
    type State = Position<C>;
    type Action = Direction;

    fn start(&self) -> Position<C> {
        self.start
    }

    #[inline(always)]
    fn is_goal(&self, position: &Position<C>) -> bool {
        position.cells == self.end.cells
    }

    #[inline(always)]
    fn actions(&self, position: &Position<C>) -> impl Iterator<Item = Direction> {
        self.exits[position.blank()]
    }

    #[inline(always)]
    fn apply(&self, position: &mut Position<C>, direction: Direction) {
        let vacated = self.vacated(position, direction);
        let tile = position.tile(vacated.into());
        position.cells.toggle(vacated.into(), tile);
        position.cells.toggle(position.blank.into(), tile);
        position.blank = vacated;
    }

    #[inline(always)]
    fn undo(&self, direction: Direction) -> Option<Direction> {
        Some(direction.opposite())
    }

    fn solvability(&self) -> Solvability {
        if self.is_solvable { Solvability::Solvable } else { Solvability::Unsolvable }
    }

    fn packing(&self) -> impl Packing<Position<C>> {
        CellsAlone { count: self.goal.shape.cells() }
    }

    fn backward(&self) -> Option<&impl Backward<Position<C>>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<Position<C>>> {
        Some(self)
    }

    fn symmetry(&self) -> Option<&impl Symmetry<Position<C>>> {
        Some(self)
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<Position<C>, Direction>> {
        Some(self)
    }
}

impl<C: Cells> FirstSolution<Position<C>, Direction> for Tiles<C> {
    fn solve_from(
        &self,
        position: &Position<C>,
        moves: &mut dyn MoveList<Direction>,
    ) -> Result<(), GaveUp> {
        let tiles = (0..self.goal.shape.cells()).map(|cell| position.tile(cell)).collect();
        let start = Board::new(self.goal.width(), tiles).map_err(|_| GaveUp)?;
        first_solution::solve(&start, &self.goal, moves)
    }
}

/// Stores a position without the place of its blank.
struct CellsAlone {
    count: usize,
}

impl CellsAlone {
    /// Two bits for each of the 12! permutations take 120 MB.
    const MAX_RANKED: usize = 12;
}

impl<C: Cells> Packing<Position<C>> for CellsAlone {
    type Packed = C;

    #[inline(always)]
    fn pack(&self, position: &Position<C>) -> C {
        position.cells
    }

    #[inline(always)]
    fn unpack(&self, &cells: &C) -> Position<C> {
        Position { cells, blank: cells.first_blank() as u8 }
    }

    #[inline(always)]
    fn ranks(&self) -> Option<usize> {
        // Wider cells never hold so few tiles, which spares them the code for ranks.
        (C::CAPACITY <= 16 && self.count <= Self::MAX_RANKED)
            .then(|| permutations::count(self.count))
    }

    #[inline(always)]
    fn rank(&self, cells: &C) -> usize {
        permutations::rank(self.count, |cell| cells.get(cell))
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> Option<C> {
        let mut cells = C::EMPTY;
        (0..self.count)
            .zip(permutations::unrank(rank))
            .for_each(|(cell, tile)| cells.toggle(cell, tile));
        Some(cells)
    }
}

impl<C: Cells> Notation for Tiles<C> {
    fn write_numbers(&self, position: &Position<C>, numbers: &mut Vec<i32>) {
        numbers.extend((0..self.goal.shape.cells()).map(|cell| i32::from(position.tile(cell))));
    }

    fn write_start(&self, position: &Position<C>) -> Option<String> {
        let tiles: Vec<_> = (0..self.goal.shape.cells()).map(|cell| position.tile(cell)).collect();
        let start = Board::new(self.goal.shape.width, tiles).ok()?;
        Some(text(&Instance { start, goal: self.goal.clone(), origin: self.origin }))
    }

    fn move_name(&self, _: &Position<C>, direction: Direction) -> String {
        Direction::LETTERS[direction as usize].into()
    }

    fn read_answer(&self, line: &str) -> Result<Vec<Direction>, String> {
        let direction = |letter: char| {
            let known = Direction::LETTERS.iter().position(|it| it.eq_ignore_ascii_case(&letter));
            known
                .map(|index| Direction::ALL[index])
                .ok_or(format!("{letter:?} is not U, L, R or D"))
        };
        let directions: Vec<_> = statewalk_input::cells(line)
            .flat_map(str::chars)
            .map(direction)
            .collect::<Result<_, _>>()?;
        let mut position = self.start;
        for (step, &direction) in (1..).zip(&directions) {
            if !self.allows(&position, direction) {
                return Err(format!("move {step} is not legal: the blank leaves the board"));
            }
            self.apply(&mut position, direction);
        }
        Ok(directions)
    }
}

impl<C: Cells> Draw for Tiles<C> {
    fn draw(&self, position: &Position<C>) -> Picture {
        const AT_HOME: u32 = 0x9ecae1;
        const ASTRAY: u32 = 0xfdd49e;
        Picture::grid(self.goal.height(), self.goal.width(), |row, column| {
            let cell = row * self.goal.width() + column;
            match position.tile(cell) {
                0 => Cell::new(".").plain(0x444444).meaning("blank"),
                tile if tile == self.end.tile(cell) => {
                    Cell::new(tile.to_string()).on(AT_HOME).meaning("in place")
                }
                tile => Cell::new(tile.to_string()).on(ASTRAY).meaning("out of place"),
            }
        })
    }

    /// A move is named after the way of the blank, so its tile slides the other way.
    fn describe(&self, position: &Position<C>, direction: Direction) -> Option<Description> {
        let (from, width) = (usize::from(self.vacated(position, direction)), self.goal.width());
        let way = match direction {
            Direction::Up => "down",
            Direction::Left => "right",
            Direction::Right => "left",
            Direction::Down => "up",
        };
        let sentence = format!("Tile {} slides {way}.", position.tile(from));
        let places = [from, position.blank()].map(|cell| (cell / width, cell % width));
        Some(Description::new(sentence).affecting(places))
    }
}
