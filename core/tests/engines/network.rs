//! An explicit graph as a puzzle, and all engines behind one type.

use petgraph::{
    algo::dijkstra,
    graph::{DiGraph, NodeIndex},
};
use statewalk_core::{
    Cost, Engine, Guarantee, Heuristic, INFINITE, Outcome, Properties, Puzzle, Search, SearchError,
    Solvability, Solver, Stop, engines::*,
};

/// The start is node 0. A move is an arc: its head and its cost.
#[derive(Clone, Debug)]
pub struct Network {
    pub arcs: Vec<Vec<(usize, Cost)>>,
    pub goals: Vec<usize>,
    pub solvability: Solvability,
}

pub type Answer = Result<Outcome<(usize, Cost)>, SearchError>;

impl Network {
    pub fn new(nodes: usize, arcs: &[(usize, usize, Cost)], goals: &[usize]) -> Self {
        let mut lists = vec![Vec::new(); nodes];
        arcs.iter().for_each(|&(tail, head, cost)| lists[tail].push((head, cost)));
        Self { arcs: lists, goals: goals.to_vec(), solvability: Solvability::Unknown }
    }

    /// The cost from each node to a goal by petgraph's Dijkstra, with `weigh` applied to each arc.
    pub fn distances(&self, weigh: fn(Cost) -> Cost) -> Vec<Cost> {
        let beyond = self.arcs.len();
        let mut reversed = DiGraph::<(), Cost, usize>::from_edges([(beyond, beyond, 0)]);
        reversed.extend_with_edges(self.goals.iter().map(|&goal| (beyond, goal, 0)));
        for (tail, arcs) in self.arcs.iter().enumerate() {
            reversed.extend_with_edges(arcs.iter().map(|&(head, cost)| (head, tail, weigh(cost))));
        }
        let found = dijkstra(&reversed, beyond.into(), None, |arc| *arc.weight());
        (0..beyond)
            .map(|node| found.get(&NodeIndex::new(node)).copied().unwrap_or(INFINITE))
            .collect()
    }
}

impl Puzzle for Network {
    type State = usize;
    type Action = (usize, Cost);

    fn start(&self) -> usize {
        0
    }

    fn is_goal(&self, node: &usize) -> bool {
        self.goals.contains(node)
    }

    fn actions(&self, &node: &usize) -> impl Iterator<Item = (usize, Cost)> {
        self.arcs[node].iter().copied()
    }

    fn apply(&self, node: &mut usize, (head, _): (usize, Cost)) {
        *node = head;
    }

    fn cost(&self, _: &usize, (_, cost): (usize, Cost)) -> Cost {
        cost
    }

    fn solvability(&self) -> Solvability {
        self.solvability
    }
}

/// A value for each node, and 0 past the end.
#[derive(Clone, Debug)]
pub struct Table {
    pub values: Vec<Cost>,
    pub guarantee: Guarantee,
    pub scale: Cost,
}

impl Table {
    pub const ZERO: Self = Self { values: Vec::new(), guarantee: Guarantee::Consistent, scale: 1 };
}

impl Heuristic<Network> for Table {
    fn estimate(&self, _: &Network, &node: &usize) -> Cost {
        self.values.get(node).copied().unwrap_or_default()
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn properties(&self) -> Properties {
        Properties::default().with_scale(self.scale)
    }
}

/// An engine and its main option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bfs,
    AStar { weight: f64 },
    IdaStar { table: usize },
    Greedy,
    Beam { width: usize },
    AnytimeBeam,
    BranchAndBound { width: usize },
    Lookahead { depth: usize },
    MonotonicBeam { width: usize },
    AraStar,
    Ees { weight: f64 },
    Bts,
    Dfs,
    Rectangle { aspect: usize },
}

impl Kind {
    /// Those that prove the optimum with an admissible heuristic.
    pub const EXACT: [Self; 13] = [
        Self::AStar { weight: 1.0 },
        Self::AStar { weight: 0.5 },
        Self::IdaStar { table: 0 },
        Self::IdaStar { table: 6 },
        Self::IdaStar { table: 1 << 20 },
        Self::AnytimeBeam,
        Self::BranchAndBound { width: 1 },
        Self::BranchAndBound { width: 32 },
        Self::AraStar,
        Self::Ees { weight: 1.0 },
        Self::Bts,
        Self::Rectangle { aspect: 1 },
        Self::Rectangle { aspect: 500 },
    ];
    const INEXACT: [Self; 10] = [
        Self::Bfs,
        Self::Dfs,
        Self::AStar { weight: 2.5 },
        Self::Greedy,
        Self::Beam { width: 1 },
        Self::Beam { width: 3 },
        Self::Lookahead { depth: 1 },
        Self::Lookahead { depth: 3 },
        Self::MonotonicBeam { width: 3 },
        Self::Ees { weight: 2.5 },
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::EXACT.into_iter().chain(Self::INEXACT)
    }

    /// The node limit turns an endless search into a failure.
    pub fn solve(self, network: &Network, table: &Table) -> Answer {
        let mut solver = Solver::new();
        solver.limits.nodes = Some(5_000_000);
        solver.solve(network, &self, table)
    }
}

impl Engine for Kind {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        match *self {
            Self::Bfs => Bfs::default().search(search, heuristic),
            Self::AStar { weight } => {
                AStar::default().with_weight(weight).search(search, heuristic)
            }
            Self::IdaStar { table } => {
                IdaStar::default().with_table(table).search(search, heuristic)
            }
            Self::Greedy => Greedy::default().search(search, heuristic),
            Self::Beam { width } => Beam::default().with_width(width).search(search, heuristic),
            Self::AnytimeBeam => AnytimeBeam::default().search(search, heuristic),
            Self::BranchAndBound { width } => {
                BranchAndBound::default().with_width(width).search(search, heuristic)
            }
            Self::MonotonicBeam { width } => {
                Beam::default().with_width(width).with_monotonic(true).search(search, heuristic)
            }
            Self::AraStar => AraStar::default().search(search, heuristic),
            Self::Ees { weight } => Ees::default().with_weight(weight).search(search, heuristic),
            Self::Dfs => Dfs::default().search(search, heuristic),
            Self::Bts => Bts::default().search(search, heuristic),
            Self::Rectangle { aspect } => {
                Rectangle::default().with_aspect(aspect).search(search, heuristic)
            }
            Self::Lookahead { depth } => {
                let engine = Lookahead::default().with_depth(depth).with_restarts(Some(10));
                engine.search(search, heuristic)
            }
        }
    }
}
