//! The states that are furthest from a goal.

use crate::{
    Cost, INFINITE, Monitor, Packing, Puzzle, Search, SearchError, Solver, State, Stop,
    explore::walk,
    rules::{Valuation, outlined, potential},
    store::{Incoming, OpenList},
};

/// The hardest of the states, of type `S`, that can be reached from a start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hardest<S> {
    /// The solvable states whose best solution is worst, nearest to the start first.
    pub states: Vec<S>,
    /// The cost of that solution, or `None` if no state is solvable.
    pub cost: Option<Cost>,
    /// Its value, if the puzzle has an [`Objective`](crate::Objective).
    pub value: Option<f64>,
    /// The number of states that can be reached, beyond goals too.
    pub reachable: u64,
    /// How many of them have a solution.
    pub solvable: u64,
    /// The limit that came first. The other fields are then empty.
    pub stopped_by: Option<Stop>,
}

impl<S> Hardest<S> {
    pub(crate) fn with_states<T>(&self, states: Vec<T>) -> Hardest<T> {
        let Self { cost, value, reachable, solvable, stopped_by, .. } = *self;
        Hardest { states, cost, value, reachable, solvable, stopped_by }
    }

    fn empty(stopped_by: Option<Stop>) -> Self {
        Self { states: Vec::new(), cost: None, value: None, reachable: 0, solvable: 0, stopped_by }
    }
}

impl Solver {
    /// Stores all states that can be reached and all moves, and searches back from the goals.
    pub fn hardest<P: Puzzle>(&self, puzzle: &P) -> Result<Hardest<P::State>, SearchError> {
        let monitor = Monitor::new(self);
        let found = <_>::default();
        let search = Search::new(puzzle, &monitor, &found);
        let hardest = find(&search);
        search.conclude(hardest.as_ref().err().copied())?;
        Ok(hardest.unwrap_or_else(|stop| Hardest::empty(Some(stop))))
    }
}

fn find<P: Puzzle>(search: &Search<P>) -> Result<Hardest<P::State>, Stop> {
    let (puzzle, mut lease) = (search.puzzle(), search.lease());
    let packing = puzzle.packing();
    // Moves past the end of `steps` cost 1, so most puzzles store no costs.
    let (mut ways, mut steps, mut moves) = (Incoming::new(search), Vec::new(), 0);
    let step = |state: &P::State, it| {
        (!outlined::is_goal(puzzle, state)).then(|| {
            search.require_exact(state, it);
            search.outlined_cost(state, it)
        })
    };
    let (states, walked) = walk(
        puzzle,
        &packing,
        search,
        &mut |_| {},
        step,
        Some(&mut |from, to, step| {
            let Some(step) = step else { return Ok(()) };
            while step != 1 && steps.len() <= moves {
                let step = if steps.len() == moves { step } else { 1 };
                lease.push(&mut steps, step)?;
            }
            moves += 1;
            ways.add(from, to)
        }),
    );
    walked?;
    let state = |node| packing.unpack(states.get(node));

    let goals = &mut (0..states.len()).filter(|&node| outlined::is_goal(puzzle, &state(node)));
    let to_come = |node| puzzle.objective().map_or(0, |_| potential(puzzle, &state(node)));
    let nodes = furthest(search, states.len(), (&ways, &steps), goals, &to_come)?;
    let value =
        nodes.cost.and_then(|cost| Valuation::of(puzzle, &state(nodes.states[0])).value(cost));
    let mut hardest = Hardest { value, ..nodes.with_states(Vec::new()) };
    for &node in &nodes.states {
        let state = state(node);
        lease.grow(state.heap_bytes())?;
        lease.push(&mut hardest.states, state)?;
    }
    Ok(hardest)
}

/// Dijkstra's algorithm from the `goals`. A cost counts from what is `to_come`, which differs from
/// node to node.
fn furthest(
    monitor: &Monitor,
    count: u32,
    (ways, steps): (&Incoming, &[Cost]),
    goals: &mut dyn Iterator<Item = u32>,
    to_come: &dyn Fn(u32) -> i64,
) -> Result<Hardest<u32>, Stop> {
    let (mut lease, mut open) = (monitor.lease(), OpenList::new(monitor));
    let mut distances = lease.filled(INFINITE, count as usize)?;
    for goal in goals {
        distances[goal as usize] = 0;
        open.push(0, 0, goal)?;
    }
    let (mut hardest, mut worst) =
        (Hardest { reachable: count.into(), ..Hardest::empty(None) }, i128::MIN);
    while let Some((distance, _, node)) = open.pop_up_to(INFINITE) {
        if distance != distances[node as usize] {
            continue;
        }
        hardest.solvable += 1;
        if hardest.solvable.is_multiple_of(1024) {
            monitor.poll()?;
        }
        for (from, number) in ways.of(node) {
            let through = monitor.add(distance, steps.get(number).copied().unwrap_or(1));
            if through < distances[from as usize] {
                distances[from as usize] = through;
                open.push(through, 0, from)?;
            }
        }
        let loss = i128::from(distance) + i128::from(to_come(node));
        if loss > worst {
            worst = loss;
            hardest.states.clear();
        }
        if loss == worst {
            lease.push(&mut hardest.states, node)?;
        }
    }
    hardest.states.sort_unstable();
    hardest.cost = hardest.states.first().map(|&first| distances[first as usize]);
    Ok(hardest)
}
