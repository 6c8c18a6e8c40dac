//! A* that keeps every tie, and learns from one search for the next.
//!
//! After a search, no state is nearer to a goal than the solution's cost less its own. Later
//! searches use that as their estimate, as in Adaptive A* (Koenig and Likhachev, 2005).

use crate::{
    Cost, INFINITE, Lease, Packing, Puzzle, Search, Stop,
    rules::outlined,
    store::{Fronts, Incoming, OpenList, Standing, StateSet},
};

/// The states of all searches so far.
pub(super) struct Reached<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    states: StateSet<'a, K::Packed>,
    nodes: Vec<Node>,
    /// The nodes that the latest search gave a cost.
    touched: Vec<u32>,
    /// The least cost that the limits rule out.
    past_limit: Cost,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Node {
    cost: Cost,
    estimate: Cost,
    /// Whether a solution from here costs just the estimate.
    is_exact: bool,
}

/// The ends of all cheapest solutions, and the moves by which each state is reached at least cost.
pub(super) struct Solved {
    pub(super) cost: Cost,
    pub(super) goals: Vec<u32>,
    pub(super) ways: Incoming,
}

impl<'a, P: Puzzle, K: Packing<P::State>> Reached<'a, P, K> {
    pub(super) fn new(search: &'a Search<'a, P>, packing: &'a K) -> Self {
        let (states, past_limit, lease) = (StateSet::new(search), search.ceiling(), search.lease());
        Self { search, packing, states, nodes: Vec::new(), touched: Vec::new(), past_limit, lease }
    }

    pub(super) fn state(&self, node: u32) -> P::State {
        self.packing.unpack(self.states.get(node))
    }

    pub(super) fn find(&self, state: &P::State) -> Option<u32> {
        self.states.find(&self.packing.pack(state))
    }

    pub(super) fn cost(&self, node: u32) -> Cost {
        self.nodes[node as usize].cost
    }

    /// Searches from the start, which becomes node 0.
    pub(super) fn find_all_cheapest(&mut self) -> Result<Option<Solved>, Stop> {
        let mut solved = Solved { cost: 0, goals: Vec::new(), ways: Incoming::new(self.search) };
        solved.cost = self.a_star(self.search.puzzle().start(), 0, Some(&mut solved))?;
        self.search.raise_lower_bound(solved.cost);
        Ok((!solved.goals.is_empty()).then_some(solved))
    }

    /// Takes note that `nodes` lie on the solutions of this cost, and that no others do.
    pub(super) fn learn_cheapest(&mut self, cost: Cost, nodes: &[u32]) {
        for &node in nodes {
            let node = &mut self.nodes[node as usize];
            (node.estimate, node.is_exact) = (cost - node.cost, true);
        }
        self.learn(cost + 1);
    }

    /// The cost of the cheapest solution that reaches `state` at `cost`, or [`INFINITE`].
    pub(super) fn cheapest_through(&mut self, state: P::State, cost: Cost) -> Result<Cost, Stop> {
        let least = self.a_star(state, cost, None)?;
        self.learn(least);
        Ok(if least < self.past_limit { least } else { INFINITE })
    }

    /// Ends a search in which no solution through an inexact node cost less than `least`.
    fn learn(&mut self, least: Cost) {
        for node in self.touched.drain(..) {
            let node = &mut self.nodes[node as usize];
            let left = if least == INFINITE { least } else { least.saturating_sub(node.cost) };
            if !node.is_exact {
                node.estimate = node.estimate.max(left);
            }
            node.cost = INFINITE;
        }
    }

    /// The number of `state`, unless it leads nowhere.
    fn admit(&mut self, state: &P::State) -> Result<Option<u32>, Stop> {
        let puzzle = self.search.puzzle();
        if self.search.is_dead_end(state) {
            return Ok(None);
        }
        let (node, is_new) = self.states.insert(self.packing.pack(state))?;
        if is_new {
            let is_exact = outlined::is_goal(puzzle, state);
            let estimate = if is_exact { 0 } else { self.search.bound().estimate(puzzle, state) };
            self.lease.push(&mut self.nodes, Node { cost: INFINITE, estimate, is_exact })?;
        }
        Ok((self.nodes[node as usize].estimate != INFINITE).then_some(node))
    }

    /// Gives the cost of a cheapest solution, or a bound that is past the limit. With `all`, it
    /// goes on until it has every such solution.
    fn a_star(
        &mut self,
        root: P::State,
        root_cost: Cost,
        mut all: Option<&mut Solved>,
    ) -> Result<Cost, Stop> {
        let (search, puzzle) = (self.search, self.search.puzzle());
        let (mut meter, mut open) = (search.meter(), OpenList::new(search));
        let mut fronts =
            search.pruning().resources_of(puzzle).map(|it| Fronts::new(puzzle, it, search));
        let (mut best, mut is_cut) = (INFINITE, false);
        let (mut parent, mut children) = (None, vec![(root, root_cost)]);
        loop {
            for (state, cost) in children.drain(..) {
                let is_beaten =
                    |it: &Fronts<P, _>| it.standing(&state, cost, u32::MAX) == Standing::Beaten;
                if cost > best || fronts.as_ref().is_some_and(is_beaten) {
                    continue;
                }
                let Some(node) = self.admit(&state)? else { continue };
                let Node { cost: known, estimate, is_exact } = self.nodes[node as usize];
                let total = search.add(cost, estimate);
                is_cut |= total >= self.past_limit;
                if total >= self.past_limit || total > best || cost > known {
                    continue;
                }
                if let Some((all, parent)) = all.as_mut().zip(parent) {
                    if cost < known {
                        all.ways.clear(node);
                    }
                    all.ways.add(parent, node)?;
                }
                if cost == known {
                    continue;
                }
                if known == INFINITE {
                    self.lease.push(&mut self.touched, node)?;
                }
                self.nodes[node as usize].cost = cost;
                fronts.as_mut().map(|fronts| fronts.offer(&state, cost, node)).transpose()?;
                best = if is_exact { total } else { best };
                open.push(total, estimate, node)?;
            }

            let Some((total, estimate, node)) = open.pop_up_to(best) else { break };
            let Node { cost, is_exact, .. } = self.nodes[node as usize];
            match &mut all {
                None if total == best => break,
                // A cheaper path has queued this node again.
                _ if total - estimate != cost => continue,
                Some(all) if is_exact => self.lease.push(&mut all.goals, node)?,
                Some(_) => search.raise_lower_bound(total),
                None => {}
            }
            let state = self.state(node);
            let is_beaten = |it: &Fronts<P, _>| it.standing(&state, cost, node) == Standing::Beaten;
            if is_exact || fronts.as_ref().is_some_and(is_beaten) {
                continue;
            }
            meter.expand()?;
            parent = Some(node);
            for action in outlined::legal_actions(puzzle, &state) {
                let child = outlined::successor(puzzle, &state, action);
                search.require_exact(&state, action);
                let cost = search.add(cost, search.cost_to(&state, action, &child));
                meter.generate(1);
                self.lease.push(&mut children, (child, cost))?;
            }
        }
        Ok(if is_cut { best.min(self.past_limit) } else { best })
    }
}
