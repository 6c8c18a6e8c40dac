//! The states that are furthest from a goal.

use crate::{
    Cost, INFINITE, Monitor, Puzzle, Search, SearchError, Solver, State, Stop,
    explore::{Walk, walk},
    rules::{
        boxed::{BoxedRules, BoxedState},
        given, outlined,
    },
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
        let hardest = self.hardest_boxed(puzzle)?;
        let states = hardest.states.iter().map(|state| state.typed::<P::State>().clone());
        Ok(hardest.with_states(states.collect()))
    }

    pub(crate) fn hardest_boxed<P: Puzzle>(
        &self,
        puzzle: &P,
    ) -> Result<Hardest<BoxedState>, SearchError> {
        let monitor = Monitor::new(self);
        let found = <_>::default();
        let search = Search::new(puzzle, &monitor, &found);
        let mut ways = Incoming::new(&monitor);
        let walk = walk(puzzle, &monitor, &mut |_| {}, Some(&mut |from, to| ways.add(from, to)));
        let hardest = find(puzzle, &monitor, &walk, &ways, &|state, is_goal, visit| {
            let state = state.typed();
            for &action in outlined::legal_actions(puzzle, state).as_slice() {
                if is_goal {
                    visit(1)?;
                    continue;
                }
                given(puzzle.objective(), |_| search.require_exact(state, action));
                visit(search.outlined_cost(state, action))?;
            }
            Ok(())
        });
        search.conclude(hardest.as_ref().err().copied())?;
        Ok(hardest.unwrap_or_else(|stop| Hardest::empty(Some(stop))))
    }
}

/// Tells a visitor the cost of each legal move of a state. Those of a goal do not matter, and are 1.
type Costs<'a> =
    dyn Fn(&BoxedState, bool, &mut dyn FnMut(Cost) -> Result<(), Stop>) -> Result<(), Stop> + 'a;

fn find(
    puzzle: &dyn BoxedRules,
    monitor: &Monitor,
    walk: &Walk,
    ways: &Incoming,
    costs: &Costs,
) -> Result<Hardest<BoxedState>, Stop> {
    walk.stopped_by.map_or(Ok(()), Err)?;
    let (state, mut lease) = (&walk.state, monitor.lease());
    // Moves past the end of `steps` cost 1, so most puzzles store no costs.
    let (mut goals, mut steps, mut moves) = (Vec::new(), Vec::new(), 0);
    for node in 0..walk.count {
        if node % 1024 == 0 {
            monitor.poll()?;
        }
        let state = state(node);
        let is_goal = puzzle.is_goal(&state);
        if is_goal {
            lease.push(&mut goals, node)?;
        }
        costs(&state, is_goal, &mut |step| {
            while step != 1 && steps.len() <= moves {
                let step = if steps.len() == moves { step } else { 1 };
                lease.push(&mut steps, step)?;
            }
            moves += 1;
            Ok(())
        })?;
    }

    let has_objective = puzzle.has_objective();
    let to_come = |node| if has_objective { puzzle.potential(&state(node)) } else { 0 };
    let nodes = furthest(monitor, walk.count, (ways, &steps), &goals, &to_come)?;
    let value = nodes.cost.and_then(|cost| puzzle.valuation(&state(nodes.states[0])).value(cost));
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
    goals: &[u32],
    to_come: &dyn Fn(u32) -> i64,
) -> Result<Hardest<u32>, Stop> {
    let (mut lease, mut open) = (monitor.lease(), OpenList::new(monitor));
    let mut distances = lease.filled(INFINITE, count as usize)?;
    for &goal in goals {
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
