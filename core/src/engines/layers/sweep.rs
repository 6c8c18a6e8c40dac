//! One pass through the layers.

use super::{
    Layer,
    expand::{Expansion, play_forced_moves},
    history::History,
    incremental::Incremental,
    select::Candidates,
    stall::Stall,
    waiting::Waiting,
};
use crate::{
    Dominance, Heuristic, INFINITE, Packing, Puzzle, Search, Stop, rules::outlined, store::Trail,
};

/// Breadth-first search of the states that could beat the best solution, within a width or not.
pub(in crate::engines) struct Sweep<'a, P: Puzzle, K: Packing<P::State>> {
    search: &'a Search<'a, P>,
    packing: &'a K,
    ranking: &'a dyn Heuristic<P>,
    width: Option<usize>,
    layer: Layer<P>,
    previous: Layer<P>,
    /// Whether nothing was lost to the width, so that the layer still leads to a cheapest solution
    /// if there is one below the ceiling.
    is_complete: bool,
    history: History<'a, P, K>,
    waiting: Option<Waiting<'a, P>>,
    stall: Stall,
    depth: usize,
}

impl<'a, P: Puzzle, K: Packing<P::State>> Sweep<'a, P, K> {
    #[inline(never)]
    fn new(
        search: &'a Search<'a, P>,
        packing: &'a K,
        ranking: &'a dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Self {
        Self {
            search,
            packing,
            ranking,
            width,
            layer: Layer::new(search),
            previous: Layer::new(search),
            is_complete: true,
            history: History::new(search, packing),
            waiting: Waiting::new(search, ranking, width),
            stall: Stall::new(None),
            depth: 0,
        }
    }

    #[inline(never)]
    pub(in crate::engines) fn from_start(
        search: &'a Search<'a, P>,
        packing: &'a K,
        ranking: &'a dyn Heuristic<P>,
        width: Option<usize>,
    ) -> Result<Self, Stop> {
        let mut sweep = Self::new(search, packing, ranking, width);
        if let Some(root) = super::root(search)? {
            sweep.layer.nodes.push(root);
            sweep.history.add(&sweep.layer.nodes)?;
        }
        Ok(sweep)
    }

    pub(super) fn with_patience(self, patience: Option<usize>) -> Self {
        Self { stall: Stall::new(patience), ..self }
    }

    /// Moves the root along `chosen`, which must begin a solution and not end it.
    pub(super) fn after(
        mut self,
        chosen: &[P::Action],
        trail: &mut Trail<P::Action>,
    ) -> Result<Self, Stop> {
        let search = self.search;
        (self.is_complete, self.depth) = (false, chosen.len());
        self.history.give_up_proof();
        for &action in chosen {
            let root = &mut self.layer.nodes[0];
            root.cost = search.add(root.cost, search.outlined_cost(&root.state, action));
            root.number = trail.push(root.number, action)?;
            outlined::apply(search.puzzle(), &mut root.state, action);
            play_forced_moves(search, root)?;
            self.history.add(&self.layer.nodes)?;
        }
        Ok(self)
    }

    /// A beam that goes on from the `width` best nodes of this layer.
    pub(in crate::engines) fn narrowed(&self, width: usize) -> Result<Self, Stop> {
        let mut best = Candidates::with_room(self.search, self.len())?;
        best.extend(&self.layer.nodes)?;
        best.keep_best(self.ranking, width)?;
        let mut beam = Self::new(self.search, self.packing, self.ranking, Some(width));
        beam.layer = Layer::copied(self.search, &best.nodes)?;
        (beam.is_complete, beam.depth) = (false, self.depth);
        beam.history.give_up_proof();
        beam.history.add(&beam.layer.nodes)?;
        Ok(beam)
    }

    pub(in crate::engines) fn len(&self) -> usize {
        self.layer.nodes.len()
    }

    #[inline(never)]
    pub(in crate::engines) fn finish(mut self, trail: &mut Trail<P::Action>) -> Result<(), Stop> {
        let mut incremental = None;
        while match &mut incremental {
            None => self.advance(trail)?,
            Some(incremental) => self.advance_incrementally(incremental, trail)?,
        } {
            // A beam that has lost nothing is a breadth-first search, which does not wander.
            if self.is_complete || self.history.is_acyclic() {
                continue;
            }
            let (search, ranking, nodes) = (self.search, self.ranking, &self.layer.nodes[..]);
            let estimate = match &incremental {
                Some(incremental) => incremental.lowest_estimate(),
                None => ranking.estimate(search.puzzle(), &nodes[0].state),
            };
            if self.stall.note(estimate) {
                self.history.forget_older([&self.previous.nodes, nodes])?;
            } else if self.stall.is_too_long() {
                break;
            }
            if let Some(width) = self.width
                && incremental.is_none()
                && Incremental::suits(search, ranking)
            {
                incremental = Some(Incremental::new(search, ranking, width, nodes)?);
            }
        }
        Ok(())
    }

