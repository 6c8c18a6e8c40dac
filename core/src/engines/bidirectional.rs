//! Bidirectional search: BAE* (Sadhukhan, 2013; Alcázar, Riddle and Barley, 2020).

use crate::{
    Backward, Cost, Engine, Guarantee, Heuristic, INFINITE, Lease, Meter, Packing, Puzzle, Search,
    Stop, Zero,
    rules::{for_each_predecessor, outlined, successor, with_backward},
    store::{OpenList, StateSet},
};

engine! {
    /// BAE*: best-first searches from the start and from the goals, until they meet. Optimal with an
    /// admissible heuristic.
    ///
    /// It stores every state, and needs a puzzle that can go backward. It gains most where the
    /// heuristic is consistent but weak, and can estimate toward the start too.
    pub struct Bidirectional("bidirectional", Bound) {}
}

impl Engine for Bidirectional {
    fn search<P: Puzzle, H: Heuristic<P>>(
        &self,
        search: &Search<P>,
        heuristic: &H,
    ) -> Result<(), Stop> {
        let heuristic: &dyn Heuristic<P> = heuristic;
        with_backward(search.puzzle().backward(), |backward| meet(search, heuristic, backward))
            .unwrap_or_else(|lack| Err(search.fail(format!("`bidirectional`: {lack}"))))
    }
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;
const NO_PARENT: u32 = u32::MAX;

fn meet<P: Puzzle>(
    search: &Search<P>,
    to_goal: &dyn Heuristic<P>,
    backward: &impl Backward<P::State>,
) -> Result<(), Stop> {
    let (puzzle, packing) = (search.puzzle(), search.puzzle().packing());
    let to_start = to_goal.toward_start(puzzle);
    let mut both =
        Frontiers::new(search, &packing, [to_goal, to_start.as_deref().unwrap_or(&Zero)]);
    search.count_reopened(0);
    both.reach(FORWARD, &puzzle.start(), NO_PARENT, 0)?;
    for goal in backward.goals() {
        search.poll()?;
        both.reach(BACKWARD, &goal, NO_PARENT, 0)?;
    }

    let mut best = [both.take_best(FORWARD), both.take_best(BACKWARD)];
    let mut side = FORWARD;
    // Each side's best node waits here. It is a bound on that side's open nodes, as no others come.
    while let [Some(forward), Some(backward)] = best {
        let bound = match both.guarantee {
            Guarantee::Consistent => forward.0.saturating_add(backward.0).div_ceil(2),
            Guarantee::Admissible => forward.0.max(backward.0),
            Guarantee::None if search.own_best_cost().is_some() => return Ok(()),
            Guarantee::None => 0,
        };
        search.raise_lower_bound(bound.min(search.ceiling()));
        if search.is_decided() {
            return Ok(());
        }
        both.expand(side, [forward, backward][side].1)?;
        best[side] = both.take_best(side);
        side = 1 - side;
    }
    // One side has seen all that could beat the ceiling.
    let is_cut = both.is_cut || search.best_cost().is_some();
    search.raise_lower_bound(if is_cut { search.ceiling() } else { INFINITE });
    Ok(())
}

/// The cheapest known way to a state, from the start and from a goal.
#[derive(Clone, Copy)]
struct Node {
    costs: [Cost; 2],
    parents: [u32; 2],
    is_open: [bool; 2],
    was_expanded: [bool; 2],
}

/// The states of both searches.
struct Frontiers<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    /// The estimates of what lies ahead of each side.
    heuristics: [&'a dyn Heuristic<P>; 2],
    /// The weaker of theirs.
    guarantee: Guarantee,
    states: StateSet<'a, K::Packed>,
    nodes: Vec<Node>,
    open: [OpenList; 2],
    /// Whether a node was left out for its cost.
    is_cut: bool,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, P: Puzzle, K: Packing<P::State>> Frontiers<'a, P, K> {
    fn new(search: &'a Search<P>, packing: &'a K, heuristics: [&'a dyn Heuristic<P>; 2]) -> Self {
        Self {
            search,
            packing,
            heuristics,
            guarantee: heuristics[0].guarantee().weaker(heuristics[1].guarantee()),
            states: StateSet::new(search),
            nodes: Vec::new(),
            open: [OpenList::new(search), OpenList::new(search)],
            is_cut: false,
            meter: search.meter(),
            lease: search.lease(),
        }
    }

    /// The priority and number of the best open node.
    fn take_best(&mut self, side: usize) -> Option<(Cost, u32)> {
        loop {
            let (priority, _, node) = self.open[side].pop_up_to(INFINITE)?;
            if std::mem::take(&mut self.nodes[node as usize].is_open[side]) {
                return Some((priority, node));
            }
        }
    }

    fn expand(&mut self, side: usize, node: u32) -> Result<(), Stop> {
        self.meter.expand()?;
        if std::mem::replace(&mut self.nodes[node as usize].was_expanded[side], true) {
            self.search.count_reopened(1);
        }
        let (puzzle, cost) = (self.search.puzzle(), self.nodes[node as usize].costs[side]);
        let state = self.packing.unpack(self.states.get(node));
        let (search, mut result) = (self.search, Ok(()));
        let mut visit = |next: P::State, step: Cost| {
            self.meter.generate(1);
            if result.is_ok() && !search.is_dead_end(&next) {
                result = self.reach(side, &next, node, search.add(cost, step));
            }
        };
        match side {
            FORWARD => puzzle
                .actions(&state)
                .for_each(|it| visit(successor(puzzle, &state, it), search.cost(&state, it))),
            _ => for_each_predecessor(puzzle, &state, visit),
        }
        result
    }

    /// Records a way to `state`, reports the solution if the other side has been there, and opens it.
    fn reach(
        &mut self,
        side: usize,
        state: &P::State,
        parent: u32,
        cost: Cost,
    ) -> Result<(), Stop> {
        let search = self.search;
        let (number, is_new) = self.states.insert(self.packing.pack(state))?;
        if is_new {
            let node = Node {
                costs: [INFINITE; 2],
                parents: [NO_PARENT; 2],
                is_open: [false; 2],
                was_expanded: [false; 2],
            };
            self.lease.push(&mut self.nodes, node)?;
        }
        let node = &mut self.nodes[number as usize];
        if cost >= node.costs[side] {
            return Ok(());
        }
        (node.costs[side], node.parents[side]) = (cost, parent);
        if search.add_estimate(cost, node.costs[1 - side]) < search.ceiling() {
            self.meter.flush();
            search.report(self.solution_through(number));
        }

        self.meter.poll_if_slow::<P::State>()?;
        let estimate = |side: usize| {
            let heuristic = self.heuristics[side];
            match heuristic.estimate(search.puzzle(), state) {
                INFINITE => INFINITE,
                estimate => estimate / heuristic.properties().scale,
            }
        };
        let ahead = estimate(side);
        let proved = if self.guarantee.is_admissible() { ahead } else { 0 };
        if ahead == INFINITE || search.add(cost, proved) >= search.ceiling() {
            self.is_cut |= ahead != INFINITE;
            return Ok(());
        }
        // What the other side's heuristic misses of the way so far, it will miss of any solution
        // through here. That holds only if it is consistent.
        let error = match self.guarantee {
            Guarantee::Consistent => cost.saturating_sub(estimate(1 - side)),
            _ => 0,
        };
        self.nodes[number as usize].is_open[side] = true;
        self.open[side].push(cost.saturating_add(ahead).saturating_add(error), ahead, number)
    }

    fn solution_through(&self, meeting: u32) -> Vec<P::Action> {
        let puzzle = self.search.puzzle();
        let way = |side: usize| {
            let parent = move |&node: &u32| Some(self.nodes[node as usize].parents[side]);
            std::iter::successors(Some(meeting), move |node| {
                parent(node).filter(|&it| it != NO_PARENT)
            })
        };
        let mut nodes: Vec<u32> = way(FORWARD).collect();
        nodes.reverse();
        nodes.extend(way(BACKWARD).skip(1));
        let step = |pair: &[u32]| {
            let [from, to] = [0, 1].map(|end| self.packing.unpack(self.states.get(pair[end])));
            let joining = outlined::actions(puzzle, &from)
                .filter(|&it| outlined::successor(puzzle, &from, it) == to);
            joining.min_by_key(|&action| outlined::cost(puzzle, &from, action))
        };
        // Without such a move the predecessors are false, which the replay then reports.
        nodes.windows(2).map_while(step).collect()
    }
}
