//! How much work the improvers get, beside the prover's.

use crate::Cost;

/// What is known when the prover pauses. All work is in expanded nodes.
pub(super) struct Situation {
    /// What the prover has done, and will do before its next pause.
    pub(super) prover_work: u64,
    /// Whether the time limit leaves the prover no room to do many times as much.
    pub(super) is_late: bool,
    pub(super) first_bound: Cost,
    pub(super) bound: Cost,
    pub(super) best_cost: Option<Cost>,
    /// The improvers' runs since the last that found a better solution.
    pub(super) failures: u32,
}

/// What the improvers get for each of the prover's nodes, as powers of two.
const LEAST: i32 = -6;
const MOST: i32 = 4;
/// So many nodes, as a power of two, are a fraction of a second where nodes are cheapest.
const SOON: f64 = 21.0;
/// A proof of so many is out of reach.
const OUT_OF_REACH: f64 = 30.0;
/// So is one that needs its work doubled so often, when a quarter of the time has gone.
const HOPELESS: f64 = 12.0;
/// The nodes of a search that goes straight to the goal.
const STRAIGHT: f64 = 6.0;

impl Situation {
    /// The nodes that the improvers may have used by now. Without a solution they get two to the power
    /// of `urgency` for each of the prover's.
    pub(super) fn allowance(&self, urgency: i32) -> u64 {
        let work = self.prover_work as f64;
        let share = match self.best_cost {
            // A prover that has run for long without a solution may well never end.
            None if self.prover_work >> SOON as u32 > 0 && urgency >= LEAST => urgency.max(0),
            None => urgency,
            Some(cost) if self.is_late && self.doublings_to(cost) > HOPELESS => MOST,
            // Improvers that keep failing may have the optimum, and then only the bound can gain.
            Some(cost) if self.is_out_of_reach(cost) => {
                (MOST - self.failures.saturating_sub(4).min(8) as i32).max(-1)
            }
            Some(_) => LEAST,
        };
        (work * f64::from(1 << (share + 16)) / 65536.0) as u64
    }

    /// How often the prover's work must yet double, if it grows with the bound up to `cost` as it has
    /// so far. While the bound has not risen, that is unknown, and is taken to be often.
    fn doublings_to(&self, cost: Cost) -> f64 {
        let risen = self.bound.saturating_sub(self.first_bound) as f64;
        let gap = cost.saturating_sub(self.bound) as f64;
        if gap == 0.0 { 0.0 } else { (self.doublings() - STRAIGHT).max(1.0) * gap / risen }
    }

    fn doublings(&self) -> f64 {
        f64::from(self.prover_work.max(1).ilog2())
    }

    /// An early forecast rests on a poor solution, so it must be far worse to count.
    pub(super) fn is_out_of_reach(&self, cost: Cost) -> bool {
        let (done, to_come) = (self.doublings(), self.doublings_to(cost));
        match to_come {
            _ if self.is_late && to_come > 3.0 => true,
            f64::INFINITY => done >= SOON - 6.0,
            _ => done + to_come > OUT_OF_REACH + 6.0 * (SOON - done).max(0.0),
        }
    }
}

/// The `urgency` of a first solution, as a power of two.
pub(super) mod urgency {
    /// A prover without a heuristic solves only small instances.
    pub(crate) const BLIND: i32 = 1;
    /// A* and the improvers take about as long for a node, and store as much.
    pub(crate) const A_STAR: i32 = -2;
    /// The nodes of IDA* are several times cheaper than the improvers'.
    pub(crate) const IDA_STAR: i32 = super::LEAST;
}
