//! The tree of states that best-first engines grow.
//!
//! An engine sees nodes as numbers and only chooses which to expand. So it is compiled once, and
//! only [`space`] and [`shards`] are compiled for each puzzle.

mod dominance;
mod frontier;
mod lazy;
mod order;
mod pauses;
mod schedule;
mod shards;
mod space;
mod successors;

use self::pauses::Pauses;
pub(super) use self::{frontier::Frontier, order::Order, space::grow};
use crate::{Cost, Guarantee, INFINITE, Lease, Meter, Monitor, Stop};

/// How many nodes of one priority may be expanded together. Ties that are taken early may prove
/// needless, so a search earns them with its expansions.
fn earned_ties(expanded: u64) -> u64 {
    const EXPANSIONS_PER_TIE: u64 = 1024;
    expanded / EXPANSIONS_PER_TIE
}

/// What an engine wants of its tree.
#[derive(Clone, Copy)]
pub(super) struct TreeOptions {
    /// Whether a cheaper path to a state replaces the known one and opens the state again.
    pub(super) keeps_cheaper: bool,
    /// Whether a goal is reported when it is generated, and not when it is chosen.
    pub(super) is_anytime: bool,
    /// Whether nodes have a distance to go, and a bound even if the heuristic is none. The tree
    /// then keeps them for [`Tree::node`].
    pub(super) is_informed: bool,
    /// Whether only cheapest paths matter, so that `Puzzle::actions_after` may cut the others.
    pub(super) is_exact: bool,
    /// How many nodes are expanded together, whatever their priorities. Above 1, their children are
    /// estimated together too.
    pub(super) batch: usize,
    /// Whether a node is evaluated only when its turn comes.
    pub(super) is_lazy: bool,
    /// Whether the children of preferred moves are marked.
    pub(super) uses_preferred: bool,
}

impl TreeOptions {
    pub(super) const USUAL: Self = Self {
        keeps_cheaper: true,
        is_anytime: false,
        is_informed: false,
        is_exact: false,
        batch: 1,
        is_lazy: false,
        uses_preferred: false,
    };
}

/// A node that has been opened.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) number: u32,
    pub(super) cost: Cost,
    pub(super) estimate: Cost,
    /// No solution through it is cheaper.
    pub(super) bound: Cost,
    pub(super) distance: u64,
    pub(super) is_preferred: bool,
}

impl Node {
    /// A node for an order that needs only its cost and estimate.
    fn plain(number: u32, cost: Cost, estimate: Cost) -> Self {
        Self { number, cost, estimate, bound: 0, distance: 0, is_preferred: false }
    }
}

/// The number and the estimate of a node that is to be expanded.
pub(super) type Parent = (u32, Cost);

/// What a tree needs of the states behind its nodes.
trait NodeSpace {
    /// Expands parents, unless one is a goal, which it reports and tells.
    fn expand(&mut self, table: &mut NodeTable, parents: &[Parent]) -> Result<bool, Stop>;

    /// The estimate of the node that is to be expanded next, alone. Its children get what else the
    /// heuristic says of it.
    fn evaluate(&mut self, options: TreeOptions, number: u32) -> Cost;
}

pub(super) struct Tree<'a> {
    pub(super) monitor: &'a Monitor<'a>,
    /// What the estimates promise, as far as it holds between the nodes of this tree.
    pub(super) guarantee: Guarantee,
    pub(super) scale: Cost,
    /// Whether distances count moves. Otherwise they repeat the estimates.
    pub(super) counts_moves: bool,
    /// Whether states are dropped for others that have spent less.
    pub(super) has_dominance: bool,
    /// Whether the search can go on in [`shards`].
    can_share: bool,
    pauses: Pauses<'a>,
    table: NodeTable<'a>,
    space: &'a mut dyn NodeSpace,
}

