//! The input: scrambles, a cube's stickers, twsearch's blocks and KPuzzle patterns.

mod blocks;
mod entry;
mod facelets;
mod patterns;
mod rows;

pub(crate) use entry::Entry;
use statewalk_core::plugin::InputError;
use statewalk_input::{Reading, counted};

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
    if is_json(text) {
        return Reading::<Position>::default().with_instances(patterns::read(definition, text));
    }
    let Some(scrambles) = listed_scrambles(text) else { return read_lines(definition, text) };
    let mut reading = read_lines(definition, &scrambles.join("\n"));
    for error in reading.instances.iter_mut().filter_map(|it| it.as_mut().err()) {
        *error = InputError::new(1, format!("item {} of this list: {}", error.line, error.message));
    }
    reading
}

/// The items of a JSON list of scrambles, each of which is a list of moves or a string.
fn listed_scrambles(text: &str) -> Option<Vec<String>> {
    if let Ok(lists) = serde_json::from_str::<Vec<Vec<String>>>(text) {
        return Some(lists.iter().map(|moves| moves.join(" ")).collect());
    }
    let has_scrambles = |items: &Vec<String>| items.iter().any(|item| item.trim().contains(' '));
    serde_json::from_str(text).ok().filter(has_scrambles)
}

fn read_lines(definition: &Definition, text: &str) -> Reading<Position> {
    let mut reading = Reading::default();
    let all: Vec<Line> = filled_lines(text).collect();
    let (mut rest, mut count) = (&all[..], None);
    while let Some(&(number, line)) = rest.first() {
        // A number alone counts the positions below it, or numbers the next.
        let is_first = reading.instances.is_empty();
        if let Ok(stated) = line.trim().parse::<usize>()
            && rest.len() > 1
            && !line.trim().starts_with('0')
            && (stated == reading.instances.len() + 1
                || is_first && count.is_none() && stated < rest.len())
        {
            count = count.or(Some((number, stated)).filter(|_| is_first && stated != 1));
            rest = &rest[1..];
            continue;
        }
        if let Some((positions, length)) = rows::read(definition, rest) {
            reading.instances.extend(positions);
            rest = &rest[length..];
            continue;
        }
        let found = plain_scramble(definition, line).or_else(|| blocks::read(definition, rest));
        match found.or_else(|| stickers_or_scramble(definition, rest)) {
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
    if let Some((line, stated)) = count.filter(|&(_, stated)| stated != reading.instances.len()) {
        let found = counted(reading.instances.len(), "position");
        let cause = format!("the count is {stated}, but the file has {found}");
        return reading.with_instances(vec![Err(InputError::new(line, cause))]);
    }
    reading
}

/// The position after a line of moves alone, with a prime or a half turn, which stickers never have.
fn plain_scramble(definition: &Definition, line: &str) -> Option<Found> {
    let is_move =
        |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'2' | b'\'']);
    let words = line.split(' ');
    (words.clone().all(is_move) && { words }.any(|word| word.len() == 2)).then_some(())?;
    Some((Ok(Position::after(definition, definition.names.parse(line).ok()?)), 1))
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

/// The rule of all puzzles. Here no title has two moves in a row or a word that is a whole scramble,
/// and a lone word with a capital is no run of moves.
fn is_title(definition: &Definition, line: &str) -> bool {
    let words = Vec::from_iter(line.split(ends_word).filter(|word| !word.is_empty()));
    let is_move = |word: &&str| definition.names.parse(word).is_ok_and(|steps| !steps.is_empty());
    let is_name = matches!(words[..], [word] if word.len() > 1 && is_capitalised(word) && !is_cell(definition, word));
    (is_name || statewalk_input::is_title(line, |word| is_cell(definition, word)))
        && !words.iter().any(|word| is_many_cells(definition, word))
        && !words.windows(2).any(|pair| pair.iter().all(is_move))
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
}

/// Whether `word` is stickers, or a move in any letter case, or moves without gaps.
fn is_cell(definition: &Definition, word: &str) -> bool {
    let names = &definition.names;
    // Beginners write `Ri` for `R'`.
    let is_inverse =
        word.strip_suffix('i').is_some_and(|it| it.len() == 1 && "URFDLB".contains(it));
    // "My" and "Full" could be moves, but nobody means them so.
    names.parse(word).is_ok_and(|steps| !steps.is_empty())
        || names.resembling(word.trim_matches(|it: char| it.is_ascii_punctuation())).is_some()
        || names.moves_in(word).is_some() && !is_capitalised(word)
        || is_inverse
        || definition.is_cube() && facelets::stickers_in(word).is_some()
}

/// Whether `word` alone is a sequence of moves, or a face of stickers or more.
fn is_many_cells(definition: &Definition, word: &str) -> bool {
    definition.names.parse(word).is_ok_and(|steps| steps.len() > 1)
        || definition.is_cube() && facelets::stickers_in(word) >= Some(9)
}
