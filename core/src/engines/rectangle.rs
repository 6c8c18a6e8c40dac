//! Rectangle search (Lemons, Ruml, Holte and Linares López, 2024).

use std::collections::VecDeque;

use super::best_first::{Tree, TreeOptions, grow};
use crate::{Engine, Heuristic, Lease, Puzzle, Search, Stop, store::Heap};

engine! {
    /// Rectangle search: a beam that grows wider and deeper at once. An answer soon, and the optimum
    /// in the end.
    ///
    /// Each depth has a queue, ordered by distance to go. A round expands one more state at each depth,
    /// and then as many at each new depth as the others have had. It stores every state.
    pub struct Rectangle("rectangle", Ranking) {
        /// The depths that each round adds. A large one dives, which suits long solutions.
        #[range(min = 1, max = 1_000_000)]
        aspect: usize = 1 => with_aspect,
    }
}

impl Engine for Rectangle {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        ranking: &H,
    ) -> Result<(), Stop> {
        let options = TreeOptions { is_anytime: true, is_informed: true, ..TreeOptions::USUAL };
        grow(search, ranking, options, &|tree| {
            let result = self.run(tree);
            tree.prove_by_open_nodes();
            result
        })
    }
}

impl Rectangle {
    fn run(&self, tree: &mut Tree) -> Result<(), Stop> {
        let mut queues = Queues { by_depth: VecDeque::new(), lease: tree.monitor.lease() };
        queues.take_in(tree, 0)?;
        queues.expand_best(tree, 0)?;
        // The depth that the rounds so far have reached, counted from the first queue that is left.
        let mut reached = 1;
        for width in 1.. {
            let deepest = reached + self.aspect.max(1);
            let mut depth = 0;
            while depth < deepest.min(queues.by_depth.len()) {
                for _ in 0..if depth < reached { 1 } else { width } {
                    if !queues.expand_best(tree, depth)? {
                        break;
                    }
                }
                depth += 1;
            }
            reached = deepest - queues.trim();
            if queues.by_depth.is_empty() || tree.monitor.is_decided() {
                break;
            }
        }
        Ok(())
    }
}

/// The open nodes, by distance and then by bound.
struct Queues {
    by_depth: VecDeque<Heap>,
    lease: Lease,
}

impl Queues {
    /// Expands the best node at `depth` that could beat the best solution, if there is one.
    fn expand_best(&mut self, tree: &mut Tree, depth: usize) -> Result<bool, Stop> {
        for dropped in 1u64.. {
            let Some((_, bound, number)) = self.by_depth.get_mut(depth).and_then(Heap::pop) else {
                break;
            };
            if bound < tree.monitor.ceiling()
                && tree.node(number).is_some_and(|it| it.bound == bound)
            {
                tree.expand_node(number)?;
                return self.take_in(tree, depth + 1).map(|()| true);
            }
            if dropped.is_multiple_of(1024) {
                tree.monitor.poll()?;
            }
        }
        Ok(false)
    }

    fn take_in(&mut self, tree: &Tree, depth: usize) -> Result<(), Stop> {
        for node in tree.opened() {
            if depth == self.by_depth.len() {
                self.lease.grow(2 * size_of::<Heap>())?;
                self.by_depth.push_back(Heap::default());
            }
            self.by_depth[depth].push(&mut self.lease, (node.distance, node.bound, node.number))?;
        }
        Ok(())
    }

    /// Drops the empty queues at both ends. Tells how many were at the front.
    fn trim(&mut self) -> usize {
        let is_empty = |queue: &mut Heap| queue.peek().is_none();
        while self.by_depth.pop_back_if(is_empty).is_some() {}
        std::iter::from_fn(|| self.by_depth.pop_front_if(is_empty)).count()
    }
}
