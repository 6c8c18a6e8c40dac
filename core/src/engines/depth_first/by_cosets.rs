//! The dive for a puzzle whose moves form a group, under the heuristic `cosets`.
//!
//! It works on the heuristic's own form of a position, so it is compiled once, and it makes only the
//! children that pass. Nodes of one depth are expanded many at a time, so that their lookups wait for
//! memory together. They stay in the order of the moves, so the first cheapest solution is the same as
//! that of a plain recursion.

use super::{Abort, Descent, split::Share};
use crate::{
    Cost, Group, Heuristic, INFINITE, Lease, Meter, Monitor, Puzzle, Search,
    derived::{CosetTable, Level, Node, Sieve},
    rules::{boxed::BoxedAction, given, outlined},
};

pub(super) struct ByCosets<'a> {
    monitor: &'a Monitor<'a>,
    table: &'a CosetTable,
    start: Vec<u16>,
    actions: Vec<BoxedAction>,
}

impl<'a> ByCosets<'a> {
    pub(super) fn new<P: Puzzle>(
        search: &'a Search<P>,
        heuristic: &'a dyn Heuristic<P>,
    ) -> Option<Self> {
        let puzzle = search.puzzle();
        given(puzzle.group().filter(|_| search.pruning().sequences), |group| {
            let table: &CosetTable = heuristic.as_coset_table()?.downcast_ref()?;
            let start = table.items().position(&group.colours(&puzzle.start()))?;
            let actions = BoxedAction::list(outlined::actions(puzzle, &puzzle.start()).as_slice());
            Some(Self { monitor: search, table, start, actions })
        })?
    }

    /// Searches the top of the tree and the subtrees in `share`, to the first goal.
    pub(super) fn dive(&self, threshold: Cost, share: &mut Share) -> Result<Descent, Abort> {
        let mut dive = Dive {
            table: self.table,
            levels: vec![(Level::new(self.table.items()), 0)],
            sieve: Sieve::new(self.table),
            meter: self.monitor.meter(),
            lease: self.monitor.lease(),
        };
        dive.levels[0].0.push(Node::default(), &self.start, &mut dive.lease)?;
        if threshold == 0 {
            return Ok(Descent::Exhausted { excess: 1, expanded: 0 });
        }
        let mut depth = 0;
        loop {
            let (level, next) = &mut dive.levels[depth];
            // In the top that threads share, nodes are taken one at a time.
            let is_shared = depth <= share.depth();
            if *next == level.len() {
                let Some(above) = depth.checked_sub(1) else { break };
                depth = above;
                share.leave(depth);
            } else if is_shared && !share.enter(depth) {
                *next += 1;
                share.leave(depth);
            } else {
                let end = if is_shared { *next + 1 } else { level.len() };
                let is_solved = dive.expand((depth, end), threshold - 1 - depth as Cost, share)?;
                depth += 1;
                if is_solved {
                    return Ok(Descent::Solved(dive.way_to_last(depth, &self.actions)));
                }
            }
        }
        let excess = if dive.sieve.is_cut { 1 } else { INFINITE };
        Ok(Descent::Exhausted { excess, expanded: dive.meter.expanded() })
    }
}

struct Dive<'a> {
    table: &'a CosetTable,
    /// The nodes in hand at each depth, and the first that is still to be expanded.
    levels: Vec<(Level, usize)>,
    sieve: Sieve<'a>,
    meter: Meter<'a>,
    lease: Lease,
}

impl Dive<'_> {
    /// So many nodes have children enough for a batch or more.
    const ENOUGH: usize = 48;

    /// Fills the next level from the nodes at `depth`, up to the place `end`, with children that have
    /// `budget` moves left. Tells whether its last node is a goal.
    fn expand(
        &mut self,
        (depth, end): (usize, usize),
        budget: Cost,
        share: &Share,
    ) -> Result<bool, Abort> {
        let (items, sieve) = (self.table.items(), &mut self.sieve);
        if self.levels.len() == depth + 1 {
            self.lease.push(&mut self.levels, (Level::new(items), 0))?;
        }
        let [(parents, next), (children, next_child), ..] = &mut self.levels[depth..] else {
            unreachable!("the level was added")
        };
        children.truncate(0);
        *next_child = 0;
        while *next < end && children.len() < Self::ENOUGH {
            sieve.children.clear();
            while *next < end && sieve.children.len() < Level::BATCH {
                if self.meter.is_due() && share.is_overtaken() {
                    return Err(Abort::Overtaken);
                }
                self.meter.expand()?;
                sieve.add_children(parents, *next);
                *next += 1;
            }
            self.meter.generate(sieve.children.len() as u64);
            sieve.sift(parents, budget);
            for &child in &sieve.children {
                if self.table.is_goal(children.push_child(
                    (items, parents),
                    child,
                    &mut self.lease,
                )?) {
                    return Ok(true);
                }
            }
            if budget == 0 {
                sieve.is_cut |= children.len() > 0;
                children.truncate(0);
            }
        }
        Ok(false)
    }

    /// The moves to the last node at `depth`.
    fn way_to_last(&self, depth: usize, actions: &[BoxedAction]) -> Vec<BoxedAction> {
        let (mut place, mut way) = (self.levels[depth].0.len() - 1, Vec::new());
        for (level, _) in self.levels[1..=depth].iter().rev() {
            let node = level.nodes[place];
            way.push(actions[usize::from(node.action)].clone());
            place = node.parent as usize;
        }
        way.reverse();
        way
    }
}
