//! A table of the states near the goals (Dillenburg and Nelson, 1994; Manzini, 1995).

mod ball;
mod by_states;
mod fill;

use super::{
    Max,
    layout::{Distances, Filter, Header, Prefetcher},
    tables::{DEFAULT_MEMORY, Table, Tables, WORTH_A_FILE, class_hash},
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Properties, Puzzle, Solver, State,
    control::{Setup, SetupError, build_largest},
    rules::{is_undirected, outlined, with_backward},
};

/// The distances of all states near the goals, and one more for any other. Admissible.
///
/// It serves any puzzle that can go backward, and is strongest where the moves are many.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "plugin", derive(serde::Deserialize, schemars::JsonSchema), serde(default))]
#[non_exhaustive]
pub struct Perimeter {
    /// The most that its tables may take.
    #[cfg_attr(feature = "plugin", serde(deserialize_with = "super::tables::size::deserialize"))]
    #[cfg_attr(feature = "plugin", serde(serialize_with = "super::tables::size::serialize"))]
    #[cfg_attr(feature = "plugin", schemars(with = "String"))]
    pub memory: usize,
    /// Whether tables start small, and grow when the search has earned it.
    pub grow: bool,
}

impl Default for Perimeter {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, grow: true }
    }
}

impl Perimeter {
    /// Sets [`memory`](Self::memory), in bytes.
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// The heuristic for `puzzle`, at its full size.
    pub fn build<P: Puzzle>(&self, puzzle: &P, solver: &Solver) -> Result<Max<P>, SetupError> {
        build_largest(solver, |setup| self.build_with(puzzle, setup))
    }

    pub(crate) fn build_with<P: Puzzle>(
        &self,
        puzzle: &P,
        setup: Setup,
    ) -> Result<Max<P>, SetupError> {
        let build = |_: &_| {
            let setup = if self.grow { setup } else { setup.pinned() };
            let memory = self.memory.min(setup.share_of_memory(3));
            if const { !P::State::HAS_STABLE_HASH } {
                return Ok(Max::new(vec![Box::new(by_states::grown(puzzle, setup, memory)?)]));
            }
            let tables = Tables::new(puzzle, setup, "perimeter-v1", 0);
            Ok(Max::new(vec![Box::new(Lookup::grown(puzzle, &tables, memory)?)]))
        };
        with_backward(puzzle.backward(), build).map_err(|lack| SetupError::Unfit(lack.into()))?
    }
}

/// Whether the moves are the same in every state, can be undone, and cost 1.
pub(super) fn has_unit_moves<P: Puzzle>(puzzle: &P) -> bool {
    let start = puzzle.start();
    is_undirected(puzzle)
        && puzzle.reference_state().is_some()
        && outlined::actions(puzzle, &start).all(|it| outlined::cost(puzzle, &start, it) == 1)
}

/// Distances for the nearest states, and around them a filter for each further move.
struct Lookup {
    inner: Distances,
    /// That of `inner`. Each filter's is one more than the last.
    beyond: Cost,
    filters: Vec<Filter>,
}

impl Lookup {
    const FIRST_SIZE: usize = 1024;
    const GROWTH: usize = 8;
    /// A filter saves all but a fraction of a search, so it is worth building early.
    const FILTER_DISCOUNT: u64 = 4;
    /// Storing a state takes about as long as generating so many.
    const NODES_PER_STORED: u64 = 8;

