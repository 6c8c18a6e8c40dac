//! The part of a best-first tree that knows the puzzle.

use std::mem::take;

use super::{
    Node, NodeSpace, NodeTable, OPEN, Parent, Pauses, Tree, TreeOptions,
    dominance::ResourceDominance,
    shards::{Record, Shards},
    successors::{Child, SearchNode, Successors},
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Packing, Puzzle, Resources, Search, State, Stop,
    engines::guide::distance,
    simd::prefetch,
    store::{Classes, RankedSet, Trail},
};

/// Lets `engine` grow a tree from the start.
pub(in crate::engines) fn grow<P: Puzzle>(
    search: &Search<P>,
    heuristic: &dyn Heuristic<P>,
    options: TreeOptions,
    engine: &dyn Fn(&mut Tree) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (puzzle, packing) = (search.puzzle(), search.puzzle().packing());
    let (classes, resources) = (Classes::new(search), search.pruning().resources_of(puzzle));
    let dominance = resources.map(|it| ResourceDominance::new(search, it, classes.is_merging()));
    let successors = &Successors {
        search,
        heuristic,
        packing: &packing,
        classes,
        is_exact: options.is_exact,
        has_dominance: dominance.is_some(),
    };
    let mut space = Space {
        search,
        successors,
        is_admissible: heuristic.guarantee().is_admissible(),
        states: RankedSet::new(search, &packing),
        trail: Trail::new(search),
        dominance,
        unrated: Vec::new(),
        preferred: Vec::new(),
        parent_distance: 0,
        expanding: Vec::new(),
        children: Vec::new(),
    };
    let mut table = NodeTable {
        options,
        costs: vec![0],
        marks: vec![0],
        nodes: Vec::new(),
        opened: Vec::new(),
        is_cut: false,
        reopened: 0,
        shared: Vec::new(),
        meter: search.meter(),
        lease: search.lease(),
    };
    let start = successors.classes.representative(puzzle.start());
    space.states.insert(packing.pack(&start))?;
    space.open_again(&mut table, (0, heuristic.estimate(puzzle, &start)))?;
    // An estimate may differ between the images of a state, and one from a parent may be far too low.
    let is_uneven = successors.classes.is_merging() || options.is_lazy;
    let kept = if is_uneven { Guarantee::Admissible } else { Guarantee::Consistent };
    let mut tree = Tree {
        monitor: search,
        guarantee: heuristic.guarantee().weaker(kept),
        scale: heuristic.properties().scale,
        counts_moves: options.is_informed && heuristic.distance_to_go(puzzle, &start).is_some(),
        has_dominance: space.dominance.is_some(),
        can_share: puzzle.resources().is_none()
            && !space.states.is_small()
            && has_stable_hash(&packing),
        pauses: Pauses::new(search.interlude),
        table,
        space: &mut space,
    };
    let result = engine(&mut tree);
    let NodeTable { costs, marks, is_cut, reopened, shared, lease, .. } = { tree }.table;
    search.count_reopened(reopened);
    if puzzle.resources().is_some() || shared.is_empty() {
        return result;
    }
    let record = |number: u32| {
        let (cost, marks) = (costs[number as usize], marks[number as usize]);
        let (parent, action) = (space.trail.parent(number), space.trail.last_action(number));
        (space.states.packed(number).clone(), Record { cost, parent, action, marks })
    };
    let mut nodes = (0..costs.len() as u32).map(record);
    let shards = Shards::new(successors, &mut nodes, &shared, is_cut)?;
    drop((costs, marks, shared, lease, space));
    shards.search(Pauses::new(search.interlude))
}

fn has_stable_hash<S, K: Packing<S>>(_: &K) -> bool {
    K::Packed::HAS_STABLE_HASH
}

struct Space<'a, P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> {
    search: &'a Search<'a, P>,
    successors: &'a Successors<'a, P, K>,
    is_admissible: bool,
    states: RankedSet<'a, P::State, K>,
    trail: Trail<P::Action>,
    dominance: Option<ResourceDominance<'a, P, R>>,
    /// The numbers of the children of a batch that await their estimates.
    unrated: Vec<u32>,
    /// What the heuristic said of the node that was evaluated last.
    preferred: Vec<P::Action>,
    parent_distance: u64,
    /// Room for the nodes of one expansion, and for their children.
    expanding: Vec<Counted<P>>,
    children: Vec<Child<P, K>>,
}

