//! A text as rows, some of which stand for games.

use super::{
    format::GridFormat,
    row::{Kind, Row},
};
use crate::{
    cells::is_separator,
    entries::{Entry, Style, entries_where},
    game::{Game, Record},
    lines::split_comment,
    title::is_rule,
};

/// The rows of a text, and the games that some of them stand for.
pub(super) struct Sheet<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) games: Vec<Result<Game, String>>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a str, format: &impl GridFormat) -> Self {
        let hash_is_cell = format.is_cell("#");
        let mut entries = entries_where(text, Style { hash_is_cell, has_rows: true }).peekable();
        let mut sheet = Self { rows: Vec::new(), games: Vec::new() };
        while let Some(entry) = entries.next() {
            // A rule parts rows as a comment does, so that a table may have lines.
            if entry.list.is_none() && is_rule(entry.text, &|cell| format.is_cell(cell)) {
                if let Some(next) = entries.peek_mut() {
                    (next.gap, next.is_below_comment) = (next.gap.max(entry.gap), true);
                }
                continue;
            }
            let mut row = Row::new(entry, &|word, is_alone| format.is_packed(word, is_alone));
            let record = |entry: &Entry<'a>| Record::parse(entry.raw);
            let game = if entry.list.is_some() {
                None
            } else if record(&entry).is_some_and(|it| it.key == Record::FIRST) {
                let is_part = |it: &Entry<'a>| record(it).is_some_and(|it| it.key != Record::FIRST);
                let parts = std::iter::from_fn(|| entries.next_if(is_part));
                Some(Game::saved(&Vec::from_iter(parts.filter_map(|it| record(&it)))))
            } else {
                game_id(entry.raw, hash_is_cell)
            };
            if let Some(game) = game {
                row.kind = Kind::Game(sheet.games.len() as u32);
                sheet.games.push(game.map(|game| Game { line: entry.line, ..game }));
            }
            sheet.rows.push(row);
        }
        sheet
    }
}

fn game_id(line: &str, hash_is_cell: bool) -> Option<Result<Game, String>> {
    let (content, comment) = split_comment(line, hash_is_cell);
    // The `#` of a seed or of `Game #1` begins no comment.
    let is_numbered = comment.get(1..).is_some_and(|it| it.starts_with(char::is_numeric));
    let goes_on = is_numbered || !content.ends_with(is_separator);
    Game::in_line(if goes_on { line } else { content }, !hash_is_cell)
}
