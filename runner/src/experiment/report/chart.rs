//! Draws a plot as SVG.

use maud::{Markup, html};
use serde_json::json;

use super::{
    axis::{Axis, Dimension},
    layer::{Layer, Point},
    marks,
};
use crate::output::printable;

/// The frame's place. The plot is narrow enough to be read on a phone, and in a paper's column.
const LEFT: i32 = 78;
const TOP: i32 = 8;
const HEIGHT: i32 = 280;
const LINE: i32 = 19;
/// A generous width of one character.
const CHARACTER: usize = 7;

pub(super) struct Chart {
    /// The stem of its file's name.
    pub(super) name: String,
    pub(super) title: Option<String>,
    /// What its figures are of: their n and their kind of mean. It goes wherever the plot goes.
    pub(super) basis: String,
    /// How to read it, on the page.
    pub(super) advice: String,
    pub(super) x: Dimension,
    pub(super) y: Dimension,
    pub(super) layers: Vec<Layer>,
}

impl Chart {
    /// There is no plot without a point.
    pub(super) fn new(
        name: &str,
        [basis, advice]: [&str; 2],
        [x, y]: [Dimension; 2],
        layers: Vec<Layer>,
    ) -> Option<Self> {
        let is_empty = layers.iter().all(|layer| layer.points().is_empty());
        let [name, basis, advice] = [name, basis, advice].map(str::to_owned);
        (!is_empty).then_some(Self { name, title: None, basis, advice, x, y, layers })
    }

