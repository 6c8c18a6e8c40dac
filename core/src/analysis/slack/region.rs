//! The states that A* expands, stored with their moves.
//!
//! Dijkstra's algorithm goes back over those moves, from the goals and from the estimates at the
//! frontier. That gives a lower bound for every stored state, which is exact along the solutions that
//! lie inside. Without it, a depth-first search would try every path to each hopeless state.

use super::steps::BoxedSearch;
use crate::{
    Cost, INFINITE, Lease, Meter, Monitor, Stop,
    rules::boxed::BoxedState,
    store::{OpenList, StateSet},
};

pub(super) struct Region<'a> {
    monitor: &'a Monitor<'a>,
    search: &'a dyn BoxedSearch,
    slack: Cost,
    /// No solution that is wanted costs more.
    dearest: Cost,
    /// Packed. The start is the first.
    states: StateSet<'a, BoxedState>,
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    open: OpenList,
    expanded: usize,
    lease: Lease,
}

struct Node {
    cost: Cost,
    estimate: Cost,
    /// What the stored moves prove about the rest of a solution.
    distance: Cost,
    is_expanded: bool,
    /// The latest arc that leads here.
    last_arc: Option<u32>,
}

struct Arc {
    tail: u32,
    cost: Cost,
    /// The one before it with the same head.
    previous: Option<u32>,
}

impl<'a> Region<'a> {
    pub(super) fn new(
        monitor: &'a Monitor<'a>,
        search: &'a dyn BoxedSearch,
        slack: Cost,
    ) -> Result<Self, Stop> {
        let mut region = Self {
            monitor,
            search,
            slack,
            dearest: monitor.ceiling().saturating_sub(1),
            states: StateSet::new(monitor),
            nodes: Vec::new(),
            arcs: Vec::new(),
            open: OpenList::new(monitor),
            expanded: 0,
            lease: monitor.lease(),
        };
        let start = region.number(&search.rules().start(), 0)?;
        region.nodes[start as usize].cost = 0;
        region.open.push(0, 0, start)?;
        Ok(region)
    }

    /// A lower bound on the rest of a solution from `state`.
    pub(super) fn distance(&self, state: &BoxedState) -> Cost {
        let node = self.states.find(&self.search.rules().pack(state));
        node.map_or(0, |node| self.nodes[node as usize].distance)
    }

    /// Grows until it holds the solutions that cost up to `threshold`, and tells whether it had to.
    /// It then doubles at least, so that the distances are seldom worked out anew.
    pub(super) fn cover(&mut self, threshold: Cost, meter: &mut Meter) -> Result<bool, Stop> {
        let before = self.expanded;
        loop {
            let is_doubling = (before + 1..2 * before).contains(&self.expanded);
            let most = if is_doubling { self.dearest } else { threshold };
            let Some((_, _, node)) = self.open.pop_up_to(most) else { break };
            if !self.nodes[node as usize].is_expanded {
                self.expand(node, meter)?;
            }
        }
        if self.expanded > before {
            self.find_distances()?;
        }
        Ok(self.expanded > before)
    }

    fn number(&mut self, state: &BoxedState, estimate: Cost) -> Result<u32, Stop> {
        let (number, is_new) = self.states.insert(self.search.rules().pack(state))?;
        if is_new {
            let node =
                Node { cost: INFINITE, estimate, distance: 0, is_expanded: false, last_arc: None };
            self.lease.push(&mut self.nodes, node)?;
        }
        Ok(number)
    }

    /// No state is expanded twice. Under an inconsistent bound, that only weakens some distances.
    fn expand(&mut self, tail: u32, meter: &mut Meter) -> Result<(), Stop> {
        meter.expand()?;
        self.expanded += 1;
        self.nodes[tail as usize].is_expanded = true;
        let steps = self.search.steps(&self.search.rules().unpack(self.states.get(tail)));
        meter.generate(steps.len() as u64);
        for step in steps.iter().filter(|step| step.estimate != INFINITE) {
            let cost = self.monitor.add(self.nodes[tail as usize].cost, step.cost);
            let head = self.number(&step.state, step.estimate)?;
            let node = &mut self.nodes[head as usize];
            let arc = u32::try_from(self.arcs.len()).map_err(|_| Stop::Memory)?;
            let previous = node.last_arc.replace(arc);
            self.lease.push(&mut self.arcs, Arc { tail, cost: step.cost, previous })?;
            if step.is_goal {
                self.dearest = self.dearest.min(cost.saturating_add(self.slack));
            } else if cost < node.cost && !node.is_expanded {
                node.cost = cost;
                self.open.push(self.monitor.add(cost, node.estimate), node.estimate, head)?;
            }
        }
        Ok(())
    }

    fn find_distances(&mut self) -> Result<(), Stop> {
        let mut queue = OpenList::new(self.monitor);
        for (number, node) in (0..).zip(&mut self.nodes) {
            node.distance = if node.is_expanded { INFINITE } else { node.estimate };
            if !node.is_expanded {
                queue.push(node.distance, 0, number)?;
            }
        }
        let mut settled = 0usize;
        while let Some((distance, _, head)) = queue.pop_up_to(INFINITE) {
            if distance > self.nodes[head as usize].distance {
                continue;
            }
            settled += 1;
            if settled.is_multiple_of(1024) {
                self.monitor.poll()?;
            }
            let mut next = self.nodes[head as usize].last_arc;
            while let Some(arc) = next.map(|arc| &self.arcs[arc as usize]) {
                let through = self.monitor.add(distance, arc.cost);
                let tail = &mut self.nodes[arc.tail as usize];
                if through < tail.distance {
                    tail.distance = through;
                    queue.push(through, 0, arc.tail)?;
                }
                next = arc.previous;
            }
        }
        Ok(())
    }
}
