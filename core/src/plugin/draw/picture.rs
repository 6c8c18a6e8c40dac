//! The picture of one state: a grid, lines of text, or a set of facts.

use super::Cell;

/// The row and the column of a cell, from 0 at the top left.
pub type Place = (usize, usize);

/// How the rows of a [`Picture`] are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Rows of coloured cells.
    Grid,
    /// Each row is one cell, whose label is a line of text.
    Text,
    /// Each row is one cell, whose label is a fact that holds.
    Facts,
}

/// How a state looks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The rows, from the top.
    pub rows: Vec<Vec<Cell>>,
    /// What the rows are.
    pub form: Form,
    /// See [`with_headings`](Self::with_headings).
    pub row_headings: Vec<String>,
    /// See [`with_headings`](Self::with_headings).
    pub column_headings: Vec<String>,
    /// See [`with_steps`](Self::with_steps).
    pub steps: Vec<Vec<Place>>,
}

impl Picture {
    /// A grid with `cell_at(row, column)` in each place.
    pub fn grid(height: usize, width: usize, cell_at: impl Fn(usize, usize) -> Cell) -> Self {
        let row = |row| (0..width).map(|column| cell_at(row, column)).collect();
        Self::of(Form::Grid, (0..height).map(row).collect())
    }

    /// Text of one or more lines, which is shown whole at each step, in a font of fixed width.
    pub fn text(text: &str) -> Self {
        Self::of(Form::Text, text.lines().map(|line| vec![Cell::new(line)]).collect())
    }

    /// The facts that hold in a state, in any order. `show` lists those of the start, and then the
    /// ones that each move adds and deletes. So there can be thousands of facts and of moves.
    pub fn facts(facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::of(Form::Facts, facts.into_iter().map(|fact| vec![Cell::new(fact)]).collect())
    }

    /// The same grid with a text to the left of each row, and one above each column. A column's
    /// heading starts at its left edge, and may run on over columns whose headings are empty. The
    /// headings of an instance's first picture serve all its steps.
    pub fn with_headings(self, rows: Vec<String>, columns: Vec<String>) -> Self {
        Self { row_headings: rows, column_headings: columns, ..self }
    }

    /// The same picture of a whole solution, with the cells to outline for each move in turn.
    pub fn with_steps(self, steps: Vec<Vec<Place>>) -> Self {
        Self { steps, ..self }
    }

    fn of(form: Form, rows: Vec<Vec<Cell>>) -> Self {
        let (row_headings, column_headings, steps) = Default::default();
        Self { rows, form, row_headings, column_headings, steps }
    }
}
