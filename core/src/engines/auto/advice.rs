//! A first solution from a puzzle's advisor, which knows more than any other search that `auto` has.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Choice, Portfolio, Profile};
use crate::{
    Stop,
    engines::{AStar, FeatureSpace},
};

/// The nodes after which A* gets its first turn. Each further turn comes after so many times as many.
const FIRST_TURN: u64 = 1 << 13;
const GROWTH: u64 = 4;
/// The restarts that follow the first solution take about as long as so many nodes of A*.
const FIRST_RESTARTS: u64 = 64;

/// Runs `feature-space` to its end. An advisor proves nothing, so A* gets a turn now and then, in which it
/// settles a small instance that has no solution.
pub(super) fn follow_advisor(portfolio: &dyn Portfolio, profile: &Profile) -> Result<(), Stop> {
    let monitor = portfolio.monitor();
    let (depth, first) = (monitor.depth_of_phases(), monitor.expanded_in_turn());
    let due = AtomicU64::new(FIRST_TURN);
    // A node of A* takes longer the more moves there are, and it is the less likely to get to an end.
    let slowness = (profile.sample.branching().pow(2) / 4).max(4);
    let interlude = |_| {
        let spent = monitor.expanded_in_turn() - first;
        if spent < due.load(Relaxed) {
            return Ok(());
        }
        due.store(spent.saturating_mul(GROWTH), Relaxed);
        let a_star = Choice::AStar(AStar::default());
        monitor.aside(depth, &mut || {
            monitor
                .phase(a_star.kind(), Some(spent / slowness), || portfolio.run(&a_star, None))
                .map(drop)
        })
    };
    monitor.explain(|| {
        "the puzzle has an advisor, so `feature-space` looks for a first solution".into()
    });
    let choice = Choice::FeatureSpace(FeatureSpace::default());
    monitor.phase(choice.kind(), None, || portfolio.run(&choice, Some(&interlude)))?;
    if monitor.best_cost().is_some() && !monitor.is_decided() {
        // Where the prover is slow, its first pause comes late.
        let choice = Choice::FeatureSpace(FeatureSpace::default().with_restarts(u32::MAX));
        monitor.phase(choice.kind(), Some(FIRST_RESTARTS * slowness), || {
            portfolio.run(&choice, None)
        })?;
    }
    Ok(())
}
