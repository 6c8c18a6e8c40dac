//! States that are grids, kept as what each step changes.

use std::collections::HashMap;

use statewalk_core::plugin::{Cell, Picture};

use crate::output::printable;

/// The cells are numbered row by row. At first each has the look 0, which is blank.
pub(super) struct Grids {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) row_headings: Vec<String>,
    pub(super) column_headings: Vec<String>,
    /// The distinct cells of all steps.
    pub(super) looks: Vec<Look>,
    pub(super) changes: Vec<Change>,
    known: HashMap<Look, u32>,
    /// The look of each cell, and whether the last step changed it.
    cells: Vec<(u32, bool)>,
}

/// What a step does. A flood changes much the same cells each time, and all to one look, so this is short.
#[derive(Default)]
pub(super) struct Change {
    /// The cells that change in this step or in the one before, but not in both.
    pub(super) toggled: Vec<u32>,
    /// The new looks of the cells that change, in order: so many of this look, then so many of that.
    pub(super) runs: Vec<[u32; 2]>,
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
        if self.is_plain { "" } else { self.label.trim() }
    }

    /// Black or white, whichever has more contrast with the fill, as WCAG 2 measures it.
    pub(super) fn ink(&self) -> u32 {
        let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        let [_, red, green, blue] = self.fill.unwrap_or(0xffffff).to_be_bytes().map(linear);
        if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 { 0x000000 } else { 0xffffff }
    }
}

impl Grids {
    /// No step yet, with the width and the headings of `picture`.
    pub(super) fn like(picture: &Picture) -> Self {
        let headings = |all: &[String]| all.iter().map(|it| printable(it)).collect();
        Self {
            rows: 1,
            columns: picture.rows.iter().map(Vec::len).fold(1, usize::max),
            row_headings: headings(&picture.row_headings),
            column_headings: headings(&picture.column_headings),
            looks: vec![Look::default()],
            changes: Vec::new(),
            known: [(Look::default(), 0)].into(),
            cells: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, Picture { mut rows, .. }: Picture) {
        self.rows = self.rows.max(rows.len());
        rows.resize(self.rows, Vec::new());
        rows.iter_mut().for_each(|row| row.resize_with(self.columns, || Cell::new("")));
        self.cells.resize(self.size(), (0, false));

        let mut change = Change::default();
        for ((cell, before), place) in rows.into_iter().flatten().zip(&mut self.cells).zip(0..) {
            let Cell { label, fill, is_plain, meaning, .. } = cell;
            let look = Look { label: printable(&label), fill, is_plain, meaning };
            let look = *self.known.entry(look).or_insert_with_key(|look| {
                self.looks.push(look.clone());
                self.looks.len() as u32 - 1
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
        self.changes.push(change);
    }

    pub(super) fn size(&self) -> usize {
        self.rows * self.columns
    }

    /// For each of these steps, which are in order, the looks of all its cells.
    pub(super) fn stills(&self, steps: &[usize]) -> Vec<Vec<u32>> {
        let (mut cells, mut changes) = (vec![0; self.size()], vec![false; self.size()]);
        let mut stills = Vec::new();
        for (step, Change { toggled, runs }) in self.changes.iter().enumerate() {
            toggled.iter().for_each(|&cell| changes[cell as usize] ^= true);
            let looks = runs.iter().flat_map(|&[count, look]| (0..count).map(move |_| look));
            let changing = cells.iter_mut().zip(&changes).filter(|it| *it.1);
            changing.zip(looks).for_each(|((cell, _), look)| *cell = look);
            stills.extend(steps.binary_search(&step).ok().map(|_| cells.clone()));
        }
        stills
    }

    /// The most characters in any cell's `text`.
    pub(super) fn longest(&self, text: impl Fn(&Look) -> &str) -> usize {
        longest(self.looks.iter().map(text))
    }

    /// Whether it has headings above columns without labels, which may then be narrow.
    pub(super) fn is_chart(&self) -> bool {
        !self.column_headings.is_empty() && self.longest(Look::shown) == 0
    }
}

/// The most characters in any of `texts`.
pub(super) fn longest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts.into_iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0)
}
