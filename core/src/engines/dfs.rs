//! Depth-first search with duplicate detection.

use std::collections::VecDeque;

use rand::RngExt;

use crate::{
    Cost, Engine, Heuristic, INFINITE, Lease, MoveFilter, Packing, Puzzle, Rng, Search, State,
    Stop,
    rules::{outlined, successor},
    store::{Classes, CostTable, Trail},
};

engine! {
    /// Depth-first search: any solution, for puzzles with deep solutions and no good heuristic.
    ///
    /// It tries children by their estimates, and those that tie in the puzzle's move order. It stores
    /// every state, so in a finite space it finds a solution or proves that there is none. Under a cost
    /// limit it searches a state again whenever it reaches it more cheaply.
    pub struct Dfs("dfs", Ranking) {
        /// The nodes after which it stops trusting the move order, or 0 for never. From then on it
        /// breaks ties by the seed, and often dives again from its oldest open state, so that one bad
        /// early move cannot hold it for long. No state is searched twice for that.
        restart_after: u64 = 100_000 => with_restart_after,
    }
}

impl Engine for Dfs {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        self.run(search, heuristic)
    }
}

impl Dfs {
    fn run<P: Puzzle>(&self, search: &Search<P>, heuristic: &dyn Heuristic<P>) -> Result<(), Stop> {
        // A cheaper path to a state matters only if the dearer one may be too dear.
        for reopens in [search.ceiling() != INFINITE, true] {
            let restarts = Restarts::new(self.restart_after, search.rng());
            match depth_first(search, heuristic, restarts, reopens)? {
                End::Solved => break,
                End::Exhausted { is_cut: true } if !reopens => continue,
                End::Exhausted { is_cut } => {
                    let has_dearer = is_cut || search.best_cost().is_some();
                    search.raise_lower_bound(if has_dearer { search.ceiling() } else { INFINITE });
                    break;
                }
            }
        }
        Ok(())
    }
}

enum End {
    Solved,
    /// No state is left. `is_cut` tells whether one was left out for its cost.
    Exhausted {
        is_cut: bool,
    },
}

fn depth_first<P: Puzzle>(
    search: &Search<P>,
    heuristic: &dyn Heuristic<P>,
    mut restarts: Restarts,
    reopens: bool,
) -> Result<End, Stop> {
    let (puzzle, ceiling) = (search.puzzle(), search.ceiling());
    let (packing, classes) = (puzzle.packing(), Classes::new(search));
    // Only the table sees representatives, so that the moves keep their order along a path.
    let key = |state: &P::State| match classes.is_merging() {
        true => packing.pack(&classes.representative(state.clone())),
        false => packing.pack(state),
    };
    let (mut seen, mut trail) = (CostTable::new(search), Trail::new(search));
    let (mut stack, mut meter) = (Stack::new(search.lease()), search.meter());
    let mut is_cut = false;

    seen.improve(key(&puzzle.start()), 0)?;
    stack.add_child(Node { state: puzzle.start(), number: 0, cost: 0 }, (0, 0))?;
    while let Some(parent) = stack.pop(restarts.is_due()) {
        meter.expand()?;
        // Forced moves that are free could lead round from one image of a state to another.
        let filter = match classes.is_merging() {
            true => MoveFilter::NONE,
            false => search.moves_after(trail.last_action(parent.number)),
        };

        for action in outlined::filtered(puzzle, &parent.state, filter) {
            meter.poll_if_slow::<P::State>()?;
            meter.generate(1);
            let state = successor(puzzle, &parent.state, action);
            if search.is_dead_end(&state) {
                continue;
            }
            let cost = search.add(parent.cost, search.cost_to(&parent.state, action, &state));
            if cost >= ceiling {
                is_cut = true;
                continue;
            }
            if puzzle.is_goal(&state) {
                meter.flush();
                let mut path = trail.path(parent.number);
                path.push(action);
                search.report(path);
                return Ok(End::Solved);
            }
            // Where all paths count as free, only the first to a state goes on.
            if !seen.improve(key(&state), if reopens { cost } else { 0 })? {
                continue;
            }
            if ceiling != INFINITE && search.bound().estimate(puzzle, &state) >= ceiling - cost {
                is_cut = true;
                continue;
            }
            let estimate = heuristic.estimate(puzzle, &state);
            if estimate != INFINITE {
                let number = trail.push(parent.number, action)?;
                stack.add_child(Node { state, number, cost }, (estimate, restarts.tie_break()))?;
            }
        }
    }
    Ok(End::Exhausted { is_cut })
}

struct Node<S> {
    state: S,
    /// Its number in the trail.
    number: u32,
    cost: Cost,
}

/// A child's estimate and its tie-break. The lowest is tried first.
type Rank = (Cost, u32);

/// The open nodes.
struct Stack<S> {
    nodes: VecDeque<Node<S>>,
    /// The children of the last node, by rank. They join the others at the next `pop`.
    children: Vec<(Rank, Node<S>)>,
    bytes: usize,
    claimed: usize,
    lease: Lease,
}

impl<S: State> Stack<S> {
    fn new(lease: Lease) -> Self {
        Self { nodes: VecDeque::new(), children: Vec::new(), bytes: 0, claimed: 0, lease }
    }

    /// A queue may have room for twice its length.
    fn bytes_of(node: &Node<S>) -> usize {
        2 * size_of::<Node<S>>() + node.state.heap_bytes()
    }

    fn add_child(&mut self, node: Node<S>, rank: Rank) -> Result<(), Stop> {
        self.bytes += Self::bytes_of(&node);
        if self.bytes > self.claimed {
            self.lease.grow(self.bytes - self.claimed)?;
            self.claimed = self.bytes;
        }
        let place = self.children.partition_point(|child| child.0 <= rank);
        self.children.insert(place, (rank, node));
        Ok(())
    }

    /// Takes the best of the newest nodes, or for a restart the oldest.
    fn pop(&mut self, is_restart: bool) -> Option<Node<S>> {
        while let Some((_, child)) = self.children.pop() {
            self.nodes.push_back(child);
        }
        let node = if is_restart { self.nodes.pop_front() } else { self.nodes.pop_back() }?;
        self.bytes -= Self::bytes_of(&node);
        Some(node)
    }
}

/// When to dive again. After the first dive, their lengths are a unit times 1, 1, 2, 1, 1, 2, 4 and
/// so on (Luby, Sinclair and Zuckerman, 1993).
struct Restarts {
    nodes_left: u64,
    unit: u64,
    count: u64,
    rng: Rng,
}

impl Restarts {
    const UNITS_IN_FIRST_DIVE: u64 = 100;

    fn new(first_dive: u64, rng: Rng) -> Self {
        let nodes_left = if first_dive == 0 { u64::MAX } else { first_dive };
        Self { nodes_left, unit: nodes_left.div_ceil(Self::UNITS_IN_FIRST_DIVE), count: 0, rng }
    }

    /// Counts a node, and tells whether it begins a new dive.
    fn is_due(&mut self) -> bool {
        let is_due = self.nodes_left == 0;
        if is_due {
            self.count += 1;
            self.nodes_left = self.unit.saturating_mul(luby(self.count));
        }
        self.nodes_left -= 1;
        is_due
    }

    fn tie_break(&mut self) -> u32 {
        if self.count == 0 { 0 } else { self.rng.random() }
    }
}

/// The term of Luby's sequence at `index`, which counts from 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
