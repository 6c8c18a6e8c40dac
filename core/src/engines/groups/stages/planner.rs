//! Chooses the chain of subgroups that promises the shortest solutions with tables of a given size.
//!
//! That is a shortest path down the lattice. An edge's length is guessed at first. The edges of the best
//! path are then measured, its slow stages are tried, and so on until a best path has no guess in it.

use super::{
    fixing,
    forecast::Forecast,
    lattice::Lattice,
    move_set::Mask,
    perimeter::{MOST_RADIUS, bytes_for, entries_in},
    plan::{Plan, PlannedStage},
    stage::{Stage, TOLERANCE},
    trial,
};
use crate::{
    Stop,
    engines::groups::{Metered, Move},
    group::{Allowance, MoveGroup, logarithm::ln},
};

/// The stickers that planning may move for each byte of the tables, and at least and at most. So
/// planning takes about as long as filling the tables.
const WORK_FOR_A_BYTE: u64 = 16;
const LEAST_WORK: u64 = 120_000_000;
const MOST_WORK: u64 = 6_000_000_000;
/// Stages that fix pieces take more moves than their number of states calls for, by a factor that
/// rises by 1 with each so much of its logarithm.
const FIXING_SCALE: f64 = 20.0;
/// They are slow to plan, and so are kept for tables of at least this size.
const FIXING_BYTES: usize = 8 << 20;

pub(super) fn plan(group: &MoveGroup, bytes: usize, work: &mut Metered) -> Result<Plan, Stop> {
    let amount = (WORK_FOR_A_BYTE * bytes as u64).clamp(LEAST_WORK, MOST_WORK);
    let (mut stages, mut rest) = match Lattice::explore(group, amount / 2, work)? {
        Some(lattice) => Planner::new(group, &lattice, bytes, work)?.choose(amount / 2, work)?,
        None => (Vec::new(), Move::all_actions(group)),
    };
    if !rest.is_empty() {
        let ln_cosets = ln(entries_in(bytes)) + 1.0;
        let fixing = loop {
            if bytes < FIXING_BYTES {
                return Ok(Plan::default());
            }
            if let Some(fixing) = fixing::stages(group, rest, ln_cosets, work)? {
                break fixing;
            }
            // With more moves, the words are shorter.
            let Some((moves, _)) = stages.pop() else { return Ok(Plan::default()) };
            rest = moves;
        };
        for (number, moves) in fixing.iter().enumerate() {
            let next = fixing.get(number + 1).map_or(&[][..], Vec::as_slice);
            stages.push((moves.clone(), measure(group, moves, next, work)?));
        }
    }
    Ok(with_sizes(stages, bytes))
}

fn measure(
    group: &MoveGroup,
    moves: &[Move],
    next: &[Move],
    work: &mut Metered,
) -> Result<Forecast, Stop> {
    Forecast::measure(&Stage::new(group, moves, next, work)?, work)
}

/// The last stage needs few endings, so its work for each counts so many times less.
const LAST_STAGE_DISCOUNT: f64 = 32.0;

/// A stage with fewer cosets has them all in its table.
const SMALL_STAGE: f64 = 1e5;

/// Gives one layer after another to the stage that is slowest, while it fits in so many `bytes`.
fn with_sizes(stages: Stages, bytes: usize) -> Plan {
    let mut radii = vec![1; stages.len()];
    loop {
        let size = |number: usize, radius: u8| bytes_for(stages[number].1.entries(radius));
        let used: usize = radii.iter().enumerate().map(|(number, &it)| size(number, it)).sum();
        let can_grow = |&number: &usize| {
            let radius = radii[number];
            !stages[number].1.is_ample(radius)
                && (used - size(number, radius)).saturating_add(size(number, radius + 1)) <= bytes
        };
        let work = |&number: &usize| {
            let discount = if number + 1 == stages.len() { LAST_STAGE_DISCOUNT } else { 1.0 };
            stages[number].1.work(radii[number]) / discount
        };
        let slowest = (0..stages.len()).filter(can_grow).max_by(|a, b| work(a).total_cmp(&work(b)));
        // A table that costs little may as well be large.
        let is_worthwhile =
            |&number: &usize| work(&number) > 30.0 || size(number, radii[number] + 1) < bytes / 32;
        let Some(slowest) = slowest.filter(is_worthwhile) else { break };
        radii[slowest] += 1;
    }
    let sized = |((moves, forecast), radius): ((_, Forecast), u8)| {
        // Some cosets of a small stage may lie far beyond what its growth suggests.
        let all = forecast.all_entries();
        let is_small = all < SMALL_STAGE.min(entries_in(bytes) / 16.0);
        let (radius, entries) =
            if is_small { (MOST_RADIUS, all) } else { (radius, forecast.entries(radius)) };
        PlannedStage { moves, radius, bytes: bytes_for(entries).max(1 << 14) }
    };
    Plan { stages: stages.into_iter().zip(radii).map(sized).collect() }
}

