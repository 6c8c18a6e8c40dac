//! Dijkstra's algorithm from the goals, on one state of each class.

use std::ops::Range;

use crate::{
    Backward, Cost, INFINITE, Lease, Monitor, Packing, Puzzle, State, Stop, Symmetry,
    rules::for_each_predecessor,
    store::{LOOKUPS_AT_ONCE, OpenList, StateSet},
};

/// The states near the goals. The settled ones have their distances, and their predecessors are here.
pub(super) struct Ball<'a, P: Puzzle, K: Packing<P::State>> {
    puzzle: &'a P,
    packing: &'a K,
    states: StateSet<'a, K::Packed>,
    pub(super) costs: Vec<Cost>,
    /// By rising cost.
    pub(super) settled: Vec<u32>,
    open: OpenList,
    lease: Lease,
}

/// About what a ball takes for each state like `state`.
pub(super) fn bytes_each<P: Puzzle>(puzzle: &P, state: &P::State) -> usize {
    let packed = puzzle.packing().pack(state);
    size_of_val(&packed) + packed.heap_bytes() + 48
}

impl<'a, P: Puzzle, K: Packing<P::State>> Ball<'a, P, K> {
    const STATES_PER_TASK: usize = 128;
    /// Predecessors that wait to be stored take memory too, so they are at most this part of the ball.
    const WAITING_PART: usize = 16;

    /// The ball of about `size` states. `report` is told how far it is.
    pub(super) fn new(
        (puzzle, packing): (&'a P, &'a K),
        size: usize,
        monitor: &'a Monitor<'a>,
        report: &dyn Fn(f64),
    ) -> Result<Self, Stop> {
        let (states, open, lease) =
            (StateSet::new(monitor), OpenList::new(monitor), monitor.lease());
        let mut ball =
            Self { puzzle, packing, states, costs: vec![], settled: vec![], open, lease };
        for goal in puzzle.backward().into_iter().flat_map(Backward::goals) {
            monitor.poll()?;
            ball.reach(class_of(puzzle, packing, goal), 0)?;
        }
        let mut moves = 0;
        for_each_predecessor(puzzle, &puzzle.start(), |_, _| moves += 1);
        let at_once = (size / Self::WAITING_PART / moves.max(1)).max(1);
        while ball.costs.len() < size {
            let first = ball.settled.len();
            ball.settle(((size - ball.costs.len()) / 64).clamp(1, 1 << 14))?;
            let end = ball.settled.len();
            if first == end {
                break;
            }
            for start in (first..end).step_by(at_once) {
                ball.expand_all(start..end.min(start + at_once), monitor)?;
            }
            report((ball.costs.len() as f64 / size as f64).min(1.0));
        }
        Ok(ball)
    }

    /// Stores the predecessors of the states at these `places` of `settled`.
    fn expand_all(&mut self, places: Range<usize>, monitor: &Monitor) -> Result<(), Stop> {
        let tasks = self.settled[places].chunks(Self::STATES_PER_TASK);
        let mut found: Vec<_> = tasks.clone().map(|_| (Vec::new(), monitor.lease())).collect();
        monitor.cores().for_each(tasks.zip(&mut found), |(nodes, (found, lease))| {
            nodes.iter().try_for_each(|&node| self.expand(node, found, lease))?;
            monitor.poll()
        })?;
        for batch in found.iter().flat_map(|(found, _)| found.chunks(LOOKUPS_AT_ONCE)) {
            self.states.prefetch(batch.iter().map(|(state, _)| state));
            batch.iter().try_for_each(|(state, cost)| self.reach(state.clone(), *cost))?;
        }
        Ok(())
    }

    /// Settles up to `most` states of the least cost.
    fn settle(&mut self, most: usize) -> Result<(), Stop> {
        let (end, mut least) = (self.settled.len() + most, INFINITE);
        while self.settled.len() < end
            && let Some((cost, _, node)) = self.open.pop_up_to(least)
        {
            if cost == self.costs[node as usize] {
                self.lease.push(&mut self.settled, node)?;
                least = cost;
            }
        }
        Ok(())
    }

    fn expand(
        &self,
        node: u32,
        found: &mut Vec<(K::Packed, Cost)>,
        lease: &mut Lease,
    ) -> Result<(), Stop> {
        let mut result = Ok(());
        for_each_predecessor(self.puzzle, &self.state(node), |before, cost| {
            let cost = self.costs[node as usize].saturating_add(cost).min(INFINITE - 1);
            result =
                result.and(lease.push(found, (class_of(self.puzzle, self.packing, before), cost)));
        });
        result
    }

    fn reach(&mut self, state: K::Packed, cost: Cost) -> Result<(), Stop> {
        let (node, is_new) = self.states.insert(state)?;
        if is_new {
            self.lease.push(&mut self.costs, INFINITE)?;
        }
        if cost < self.costs[node as usize] {
            self.costs[node as usize] = cost;
            self.open.push(cost, 0, node)?;
        }
        Ok(())
    }

    pub(super) fn state(&self, node: u32) -> P::State {
        self.packing.unpack(self.states.get(node))
    }

    /// Whether the class of `state` is here at no more than `cost`.
    pub(super) fn has(&self, state: &P::State, cost: Cost) -> bool {
        let node = self.states.find(&class_of(self.puzzle, self.packing, state.clone()));
        node.is_some_and(|node| self.costs[node as usize] <= cost)
    }

    /// Takes the states that are not settled, by rising cost.
    pub(super) fn take_open(&mut self) -> impl Iterator<Item = u32> {
        let (open, costs) = (&mut self.open, &self.costs);
        let entries = std::iter::from_fn(|| open.pop_up_to(INFINITE));
        entries.filter(|&(cost, _, node)| cost == costs[node as usize]).map(|(.., node)| node)
    }
}

fn class_of<P: Puzzle, K: Packing<P::State>>(
    puzzle: &P,
    packing: &K,
    state: P::State,
) -> K::Packed {
    match puzzle.symmetry() {
        Some(symmetry) => packing.pack(&symmetry.representative(&state)),
        None => packing.pack(&state),
    }
}
