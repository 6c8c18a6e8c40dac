//! The names of moves, and the picture.

use statewalk_core::{
    Puzzle,
    plugin::{Cell, Description, Draw, Notation, Picture},
};

use crate::{Hanoi, Move, Towers, rules::letter};

impl Notation for Hanoi {
    fn write_numbers(&self, towers: &Towers, numbers: &mut Vec<i32>) {
        numbers.extend(towers.0[..self.discs].iter().map(|&peg| i32::from(peg)));
    }

    fn write_start(&self, state: &Self::State) -> Option<String> {
        Some(format!("{state:?}\n"))
    }

    fn move_name(&self, _: &Towers, Move { from, to, .. }: Move) -> String {
        [from, to].map(letter).into_iter().collect()
    }

    /// Pairs of letters, with any arrows and separators: `AB`, `a->b`, `(A, B)`.
    fn read_answer(&self, line: &str) -> Result<Vec<Move>, String> {
        if let Some(digit) =
            line.chars().find(|it| it.is_alphanumeric() && !it.is_ascii_alphabetic())
        {
            return Err(format!("{digit:?} is no peg: a move is two letters, such as AB"));
        }
        let letters: Vec<u8> =
            line.to_ascii_uppercase().bytes().filter(u8::is_ascii_uppercase).collect();
        let (mut towers, mut moves) = (self.start(), Vec::new());
        for pair in letters.chunks(2) {
            let named = self.actions(&towers).find(|it| [it.from + b'A', it.to + b'A'] == pair);
            let (step, name) = (moves.len() + 1, String::from_utf8_lossy(pair));
            let named = named.ok_or_else(|| format!("move {step}, `{name}`, is not legal"))?;
            self.apply(&mut towers, named);
            moves.push(named);
        }
        Ok(moves)
    }
}

impl Draw for Hanoi {
    /// A column for each peg, above its letter. Larger discs are darker.
    fn draw(&self, towers: &Towers) -> Picture {
        Picture::grid(self.discs + 1, self.pegs.into(), |row, peg| {
            let mut stack =
                (0..self.discs).rev().filter(|&disc| usize::from(towers.0[disc]) == peg);
            match (self.discs - row).checked_sub(1).map(|height| stack.nth(height)) {
                None => Cell::new(letter(peg as u8)),
                Some(None) => Cell::new("|"),
                Some(Some(disc)) => {
                    let shade = (disc * 15 / self.discs) as u32;
                    Cell::new((disc + 1).to_string())
                        .on(0xc6_db_ef - shade * 0x0c_09_05)
                        .meaning("disc")
                }
            }
        })
    }

    fn describe(&self, towers: &Towers, Move { disc, from, to }: Move) -> Option<Description> {
        let height = |peg: u8| towers.0[..self.discs].iter().filter(|&&it| it == peg).count();
        let left = (self.discs - height(from), from.into());
        let reached = (self.discs - height(to) - 1, to.into());
        let sentence =
            format!("Disc {} moves from peg {} to peg {}.", disc + 1, letter(from), letter(to));
        Some(Description::new(sentence).affecting([left, reached]))
    }
}
