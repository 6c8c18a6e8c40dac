//! A line of a file of boards.

use statewalk_core::plugin::InputError;

use crate::{
    cells::cells,
    entries::{Entry, List},
    numbers::{is_digits, plain},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Cells,
    /// It may be a title or a row.
    Doubtful,
    Title,
    /// Its place among the text's games.
    Game(u32),
}

/// A line that is neither blank nor only a comment, or a row of a list.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub(super) entry: Entry<'a>,
    pub(super) kind: Kind,
    width: u32,
    word_count: u32,
    /// Whether its cells are characters, and not words.
    pub(super) is_packed: bool,
    pub(super) has_empty_cell: bool,
}

impl<'a> Row<'a> {
    /// `is_packed` tells whether a word is cells side by side, given whether it stands alone.
    pub(super) fn new(entry: Entry<'a>, is_packed: &impl Fn(&str, bool) -> bool) -> Self {
        let (mut word_count, mut length, mut has_empty_cell) = (0_u32, None, false);
        let mut are_packed = true;
        for word in cells(entry.text) {
            has_empty_cell |= word.is_empty();
            word_count += u32::from(!word.is_empty());
            if are_packed {
                let (characters, is_alone) = (word.chars().count(), word.len() == entry.text.len());
                are_packed = characters > 1
                    && *length.get_or_insert(characters) == characters
                    && is_packed(if is_alone { word } else { plain(word) }, is_alone);
            }
        }
        let length = length.filter(|_| are_packed);
        // A line is far shorter than 4 GiB.
        let width = word_count * length.unwrap_or(1) as u32;
        let (kind, is_packed) = (Kind::Cells, length.is_some());
        Self { entry, kind, width, word_count, is_packed, has_empty_cell }
    }

    /// The number of its line, from 1.
    pub fn line(&self) -> usize {
        self.entry.line
    }

    /// The line, without a comment and without separators at either end.
    pub fn text(&self) -> &'a str {
        self.entry.text
    }

    /// The whole line as it stands.
    pub fn raw(&self) -> &'a str {
        self.entry.raw
    }

    /// The list of lists that it is a row of.
    pub fn list(&self) -> Option<List> {
        self.entry.list
    }

    /// The number of blank lines above it.
    pub fn gap(&self) -> usize {
        self.entry.gap.into()
    }

    /// The number of its cells.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// Whether it is neither a title nor a game.
    pub fn has_cells(&self) -> bool {
        matches!(self.kind, Kind::Cells | Kind::Doubtful)
    }

    /// Its words, or else its characters. `2.0` and `2e+00` come as `2`.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let is_packed = self.is_packed;
        let (mut words, mut rest) = (cells(self.text()), "");
        std::iter::from_fn(move || {
            if !is_packed {
                return words.next().map(plain);
            }
            if rest.is_empty() {
                rest = words.next()?;
            }
            let cell;
            (cell, rest) = rest.split_at(rest.chars().next()?.len_utf8());
            Some(cell)
        })
    }

    /// The numbers on it, if it has one to three and nothing else, as a header has.
    pub fn numbers(&self) -> Option<Vec<usize>> {
        let is_line = self.has_cells() && self.list().is_none() && !self.entry.is_broken;
        if !is_line || self.word_count > 3 || self.text().len() > 100 {
            return None;
        }
        let number = |word: &str| {
            let word = if self.is_packed { word } else { plain(word) };
            let is_plain = word == "0" || !word.starts_with('0');
            (is_plain && is_digits(word)).then(|| word.parse().unwrap_or(usize::MAX))
        };
        cells(self.text()).map(number).collect()
    }

    /// An error on its line.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        self.entry.error(message)
    }

    /// The number of its words, each of which is a cell or a group of them.
    pub(super) fn word_count(&self) -> usize {
        self.word_count as usize
    }

    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        (self.width, self.word_count) == (other.width, other.word_count)
    }

    /// Whether nothing but a line break stands between it and the row `above`.
    pub(super) fn touches(&self, above: &Self) -> bool {
        let are_rows = self.has_cells() && above.has_cells() && self.list() == above.list();
        are_rows && (self.list().is_some() || self.gap() == 0 && !self.entry.is_below_comment)
    }

    /// The same row with each word as one cell.
    pub(super) fn unpacked(self) -> Self {
        Self { is_packed: false, width: self.word_count, ..self }
    }
}

/// The side of the square that has `cells`.
pub(super) fn side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

/// The row whose length the others should have. The odd one may be the very first.
pub(super) fn usual_row<'r, 'a>(rows: &'r [Row<'a>]) -> &'r Row<'a> {
    match rows {
        [_, second, third, ..] if second.width == third.width => second,
        [first, second] if second.is_packed && !first.is_packed => second,
        _ => &rows[0],
    }
}
