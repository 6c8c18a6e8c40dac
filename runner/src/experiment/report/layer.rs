//! The things that a plot shows: lines, marks, bars and dots.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde_json::json;
use statewalk_core::plugin::rounded;

use super::{
    marks::{self, Pixel},
    stats::Estimate,
};
use crate::output::printable;

pub(super) type Point = (f64, f64);

pub(super) enum Layer {
    /// A line with an entry in the legend. A curve has a few marks, and any other one at each point.
    Series { label: String, style: usize, points: Vec<Point>, is_curve: bool },
    /// A confidence interval that belongs to the series with this label and style.
    Bar { label: String, style: usize, points: Vec<Point> },
    /// A grey line between points of other layers.
    Line(Vec<Point>),
    /// A level grey line with an entry in the legend.
    Reference { label: String, points: Vec<Point> },
    /// Grey dots.
    Dots(Vec<Point>),
    /// Small dots on two equal axes, over the line on which both values are the same.
    Scatter(Vec<Point>),
}

impl Layer {
    /// The bar of `estimate` at `x`, if it has an interval.
    pub(super) fn bar(label: &str, style: usize, x: f64, estimate: Estimate) -> Option<Self> {
        let (low, high) = estimate.interval?;
        Some(Self::Bar { label: label.to_owned(), style, points: vec![(x, low), (x, high)] })
    }

    pub(super) fn points(&self) -> &[Point] {
        let (Self::Series { points, .. }
        | Self::Bar { points, .. }
        | Self::Line(points)
        | Self::Reference { points, .. }
        | Self::Dots(points)
        | Self::Scatter(points)) = self;
        points
    }

    /// Its label and its style in the legend.
    pub(super) fn entry(&self) -> Option<(&str, Option<usize>)> {
        match self {
            Self::Series { label, style, .. } => Some((label, Some(*style))),
            Self::Reference { label, .. } => Some((label, None)),
            _ => None,
        }
    }

    /// Draws it with its points at `pixels`. On the page it carries its values, from which `plots.js`
    /// draws it again when a series is hidden.
    pub(super) fn draw(&self, pixels: &[Pixel], is_file: bool) -> Markup {
        let (drawing, marked, shape) = match *self {
            Self::Series { style, is_curve, .. } => {
                let marked = marked(pixels, style, is_curve);
                let at = Vec::from_iter(marked.iter().map(|&place| pixels[place]));
                let drawing =
                    html! { (marks::line(pixels, Some(style))) (marks::marks(&at, style)) };
                (drawing, marked, marks::shape(style))
            }
            Self::Bar { style, .. } => (marks::bar(pixels, style), Vec::new(), String::new()),
            Self::Line(_) | Self::Reference { .. } => {
                (marks::line(pixels, None), Vec::new(), String::new())
            }
            Self::Dots(_) => {
                (marks::dots(pixels), (0..pixels.len()).collect(), marks::DOT.to_owned())
            }
            Self::Scatter(_) => return scatter(pixels),
        };
        // The axes that must hold it.
        let (series, spans) = match self {
            Self::Series { label, .. } | Self::Bar { label, .. } => (Some(label), "xy"),
            Self::Reference { .. } => (None, "y"),
            Self::Dots(_) => (None, "xy"),
            _ => (None, ""),
        };
        let brief = |&(x, y): &Point| [x, y].map(rounded);
        let values = (!is_file).then(|| {
            json!({
                "line": Vec::from_iter(thinned(self.points()).iter().map(brief)),
                "marks": Vec::from_iter(marked.iter().map(|&place| brief(&self.points()[place]))),
                "shape": shape,
                "spans": spans,
            })
        });
        html! { g data-series=[series.map(|it| printable(it))] data-values=[values] { (drawing) } }
    }
}

/// The places of the points that get a mark. Those of a curve are spaced out from its end, and
/// staggered so that equal lines all show.
fn marked(pixels: &[Pixel], style: usize, is_curve: bool) -> Vec<usize> {
    let mut marked = Vec::from_iter((0..pixels.len()).rev());
    if is_curve && !pixels.is_empty() {
        let distance = |a: Pixel, b: Pixel| (a.0 - b.0).abs() + (a.1 - b.1).abs();
        marked.dedup_by(|a, b| distance(pixels[*a], pixels[*b]) < 70 + 5 * style as i32);
        marked.push(0);
    }
    marked
}

/// About as many points as a plot can show. Of each group it keeps the ends, the highest and the lowest.
fn thinned(points: &[Point]) -> Vec<Point> {
    const GROUPS: usize = 300;
    let mut kept = Vec::new();
    for group in points.chunks(points.len().div_ceil(GROUPS).max(1)) {
        let by_height = |a: &usize, b: &usize| group[*a].1.total_cmp(&group[*b].1);
        let all = 0..group.len();
        let extremes = [all.clone().min_by(by_height), all.max_by(by_height)];
        let mut places = Vec::from_iter(extremes.into_iter().flatten().chain([0, group.len() - 1]));
        places.sort_unstable();
        places.dedup();
        kept.extend(places.into_iter().map(|place| group[place]));
    }
    kept
}

fn scatter(pixels: &[Pixel]) -> Markup {
    // Dots that would cover each other become one, which bounds the size of the file.
    let (cell, least_radius) = if pixels.len() > 2000 { (4, 2) } else { (1, 3) };
    let mut dots = BTreeMap::new();
    for &(x, y) in pixels {
        dots.entry((x / cell, y / cell)).or_insert(((x, y), 0_u32)).1 += 1;
    }
    html! {
        g fill=(marks::colour(0)) fill-opacity="0.6" {
            @for ((x, y), count) in dots.into_values() {
                circle cx=(x) cy=(y) r=(least_radius + (count + 2).ilog(4)) {}
            }
        }
    }
}
