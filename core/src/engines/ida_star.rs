//! Iterative-deepening A* (Korf, 1985).

use super::depth_first::{Pass, Passes, deepen};
use crate::{Cost, Engine, Heuristic, INFINITE, Puzzle, Search, Stop};

engine! {
    /// IDA*: depth-first searches under a rising threshold. Optimal with an admissible heuristic.
    ///
    /// It needs next to no memory, and returns the same moves on any number of threads.
    pub struct IdaStar("ida-star", Bound) {
        /// The most states in the transposition table. A table pays where many paths lead to one
        /// state, and confines each instance to one thread. With 0 there is none, unless free moves
        /// could form a cycle.
        #[range(max = 1u64 << 32)]
        table: usize = 0 => with_table,
    }
}

impl Engine for IdaStar {
    fn is_blind_to_ties(&self) -> bool {
        self.table == 0
    }

    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        deepen(search, heuristic, self.table, raise_threshold)
    }
}

fn raise_threshold(passes: &mut Passes) -> Result<(), Stop> {
    let (monitor, mut stride) = (passes.monitor, Stride::default());
    // No solution has a smaller estimated cost.
    let mut least = passes.initial_estimate;
    while least != INFINITE && !monitor.is_decided() {
        // If other phases have closed the gap, only the pass that finds a tie is left.
        if passes.is_admissible && monitor.best_cost() == Some(monitor.lower_bound()) {
            least = monitor.lower_bound();
        }
        let threshold = least.saturating_add(stride.length).min(passes.highest_threshold());
        if let Pass::Exhausted { floor, expanded } = passes.run(threshold, None)? {
            least = floor;
            stride.adapt(expanded);
        } else {
            let Some(cost) = monitor.best_cost().filter(|_| passes.is_admissible) else { break };
            // A stride may have passed a cheaper solution: halve the gap until it closes.
            stride.length = cost.saturating_sub(least + 1) / 2;
        }
    }
    Ok(())
}

/// How far the threshold is put above the least that could succeed.
///
/// With many different costs, or on a long thin path, each iteration adds only a few nodes and the
/// work becomes quadratic. After a run of such iterations the stride doubles until the work does.
#[derive(Default)]
struct Stride {
    length: Cost,
    last_expanded: u64,
    slow_iterations: u32,
}

impl Stride {
    const PATIENCE: u32 = 16;

    fn adapt(&mut self, expanded: u64) {
        if expanded >= 2 * self.last_expanded {
            self.slow_iterations = self.slow_iterations.saturating_sub(1);
            self.length /= 2;
        } else if self.slow_iterations < Self::PATIENCE {
            self.slow_iterations += 1;
        } else {
            self.length = self.length.saturating_mul(2).saturating_add(1);
        }
        self.last_expanded = expanded;
    }
}
