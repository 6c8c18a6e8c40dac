//! The filmstrip: the steps of a film as one SVG file.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use maud::{Markup, html};
use statewalk_core::plugin::Place;

use super::{
    film::{Film, Scene, Step},
    grids::{Grids, Look, longest},
    key::{hex, key},
    terminal::wrapped,
};

const PAGE: usize = 1020;
const MARGIN: usize = 14;
const LINE: usize = 15;
/// A generous width of one character, and that in a font of fixed width.
const CHARACTER: usize = 7;
const FIXED_CHARACTER: usize = 8;
/// A caption needs this room.
const MIN_PANEL: usize = 180;

/// One step's state, and its size in pixels.
struct Still {
    drawing: Markup,
    width: usize,
    height: usize,
}

/// Up to `most` steps in rows, on a page about 1,000 pixels wide.
pub(crate) fn filmstrip(film: &Film, most: usize) -> String {
    let sample = if film.is_overview { vec![0] } else { film.sample(most) };
    let mut steps = Vec::from_iter(sample.iter().map(|&step| &film.steps[step]));
    let (mut title, blank) = (film.title_of(steps.iter().copied()), Step::default());
    if film.is_overview {
        (title, steps) = (film.title.clone(), vec![&blank]);
    }
    let stills: Vec<Still> = match &film.scene {
        Scene::Grids(grids) => {
            let painter = Painter::new(grids);
            let stills = grids.stills(&sample).into_iter().zip(&steps);
            stills.map(|(it, step)| painter.paint(&it, step)).collect()
        }
        Scene::Texts(texts) => sample.iter().map(|&step| text(&wrapped(&texts[step]))).collect(),
        Scene::Facts(facts) => {
            sample.iter().map(|&step| text(&Vec::from_iter(facts.lines(step)))).collect()
        }
    };
    let widest = stills.iter().map(|still| still.width).fold(MIN_PANEL, usize::max);
    let pitch = widest.max(CHARACTER * longest(steps.iter().map(|it| &it.heading))) + MARGIN;
    let across = (PAGE / pitch).clamp(1, stills.len());
    let longest_line = longest([&title].into_iter().chain(&film.remark));
    let width = (MARGIN + across * pitch).max(2 * MARGIN + 8 * longest_line);

    let mut top = 36 + LINE * usize::from(film.remark.is_some());
    let mut parts = Vec::new();
    for (steps, stills) in steps.chunks(across).zip(stills.chunks(across)) {
        let mut tallest = 0;
        for ((step, still), left) in steps.iter().zip(stills).zip((MARGIN..).step_by(pitch)) {
            let (panel, height) = panel(step, still, pitch - MARGIN);
            parts.push(html! { g transform={ "translate(" (left) " " (top) ")" } { (panel) } });
            tallest = tallest.max(height);
        }
        top += tallest + MARGIN;
    }
    if let Scene::Grids(grids) = &film.scene {
        let (legend, height) = legend(grids, width);
        parts.push(html! { g transform={ "translate(0 " (top) ")" } { (legend) } });
        top += height;
    }
    let page = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(top)
            viewBox={ "0 0 " (width) " " (top) } font-family="sans-serif" font-size="12" {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(MARGIN) y="24" font-size="14" { (title) }
            @if let Some(remark) = &film.remark { text x=(MARGIN) y="42" { (remark) } }
            @for part in parts { (part) }
        }
    };
    page.into_string() + "\n"
}

/// A step's heading, its state and its caption, and their height.
fn panel(step: &Step, still: &Still, width: usize) -> (Markup, usize) {
    const HEADING: usize = 20;
    let mut caption = textwrap::wrap(&step.caption, width / CHARACTER);
    caption.retain(|line| !line.is_empty());
    let panel = html! {
        text y=(HEADING - 6) font-weight="bold" { (step.heading) }
        g transform={ "translate(0 " (HEADING) ")" } { (still.drawing) }
        @for (line, row) in caption.iter().zip(1..) {
            text y=(HEADING + still.height + row * LINE) { (line) }
        }
    };
    (panel, HEADING + still.height + caption.len() * LINE)
}

/// The key in rows, and its height.
fn legend(grids: &Grids, width: usize) -> (Markup, usize) {
    const SWATCH: usize = 12;
    let (mut left, mut top, mut entries) = (MARGIN, 0, Vec::new());
    for (name, fills) in key(grids) {
        let (swatches, letters) = (SWATCH * fills.len() + 4, CHARACTER * name.chars().count());
        if left + swatches + letters > width {
            (left, top) = (MARGIN, top + LINE + 3);
        }
        entries.push(html! {
            @for (&fill, x) in fills.iter().zip((left..).step_by(SWATCH)) {
                rect x=(x) y=(top) width=(SWATCH) height=(SWATCH) fill=(hex(fill)) stroke="#888" {}
            }
            text x=(left + swatches) y=(top + 10) { (name) }
        });
        left += swatches + letters + MARGIN;
    }
    (html! { @for entry in entries { (entry) } }, top + SWATCH + MARGIN)
}

