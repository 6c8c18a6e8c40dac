//! The graph of the states round a path. It knows them only as numbers, so it is compiled once.

use crate::{Cost, INFINITE, Lease, Meter, Monitor, Stop, store::OpenList};

/// Which moves of a state are followed: those that leave it, or those that lead to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Forward,
    Backward,
}

/// The state at the other end of a move. New states are numbered in the order in which they come.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub(super) node: u32,
    pub(super) cost: Cost,
    pub(super) is_goal: bool,
}

/// The puzzle, as the graph sees it.
pub(super) trait Space {
    /// The sides on which the states of the path are expanded.
    fn sides(&self) -> &'static [Side];

    /// Adds to `neighbours` those of `node` on one side.
    fn expand(
        &mut self,
        node: u32,
        side: Side,
        neighbours: &mut Vec<Neighbour>,
        meter: &Meter,
    ) -> Result<(), Stop>;
}

/// Stands for no node, or for no edge.
const NONE: u32 = u32::MAX;

struct Node {
    /// The head of the list of the edges that leave it.
    last_edge: u32,
    is_goal: bool,
    /// Whether it has joined the queue, for each side.
    is_queued: [bool; 2],
}

struct Edge {
    to: u32,
    /// The next in the list of the edges that leave the same node.
    earlier: u32,
    cost: Cost,
}

/// States and the moves between them. The start is node 0.
pub(super) struct Neighbourhood<'a> {
    monitor: &'a Monitor<'a>,
    /// Whether each move that is found stands for its reverse too.
    is_undirected: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes in the order of their distance from the path, and how many of them are expanded.
    queue: Vec<(u32, Side)>,
    expanded: usize,
    lease: Lease,
}