/// All that is known of the nodes, but for their states and moves.
struct NodeTable<'a> {
    options: TreeOptions,
    costs: Vec<Cost>,
    marks: Vec<u8>,
    nodes: Vec<Node>,
    /// What the last expansion opened; at first, the start.
    opened: Vec<Node>,
    /// Whether a node was left out for its cost, or a solution was met.
    is_cut: bool,
    reopened: u64,
    /// The open nodes from which the shards go on, when the engine has returned.
    shared: Vec<Parent>,
    meter: Meter<'a>,
    lease: Lease,
}

const OPEN: u8 = 1;
const CLOSED: u8 = 2;
const EXPANDED: u8 = 4;
/// In a lazy search: the estimate with which it is open is its own.
const EVALUATED: u8 = 8;

impl NodeTable<'_> {
    #[inline(always)]
    fn open(&mut self, node: Node) -> Result<(), Stop> {
        if self.options.is_informed {
            self.lease.put(&mut self.nodes, node.number, node)?;
        }
        let marks = &mut self.marks[node.number as usize];
        *marks = *marks & !EVALUATED | OPEN;
        self.lease.push(&mut self.opened, node)
    }

    #[inline(always)]
    fn count_expansion(&mut self, number: u32) -> Result<(), Stop> {
        self.meter.expand()?;
        let marks = &mut self.marks[number as usize];
        self.reopened += u64::from(*marks & EXPANDED != 0);
        *marks |= EXPANDED;
        Ok(())
    }
}

impl Tree<'_> {
    /// What the last expansion opened; at first, the start, unless it is too dear.
    #[inline(always)]
    pub(super) fn opened(&self) -> &[Node] {
        &self.table.opened
    }

    /// An open node of an informed tree.
    pub(super) fn node(&self, number: u32) -> Option<&Node> {
        self.is_open(number).then(|| &self.table.nodes[number as usize])
    }

    /// Expands one node of an informed tree. Tells whether it was a goal.
    pub(super) fn expand_node(&mut self, number: u32) -> Result<bool, Stop> {
        self.close(number);
        let is_goal = self.expand(&[(number, self.table.nodes[number as usize].estimate)]);
        is_goal.inspect_err(|_| self.table.marks[number as usize] |= OPEN)
    }

    /// Proves what the open nodes of an informed tree show.
    pub(super) fn prove_by_open_nodes(&self) {
        let open = (0..self.table.nodes.len() as u32).filter_map(|number| self.node(number));
        self.prove(open.map(|node| node.bound).fold(INFINITE, Cost::min));
    }

    /// Records that no open node has a bound below `least`.
    pub(super) fn prove(&self, least: Cost) {
        let most = if self.table.is_cut { self.monitor.ceiling() } else { INFINITE };
        self.monitor.raise_lower_bound(least.min(most));
    }

    /// Whether leaving a cheaper path unexpanded can lose every solution, not just the cheapest.
    pub(super) fn needs_cheaper_paths(&self) -> bool {
        self.has_dominance || self.monitor.cost_limit().is_some() || self.monitor.has_overflowed()
    }

    /// Records a pass, with the lower bound so far.
    pub(super) fn end_iteration(&mut self) {
        self.table.meter.flush();
        self.monitor.end_iteration(self.monitor.lower_bound());
    }

    #[inline(always)]
    fn is_open(&self, number: u32) -> bool {
        self.table.marks[number as usize] & OPEN != 0
    }

    #[inline(always)]
    fn is_closed(&self, number: u32) -> bool {
        self.table.marks[number as usize] & CLOSED != 0
    }

    #[inline(always)]
    fn close(&mut self, number: u32) {
        let marks = &mut self.table.marks[number as usize];
        *marks = *marks & !OPEN | CLOSED;
    }

    fn forget_closed(&mut self) {
        self.table.marks.iter_mut().for_each(|marks| *marks &= !CLOSED);
    }

    #[inline(always)]
    fn expand(&mut self, parents: &[Parent]) -> Result<bool, Stop> {
        self.table.opened.clear();
        self.space.expand(&mut self.table, parents)
    }

    fn evaluate(&mut self, number: u32) -> Cost {
        self.space.evaluate(self.table.options, number)
    }
}
