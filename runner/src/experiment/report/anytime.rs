//! Plots of how solutions improve while the searches run.

use statewalk_core::plugin::host::SolutionValue;

use super::{
    axis::{Dimension, Scale},
    chart::Chart,
    layer::{Layer, Point},
    plots::{Plotted, time_axis},
    stats::mean,
    study::{MIN_SECONDS, Study, nodes, quality, seconds},
};
use crate::solving::Record;

/// What a search's progress is measured in.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    Time,
    Nodes,
}

impl Effort {
    fn name_and_axis(self, study: &Study) -> (&'static str, Dimension) {
        match self {
            Self::Time => ("time", time_axis(study)),
            Self::Nodes => ("nodes", Dimension::new("expanded nodes", Scale::Log)),
        }
    }
}

pub(super) fn plots(
    study: &Study,
    plotted: &Plotted,
    effort: Effort,
) -> impl Iterator<Item = Chart> {
    cost_over(study, plotted, effort).into_iter().chain(score_over(study, plotted, effort))
}

fn cost_over(study: &Study, plotted: &Plotted, effort: Effort) -> Option<Chart> {
    let common = &study.common_with_cost;
    let mut layers = plotted.curves(|contender| {
        let entries = study.entries(contender, common.instances_of(contender));
        let histories = Vec::from_iter(entries.map(|it| history(&it.record, effort, |it| it)));
        // A mean over only the runs that have a solution would favour the easy instances.
        let start = first_times(&histories).reduce(f64::max);
        start.map_or(Vec::new(), |start| staircase(&histories, start))
    });
    let ends = run_on(&mut layers)?;
    let best_costs =
        common.instances.iter().filter_map(|&it| study.best_cost(study.baseline(), it));
    let best = mean(best_costs.map(SolutionValue::number))?;
    let points = ends.map(|time| (time, best)).into();
    layers.insert(0, Layer::Reference { label: "best known".to_owned(), points });
    let (noun, (name, x)) = (study.terms().noun(), effort.name_and_axis(study));
    let basis = format!(
        "The arithmetic mean of the best {noun} so far, over {}. A line starts once each of its runs \
         has a solution.",
        common.description
    );
    let y = Dimension::new(format!("mean {noun}"), Scale::Linear);
    Chart::new(&format!("cost-over-{name}"), [&basis, ""], [x, y], layers)
}

fn score_over(study: &Study, plotted: &Plotted, effort: Effort) -> Option<Chart> {
    let mut layers = plotted.curves(|contender| {
        let mut histories = Vec::new();
        for instance in study.all_instances() {
            let Some(best) = study.best_cost(contender, instance) else { continue };
            let entries = study.entries(contender, [instance]);
            histories.extend(entries.map(|it| history(&it.record, effort, |it| quality(it, best))));
        }
        let start = first_times(&histories).reduce(f64::min);
        start.map_or(Vec::new(), |it| [vec![(it, 0.0)], staircase(&histories, it)].concat())
    });
    run_on(&mut layers)?;
    let (noun, (name, x)) = (study.terms().noun(), effort.name_and_axis(study));
    let rule = match study.terms().maximises() {
        true => "its value so far divided by the best known".to_owned(),
        false => format!("the best known {noun} divided by its own so far"),
    };
    let known =
        study.all_instances().filter_map(|it| study.best_cost(study.baseline(), it)).count();
    let basis = format!(
        "A run scores {rule}, and 0 until it has a solution. The arithmetic mean is over the \
         n = {known} instances with a known solution."
    );
    let (advice, y) =
        ("Higher and further left is better.", Dimension::new("mean score", Scale::Linear));
    Chart::new(&format!("score-over-{name}"), [&basis, advice], [x, y], layers)
}

/// A solution that has been found stays, so each line runs on to past the end of the last. Gives the
/// ends of them all.
fn run_on(layers: &mut [Layer]) -> Option<[f64; 2]> {
    let times = || layers.iter().flat_map(Layer::points).map(|point| point.0);
    let ends = [times().reduce(f64::min)?, 1.5 * times().reduce(f64::max)?];
    for layer in layers {
        if let Layer::Series { points, .. } = layer {
            points.extend(points.last().map(|last| (ends[1], last.1)));
        }
    }
    Some(ends)
}

/// The effort and `value` at each solution of a run, and at its end. It is empty without a solution.
fn history(record: &Record, effort: Effort, value: impl Fn(f64) -> f64) -> Vec<Point> {
    let Some(last) = record.solution_value() else { return Vec::new() };
    let spent = |seconds: f64, expanded: Option<u64>| match effort {
        Effort::Time => Some(seconds.max(MIN_SECONDS)),
        Effort::Nodes => expanded.map(nodes),
    };
    let earlier = record.improvements.iter();
    let earlier =
        earlier.map(|it| (spent(it.seconds, it.expanded), it.value.unwrap_or(it.cost as f64)));
    let all = earlier.chain([(spent(seconds(record), Some(record.expanded)), last.number())]);
    all.filter_map(|(spent, cost)| Some((spent?, value(cost)))).collect()
}

fn first_times(histories: &[Vec<Point>]) -> impl Iterator<Item = f64> {
    histories.iter().filter_map(|history| Some(history.first()?.0))
}

/// The corners of the mean of `histories` from `start` on. Each is 0 before its first point.
fn staircase(histories: &[Vec<Point>], start: f64) -> Vec<Point> {
    // At some time, the sum changes by so much.
    let mut changes: Vec<Point> = Vec::new();
    for history in histories {
        let mut before = 0.0;
        for &(time, value) in history {
            changes.push((time, value - before));
            before = value;
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (past, coming) = changes.split_at(changes.partition_point(|change| change.0 <= start));
    let count = histories.len() as f64;
    let mut sum: f64 = past.iter().map(|change| change.1).sum();
    let mut corners = vec![(start, sum / count)];
    for &(time, change) in coming.iter().filter(|change| change.1 != 0.0) {
        corners.extend([(time, sum / count), (time, (sum + change) / count)]);
        sum += change;
    }
    corners.extend(coming.last().map(|&(end, _)| (end, sum / count)));
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_staircase_is_the_mean_at_each_time() {
        let first = vec![(1.0, 12.0), (2.0, 10.0), (4.0, 6.0), (5.0, 6.0)];
        let second = vec![(3.0, 20.0), (3.5, 20.0)];
        let corners = [(3.0, 15.0), (4.0, 15.0), (4.0, 13.0), (5.0, 13.0)];
        assert_eq!(staircase(&[first, second.clone()], 3.0), corners);
        let corners = [(1.0, 0.0), (3.0, 0.0), (3.0, 10.0), (3.5, 10.0)];
        assert_eq!(staircase(&[Vec::new(), second], 1.0), corners);
    }
}
