use statewalk::prelude::*;

const SIDE: usize = 6;
const CELLS: usize = SIDE * SIDE;
const EMPTY: char = 'o';
const WALL: char = 'x';

/// The cells of the third row, which ends at the exit.
const EXIT_ROW: Lane = [12, 13, 14, 15, 16, 17];
const EXIT: usize = 17;

/// What is in each cell, row by row.
type Board = [char; CELLS];

/// The cells of one row from the left, or of one column from the top.
type Lane = [usize; SIDE];

#[derive(Clone, Debug, PartialEq)]
struct Vehicle {
    name: char,
    length: usize,
    lane: Lane,
}

impl Vehicle {
    /// How many cells of its lane lie before it, if it is on the board.
    fn place(&self, board: &Board) -> Option<usize> {
        self.lane.iter().position(|&cell| board[cell] == self.name)
    }

    /// The cells that it covers at `place`.
    fn cells(&self, place: usize) -> &[usize] {
        &self.lane[place..place + self.length]
    }

    /// Whether it can stand at `place`.
    fn fits(&self, board: &Board, place: usize) -> bool {
        if place + self.length > SIDE {
            return false;
        }
        for &cell in self.cells(place) {
            if board[cell] != EMPTY && board[cell] != self.name {
                return false;
            }
        }
        true
    }

    fn put(&self, board: &mut Board, place: usize) {
        for &cell in self.cells(place) {
            board[cell] = self.name;
        }
    }

    fn remove(&self, board: &mut Board) {
        for cell in self.lane {
            if board[cell] == self.name {
                board[cell] = EMPTY;
            }
        }
    }
}

/// A move of the vehicle with this `index`, from one place in its lane to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slide {
    index: usize,
    from: usize,
    to: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct RushHour {
    start: Board,
    /// In alphabetical order, so car A is the first.
    vehicles: Vec<Vehicle>,
}

impl Puzzle for RushHour {
    type State = Board;
    type Action = Slide;

    fn start(&self) -> Board {
        self.start
    }

    fn is_goal(&self, board: &Board) -> bool {
        board[EXIT] == 'A'
    }

    fn actions(&self, board: &Board) -> impl Iterator<Item = Slide> {
        let mut slides = Vec::new();
        for (index, vehicle) in self.vehicles.iter().enumerate() {
            let Some(from) = vehicle.place(board) else {
                continue;
            };
            // It slides left or up until something is in the way.
            let mut to = from;
            while to > 0 && vehicle.fits(board, to - 1) {
                to -= 1;
                slides.push(Slide { index, from, to });
            }
            // And the same to the right or down.
            let mut to = from;
            while vehicle.fits(board, to + 1) {
                to += 1;
                slides.push(Slide { index, from, to });
            }
        }
        slides.into_iter()
    }

    fn apply(&self, board: &mut Board, slide: Slide) {
        let vehicle = &self.vehicles[slide.index];
        vehicle.remove(board);
        vehicle.put(board, slide.to);
    }
}

impl Notation for RushHour {
    fn move_name(&self, _: &Board, slide: Slide) -> String {
        let name = self.vehicles[slide.index].name;
        let distance = slide.to as isize - slide.from as isize;
        format!("{name}{distance:+}")
    }
}

/// The six rows and the six columns.
fn lanes() -> Vec<Lane> {
    let mut lanes = Vec::new();
    for line in 0..SIDE {
        let row = std::array::from_fn(|place| line * SIDE + place);
        let column = std::array::from_fn(|place| place * SIDE + line);
        lanes.push(row);
        lanes.push(column);
    }
    lanes
}

/// The vehicle that the cells with the letter `name` make up.
fn read_vehicle(board: &Board, name: char) -> Result<Vehicle, String> {
    let cells: Vec<usize> = (0..CELLS).filter(|&cell| board[cell] == name).collect();
    let length = cells.len();
    for lane in lanes() {
        let lies_in_lane = lane.windows(length).any(|stretch| stretch == cells);
        if lies_in_lane && length >= 2 {
            return Ok(Vehicle { name, length, lane });
        }
    }
    Err(format!("{name:?} must be a line of 2 to 6 cells"))
}

fn read_puzzle(line: &str) -> Result<RushHour, String> {
    let mut cells = Vec::new();
    for character in line.chars() {
        match character {
            '.' => cells.push(EMPTY),
            EMPTY | WALL | 'A'..='Z' => cells.push(character),
            _ => return Err(format!("{character:?} must be o, x or a capital")),
        }
    }
    let Ok(start) = Board::try_from(cells) else {
        return Err("a board has 36 characters".to_owned());
    };

    let mut vehicles = Vec::new();
    for name in 'A'..='Z' {
        if start.contains(&name) {
            vehicles.push(read_vehicle(&start, name)?);
        }
    }
    match vehicles.first() {
        Some(car) if car.name == 'A' && car.lane == EXIT_ROW => Ok(RushHour { start, vehicles }),
        _ => Err("car A must lie along the third row".to_owned()),
    }
}

/// Slide the vehicles until car A is at the exit. Input: one board a line.
#[derive(Deserialize, JsonSchema)]
struct Spec {}

impl PuzzleSpec for Spec {
    const KIND: &'static str = "rush-hour";
    type Instance = RushHour;
    type Puzzles = (RushHour,);

    fn read(&self, text: &str) -> Result<Reading<RushHour>, InputError> {
        input::each_line(text, read_puzzle)
    }

    fn build(&self, puzzle: &RushHour) -> AnyPuzzle {
        AnyPuzzle::new(puzzle.clone())
    }
}

fn main() -> std::process::ExitCode {
    Statewalk::new().puzzle::<Spec>().main()
}
