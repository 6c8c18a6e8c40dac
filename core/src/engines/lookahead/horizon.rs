//! The exhaustive search of the next few moves.

use crate::{Cost, Heuristic, INFINITE, Meter, MoveFilter, Puzzle, Search, Stop, rules::successor};

pub(super) struct Horizon<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
    depth: usize,
    meter: Meter<'a>,
    /// The states that are still to be tried, the next one last.
    pending: Vec<Node<P>>,
    /// The moves to the state in hand.
    path: Vec<P::Action>,
    /// States at the horizon that wait for a full batch, with their costs and first moves.
    leaves: Vec<(P::State, Cost, P::Action)>,
    estimates: Vec<Cost>,
    batch_size: usize,
    best_rank: Cost,
    best_move: Option<P::Action>,
    goal_cost: Cost,
    goal_path: Vec<P::Action>,
}

struct Node<P: Puzzle> {
    state: P::State,
    cost: Cost,
    depth: usize,
    action: P::Action,
    is_forced: bool,
}

impl<'a, P: Puzzle> Horizon<'a, P> {
    pub(super) fn new(search: &'a Search<P>, ranking: &'a dyn Heuristic<P>, depth: usize) -> Self {
        Self {
            search,
            ranking,
            depth,
            meter: search.meter(),
            pending: Vec::new(),
            path: Vec::new(),
            leaves: Vec::new(),
            estimates: Vec::new(),
            batch_size: ranking.properties().batch_size,
            best_rank: INFINITE,
            best_move: None,
            goal_cost: INFINITE,
            goal_path: Vec::new(),
        }
    }

    /// The moves to play from `root`: all the way to the cheapest goal in sight, or else one move
    /// toward the best state at the horizon. None if every path ends before it.
    pub(super) fn plan(
        &mut self,
        root: &P::State,
        is_visited: impl Fn(&P::State) -> bool,
    ) -> Result<&[P::Action], Stop> {
        (self.best_rank, self.best_move, self.goal_cost) = (INFINITE, None, INFINITE);
        self.path.clear();
        self.expand(root, 0, self.search.moves_after(None), &is_visited)?;
        let mut ancestors = vec![root.clone()];
        while let Some(node) = self.pending.pop() {
            self.path.truncate(node.depth - 1);
            self.path.push(node.action);
            ancestors.truncate(node.depth);
            let previous = ancestors.last().filter(|_| !node.is_forced);
            let filter = self.search.moves_after(Some(node.action)).with_swaps(previous);
            self.expand(&node.state, node.cost, filter, &is_visited)?;
            ancestors.push(node.state);
        }
        self.rank_leaves();
        if self.goal_cost != INFINITE {
            self.meter.flush();
        }
        Ok(if self.goal_cost == INFINITE { self.best_move.as_slice() } else { &self.goal_path })
    }

    #[inline(never)]
    fn expand(
        &mut self,
        state: &P::State,
        cost: Cost,
        filter: MoveFilter<P>,
        is_visited: &impl Fn(&P::State) -> bool,
    ) -> Result<(), Stop> {
        let (search, puzzle) = (self.search, self.search.puzzle());
        self.meter.expand()?;
        let depth = self.path.len() + 1;
        let first_child = self.pending.len();
        filter.try_for_each(puzzle, state, |action, is_forced| {
            self.meter.generate(1);
            let cost = search.add(cost, search.cost(state, action));
            let child = successor(puzzle, state, action);
            if cost >= self.goal_cost || search.is_dead_end(&child) || is_visited(&child) {
                return Ok(());
            }
            if puzzle.is_goal(&child) {
                self.goal_cost = cost;
                self.goal_path.clone_from(&self.path);
                self.goal_path.push(action);
            } else if depth < self.depth {
                self.pending.push(Node { state: child, cost, depth, action, is_forced });
            } else if self.goal_cost == INFINITE {
                self.leaves.push((child, cost, *self.path.first().unwrap_or(&action)));
                if self.leaves.len() == self.batch_size {
                    self.rank_leaves();
                    search.poll()?;
                }
            }
            Ok(())
        })?;
        self.pending[first_child..].reverse();
        Ok(())
    }

    #[inline(never)]
    fn rank_leaves(&mut self) {
        let states = Vec::from_iter(self.leaves.iter().map(|(state, ..)| state));
        self.estimates.resize(states.len(), 0);
        self.ranking.estimate_batch(self.search.puzzle(), &states, &mut self.estimates);
        let scale = self.ranking.properties().scale;
        for (&(_, cost, first_move), &estimate) in self.leaves.iter().zip(&self.estimates) {
            let rank = cost.saturating_mul(scale).saturating_add(estimate);
            if rank < self.best_rank {
                (self.best_rank, self.best_move) = (rank, Some(first_move));
            }
        }
        self.leaves.clear();
    }
}
