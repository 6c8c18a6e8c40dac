//! The rules, the notation and the picture.

use std::sync::Arc;

use statewalk_core::{
    FirstSolution, Packing, Puzzle, Solvability,
    plugin::{Cell, Description, Draw, Notation, Picture},
};

use statewalk_input::counted;

use crate::{
    Board,
    algebra::System,
    bits::{Bits, MAX_WORDS, from_words, to_words},
};

/// One board to solve, of at most `64 × WORDS` cells. `WORDS` is at most 16.
#[derive(Clone, Debug)]
pub struct LightsOut<const WORDS: usize> {
    board: Board,
    /// The symbol of a lit cell, if the config names one.
    on: Option<String>,
    start: [u64; WORDS],
    /// The goals that can be reached: none, one or two.
    pub(crate) goals: Vec<[u64; WORDS]>,
    toggled: Vec<[u64; WORDS]>,
    pub(crate) system: Arc<System>,
}

impl<const WORDS: usize> LightsOut<WORDS> {
    /// The rules for `board`, if it fits.
    pub fn new(board: &Board) -> Option<Self> {
        const { assert!(WORDS <= MAX_WORDS) };
        let rows = (0..board.cells()).map(|cell| board.toggled_by(cell));
        let system = (board.cells() <= 64 * WORDS).then(|| System::new(rows.clone()))?;
        let goals =
            board.goals().into_iter().filter(|&goal| system.solve(board.lit ^ goal).is_some());
        Some(Self {
            goals: goals.map(to_words).collect(),
            board: board.clone(),
            on: None,
            start: to_words(board.lit),
            toggled: rows.map(to_words).collect(),
            system: Arc::new(system),
        })
    }

    pub(crate) fn writing(self, on: Option<String>) -> Self {
        Self { on, ..self }
    }

    pub(crate) fn cells(&self) -> usize {
        self.toggled.len()
    }

    pub(crate) fn toggled_by(&self, cell: usize) -> Bits {
        from_words(&self.toggled[cell])
    }
}

impl<const WORDS: usize> Puzzle for LightsOut<WORDS> {
    /// A bit for each light that is on, row by row from the lowest bit.
    type State = [u64; WORDS];
    /// The cell to press, row by row from 0.
    type Action = u16;

    fn start(&self) -> Self::State {
        self.start
    }

    #[inline]
    fn is_goal(&self, lit: &Self::State) -> bool {
        self.goals.contains(lit)
    }

    #[inline]
    fn actions(&self, _: &Self::State) -> impl Iterator<Item = u16> {
        (0..self.cells()).map(|cell| cell as u16)
    }

    #[inline]
    fn apply(&self, lit: &mut Self::State, cell: u16) {
        lit.iter_mut().zip(&self.toggled[usize::from(cell)]).for_each(|(word, by)| *word ^= by);
    }

    fn undo(&self, cell: u16) -> Option<u16> {
        Some(cell)
    }

    /// Presses commute, so they may as well come in rising order.
    fn is_better_swapped(&self, _: &Self::State, last: u16, _: &Self::State, cell: u16) -> bool {
        cell < last
    }

    fn solvability(&self) -> Solvability {
        if self.goals.is_empty() { Solvability::Unsolvable } else { Solvability::Solvable }
    }

    fn first_solution(&self) -> Option<&impl FirstSolution<Self::State, u16>> {
        Some(self)
    }

    fn packing(&self) -> impl Packing<Self::State> {
        let ranks = 1usize.checked_shl(self.system.telling_cells() as u32);
        RankedByLeadingCells { mask: ranks.map_or(usize::MAX, |ranks| ranks - 1) }
    }
}

/// Stores states as they are, and numbers them by the cells that decide the rest.
struct RankedByLeadingCells {
    mask: usize,
}

impl<const WORDS: usize> Packing<[u64; WORDS]> for RankedByLeadingCells {
    type Packed = [u64; WORDS];

    #[inline]
    fn pack(&self, lit: &Self::Packed) -> Self::Packed {
        *lit
    }

    #[inline]
    fn unpack(&self, lit: &Self::Packed) -> Self::Packed {
        *lit
    }

    fn ranks(&self) -> Option<usize> {
        self.mask.checked_add(1)
    }

    #[inline]
    fn rank(&self, lit: &Self::Packed) -> usize {
        lit[0] as usize & self.mask
    }
}

impl<const WORDS: usize> Notation for LightsOut<WORDS> {
    fn write_numbers(&self, lit: &Self::State, numbers: &mut Vec<i32>) {
        let lit = from_words(lit);
        numbers.extend((0..self.cells()).map(|cell| i32::from(lit.contains(cell))));
    }

    fn write_start(&self, lit: &Self::State) -> Option<String> {
        let board = Board { lit: from_words(lit), ..self.board.clone() };
        Some(crate::spec::text(&board, self.on.clone()))
    }

    fn move_name(&self, _: &Self::State, cell: u16) -> String {
        let cell = usize::from(cell);
        format!("r{}c{}", cell / self.board.width + 1, cell % self.board.width + 1)
    }
}

impl<const WORDS: usize> Draw for LightsOut<WORDS> {
    fn draw(&self, lit: &Self::State) -> Picture {
        let lit = from_words(lit);
        Picture::grid(self.cells() / self.board.width, self.board.width, |row, column| {
            match lit.contains(row * self.board.width + column) {
                true => Cell::new("1").plain(0xffd23f).meaning("on"),
                false => Cell::new("0").plain(0x2b3040).meaning("off"),
            }
        })
    }

    fn draw_after(&self, lit: &Self::State, cell: u16) -> Picture {
        let mut picture = self.draw(lit);
        let (row, column) =
            (usize::from(cell) / self.board.width, usize::from(cell) % self.board.width);
        picture.rows[row][column] = match from_words(lit).contains(cell.into()) {
            true => Cell::new("1").plain(0xff9f1c).meaning("pressed, now on"),
            false => Cell::new("0").plain(0x6b7490).meaning("pressed, now off"),
        };
        picture
    }

    fn describe(&self, lit: &Self::State, cell: u16) -> Option<Description> {
        let place = |cell: usize| (cell / self.board.width, cell % self.board.width);
        let (lit, toggled) = (from_words(lit), self.toggled_by(cell.into()));
        let toggled = Vec::from_iter((0..self.cells()).filter(|&it| toggled.contains(it)));
        let (row, column) = place(cell.into());
        let off = toggled.iter().filter(|&&it| lit.contains(it)).count();
        let sentence = format!(
            "A press in row {}, column {} switches {}: {off} off and {} on.",
            row + 1,
            column + 1,
            counted(toggled.len(), "light"),
            toggled.len() - off,
        );
        Some(Description::new(sentence).affecting(toggled.into_iter().map(place)))
    }
}
