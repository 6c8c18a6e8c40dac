//! The open nodes in the order of one priority: A*, ARA* and greedy search.

use super::{Node, Order, Parent, Tree, TreeOptions, earned_ties};
use crate::{Cost, Guarantee, INFINITE, Lease, Stop, engines::TieBreak, store::AlternatingLists};

/// The most nodes that are expanded together.
const MAX_TIES: usize = 32;
/// After so many full batches in a row, plain A* has ties enough to go on in shards.
const FULL_BATCHES: usize = 64;

/// The open lists: one of all nodes, and one of those that a preferred move led to.
pub(super) const ALL: usize = 0;
pub(super) const PREFERRED: usize = 1;
const LISTS: usize = 2;

pub(in crate::engines) struct Frontier {
    pub(super) order: Order,
    tie_break: TieBreak,
    /// Whether a closed node that is reached more cheaply waits for the next pass.
    defers: bool,
    pub(super) open: AlternatingLists,
    deferred: Vec<Parent>,
    /// The nodes that are being expanded.
    pub(super) parents: Vec<Parent>,
    /// Whether `estimates` has each node's estimate. Otherwise that is what breaks ties in `open`,
    /// and is the same in all entries of a node.
    stores_estimates: bool,
    estimates: Vec<Cost>,
    pushed: u64,
    /// Whether no priority that overflowed has been taken.
    is_in_order: bool,
    lease: Lease,
}

impl Frontier {
    pub(in crate::engines) fn new(
        tree: &Tree,
        order: Order,
        tie_break: TieBreak,
        defers: bool,
    ) -> Result<Self, Stop> {
        let mut frontier = Self {
            order,
            tie_break,
            defers,
            open: AlternatingLists::new(tree.monitor, LISTS),
            deferred: Vec::new(),
            parents: Vec::new(),
            stores_estimates: tie_break != TieBreak::HighG || tree.table.options.is_lazy,
            estimates: Vec::new(),
            pushed: 0,
            is_in_order: true,
            lease: tree.monitor.lease(),
        };
        frontier.take_in(tree).map(|()| frontier)
    }

    /// Expands nodes until none comes before the best solution, or until the engine is done: at a goal,
    /// or when shards take over. Tells if it is. Stopped or not, it then proves what it can.
    pub(in crate::engines) fn search(&mut self, tree: &mut Tree) -> Result<bool, Stop> {
        let TreeOptions { is_lazy, uses_preferred, .. } = tree.table.options;
        let result = match is_lazy || uses_preferred {
            true => self.evaluate_and_expand(tree),
            false => self.expand_in_order(tree),
        };
        // Without the cheaper paths, costs are no bounds. Only having seen every state proves anything.
        let is_sound =
            tree.table.options.keeps_cheaper || result == Ok(false) && !tree.table.is_cut;
        if is_sound && tree.guarantee.is_admissible() && !tree.monitor.is_decided() {
            let waiting =
                self.waiting(tree).map(|(_, cost, estimate)| cost.saturating_add(estimate));
            tree.prove(waiting.fold(INFINITE, Cost::min));
        }
        // With a consistent heuristic, no node is expanded at more than the weight times its least
        // cost, even without reopening (Likhachev, Gordon and Thrun, 2003).
        if let (Order::Ratio(on_cost, on_estimate), Some(cost)) =
            (self.order, tree.monitor.own_best_cost())
            && result.is_ok()
            && self.is_in_order
            && Self::needs_no_reopening(tree)
        {
            let least = (u128::from(cost) * u128::from(on_cost)).div_ceil(on_estimate.into());
            tree.monitor.raise_lower_bound(least as Cost);
        }
        result
    }

    /// Whether a weight bounds the cost although closed nodes stay closed.
    pub(in crate::engines) fn needs_no_reopening(tree: &Tree) -> bool {
        tree.guarantee == Guarantee::Consistent && !tree.has_dominance
    }

    /// The number, cost and estimate of the nodes that are still to be expanded, some of them twice.
    pub(in crate::engines) fn waiting(
        &self,
        tree: &Tree,
    ) -> impl Iterator<Item = (u32, Cost, Cost)> {
        let open = self
            .open
            .first()
            .entries()
            .map(|(_, tie, number)| (number, self.estimate(number, tie)));
        let open = open.chain(self.deferred.iter().copied()).filter(|it| tree.is_open(it.0));
        let all = open.chain(self.parents.iter().copied());
        all.map(|(number, estimate)| (number, tree.table.costs[number as usize], estimate))
    }

