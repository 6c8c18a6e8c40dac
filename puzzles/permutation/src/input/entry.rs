//! What lists, timers and solvers write around a scramble.

use statewalk_input::quoted;

use crate::{
    algorithm::{ends_word, is_gap, split_digits},
    names::Names,
};

/// A line such as `3. (12.07) T perm: R U R' (3f) @2024-05-01`, without its numbers.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// Empty if it has none.
    pub(super) name: &'a str,
    pub(crate) content: &'a str,
}

impl<'a> Entry<'a> {
    pub(crate) fn of(names: &Names, line: &'a str) -> Result<Self, String> {
        let line = after_times(after_rank(names, line.trim_matches(is_separator)));
        let (name, content) = split_name(names, before_remarks(names, line)?)?;
        Ok(Self { name, content: after_times(content) })
    }
}

fn is_separator(it: char) -> bool {
    is_gap(it) || it == ','
}

/// `line` after its number in a list, which is written `3.`, `3)`, `3:` or `3`.
fn after_rank<'a>(names: &Names, line: &'a str) -> &'a str {
    let (digits, rest) = split_digits(line);
    if digits.is_empty() {
        return line;
    }
    if let Some(rest) = rest.strip_prefix(['.', ')', ':']) {
        let is_time = rest.starts_with(|it: char| it.is_ascii_digit());
        return if is_time { line } else { rest };
    }
    // In `3 (R U)`, the number may be meant to repeat the bracket.
    let may_repeat = rest.trim_start_matches(' ').starts_with(['(', '['])
        && !rest.split(is_separator).find(|it| !it.is_empty()).is_some_and(is_time);
    if rest.starts_with(is_separator) && !may_repeat && !names.has_numbers() { rest } else { line }
}

fn after_times(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_separator);
        let (word, rest) =
            text.split_at(text.find(|it| is_separator(it) || it == '[').unwrap_or(text.len()));
        if !is_time(word) {
            return text;
        }
        // csTimer joins a remark to its time, as in `5.31[lucky]`.
        let remark = rest.strip_prefix('[').and_then(|it| it.split_once(']'));
        text = remark.map_or(rest, |(_, after)| after.trim_start_matches(')'));
    }
}

/// Whether `word` is a time or a date, such as `5.31`, `(1:02.33+)`, `DNF(7.10)` or `2024-05-01`.
fn is_time(word: &str) -> bool {
    let word = word.trim_start_matches(['(', '@']).trim_end_matches([')', 's']);
    if let Some(rest) = word.strip_prefix("DNF").or(word.strip_prefix("DNS")) {
        return rest.is_empty() || rest.starts_with('(') && !split_digits(&rest[1..]).0.is_empty();
    }
    let (digits, rest) = split_digits(word);
    let fraction = rest.strip_prefix(['.', ':', '-', '/']).unwrap_or_default();
    !digits.is_empty()
        && fraction.starts_with(|it: char| it.is_ascii_digit())
        && fraction.chars().all(|it| it.is_ascii_digit() || ".:-/+=TZ".contains(it))
}

/// `text` without the times, the dates and the solver's count of moves at its end.
fn before_remarks<'a>(names: &Names, mut text: &'a str) -> Result<&'a str, String> {
    loop {
        text = text.trim_end_matches(is_separator);
        match text.rsplit_once(is_separator) {
            Some((before, word)) if is_time(word) => text = before,
            _ => break,
        }
    }
    let bracket = text.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let Some((before, inside)) = bracket.filter(|(_, inside)| is_length(inside)) else {
        return Ok(text);
    };
    // On a large cube, `3f` is a move.
    if names.parse(inside).is_err() {
        return Ok(before.trim_end_matches(is_separator));
    }
    match names.parse(before) {
        Ok(steps) if split_digits(inside).0.parse() == Ok(steps.len()) => {
            let remedy = "remove the brackets from a move, or remove the count";
            Err(format!("{} may be a move or the number of moves: {remedy}", quoted(inside)))
        }
        _ => Ok(text),
    }
}

/// Whether `text` counts moves, as `21`, `21f`, `18f*`, `26q`, `20 HTM` and `19 moves` do.
fn is_length(text: &str) -> bool {
    const UNITS: [&str; 11] = ["", "f", "q", "s", "h", "htm", "ftm", "qtm", "stm", "move", "moves"];
    let (digits, unit) = split_digits(text);
    let unit = unit.trim_end_matches('*').trim();
    !digits.is_empty() && UNITS.iter().any(|it| it.eq_ignore_ascii_case(unit))
}

/// The name at the start of `text`, if it has one, and the rest. A name stands before a colon, or in
/// a column of its own.
fn split_name<'a>(names: &Names, text: &'a str) -> Result<(&'a str, &'a str), String> {
    const COLUMN_ENDS: [char; 4] = ['\t', ',', ';', '|'];
    let Some(end) = text.find(|it| it == ':' || it == '[' || COLUMN_ENDS.contains(&it)) else {
        return Ok(("", text));
    };
    let (name, mark, rest) = (text[..end].trim_matches(is_gap), &text[end..=end], &text[end + 1..]);
    let content = rest.trim_matches(is_separator);
    // Where the moves themselves stand in columns, the first is no name but a mistake.
    let outside_brackets = content.split('[').next().unwrap_or_default();
    let is_column = content.contains(' ') && !outside_brackets.contains(COLUMN_ENDS);
    let is_prose_comma = mark == "," && rest.starts_with(' ');
    let is_closed = name.matches('(').count() == name.matches(')').count();
    if !is_closed || mark == "[" || is_prose_comma || mark != ":" && !is_column {
        return Ok(("", text));
    }
    let words = || name.split(ends_word).filter(|it| !it.is_empty());
    let (moves, others): (Vec<_>, Vec<_>) = words().partition(|word| names.parse(word).is_ok());
    let is_like_f_perm = moves.len() == 1 && others.iter().any(|word| word.len() > 2);
    if moves.is_empty() || is_like_f_perm {
        return Ok((name, content));
    }
    // Tables of algorithms have rows named `E` and `F`.
    if words().count() == 1 && (mark == "\t" || !rest.starts_with(' ')) {
        let remedy = "lengthen a name, or put just a space after a move";
        return Err(format!("{} may be a name or a move: {remedy}", quoted(name)));
    }
    Ok(("", text))
}
