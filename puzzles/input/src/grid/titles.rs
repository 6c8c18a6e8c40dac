//! The rule for titles, applied to a file of boards.

use super::{
    format::GridFormat,
    header::is_size,
    row::{Kind, Row, side},
};
use crate::{
    cells::cells,
    title::{Alphabet, characters, has_vowel, is_name, is_title, names_columns},
};

/// Marks the titles among `rows`, and the lines that may be a title or a row.
pub(super) fn mark(rows: &mut [Row], format: &impl GridFormat) {
    let is_line = |row: &Row| row.kind == Kind::Cells && row.list().is_none();
    let may_be_title = |row: &Row| {
        let is_short_or_spaced = row.word_count() > 1 || row.text().len() < 100;
        is_line(row) && is_short_or_spaced && !row.entry.is_broken
    };
    let is_free = characters("abcdefghijklmnopqrstuvwxyz").all(|letter| format.is_cell(letter));
    let mut alphabet = None;
    for place in 0..rows.len() {
        let row = rows[place];
        if !may_be_title(&row) || row.text().starts_with(char::is_numeric) && is_plain(&row) {
            continue;
        }
        // Where any letter may be a colour, only those that the rows use count as cells.
        let used = is_free.then(|| *alphabet.get_or_insert_with(|| letters_of(rows, format)));
        let is_cell = |cell: &str| {
            let is_letter = cell.len() == 1 && cell.starts_with(char::is_alphabetic);
            format.is_cell(cell) && (!is_letter || used.is_none_or(|used| used.has(cell)))
        };
        let is_lone_name = used == Some(Alphabet::LETTERS) && is_name(row.text());
        if is_title(row.text(), is_cell) || is_lone_name {
            let above = place.checked_sub(1).map(|it| &rows[it]).filter(|it| row.touches(it));
            let below = rows.get(place + 1).filter(|it| it.touches(&row));
            let is_doubtful =
                above.into_iter().chain(below).any(|it| is_like(&row, it, format, &is_cell))
                    || is_spelt_as_row(&row, format) && side(row.width()) >= Some(3);
            rows[place].kind = if is_doubtful { Kind::Doubtful } else { Kind::Title };
        } else if is_free && names_columns(cells(row.text())) {
            let has_no_letters = |it: &Row| !it.text().contains(char::is_alphabetic);
            if rows.get(place + 1).is_some_and(|it| it.touches(&row) && has_no_letters(it)) {
                rows[place].kind = Kind::Title;
            }
        }
    }
    // A file of nothing but such lines has other symbols than the puzzle knows, as its errors say.
    let is_text = |row: &Row| matches!(row.kind, Kind::Title | Kind::Doubtful);
    let is_pair = |pair: &[Row]| pair[1].gap() == 0 && pair[1].has_shape_of(&pair[0]);
    if rows.iter().all(|row| is_text(row) || row.numbers().is_some() && row.width() < 3)
        && let Some(first) = rows.windows(2).position(|it| it.iter().all(is_text) && is_pair(it))
    {
        let model = rows[first];
        let alike = rows[first..].iter_mut().filter(|row| row.has_shape_of(&model));
        alike.for_each(|row| row.kind = Kind::Cells);
    }
}

fn is_plain(row: &Row) -> bool {
    !row.text().bytes().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

/// Whether the words of `title` may be a row beside `row`, or hold one.
fn is_like(
    title: &Row,
    row: &Row,
    format: &impl GridFormat,
    is_cell: &dyn Fn(&str) -> bool,
) -> bool {
    if is_title(row.text(), is_cell) || is_size(row) {
        return false;
    }
    if !row.is_packed {
        // A row of words with a new one in it.
        let has_words =
            row.cells().all(|cell| cell.len() > 1 && cell.starts_with(char::is_alphabetic));
        return has_words && title.word_count() == row.width();
    }
    let has_letters = !is_plain(row);
    let is_row = |word: &str| {
        let is_of_cells = characters(word).all(is_cell);
        let length = characters(word).count();
        match title.word_count() {
            1 if has_letters => {
                length.abs_diff(row.width()) < 2
                    && (length == row.width() || is_spelt_as_row(title, format))
            }
            1 => length == row.width() && is_spelt_as_row(title, format),
            _ => length == row.width() && is_of_cells && !is_name(word),
        }
    };
    cells(title.text()).any(is_row)
}

/// Whether all its cells are ones that a board could have, in one letter case.
fn is_spelt_as_row(row: &Row, format: &impl GridFormat) -> bool {
    let text = row.text();
    let is_mixed = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    !(is_mixed && row.is_packed) && row.cells().all(|cell| format.is_cell(cell))
}

/// The characters of the lines that are rows beyond doubt, or all letters if there is no such line.
fn letters_of(rows: &[Row], format: &impl GridFormat) -> Alphabet {
    let is_wordlike = |row: &Row| {
        let is_word = |word: &str| word.len() <= 24 && word.chars().all(char::is_alphabetic);
        row.is_packed && cells(row.text()).all(is_word) && has_vowel(row.text())
    };
    let mut alphabet = None;
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| row.kind == Kind::Cells) {
        let above = place.checked_sub(1).map(|it| &rows[it]).filter(|it| it.has_shape_of(row));
        let is_sure = match above {
            Some(above) if is_wordlike(row) => !is_plain(above) && above.text() != row.text(),
            Some(_) => true,
            None => !is_wordlike(row) && row.numbers().is_none_or(|_| row.width() > 3),
        };
        if is_sure && !is_size(row) && is_spelt_as_row(row, format) {
            let alphabet = alphabet.get_or_insert_with(Alphabet::default);
            // The letters of a colour's name are no colours.
            row.cells().filter(|cell| cell.len() == 1).for_each(|cell| alphabet.add(cell));
        }
    }
    alphabet.unwrap_or(Alphabet::LETTERS)
}
