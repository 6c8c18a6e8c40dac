//! Distances in a simpler puzzle, which is searched forward from the start. It is a homomorphic
//! abstraction (Holte, Perez, Zimmer and MacDonald, 1996).

use super::{
    Max,
    exact::ExactTable,
    tables::{DEFAULT_MEMORY, builder},
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Lease, Monitor, Puzzle, Simplification, Solver, State,
    Stop, Symmetry,
    control::{Setup, SetupError, build_largest},
    rules::{outlined, with_simplification},
    store::{Incoming, OpenList, StateSet},
};

/// Exact costs in the simpler puzzle that the puzzle describes. Consistent.
///
/// It serves any puzzle that can simplify a state, and needs no list of goals and no way backward.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "plugin", derive(serde::Deserialize, schemars::JsonSchema), serde(default))]
#[non_exhaustive]
pub struct Simplified {
    /// The most that its table may take.
    #[cfg_attr(feature = "plugin", serde(deserialize_with = "super::tables::size::deserialize"))]
    #[cfg_attr(feature = "plugin", serde(serialize_with = "super::tables::size::serialize"))]
    #[cfg_attr(feature = "plugin", schemars(with = "String"))]
    pub memory: usize,
    /// Whether tables start small, and grow when the search has earned it.
    pub grow: bool,
}

impl Default for Simplified {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, grow: true }
    }
}

impl Simplified {
    const FIRST_SIZE: usize = 1 << 12;
    const GROWTH: usize = 8;
    /// Storing a state and its moves takes about as long as generating so many.
    const NODES_PER_STORED: u64 = 8;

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
        let build = |rules: &_| {
            // An experiment has pinned it already, and counts the time of a table for one instance.
            let setup = if self.grow || setup.is_pinned() { setup } else { setup.pinned() };
            Ok(Max::new(vec![Box::new(Lookup(self.grown(puzzle, rules, setup)?))]))
        };
        with_simplification(puzzle.simplification(), build)
            .map_err(|lack| SetupError::Unfit(lack.into()))?
    }

    /// The largest table that is due.
    fn grown<P: Puzzle>(
        &self,
        puzzle: &P,
        rules: &impl Simplification<P::State>,
        setup: Setup,
    ) -> Result<ExactTable<P::State>, Stop> {
        let solver = builder(setup.solver);
        let monitor = Monitor::new(&solver);
        let mut graph = Graph::new(puzzle, rules, &monitor)?;
        let most = self.memory.min(setup.share_of_memory(2)) / graph.bytes_each();
        let mut size = Self::FIRST_SIZE.min(most);
        graph.extend_to(size)?;
        while !graph.is_whole() && size < most {
            size = (size * Self::GROWTH).min(most);
            let price = size as u64 * Self::NODES_PER_STORED;
            if !setup.is_due(&format!("{size} simplified states"), price) {
                break;
            }
            graph.extend_to(size)?;
        }
        let distances = graph.distances()?;
        let entries = (0..).zip(&distances).filter(|(_, distance)| **distance > 0);
        let count = entries.clone().count();
        let entries = entries.map(|(node, &distance)| (graph.states.get(node).clone(), distance));
        ExactTable::new((entries, count), 0, &monitor)
    }
}

/// The simplified states that a breadth-first search has reached, with the moves between them.
struct Graph<'a, P: Puzzle, K> {
    puzzle: &'a P,
    rules: &'a K,
    monitor: &'a Monitor<'a>,
    states: StateSet<'a, P::State>,
    /// The states from this one on have not been expanded.
    expanded: u32,
    moves: Incoming,
    /// That of each move.
    costs: Vec<Cost>,
    lease: Lease,
}

impl<'a, P: Puzzle, K: Simplification<P::State>> Graph<'a, P, K> {
    /// A puzzle may have a symmetry for each order of its parts.
    const MOST_IMAGES: usize = 64;

    fn new(puzzle: &'a P, rules: &'a K, monitor: &'a Monitor<'a>) -> Result<Self, Stop> {
        let (start, mut states) = (puzzle.start(), StateSet::new(monitor));
        states.insert(rules.simplify(&start))?;
        // An engine may ask about an image of a state, in place of the state.
        if let Some(symmetry) = puzzle.symmetry() {
            for image in 1..symmetry.count().min(Self::MOST_IMAGES) {
                states.insert(rules.simplify(&symmetry.image(&start, image)))?;
            }
        }
        let (moves, lease) = (Incoming::new(monitor), monitor.lease());
        Ok(Self { puzzle, rules, monitor, states, expanded: 0, moves, costs: Vec::new(), lease })
    }

    /// About what a state takes with its moves, here and in the table.
    fn bytes_each(&self) -> usize {
        let state = self.states.get(0);
        let moves = outlined::legal_actions(self.puzzle, state).len();
        3 * size_of::<P::State>() + 2 * state.heap_bytes() + 16 * moves + 48
    }

    fn is_whole(&self) -> bool {
        self.expanded == self.states.len()
    }

    fn extend_to(&mut self, size: usize) -> Result<(), Stop> {
        let mut meter = self.monitor.meter();
        while !self.is_whole() && (self.states.len() as usize) < size {
            meter.expand()?;
            let (from, state) = (self.expanded, self.states.get(self.expanded).clone());
            for action in outlined::legal_actions(self.puzzle, &state) {
                let next = self.rules.simplify(&outlined::successor(self.puzzle, &state, action));
                let (to, _) = self.states.insert(next)?;
                if to != from {
                    self.moves.add(from, to)?;
                    self.lease
                        .push(&mut self.costs, outlined::cost(self.puzzle, &state, action))?;
                }
            }
            self.expanded += 1;
        }
        Ok(())
    }

    /// Dijkstra's algorithm, backward. A state that was not expanded may lie next to a goal, so it
    /// counts as one.
    fn distances(&mut self) -> Result<Vec<Cost>, Stop> {
        let mut distances = self.lease.filled(INFINITE, self.states.len() as usize)?;
        let (mut open, mut meter) = (OpenList::new(self.monitor), self.monitor.meter());
        for node in 0..self.states.len() {
            meter.expand()?;
            if node >= self.expanded || self.rules.is_simplified_goal(self.states.get(node)) {
                distances[node as usize] = 0;
                open.push(0, 0, node)?;
            }
        }
        while let Some((distance, _, node)) = open.pop_up_to(INFINITE) {
            if distance > distances[node as usize] {
                continue;
            }
            meter.expand()?;
            for (from, number) in self.moves.of(node) {
                let through = distance.saturating_add(self.costs[number]).min(INFINITE - 1);
                if through < distances[from as usize] {
                    distances[from as usize] = through;
                    open.push(through, 0, from)?;
                }
            }
        }
        Ok(distances)
    }
}

struct Lookup<S>(ExactTable<S>);

impl<P: Puzzle> Heuristic<P> for Lookup<P::State> {
    fn estimate(&self, puzzle: &P, state: &P::State) -> Cost {
        puzzle.simplification().map_or(0, |rules| self.0.get(&rules.simplify(state)))
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Consistent
    }
}