/// The moves of each stage, and what it will cost.
type Stages = Vec<(Vec<Move>, Forecast)>;

struct Edge {
    /// The node in which it ends, unless that is the goal.
    to: Option<usize>,
    /// That node's moves, as they lie among those of the node before.
    mask: Mask,
    length: f64,
    measured: Option<Forecast>,
}

struct Planner<'a> {
    group: &'a MoveGroup,
    lattice: &'a Lattice,
    /// For each node.
    edges: Vec<Vec<Edge>>,
    /// Those of one stage's table.
    entries: f64,
}

impl<'a> Planner<'a> {
    /// The lookups that one ending may take lie between these, by the size of the tables.
    const FEW_LOOKUPS: f64 = 4e4;
    const MOST_LOOKUPS: f64 = 1e6;
    const LOOKUPS_WORTH_A_TRIAL: f64 = 3000.0;
    /// With fewer endings than this in a stage, solutions come late and are uneven.
    const ENOUGH_ENDINGS: f64 = 300.0;

    fn new(
        group: &'a MoveGroup,
        lattice: &'a Lattice,
        bytes: usize,
        work: &mut Metered,
    ) -> Result<Self, Stop> {
        let (nodes, all_entries) = (&lattice.nodes, entries_in(bytes));
        let stages =
            (nodes.first().map_or(0.0, |it| it.ln_states) / ln(300.0 * all_entries)).max(1.0);
        let mut planner = Self { group, lattice, edges: Vec::new(), entries: all_entries / stages };
        let widest = ln(planner.entries * Self::MOST_LOOKUPS);
        for (from, node) in nodes.iter().enumerate() {
            let mut ends = vec![(None, 0, node.ln_states)];
            for (to, smaller) in nodes.iter().enumerate().skip(from + 1) {
                let ln_index = node.ln_states - smaller.ln_states;
                if ln_index > TOLERANCE && ln_index < widest && smaller.ln_states > TOLERANCE {
                    work.spend(smaller.images.len())?;
                    let within = smaller.images.iter().find(|&&image| image & !node.mask == 0);
                    ends.extend(within.map(|&mask| (Some(to), mask, ln_index)));
                }
            }
            let mut edges = Vec::new();
            for (to, mask, ln_index) in ends {
                work.spend(2000)?;
                let length =
                    planner.length(from, to, &Forecast::guess(ln_index, node.ln_branching));
                edges.extend(length.is_finite().then_some(Edge {
                    to,
                    mask,
                    length,
                    measured: None,
                }));
            }
            work.keep(edges.capacity() * size_of::<Edge>())?;
            planner.edges.push(edges);
        }
        Ok(planner)
    }