fn text(lines: &[String]) -> Still {
    let drawing = html! {
        @for (line, row) in lines.iter().zip(1..) {
            text y=(row * LINE - 3) font-family="monospace" xml:space="preserve" { (line) }
        }
    };
    Still { drawing, width: FIXED_CHARACTER * longest(lines), height: LINE * lines.len() }
}

/// Draws the steps of one film, in units of which a cell is ten high.
struct Painter<'a> {
    grids: &'a Grids,
    cell_width: usize,
    /// The lines between cells, as a path.
    lines: String,
    pixels_per_cell: usize,
}

const CELL: usize = 10;

impl<'a> Painter<'a> {
    fn new(grids: &'a Grids) -> Self {
        let Grids { rows, columns, .. } = *grids;
        let longest = grids.longest(Look::shown);
        let cell_width = if grids.is_chart() { CELL / 2 } else { CELL.max(longest * 7 / 2 + 2) };
        let (width, height) = (columns * cell_width, rows * CELL);
        let across = (0..=rows).map(|row| format!("M0 {}h{width}", row * CELL));
        let down = (0..=columns).map(|column| format!("M{} 0v{height}", column * cell_width));
        let has_fills = grids.looks.iter().any(|look| look.fill.is_some());
        let lines = across.chain(down).filter(|_| has_fills).collect();
        // Text needs room to be read; plain cells can be small. A wide picture gets up to twice the width.
        let pixels_per_cell = match longest + grids.row_headings.len() + grids.column_headings.len()
        {
            0 => (MIN_PANEL * CELL / width.min(height).max(width / 2)).clamp(3, 24),
            _ => 24,
        };
        Self { grids, cell_width, lines, pixels_per_cell }
    }

    fn paint(&self, cells: &[u32], step: &Step) -> Still {
        let (grids, cell_width) = (self.grids, self.cell_width);
        let look = |index: u32| &grids.looks[index as usize];
        // One path for each fill, of runs of cells, keeps large boards small.
        let mut paths = BTreeMap::<u32, String>::new();
        let mut labels = Vec::new();
        for (row, cells) in cells.chunks(grids.columns).enumerate() {
            let (mut x, y) = (0, row * CELL);
            for run in cells.chunk_by(|&a, &b| a == b && look(a).shown().is_empty()) {
                let (look, width) = (look(run[0]), run.len() * cell_width);
                if let Some(fill) = look.fill {
                    _ = write!(paths.entry(fill).or_default(), "M{x} {y}h{width}v{CELL}h-{width}z");
                }
                if !look.shown().is_empty() {
                    labels.push((x, y, look));
                }
                x += width;
            }
        }
        let left = 4 * longest(&grids.row_headings);
        let top = if grids.column_headings.is_empty() { 0 } else { CELL };
        let outline = self.outline(step.marks.as_deref().unwrap_or_default());
        let scale = self.pixels_per_cell as f64 / CELL as f64;
        let drawing = html! {
            g transform={ "scale(" (scale) ") translate(" (left) " " (top) ")" } role="img"
                aria-label=(step.line()) font-size="5.5" {
                @for (fill, runs) in &paths {
                    path fill=(hex(*fill)) d=(runs) shape-rendering="crispEdges" {}
                }
                path d=(self.lines) stroke="#888" stroke-opacity="0.4" stroke-width="0.4" {}
                @for (x, y, look) in labels {
                    text x=(x + cell_width / 2) y=(y + 7) text-anchor="middle" fill=(hex(look.ink())) { (look.label) }
                }
                @for (row, heading) in grids.row_headings.iter().enumerate() {
                    text x="-2" y=(row * CELL + 7) text-anchor="end" { (heading) }
                }
                @for (column, heading) in grids.column_headings.iter().enumerate() {
                    @if !heading.is_empty() { text x=(column * cell_width) y="-3" { (heading) } }
                }
                // Black within white shows on any colour.
                @for (ink, width) in [("#fff", 2.0), ("#000", 1.0)] {
                    @if !outline.is_empty() {
                        path d=(outline) stroke=(ink) stroke-width=(width) stroke-linecap="square" {}
                    }
                }
            }
        };
        let [width, height] = [left + grids.columns * cell_width, top + grids.rows * CELL]
            .map(|units| units * self.pixels_per_cell / CELL);
        Still { drawing, width, height }
    }

    /// The path around `marks`. A side that two of them share is no part of it.
    fn outline(&self, marks: &[Place]) -> String {
        let is_inside = |it: &&Place| it.0 < self.grids.rows && it.1 < self.grids.columns;
        let (marks, width) = (BTreeSet::from_iter(marks.iter().filter(is_inside)), self.cell_width);
        let mut path = String::new();
        for &&(row, column) in &marks {
            let (x, y) = (column * width, row * CELL);
            let sides = [
                ((row.wrapping_sub(1), column), format!("M{x} {y}h{width}")),
                ((row + 1, column), format!("M{x} {}h{width}", y + CELL)),
                ((row, column.wrapping_sub(1)), format!("M{x} {y}v{CELL}")),
                ((row, column + 1), format!("M{} {y}v{CELL}", x + width)),
            ];
            path.extend(sides.into_iter().filter(|it| !marks.contains(&it.0)).map(|it| it.1));
        }
        path
    }
}
