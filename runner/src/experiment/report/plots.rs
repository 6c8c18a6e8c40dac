//! Plots of how the runs ended.

use std::collections::HashSet;

use statewalk_core::Status;

use super::{
    axis::{Dimension, EDGE, Scale},
    chart::Chart,
    layer::{Layer, Point},
    marks::MAX_SERIES,
    stats::estimate_mean,
    study::{Contender, Study, is_solved, nodes, seconds},
    tables::lacking_gaps,
};
use crate::solving::Record;

pub(super) fn time_axis(study: &Study) -> Dimension {
    Dimension::new(study.time_noun(), Scale::Time)
}

pub(super) fn gap_axis(study: &Study) -> Dimension {
    Dimension::new(
        format!("mean gap to the best known {} (%)", study.terms().noun()),
        Scale::Linear,
    )
}

/// The contenders that a legend has room for, in their order. The place of each is its style, which
/// is the same in all plots.
pub(super) struct Plotted<'a>(pub(super) Vec<&'a Contender<'a>>);

impl<'a> Plotted<'a> {
    /// The first that are `wanted`.
    pub(super) fn new(wanted: impl Iterator<Item = &'a Contender<'a>>) -> Self {
        let mut seen = HashSet::new();
        let mut all = Vec::from_iter(wanted.filter(|it| seen.insert(it.index)).take(MAX_SERIES));
        all.sort_by_key(|it| it.index);
        Self(all)
    }

    pub(super) fn style(&self, contender: &Contender) -> Option<usize> {
        self.0.iter().position(|it| it.index == contender.index)
    }

    /// A curve for each that has points.
    pub(super) fn curves(&self, points: impl Fn(&Contender) -> Vec<Point>) -> Vec<Layer> {
        let layer = |(style, it): (_, &&Contender)| Layer::Series {
            label: it.label.clone(),
            style,
            points: points(it),
            is_curve: true,
        };
        self.0.iter().enumerate().map(layer).filter(|it| !it.points().is_empty()).collect()
    }
}

/// One for solutions, and one for proofs where those are fewer.
pub(super) fn cactuses(study: &Study, plotted: &Plotted) -> Vec<Chart> {
    let cactus = |name, deed: &str, counts: fn(&Record) -> bool| {
        let points = |contender: &Contender| {
            let records =
                study.entries(contender, study.all_instances()).map(|entry| &entry.record);
            let mut times: Vec<f64> =
                records.filter(|record| counts(record)).map(seconds).collect();
            times.sort_by(f64::total_cmp);
            (1..).map(f64::from).zip(times).collect()
        };
        let basis = format!(
            "Each config's runs that {deed}, from quickest to slowest, of {}.",
            study.extent()
        );
        let runs = format!("runs that {deed}, of {}", study.plan.jobs_of(0).len());
        let axes = [Dimension::new(runs, Scale::Whole), time_axis(study)];
        Chart::new(
            name,
            [&basis, "Lower and further right is better."],
            axes,
            plotted.curves(points),
        )
    };
    let mut plots = Vec::from_iter(cactus("cactus", "ended with an answer", is_solved));
    if study.results.iter().any(|(_, entry)| entry.record.status == Status::Solved) {
        let is_proved = |record: &Record| is_solved(record) && record.status != Status::Solved;
        plots.extend(cactus("cactus-proved", "proved their answer", is_proved));
    }
    plots
}

pub(super) fn quality_against_time(study: &Study, plotted: &Plotted) -> Option<Chart> {
    let common = &study.common_with_cost;
    let places =
        Vec::from_iter(study.contenders.iter().filter_map(|it| Some((it, study.place(it)?))));
    let mut others = Vec::new();
    let (mut layers, mut marks) = (Vec::new(), Vec::new());
    // Neighbours in a sweep differ in its last key alone.
    let are_neighbours = |a: &Contender, b: &Contender| {
        let mut pairs = a.variant.params.values().zip(b.variant.params.values()).rev().skip(1);
        a.variant.run == b.variant.run && pairs.all(|(a, b)| a == b)
    };
    for sweep in places.chunk_by(|a, b| are_neighbours(a.0, b.0)) {
        layers.push(Layer::Line(sweep.iter().map(|it| it.1).collect()));
    }
    for (contender, point) in places {
        let Some(style) = plotted.style(contender) else {
            others.push(point);
            continue;
        };
        let (label, gap) = (contender.label.clone(), estimate_mean(common.gaps_of(contender))?);
        marks.extend(Layer::bar(&label, style, point.0, gap));
        marks.push(Layer::Series { label, style, points: vec![point], is_curve: false });
    }
    let rest = if others.is_empty() { "" } else { " Grey dots are the other configs." };
    layers.push(Layer::Dots(others));
    layers.extend(marks);
    let basis = format!(
        "The geometric mean of the time and the arithmetic mean of the gap, over {}. Bars are 95% \
         confidence intervals, and grey lines join the values of a sweep.{rest}",
        common.description,
    );
    let advice = format!("Lower and further left is better.{}", lacking_gaps(study));
    Chart::new(
        "quality-against-time",
        [&basis, &advice],
        [time_axis(study), gap_axis(study)],
        layers,
    )
}

/// The time, nodes and cost of `contender`'s runs against the baseline's.
pub(super) fn scatters(study: &Study, contender: &Contender) -> Vec<Chart> {
    let (baseline, terms) = (study.baseline(), study.terms());
    let scatter = |measure: &str, scale, value: fn(&Record) -> Option<f64>| {
        let place = |job| {
            let record = &study.results.get(job)?.record;
            Some(value(record).filter(|_| is_solved(record)).unwrap_or(EDGE))
        };
        let jobs = study.plan.jobs_of(baseline.index).zip(study.plan.jobs_of(contender.index));
        let points = jobs.filter_map(|(base, own)| place(base).zip(place(own))).collect();
        let axes = [baseline, contender].map(|it| Dimension::new(&it.label, scale));
        let name = format!("scatter-{}-{measure}", contender.index + 1);
        let basis =
            format!("A dot for each run, larger where several coincide; {}.", study.extent());
        let title = Some(if measure == "time" { study.time_noun() } else { measure }.to_owned());
        Chart::new(&name, [&basis, ""], axes, vec![Layer::Scatter(points)])
            .map(|it| Chart { title, ..it })
    };
    let plots = [
        scatter("time", Scale::Time, |record| Some(seconds(record))),
        scatter("expanded", Scale::Log, |record| Some(nodes(record.expanded))),
        scatter(terms.noun(), terms.value().map_or(Scale::Whole, |_| Scale::Linear), |record| {
            Some(record.solution_value()?.number())
        }),
    ];
    plots.into_iter().flatten().collect()
}