impl<'a> Neighbourhood<'a> {
    /// A graph that has only the start.
    pub(super) fn new(monitor: &'a Monitor<'a>, is_undirected: bool) -> Self {
        Self {
            monitor,
            is_undirected,
            nodes: vec![Node { last_edge: NONE, is_goal: false, is_queued: [false; 2] }],
            edges: Vec::new(),
            queue: Vec::new(),
            expanded: 0,
            lease: monitor.lease(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has every state that the start leads to, with all their moves.
    pub(super) fn is_whole(&self) -> bool {
        self.expanded > 0 && self.expanded == self.queue.len()
    }

    /// Adds a move of the path.
    pub(super) fn add_step(&mut self, from: u32, to: Neighbour) -> Result<(), Stop> {
        self.add_node(to)?;
        self.add_edge(from, to.node, to.cost)
    }

    /// Expands only the states that it meets by always going on to the latest state of the path that
    /// is one move away. That is a small part of a path that wanders, as a depth-first search does.
    pub(super) fn skip_ahead(&mut self, space: &mut dyn Space) -> Result<(), Stop> {
        let (on_path, side) = (self.len() as u32, space.sides()[0]);
        let (mut meter, mut neighbours) = (self.monitor.meter(), Vec::new());
        let mut node = 0;
        while !self.nodes[node as usize].is_goal {
            self.expand(space, (node, side), &mut neighbours, &mut meter)?;
            let later = neighbours.iter().map(|it| it.node).filter(|&it| it < on_path);
            node = later.fold(node + 1, u32::max);
        }
        Ok(())
    }

    /// Searches breadth first from all states of the path at once, until it has `size` states.
    pub(super) fn grow(&mut self, space: &mut dyn Space, size: usize) -> Result<(), Stop> {
        for node in 0..self.nodes.len() as u32 {
            for &side in space.sides() {
                self.enqueue(node, side)?;
            }
        }
        let on_path = self.queue.len();
        let (mut meter, mut neighbours) = (self.monitor.meter(), Vec::new());
        while let Some(&(node, side)) = self.queue.get(self.expanded)
            && (self.expanded < on_path || self.len() < size)
        {
            self.expand(space, (node, side), &mut neighbours, &mut meter)?;
            for neighbour in &neighbours {
                self.enqueue(neighbour.node, side)?;
            }
            self.expanded += 1;
        }
        Ok(())
    }

    /// Adds the neighbours of `node` on one side, with their edges, and lists them.
    fn expand(
        &mut self,
        space: &mut dyn Space,
        (node, side): (u32, Side),
        neighbours: &mut Vec<Neighbour>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.expand()?;
        neighbours.clear();
        space.expand(node, side, neighbours, meter)?;
        meter.generate(neighbours.len() as u64);
        for &neighbour in neighbours.iter() {
            self.add_node(neighbour)?;
            self.join(node, side, neighbour)?;
        }
        Ok(())
    }

    fn add_node(&mut self, Neighbour { node, is_goal, .. }: Neighbour) -> Result<(), Stop> {
        if (node as usize) < self.nodes.len() {
            return Ok(());
        }
        self.lease.push(&mut self.nodes, Node { last_edge: NONE, is_goal, is_queued: [false; 2] })
    }

    fn enqueue(&mut self, number: u32, side: Side) -> Result<(), Stop> {
        let node = &mut self.nodes[number as usize];
        if node.is_queued[side as usize] || node.is_goal && side == Side::Forward {
            return Ok(());
        }
        node.is_queued[side as usize] = true;
        self.lease.push(&mut self.queue, (number, side))
    }

    fn join(&mut self, node: u32, side: Side, neighbour: Neighbour) -> Result<(), Stop> {
        let Neighbour { node: other, cost, .. } = neighbour;
        match side {
            // Nodes are then expanded in the order of their numbers, so the lower adds both edges.
            _ if self.is_undirected && other <= node => Ok(()),
            _ if self.is_undirected => {
                self.add_edge(node, other, cost)?;
                self.add_edge(other, node, cost)
            }
            Side::Forward => self.add_edge(node, other, cost),
            Side::Backward => self.add_edge(other, node, cost),
        }
    }

    fn add_edge(&mut self, from: u32, to: u32, cost: Cost) -> Result<(), Stop> {
        if self.edges.len() >= NONE as usize {
            return Err(Stop::Memory);
        }
        let last_edge = &mut self.nodes[from as usize].last_edge;
        self.lease.push(&mut self.edges, Edge { to, earlier: *last_edge, cost })?;
        *last_edge = self.edges.len() as u32 - 1;
        Ok(())
    }

    /// The nodes of a cheapest path to a goal, by Dijkstra's algorithm, if it beats the ceiling.
    pub(super) fn cheapest_path(&self) -> Result<Option<Vec<u32>>, Stop> {
        let Some(most) = self.monitor.ceiling().checked_sub(1) else { return Ok(None) };
        let mut lease = self.monitor.lease();
        let mut costs = lease.filled(INFINITE, self.len())?;
        let mut parents = lease.filled(NONE, self.len())?;
        let mut open = OpenList::new(self.monitor);
        costs[0] = 0;
        open.push(0, 0, 0)?;
        let mut taken = 0_u64;
        while let Some((cost, _, node)) = open.pop_up_to(most) {
            taken += 1;
            if taken.is_multiple_of(1024) {
                self.monitor.poll()?;
            }
            if cost > costs[node as usize] {
                continue;
            }
            if self.nodes[node as usize].is_goal {
                return Ok(Some(path_to(node, &parents)));
            }
            let mut next = self.nodes[node as usize].last_edge;
            while let Some(edge) = self.edges.get(next as usize) {
                let through = cost.saturating_add(edge.cost);
                if through < costs[edge.to as usize] {
                    costs[edge.to as usize] = through;
                    parents[edge.to as usize] = node;
                    open.push(through, 0, edge.to)?;
                }
                next = edge.earlier;
            }
        }
        Ok(None)
    }
}

fn path_to(mut node: u32, parents: &[u32]) -> Vec<u32> {
    let mut path = Vec::new();
    while node != NONE {
        path.push(node);
        node = parents[node as usize];
    }
    path.reverse();
    path
}
