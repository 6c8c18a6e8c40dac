//! Short words for the entries of a stabiliser chain, and solutions from them.

mod base;
mod program;
mod seeds;
mod table;

use std::sync::Arc;

use rand::RngExt;

pub(super) use self::table::WordTable;
use super::{GroupSearch, Kept, Metered, Move};
use crate::{
    INFINITE, Stop,
    control::{Setup, SetupError},
    engines::first_solution::{MOST_MOVES, bytes_of_solution},
    group::{Match, MoveGroup},
};

/// The table for all of the group's moves, unless its words grow too long.
pub(super) fn table_of(
    group: &MoveGroup,
    setup: &Setup,
) -> Result<Option<Arc<WordTable>>, SetupError> {
    let kept = &Kept::of(group).words;
    let build = || {
        if kept.get().is_none() {
            let monitor = setup.monitor();
            let table =
                WordTable::new(group, Move::all_actions(group), &mut Metered::new(&monitor))?;
            _ = kept.set(table.map(Arc::new));
        }
        Ok(())
    };
    // As the filling of a table, the work is done once, and goes on with the next instance if it is cut.
    if kept.get().is_none() {
        setup.tables.transient_table("short words", 0, &mut |_, _| build())?;
    }
    build()?;
    Ok(kept.get().cloned().flatten())
}

pub(in crate::engines) fn solve(search: &GroupSearch, attempts: usize) -> Result<(), Stop> {
    search.with_tables("short words", table_of, &mut |tables| match tables.current()? {
        Some(table) => solve_with(search, table, attempts),
        None => Ok(()),
    })
}

fn solve_with(search: &GroupSearch, table: &WordTable, attempts: usize) -> Result<(), Stop> {
    const LONGEST_PREFIX: usize = 4;
    let GroupSearch { monitor, group, .. } = *search;
    let (mut meter, mut rng) = (monitor.meter(), monitor.rng());
    let mut shortest = MOST_MOVES;
    for attempt in 0..attempts {
        meter.expand()?;
        meter.generate(1);
        let length = attempt.min(rng.random_range(1..=LONGEST_PREFIX as u32) as usize);
        let random_action = |_| rng.random_range(0..group.moves.len() as u16);
        let prefix = Move::new(group, (0..length).map(random_action).collect());
        let colours = prefix.effect.rearranged(&search.colours);
        let found = match attempt {
            0 => table.target.find_thoroughly(&table.chain, &colours),
            _ => table.target.find(&table.chain, &colours),
        };
        let choices = match found {
            Match::Found(choices) => choices,
            Match::Undecided => continue,
            Match::Impossible => {
                if table.chain.is_whole(&mut Metered::new(monitor))? {
                    monitor.raise_lower_bound(INFINITE);
                }
                return Ok(());
            }
        };
        let length = length as u64 + table.length_of(&choices);
        if length < shortest {
            shortest = length;
            monitor.lease().grow(bytes_of_solution::<usize>(length as usize))?;
            let mut actions = prefix.actions;
            choices.iter().for_each(|&choice| table.spell(group, choice, &mut actions));
            meter.flush();
            search.report(&actions);
        }
        if monitor.is_decided() {
            break;
        }
    }
    Ok(())
}
