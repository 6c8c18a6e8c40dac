//! Lines and comments.

use crate::cells::is_separator;

/// Every line as it stands, after its number. Lines end with LF, CRLF or CR.
pub fn raw_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// The lines after their numbers, without comments from `#` or `//` on and without separators at
/// either end. A line of separators alone is empty; one that is only a comment is left out.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    raw_lines(text).filter_map(|(number, line)| {
        let (content, comment) = split_comment(line, false);
        let content = content.trim_matches(is_separator);
        (comment.is_empty() || !content.is_empty()).then_some((number, content))
    })
}

/// A line's content and its comment. Where `#` is a cell, it begins a comment only before a word.
pub(crate) fn split_comment(line: &str, hash_is_cell: bool) -> (&str, &str) {
    // Markdown's fence around pasted text.
    if line.starts_with("```") {
        return ("", line);
    }
    if !line.contains('#') && !line.contains('/') {
        return (line, "");
    }
    let last_hash = line.rfind('#');
    let mut link_end = 0;
    for (place, mark) in line.match_indices(['#', '/']) {
        let rest = &line[place..];
        let is_start = match mark {
            _ if place < link_end => false,
            "/" if rest.starts_with("//") && line[..place].ends_with(':') => {
                link_end = place + rest.find(char::is_whitespace).unwrap_or(rest.len());
                false
            }
            "/" => rest.starts_with("//"),
            _ if hash_is_cell => Some(place) == last_hash && has_different_letters(rest),
            _ => !is_failed_formula(rest),
        };
        if is_start {
            return line.split_at(place);
        }
    }
    (line, "")
}

/// A row of `#` and one other symbol has no two different letters.
fn has_different_letters(text: &str) -> bool {
    let mut letters = text.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase);
    letters.next().is_some_and(|first| letters.any(|letter| letter != first))
}

/// Whether `text` begins as a spreadsheet's cell with an error does. Taken for a comment, that
/// would make a row vanish.
pub(crate) fn is_failed_formula(text: &str) -> bool {
    let errors = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
    errors.iter().any(|error| text.starts_with(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_under_every_line_end() {
        let read: Vec<_> = lines("a b # note\r\n# only\r;;\n\"c\",d,\n#N/A // e").collect();
        assert_eq!(read, [(1, "a b"), (3, ""), (4, "c\",d"), (5, "#N/A")]);
    }
}