    /// Like [`advance`](Self::advance), for a beam that has nothing left to prove.
    fn advance_incrementally(
        &mut self,
        incremental: &mut Incremental<P>,
        trail: &mut Trail<P::Action>,
    ) -> Result<bool, Stop> {
        if self.search.is_decided() {
            return Ok(false);
        }
        self.search.note_depth(self.depth);
        self.previous = Layer::new(self.search);
        let mut next = incremental.next_layer(&self.layer.nodes, &mut self.history, trail)?;
        next.enter(trail)?;
        self.previous = std::mem::replace(&mut self.layer, next);
        self.depth += 1;
        Ok(self.len() > 0)
    }

    /// Moves on one layer. Tells whether there is more to search.
    pub(in crate::engines) fn advance(
        &mut self,
        trail: &mut Trail<P::Action>,
    ) -> Result<bool, Stop> {
        let search = self.search;
        if search.is_decided() {
            return Ok(false);
        }
        search.in_steps(|steps| {
            steps.take(self.len() as u64)?;
            self.next_layer(trail)
        })
    }

    fn next_layer(&mut self, trail: &mut Trail<P::Action>) -> Result<bool, Stop> {
        let search = self.search;
        search.note_depth(self.depth);
        let mut parts = self.expand(trail)?;
        self.previous = Layer::new(search);

        let ceiling = search.ceiling();
        let mut least_bound = ceiling;
        if let Some(waiting) = &mut self.waiting
            && !waiting.lets_pass(&parts)
        {
            self.is_complete &= !waiting.add(&parts, self.is_complete)?;
            parts = Vec::from_iter(waiting.take_first()?);
            least_bound = least_bound.min(waiting.least_bound());
        }
        let count = parts.iter().map(|part| part.nodes.len()).sum();
        let mut candidates = Candidates::with_room(search, count)?;
        for part in &parts {
            search.poll()?;
            self.history.for_each_new(&part.nodes, |node| {
                least_bound = least_bound.min(node.bound);
                if node.bound < ceiling { candidates.push(node) } else { Ok(()) }
            })?;
        }
        if self.is_complete {
            search.raise_lower_bound(least_bound);
        }
        if candidates.select(self.history.allows_dominance(), self.ranking, self.width)? {
            self.is_complete = false;
            self.history.give_up_proof();
        }
        // A small layer does not repay a dear test.
        let is_large = candidates.nodes.len() / 2 >= search.bound().properties().batch_size;
        if self.width.is_none() && ceiling != INFINITE && is_large {
            candidates.remove_refuted(ceiling)?;
        }

        let mut next = Layer::<P>::copied(search, &candidates.nodes)?;
        next.enter(trail)?;
        self.previous = std::mem::replace(&mut self.layer, next);
        self.history.add(&self.layer.nodes)?;
        self.depth += 1;
        let has_more = self.len() > 0 || self.waiting.as_ref().is_some_and(|it| !it.is_empty());
        if self.is_complete && !has_more {
            // The last nodes may have been refuted, whatever their bounds.
            search.raise_lower_bound(ceiling);
        }
        Ok(has_more)
    }

    fn expand(&self, trail: &Trail<P::Action>) -> Result<Vec<Layer<P>>, Stop> {
        let search = self.search;
        let ceiling = search.ceiling();
        let expansion = Expansion {
            search,
            grandparents: self.uses_swaps().then_some(&self.previous.nodes[..]),
            uses_undo: self.history.drops_all_repeats(),
            ceiling,
            is_bounded: self.is_complete || ceiling != INFINITE,
        };
        expansion.children(&self.layer.nodes, trail)
    }

    /// Whether moves that are better swapped may be left out.
    ///
    /// The other order begins with a sibling of the state, which a beam may have dropped, and
    /// which may have been merged with a state that leaves out other moves. Under the law of
    /// [`Dominance::keeps_swaps`], the state that replaces the sibling finishes that order; and if
    /// it leaves that move out too, the same holds for a later move in the fixed order, which ends.
    fn uses_swaps(&self) -> bool {
        let puzzle = self.search.puzzle();
        self.is_complete
            && puzzle.is_acyclic()
            && self.waiting.is_none()
            && puzzle.resources().is_none()
            && self
                .search
                .pruning()
                .dominance_of(puzzle)
                .is_some_and(|dominance| dominance.keeps_swaps())
    }
}
