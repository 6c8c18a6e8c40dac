//! Lists, tuples and arrays, as JSON, Python and NumPy print them.

use std::ops::Range;

use crate::{cells::is_separator, lines::split_comment};

/// A list that holds no other.
pub(crate) struct Innermost {
    pub(crate) line: usize,
    /// Where its cells are in the text.
    pub(crate) span: Range<usize>,
    /// Where the list around it begins, if there is one.
    pub(crate) parent: Option<usize>,
}

/// What begins on a line.
pub(crate) enum Nesting {
    /// No list, or a flat one that is not closed.
    Plain,
    /// Lists that end on this line.
    Lists(Vec<Innermost>, usize),
    /// A list of lists that goes wrong on this line.
    Broken(usize),
}

/// `line` from its first bracket on, if only a name such as `board = np.array(` stands before that.
pub(crate) fn list_start(line: &str) -> Option<&str> {
    if !line.contains('[') && !line.contains('(') {
        return None;
    }
    let is_name = |name: &str| name.trim().chars().all(|it| it.is_alphanumeric() || it == '_');
    let value = line.split_once('=').filter(|(name, _)| is_name(name)).map_or(line, |it| it.1);
    let value = value.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    let call = ["array(", "np.array(", "numpy.array("].iter().find_map(|it| value.strip_prefix(it));
    Some(call.unwrap_or(value)).filter(|list| list.starts_with(['[', '(']))
}

/// The lists that begin at the first of `lines`, which are parts of `text`.
pub(crate) fn nesting<'a>(
    text: &'a str,
    lines: impl Iterator<Item = (usize, &'a str)>,
    hash_is_cell: bool,
) -> Nesting {
    let mut parser = Parser::default();
    let mut last = 0;
    for (number, line) in lines {
        let content = split_comment(line, hash_is_cell).0;
        let offset = content.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        last = number;
        let is_sound = parser.take(number, offset, content);
        if !is_sound {
            break;
        }
        if parser.open.is_empty() {
            return Nesting::Lists(parser.lists, number);
        }
    }
    if parser.is_nested { Nesting::Broken(last) } else { Nesting::Plain }
}

#[derive(Default)]
struct Parser {
    /// The line and the place of each bracket that is open.
    open: Vec<(usize, usize)>,
    /// Whether the innermost open list has cells, or has lists. It cannot have both.
    has_cells: bool,
    has_lists: bool,
    is_nested: bool,
    lists: Vec<Innermost>,
}

impl Parser {
    /// Takes a line that lies at `offset` in the text, and tells whether it fits.
    fn take(&mut self, line: usize, offset: usize, content: &str) -> bool {
        for (place, character) in content.char_indices() {
            match character {
                '[' | '(' if self.has_cells => return false,
                '[' | '(' => {
                    self.is_nested |= !self.open.is_empty();
                    self.open.push((line, offset + place));
                    self.has_lists = false;
                }
                ']' | ')' => self.close(offset + place),
                _ if is_separator(character) => {}
                _ if self.open.is_empty() => return content[place..].starts_with("dtype="),
                _ if self.has_lists => return false,
                _ => self.has_cells = true,
            }
        }
        true
    }

    fn close(&mut self, end: usize) {
        // The bracket of `array(` was never opened.
        let Some((line, start)) = self.open.pop() else { return };
        if !self.has_lists {
            let parent = self.open.last().map(|&(_, start)| start);
            self.lists.push(Innermost { line, span: start + 1..end, parent });
        }
        (self.has_cells, self.has_lists) = (false, true);
    }
}
