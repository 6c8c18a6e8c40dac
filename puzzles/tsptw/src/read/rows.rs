//! From a text to its rows of numbers. A row is a line, or an innermost list in Python's notation.

use std::borrow::Cow;

use statewalk_core::plugin::InputError;
use statewalk_input::{self as input, Reading};

use super::is_title;
use crate::Cities;

pub(super) struct Row<'a> {
    pub(super) line: usize,
    /// The number of its cells.
    pub(super) width: usize,
    /// The last title since the row before, which may name the columns.
    pub(super) heading: Option<&'a str>,
    text: Cow<'a, str>,
}

impl Row<'_> {
    pub(super) fn is_count(&self) -> bool {
        self.width == 1
    }

    pub(super) fn numbers(&self) -> Result<Vec<f64>, InputError> {
        input::numbers(&self.text).map_err(|cause| self.error(cause))
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::new(self.line, cause)
    }
}

/// The rows of `text`. Its titles go to `reading`.
pub(super) fn of<'a>(text: &'a str, reading: &mut Reading<Cities>) -> Vec<Row<'a>> {
    let (mut rows, mut raw_lines) = (Rows::default(), input::raw_lines(text));
    for (line, tidy) in input::lines(text) {
        let raw = raw_lines.find(|raw| raw.0 == line).map_or(tidy, |raw| raw.1);
        let lists = as_lists(raw, rows.open.is_some());
        let words = lists.as_deref().unwrap_or(tidy);
        // Dumas's files begin with `!!`, a name and two numbers.
        if input::cells(words).next().is_some() && is_title(words) || tidy.starts_with("!!") {
            reading.title(line, tidy);
            rows.heading = Some(tidy);
        } else if let Some(lists) = lists {
            rows.add_lists(line, &lists);
        } else {
            rows.add(line, tidy.into());
        }
    }
    rows.close();
    rows.done
}

/// `line` with nothing but square brackets and cells, if it begins a list or one `is_open`.
fn as_lists(line: &str, is_open: bool) -> Option<String> {
    if !is_open && !line.contains('[') && !line.contains('(') {
        return None;
    }
    let code = line.split('#').next().and_then(|code| code.split("//").next()).unwrap_or(line);
    let value = code
        .split_once('=')
        .filter(|(name, _)| name.trim_start().starts_with(char::is_alphabetic))
        .map_or(code, |it| it.1);
    let value =
        value.trim_start_matches(|it: char| it.is_whitespace() || "\"\u{feff}".contains(it));
    let mut lists = value.to_owned();
    for name in ["np.array(", "numpy.array(", "array("] {
        lists = lists.replace(name, "(");
    }
    for name in ["float('inf')", "float(\"inf\")", "math.inf", "np.inf", "numpy.inf"] {
        lists = lists.replace(name, "inf");
    }
    (is_open || lists.starts_with(['[', '(', ']', ')']))
        .then(|| lists.replace('(', "[").replace(')', "]"))
}

#[derive(Default)]
struct Rows<'a> {
    done: Vec<Row<'a>>,
    heading: Option<&'a str>,
    /// The line and the cells so far of an innermost list that is not closed yet.
    open: Option<(usize, String)>,
}

impl<'a> Rows<'a> {
    fn add(&mut self, line: usize, text: Cow<'a, str>) {
        let width = input::cells(&text).count();
        if width > 0 {
            self.done.push(Row { line, width, heading: self.heading.take(), text });
        }
    }

    fn add_lists(&mut self, line: usize, lists: &str) {
        for piece in lists.split_inclusive(['[', ']']) {
            let cells = piece.trim_end_matches(['[', ']']);
            match &mut self.open {
                Some((_, earlier)) => earlier.extend([" ", cells]),
                None => self.add(line, cells.to_owned().into()),
            }
            if cells.len() < piece.len() {
                self.close();
                self.open = piece.ends_with('[').then(|| (line, String::new()));
            }
        }
    }

    fn close(&mut self) {
        if let Some((line, cells)) = self.open.take() {
            self.add(line, cells.into());
        }
    }
}
