//! Explicit estimation search (Thayer and Ruml, 2011), with the path-based correction of its
//! estimates (Thayer, Dionne and Ruml, 2011).

use super::best_first::{Node, Tree, TreeOptions, grow};
use crate::{Cost, Engine, Heuristic, INFINITE, Lease, Puzzle, Search, Stop, store::Heap};

engine! {
    /// Explicit estimation search: a solution within a factor of the optimum, soon.
    ///
    /// Of the states that it expects to keep the factor, it expands the one that is the fewest moves
    /// from a goal. It corrects its estimates by their errors so far, and stores every state.
    pub struct Ees("ees", Bound) {
        /// The solution costs at most this many times the lower bound.
        #[range(min = 1, max = 1_000_000)]
        weight: f64 = 2.0 => with_weight,
    }
}

impl Engine for Ees {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let options = TreeOptions { is_informed: true, ..TreeOptions::USUAL };
        grow(search, heuristic, options, &|tree| self.run(tree))
    }
}

impl Ees {
    fn run(&self, tree: &mut Tree) -> Result<(), Stop> {
        let mut queues = Queues::new(self.weight, tree.monitor.lease());
        let Some(&start) = tree.opened().first() else {
            tree.prove(INFINITE);
            return Ok(());
        };
        let mut depth = 0;
        loop {
            for node in tree.opened() {
                queues.add(node, Forecast::new(tree, &start, node, depth))?;
            }
            let Some(parent) = queues.select(tree)? else {
                tree.prove(INFINITE);
                return Ok(());
            };
            if tree.expand_node(parent)? {
                return Ok(());
            }
            depth = queues.forecasts[parent as usize].depth + 1;
        }
    }
}

/// The paper's f̂ and d̂: what a solution through a node is expected to cost, and how far off it is.
#[derive(Clone, Copy)]
struct Forecast {
    cost: Cost,
    /// The bits of a positive float, which sort as it does.
    distance: u64,
    depth: u32,
}

impl Forecast {
    /// A path that seems to get nowhere would make the distance infinite.
    const LEAST_PROGRESS: f64 = 0.01;

    /// With true estimates, each step of a good path would keep cost plus estimate, and shorten the
    /// distance by one. The rest of the way is expected to err as the node's own path has. One mean
    /// over the whole search takes up to ten times the nodes on sliding tiles.
    fn new(tree: &Tree, start: &Node, node: &Node, depth: u32) -> Self {
        let (steps, scale) = (f64::from(depth.max(1)), tree.scale.max(1) as f64);
        let total = |node: &Node| node.cost as f64 + node.estimate as f64 / scale;
        let per_move =
            if tree.counts_moves { 1.0 } else { (node.cost as f64 / steps).max(1.0) * scale };
        let moves = |node: &Node| node.distance as f64 / per_move;
        let progress = ((moves(start) - moves(node)) / steps).clamp(Self::LEAST_PROGRESS, 1.0);
        let distance = moves(node) / progress;
        let cost = total(node) + distance * (total(node) - total(start)) / steps;
        Self { cost: (cost as Cost).max(node.bound), distance: distance.to_bits(), depth }
    }
}

/// The open nodes in three orders. An entry is dropped when it comes first and is out of date.
struct Queues {
    weight: f64,
    forecasts: Vec<Forecast>,
    by_bound: Heap,
    by_cost: Heap,
    /// By distance, those whose expected cost is within the weight of the least, and perhaps more.
    focal: Heap,
    /// By expected cost, those that are not in `focal`.
    outside: Heap,
    lease: Lease,
}

impl Queues {
    fn new(weight: f64, lease: Lease) -> Self {
        let [by_bound, by_cost, focal, outside] = Default::default();
        Self { weight, forecasts: Vec::new(), by_bound, by_cost, focal, outside, lease }
    }

    fn add(&mut self, node: &Node, forecast: Forecast) -> Result<(), Stop> {
        let (lease, entry) = (&mut self.lease, (forecast.cost, forecast.distance, node.number));
        lease.put(&mut self.forecasts, node.number, forecast)?;
        self.by_bound.push(lease, (node.bound, node.estimate, node.number))?;
        self.by_cost.push(lease, entry)?;
        self.outside.push(lease, entry)
    }

    /// The node to expand, if any is open. The least bound is proved on the way.
    fn select(&mut self, tree: &Tree) -> Result<Option<u32>, Stop> {
        let has_forecast = |(cost, distance, number): (Cost, u64, u32)| {
            let forecast = self.forecasts[number as usize];
            (forecast.cost, forecast.distance) == (cost, distance) && tree.node(number).is_some()
        };
        let has_bound = |(bound, _, number)| tree.node(number).is_some_and(|it| it.bound == bound);
        let (Some(lowest), Some(cheapest)) =
            (self.by_bound.peek_current(has_bound), self.by_cost.peek_current(has_forecast))
        else {
            return Ok(None);
        };
        tree.prove(lowest.0);

        let weighted = |cost: Cost| ((cost as f64 * self.weight) as Cost).max(cost);
        while let Some((cost, distance, number)) = self.outside.peek_current(has_forecast)
            && cost <= weighted(cheapest.0)
        {
            self.outside.pop();
            self.focal.push(&mut self.lease, (distance, cost, number))?;
        }
        let nearest = loop {
            let first = self
                .focal
                .peek_current(|(distance, cost, number)| has_forecast((cost, distance, number)));
            let (distance, cost, number) = first.expect("the cheapest node is within the weight");
            if cost <= weighted(cheapest.0) {
                break (cost, distance, number);
            }
            self.focal.pop();
            self.outside.push(&mut self.lease, (cost, distance, number))?;
        };

        let allowed = weighted(tree.monitor.lower_bound());
        let (.., number) =
            [nearest, cheapest].into_iter().find(|it| it.0 <= allowed).unwrap_or(lowest);
        Ok(Some(number))
    }
}
