//! Rush Hour, analysed: `cargo run --release --example rush_hour BOARD…`.
//!
//! A board is 36 characters, row by row, as in Michael Fogleman's database: `o` is empty, `x` a
//! wall, and `A` the car that must reach the right edge. A move slides one vehicle any distance.
//! Unlike the tutorial's, a state here holds only the place of each vehicle.

use std::error::Error;

use statewalk_core::{Puzzle, Solver, Zero, analysis::Questions};

const SIDE: usize = 6;
const CELLS: usize = SIDE * SIDE;
const MOST_VEHICLES: usize = CELLS / 2;
const HARDEST_WITHOUT_WALLS: &str = "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo";

/// For each vehicle, how many cells of its lane lie before it.
type Places = [usize; MOST_VEHICLES];

struct Vehicle {
    name: char,
    length: usize,
    is_horizontal: bool,
    /// The number of its row, or of its column.
    lane: usize,
}

impl Vehicle {
    /// The cell at `place` in its lane.
    fn cell(&self, place: usize) -> usize {
        if self.is_horizontal { self.lane * SIDE + place } else { place * SIDE + self.lane }
    }

    /// The vehicle that covers exactly these `cells`, and its place.
    fn covering(name: char, cells: &[usize]) -> Option<(Self, usize)> {
        let &[first, second, ..] = cells else { return None };
        let (row, column) = (first / SIDE, first % SIDE);
        let is_horizontal = second == first + 1;
        let (lane, place) = if is_horizontal { (row, column) } else { (column, row) };
        let vehicle = Self { name, length: cells.len(), is_horizontal, lane };
        for (offset, &cell) in cells.iter().enumerate() {
            if place + offset >= SIDE || vehicle.cell(place + offset) != cell {
                return None;
            }
        }
        Some((vehicle, place))
    }
}

/// A move of the vehicle with this `index`, to another place in its lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slide {
    index: usize,
    to: usize,
}

struct RushHour {
    /// The first is `A`.
    vehicles: Vec<Vehicle>,
    is_wall: [bool; CELLS],
    start: Places,
}

impl RushHour {
    fn read(text: &str) -> Result<Self, String> {
        let characters: Vec<char> = text.chars().collect();
        let Ok(board) = <[char; CELLS]>::try_from(characters) else {
            return Err("a board has 36 cells".to_owned());
        };
        if let Some(cell) = board.iter().find(|cell| !matches!(cell, 'o' | 'x' | 'A'..='Z')) {
            return Err(format!("{cell} is not o, x or a capital"));
        }
        let mut vehicles = Vec::new();
        let mut start = [0; MOST_VEHICLES];
        for name in 'A'..='Z' {
            let cells: Vec<usize> = (0..CELLS).filter(|&cell| board[cell] == name).collect();
            if cells.is_empty() {
                continue;
            }
            let Some((vehicle, place)) = Vehicle::covering(name, &cells) else {
                return Err(format!("{name} is no vehicle"));
            };
            start[vehicles.len()] = place;
            vehicles.push(vehicle);
        }
        if !vehicles.first().is_some_and(|car| car.name == 'A' && car.is_horizontal) {
            return Err("a board has a car `A` that lies across".to_owned());
        }
        Ok(Self { vehicles, is_wall: board.map(|cell| cell == 'x'), start })
    }

    /// For each cell, whether a wall or a vehicle is on it.
    fn taken_cells(&self, places: &Places) -> [bool; CELLS] {
        let mut is_taken = self.is_wall;
        for (vehicle, &place) in self.vehicles.iter().zip(places) {
            for offset in 0..vehicle.length {
                is_taken[vehicle.cell(place + offset)] = true;
            }
        }
        is_taken
    }
}

impl Puzzle for RushHour {
    type State = Places;
    type Action = Slide;

    fn start(&self) -> Places {
        self.start
    }

    fn is_goal(&self, places: &Places) -> bool {
        places[0] + self.vehicles[0].length == SIDE
    }

    fn actions(&self, places: &Places) -> impl Iterator<Item = Slide> {
        let is_taken = self.taken_cells(places);
        let mut slides = Vec::new();
        for (index, vehicle) in self.vehicles.iter().enumerate() {
            let is_free = |place| place < SIDE && !is_taken[vehicle.cell(place)];
            let mut to = places[index];
            while to > 0 && is_free(to - 1) {
                to -= 1;
                slides.push(Slide { index, to });
            }
            let mut to = places[index];
            while is_free(to + vehicle.length) {
                to += 1;
                slides.push(Slide { index, to });
            }
        }
        slides.into_iter()
    }

    fn apply(&self, places: &mut Places, slide: Slide) {
        places[slide.index] = slide.to;
    }
}

fn describe(board: &str) -> Result<String, Box<dyn Error>> {
    let puzzle = RushHour::read(board)?;
    let solver = Solver::new();
    let states = solver.hardest(&puzzle)?.reachable;
    let analysis = solver.analyse(&puzzle, &Zero, Questions::default())?;
    let (Some(moves), Some(count)) = (analysis.outcome.cost, analysis.count) else {
        return Ok(format!("{states} states, no solution"));
    };
    let mut text = format!("{states} states, {moves} moves, {count} solutions, which begin:");
    for first_move in &analysis.first_moves {
        if first_move.cost == Some(moves) {
            let Slide { index, to } = first_move.action;
            let distance = to as isize - puzzle.start[index] as isize;
            text += &format!(" {}{distance:+}", puzzle.vehicles[index].name);
        }
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut boards: Vec<String> = std::env::args().skip(1).collect();
    if boards.is_empty() {
        boards.push(HARDEST_WITHOUT_WALLS.to_owned());
    }
    for board in boards {
        println!("{}", describe(&board)?);
    }
    Ok(())
}

#[test]
fn the_hardest_boards_have_their_published_figures() {
    for (board, figures) in [
        (HARDEST_WITHOUT_WALLS, "4780 states, 51 moves, 191226816 solutions"),
        ("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", "2332 states, 60 moves"),
    ] {
        let description = describe(board).unwrap();
        assert!(description.starts_with(figures), "{description}");
    }
}
