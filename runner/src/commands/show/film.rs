//! A solution as a sequence of pictures, in the form that all three outputs draw.

use std::collections::HashMap;

use statewalk_core::plugin::{
    Cell, Form, Picture,
    host::{ErasedPuzzle, Replay},
};
use statewalk_input::counted;

use crate::{output::printable, solving::Record};

/// Beyond so many moves, only every so many are shot.
const MAX_CHANGES: usize = 50_000;
/// The same for the stills of a filmstrip or a terminal.
pub(crate) const MAX_STILLS: usize = 2000;
const MAX_CELLS: usize = 4_000_000;

/// Its cells are numbered row by row. At first each has the look 0, which is blank.
pub(crate) struct Film {
    pub(super) title: String,
    pub(super) moves: usize,
    /// A state that is only printed is one column of lines.
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The distinct cells of all steps.
    pub(super) looks: Vec<Look>,
    pub(super) changes: Vec<Change>,
}

/// What a step does. A flood changes much the same cells each time, and all to one look, so this is short.
pub(super) struct Change {
    pub(super) caption: String,
    /// The cells that change in this step or in the one before, but not in both.
    pub(super) toggled: Vec<u32>,
    /// The new looks of the cells that change, in order: so many of this look, then so many of that.
    pub(super) runs: Vec<[u32; 2]>,
}

/// The whole picture of one step.
pub(super) struct Still<'a> {
    pub(super) caption: &'a str,
    /// Places among the film's looks.
    pub(super) cells: Vec<u32>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub(super) label: String,
    pub(super) fill: Option<u32>,
    pub(super) is_plain: bool,
    pub(super) meaning: Option<&'static str>,
}

impl Look {
    /// The label, where there is colour.
    pub(super) fn shown(&self) -> &str {
        if self.is_plain { "" } else { &self.label }
    }

    /// Black or white, whichever reads better on the fill.
    pub(super) fn ink(&self) -> u32 {
        let [_, red, green, blue] = self.fill.unwrap_or(0xffffff).to_be_bytes().map(u32::from);
        if 3 * red + 6 * green + blue > 1300 { 0x000000 } else { 0xffffff }
    }
}

impl Film {
    /// Draws the start, and the state after each move of the record's answer; or the one picture of it all.
    pub(crate) fn shoot(puzzle: &dyn ErasedPuzzle, record: &Record) -> Result<Self, String> {
        let cost =
            record.solution_value().map(|it| format!(", {} {it}", it.noun())).unwrap_or_default();
        let title = printable(&format!("{}: {}{cost}", record.instance, record.status));
        let (moves, looks) = (record.moves.as_ref().map_or(0, Vec::len), vec![Look::default()]);
        let film = Self { title, moves, rows: 1, columns: 0, looks, changes: Vec::new() };
        let mut camera = Camera { film, known: [(Look::default(), 0)].into(), cells: Vec::new() };
        let mut replay = Replay::new(puzzle, record.answer.as_deref())?;
        if let Some(picture) = record.answer.as_ref().and_then(|_| replay.overview()) {
            camera.add(counted(moves, "move"), picture);
            return Ok(Self { moves: 0, ..camera.film });
        }
        camera.add("start".to_owned(), replay.picture());
        let (mut step, stride) = (0usize, moves.div_ceil(MAX_CHANGES).max(1));
        while let Some(played) = replay.next() {
            step += 1;
            if step.is_multiple_of(stride) || step == moves {
                camera.add(format!("move {step}: {}", played.name), replay.picture());
            }
        }
        Ok(camera.film)
    }

    /// About `most` steps at even intervals, with the first and the last.
    pub(super) fn stills(&self, most: usize) -> Vec<Still<'_>> {
        let (size, last) = (self.rows * self.columns, self.changes.len() - 1);
        let stride = last.div_ceil((MAX_CELLS / size).clamp(1, most)).max(1);
        let (mut cells, mut changes, mut stills) = (vec![0; size], vec![false; size], Vec::new());
        for (step, Change { caption, toggled, runs }) in self.changes.iter().enumerate() {
            toggled.iter().for_each(|&cell| changes[cell as usize] ^= true);
            let looks = runs.iter().flat_map(|&[count, look]| (0..count).map(move |_| look));
            let changing = cells.iter_mut().zip(&changes).filter(|it| *it.1);
            changing.zip(looks).for_each(|((cell, _), look)| *cell = look);
            if step.is_multiple_of(stride) || step == last {
                stills.push(Still { caption, cells: cells.clone() });
            }
        }
        stills
    }

    /// The title of so many pictures, which says so if they are not all.
    pub(super) fn title_of(&self, pictures: usize) -> String {
        match pictures > self.moves {
            true => self.title.clone(),
            false => format!("{} ({} of the {} moves)", self.title, pictures - 1, self.moves),
        }
    }

    /// The most characters in any cell's `text`.
    pub(super) fn longest(&self, text: impl Fn(&Look) -> &str) -> usize {
        self.looks.iter().map(|look| text(look).chars().count()).max().unwrap_or(0)
    }

    pub(super) fn longest_caption(&self) -> usize {
        self.changes.iter().map(|step| step.caption.chars().count()).max().unwrap_or(0)
    }
}

struct Camera {
    film: Film,
    known: HashMap<Look, u32>,
    /// The look of each cell, and whether the last step changed it.
    cells: Vec<(u32, bool)>,
}

impl Camera {
    fn add(&mut self, caption: String, picture: Picture) {
        let (film, blank) = (&mut self.film, || Cell::new(""));
        let mut rows = match picture.form {
            Form::Grid => picture.rows,
            Form::Text | Form::Facts => (picture.rows.iter().flatten())
                .flat_map(|cell| textwrap::wrap(&cell.label, 60))
                .map(|line| vec![Cell::new(line)])
                .collect(),
        };
        if film.changes.is_empty() {
            film.columns = rows.iter().map(Vec::len).fold(1, usize::max);
        }
        film.rows = film.rows.max(rows.len());
        rows.resize(film.rows, Vec::new());
        rows.iter_mut().for_each(|row| row.resize_with(film.columns, blank));
        self.cells.resize(film.rows * film.columns, (0, false));

        let mut change =
            Change { caption: printable(&caption), toggled: Vec::new(), runs: Vec::new() };
        for ((cell, before), place) in rows.into_iter().flatten().zip(&mut self.cells).zip(0..) {
            let Cell { label, fill, is_plain, meaning, .. } = cell;
            let look = Look { label: printable(&label), fill, is_plain, meaning };
            let look = *self.known.entry(look).or_insert_with_key(|look| {
                film.looks.push(look.clone());
                film.looks.len() as u32 - 1
            });
            let changes = look != before.0;
            change.toggled.extend((changes != before.1).then_some(place));
            match change.runs.last_mut() {
                _ if !changes => {}
                Some([count, last]) if *last == look => *count += 1,
                _ => change.runs.push([1, look]),
            }
            *before = (look, changes);
        }
        film.changes.push(change);
    }
}
