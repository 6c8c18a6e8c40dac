//! What a stage will cost, from a small table of its cosets and from random sequences of its moves.

use super::{
    perimeter::{self, MOST_RADIUS},
    stage::Stage,
};
use crate::{
    Stop,
    engines::groups::Metered,
    group::logarithm::{exp, ln},
};

/// The numbers are logarithms, and all growth is for one unit of cost.
#[derive(Clone)]
pub(super) struct Forecast {
    /// The number of hashes, and the number of cosets that share each.
    cosets: f64,
    hidden: f64,
    /// How the sequences of moves grow, and how the cosets do.
    branching: f64,
    growth: f64,
    views: f64,
    /// The sequences that reach the goal for each that is an ending, with what a trial has added.
    idle: f64,
    /// The cosets within each distance, as far as they were counted.
    within: Vec<f64>,
    unit: f64,
    pub(super) is_tried: bool,
}

impl Forecast {
    const PROBE_BYTES: usize = 96 << 10;
    /// The lookups that an ending takes even if the table has every coset.
    const LEAST_WORK: f64 = 120.0;

    /// A hopeful guess from the sizes of the subgroups alone.
    pub(super) fn guess(ln_index: f64, branching: f64) -> Self {
        let (growth, within) = (0.9 * branching, vec![0.0]);
        Self {
            cosets: ln_index,
            hidden: 0.0,
            branching,
            growth,
            views: ln(2.0),
            idle: 1.0,
            within,
            unit: 1.0,
            is_tried: false,
        }
    }

    pub(super) fn measure(stage: &Stage, work: &mut Metered) -> Result<Self, Stop> {
        let mut table = work.monitor.lease().filled(0, Self::PROBE_BYTES)?;
        Ok(Self::from_layers(stage, perimeter::fill(&mut table, stage, 62, &|_| {}, work)?))
    }

    pub(super) fn from_layers(stage: &Stage, (within, is_whole): (Vec<u64>, bool)) -> Self {
        let within = Vec::from_iter(within.into_iter().map(|count| ln(count as f64)));
        let (radius, branching) = (within.len() - 1, stage.moves.ln_branching(stage.moves.all()));
        // Where moves differ in cost, the layers grow unevenly.
        let dearest = stage.moves.costs.iter().copied().max().unwrap_or(1);
        let span = usize::from(dearest).min(radius.div_ceil(2)).max(1);
        let growth = (within[radius] - within[radius.saturating_sub(span)]) / span as f64;
        Self {
            cosets: if is_whole { within[radius] } else { stage.ln_cosets.max(within[radius]) },
            hidden: stage.ln_hidden,
            branching,
            growth: if is_whole { branching } else { growth.clamp(0.01, branching) },
            views: ln(stage.views.len().min(Stage::USUAL_VIEWS) as f64),
            idle: -ln(stage.moves.share_not_ending_with(stage.idle_moves)),
            within,
            unit: stage.moves.unit.into(),
            is_tried: false,
        }
    }

    /// The same after a trial, in which a table of this `radius` gave so many `endings`.
    pub(super) fn corrected(self, radius: u8, lookups: f64, endings: usize) -> Self {
        let error = ln(lookups / (endings as f64 + 0.3) / self.sequences(radius));
        // A trial without an ending gives only a least error, and one with a whole table gives none.
        let error = if endings == 0 { error.max(0.0) } else { error };
        let error = if self.is_ample(radius) { 0.0 } else { error };
        Self { idle: self.idle + error, is_tried: true, ..self }
    }

    pub(super) fn all_entries(&self) -> f64 {
        exp(self.cosets)
    }

    /// The cosets within `radius`.
    pub(super) fn entries(&self, radius: u8) -> f64 {
        let counted = usize::from(radius).min(self.within.len() - 1);
        let unbounded = self.within[counted] + (usize::from(radius) - counted) as f64 * self.growth;
        // Growth slows down as the cosets run out.
        let share = exp(unbounded - self.cosets);
        let share =
            if counted == usize::from(radius) || share < 1e-3 { share } else { 1.0 - exp(-share) };
        exp(self.cosets) * share.min(1.0)
    }

    /// The greatest radius that is worth having and has at most so many entries.
    pub(super) fn radius_within(&self, entries: f64) -> u8 {
        let goes_on = |&radius: &u8| self.entries(radius + 1) <= entries && !self.is_ample(radius);
        (1..MOST_RADIUS).find(|radius| !goes_on(radius)).unwrap_or(MOST_RADIUS)
    }

    /// Whether a larger table would gain little.
    pub(super) fn is_ample(&self, radius: u8) -> bool {
        radius >= MOST_RADIUS || self.cosets - ln(self.entries(radius)) < ln(Self::LEAST_WORK / 6.0)
    }

    /// The sequences that are tried before one enters the table.
    fn sequences(&self, radius: u8) -> f64 {
        let beyond = (self.cosets - ln(self.entries(radius))) / self.growth;
        exp(beyond * (self.growth + self.branching) / 2.0 + self.idle)
    }

    /// The lookups for each ending.
    pub(super) fn work(&self, radius: u8) -> f64 {
        (self.sequences(radius) + Self::LEAST_WORK) * exp(self.hidden)
    }

    /// The actions of the first ending of a position.
    pub(super) fn length(&self) -> f64 {
        let counted = self.within.len() - 1;
        let distance = counted as f64 + (self.cosets - self.within[counted]) / self.growth;
        let by_sequences = self.cosets / self.branching;
        self.unit * ((distance + by_sequences) / 2.0 + (self.hidden - self.views) / self.branching)
    }
}