    /// The largest tables that are due. Each foretells the size of the next.
    fn grown<P: Puzzle>(puzzle: &P, tables: &Tables, memory: usize) -> Result<Self, SetupError> {
        let (setup, start) = (tables.setup, puzzle.start());
        let takes_filters = has_unit_moves(puzzle);
        let most =
            (memory / (Distances::BYTES_EACH + ball::bytes_each(puzzle, &start))).min(1 << 31);
        let distances = |size: usize| -> Result<Self, SetupError> {
            let length = Header::BYTES + size * Distances::BYTES_EACH;
            let table =
                tables.get(&format!("{size} states"), length, length >= WORTH_A_FILE, &mut {
                    |table, report| fill::distances(puzzle, size, table, setup.solver, report)
                })?;
            Ok(Self { beyond: Header::of(&table).beyond, inner: Distances(table), filters: vec![] })
        };

        let mut size = Self::FIRST_SIZE.min(most).max(1);
        let mut lookup = distances(size)?;
        let mut earlier_growth = 0.0;
        while lookup.beyond != INFINITE {
            let last = Header::of(lookup.outermost());
            let own_growth = last.keys as f64 / last.inner_keys.max(1) as f64;
            // Where two kinds of move alternate, so do large steps and small ones.
            let earlier = std::mem::replace(&mut earlier_growth, own_growth);
            let growth = if earlier > 2.0 * own_growth { earlier } else { own_growth };
            // Where layers grow slowly, filters would repeat each other, and walks themselves.
            if takes_filters && (growth >= 2.0 || last.inner_keys == 0) {
                let growth = if last.inner_keys == 0 { Self::FIRST_SIZE as f64 } else { growth };
                let Some(filter) = lookup.next_filter(puzzle, tables, memory, growth)? else {
                    break;
                };
                lookup.filters.push(filter);
                continue;
            }
            let larger = (size.max(last.keys as usize) * Self::GROWTH).min(most);
            if larger < 2 * size.max(last.keys as usize) {
                break;
            }
            size = larger;
            let (name, price) = (format!("{size} states"), size as u64 * Self::NODES_PER_STORED);
            if !setup.is_due(&tables.name(&name), price) {
                break;
            }
            let larger = distances(size)?;
            if larger.beyond >= last.beyond {
                lookup = larger;
            }
        }
        Ok(lookup)
    }

    fn next_filter<P: Puzzle>(
        &self,
        puzzle: &P,
        tables: &Tables,
        memory: usize,
        growth: f64,
    ) -> Result<Option<Filter>, SetupError> {
        let (setup, last) = (tables.setup, Header::of(self.outermost()));
        let keys = (last.keys.max(1) as f64 * growth) as u64;
        let used = self.inner.0.len() + self.filters.iter().map(|it| it.0.len()).sum::<usize>();
        let room = memory.saturating_sub(used + Header::BYTES) as u64 / 8;
        let words = keys.saturating_mul(Filter::BITS_EACH).div_ceil(64).min(room);
        if words * 64 < keys.saturating_mul(Filter::LEAST_BITS_EACH) {
            return Ok(None);
        }
        let length = Header::BYTES + 8 * words as usize;
        let name = format!("{} moves in {length} bytes", last.beyond);
        let price = keys.max((last.work as f64 * growth) as u64) / Self::FILTER_DISCOUNT;
        if !setup.is_due(&tables.name(&name), price) {
            return Ok(None);
        }
        let mut fill = |table: &mut [u8], report: &(dyn Fn(f64) + Sync)| {
            fill::filter(puzzle, last, table, setup.solver, report)
        };
        tables.get(&name, length, length >= WORTH_A_FILE, &mut fill).map(|it| Some(Filter(it)))
    }

    fn outermost(&self) -> &Table {
        self.filters.last().map_or(&self.inner.0, |filter| &filter.0)
    }

    #[inline(always)]
    fn distance(&self, hash: u64) -> Cost {
        match self.filters.iter().rposition(|filter| filter.lacks(hash)) {
            Some(place) => self.beyond + 1 + place as Cost,
            None => self.inner.get(hash).unwrap_or(self.beyond),
        }
    }
}

impl<P: Puzzle> Heuristic<P> for Lookup {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        self.distance(class_hash(puzzle, state))
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Admissible
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        let prefetcher = Prefetcher::of(self.outermost());
        for (state, hash) in states.iter().zip(&mut *estimates) {
            *hash = class_hash(puzzle, state);
            prefetcher.fetch(*hash);
        }
        estimates.iter_mut().for_each(|it| *it = self.distance(*it));
    }

    fn properties(&self) -> Properties {
        Properties::default().with_batches_preferred(true)
    }
}