    /// Begins another pass, in which the deferred nodes are open too.
    pub(in crate::engines) fn reorder(
        &mut self,
        tree: &mut Tree,
        order: Order,
    ) -> Result<(), Stop> {
        let (mut open, mut lease) = (Vec::new(), tree.monitor.lease());
        self.waiting(tree).try_for_each(|node| lease.push(&mut open, node))?;
        (self.order, self.open, self.is_in_order) =
            (order, AlternatingLists::new(tree.monitor, LISTS), true);
        self.deferred.clear();
        tree.forget_closed();
        for chunk in open.chunks(1 << 14) {
            tree.monitor.poll()?;
            for &(number, cost, estimate) in chunk {
                self.push(tree, &Node::plain(number, cost, estimate))?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn expand_in_order(&mut self, tree: &mut Tree) -> Result<bool, Stop> {
        let monitor = tree.monitor;
        let is_exact = matches!(self.order, Order::Weighted(..=1.0) | Order::Ratio(1, 1));
        let proves = is_exact && tree.guarantee.is_admissible();
        let takes_ties = proves && self.tie_break == TieBreak::HighG;
        let TreeOptions { batch, is_exact: wants_cheapest, .. } = tree.table.options;
        let shares =
            tree.can_share && wants_cheapest && batch == 1 && self.order == Order::Weighted(1.0);
        let (mut taken, mut full_batches) = (0, 0);
        loop {
            if taken as u64 >= tree.pauses.next {
                tree.table.meter.flush();
                if tree.pauses.take(monitor, taken as u64)? {
                    return Ok(true);
                }
            }
            let wanted = match takes_ties && batch == 1 {
                true => (earned_ties(taken as u64) as usize).clamp(1, MAX_TIES),
                false => batch,
            };
            let mut most = self.highest_of_use(tree);
            let mut lowest = INFINITE;
            while self.parents.len() < wanted
                && let Some((priority, tie, number)) = self.open.list(ALL).pop_up_to(most)
            {
                // Otherwise a cheaper path has queued this node again, and that entry came first.
                if tree.is_open(number) && !(self.defers && tree.is_closed(number)) {
                    tree.close(number);
                    self.parents.push((number, self.estimate(number, tie)));
                    lowest = lowest.min(priority);
                    most = if batch == 1 { priority } else { most };
                }
            }
            if self.parents.is_empty() {
                return Ok(false);
            }
            taken += self.parents.len();
            self.is_in_order &= lowest != INFINITE;
            let is_goal = tree.expand(&self.parents)?;
            // Where nearly every priority is new, the shared bound would be a tenth of the work.
            if proves && self.deferred.is_empty() && (is_goal || taken % 64 < self.parents.len()) {
                monitor.raise_lower_bound(lowest);
            }
            if is_goal {
                return Ok(true);
            }
            self.take_in(tree)?;
            full_batches = if self.parents.len() == MAX_TIES { full_batches + 1 } else { 0 };
            self.parents.clear();
            if shares && full_batches == FULL_BATCHES {
                return self.hand_over(tree).map(|()| true);
            }
        }
    }

    #[cold]
    fn hand_over(&self, tree: &mut Tree) -> Result<(), Stop> {
        let (mut open, mut lease) = (Vec::new(), tree.monitor.lease());
        self.waiting(tree)
            .try_for_each(|(node, _, estimate)| lease.push(&mut open, (node, estimate)))?;
        tree.table.lease.grow(size_of_val(&open[..]))?;
        tree.table.shared = open;
        Ok(())
    }

    /// The highest priority that comes before the solution that this search has found.
    #[inline(always)]
    pub(super) fn highest_of_use(&self, tree: &Tree) -> Cost {
        let Some(cost) = tree.monitor.own_best_cost() else { return INFINITE };
        match self.order.priority(cost.saturating_mul(tree.scale), 0, 0) {
            INFINITE => INFINITE,
            priority => priority.saturating_sub(1),
        }
    }

    #[inline(always)]
    pub(super) fn take_in(&mut self, tree: &Tree) -> Result<(), Stop> {
        for node in tree.opened() {
            match self.defers && tree.is_closed(node.number) {
                true => self.lease.push(&mut self.deferred, (node.number, node.estimate))?,
                false => self.push(tree, node)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, tree: &Tree, node: &Node) -> Result<(), Stop> {
        let &Node { number, cost, estimate, distance, is_preferred, .. } = node;
        let priority = self.order.priority(cost.saturating_mul(tree.scale), estimate, distance);
        let tie = match self.tie_break {
            TieBreak::HighG => estimate,
            TieBreak::LowG => cost,
            TieBreak::Fifo => self.pushed,
            TieBreak::Lifo => !self.pushed,
        };
        if self.stores_estimates {
            self.pushed += 1;
            self.lease.put(&mut self.estimates, number, estimate)?;
        }
        if is_preferred {
            self.push_preferred((priority, tie, number))?;
        }
        self.open.list(ALL).push(priority, tie, number)
    }

    #[inline(never)]
    fn push_preferred(&mut self, (priority, tie, number): (Cost, Cost, u32)) -> Result<(), Stop> {
        self.open.list(PREFERRED).push(priority, tie, number)
    }

    #[inline(always)]
    pub(super) fn estimate(&self, number: u32, tie: Cost) -> Cost {
        if self.stores_estimates { self.estimates[number as usize] } else { tie }
    }
}
