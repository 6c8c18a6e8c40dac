//! A search with nothing to choose.

use std::{any::Any, num::NonZeroUsize, time::Duration};

use crate::{
    Cost, Engine, Guarantee, Heuristic, Outcome, PhaseEnd, Properties, Puzzle, Search, SearchError,
    Solver, Stop, Zero,
    derived::{Abstraction, Cosets, Max, Perimeter, Simplified},
    engines::Auto,
};

/// The nodes that a search gets before any table is built. Most small puzzles need no more.
const FIRST_NODES: u64 = 1 << 14;
const GROWTH: u64 = 8;
/// The search that follows so many nodes has the largest table.
const LAST_NODES: u64 = 1 << 23;

/// The best solution that [`Auto`] finds from the rules alone, on all cores.
///
/// It returns when it has a proof, or after 10 seconds as soon as it has a solution. If the rules allow
/// for a [derived heuristic](crate::derived), it builds one, which grows as the search goes on. A
/// [`Solver`] sets other limits, and takes a heuristic.
pub fn solve<P: Puzzle>(puzzle: &P) -> Result<Outcome<P::Action>, SearchError> {
    if puzzle.backward().is_none() && puzzle.simplification().is_none() {
        return solver().solve(puzzle, &Auto::default(), &Zero);
    }
    solver().conduct(puzzle, &search_with_growing_tables)
}

fn search_with_growing_tables<P: Puzzle>(search: &Search<P>) -> Result<(), Stop> {
    let (mut heuristic, mut nodes) = (Derived(Box::new(Zero)), FIRST_NODES);
    loop {
        let auto = |search: &Search<P>| Auto::default().search(search, &heuristic);
        let budget = (nodes <= LAST_NODES).then_some(nodes);
        let end = search.phase("", budget, || search.run_engine(&heuristic, &heuristic, &auto))?;
        if end != PhaseEnd::OutOfNodes || search.is_decided() {
            return end.into_result();
        }
        search.set_up(&mut || {
            if let Some(larger) = derive(search.puzzle(), nodes as usize, search.solver()) {
                heuristic = Derived(larger.into_part());
            }
            true
        });
        nodes *= GROWTH;
    }
}

/// The first heuristic that fits, at a size whose build takes about as long as so many `nodes` did.
fn derive<P: Puzzle>(puzzle: &P, nodes: usize, solver: &Solver) -> Option<Max<P>> {
    const BYTES_PER_STATE: usize = 32;
    let memory = nodes * BYTES_PER_STATE;
    (Cosets::default().with_memory(memory).build(puzzle, solver))
        .or_else(|_| Abstraction::default().with_memory(nodes).build(puzzle, solver))
        .or_else(|_| Simplified::default().with_memory(memory).build(puzzle, solver))
        .or_else(|_| Perimeter::default().with_memory(memory).build(puzzle, solver))
        .ok()
}

/// Unlike [`Max`], it also serves a puzzle that borrows its data.
struct Derived<P>(Box<dyn Heuristic<P>>);

impl<P: Puzzle> Heuristic<P> for Derived<P> {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        self.0.estimate(puzzle, state)
    }

    fn estimate_batch(&self, puzzle: &P, states: &[&P::State], estimates: &mut [Cost]) {
        self.0.estimate_batch(puzzle, states, estimates);
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn properties(&self) -> Properties {
        self.0.properties().with_incremental(false)
    }

    fn as_coset_table(&self) -> Option<&dyn Any> {
        self.0.as_coset_table()
    }
}

pub(crate) fn solver() -> Solver {
    let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let mut solver = Solver::new().with_threads(threads);
    solver.limits.soft_time = Some(Duration::from_secs(10));
    solver
}
