//! Which lines of a collection are rows of a board.

use statewalk_core::plugin::InputError;
use statewalk_input::quoted;

use crate::{
    level::MAX_SIDE,
    runs::{RunError, expand},
};

/// A row of a board in the symbols of XSB, after the number of its line.
pub(crate) type Row = (usize, String);

/// What a line is, seen alone.
pub(crate) enum Line {
    /// One row, or with run-length coding several.
    Rows(Vec<Row>),
    /// A row if a level needs it, and else a title: `#####  easy`, or `# 3. #`.
    Doubtful(Row),
    Text,
}

/// The letters of the .sok format, and what they stand for.
const LETTERS: [(char, char); 4] = [('p', '@'), ('P', '+'), ('b', '$'), ('B', '*')];

fn is_square(character: char) -> bool {
    matches!(character, '#' | '@' | '+' | '$' | '*' | '.' | ' ' | '-' | '_' | '\u{a0}')
}

fn symbol(character: char) -> char {
    LETTERS.iter().find(|pair| pair.0 == character).map_or(character, |pair| pair.1)
}

fn is_code(character: char) -> bool {
    character.is_ascii_digit() || matches!(character, '|' | '(' | ')')
}

pub(crate) fn has_piece(row: &str) -> bool {
    row.contains(['@', '+', '$', '*'])
}

fn without_comment(line: &str) -> &str {
    line.split(';').next().unwrap_or_default().trim_end()
}

pub(crate) fn looks_like_row(line: &str) -> bool {
    let row = without_comment(line).trim_start_matches([' ', '\t', '-', '_']);
    row.starts_with('#') && row.ends_with('#')
}

/// Whether a line that is no row would be the player's, but for one other character: a level in
/// quotes, or with other walls, which must not vanish as text.
pub(crate) fn looks_like_players_row(line: &str) -> bool {
    let row = without_comment(line);
    let mut strays = row.chars().filter(|&c| !is_square(c));
    row.matches(['@', '+']).count() == 1
        && strays.next().is_some_and(|first| {
            strays.all(|other| other == first)
                && row.matches(['#', first]).count() >= 2
                && row.ends_with(['#', first])
        })
}

/// Whether `line` is words in a frame of `#`, whose top is all that `rows` holds.
pub(crate) fn is_banner(rows: &[Row], line: &str) -> bool {
    let letters = line.chars().filter(|&c| symbol(c).is_alphabetic()).count();
    rows.len() == 1 && (letters >= 3 || is_numbered(line)) && !line.contains(['@', '+', '$'])
}

/// Whether it has a number between spaces, as `# 12 #`. No coder counts spaces after a space.
fn is_numbered(line: &str) -> bool {
    line.split(' ').skip(1).any(|word| word.parse::<u32>().is_ok()) && !has_piece(line)
}

pub(crate) fn classify(number: usize, line: &str) -> Result<Line, InputError> {
    let line = without_comment(line);
    let ends_at_wall = line.ends_with(['#', '|', ')']);
    let line: String = line.chars().map(|c| if ends_at_wall { symbol(c) } else { c }).collect();
    // With a fault in it, a whole level on one line must not pass for a title.
    let is_level = line.contains("#|") && line.contains(['@', '+']);
    let is_coded = line.contains(is_code);
    let stray = line.matches(|c| !is_square(c) && !is_code(c) && c != '\t').next();
    match stray {
        Some(stray) if is_level => return Err(stray_character(number, stray)),
        None if is_level || !is_coded || ends_at_wall && !is_numbered(&line) => {}
        _ if ends_at_wall && looks_like_row(&line) => return Ok(Line::Text),
        _ => return Ok(before_note(number, &line)),
    }
    if !line.contains('#') {
        return Ok(Line::Text);
    }
    if line.contains('\t') {
        return Err(InputError::new(number, "a tab has no fixed width: write spaces or `-`"));
    }
    match expand(line.chars(), 2 * MAX_SIDE * (MAX_SIDE + 1)) {
        Ok(row) if is_coded && line.contains(' ') && !has_piece(&row) && !row.contains('|') => {
            Ok(Line::Doubtful((number, row)))
        }
        Ok(rows) => {
            Ok(Line::Rows(rows.split_terminator('|').map(|it| (number, it.into())).collect()))
        }
        Err(RunError::Malformed) if is_level => {
            Err(InputError::new(number, "a count has nothing to repeat, or a bracket no partner"))
        }
        Err(RunError::Malformed) => Ok(Line::Text),
        Err(RunError::TooLong) => Err(too_large(number)),
    }
}

/// The row in a line that goes on with a note, after a wall and white space.
fn before_note(number: usize, line: &str) -> Line {
    let squares = line.split(|c| !is_square(symbol(c))).next().unwrap_or_default();
    let mut walls = squares.rmatch_indices('#').map(|(at, _)| at + 1);
    let end = walls.find(|&end| line[end..].starts_with(char::is_whitespace));
    let row: String = line[..end.unwrap_or(0)].chars().map(symbol).collect();
    match row.matches('#').count() {
        0 | 1 => Line::Text,
        _ if has_piece(&row) => Line::Rows(vec![(number, row)]),
        _ => Line::Doubtful((number, row)),
    }
}

/// A line that is a row for certain, as in an .slc file.
pub(crate) fn row(number: usize, line: &str) -> Result<Row, InputError> {
    let row: String = line.trim_end().chars().map(symbol).collect();
    if row.chars().all(is_square) { Ok((number, row)) } else { Err(stray_character(number, &row)) }
}

pub(crate) fn too_large(line: usize) -> InputError {
    InputError::new(line, format!("a level has at most {MAX_SIDE} rows and {MAX_SIDE} columns"))
}

pub(crate) fn stray_character(number: usize, line: &str) -> InputError {
    let stray: String = line.chars().filter(|&c| !is_square(symbol(c))).take(1).collect();
    let known = "`#`, space, `@`, `+`, `$`, `*` or `.`";
    InputError::new(number, format!("{} is not a square: write {known}", quoted(&stray)))
}
