//! Pattern databases (Culberson and Schaeffer, 1998), for a puzzle that knows good groups of its own.
//! [`Abstraction`](super::Abstraction) is made of the same parts, and chooses the groups itself.
//!
//! A database has a byte for each way to place some pieces: the least cost of bringing those home.
//! If pieces [move one at a time](crate::Pieces::move_one_at_a_time), only their own moves count.
//!
//! [`fill`] writes a table, a [`Database`] finds a group in it, and [`Databases`] is the heuristic for a
//! whole partition. [`grow`] decides how large a partition is worth building.

mod placements;

mod pattern;

mod sketch;

mod by_orders;
mod by_states;

mod growth;
mod lookup;
mod packed;
mod single;

pub(super) use growth::GROWTH;
pub use growth::{Partition, Sizes, Source, grow};
pub use lookup::Databases;
pub(crate) use pattern::{Locations, Pattern};
pub use placements::{entries, entry};
pub use single::Database;

use crate::{Cost, Monitor, Pieces, Puzzle, Solver, Stop, derived::tables::builder};

/// The entry of a placement from which no goal can be reached, where the builder can tell.
pub(super) const UNREACHABLE: u8 = u8::MAX;

/// Writes the database of `pieces` to the zeroed `table`, on all idle cores, and tells `report` how
/// far it is. For pieces of one orbit, without orientations, [`entries`] is the table's length and
/// [`entry`] its order.
///
/// An entry counts in the unit that this returns, which is 1 unless a cost is above 253.
pub fn fill<P: Puzzle>(
    puzzle: &P,
    pieces: &[usize],
    table: &mut [u8],
    solver: &Solver,
    report: &(dyn Fn(f64) + Sync),
) -> Result<Cost, Stop> {
    let Some(rules) = puzzle.pieces() else { return Ok(1) };
    let (solver, pattern) = (builder(solver), Pattern::new(&rules.list(), pieces));
    let monitor = Monitor::new(&solver);
    match sketch::Sketches::new(puzzle, rules, &pattern, &monitor)? {
        Some(sketches) => by_orders::fill(&sketches, table, &monitor, report).map(|()| 1),
        None => by_states::fill(puzzle, rules, &pattern, table, &monitor, report),
    }
}

/// Whether trusting that the pieces are interchangeable gives the same database.
pub(crate) fn builders_agree<P: Puzzle>(
    puzzle: &P,
    rules: &impl Pieces<P::State>,
    pattern: &Pattern,
    monitor: &Monitor,
) -> Result<bool, Stop> {
    let Some(sketches) = sketch::Sketches::new(puzzle, rules, pattern, monitor)? else {
        return Ok(true);
    };
    let [mut fast, mut plain] = [(); 2].map(|()| vec![0; pattern.entries]);
    by_orders::fill(&sketches, &mut fast, monitor, &|_| {})?;
    let unit = by_states::fill(puzzle, rules, pattern, &mut plain, monitor, &|_| {})?;
    let agree = |(fast, plain): (&u8, &u8)| fast == plain || *plain == UNREACHABLE;
    Ok(unit > 1 || fast.iter().zip(&plain).all(agree))
}
