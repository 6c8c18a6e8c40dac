//! Collections of levels in the XSB format.

use statewalk_core::plugin::InputError;
use statewalk_input::{Reading, raw_lines};

use crate::{
    Level,
    board::level,
    level::MAX_SIDE,
    names::{Names, key_of},
    rows::{
        Line, Row, classify, has_piece, is_banner, looks_like_players_row, looks_like_row,
        stray_character,
    },
};

pub(crate) fn read(text: &str) -> Result<Reading<Level>, InputError> {
    let mut reader = Reader::default();
    let lines = raw_lines(text).chain([(0, "")]);
    let mut lines = lines.map(|(number, line)| (number, line.trim_matches(is_mark))).peekable();
    while let Some((number, line)) = lines.next() {
        let has_row_below = lines.peek().is_some_and(|&(_, next)| looks_like_row(next));
        if !reader.take_row(number, line, has_row_below) {
            reader.end_level();
            if let Some(length) = comment_length(line, lines.clone().map(|(_, line)| line)) {
                lines.nth(length);
            }
            reader.take_text(number, line);
        }
    }
    match reader.reading.remarks().first() {
        Some(&(first_title, _)) if reader.reading.instances.is_empty() => Err(InputError::new(
            first_title,
            "there is no level here: rows are made of `#`, space, `@`, `+`, `$`, `*` and `.`",
        )),
        _ => Ok(reader.reading),
    }
}

#[derive(Default)]
struct Reader<'a> {
    reading: Reading<Level>,
    names: Names<'a>,
    /// The doubtful rows right above the level in hand, each with its line.
    above: Vec<(Row, &'a str)>,
    rows: Vec<Row>,
    /// The last line with a row, for a rule between comments.
    last: &'a str,
    /// The first fault of the level in hand. Its other rows still belong to it.
    fault: Option<InputError>,
}

impl<'a> Reader<'a> {
    /// More doubtful lines than this above a level are titles.
    const MAX_ABOVE: usize = 8;

    /// Tells whether `line` is part of a level.
    fn take_row(&mut self, number: usize, line: &'a str, has_row_below: bool) -> bool {
        let is_within = !self.rows.is_empty() && has_row_below && looks_like_row(line);
        match classify(number, line) {
            Ok(Line::Rows(rows)) => self.rows.extend(rows),
            Ok(Line::Doubtful(row)) if self.rows.is_empty() || self.is_rule() => {
                self.above.extend(self.rows.pop().map(|rule| (rule, self.last)));
                self.above.push((row, line));
                self.release_above(Self::MAX_ABOVE);
            }
            Ok(Line::Doubtful(_)) if self.is_whole() => {
                return false;
            }
            Ok(Line::Doubtful(row)) => self.rows.push(row),
            Ok(Line::Text)
                if is_within && !is_banner(&self.rows, line) || looks_like_players_row(line) =>
            {
                self.fault.get_or_insert_with(|| stray_character(number, line));
            }
            Ok(Line::Text) => return false,
            Err(fault) => _ = self.fault.get_or_insert(fault),
        }
        // One row too many is enough to refuse the level.
        self.rows.truncate(MAX_SIDE + 1);
        self.last = line;
        true
    }

    /// Whether the rows so far may be only a line between comments.
    fn is_rule(&self) -> bool {
        matches!(&self.rows[..], [(_, only)] if !has_piece(only))
    }

    fn is_whole(&self) -> bool {
        self.rows.len() <= MAX_SIDE && self.fitting().is_some()
    }

    /// The level with the fewest of the rows above that make it valid, and their number.
    fn fitting(&self) -> Option<(Level, usize)> {
        (0..=self.above.len()).find_map(|taken| {
            let above = self.above[self.above.len() - taken..].iter().map(|(row, _)| row);
            Some((level(&above.chain(&self.rows).cloned().collect::<Vec<_>>()).ok()?, taken))
        })
    }

    fn end_level(&mut self) {
        let is_rule = self.is_rule();
        let found = match self.fault.take() {
            Some(fault) => Some(Err(fault)),
            None if is_rule || self.rows.is_empty() => None,
            None => Some(self.fitting().map_or_else(
                || level(&self.rows),
                |(level, taken)| {
                    self.above.truncate(self.above.len() - taken);
                    Ok(level)
                },
            )),
        };
        self.release_above(0);
        match found {
            Some(found) => {
                let title = self.names.before_board();
                self.reading.instances.push(found.map(|level| Level { title, ..level }));
            }
            None if is_rule => self.reading.title(self.rows[0].0, self.last),
            None => {}
        }
        self.rows.clear();
    }

    /// Takes all but the last `kept` of the doubtful rows for titles.
    fn release_above(&mut self, kept: usize) {
        while self.above.len() > kept {
            let ((number, _), line) = self.above.remove(0);
            self.take_text(number, line);
        }
    }

    fn take_text(&mut self, number: usize, line: &'a str) {
        if !line.trim().is_empty() && !line.trim_start().starts_with(';') {
            self.reading.title(number, line);
        }
        self.names.note(line, self.reading.instances.last_mut().and_then(|it| it.as_mut().ok()));
    }
}

/// The number of lines between `line` and its `Comment-End:`, if it begins such a block.
fn comment_length<'a>(line: &str, below: impl Iterator<Item = &'a str>) -> Option<usize> {
    let begins = |line: &str| line.trim().eq_ignore_ascii_case("comment:");
    let ends = |line| matches!(key_of(line).as_deref(), Some("comment-end" | "comment_end"));
    // Without an end of its own, it must not swallow the levels below.
    begins(line).then(|| below.take_while(|line| !begins(line)).position(ends))?
}

/// Joined files keep a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
fn is_mark(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{1a}')
}
