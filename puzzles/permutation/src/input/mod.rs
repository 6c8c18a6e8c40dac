//! The input: scrambles, a cube's stickers, twsearch's blocks and KPuzzle patterns.

mod blocks;
mod entry;
mod facelets;
mod patterns;

pub(crate) use entry::Entry;
use statewalk_core::plugin::{InputError, input::Reading};

use crate::{
    algorithm::ends_word,
    definition::{Definition, is_json, tws::filled_lines},
    position::Position,
};

/// A line's number, and its text without a comment.
type Line<'a> = (usize, &'a str);

/// A position or its fault, and the number of lines that it took.
type Found = (Result<Position, InputError>, usize);

pub(crate) fn read(definition: &Definition, text: &str) -> Reading<Position> {
    let mut reading = Reading::default();
    if is_json(text) {
        reading.instances = patterns::read(definition, text);
        return reading;
    }
    let all: Vec<Line> = filled_lines(text).collect();
    let mut rest = &all[..];
    while let Some(&(number, line)) = rest.first() {
        match blocks::read(definition, rest).or_else(|| stickers_or_scramble(definition, rest)) {
            Some((position, length)) => {
                reading.instances.push(position);
                rest = &rest[length..];
            }
            None => {
                reading.title(number, line);
                rest = &rest[1..];
            }
        }
    }
    reading
}

/// The position with which `lines` begin, unless they begin with a title.
fn stickers_or_scramble(definition: &Definition, lines: &[Line]) -> Option<Found> {
    let (number, line) = lines[0];
    let entry = Entry::of(&definition.names, line);
    let Entry { name, content } = *entry.as_ref().unwrap_or(&Entry { name: "", content: line });
    let named = |position| Position { name: name.to_owned(), ..position };
    let is_scramble = |line: &str| definition.names.parse(line).is_ok();
    let is_heading = |line: &str| is_title(definition, line);

    if definition.is_cube() {
        let whole = |lines| facelets::whole_cube(definition, lines, &is_heading);
        let listed = [(number, content)];
        match whole(&listed).map(|(cube, length)| (cube.map(named), length)) {
            Some(cube @ (Ok(_), _)) => return Some(cube),
            // What was taken for a number or a name may be the first of the stickers.
            faulty => {
                if let Some(cube) = whole(lines).or(faulty) {
                    return Some(cube);
                }
            }
        }
    }
    let cause = match entry.and_then(|_| definition.names.parse(content)) {
        Ok(_) if !content.contains(|it| !ends_word(it)) => return None,
        Ok(_) if content.contains(",,") || content.contains(";;") => {
            "a cell between two moves is empty".into()
        }
        Ok(steps) if steps.len() == 1 && !name.is_empty() => {
            "a name and one move may be a title: remove the name, or put # before a title".into()
        }
        Ok(steps) => return Some((Ok(named(Position::after(definition, steps))), 1)),
        Err(cause) => cause,
    };
    if definition.is_cube()
        && let Some(broken) = facelets::broken_cube(definition, lines, &is_scramble)
    {
        return Some(broken);
    }
    (!is_title(definition, content)).then(|| (Err(InputError::new(number, cause)), 1))
}

/// The rule of all puzzles: a title has no cell, or has a real word and few cells.
fn is_title(definition: &Definition, line: &str) -> bool {
    // The numbers of a timer's list must not outvote a short scramble.
    let counts = |word: &&str| word.contains(char::is_alphabetic) || is_cell(definition, word);
    let words: Vec<&str> =
        line.split(ends_word).filter(|it| !it.is_empty()).filter(counts).collect();
    let (cells, others): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|it| is_cell(definition, it));
    let has_real_word =
        others.iter().any(|it| it.chars().filter(|it| it.is_alphabetic()).count() > 1);
    let has_few_cells = cells.len() == 1 || 2 * cells.len() < words.len();
    let hides_instance = cells.iter().any(|it| is_many_cells(definition, it));
    cells.is_empty() || has_real_word && has_few_cells && !hides_instance
}

/// Whether `word` is stickers, or a move in any letter case, or moves without gaps.
fn is_cell(definition: &Definition, word: &str) -> bool {
    let names = &definition.names;
    // "My" and "Full" could be moves, but nobody means them so.
    let is_capitalised =
        word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase);
    names.parse(word).is_ok_and(|steps| !steps.is_empty())
        || names.resembling(word.trim_matches(|it: char| it.is_ascii_punctuation())).is_some()
        || names.moves_in(word).is_some() && !is_capitalised
        || definition.is_cube() && facelets::stickers_in(word).is_some()
}

/// Whether `word` alone is a sequence of moves, or a face of stickers or more.
fn is_many_cells(definition: &Definition, word: &str) -> bool {
    definition.names.parse(word).is_ok_and(|steps| steps.len() > 1)
        || definition.is_cube() && facelets::stickers_in(word) >= Some(9)
}
