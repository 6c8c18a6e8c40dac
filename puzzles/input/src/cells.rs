//! The cells of a line.

/// The cells of a line, between white space, commas, semicolons, bars, square brackets or quotes.
///
/// An empty cell between two others, as in `1,,2`, comes as an empty string.
pub fn cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    let (mut rest, mut is_next_empty) = (&line[run_of(line, true)..], false);
    std::iter::from_fn(move || {
        if std::mem::take(&mut is_next_empty) {
            return Some("");
        }
        let (cell, after) = rest.split_at(run_of(rest, false));
        let gap;
        (gap, rest) = after.split_at(run_of(after, true));
        is_next_empty = gap.len() > 1 && !rest.is_empty() && delimiters(gap) > 1;
        Some(cell).filter(|cell| !cell.is_empty())
    })
}

/// The length of the separators, or of the other characters, with which `text` begins. Files are
/// nearly all ASCII, which needs no decoding.
#[inline]
fn run_of(text: &str, are_separators: bool) -> usize {
    let goes_on = |character| is_separator(character) == are_separators;
    let ascii = text.bytes().take_while(|&byte| byte.is_ascii() && goes_on(byte.into())).count();
    let rest = &text[ascii..];
    match rest.as_bytes().first() {
        Some(0x80..) => text.len() - rest.trim_start_matches(goes_on).len(),
        _ => ascii,
    }
}

/// Whether one of the [`cells`] of `line` is empty.
pub fn has_empty_cell(line: &str) -> bool {
    let has_delimiter = line.bytes().any(|byte| matches!(byte, b',' | b';' | b'|' | b'\t'));
    has_delimiter && cells(line).any(str::is_empty)
}

pub(crate) const EMPTY_CELL: &str = "this line has an empty cell: write each one";

#[inline]
pub(crate) fn is_separator(character: char) -> bool {
    // Joined files keep a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    character.is_whitespace()
        || matches!(character, ',' | ';' | '|' | '[' | ']' | '"' | '\'' | '\u{feff}' | '\u{1a}')
}

/// How many columns of a table a run of separators passes. Tabs count only by themselves.
fn delimiters(gap: &str) -> usize {
    let count = |delimiter| gap.bytes().filter(|&byte| byte == delimiter).count();
    match count(b',').max(count(b';')).max(count(b'|')) {
        0 if !gap.contains(['[', ']', '\n']) => count(b'\t'),
        most => most,
    }
}

/// The empty cells at the ends of a line, which a spreadsheet writes around a table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Margin {
    pub(crate) before: u8,
    pub(crate) has_after: bool,
}

impl Margin {
    pub(crate) fn of(line: &str) -> Self {
        let rest = line.trim_start_matches(is_separator);
        let text = rest.trim_end_matches(is_separator);
        let (before, after) = (&line[..line.len() - rest.len()], &rest[text.len()..]);
        if before.is_empty() && after.is_empty() || line.contains(['[', ']']) {
            return Self::default();
        }
        // Tabs beside a line that has none between its cells only indent it.
        let count = |gap: &str| match gap.trim().is_empty() && !text.contains('\t') {
            true if text.len() > 1 => 0,
            _ => delimiters(gap),
        };
        Self { before: count(before).try_into().unwrap_or(u8::MAX), has_after: count(after) > 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_cell_shows() {
        let read = |line| cells(line).collect::<Vec<_>>().join("/");
        for line in ["a b", " a,\tb,,", "\"a\";\"b\"", "[a], [b]", "| a | b |", "a\t,\tb"] {
            assert_eq!(read(line), "a/b", "{line}");
        }
        for line in ["a,,b", "a; ;b", "a\t\tb", "\"a\",\"\",\"b\""] {
            assert_eq!(read(line), "a//b", "{line}");
        }
    }
}
