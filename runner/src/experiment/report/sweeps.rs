//! Plots and tables of a measure against a swept key.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{
    axis::{Dimension, Scale},
    chart::Chart,
    layer::Layer,
    marks::MAX_SERIES,
    measures::Measure,
    plots::Plotted,
    study::Study,
    table::{Cell, Kind, Table},
};
use crate::experiment::plan::plain;

pub(super) struct Sweep<'a> {
    pub(super) key: &'a str,
    /// Its values: numbers in order, and others as they come.
    values: Vec<&'a Value>,
    lines: Vec<Line>,
}

/// The configs that differ in the key alone.
struct Line {
    label: String,
    /// Unless the plots have no room for it.
    style: Option<usize>,
    /// For each value, the place of its config among the contenders.
    places: Vec<Option<usize>>,
}

/// One for each key that has several values.
pub(super) fn sweeps<'a>(study: &'a Study, plotted: &Plotted) -> Vec<Sweep<'a>> {
    let keys = BTreeSet::from_iter(study.contenders.iter().flat_map(|it| it.variant.params.keys()));
    let mut sweeps = Vec::from_iter(keys.into_iter().map(|key| Sweep::new(study, key)));
    sweeps.retain(|sweep| sweep.lines.iter().any(|it| it.places.iter().flatten().count() > 1));
    let mut styles = MAX_SERIES..;
    for sweep in sweeps.iter_mut().filter(|it| it.values.iter().any(|value| value.is_number())) {
        let mut lines = Vec::from_iter(&mut sweep.lines);
        let is_plotted = |&place: &usize| plotted.style(&study.contenders[place]).is_some();
        lines.sort_by_key(|line| !line.places.iter().flatten().any(is_plotted));
        lines.into_iter().take(MAX_SERIES).for_each(|line| line.style = styles.next());
    }
    sweeps
}

impl<'a> Sweep<'a> {
    fn new(study: &'a Study, key: &'a str) -> Self {
        let swept = || {
            let all = study.contenders.iter().enumerate();
            all.filter_map(|(place, it)| Some((place, it.variant, it.variant.params.get(key)?)))
        };
        // 2 and 2.0 are one value.
        let is_same =
            |a: &Value, b: &Value| a == b || a.as_f64().is_some_and(|it| b.as_f64() == Some(it));
        let mut values = Vec::<&Value>::new();
        for (.., value) in swept() {
            if !values.iter().any(|known| is_same(known, value)) {
                values.push(value);
            }
        }
        let number = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
        let (mut lines, mut by_label) = (Vec::new(), HashMap::new());
        for (place, variant, value) in swept() {
            let line = *by_label.entry(variant.label_without(key)).or_insert_with_key(|label| {
                lines.push(Line {
                    label: label.clone(),
                    style: None,
                    places: vec![None; values.len()],
                });
                lines.len() - 1
            });
            let column = values.iter().position(|known| is_same(known, value));
            lines[line].places[column.expect("each value was listed")] = Some(place);
        }
        Self { key, values, lines }
    }

    fn name(&self, measure: &Measure) -> String {
        let key = self.key.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        format!("sweep-{key}-{}", measure.name)
    }

    /// A row for each line, and a column for each value.
    pub(super) fn table(&self, measure: &Measure) -> Table {
        let cell = |place: &Option<usize>| {
            Cell::maybe(place.and_then(|it| measure.estimates[it]), Cell::Brief)
        };
        let row = |line: &Line| {
            [Cell::text(&line.label)].into_iter().chain(line.places.iter().map(cell)).collect()
        };
        let titles = Vec::from_iter(self.values.iter().map(|value| plain(value)));
        let columns = titles.iter().map(|title| (title.as_str(), Kind::Estimate));
        let unit = if measure.axis.scale == Scale::Time { " (s)" } else { "" };
        let basis = format!(
            "Rows are configs, columns are values of {}, and cells are the {}{unit}. {}",
            self.key, measure.axis.label, measure.basis
        );
        let columns = [("config", Kind::Text)].into_iter().chain(columns);
        Table::new(&self.name(measure), basis, columns, self.lines.iter().map(row))
    }

    /// It shows the values that are numbers, if there are several.
    pub(super) fn plot(&self, measure: &Measure) -> Option<Chart> {
        let numbers = Vec::from_iter(self.values.iter().map_while(|value| value.as_f64()));
        let [least, .., most] = numbers[..] else { return None };
        let scale = match numbers.iter().all(|it| it.fract() == 0.0) {
            _ if least > 0.0 && most >= 16.0 * least => Scale::Log,
            true => Scale::Whole,
            false => Scale::Linear,
        };
        let mut layers = Vec::new();
        for Line { label, style, places } in &self.lines {
            let Some(style) = *style else { continue };
            let estimates = places.iter().map(|place| measure.estimates[(*place)?]);
            let mut points = Vec::new();
            for (&x, estimate) in numbers.iter().zip(estimates) {
                let Some(estimate) = estimate else { continue };
                layers.extend(Layer::bar(label, style, x, estimate));
                points.push((x, estimate.value));
            }
            if !points.is_empty() {
                layers.push(Layer::Series { label: label.clone(), style, points, is_curve: false });
            }
        }
        let mut basis = format!("{} Bars are 95% confidence intervals.", measure.basis);
        if self.lines.len() > MAX_SERIES {
            basis +=
                &format!(" It shows {MAX_SERIES} of the {} rows of its table.", self.lines.len());
        }
        let axes = [Dimension::new(self.key, scale), measure.axis.clone()];
        Chart::new(&self.name(measure), [&basis, ""], axes, layers)
    }
}
