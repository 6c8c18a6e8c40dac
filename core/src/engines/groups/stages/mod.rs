//! Search through a chain of subgroups.
//!
//! Each *stage* takes a position from one subgroup into the next, with the moves of the first. So it
//! searches the cosets of the smaller subgroup, which a [`coordinate`] names and a [`perimeter`] has
//! the nearest of. The [`planner`] chooses the subgroups, and the [`pipeline`] runs the stages.

mod coordinate;
mod coset_search;
mod fixing;
mod forecast;
mod lattice;
mod move_set;
mod pairs;
mod perimeter;
mod pipeline;
mod plan;
mod planner;
mod stage;
mod trial;

use std::sync::Arc;

pub(super) use self::stage::Stage;
use self::{
    perimeter::Perimeter,
    pipeline::{End, Pipeline},
    plan::{Plan, PlannedStage},
};
use super::{GroupSearch, Kept, Metered, words};
use crate::{
    Stop,
    control::{Fill, Setup, SetupError, lock},
    group::MoveGroup,
    rules::stable_hash,
};

/// Beyond this, a chain would take longer to plan than any search waits.
const MOST_STICKERS: usize = 400;
/// Each size of tables is so many times the one before.
const GROWTH: usize = 8;
/// A smaller table is not worth a file either.
const LEAST_BYTES: usize = 1 << 20;
/// The lookups that a search makes, for each byte of larger tables, before it builds them.
const PRICE: u64 = 2;

/// The stages, each with its table. There are none if no chain fits the size.
type Chain = Vec<(Arc<Stage>, Perimeter)>;

pub(in crate::engines) fn solve(
    search: &GroupSearch,
    bytes: usize,
    grow: bool,
) -> Result<(), Stop> {
    let monitor = search.monitor;
    if monitor.best_cost().is_none() {
        monitor.phase("short-words", None, || words::solve(search, 1))?.into_result()?;
    }
    if monitor.is_decided() || search.group.size() > MOST_STICKERS {
        return Ok(());
    }
    // Where instances do not pool their work, each is asked for only a part of the price.
    let price = if monitor.is_provisional() { PRICE } else { 8 * PRICE };
    let build = move |group: &MoveGroup, setup: &Setup| {
        let setup = &if grow { *setup } else { setup.pinned() };
        let smaller = |&bytes: &usize| Some(bytes / GROWTH).filter(|&it| it >= LEAST_BYTES);
        let is_due = |&size: &usize| {
            smaller(&size).is_none() || setup.is_due(&Plan::name(size), price * size as u64)
        };
        let size = std::iter::successors(Some(bytes), smaller).find(is_due);
        chain_of(group, setup, size.expect("the least size is always due"))
    };
    search.with_tables("subgroup chain", build, &mut |tables| {
        loop {
            tables.current()?;
            let chain = tables.built.as_ref().expect("it was just built");
            monitor.explain_once(|| describe(chain));
            let missing = tables.sizes.nodes_missing();
            // Without a chain the next size is due at once, but not under a budget that is far too small.
            if chain.is_empty() && missing.is_some_and(|it| it / 64 > monitor.nodes_left()) {
                return Err(Stop::Nodes);
            }
            let mut pipeline = Pipeline::new(search, chain);
            let end = pipeline.run(missing.unwrap_or(u64::MAX));
            let work = if chain.is_empty() { missing.unwrap_or(0) } else { pipeline.work() };
            let is_done = missing.is_none() || !chain.is_empty() && end == Ok(End::Exhausted);
            drop(pipeline);
            tables.sizes.pay(work);
            if end.is_err() || is_done {
                return end.map(drop);
            }
        }
    })
}

fn chain_of(group: &MoveGroup, setup: &Setup, bytes: usize) -> Result<Chain, SetupError> {
    let (monitor, name) = (setup.monitor(), Plan::name(bytes));
    let stored = setup.tables.versioned_table(&name, 1, Plan::BYTES, &mut |table, _| {
        planner::plan(group, bytes, &mut Metered::new(&monitor))?.write(table);
        Ok(())
    })?;
    let plan = Plan::read(group, &stored);
    let mut chain = Vec::new();
    for (number, planned) in plan.stages.iter().enumerate() {
        let target = plan.stages.get(number + 1).map_or(&[][..], |next| &next.moves);
        let words =
            [&planned.moves, target].map(|it| Vec::from_iter(it.iter().map(|it| &it.actions)));
        let (digest, stages) = (stable_hash(&words), &Kept::of(group).stages);
        let known = lock(stages).get(&digest).cloned();
        let stage = match known {
            Some(stage) => stage,
            None => {
                Arc::new(Stage::new(group, &planned.moves, target, &mut Metered::new(&monitor))?)
            }
        };
        lock(stages).insert(digest, stage.clone());

        let PlannedStage { radius, bytes, .. } = *planned;
        let name = format!("stage {digest:016x}, {radius} moves in {bytes} bytes");
        let fill: &mut Fill = &mut |table, progress| {
            perimeter::fill(table, &stage, radius, progress, &mut Metered::new(&monitor)).map(drop)
        };
        let table = match bytes > LEAST_BYTES {
            true => setup.tables.versioned_table(&name, 1, bytes, fill)?,
            false => setup.tables.transient_table(&name, bytes, fill)?,
        };
        chain.push((stage, Perimeter::new(table)));
    }
    Ok(chain)
}

fn describe(chain: &Chain) -> String {
    let stage = |(stage, perimeter): &(Arc<Stage>, Perimeter)| {
        let (moves, cosets) = (stage.moves.list.len(), stage.ln_cosets.exp());
        format!(
            "{moves} moves and {cosets:.1e} positions, of which {} are stored",
            perimeter.entries
        )
    };
    match chain.is_empty() {
        true => "no chain of subgroups fits tables of this size".to_owned(),
        false => format!("the stages have {}", Vec::from_iter(chain.iter().map(stage)).join("; ")),
    }
}