impl<P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> NodeSpace for Space<'_, P, K, R> {
    fn expand(&mut self, table: &mut NodeTable, parents: &[Parent]) -> Result<bool, Stop> {
        let is_goal = if self.states.is_direct() && self.dominance().is_none() {
            self.expand_directly(table, parents)?
        } else {
            let (mut expanding, mut children) =
                (take(&mut self.expanding), take(&mut self.children));
            let is_goal = self.expand_together(table, parents, &mut expanding, &mut children)?;
            (self.expanding, self.children) = (expanding, children);
            is_goal
        };
        if !self.unrated.is_empty() {
            self.open_unrated(table)?;
        }
        Ok(is_goal)
    }

    fn evaluate(&mut self, options: TreeOptions, number: u32) -> Cost {
        let (puzzle, heuristic) = (self.search.puzzle(), self.successors.heuristic);
        let state = self.states.get(number);
        self.preferred.clear();
        let estimate = match options.uses_preferred {
            true => heuristic.estimate_with_preferred(puzzle, &state, &mut self.preferred),
            false => heuristic.estimate(puzzle, &state),
        };
        self.parent_distance = match options.is_informed {
            true => distance(heuristic, puzzle, &state, estimate),
            false => estimate,
        };
        estimate
    }
}

/// A node, the number of its moves, and how many of its children are still to be looked up.
type Counted<P> = (SearchNode<P>, u64, usize);

impl<'a, P: Puzzle, K: Packing<P::State>, R: Resources<P::State>> Space<'a, P, K, R> {
    /// All children are generated before any is looked up, so that the lookups wait for memory together.
    fn expand_together(
        &mut self,
        table: &mut NodeTable,
        parents: &[Parent],
        expanding: &mut Vec<Counted<P>>,
        children: &mut Vec<Child<P, K>>,
    ) -> Result<bool, Stop> {
        expanding.clear();
        children.clear();
        // In a loop of their own, these reads wait for memory together too.
        expanding.extend(parents.iter().map(|&parent| (self.node(table, parent), 0, 0)));
        if let Some((goal, ..)) =
            expanding.iter().find(|it| self.search.puzzle().is_goal(&it.0.state))
        {
            self.report(table, goal.number);
            return Ok(true);
        }
        if let Some(dominance) = self.dominance() {
            for place in (0..expanding.len()).rev() {
                let SearchNode { state, cost, number, estimate, .. } = &expanding[place].0;
                if !dominance.admits(state, *cost, (*number, *estimate))? {
                    expanding.remove(place);
                }
            }
        }
        for (node, generated, count) in expanding.iter_mut() {
            let before = children.len();
            *generated = self.successors.generate(
                node,
                #[inline(always)]
                |child| table.lease.push(children, child),
            )?;
            *count = children.len() - before;
        }
        self.states.prefetch(children.iter().map(|child| &child.packed), |number| {
            prefetch(&table.costs[number])
        });
        let mut waiting = children.drain(..);
        for &(ref node, generated, count) in &*expanding {
            table.count_expansion(node.number)?;
            table.meter.generate(generated);
            for child in waiting.by_ref().take(count) {
                self.reach(table, node, child)?;
            }
        }
        Ok(false)
    }

    /// Where a lookup is one read, waiting for others costs more than it gains.
    #[inline(always)]
    fn expand_directly(&mut self, table: &mut NodeTable, parents: &[Parent]) -> Result<bool, Stop> {
        for &parent in parents {
            let node = self.node(table, parent);
            if self.search.puzzle().is_goal(&node.state) {
                self.report(table, node.number);
                return Ok(true);
            }
            table.count_expansion(node.number)?;
            let generated = self.successors.generate(
                &node,
                #[inline(always)]
                |child| self.reach(table, &node, child),
            )?;
            table.meter.generate(generated);
        }
        Ok(false)
    }

    #[inline(always)]
    fn node(&self, table: &NodeTable, (number, estimate): Parent) -> SearchNode<P> {
        let (state, last) = (self.states.get(number), self.trail.last_action(number));
        let cost = table.costs[number as usize];
        SearchNode { number, state, last, cost, estimate }
    }

