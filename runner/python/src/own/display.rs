//! The names of a user's moves, and the pictures of their states.

use pyo3::{prelude::*, types::PyList};
use statewalk::plugin::{AnyPuzzle, Cell, Description, Draw, Notation, Picture};

use super::{
    node::{Move, Node},
    object::repr,
    rules::Rules,
};

impl Rules {
    /// The rules in the form that the commands take.
    pub(super) fn erased(&self) -> AnyPuzzle {
        AnyPuzzle::drawn(self.clone())
    }
}

impl Notation for Rules {
    fn move_name(&self, node: &Node, action: Move) -> String {
        let Some(place) = self.place_of(node, action) else { return String::new() };
        let steps = self.steps(node);
        let Some(function) = &self.problem.names else { return repr(&steps[place].1.0) };
        let ask = |py: Python| {
            let labels = PyList::new(py, steps.iter().map(|(_, (label, ..))| label))?;
            function.bind(py).call1((node.object().value(), labels))?.extract::<Vec<String>>()
        };
        let names =
            node.facts().names.get_or_init(|| self.calls.attempt(ask).unwrap_or_default().into());
        names.get(place).cloned().unwrap_or_default()
    }

    fn write_start(&self, node: &Node) -> Option<String> {
        let function = ("write", self.problem.write.as_ref()?);
        let text: String =
            self.ask(function, node, || "a string".into(), |it| it.extract().ok())?;
        Some(if text.ends_with('\n') { text } else { text + "\n" })
    }
}

/// A label, and either its fill or the number of its colour. A blank cell has neither.
type Square = (String, Option<u32>, Option<usize>);

#[derive(FromPyObject)]
enum Drawing {
    Text(String),
    Grid(Vec<Vec<Square>>),
}

fn cell((label, fill, colour): &Square) -> Cell {
    match (*fill, *colour) {
        (Some(fill), _) => Cell::new(label).on(fill),
        // Nobody knows how many colours are still to come, so the label always shows.
        (_, Some(colour)) => Cell::new(label).in_colour(colour, usize::MAX),
        _ => Cell::new(label),
    }
}

impl Draw for Rules {
    fn draw(&self, node: &Node) -> Picture {
        let drawing = self.problem.drawing.as_ref().and_then(|function| {
            self.calls.attempt(|py| function.bind(py).call1((node.object().value(),))?.extract())
        });
        match drawing.unwrap_or_else(|| Drawing::Text(format!("{node:?}"))) {
            Drawing::Text(text) => Picture::text(&text),
            Drawing::Grid(rows) => {
                let width = rows.iter().map(Vec::len).max().unwrap_or(0);
                let at = |row: usize, column| rows[row].get(column).map_or(Cell::new(""), cell);
                Picture::grid(rows.len(), width, at)
            }
        }
    }

    fn describe(&self, node: &Node, action: Move) -> Option<Description> {
        let (function, (label, ..)) = (self.problem.describe.as_ref()?, self.edge(node, action)?);
        let ask = |py: Python| function.bind(py).call1((node.object().value(), label))?.extract();
        self.calls.attempt::<Option<String>>(ask).flatten().map(Description::new)
    }
}
