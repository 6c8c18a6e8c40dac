//! The next layer of a beam whose ranking is [incremental](crate::Properties::with_incremental).
//!
//! Such a ranking costs less than it does to store a state, to bound it or to look it up. So every move
//! is ranked first, and only the best are played again and tested, until the layer is full.

use super::{
    Layer, Node, NodeOf,
    expand::{play_forced_moves, report_goal},
    has_dominance,
    history::History,
    select::{demote_seconds, sort_ranks},
    task_size,
};
use crate::{
    Cost, Heuristic, INFINITE, Lease, Packing, Puzzle, Search, State, Stop,
    rules::{has_no_cycles, outlined},
    store::{LOOKUPS_AT_ONCE, Trail},
};

/// What the two heuristics say of a node, from which they update what they say of its children.
#[derive(Clone, Copy)]
struct Estimates {
    ranking: Cost,
    bound: Cost,
}

/// A move that was ranked. The state that it leads to is not kept.
struct RankedMove<A> {
    parent: u32,
    action: A,
    rank: Cost,
    estimate: Cost,
    niche: u64,
}

/// What some parents gave.
struct Part<P: Puzzle> {
    moves: Vec<RankedMove<P::Action>>,
    /// The first of the cheapest goals.
    goal: Option<NodeOf<P>>,
    lease: Lease,
}

pub(super) struct Incremental<'a, P: Puzzle> {
    search: &'a Search<'a, P>,
    ranking: &'a dyn Heuristic<P>,
    width: usize,
    has_niches: bool,
    /// One entry for each node of the present layer.
    estimates: Vec<Estimates>,
    lease: Lease,
}

impl<'a, P: Puzzle> Incremental<'a, P> {
    /// Whether a beam that has given up its proof can go on in this way. The history must find all
    /// duplicates, so the puzzle must have cycles, and no state may replace a different one.
    pub(super) fn suits(search: &Search<P>, ranking: &dyn Heuristic<P>) -> bool {
        let puzzle = search.puzzle();
        !has_no_cycles(puzzle, &puzzle.start())
            && !has_dominance(search)
            && ranking.properties().is_incremental
    }

    pub(super) fn new(
        search: &'a Search<'a, P>,
        ranking: &'a dyn Heuristic<P>,
        width: usize,
        layer: &[NodeOf<P>],
    ) -> Result<Self, Stop> {
        let (puzzle, mut estimates, mut lease) = (search.puzzle(), Vec::new(), search.lease());
        for (count, Node { state, .. }) in layer.iter().enumerate() {
            super::poll_now_and_then::<P>(search, count)?;
            let [ranking, bound] = [ranking, search.bound()].map(|it| it.estimate(puzzle, state));
            lease.push(&mut estimates, Estimates { ranking, bound })?;
        }
        let has_niches = ranking.niche(puzzle, &puzzle.start()).is_some();
        Ok(Self { search, ranking, width, has_niches, estimates, lease })
    }

    /// The lowest estimate in the present layer.
    pub(super) fn lowest_estimate(&self) -> Cost {
        self.estimates.iter().map(|it| it.ranking).min().unwrap_or(INFINITE)
    }

    /// The best-ranked children of `layer` that are no repeats and could beat the ceiling. They are
    /// added to `history`.
    pub(super) fn next_layer<K: Packing<P::State>>(
        &mut self,
        layer: &[NodeOf<P>],
        history: &mut History<P, K>,
        trail: &Trail<P::Action>,
    ) -> Result<Layer<P>, Stop> {
        let (search, mut lease) = (self.search, self.search.lease());
        let parts = self.rank_moves(layer, trail)?;
        let count: usize = parts.iter().map(|part| part.moves.len()).sum();
        u32::try_from(count).map_err(|_| Stop::Memory)?;
        let (mut moves, mut ranked) = (Vec::new(), Vec::new());
        lease.reserve(&mut moves, count)?;
        lease.reserve(&mut ranked, count)?;
        for part in &parts {
            search.poll()?;
            moves.extend(&part.moves);
            ranked.extend(part.moves.iter().map(|it| it.rank).zip(ranked.len() as u32..));
        }
        if self.has_niches {
            demote_seconds(search, &mut ranked, &|place| moves[place].niche)?;
        }

        let (mut next, mut estimates) = (Layer::<P>::new(search), Vec::new());
        self.lease = search.lease();
        next.lease.reserve(&mut next.nodes, self.width.min(count))?;
        self.lease.reserve(&mut estimates, self.width.min(count))?;
        // The moves before `chosen` beat all others, and those before `taken` were tested.
        let (mut taken, mut chosen) = (0, self.width.min(count));
        choose_in_order_of_place(&mut ranked, chosen, &mut lease)?;
        let mut batch = Vec::new();
        while next.nodes.len() < self.width && taken < count {
            search.poll()?;
            let room = self.width - next.nodes.len();
            if taken == chosen {
                // Doubling keeps the passes few where nearly all moves fail the tests.
                let more = (2 * room).max(chosen - self.width).min(count - chosen);
                sort_ranks(search, &mut ranked[chosen..], more)?;
                chosen += more;
            }
            let best = &ranked[taken..chosen.min(taken + room.min(LOOKUPS_AT_ONCE))];
            taken += best.len();
            for &(_, place) in best {
                batch.extend(self.play(layer, moves[place as usize])?);
            }
            history.add_new(&mut batch, |node, estimate| {
                next.lease.grow(node.state.heap_bytes())?;
                next.nodes.push(node);
                estimates.push(estimate);
                Ok(())
            })?;
        }
        self.estimates = estimates;
        Ok(next)
    }

