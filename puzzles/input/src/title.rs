//! The one rule that tells a title from a part of an instance.

use crate::{cells::cells, lines::is_failed_formula, numbers::is_digits};

/// No word of a title has more characters.
const LONGEST_WORD: usize = 24;
/// The digits of a title's serial number, or of a year.
const LONGEST_NUMBER: usize = 4;
/// The cells of the smallest board that is written on one line.
const SHORTEST_BOARD: usize = 9;

/// What stands between two separators.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Word,
    Cell,
    /// Many cells side by side.
    Run,
    /// Such as a date, or a dash.
    Other,
}

/// Whether `line` cannot be part of an instance, and is not nearly one either. `is_cell` tells
/// whether an instance could have a word as a cell.
///
/// A title is a rule such as `-----`, the names of columns such as `V1,V2,V3`, or a line with words.
/// At most half of such a line is cells, numbers or single letters, and neither its first two nor any
/// three in a row are.
pub fn is_title(line: &str, is_cell: impl Fn(&str) -> bool) -> bool {
    let is_cell: &dyn Fn(&str) -> bool = &is_cell;
    // This settles nearly every line of a large file.
    if !line.bytes().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()) {
        return is_rule(line, is_cell);
    }
    let words = cells(line).filter(|word| !word.is_empty());
    if names_columns(words.clone()) {
        return !{ words }.all(is_cell);
    }
    let (mut count, mut cell_count, mut in_a_row, mut has_word) = (0, 0, 0, false);
    for word in words {
        let token = token(word, is_cell);
        count += 1;
        cell_count += usize::from(token == Token::Cell);
        in_a_row = if token == Token::Cell { in_a_row + 1 } else { 0 };
        has_word |= token == Token::Word;
        if token == Token::Run || in_a_row == 3 || (count, in_a_row) == (2, 2) {
            return false;
        }
    }
    has_word && 2 * cell_count <= count && !is_nearly_a_run(line, is_cell)
}

fn token(word: &str, is_cell: &dyn Fn(&str) -> bool) -> Token {
    let bare = word.trim_matches(['(', ')', ':', '!', '?']);
    if is_digits(bare) {
        let is_serial = bare.len() <= LONGEST_NUMBER && (bare.len() < 3 || !bare.starts_with('0'));
        return if is_serial { Token::Cell } else { Token::Run };
    }
    let length = word.chars().count();
    let letters = word.chars().filter(|it| it.is_alphabetic()).count();
    let is_number = word.contains(char::is_numeric) && word.parse::<f64>().is_ok();
    if is_cell(word) || is_cell(bare) || is_number || (length, letters) == (1, 1) {
        return Token::Cell;
    }
    let is_spelt_in_cells = !bare.is_empty() && characters(bare).all(is_cell);
    let mut in_a_row = characters(word).scan(0, |count, character| {
        *count = if is_cell(character) || is_digits(character) { *count + 1 } else { 0 };
        Some(*count)
    });
    if is_spelt_in_cells && length > 3 && !has_vowel(word)
        || in_a_row.any(|it| it == SHORTEST_BOARD)
    {
        return Token::Run;
    }
    match letters {
        _ if is_failed_formula(word) => Token::Run,
        2.. if length > LONGEST_WORD && !word.contains(['/', '\\', '_', '-']) => Token::Run,
        _ if word.starts_with(char::is_numeric) && word.ends_with(char::is_alphabetic) => {
            Token::Cell
        }
        2.. if 2 * letters > length || word.chars().take(2).all(char::is_alphabetic) => Token::Word,
        _ => Token::Other,
    }
}

/// Whether all but one of the line's characters are cells, as in a packed row with a slip in it.
/// Words that begin with a capital, as a sentence does, are not taken for that.
fn is_nearly_a_run(line: &str, is_cell: &dyn Fn(&str) -> bool) -> bool {
    let mut others = cells(line).flat_map(characters).filter(|it| !is_cell(it));
    let slip = others.next();
    let is_sentence = is_capitalised(line) && cells(line).nth(1).is_some();
    !is_sentence && others.all(|other| Some(other) == slip)
}

pub(crate) fn is_rule(line: &str, is_cell: &dyn Fn(&str) -> bool) -> bool {
    let is_stroke = |word: &str| word.len() > 2 && word.bytes().all(|it| b"-=*_~+:".contains(&it));
    line.starts_with(|it: char| it.is_ascii_punctuation())
        && cells(line).all(is_stroke)
        && !cells(line).flat_map(characters).all(is_cell)
}

/// Whether there are three words or more that count up, as `A,B,C` and `V1,V2,V3` do.
pub(crate) fn names_columns<'a>(words: impl Iterator<Item = &'a str> + Clone) -> bool {
    let parts = |word: &'a str| {
        let (stem, digits) = word.split_at(word.trim_end_matches(char::is_numeric).len());
        match stem.as_bytes() {
            &[letter] if digits.is_empty() => Some(("", usize::from(letter))),
            [first, ..] if first.is_ascii_alphabetic() => Some((stem, digits.parse().ok()?)),
            _ => None,
        }
    };
    let Some((stem, first)) = words.clone().next().and_then(parts) else { return false };
    let is_first =
        first <= 1 || stem.is_empty() && b"Aa".iter().any(|&it| first == usize::from(it));
    is_first
        && words.clone().nth(2).is_some()
        && (first..).zip(words).all(|(number, word)| parts(word) == Some((stem, number)))
}

pub(crate) fn characters(word: &str) -> impl Iterator<Item = &str> + Clone {
    word.split_inclusive(|_| true)
}

pub(crate) fn has_vowel(word: &str) -> bool {
    word.bytes().any(|byte| b"aeiou".contains(&byte.to_ascii_lowercase()))
}

/// Whether a capital and a small letter begin `line`.
fn is_capitalised(line: &str) -> bool {
    let mut letters = line.chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}

/// Whether `text` is one word with a capital, such as `Puzzles`.
pub(crate) fn is_name(text: &str) -> bool {
    is_capitalised(text) && has_vowel(text) && text.chars().skip(1).all(char::is_lowercase)
}

/// The ASCII characters that the instances of a file use, in either letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Alphabet(u128);

impl Alphabet {
    pub(crate) const LETTERS: Self = Self(((1 << 26) - 1) << b'a');

    pub(crate) fn add(&mut self, text: &str) {
        let ascii = text.bytes().filter(u8::is_ascii);
        self.0 = ascii.fold(self.0, |set, byte| set | 1 << byte.to_ascii_lowercase());
    }

    pub(crate) fn has_letters(self) -> bool {
        self.0 & Self::LETTERS.0 != 0
    }

    pub(crate) fn has(self, cell: &str) -> bool {
        matches!(cell.as_bytes(), &[byte] if self.0 >> byte.to_ascii_lowercase() & 1 == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_far_from_any_instance() {
        let is_title = |line| is_title(line, |cell| cell.parse::<u8>().is_ok());
        let titles = [
            "easy",
            "Level 7",
            "Puzzle 1 3x3",
            "Round 2, table 4",
            "Saved on May 1, 2024",
            "Daily 2024-05-01",
            "Größe egal",
            "V1;V2;V3",
            "A,B,C",
            "-----",
        ];
        for title in titles {
            assert!(is_title(title), "{title}");
        }
        let rows = [
            "1 2 3",
            "1 x 3",
            "2 1 a hard one",
            "row 1 2",
            "my first one 3 1 2 at last",
            "easy 142305678",
            "Board 010",
            "31O3",
            "#N/A",
            "?",
        ];
        for row in rows {
            assert!(!is_title(row), "{row}");
        }
    }
}
