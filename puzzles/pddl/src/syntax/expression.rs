//! Text as nested lists of words.

use statewalk_core::plugin::{InputError, quoted};

/// How deep brackets may nest. Later steps recurse as deep.
pub(crate) const MAX_DEPTH: usize = 100;

#[derive(Debug)]
pub(crate) struct Expression<'a> {
    pub(crate) line: usize,
    /// The word, or all of a list with its brackets.
    pub(crate) text: &'a str,
    pub(crate) items: Option<Box<[Expression<'a>]>>,
}

impl<'a> Expression<'a> {
    pub(crate) fn error(&self, message: impl Into<String>) -> InputError {
        InputError::new(self.line, message)
    }

    pub(crate) fn expected(&self, what: &str) -> InputError {
        let first_line = self.text.lines().next().unwrap_or_default();
        self.error(format!("expected {what}, found {}", quoted(first_line)))
    }

    pub(crate) fn as_word(&self) -> Option<&'a str> {
        self.items.is_none().then_some(self.text)
    }

    pub(crate) fn word(&self, what: &str) -> Result<&'a str, InputError> {
        self.as_word().ok_or_else(|| self.expected(what))
    }

    pub(crate) fn list(&self, what: &str) -> Result<&[Self], InputError> {
        self.items.as_deref().ok_or_else(|| self.expected(what))
    }

    /// The word with which a list begins, and its other items.
    pub(crate) fn as_form(&self) -> Option<(&'a str, &[Self])> {
        let (head, rest) = self.items.as_deref()?.split_first()?;
        Some((head.as_word()?, rest))
    }

    pub(crate) fn form(&self, what: &str) -> Result<(&'a str, &[Self]), InputError> {
        self.as_form().ok_or_else(|| self.expected(what))
    }

    /// The items of a form after its first word, if there are `N`. `shape` shows how it should look.
    pub(crate) fn operands<const N: usize>(&self, shape: &str) -> Result<&[Self; N], InputError> {
        self.form(shape)?.1.try_into().map_err(|_| self.expected(shape))
    }
}

/// A list whose closing bracket is still to come.
struct Open {
    line: usize,
    start: usize,
    first_item: usize,
}

/// The expressions of `text` that are in no other.
pub(crate) fn parse(text: &str) -> Result<Vec<Expression<'_>>, InputError> {
    let (bytes, mut place, mut line) = (text.as_bytes(), 0, 1);
    let (mut items, mut open) = (Vec::<Expression>::new(), Vec::<Open>::new());
    let end_of = |start: usize, is_end: fn(u8) -> bool| {
        start + bytes[start..].iter().take_while(|&&byte| !is_end(byte)).count()
    };
    while let Some(&byte) = bytes.get(place) {
        let start = place;
        place += 1;
        match byte {
            b'\n' => line += 1,
            b'\r' => line += usize::from(bytes.get(place) != Some(&b'\n')),
            b';' => place = end_of(place, |byte| byte == b'\n' || byte == b'\r'),
            b'(' if open.len() == MAX_DEPTH => {
                let cause = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
                return Err(InputError::new(line, cause));
            }
            b'(' => open.push(Open { line, start, first_item: items.len() }),
            b')' => {
                let surplus = || InputError::new(line, "this `)` closes no bracket");
                let Open { line, start, first_item } = open.pop().ok_or_else(surplus)?;
                let list = Some(items.drain(first_item..).collect());
                items.push(Expression { line, text: &text[start..place], items: list });
            }
            _ if is_separator(byte) => {}
            _ => {
                place = end_of(place, |byte| is_separator(byte) || b"();?".contains(&byte));
                let word = Expression { line, text: &text[start..place], items: None };
                if byte == b':' {
                    check_depth(&word, &open, items.len())?;
                }
                items.push(word);
            }
        }
    }
    match open.last() {
        Some(last) => Err(InputError::new(last.line, "a bracket that opens here is never closed")),
        None => Ok(items),
    }
}

/// No name has a comma, and people put them between the objects of a list.
fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b','
}

/// Keywords stand in the sections of a `define`, so one that is deeper shows where a bracket is missing.
fn check_depth(keyword: &Expression, open: &[Open], item_count: usize) -> Result<(), InputError> {
    let begins_list = open.last().is_some_and(|it| it.first_item == item_count);
    match open.len() {
        depth @ 3.. => {
            let (unclosed, word) =
                (&open[depth - 1 - usize::from(begins_list)], quoted(keyword.text));
            let cause = format!("a bracket that opens here is not closed before {word} on line");
            Err(InputError::new(unclosed.line, format!("{cause} {}", keyword.line)))
        }
        1 if !begins_list => Err(keyword.error(format!(
            "{} stands outside any section: a `)` before it is one too many",
            quoted(keyword.text)
        ))),
        _ => Ok(()),
    }
}
