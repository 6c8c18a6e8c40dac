//! An axis with round ticks, and with a place at its end for runs that have no value.
//!
//! `plots.js` follows the same rules when it draws a plot again.

use std::ops::Range;

use super::table::grouped;

/// The value of a run that found nothing.
pub(super) const EDGE: f64 = f64::INFINITY;

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub(super) enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    Log,
    /// Logarithmic, in seconds.
    Time,
}

/// What is asked of an axis.
#[derive(Clone)]
pub(super) struct Dimension {
    pub(super) label: String,
    pub(super) scale: Scale,
    /// The ends, where they are not to follow the values.
    pub(super) ends: [Option<f64>; 2],
}

impl Dimension {
    pub(super) fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, ends: [None; 2] }
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        matches!(self.scale, Scale::Log | Scale::Time)
    }
}

pub(super) struct Axis {
    scale: Scale,
    /// The ends, after [`Scale::straighten`].
    span: Range<f64>,
    pub(super) ticks: Vec<f64>,
}

impl Scale {
    fn straighten(self, value: f64) -> f64 {
        if matches!(self, Self::Log | Self::Time) { value.log10() } else { value }
    }
}

impl Axis {
    /// The share of an axis that lies between its values and its edge.
    const EDGE_GAP: f64 = 0.14;

    /// An axis that holds `values`, with a margin so that no mark sits on the frame.
    pub(super) fn new(
        &Dimension { scale, ends, .. }: &Dimension,
        values: impl Iterator<Item = f64> + Clone,
    ) -> Self {
        let all = values.clone().chain(ends.into_iter().flatten());
        let finite = all.map(|value| scale.straighten(value)).filter(|it| it.is_finite());
        let least = finite.clone().reduce(f64::min).unwrap_or(0.0);
        let most = finite.reduce(f64::max).unwrap_or(0.0);
        let margin = match scale {
            Scale::Log | Scale::Time => ((most - least) * 0.04).max((0.8 - (most - least)) / 2.0),
            _ if most - least > 1e-9 * most.abs() => (most - least) * 0.04,
            _ => (most.abs() * 0.01).max(1.0),
        };
        let [start, end] = ends.map(|end| end.map(|it| scale.straighten(it)));
        let mut span = start.unwrap_or(least - margin)..end.unwrap_or(most + margin);
        let mut ticks = match scale {
            Scale::Log | Scale::Time => logarithmic_ticks(&span),
            _ => linear_ticks(&span, if scale == Scale::Whole { 1.0 } else { 0.0 }),
        };
        // The margin must not suggest a negative gap, or a count between 0 and 1.
        ticks.retain(|&tick| least < 0.0 || scale.straighten(tick) >= 0.0 || scale == Scale::Time);
        if { values }.any(|value| value == EDGE) {
            span.end += (span.end - span.start) * Self::EDGE_GAP;
            ticks.push(EDGE);
        }
        Self { scale, span, ticks }
    }
}

/// Up to seven multiples of 1, 2 or 5 times a power of ten.
fn linear_ticks(span: &Range<f64>, least_step: f64) -> Vec<f64> {
    let rough = (span.end - span.start) / 6.0;
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough);
    let step = step.unwrap_or(10.0 * power).max(least_step);
    let multiples = (span.start / step).ceil() as i64..=(span.end / step).floor() as i64;
    multiples.map(|multiple| multiple as f64 * step).collect()
}

/// Powers of ten, with steps between them on a short axis and gaps on a long one.
fn logarithmic_ticks(span: &Range<f64>) -> Vec<f64> {
    let (factors, stride): (&[f64], _) = match span.end - span.start {
        ..1.1 => (&[1.0, 2.0, 3.0, 5.0, 7.0], 1),
        ..1.8 => (&[1.0, 2.0, 5.0], 1),
        ..3.0 => (&[1.0, 3.0], 1),
        decades => (&[1.0], (decades / 6.0).ceil() as usize),
    };
    let powers = (span.start.floor() as i32..=span.end.floor() as i32).rev().step_by(stride);
    let ticks = powers.flat_map(|power| factors.iter().map(move |it| it * 10_f64.powi(power)));
    ticks.filter(|tick| span.contains(&tick.log10())).collect()
}

impl Axis {
    /// How far along it `value` lies. Within its ends, that is from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let Range { start, end } = self.span;
        let share = (self.scale.straighten(value) - start) / (end - start);
        if value == EDGE {
            0.975
        } else if share.is_nan() {
            -100.0
        } else {
            share.clamp(-100.0, 100.0)
        }
    }

    pub(super) fn tick_text(&self, value: f64) -> String {
        let (unit, suffix) = match (self.scale, value * 1.001) {
            (_, EDGE) => return "unsolved".to_owned(),
            (Scale::Time, ..1e-3) => (1e-6, " µs"),
            (Scale::Time, ..1.0) => (1e-3, " ms"),
            (Scale::Time, _) => (1.0, " s"),
            (Scale::Log, 1e9..) => (1e9, "G"),
            (Scale::Log, 1e6..) => (1e6, "M"),
            (Scale::Log, 1e3..) => (1e3, "k"),
            _ => (1.0, ""),
        };
        let digits = format!("{:.6}", value.abs() / unit);
        let (whole, fraction) = digits.split_once('.').unwrap_or_default();
        let number = format!("{}.{}", grouped(whole), fraction.trim_end_matches('0'));
        format!("{}{}{suffix}", if value < -1e-9 { "−" } else { "" }, number.trim_end_matches('.'))
    }
}
