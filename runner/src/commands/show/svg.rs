//! Steps as SVG, and the filmstrip of them all.

use std::{collections::BTreeMap, fmt::Write};

use maud::{Markup, html};

use super::film::{Film, Look, Still};

/// Draws the steps of one film, in units of which a cell is ten high.
struct Painter<'a> {
    film: &'a Film,
    cell_width: usize,
    /// The lines between cells, as a path.
    grid: String,
    width: usize,
    height: usize,
}

const CELL: usize = 10;

impl<'a> Painter<'a> {
    fn new(film: &'a Film) -> Self {
        let Film { rows, columns, .. } = *film;
        let cell_width = CELL.max(film.longest(Look::shown) * 7 / 2 + 2);
        let (width, height) = (columns * cell_width, rows * CELL);
        let across = (0..=rows).map(|row| format!("M0 {}h{width}", row * CELL));
        let down = (0..=columns).map(|column| format!("M{} 0v{height}", column * cell_width));
        let has_fills = film.looks.iter().any(|look| look.fill.is_some());
        let grid = across.chain(down).filter(|_| has_fills).collect();
        Self { film, cell_width, grid, width, height }
    }

    /// One step as an `svg` element, which fills the space that it is given.
    fn paint(&self, step: &Still) -> Markup {
        let look = |index: u32| &self.film.looks[index as usize];
        // One path for each fill, of runs of cells, keeps large boards small.
        let mut paths = BTreeMap::<u32, String>::new();
        let mut labels = Vec::new();
        for (row, cells) in step.cells.chunks(self.film.columns).enumerate() {
            let (mut x, y) = (0, row * CELL);
            for run in cells.chunk_by(|&a, &b| a == b && look(a).shown().is_empty()) {
                let (look, width) = (look(run[0]), run.len() * self.cell_width);
                if let Some(fill) = look.fill {
                    _ = write!(paths.entry(fill).or_default(), "M{x} {y}h{width}v{CELL}h-{width}z");
                }
                if !look.shown().is_empty() {
                    labels.push((x, y, look));
                }
                x += width;
            }
        }
        html! {
            svg viewBox={ "0 0 " (self.width) " " (self.height) } role="img" aria-label=(step.caption)
                shape-rendering="crispEdges" font-size="5.5" text-anchor="middle" {
                @for (fill, outline) in &paths { path fill=(hex(*fill)) d=(outline) {} }
                path d=(self.grid) stroke="#888" stroke-opacity="0.4" stroke-width="0.4"
                    shape-rendering="auto" {}
                @for (x, y, look) in labels {
                    text x=(x + self.cell_width / 2) y=(y + 7) fill=(hex(look.ink())) { (look.label) }
                }
            }
        }
    }
}

pub(super) fn hex(rgb: u32) -> String {
    format!("#{:06x}", rgb & 0xffffff)
}

/// Up to `most` steps in rows, on a page about 1,000 pixels wide.
pub(crate) fn filmstrip(film: &Film, most: usize) -> String {
    const PAGE: usize = 1020;
    const MARGIN: usize = 14;
    const CAPTION: usize = 20;
    const TITLE: usize = 36;
    let (painter, stills) = (Painter::new(film), film.stills(most));
    let title = film.title_of(stills.len());
    // Labels need room to be read; plain cells can be small. A wide picture gets up to twice the width.
    let shorter_side = painter.width.min(painter.height).max(painter.width / 2);
    let pixels_per_cell = match film.longest(Look::shown) {
        0 => (112 * CELL / shorter_side).clamp(3, 24),
        _ => 24,
    };
    let [width, height] =
        [painter.width, painter.height].map(|units| units * pixels_per_cell / CELL);
    let (pitch_x, pitch_y) =
        (width.max(7 * film.longest_caption()) + MARGIN, CAPTION + height + MARGIN);
    let across = (PAGE / pitch_x).clamp(1, stills.len());
    let page_width = (MARGIN + across * pitch_x).max(2 * MARGIN + 8 * title.chars().count());
    let page_height = TITLE + stills.len().div_ceil(across) * pitch_y;
    let page = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(page_width) height=(page_height)
            viewBox={ "0 0 " (page_width) " " (page_height) } font-family="sans-serif" font-size="12" {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(MARGIN) y="24" font-size="14" { (title) }
            @for (place, step) in stills.iter().enumerate() {
                @let (x, y) = (MARGIN + place % across * pitch_x, TITLE + place / across * pitch_y);
                text x=(x) y=(y + CAPTION - 6) { (step.caption) }
                svg x=(x) y=(y + CAPTION) width=(width) height=(height) { (painter.paint(step)) }
            }
        }
    };
    page.into_string() + "\n"
}