    /// A file has its own paper, and its basis at the foot. On the page, the legend has buttons.
    pub(super) fn svg(&self, is_file: bool) -> Markup {
        let is_scatter = matches!(self.layers[..], [Layer::Scatter(_)]);
        let frame_width = if is_scatter { HEIGHT } else { 400 };
        let width = LEFT + frame_width + 26;
        let across = width as usize / CHARACTER;
        let titles =
            self.title.iter().flat_map(|it| textwrap::wrap(it, across * 4 / 5)).collect::<Vec<_>>();
        let top = TOP + LINE * titles.len() as i32;
        let (legend, legend_height) = self.legend(width, is_file);
        let legend_top = top + HEIGHT + 66;
        let foot = if is_file { textwrap::wrap(&self.basis, across * 8 / 7) } else { Vec::new() };
        let height = legend_top + legend_height + 14 * foot.len() as i32 - 4;
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="13"
                fill="currentColor" role="group" aria-label={ (self.y.label) " against " (self.x.label) } {
                @if is_file { rect width="100%" height="100%" fill="#fff" {} }
                @for (line, row) in titles.iter().zip(1..) {
                    text x=(width / 2) y=(row * LINE - 3) text-anchor="middle" font-weight="bold" { (printable(line)) }
                }
                g transform={ "translate(" (LEFT) " " (top) ")" } { (self.frame(frame_width, is_scatter, is_file)) }
                g transform={ "translate(8 " (legend_top) ")" } { (legend) }
                @for (line, row) in foot.iter().zip(0..) {
                    text x="8" y=(legend_top + legend_height + 14 * row) font-size="10.5" { (printable(line)) }
                }
            }
        }
    }

    fn frame(&self, width: i32, is_scatter: bool, is_file: bool) -> Markup {
        let points = || self.layers.iter().flat_map(Layer::points);
        let axis = |dimension, own: usize| {
            let both = points().flat_map(|&(x, y)| [(0, x), (1, y)]);
            Axis::new(dimension, both.filter(|it| is_scatter || it.0 == own).map(|it| it.1))
        };
        let (x, y) = (axis(&self.x, 0), axis(&self.y, 1));
        let across = |value| (x.share(value) * f64::from(width)).round() as i32;
        let down = |value| ((1.0 - y.share(value)) * f64::from(HEIGHT)).round() as i32;
        let pixels =
            |points: &[Point]| Vec::from_iter(points.iter().map(|it| (across(it.0), down(it.1))));
        let values = || points().flat_map(|&(x, y)| [x, y]);
        let diagonal =
            [values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max)];
        let label = |it: &Dimension, room: i32| {
            let scale = if it.is_logarithmic() { " (log scale)" } else { "" };
            shortened(&it.label, room as usize / CHARACTER - scale.len()) + scale
        };
        let axes = (!is_file && !is_scatter).then(|| {
            json!([(&self.x, width), (&self.y, HEIGHT)].map(|(it, length)| {
                json!({ "scale": it.scale, "ends": it.ends, "length": length })
            }))
        });
        html! {
            g data-axes=[axes] {
                g stroke="#888" stroke-opacity="0.3" {
                    @for &tick in &x.ticks { path d={ "M" (across(tick)) " 0v" (HEIGHT) } {} }
                    @for &tick in &y.ticks { path d={ "M0 " (down(tick)) "h" (width) } {} }
                }
                g text-anchor="middle" {
                    @for (&tick, place) in x.ticks.iter().zip(0..) {
                        // Beside the wide word at the edge, and on a narrow frame, some ticks go unnamed.
                        @let is_crowded = x.ticks.last().is_some_and(|&last| last.is_infinite() && last != tick && across(last) - across(tick) < 52)
                            || is_scatter && x.ticks.len() > 5 && place % 2 == 1 && tick.is_finite();
                        @if !is_crowded { text x=(across(tick)) y=(HEIGHT + 18) { (x.tick_text(tick)) } }
                    }
                }
                g text-anchor="end" {
                    @for &tick in &y.ticks { text x="-5" y=(down(tick) + 4) { (y.tick_text(tick)) } }
                }
            }
            path d={ "M0 0v" (HEIGHT) "h" (width) } fill="none" stroke="currentColor" {}
            g text-anchor="middle" {
                text x=(width / 2) y=(HEIGHT + 40) { (label(&self.x, width + 50)) }
                text transform="rotate(-90)" x=(-HEIGHT / 2 - 14) y=(14 - LEFT) { (label(&self.y, HEIGHT + 70)) }
            }
            // It cuts off what lies beyond the ends that were set.
            svg width=(width) height=(HEIGHT) {
                @if is_scatter { (marks::line(&pixels(&diagonal.map(|it| (it, it))), None)) }
                @for layer in &self.layers { (layer.draw(&pixels(layer.points()), is_file)) }
            }
        }
    }

    /// It and its height.
    fn legend(&self, width: i32, is_file: bool) -> (Markup, i32) {
        let entries = Vec::from_iter(self.layers.iter().filter_map(Layer::entry));
        let room = (width as usize - 60) / CHARACTER;
        let longest = entries.iter().map(|it| it.0.chars().count()).max().unwrap_or(0).min(room);
        let pitch = (CHARACTER * longest) as i32 + 62;
        let rows = entries.len().div_ceil(((width - 8) / pitch).max(1) as usize) as i32;
        let legend = html! {
            @for (&(label, style), place) in entries.iter().zip(0..) {
                @let is_button = !is_file && style.is_some();
                g transform={ "translate(" (place / rows * pitch) " " (place % rows * LINE) ")" }
                    data-hides=[is_button.then_some(label)] role=[is_button.then_some("button")]
                    tabindex=[is_button.then_some(0)] aria-pressed=[is_button.then_some(true)] {
                    @if is_button { rect y="-13" width=(pitch - 4) height=(LINE) fill="transparent" {} }
                    (marks::line(&[(0, -4), (36, -4)], style))
                    @if let Some(style) = style { (marks::marks(&[(18, -4)], style)) }
                    text x="42" { (shortened(label, room)) }
                }
            }
        };
        (legend, rows * LINE)
    }
}

/// `text` without its middle, if it has more than `most` characters.
fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = printable(text).chars().collect();
    if characters.len() <= most {
        return characters.into_iter().collect();
    }
    let (start, end) = (&characters[..most / 3], &characters[characters.len() - most * 2 / 3..]);
    start.iter().chain(&['…']).chain(end).collect()
}
