//! The open nodes in the order of one priority: A*, ARA* and greedy search.

use super::{Node, Parent, Tree, TreeOptions};
use crate::{Cost, Guarantee, INFINITE, Lease, Stop, engines::TieBreak, store::OpenList};

/// The most nodes that are expanded together. Ties that are taken early may prove needless, so a
/// search earns each with so many expansions.
const MAX_TIES: usize = 32;
const EXPANSIONS_PER_TIE: usize = 4096;
/// After so many full batches in a row, plain A* has ties enough to go on in shards.
const FULL_BATCHES: usize = 64;

/// What is expanded first.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines) enum Order {
    /// The lowest cost so far plus weight times estimate, rounded down to keep priorities small.
    Weighted(f64),
    /// The same with whole factors on cost and estimate. Without reopening, rounding would add up
    /// along a path and break the bound.
    Ratio(Cost, Cost),
    Estimate,
    Distance,
}

impl Order {
    /// The ratio for `weight`, to three decimals.
    pub(in crate::engines) fn ratio(weight: f64) -> Self {
        let (mut on_cost, mut on_estimate) = (1000, (weight * 1000.0 + 1e-9) as Cost);
        for factor in [2, 2, 2, 5, 5, 5] {
            if on_estimate.is_multiple_of(factor) {
                (on_cost, on_estimate) = (on_cost / factor, on_estimate / factor);
            }
        }
        Self::Ratio(on_cost, on_estimate)
    }

    /// `cost` is in the units of `estimate`.
    #[inline(always)]
    fn priority(self, cost: Cost, estimate: Cost, distance: u64) -> Cost {
        match self {
            Self::Weighted(1.0) => cost.saturating_add(estimate),
            Self::Weighted(weight) if weight < 1.0 => {
                // Rounding must not lift a bound above the estimate.
                cost.saturating_add(((estimate as f64 * weight) as Cost).min(estimate))
            }
            Self::Weighted(weight) => cost.saturating_add((estimate as f64 * weight) as Cost),
            Self::Ratio(on_cost, on_estimate) => {
                cost.saturating_mul(on_cost).saturating_add(estimate.saturating_mul(on_estimate))
            }
            Self::Estimate => estimate,
            Self::Distance => distance,
        }
    }
}

pub(in crate::engines) struct Frontier {
    order: Order,
    tie_break: TieBreak,
    /// Whether a closed node that is reached more cheaply waits for the next pass.
    defers: bool,
    open: OpenList,
    deferred: Vec<Parent>,
    /// The nodes that are being expanded.
    parents: Vec<Parent>,
    /// Each node's estimate, unless that is what breaks ties in `open`.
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
            open: OpenList::new(tree.monitor),
            deferred: Vec::new(),
            parents: Vec::new(),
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
        let result = self.expand_in_order(tree);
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
            (self.order, tree.monitor.best_cost())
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
        let open = self.open.entries().map(|(_, tie, number)| (number, self.estimate(number, tie)));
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
        (self.order, self.open, self.is_in_order) = (order, OpenList::new(tree.monitor), true);
        self.deferred.clear();
        tree.forget_closed();
        for chunk in open.chunks(1 << 14) {
            tree.monitor.poll()?;
            for &(number, cost, estimate) in chunk {
                self.push(tree, &Node { number, cost, estimate, bound: 0, distance: 0 })?;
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
            let wanted = match takes_ties && batch == 1 {
                true => (taken / EXPANSIONS_PER_TIE).clamp(1, MAX_TIES),
                false => batch,
            };
            let mut most = monitor.best_cost().map_or(INFINITE, |cost| self.before(tree, cost));
            let mut lowest = INFINITE;
            while self.parents.len() < wanted
                && let Some((priority, tie, number)) = self.open.pop_up_to(most)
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

    /// The highest priority that comes before a solution of this cost.
    fn before(&self, tree: &Tree, cost: Cost) -> Cost {
        match self.order.priority(cost.saturating_mul(tree.scale), 0, 0) {
            INFINITE => INFINITE,
            priority => priority.saturating_sub(1),
        }
    }

    #[inline(always)]
    fn take_in(&mut self, tree: &Tree) -> Result<(), Stop> {
        for node in tree.opened() {
            match self.defers && tree.is_closed(node.number) {
                true => self.lease.push(&mut self.deferred, (node.number, node.estimate))?,
                false => self.push(tree, node)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, tree: &Tree, node: &Node) -> Result<(), Stop> {
        let &Node { number, cost, estimate, distance, .. } = node;
        let priority = self.order.priority(cost.saturating_mul(tree.scale), estimate, distance);
        let tie = match self.tie_break {
            TieBreak::HighG => return self.open.push(priority, estimate, number),
            TieBreak::LowG => cost,
            TieBreak::Fifo => self.pushed,
            TieBreak::Lifo => !self.pushed,
        };
        self.pushed += 1;
        self.lease.put(&mut self.estimates, number, estimate)?;
        self.open.push(priority, tie, number)
    }

    #[inline(always)]
    fn estimate(&self, number: u32, tie: Cost) -> Cost {
        if self.tie_break == TieBreak::HighG { tie } else { self.estimates[number as usize] }
    }
}
