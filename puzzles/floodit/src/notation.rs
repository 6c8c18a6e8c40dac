//! Moves in the file's own colour names, and pictures of the board.

use statewalk_core::{
    Puzzle,
    plugin::{Cell, Description, Draw, Notation, Picture},
};
use statewalk_input::{cells, counted, quoted};

use crate::{Flood, FloodIt, read::find_name};

impl<const W: usize> Notation for FloodIt<W> {
    fn write_numbers(&self, flood: &Flood<W>, numbers: &mut Vec<i32>) {
        numbers.extend(self.regions.of_cell.iter().map(|&region| match usize::from(region) {
            region if flood.flooded.contains(region) => -1,
            region => self.regions()[region].colour.into(),
        }));
    }

    fn move_name(&self, _: &Flood<W>, colour: u8) -> String {
        self.names[usize::from(colour)].clone()
    }

    fn read_answer(&self, line: &str) -> Result<Vec<u8>, String> {
        read_colours(&self.names, line)
    }

    /// The game lets a player waste a move.
    fn allows(&self, _: &Flood<W>, _: u8) -> bool {
        true
    }
}

/// Names between separators or, where each is one character, without any.
fn read_colours(names: &[String], line: &str) -> Result<Vec<u8>, String> {
    let is_packed = names.iter().all(|name| name.chars().count() == 1);
    let moves = cells(line).flat_map(|word| word.split_inclusive(move |_| is_packed));
    let colour = |(step, name)| {
        let unknown = || format!("move {step}, {}, is not a colour of this board", quoted(name));
        find_name(names, name).map(|colour| colour as u8).ok_or_else(unknown)
    };
    (1..).zip(moves).map(colour).collect()
}

impl<const W: usize> Draw for FloodIt<W> {
    fn draw(&self, flood: &Flood<W>) -> Picture {
        self.draw_after(flood, self.regions()[0].colour)
    }

    fn draw_after(&self, flood: &Flood<W>, last: <Self as Puzzle>::Action) -> Picture {
        let swatches = Cell::swatches(&self.names);
        Picture::grid(self.regions.of_cell.len() / self.width, self.width, |row, column| {
            let region = usize::from(self.regions.of_cell[row * self.width + column]);
            let colour =
                if flood.flooded.contains(region) { last } else { self.regions()[region].colour };
            swatches[usize::from(colour)].clone()
        })
    }

    fn describe(&self, flood: &Flood<W>, colour: u8) -> Option<Description> {
        let mut after = flood.clone();
        self.apply(&mut after, colour);
        let all = self.regions.of_cell.len();
        let holds = |flood: &Flood<W>, cell: usize| {
            flood.flooded.contains(self.regions.of_cell[cell].into())
        };
        let held = Vec::from_iter((0..all).filter(|&cell| holds(&after, cell)));
        let gained = held.iter().filter(|&&cell| !holds(flood, cell));
        let sentence = format!(
            "The flood takes the colour {} and gains {}. It now holds {} of {all}.",
            self.names[usize::from(colour)],
            counted(gained.clone().count(), "cell"),
            held.len(),
        );
        let places = gained.map(|cell| (cell / self.width, cell % self.width));
        Some(Description::new(sentence).affecting(places))
    }
}
