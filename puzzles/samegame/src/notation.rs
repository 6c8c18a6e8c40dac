//! The names of moves, and the picture.

use statewalk_core::{
    Puzzle,
    plugin::{Cell, Description, Draw, Notation, Picture},
};
use statewalk_input::{cells, counted, quoted};

use crate::{Board, Group, Position, SameGame, rules::score};

impl<const W: usize, const PLANES: usize> SameGame<W, PLANES> {
    fn board_of(&self, position: &Position<W, PLANES>) -> Board {
        let colour = |place| position.colour_at(Self::cell_at(&self.board, place)) as u8;
        Board { cells: (0..self.board.cells.len()).map(colour).collect(), ..self.board.clone() }
    }

    /// The group that has the cell `name`, such as `r2c3`.
    fn group_at(&self, position: &Position<W, PLANES>, name: &str) -> Result<Group, &'static str> {
        let name = name.to_ascii_lowercase();
        let numbers = name.strip_prefix('r').and_then(|rest| rest.split_once('c'));
        let numbers = numbers.and_then(|(row, column)| row.parse().ok().zip(column.parse().ok()));
        let (row, column): (usize, usize) = numbers.ok_or("is no cell such as r2c3")?;
        if !(1..=self.board.height()).contains(&row) || !(1..=self.board.width).contains(&column) {
            return Err("is off the board");
        }
        let cell = Self::cell_at(&self.board, (row - 1) * self.board.width + column - 1);
        let (links, group) = (position.links(), position.links().group(cell));
        match ((group & (links.up | links.right)).first(), group.len() as u16) {
            (Some(first), size @ 2..) => Ok(Group { cell: first as u16, size }),
            _ if position.colour_at(cell) == 0 => Err("is empty"),
            _ => Err("has no neighbour of its colour"),
        }
    }
}

impl<const W: usize, const PLANES: usize> Notation for SameGame<W, PLANES> {
    fn write_numbers(&self, position: &Self::State, numbers: &mut Vec<i32>) {
        numbers.extend(self.board_of(position).cells.into_iter().map(i32::from));
    }

    /// The group's first cell in reading order.
    fn move_name(&self, position: &Self::State, group: Group) -> String {
        let (board, group) = (&self.board, position.links().group(group.cell.into()));
        let first =
            (0..board.cells.len()).find(|&place| group.contains(Self::cell_at(board, place)));
        let first = first.expect("a group is on the board");
        format!("r{}c{}", first / board.width + 1, first % board.width + 1)
    }

    /// Any cell of a group names it.
    fn read_answer(&self, line: &str) -> Result<Vec<Group>, String> {
        let mut position = self.start();
        let play = |(step, name)| {
            let group = self.group_at(&position, name);
            let group = group.map_err(|why| format!("move {step}, {}, {why}", quoted(name)))?;
            self.apply(&mut position, group);
            Ok(group)
        };
        (1..).zip(cells(line)).map(play).collect()
    }

    fn write_start(&self, position: &Self::State) -> Option<String> {
        Some(self.board_of(position).to_string())
    }
}

impl<const W: usize, const PLANES: usize> Draw for SameGame<W, PLANES> {
    fn draw(&self, position: &Self::State) -> Picture {
        let board = self.board_of(position);
        let symbols =
            Vec::from_iter((1..=board.symbols.len()).map(|it| board.symbol(it as u8).to_string()));
        let swatches = Cell::swatches(&symbols);
        Picture::grid(board.height(), board.width, |row, column| {
            let colour = board.cells[row * board.width + column];
            match usize::from(colour).checked_sub(1) {
                Some(place) => swatches[place].clone(),
                None => Cell::new(board.symbol(colour)).plain(0xf4_f4_f4).meaning("empty"),
            }
        })
    }

    fn describe(&self, position: &Self::State, group: Group) -> Option<Description> {
        let (board, cells) = (&self.board, position.links().group(group.cell.into()));
        let sentence = format!(
            "A group of {} cells of the colour {} is removed, for {}.",
            group.size,
            board.symbol(position.colour_at(group.cell.into()) as u8),
            counted(score(group.size.into()) as usize, "point"),
        );
        let places = (0..board.cells.len()).filter(|&it| cells.contains(Self::cell_at(board, it)));
        Some(
            Description::new(sentence)
                .removing(places.map(|it| (it / board.width, it % board.width))),
        )
    }
}
