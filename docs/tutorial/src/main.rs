use statewalk::prelude::*;
use statewalk::{Backward, Piece, Pieces};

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

    fn backward(&self) -> Option<&impl Backward<Board>> {
        Some(self)
    }

    fn pieces(&self) -> Option<&impl Pieces<Board>> {
        Some(self)
    }

    fn undo(&self, slide: Slide) -> Option<Slide> {
        Some(Slide {
            index: slide.index,
            from: slide.to,
            to: slide.from,
        })
    }

    fn is_better_swapped(&self, before: &Board, first: Slide, _: &Board, second: Slide) -> bool {
        if first.index <= second.index {
            return false; // They are in alphabetical order already.
        }
        if !self.actions(before).any(|slide| slide == second) {
            return false; // The first slide made room for the second.
        }
        let mut between = *before;
        self.apply(&mut between, second);
        self.actions(&between).any(|slide| slide == first)
    }
}

impl Backward<Board> for RushHour {
    fn goals(&self) -> impl Iterator<Item = Board> {
        // Begin with the walls, and car A at the exit.
        let mut first = self.start;
        for vehicle in &self.vehicles {
            vehicle.remove(&mut first);
        }
        let car = &self.vehicles[0];
        let exit_place = SIDE - car.length;
        let mut goals = Vec::new();
        if car.fits(&first, exit_place) {
            car.put(&mut first, exit_place);
            goals.push(first);
        }
        for vehicle in &self.vehicles[1..] {
            goals = add_in_every_place(vehicle, &goals);
        }
        goals.into_iter()
    }
}

/// All the boards that come from adding `vehicle` to one of `boards`.
fn add_in_every_place(vehicle: &Vehicle, boards: &[Board]) -> Vec<Board> {
    let mut fuller_boards = Vec::new();
    for board in boards {
        for place in 0..SIDE {
            if vehicle.fits(board, place) {
                let mut fuller = *board;
                vehicle.put(&mut fuller, place);
                fuller_boards.push(fuller);
            }
        }
    }
    fuller_boards
}

impl Pieces<Board> for RushHour {
    fn list(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for vehicle in &self.vehicles {
            let places = SIDE - vehicle.length + 1;
            pieces.push(Piece::new(places));
        }
        pieces
    }

    fn locate(&self, board: &Board, places: &mut [u8]) {
        for (index, vehicle) in self.vehicles.iter().enumerate() {
            if let Some(place) = vehicle.place(board) {
                places[index] = place as u8;
            }
        }
    }

    fn forget(&self, board: &mut Board, index: usize) {
        self.vehicles[index].remove(board);
    }

    fn move_one_at_a_time(&self) -> bool {
        true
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
    const BOUND: &'static str = "blockers";
    type Instance = RushHour;
    type Puzzles = (RushHour,);

    fn read(&self, text: &str) -> Result<Reading<RushHour>, InputError> {
        input::each_line(text, read_puzzle)
    }

    fn build(&self, puzzle: &RushHour) -> AnyPuzzle {
        AnyPuzzle::new(puzzle.clone())
    }

    fn write(&self, puzzle: &RushHour) -> Option<String> {
        let line = String::from_iter(puzzle.start);
        Some(line + "\n")
    }

    fn generate(&self, rng: &mut Rng) -> Option<RushHour> {
        Some(random_puzzle('Z', rng))
    }

    fn sample(&self, rng: &mut Rng) -> Option<RushHour> {
        let last_name = rng.random_range('B'..='H');
        Some(random_puzzle(last_name, rng))
    }
}

/// A solvable puzzle: a solved one with vehicles up to `last_name`, after random moves.
fn random_puzzle(last_name: char, rng: &mut Rng) -> RushHour {
    let car = Vehicle {
        name: 'A',
        length: 2,
        lane: EXIT_ROW,
    };
    let mut start = [EMPTY; CELLS];
    car.put(&mut start, SIDE - car.length);
    let mut vehicles = vec![car];

    // Each further vehicle gets one try to find room.
    let lanes = lanes();
    for name in 'B'..=last_name {
        let length = rng.random_range(2..=3);
        let lane = lanes[rng.random_range(0..lanes.len())];
        let vehicle = Vehicle { name, length, lane };
        let place = rng.random_range(0..=SIDE - length);
        if vehicle.fits(&start, place) {
            vehicle.put(&mut start, place);
            vehicles.push(vehicle);
        }
    }

    let mut puzzle = RushHour { start, vehicles };
    let mut board = start;
    for _ in 0..100 {
        let slides: Vec<Slide> = puzzle.actions(&board).collect();
        if !slides.is_empty() {
            let slide = slides[rng.random_range(0..slides.len())];
            puzzle.apply(&mut board, slide);
        }
    }
    puzzle.start = board;
    puzzle
}

/// One move for car A, and one for each vehicle in its way.
#[derive(Clone, Deserialize, JsonSchema)]
struct Blockers {}

impl Heuristic<RushHour> for Blockers {
    fn estimate(&self, puzzle: &RushHour, board: &Board) -> Cost {
        if puzzle.is_goal(board) {
            return 0;
        }
        let mut moves = 1;
        // Walk from the exit back to the car.
        let mut cell = EXIT;
        while board[cell] != 'A' {
            if board[cell] != EMPTY {
                moves += 1;
            }
            cell -= 1;
        }
        moves
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }
}

fn statewalk() -> Statewalk {
    Statewalk::new()
        .puzzle::<Spec>()
        .heuristic::<Spec, Blockers>("blockers")
}

fn main() -> std::process::ExitCode {
    statewalk().main()
}

#[test]
fn the_laws_hold() {
    statewalk().check(Spec {}).unwrap();
}
