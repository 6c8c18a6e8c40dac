//! A table, as HTML, CSV and LaTeX.

use maud::{Markup, html};
use serde_json::Value;

use super::stats::Estimate;
use crate::experiment::spreadsheet::Csv;

pub(super) struct Table {
    /// The stem of its files' names.
    pub(super) name: String,
    /// What its figures are of: their n and their kind of mean. It goes wherever the table goes.
    pub(super) basis: String,
    /// How to read it, on the page.
    pub(super) advice: String,
    pub(super) columns: Vec<(String, Kind)>,
    pub(super) rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Number,
    /// It takes three columns in CSV.
    Estimate,
}

pub(super) enum Cell {
    Text(String),
    /// Shown in full.
    Whole(u64),
    /// Shown with all its decimals, up to nine.
    Exact(f64),
    /// Shown to two decimals, or to three digits where that is more.
    Real(f64),
    /// Shown to three digits, or without decimals where that is more.
    Rough(f64),
    /// From 0 to 1, shown to four decimals.
    Share(f64),
    Estimate(Estimate),
    /// Shown like `Real`, or from 100 on like `Rough`, with its interval only in CSV.
    Brief(Estimate),
    /// No number, and why. CSV leaves it empty, so that the column stays numeric.
    Absent(&'static str),
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Whole(count as u64)
    }

    pub(super) fn maybe<T>(value: Option<T>, cell: fn(T) -> Self) -> Self {
        value.map_or(Self::Absent("n/a"), cell)
    }

    pub(super) fn shown(&self) -> String {
        match *self {
            Self::Text(ref text) => text.replace(char::is_control, " "),
            Self::Whole(number) => grouped(&number.to_string()),
            Self::Exact(number) => exact(number),
            Self::Share(f64::MIN_POSITIVE..0.00005) => "<0.0001".to_owned(),
            Self::Share(number) => format!("{number:.4}"),
            Self::Rough(number @ 100.0..1000.0) => format!("{number:.0}"),
            Self::Rough(number @ 10.0..100.0) => format!("{number:.1}"),
            Self::Real(number) | Self::Rough(number) => real(number),
            Self::Estimate(Estimate { value, interval: None }) => real(value),
            Self::Estimate(Estimate { value, interval: Some((low, high)) }) => {
                format!("{} [{}, {}]", real(value), real(low), real(high))
            }
            Self::Brief(Estimate { value: value @ ..100.0, .. }) => real(value),
            Self::Brief(Estimate { value, .. }) => Self::Rough(value).shown(),
            Self::Absent(reason) => reason.to_owned(),
        }
    }

    /// The value and its interval, unrounded.
    fn exact(&self) -> [Value; 3] {
        let (value, interval): (Value, _) = match *self {
            Self::Text(ref text) => (text.as_str().into(), None),
            Self::Whole(number) => (number.into(), None),
            Self::Exact(number)
            | Self::Real(number)
            | Self::Rough(number)
            | Self::Share(number) => (number.into(), None),
            Self::Estimate(Estimate { value, interval })
            | Self::Brief(Estimate { value, interval }) => (value.into(), interval),
            Self::Absent(_) => (Value::Null, None),
        };
        let (low, high) = interval.unzip();
        [value, low.into(), high.into()]
    }
}

fn exact(number: f64) -> String {
    // A sum's noise begins at about its fourteenth digit.
    let decimals = (12.0 - number.abs().log10()).clamp(0.0, 9.0) as usize;
    let digits = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let sign = if number <= -1e-9 { "-" } else { "" };
    let fraction = format!(".{fraction}");
    format!("{sign}{}{}", grouped(whole), fraction.trim_end_matches(['0', '.']))
}

fn real(number: f64) -> String {
    let decimals = match number.abs() {
        1000.0.. => 0,
        size @ 1e-9..1.0 => (2.0 - size.log10().floor()) as usize,
        _ => 2,
    };
    let digits = format!("{:.decimals$}", number.abs());
    let sign = if number <= -1e-9 { "-" } else { "" };
    format!("{sign}{}", if decimals == 0 { grouped(&digits) } else { digits })
}

/// "1,234,567"
pub(super) fn grouped(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

impl Table {
    /// A page holds about this many cells, so that a browser stays quick at any size.
    const PAGE_CELLS: usize = 3000;

    pub(super) fn new<'a>(
        name: &str,
        basis: impl Into<String>,
        columns: impl IntoIterator<Item = (&'a str, Kind)>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            basis: basis.into(),
            advice: String::new(),
            columns: columns.into_iter().map(|(title, kind)| (title.to_owned(), kind)).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    pub(super) fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// The first page as a table, and all rows as tab-separated text, for `report.js`.
    pub(super) fn html(&self) -> Markup {
        let page_rows = (Self::PAGE_CELLS / self.columns.len()).clamp(5, 30);
        let class = |kind| if kind == Kind::Text { "text" } else { "number" };
        let line = |row: &Vec<Cell>| row.iter().map(Cell::shown).collect::<Vec<_>>().join("\t");
        html! {
            div.sheet data-page-rows=(page_rows) {
                @if self.rows.len() > page_rows {
                    div.controls {
                        input type="search" placeholder="Filter" aria-label="Filter the rows";
                        button.back { "Previous" }
                        button.on { "Next" }
                        output { "rows 1 to " (page_rows) " of " (self.rows.len()) }
                    }
                }
                div.scroll tabindex="0" role="group" aria-label=(self.name) { table {
                    thead { tr { @for (title, kind) in &self.columns {
                        th scope="col" class=(class(*kind)) { button { (title) } }
                    } } }
                    tbody { @for row in self.rows.iter().take(page_rows) { tr {
                        @for (cell, (_, kind)) in row.iter().zip(&self.columns) {
                            td class=(class(*kind)) { (cell.shown()) }
                        }
                    } } }
                } }
                div.rows hidden { (self.rows.iter().map(line).collect::<Vec<_>>().join("\n")) }
            }
        }
    }

    pub(super) fn csv(&self) -> String {
        let width = |kind| if kind == Kind::Estimate { 3 } else { 1 };
        let titles = self.columns.iter().flat_map(|(title, kind)| {
            ["", " low", " high"]
                .map(|end| Value::from(format!("{title}{end}")))
                .into_iter()
                .take(width(*kind))
        });
        let mut bytes = Vec::new();
        let mut csv = Csv::new(&mut bytes);
        let written = csv.row(titles).and_then(|()| {
            for row in &self.rows {
                let cells = row.iter().zip(&self.columns);
                csv.row(
                    cells.flat_map(|(cell, (_, kind))| cell.exact().into_iter().take(width(*kind))),
                )?;
            }
            csv.finish()
        });
        written.expect("each row has a cell for each column");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_keep_three_digits() {
        let shown = [0.0, -1e-15, 0.000_123_45, -0.5, 20.086, 1_234_567.8].map(super::real);
        assert_eq!(shown, ["0.00", "0.00", "0.000123", "-0.500", "20.09", "1,234,568"]);
    }
}
