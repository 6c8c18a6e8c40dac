//! Best-first search that evaluates a node when its turn comes (Richter and Helmert, 2009).
//!
//! With *deferred evaluation*, a child enters the open list with what its parent's estimate says of
//! it, and most children are never evaluated. With *preferred moves*, the evaluation names the children
//! that also enter a second list, which takes turns with the first.

use super::{
    EVALUATED, Frontier, Node, OPEN, Order, Tree,
    frontier::{ALL, PREFERRED},
};
use crate::{INFINITE, Stop, store::AlternatingLists};

impl Frontier {
    /// Expands nodes until none comes before the best solution. Tells whether it ended at a goal.
    pub(super) fn evaluate_and_expand(&mut self, tree: &mut Tree) -> Result<bool, Stop> {
        let (monitor, is_admissible) = (tree.monitor, tree.guarantee.is_admissible());
        let is_exact = matches!(self.order, Order::Weighted(..=1.0));
        let mut best_estimate = INFINITE;
        while let Some((list, (priority, tie, number))) =
            self.open.pop_up_to(self.highest_of_use(tree))
        {
            if !tree.is_open(number) {
                continue;
            }
            if is_exact && is_admissible && list == ALL {
                tree.prove(priority.min(monitor.ceiling()));
            }
            let (cost, assumed) = (tree.table.costs[number as usize], self.estimate(number, tie));
            tree.close(number);
            self.parents.push((number, assumed));
            monitor.poll()?;
            let is_known = tree.table.marks[number as usize] & EVALUATED != 0;
            let estimate = match is_known && !tree.table.options.uses_preferred {
                true => assumed,
                false => tree.evaluate(number),
            };
            if estimate < best_estimate {
                best_estimate = estimate;
                self.open.boost(PREFERRED, AlternatingLists::BOOST);
            }

            if estimate == INFINITE {
                // It is a dead end.
            } else if is_admissible && monitor.add(cost, estimate) >= monitor.ceiling() {
                tree.table.is_cut = true;
            } else if is_exact && estimate > assumed && list == ALL {
                // Its turn has not come after all (lazy A*: Tolpin et al., 2013).
                tree.table.marks[number as usize] |= OPEN | EVALUATED;
                self.push(tree, &Node::plain(number, cost, estimate))?;
            } else if tree.expand(&[(number, estimate)])? {
                return Ok(true);
            } else {
                self.take_in(tree)?;
            }
            self.parents.clear();
        }
        Ok(false)
    }
}
