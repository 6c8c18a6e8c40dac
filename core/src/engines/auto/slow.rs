//! The phases of `auto` where estimates take nearly all the time, as in planning.

use std::sync::Mutex;

use super::{Choice, Portfolio, Profile, improvers::Improvers};
use crate::{
    Stop,
    control::lock,
    engines::{AStar, Alternation},
};

/// The expansions that A* makes before its second pause.
const FIRST_STRETCH: u64 = 512;
/// The states that A* expands together. A slow heuristic is often several times faster on a batch.
const BATCH: usize = 16;
/// Improvers that keep failing may have the optimum, so each failure past so many halves their share.
const PATIENCE: u32 = 4;

/// Runs `alternation` to its first solution, and then A*, with the improvers in its pauses.
pub(super) fn search_with_slow_bound(
    portfolio: &dyn Portfolio,
    profile: &Profile,
) -> Result<(), Stop> {
    let monitor = portfolio.monitor();
    monitor.explain(|| {
        "estimates are slow, so `alternation` finds solutions and `a-star` proves".into()
    });
    if monitor.best_cost().is_none() {
        let choice = Choice::Alternation(Alternation::default());
        monitor.phase(choice.kind(), None, || portfolio.run(&choice, None))?;
    }
    let improvers = Mutex::new(Improvers::for_slow_heuristics());
    let improve_while = |may_go_on: &dyn Fn(&Improvers) -> bool| {
        let mut improvers = lock(&improvers);
        while !monitor.is_decided() && may_go_on(&improvers) && improvers.run_next(portfolio)? {}
        Ok(())
    };

    // A* evaluates every successor.
    let slowness = Improvers::NODES_IN_A_SLOW_ESTIMATE * profile.sample.branching().max(2);
    let (depth, first) = (monitor.depth_of_phases(), monitor.expanded_in_turn());
    let interlude = |upcoming: u64| {
        let work = monitor.expanded_in_turn() - first + upcoming.max(FIRST_STRETCH);
        let allowance = |failures: u32| {
            work.saturating_mul(slowness) >> failures.saturating_sub(PATIENCE).min(3)
        };
        monitor.aside(depth, &mut || improve_while(&|it| it.spent < allowance(it.failures)))
    };
    if monitor.is_decided() {
        return Ok(());
    }
    let prover = Choice::AStar(AStar::default().with_batch(BATCH));
    let end = monitor.phase(prover.kind(), None, || portfolio.run(&prover, Some(&interlude)))?;
    improve_while(&|_| true)?;
    end.into_result()
}
