//! How series look. Each has a mark of its own, so colour is a help and never a need.

use maud::{Markup, html};

/// Okabe and Ito's colours, for readers with any common colour blindness, without their pale yellow.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "currentColor", "#e69f00", "#56b4e9"];
/// Paths from a mark's centre. Each comes filled and hollow.
const SHAPES: [&str; 9] = [
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-6l5.5 10h-11z",
    "m0-6l5 6l-5 6l-5-6z",
    "m0 6l5.5-10h-11z",
    "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
    "m-5-5h10l-10 10h10z",
    "m0-7l2 4.6l4.8.4l-3.6 3.3l1 4.8l-4.2-2.5l-4.2 2.5l1-4.8l-3.6-3.3l4.8-.4z",
    "m6 0l-10 5.5v-11z",
];
/// The marks of a sweep's lines, which stand for several configs and so must look like none. They
/// are strokes, which come in a ring, in a box and bare.
const STROKES: [&str; 6] = [
    "m-4-4l8 8m0-8l-8 8m4-4",
    "m0-5v10m-5-5h10m-5 0",
    "v5m0-5l-4.3-2.5m4.3 2.5l4.3-2.5m-4.3 2.5",
    "m0-5v10m-4.3-7.5l8.6 5m0-5l-8.6 5m4.3-2.5",
    "v-5m0 5l-4.3 2.5m4.3-2.5l4.3 2.5m-4.3-2.5",
    "m-4 4l8-8m-4 4",
];
const SURROUNDS: [&str; 3] =
    ["m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", "m-5-5h10v10h-10z", ""];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];

/// The most series that can be told apart. The styles from this number on are those of sweeps.
pub(super) const MAX_SERIES: usize = 2 * SHAPES.len();

pub(super) type Pixel = (i32, i32);

/// A line in the style of a series, or else a grey one.
pub(super) fn line(pixels: &[Pixel], style: Option<usize>) -> Markup {
    let mut pixels = pixels.to_vec();
    pixels.dedup();
    let points: String = pixels.iter().map(|(x, y)| format!("{x},{y} ")).collect();
    html! {
        polyline points=(points) fill="none" stroke=(style.map_or("#8c8c8c", colour))
            stroke-width=(if style.is_some() { 1.8 } else { 1.0 })
            stroke-dasharray=[style.map(|it| DASHES[it % MAX_SERIES % DASHES.len()])] {}
    }
}

/// A confidence interval between two ends.
pub(super) fn bar(ends: &[Pixel], style: usize) -> Markup {
    let points: String = ends.iter().map(|(x, y)| format!("{x},{y} ")).collect();
    html! { polyline points=(points) stroke=(colour(style)) stroke-width="1.2" {} }
}

/// The path of a small dot.
pub(super) const DOT: &str = "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0";

pub(super) fn dots(pixels: &[Pixel]) -> Markup {
    let outline: String = pixels.iter().map(|(x, y)| format!("M{x} {y}{DOT}")).collect();
    html! { path d=(outline) fill="#8c8c8c" {} }
}

pub(super) fn marks(pixels: &[Pixel], style: usize) -> Markup {
    let (shape, is_sweep) = (shape(style), style >= MAX_SERIES);
    let is_hollow = !is_sweep && style >= SHAPES.len();
    let outline: String = pixels.iter().map(|(x, y)| format!("M{x} {y}{shape}")).collect();
    let fill = if is_hollow { "#fff" } else { colour(style) };
    html! {
        path.hollow[is_hollow] d=(outline) stroke=(colour(style)) stroke-width="1.4"
            fill=(if is_sweep { "none" } else { fill }) {}
    }
}

/// A path from the mark's centre.
pub(super) fn shape(style: usize) -> String {
    match style.checked_sub(MAX_SERIES) {
        Some(line) => {
            [STROKES[line % STROKES.len()], SURROUNDS[line / STROKES.len() % SURROUNDS.len()]]
                .concat()
        }
        None => SHAPES[style % SHAPES.len()].to_owned(),
    }
}

pub(super) fn colour(style: usize) -> &'static str {
    COLOURS[style % MAX_SERIES % COLOURS.len()]
}
