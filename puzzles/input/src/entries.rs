//! From a text to its entries: the lines that say something, and the rows of its lists.

use std::{collections::HashMap, num::NonZeroU32};

use statewalk_core::plugin::InputError;

use crate::{
    cells::{Margin, cells, is_separator},
    lines::{lines, raw_lines, split_comment},
    lists::{Innermost, Nesting, list_start, nesting},
};

/// A line that is neither blank nor only a comment, or an innermost list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The number of its line, from 1.
    pub line: usize,
    /// Its cells, without a comment and without separators at either end.
    pub text: &'a str,
    /// The whole line as it stands, with any comment.
    pub raw: &'a str,
    /// The list of lists that it is a row of.
    pub list: Option<List>,
    /// The number of blank lines above it.
    pub(crate) gap: u16,
    pub(crate) is_below_comment: bool,
    pub(crate) margin: Margin,
    /// Whether it stands for a list of lists that cannot be taken apart.
    pub(crate) is_broken: bool,
}

/// A list of lists. It equals no other in its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List {
    /// Where it begins in the text, from 1.
    start: NonZeroU32,
    /// The number of lists in it.
    pub rows: u32,
}

impl Entry<'_> {
    /// An error on its line.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError::new(self.line, message)
    }

    /// Refuses it if it stands for a list whose brackets do not match.
    pub fn check(&self) -> Result<(), InputError> {
        let cause = "this list is not closed, or has cells beside its inner lists";
        if self.is_broken { Err(self.error(cause)) } else { Ok(()) }
    }
}

/// The lines of `text` that say something. A list of lists gives an entry for each innermost one,
/// wherever its line breaks are.
pub fn entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    entries_where(text, Style::default())
}

/// What a puzzle's cells change about its lines.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub(crate) hash_is_cell: bool,
    /// Whether lines of one length within a flat list are rows, as in `[1 2` above `3 4]`.
    pub(crate) has_rows: bool,
}

pub(crate) fn entries_where(text: &str, style: Style) -> impl Iterator<Item = Entry<'_>> {
    let Style { hash_is_cell, has_rows } = style;
    let mut lines = raw_lines(text);
    let mut waiting = Vec::new().into_iter();
    std::iter::from_fn(move || {
        if let Some(row) = waiting.next() {
            return Some(row);
        }
        let (mut gap, mut is_below_comment) = (0_u16, false);
        loop {
            let (line, raw) = lines.next()?;
            let (list, is_broken) = (None, false);
            // Nearly all lines of a large file have no comment, list or margin.
            if is_bare(raw) {
                let (text, margin) = (raw, Margin::default());
                return Some(Entry {
                    line,
                    text,
                    raw,
                    list,
                    gap,
                    is_below_comment,
                    margin,
                    is_broken,
                });
            }
            let (content, comment) = split_comment(raw, hash_is_cell);
            let (cells, margin) = (content.trim_matches(is_separator), Margin::of(content));
            let entry =
                Entry { line, text: cells, raw, list, gap, is_below_comment, margin, is_broken };
            let below =
                list_start(content).map(|start| [(line, start)].into_iter().chain(lines.clone()));
            match below.map_or(Nesting::Plain, |below| nesting(text, below, hash_is_cell)) {
                Nesting::Lists(lists, _)
                    if has_rows && shows_rows(text, &lists) && !cells.is_empty() =>
                {
                    return Some(entry);
                }
                Nesting::Lists(lists, _) if has_rows && shows_rows(text, &lists) => {}
                Nesting::Lists(lists, last) => {
                    lines.by_ref().take(last - line).for_each(drop);
                    waiting = rows_of(text, &lists, entry).into_iter();
                    return waiting.next();
                }
                Nesting::Broken(last) => {
                    lines.by_ref().take(last - line).for_each(drop);
                    return Some(Entry { is_broken: true, ..entry });
                }
                Nesting::Plain if !cells.is_empty() => return Some(entry),
                Nesting::Plain if comment.is_empty() => gap = gap.saturating_add(1),
                Nesting::Plain => is_below_comment = true,
            }
        }
    })
}

/// Whether `line` is letters and digits, with only spaces between them.
fn is_bare(line: &str) -> bool {
    !(line.is_empty() || line.starts_with(' ') || line.ends_with(' '))
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ')
}

/// Whether `lists` are one flat list, on several lines that have equally many cells.
fn shows_rows(text: &str, lists: &[Innermost]) -> bool {
    let [Innermost { span, parent: None, .. }] = lists else { return false };
    let widths = lines(&text[span.clone()]).map(|(_, line)| cells(line).count());
    let mut widths = widths.filter(|&width| width > 0).peekable();
    widths
        .next()
        .is_some_and(|first| first > 1 && widths.peek().is_some() && widths.all(|it| it == first))
}

/// The entries of `lists`, which begin at the entry `first`.
fn rows_of<'a>(text: &'a str, lists: &[Innermost], first: Entry<'a>) -> Vec<Entry<'a>> {
    // Flat lists side by side are the rows of one list that lacks its brackets.
    let implied = (lists.len() > 1).then(|| lists[0].span.start - 1);
    let mut rows = HashMap::new();
    lists.iter().for_each(|list| *rows.entry(list.parent.or(implied)).or_default() += 1);
    let list_at = |start: usize| {
        Some(List { start: NonZeroU32::new(start as u32 + 1)?, rows: rows[&Some(start)] })
    };
    let row = |(place, list): (usize, &Innermost)| Entry {
        line: list.line,
        text: text[list.span.clone()].trim_matches(is_separator),
        list: list.parent.or(implied).and_then(list_at),
        gap: if place == 0 { first.gap } else { 0 },
        is_below_comment: place == 0 && first.is_below_comment,
        margin: Margin::default(),
        ..first
    };
    lists.iter().enumerate().map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows, with `/` between those of one list.
    fn read(text: &str) -> String {
        let all: Vec<Entry> = entries(text).collect();
        let row = |it: &Entry| format!("{}:{}", it.line, if it.is_broken { "!" } else { it.text });
        let lists = all.chunk_by(|one, next| one.list.is_some() && one.list == next.list);
        Vec::from_iter(lists.map(|list| Vec::from_iter(list.iter().map(row)).join("/"))).join(" ")
    }

    #[test]
    fn nested_lists_give_their_rows_and_line_numbers() {
        assert_eq!(read("Mine\n[\n [\n 1,\n 2\n ],\n [3], []\n]\n4"), "1:Mine 3:1,\n 2/7:3/7: 9:4");
        assert_eq!(read("[[[1],[2]], # one\r[[3]]]"), "1:1/1:2 2:3");
        assert_eq!(read("a = np.array([[1 2]\n [3 4]], dtype=int8)"), "1:1 2/2:3 4");
        assert_eq!(read("(1, 2)\narray([3, 4])\n[5], [6]"), "1:1, 2 2:3, 4 3:5/3:6");
        assert_eq!(read("[1 2\n3]\n(easy) one"), "1:1 2\n3 3:(easy) one");
        assert_eq!(read("[[1], 2]\n3\n[[4],\n[5]"), "1:! 2:3 3:!");
    }
}