    /// Asking the puzzle first leaves no code for dominance where it has no resources.
    #[inline(always)]
    fn dominance(&mut self) -> Option<&mut ResourceDominance<'a, P, R>> {
        self.search.puzzle().resources().and(self.dominance.as_mut())
    }

    /// Records the path to `child`, and opens it, if it is the first or a cheaper one.
    #[inline(always)]
    fn reach(
        &mut self,
        table: &mut NodeTable,
        parent: &SearchNode<P>,
        child: Child<P, K>,
    ) -> Result<(), Stop> {
        let (puzzle, Child { state, packed, action, cost }) = (self.search.puzzle(), child);
        if let Some(dominance) = self.dominance() {
            let returning = dominance.after_move((&parent.state, parent.cost), (&state, cost));
            let is_beaten = dominance.is_beaten(&state, cost);
            returning.into_iter().try_for_each(|node| self.open_again(table, node))?;
            if is_beaten {
                return Ok(());
            }
        }
        let (number, is_new) = self.states.insert(packed)?;
        if is_new {
            table.lease.push(&mut table.costs, cost)?;
            table.lease.push(&mut table.marks, 0)?;
            self.trail.push(parent.number, action)?;
        } else {
            let known = &mut table.costs[number as usize];
            if cost >= *known || !(table.options.keeps_cheaper || *known == INFINITE) {
                return Ok(());
            }
            *known = cost;
            self.trail.redirect(number, parent.number, action);
        }
        if table.options.is_anytime && puzzle.is_goal(&state) {
            self.report(table, number);
            return Ok(());
        }
        if table.options.is_lazy || table.options.uses_preferred {
            return self.open_after_evaluation(table, parent, (action, &state), number);
        }
        if table.options.batch > 1 {
            return table.lease.push(&mut self.unrated, number);
        }
        table.meter.poll_if_slow::<P::State>()?;
        let estimate = self.successors.estimate(parent, action, &state);
        self.open_child(table, &state, cost, (number, estimate))
    }

    /// Opens a child of the node that was evaluated last.
    #[inline(never)]
    fn open_after_evaluation(
        &mut self,
        table: &mut NodeTable,
        parent: &SearchNode<P>,
        (action, state): (P::Action, &P::State),
        number: u32,
    ) -> Result<(), Stop> {
        let (cost, opened) = (table.costs[number as usize], table.opened.len());
        let estimate = if table.options.is_lazy {
            // If the parent's estimate is a bound, so is this one.
            let scale = self.successors.heuristic.properties().scale;
            parent.estimate.saturating_sub(cost.saturating_sub(parent.cost).saturating_mul(scale))
        } else {
            table.meter.poll_if_slow::<P::State>()?;
            self.successors.estimate(parent, action, state)
        };
        self.open_child(table, state, cost, (number, estimate))?;
        match table.opened.get_mut(opened) {
            Some(node) => node.is_preferred = self.preferred.contains(&action),
            // An entry from a dearer path has a weaker estimate, which would hold the lower bound down.
            None => table.marks[number as usize] &= !OPEN,
        }
        Ok(())
    }

    #[inline(never)]
    fn open_unrated(&mut self, table: &mut NodeTable) -> Result<(), Stop> {
        let (mut numbers, heuristic) = (take(&mut self.unrated), self.successors.heuristic);
        numbers.sort_unstable();
        numbers.dedup();
        for numbers in numbers.chunks(heuristic.properties().batch_size) {
            self.search.poll()?;
            let states = Vec::from_iter(numbers.iter().map(|&number| self.states.get(number)));
            let mut estimates = vec![0; states.len()];
            heuristic.estimate_batch(
                self.search.puzzle(),
                &Vec::from_iter(&states),
                &mut estimates,
            );
            for ((state, &number), estimate) in states.iter().zip(numbers).zip(estimates) {
                self.open_child(table, state, table.costs[number as usize], (number, estimate))?;
            }
        }
        numbers.clear();
        self.unrated = numbers;
        Ok(())
    }

    #[inline(always)]
    fn open_child(
        &mut self,
        table: &mut NodeTable,
        state: &P::State,
        cost: Cost,
        node: Parent,
    ) -> Result<(), Stop> {
        if self.open(table, state, cost, node)?
            && let Some(dominance) = self.dominance()
        {
            dominance.open(state, cost, node.0)?;
        }
        Ok(())
    }

    /// Opens a node, unless it leads to no solution below the ceiling.
    #[inline(always)]
    fn open(
        &self,
        table: &mut NodeTable,
        state: &P::State,
        cost: Cost,
        (number, estimate): Parent,
    ) -> Result<bool, Stop> {
        let (search, puzzle, is_informed) = (
            self.search,
            self.search.puzzle(),
            table.options.is_informed && !table.options.is_lazy,
        );
        let least = match estimate {
            _ if is_informed && !self.is_admissible => search.bound().estimate(puzzle, state),
            // An engine that proves nothing may trust its heuristic's dead ends.
            INFINITE => INFINITE,
            _ if self.is_admissible => estimate,
            _ => 0,
        };
        if least == INFINITE {
            return Ok(false);
        }
        let bound = search.add(cost, least);
        if bound >= search.ceiling() {
            table.is_cut = true;
            return Ok(false);
        }
        let distance = if is_informed {
            distance(self.successors.heuristic, puzzle, state, estimate)
        } else {
            self.parent_distance
        };
        table
            .open(Node { number, cost, estimate, bound, distance, is_preferred: false })
            .map(|()| true)
    }

    #[cold]
    fn open_again(&self, table: &mut NodeTable, node: Parent) -> Result<(), Stop> {
        let (state, cost) = (self.states.get(node.0), table.costs[node.0 as usize]);
        self.open(table, &state, cost, node).map(drop)
    }

    #[cold]
    fn report(&self, table: &mut NodeTable, goal: u32) {
        table.meter.flush();
        table.is_cut = true;
        self.successors.report(self.trail.path(goal));
    }
}
