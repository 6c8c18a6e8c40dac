//! A* that keeps every tie, and learns from one search for the next.
//!
//! After a search, no state is nearer to a goal than the solution's cost less its own. Later
//! searches use that as their estimate, as in Adaptive A* (Koenig and Likhachev, 2005).

use super::states::{Admitted, States};
use crate::{
    Cost, INFINITE, Lease, Monitor, Stop,
    store::{Incoming, OpenList},
};

/// The states of all searches so far.
pub(super) struct Reached<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    pub(super) states: &'a mut dyn States,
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

impl<'a> Reached<'a> {
    pub(super) fn new(monitor: &'a Monitor<'a>, states: &'a mut dyn States) -> Self {
        let (past_limit, lease) = (monitor.ceiling(), monitor.lease());
        Self { monitor, states, nodes: Vec::new(), touched: Vec::new(), past_limit, lease }
    }

    pub(super) fn cost(&self, node: u32) -> Cost {
        self.nodes[node as usize].cost
    }

    /// Searches from the start, which becomes node 0.
    pub(super) fn find_all_cheapest(&mut self) -> Result<Option<Solved>, Stop> {
        let mut solved = Solved { cost: 0, goals: Vec::new(), ways: Incoming::new(self.monitor) };
        self.states.begin();
        solved.cost = self.a_star(0, 0, Some(&mut solved))?;
        self.monitor.raise_lower_bound(solved.cost);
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

    /// The cost of the cheapest solution whose first move has this `place`, or [`INFINITE`].
    pub(super) fn cheapest_through(&mut self, place: usize) -> Result<Cost, Stop> {
        let mut steps = Vec::new();
        self.states.expand(0, &mut steps)?;
        let least = self.a_star(place, steps[place], None)?;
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

    /// The number of a child that was reached at `cost`, unless it leads nowhere or is beaten.
    fn admit(&mut self, child: usize, cost: Cost) -> Result<Option<u32>, Stop> {
        let node = match self.states.admit(child, cost)? {
            None => return Ok(None),
            Some(Admitted::Known(node)) => node,
            Some(Admitted::New { estimate, is_goal }) => {
                let node = Node { cost: INFINITE, estimate, is_exact: is_goal };
                self.lease.push(&mut self.nodes, node)?;
                self.nodes.len() as u32 - 1
            }
        };
        Ok((self.nodes[node as usize].estimate != INFINITE).then_some(node))
    }

    /// Searches from one of the present children. Gives the cost of a cheapest solution, or a bound
    /// that is past the limit. With `all`, it goes on until it has every such solution.
    fn a_star(
        &mut self,
        root: usize,
        root_cost: Cost,
        mut all: Option<&mut Solved>,
    ) -> Result<Cost, Stop> {
        let monitor = self.monitor;
        let (mut meter, mut open) = (monitor.meter(), OpenList::new(monitor));
        self.states.clear_fronts();
        let (mut best, mut is_cut) = (INFINITE, false);
        let (mut parent, mut children, mut steps) = (None, vec![(root, root_cost)], Vec::new());
        loop {
            for (child, cost) in children.drain(..) {
                if cost > best {
                    continue;
                }
                let Some(node) = self.admit(child, cost)? else { continue };
                let Node { cost: known, estimate, is_exact } = self.nodes[node as usize];
                let total = monitor.add(cost, estimate);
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
                self.states.offer(child, cost, node)?;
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
                Some(_) => monitor.raise_lower_bound(total),
                None => {}
            }
            if is_exact || self.states.is_beaten(node, cost) {
                continue;
            }
            meter.expand()?;
            parent = Some(node);
            self.states.expand(node, &mut steps)?;
            meter.generate(steps.len() as u64);
            children.extend(steps.iter().map(|&step| monitor.add(cost, step)).enumerate());
        }
        Ok(if is_cut { best.min(self.past_limit) } else { best })
    }
}
