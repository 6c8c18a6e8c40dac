//! A trial of a stage on random positions. Some stages take a hundred times the work that the first
//! layers of their cosets suggest.

use std::sync::Arc;

use super::{
    coset_search::CosetSearch,
    forecast::Forecast,
    perimeter::{self, Perimeter, bytes_for},
    stage::Stage,
};
use crate::{
    Stop,
    engines::groups::Metered,
    group::{Allowance, RandomElements},
};

const POSITIONS: usize = 64;
const MOST_ENTRIES: f64 = 2e6;
/// It ends when it has found so many endings, or has made so many lookups for each entry of its table.
const ENOUGH_ENDINGS: usize = 30;
const LOOKUPS_FOR_AN_ENTRY: f64 = 3.0;

/// The forecast for a stage whose table may have so many `entries`, after a trial with such a table or
/// a smaller one.
pub(super) fn correct(
    stage: &Stage,
    forecast: &Forecast,
    entries: f64,
    work: &mut Metered,
) -> Result<Forecast, Stop> {
    let (monitor, entries) = (work.monitor, entries.min(MOST_ENTRIES));
    let radius = forecast.radius_within(entries);
    let mut lease = monitor.lease();
    let mut table = lease.filled(0, bytes_for(forecast.entries(radius)).max(1 << 14))?;
    let layers = perimeter::fill(&mut table, stage, radius, &|_| {}, work)?;
    let perimeter = Perimeter::new(Arc::new(table));

    let generators = &stage.moves.destinations;
    let mut random = RandomElements::new(generators, generators[0].0.len());
    let positions = Vec::from_iter((0..POSITIONS).map(|_| random.draw().clone()));
    let (mut search, mut meter) = (CosetSearch::new(monitor.lease()), monitor.meter());
    let (mut lookups, mut endings) = (0, 0);
    'depths: for depth in 0..=u8::MAX {
        for places in &positions {
            let done = search.run((stage, &perimeter), places, (&[], depth), &mut meter)?;
            work.spend(16 * done as usize + 200)?;
            // Those of one position come in bursts, and are much alike.
            (lookups, endings) = (lookups + done, endings + search.paths.len().min(3));
            if endings >= ENOUGH_ENDINGS || lookups as f64 > LOOKUPS_FOR_AN_ENTRY * entries {
                break 'depths;
            }
        }
    }
    Ok(Forecast::from_layers(stage, layers).corrected(perimeter.radius, lookups as f64, endings))
}
