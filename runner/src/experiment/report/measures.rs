//! The figures that a sweep can be plotted and tabled by.

use bytesize::MIB;

use super::{
    axis::{Dimension, Scale},
    plots::{gap_axis, time_axis},
    standings::Standings,
    stats::{Estimate, estimate_geometric_mean, estimate_mean, geometric_mean},
    study::{Contender, Score, Study},
};

pub(super) struct Measure {
    /// The end of its files' names.
    pub(super) name: &'static str,
    pub(super) axis: Dimension,
    /// Its kind of mean and its n.
    pub(super) basis: String,
    /// For each contender, if it belongs to a sweep.
    pub(super) estimates: Vec<Option<Estimate>>,
}

/// The three that are wanted most come first.
pub(super) fn measures(study: &Study, standings: &Standings) -> Vec<Measure> {
    let measure = |name,
                   axis: Dimension,
                   over: &str,
                   values: &dyn Fn(usize, &Contender) -> Vec<f64>| {
        // Times, nodes and memory are compared by their ratios, in a mean as on an axis.
        let is_geometric = axis.is_logarithmic();
        let estimate = |(place, it): (usize, &Contender)| match is_geometric {
            _ if it.variant.params.is_empty() => None,
            true => estimate_geometric_mean(values(place, it)),
            false => estimate_mean(values(place, it)),
        };
        let basis =
            format!("{} means over {over}.", if is_geometric { "Geometric" } else { "Arithmetic" });
        Measure {
            name,
            axis,
            basis,
            estimates: study.contenders.iter().enumerate().map(estimate).collect(),
        }
    };
    let (solved, with_cost) = (&study.common, &study.common_with_cost);
    let effort = |name, axis, figure: fn(Score) -> f64| {
        measure(name, axis, &solved.description, &|_, it| {
            solved.scores_of(it).map(figure).collect()
        })
    };
    let peaks = |_, it: &Contender| {
        let peak = |instance| {
            let bytes = study.entries(it, [instance]).filter_map(|run| run.usage.peak_bytes);
            geometric_mean(bytes.map(|bytes| bytes.max(1) as f64 / MIB as f64))
        };
        solved.instances_of(it).filter_map(peak).collect()
    };
    let costs = |_, it: &Contender| with_cost.scores_of(it).filter_map(|it| it.cost).collect();
    let coverage = |_, it: &Contender| {
        let percent = |&instance: &usize| 100.0 * f64::from(it.scores[instance].is_some());
        standings.instances.iter().map(percent).collect()
    };
    let all = format!("n = {} instances, solved or not", standings.instances.len());
    let (noun, log, linear) = (study.terms().noun(), Scale::Log, Scale::Linear);
    vec![
        measure("gap", gap_axis(study), &with_cost.description, &|_, it| with_cost.gaps_of(it)),
        effort("time", time_axis(study), |score| score.seconds),
        effort("expanded", Dimension::new("expanded nodes", log), |score| score.expanded),
        effort("generated", Dimension::new("generated nodes", log), |score| score.generated),
        measure(
            noun,
            Dimension::new(format!("mean {noun}"), linear),
            &with_cost.description,
            &costs,
        ),
        measure("solved", Dimension::new("instances solved (%)", linear), &all, &coverage),
        measure("score", Dimension::new("mean score", linear), &all, &|place, _| {
            standings.rows[place].scores.clone()
        }),
        measure("memory", Dimension::new("peak memory in MiB", log), &solved.description, &peaks),
    ]
}
