//! A film in the terminal: as many steps side by side as fit, with their captions below.

use std::io::{self, BufWriter, Write};

use anstyle::{RgbColor, Style};

use super::{
    film::{Film, MAX_STILLS, Scene, Step},
    grids::{Grids, Look, longest},
};

const GAP: &str = "   ";
/// A longer line of text is wrapped.
const TEXT_WIDTH: usize = 72;

pub(super) fn print(film: &Film) -> io::Result<()> {
    let output = &mut BufWriter::new(io::stdout().lock());
    let is_list = matches!(film.scene, Scene::Facts(_));
    let sample = film.sample(if is_list { usize::MAX } else { MAX_STILLS });
    let steps = Vec::from_iter(sample.iter().map(|&step| &film.steps[step]));
    writeln!(output, "{}", film.title_of(steps.iter().copied()))?;
    match &film.scene {
        Scene::Facts(facts) => {
            for (number, step) in steps.iter().enumerate() {
                writeln!(output, "\n{}", step.line())?;
                facts.lines(number).try_for_each(|line| writeln!(output, "{line}"))?;
            }
        }
        Scene::Texts(texts) => {
            let mut stills = Vec::from_iter(sample.iter().map(|&step| wrapped(&texts[step])));
            let width = longest(stills.iter().flatten());
            stills.iter_mut().flatten().for_each(|line| *line = format!("{line:width$}"));
            print_bands(output, &steps, &stills, width)?;
        }
        Scene::Grids(grids) => {
            let painter = Painter::new(grids);
            let stills = Vec::from_iter(grids.stills(&sample).iter().map(|it| painter.paint(it)));
            if film.is_overview {
                writeln!(output)?;
                stills[0].iter().try_for_each(|line| writeln!(output, "{}", line.trim_end()))?;
                print_captions(output, &steps)?;
            } else {
                print_bands(output, &steps, &stills, painter.width())?;
            }
        }
    }
    film.remark.iter().try_for_each(|remark| writeln!(output, "\n{remark}"))?;
    output.flush()
}

pub(super) fn wrapped(lines: &[String]) -> Vec<String> {
    lines.iter().flat_map(|line| textwrap::wrap(line, TEXT_WIDTH)).map(String::from).collect()
}

/// Each line of each of the `stills` is `width` characters wide.
fn print_bands(
    output: &mut impl Write,
    steps: &[&Step],
    stills: &[Vec<String>],
    width: usize,
) -> io::Result<()> {
    let pitch = longest(steps.iter().map(|step| &step.heading)).max(width);
    let screen =
        console::Term::stdout().size_checked().map_or(80, |(_, columns)| usize::from(columns));
    let across = ((screen + GAP.len()) / (pitch + GAP.len())).max(1);
    let (blank, gap) = (" ".repeat(width), " ".repeat(pitch - width) + GAP);
    for (steps, stills) in steps.chunks(across).zip(stills.chunks(across)) {
        let headings = Vec::from_iter(steps.iter().map(|it| format!("{:pitch$}", it.heading)));
        writeln!(output, "\n{}", headings.join(GAP).trim_end())?;
        for row in 0..stills.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = Vec::from_iter(stills.iter().map(|it| &**it.get(row).unwrap_or(&blank)));
            writeln!(output, "{}", parts.join(&gap).trim_end())?;
        }
        print_captions(output, steps)?;
    }
    Ok(())
}

fn print_captions(output: &mut impl Write, steps: &[&Step]) -> io::Result<()> {
    let lines = Vec::from_iter(steps.iter().filter(|it| it.is_move).map(|it| it.line()));
    if lines.is_empty() { Ok(()) } else { writeln!(output, "\n{}", lines.join("\n")) }
}

struct Painter<'a> {
    grids: &'a Grids,
    /// The width of the rows' headings, with a space.
    margin: usize,
    cell_width: usize,
    /// Each look, ready to print.
    painted: Vec<String>,
}

impl<'a> Painter<'a> {
    fn new(grids: &'a Grids) -> Self {
        let has_colour =
            anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        // Two characters make a coloured cell square; labels need a space between them.
        let label_width = match (has_colour, grids.longest(Look::shown)) {
            (true, 0 | 1) => 1,
            (true, longest) => longest + 1,
            (false, _) => grids.longest(|look| &look.label),
        };
        let space = if grids.is_chart() { "" } else { " " };
        let paint = |look: &Look| {
            let colour =
                |rgb: u32| Some(RgbColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8).into());
            let style = match look.fill.filter(|_| has_colour) {
                Some(fill) => Style::new().bg_color(colour(fill)).fg_color(colour(look.ink())),
                None => Style::new(),
            };
            let label = if has_colour { look.shown() } else { &look.label };
            format!("{style}{label:>label_width$}{space}{style:#}")
        };
        let margin = longest(&grids.row_headings) + usize::from(!grids.row_headings.is_empty());
        let painted = grids.looks.iter().map(paint).collect();
        Self { grids, margin, cell_width: label_width + space.len(), painted }
    }

    fn width(&self) -> usize {
        self.margin + self.grids.columns * self.cell_width
    }

    fn paint(&self, cells: &[u32]) -> Vec<String> {
        let (grids, margin) = (self.grids, self.margin);
        let mut top = String::new();
        for (column, heading) in grids.column_headings.iter().enumerate() {
            let (left, used) = (margin + column * self.cell_width, top.chars().count());
            // One that would touch the heading before it is left out.
            if !heading.is_empty() && (used < left || used == 0) {
                top = format!("{top:left$}{heading}");
            }
        }
        let top = (!top.is_empty()).then(|| format!("{top:0$}", self.width()));
        let line = |(row, cells): (usize, &[u32])| {
            let heading = grids.row_headings.get(row).map_or("", String::as_str);
            let mut line = format!("{heading:margin$}");
            line.extend(cells.iter().map(|&look| &*self.painted[look as usize]));
            line
        };
        top.into_iter().chain(cells.chunks(grids.columns).enumerate().map(line)).collect()
    }
}
