//! Words as a straight-line program, in which a long word shares its parts with others.

use std::ops::Range;

use crate::{
    engines::groups::{Move, undoing},
    group::{MoveGroup, Permutation},
};

#[derive(Clone, Copy)]
pub(super) struct Word {
    /// A letter, or after those a line of the program.
    number: u32,
    is_inverted: bool,
    /// In actions.
    pub(super) length: u64,
}

impl Word {
    /// It stands for an entry that has no word yet.
    pub(super) const MISSING: Self = Self { number: 0, is_inverted: false, length: u64::MAX };

    pub(super) fn is_missing(self) -> bool {
        self.length == u64::MAX
    }

    pub(super) fn inverse(self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self }
    }
}

/// A word with its effect.
#[derive(Clone)]
pub(super) struct Element {
    pub(super) effect: Permutation,
    pub(super) word: Word,
}

pub(super) struct Program {
    /// The moves of which words are made. Each one's inverse is among them.
    pub(super) letters: Vec<Move>,
    /// Each line is the product of some `parts`.
    lines: Vec<Range<usize>>,
    parts: Vec<Word>,
}

impl Program {
    pub(super) fn new(letters: Vec<Move>) -> Self {
        Self { letters, lines: Vec::new(), parts: Vec::new() }
    }

    pub(super) fn letter(&self, number: usize) -> Word {
        let length = self.letters[number].actions.len() as u64;
        Word { number: number as u32, is_inverted: false, length }
    }

    pub(super) fn product(&mut self, parts: impl IntoIterator<Item = Word>) -> Word {
        let (number, first) = ((self.letters.len() + self.lines.len()) as u32, self.parts.len());
        self.parts.extend(parts);
        self.lines.push(first..self.parts.len());
        let length = self.parts[first..].iter().map(|part| part.length).sum();
        Word { number, is_inverted: false, length }
    }

    pub(super) fn bytes(&self) -> usize {
        self.lines.capacity() * size_of::<Range<usize>>()
            + self.parts.capacity() * size_of::<Word>()
    }

    /// Appends the actions of `word`.
    pub(super) fn spell(&self, group: &MoveGroup, word: Word, actions: &mut Vec<u16>) {
        let mut waiting = vec![word];
        while let Some(Word { number, is_inverted, .. }) = waiting.pop() {
            let Some(line) = (number as usize).checked_sub(self.letters.len()) else {
                let own = &self.letters[number as usize].actions;
                actions.extend(if is_inverted { undoing(group, own) } else { own.clone() });
                continue;
            };
            let parts = self.parts[self.lines[line].clone()].iter();
            match is_inverted {
                true => waiting.extend(parts.map(|part| part.inverse())),
                false => waiting.extend(parts.rev()),
            }
        }
    }
}
