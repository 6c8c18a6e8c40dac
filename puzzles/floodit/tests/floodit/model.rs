//! The game on a grid of cells, with none of the crate's code.

use std::collections::HashSet;

use statewalk_core::{Rng, plugin::PuzzleSpec, rand::RngExt};
use statewalk_floodit::{FloodIt, FloodItSpec};

pub fn spec(keys: serde_json::Value) -> FloodItSpec {
    serde_json::from_value(keys).unwrap()
}

#[derive(Clone, Debug)]
pub struct Grid {
    width: usize,
    cells: Vec<u8>,
    start: usize,
}

impl Grid {
    pub fn random(height: usize, width: usize, colours: u8, rng: &mut Rng) -> Self {
        let cells = (0..height * width).map(|_| rng.random_range(0..colours)).collect();
        Self { width, cells, start: rng.random_range(0..(height * width) as u32) as usize }
    }

    pub fn puzzle<const W: usize>(&self) -> FloodIt<W> {
        let row = |row: &[u8]| {
            row.iter().map(|cell| format!("{cell} ")).chain(["\n".into()]).collect::<String>()
        };
        let text: String = self.cells.chunks(self.width).map(row).collect();
        let start = [self.start / self.width, self.start % self.width];
        let boards = spec(serde_json::json!({ "start": start, "format": "grid" })).read(&text);
        let boards = boards.and_then(statewalk_input::Reading::into_instances);
        FloodIt::new(&boards.unwrap()[0]).unwrap()
    }

    fn fill(&self, cells: &mut [u8], at: usize, from: u8, to: u8) {
        if from == to || cells.get(at) != Some(&from) {
            return;
        }
        cells[at] = to;
        let column = at % self.width;
        let beside = [(column > 0).then(|| at - 1), (column + 1 < self.width).then_some(at + 1)];
        for next in
            beside.into_iter().chain([at.checked_sub(self.width), Some(at + self.width)]).flatten()
        {
            self.fill(cells, next, from, to);
        }
    }

    fn after(&self, cells: &[u8], colour: u8) -> Vec<u8> {
        let mut next = cells.to_vec();
        self.fill(&mut next, self.start, cells[self.start], colour);
        next
    }

    /// The shortest solution that comes first in the order of the colours, by trying every move.
    pub fn first_shortest(&self) -> Vec<u8> {
        let colours = *self.cells.iter().max().unwrap();
        let mut seen = HashSet::new();
        let mut queue = std::collections::VecDeque::from([(self.cells.clone(), Vec::new())]);
        loop {
            let (cells, moves) = queue.pop_front().unwrap();
            if cells.iter().all(|&cell| cell == cells[0]) {
                return moves;
            }
            for colour in 0..=colours {
                let next = self.after(&cells, colour);
                if seen.insert(next.clone()) {
                    queue.push_back((next, [&moves[..], &[colour]].concat()));
                }
            }
        }
    }

    pub fn is_solved_by(&self, moves: &[u8]) -> bool {
        let cells =
            moves.iter().fold(self.cells.clone(), |cells, &colour| self.after(&cells, colour));
        cells.iter().all(|&cell| cell == cells[0])
    }
}