    /// Ranks the moves of `layer`, in order. Reports the best goal among them, even when stopped.
    fn rank_moves(
        &self,
        layer: &[NodeOf<P>],
        trail: &Trail<P::Action>,
    ) -> Result<Vec<Part<P>>, Stop> {
        let search = self.search;
        let empty = |_| Part { moves: Vec::new(), goal: None, lease: search.lease() };
        let mut parts: Vec<Part<P>> = layer.chunks(task_size::<P>()).map(empty).collect();
        let ranked = search.cores().for_each(parts.iter_mut().enumerate(), |(task, part)| {
            let first = task * task_size::<P>();
            self.rank_part(layer, first..layer.len().min(first + task_size::<P>()), part)
        });
        let goals = parts.iter().filter_map(|part| part.goal.as_ref());
        if let Some(goal) = goals.min_by_key(|goal| goal.cost) {
            report_goal(search, goal, trail);
        }
        ranked.map(|()| parts)
    }

    fn rank_part(
        &self,
        layer: &[NodeOf<P>],
        places: std::ops::Range<usize>,
        part: &mut Part<P>,
    ) -> Result<(), Stop> {
        let (search, puzzle, ranking) = (self.search, self.search.puzzle(), self.ranking);
        let (ceiling, scale) = (search.ceiling(), ranking.properties().scale);
        let mut meter = search.meter();
        part.lease.reserve(&mut part.moves, 4 * places.len())?;
        for place in places.filter(|&place| layer[place].bound < ceiling) {
            meter.expand()?;
            let (parent, before) = (&layer[place], self.estimates[place].ranking);
            let filter = search.moves_after(parent.action.filter(|_| parent.is_direct));
            for action in puzzle.actions(&parent.state) {
                if filter.rules_out(puzzle, &parent.state, action) {
                    continue;
                }
                meter.generate(1);
                meter.poll_if_slow::<P::State>()?;
                let mut child = child_of(parent, place as u32, action);
                let is_goal = self.play_out(parent, action, &mut child)?;
                if child.bound >= ceiling {
                    continue;
                }
                if is_goal {
                    if part.goal.as_ref().is_none_or(|goal| child.cost < goal.cost) {
                        part.goal = Some(child);
                    }
                    continue;
                }
                let estimate = self.update(ranking, parent, before, &child);
                let rank = child.cost.saturating_mul(scale).saturating_add(estimate);
                let niche = self.has_niches.then(|| ranking.niche(puzzle, &child.state));
                let (parent, niche) = (child.parent, niche.flatten().unwrap_or(0));
                let ranked = RankedMove { parent, action, rank, estimate, niche };
                part.lease.push(&mut part.moves, ranked)?;
            }
        }
        Ok(())
    }

    /// The node that a ranked move leads to, unless its bound rules it out.
    fn play(
        &self,
        layer: &[NodeOf<P>],
        &RankedMove { parent: place, action, estimate, .. }: &RankedMove<P::Action>,
    ) -> Result<Option<(NodeOf<P>, Estimates)>, Stop> {
        let (search, parent) = (self.search, &layer[place as usize]);
        let mut child = child_of(parent, place, action);
        self.play_out(parent, action, &mut child)?;
        let before = self.estimates[place as usize].bound;
        let bound = self.update(search.bound(), parent, before, &child);
        child.bound = child.bound.max(search.add_estimate(child.cost, bound));
        let is_of_use = child.bound < search.ceiling();
        Ok(is_of_use.then_some((child, Estimates { ranking: estimate, bound })))
    }

    /// Plays `action` in `child`, and then the forced moves. Tells whether that ends in a goal.
    #[inline(never)]
    fn play_out(
        &self,
        parent: &NodeOf<P>,
        action: P::Action,
        child: &mut NodeOf<P>,
    ) -> Result<bool, Stop> {
        let search = self.search;
        outlined::apply(search.puzzle(), &mut child.state, action);
        if search.is_dead_end(&child.state) {
            child.bound = INFINITE;
            return Ok(false);
        }
        child.cost = search.add(parent.cost, search.cost_to(&parent.state, action, &child.state));
        child.bound = child.bound.max(child.cost);
        play_forced_moves(search, child)
    }

    /// The estimate for `child`, given that for its parent.
    #[inline(always)]
    fn update(
        &self,
        heuristic: &dyn Heuristic<P>,
        parent: &NodeOf<P>,
        before: Cost,
        child: &NodeOf<P>,
    ) -> Cost {
        let puzzle = self.search.puzzle();
        match child.action {
            Some(action) if child.is_direct && before != INFINITE => {
                heuristic.update(puzzle, &parent.state, before, action, &child.state)
            }
            _ => heuristic.estimate(puzzle, &child.state),
        }
    }
}

/// Puts the `count` best entries first. They stay in the order of their places, so that their parents
/// are read in the order in which they lie in memory.
fn choose_in_order_of_place(
    ranked: &mut [(Cost, u32)],
    count: usize,
    lease: &mut Lease,
) -> Result<(), Stop> {
    if count == ranked.len() {
        return Ok(());
    }
    let mut copy = lease.filled((0, 0), ranked.len())?;
    copy.copy_from_slice(ranked);
    let (_, &mut first_left_out, _) = ranked.select_nth_unstable(count);
    // Whether an entry is chosen cannot be predicted, so no branch asks.
    let mut chosen = 0;
    for entry in copy {
        ranked[chosen] = entry;
        chosen += usize::from(entry < first_left_out);
    }
    ranked[count] = first_left_out;
    Ok(())
}

/// A copy of `parent`, in which `action` is yet to be played.
#[inline(always)]
fn child_of<S: State, A: Copy>(parent: &Node<S, A>, place: u32, action: A) -> Node<S, A> {
    Node { parent: place, action: Some(action), is_direct: true, ..parent.clone() }
}