    /// The moves that a stage adds to a solution. Many endings make it longer and the next stage shorter.
    /// That is a gain if the next has fewer moves, since each of those does less.
    fn length(&self, from: usize, to: Option<usize>, forecast: &Forecast) -> f64 {
        let mut lookups = forecast.work(forecast.radius_within(self.entries));
        if lookups > (self.entries / 4.0).clamp(Self::FEW_LOOKUPS, Self::MOST_LOOKUPS) {
            return f64::INFINITY;
        }
        lookups /= if to.is_none() { LAST_STAGE_DISCOUNT } else { 1.0 };
        let ln_endings = ln(8.0 * self.entries / lookups);
        let lateness = 0.5 * (ln(Self::ENOUGH_ENDINGS) - ln_endings).max(0.0);
        let gain = to.map_or(0.0, |to| {
            let (from, to) = (&self.lattice.nodes[from], &self.lattice.nodes[to]);
            let difference = 1.0 / to.ln_branching.max(1.0) - 1.0 / from.ln_branching.max(1.0);
            ln_endings.min(to.ln_states / 2.0) * difference
        });
        // Each stage loses part of a move, since lengths are whole numbers.
        forecast.length() - gain + lateness + 0.5
    }

    /// The best way down, as nodes with the numbers of their edges. It ends early where it is better to
    /// go on by fixing pieces.
    fn best_path(&self, trusts_guesses: bool) -> Vec<(usize, usize)> {
        let nodes = &self.lattice.nodes;
        let mut best = vec![(0.0, None); nodes.len()];
        for (from, node) in nodes.iter().enumerate().rev() {
            best[from].0 =
                (1.0 + node.ln_states / FIXING_SCALE) * (node.ln_states / node.ln_branching + 4.0);
            for (number, edge) in self.edges[from].iter().enumerate() {
                let length = edge.length + edge.to.map_or(0.0, |to| best[to].0);
                if length < best[from].0 && (trusts_guesses || edge.measured.is_some()) {
                    best[from] = (length, Some(number));
                }
            }
        }
        let step = |node: usize| Some((node, best.get(node)?.1?));
        std::iter::successors(step(0), |&(node, edge)| step(self.edges[node][edge].to?)).collect()
    }

    /// An edge of `path` that is only guessed, or else the slowest that needs a trial.
    fn most_doubtful(&self, path: &[(usize, usize)]) -> Option<(usize, usize)> {
        let doubt = |&(node, edge): &(usize, usize)| match &self.edges[node][edge].measured {
            None => f64::INFINITY,
            Some(forecast) if forecast.is_tried => 0.0,
            Some(forecast) => forecast.work(forecast.radius_within(self.entries)),
        };
        let doubtful = path.iter().copied().filter(|it| doubt(it) > Self::LOOKUPS_WORTH_A_TRIAL);
        doubtful.max_by(|a, b| doubt(a).total_cmp(&doubt(b)))
    }

    /// The stages, and the moves of the subgroup in which they end. It measures until about so much
    /// work is done.
    fn choose(mut self, amount: u64, work: &mut Metered) -> Result<(Stages, Vec<Move>), Stop> {
        let (lattice, start) = (self.lattice, work.done);
        while work.done - start < 4 * amount {
            work.spend(8 * self.edges.iter().map(Vec::len).sum::<usize>())?;
            let safe_path = self.best_path(false);
            let is_whole =
                safe_path.last().is_some_and(|&(node, edge)| self.edges[node][edge].to.is_none());
            let path = if work.done - start > amount && is_whole {
                safe_path
            } else {
                self.best_path(true)
            };
            let Some((from, number)) = self.most_doubtful(&path) else { break };

            let Edge { to, mask, ref measured, .. } = self.edges[from][number];
            let moves = lattice.moves_of(lattice.nodes[from].mask);
            let stage = Stage::new(self.group, &moves, &lattice.moves_of(mask), work)?;
            let forecast = match measured {
                Some(forecast) => trial::correct(&stage, forecast, self.entries, work)?,
                None => Forecast::measure(&stage, work)?,
            };
            let length = self.length(from, to, &forecast);
            self.edges[from][number] = Edge { to, mask, length, measured: Some(forecast) };
        }

        let (mut stages, mut mask) = (Vec::new(), lattice.nodes.first().map_or(0, |it| it.mask));
        for (from, number) in self.best_path(false) {
            let edge = &self.edges[from][number];
            stages
                .push((lattice.moves_of(mask), edge.measured.clone().expect("it trusts no guess")));
            mask = lattice.carried(edge.mask, lattice.nodes[from].mask, mask);
        }
        Ok((stages, lattice.moves_of(mask)))
    }
}
