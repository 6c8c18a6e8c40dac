//! One thread's recursion.

use std::{mem::needs_drop, sync::atomic::Ordering::Relaxed};

use super::{
    Abort, DepthFirst, Descent,
    budgeted::Budgeted,
    listed::{Child, Listed},
    repeats::{Cycles, Repeats, Visit},
    split::Share,
};
use crate::{
    Cost, Guarantee, Heuristic, INFINITE, Lease, Meter, MoveFilter, Pruning, Puzzle, State, Stop,
    control::Stack,
    rules::{boxed::BoxedAction, has_no_cycles},
};

/// The move into a state, and the state before it if the two may be swapped. Unlike a
/// [`MoveFilter`], this is passed in registers.
pub(super) struct LastMove<'s, P: Puzzle> {
    last: Option<P::Action>,
    previous: Option<&'s P::State>,
}

impl<P: Puzzle> Clone for LastMove<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle> Copy for LastMove<'_, P> {}

/// The recursion unwinds, for the reason in [`Dive::end`].
pub(super) struct Ended;

/// [`Dive::descend`] with one heuristic.
pub(super) type Descend<'a, P> = dyn Fn(
        &mut Dive<P>,
        &<P as Puzzle>::State,
        Cost,
        Cost,
        Option<<P as Puzzle>::Action>,
        LastMove<P>,
    ) -> Result<(), Ended>
    + Sync
    + 'a;

pub(super) struct Dive<'a, 's, P: Puzzle> {
    setting: &'a DepthFirst<'a, P>,
    puzzle: &'a P,
    pruning: Pruning,
    threshold: Cost,
    /// Whether the nodes below the shared top of the tree need no check but the goal test, and leave out undos.
    is_plain: bool,
    /// A node is entered without checks if its parent's frame lies above this address. Unlike a count
    /// of levels, that costs no store.
    plain_floor: usize,
    /// The depth of the next node that is checked. Plain levels do not count.
    checked_depth: usize,
    repeats: Repeats<'a, P::State>,
    /// Present if children are listed before they are searched.
    listed: Option<Listed<'a, P>>,
    /// The automaton's state at the node that is entered next.
    sequence: u32,
    budgeted: Option<Budgeted<P::Action>>,
    share: &'a mut Share<'s>,
    stack: Stack,
    spares: Spares<P::State>,
    meter: Meter<'a>,
    /// The least by which a path and its estimate have passed the threshold.
    least_excess: Cost,
    /// A solution gathers its moves here, last first, while the recursion unwinds.
    end: Result<Vec<P::Action>, Abort>,
}

impl<'a, 's, P: Puzzle> Dive<'a, 's, P> {
    const IS_SMALL: bool = size_of::<P::State>() <= 32 && !needs_drop::<P::State>();
    /// With such states a call is much of a node's work, so one call searches two levels.
    const IS_TINY: bool = Self::IS_SMALL && size_of::<P::State>() <= 16;

    /// Searches all that lies below `state` within the `budget`: the threshold less the cost so far, in
    /// the heuristic's units. Counting down keeps every sum that could overflow off the usual path.
    ///
    /// This alone is compiled for each heuristic. The caller works out `undo`, where it is a constant.
    #[inline(never)]
    pub(super) fn descend<H: Heuristic<P>>(
        &mut self,
        heuristic: &H,
        state: &P::State,
        estimate: Cost,
        budget: Cost,
        undo: Option<P::Action>,
        came_by: LastMove<P>,
    ) -> Result<(), Ended> {
        self.level::<H, true>(heuristic, state, estimate, budget, undo, came_by)
    }

    /// One level of a call of [`descend`](Self::descend). The compiler inlines no recursion by itself.
    #[inline(always)]
    fn level<H: Heuristic<P>, const IS_FIRST: bool>(
        &mut self,
        heuristic: &H,
        state: &P::State,
        estimate: Cost,
        budget: Cost,
        undo: Option<P::Action>,
        came_by: LastMove<P>,
    ) -> Result<(), Ended> {
        let puzzle = self.puzzle;
        if (estimate == 0 || !heuristic.guarantee().is_admissible()) && puzzle.is_goal(state) {
            return self.end_with(Ok(Vec::new()));
        }
        self.count_expansion()?;
        let mut child = self.spares.take(state).or_else(|stop| self.stop(stop))?;
        self.filter(&came_by).with_undo(undo).try_for_each(
            puzzle,
            state,
            #[inline(always)]
            |action, is_forced| {
                let cost = self.count_move(self.cost(state, action))?;
                // A small child stays in registers, and most of it is worked out only if it is entered.
                let mut small = Self::IS_SMALL.then(|| state.clone());
                let next = small.as_mut().unwrap_or_else(|| {
                    child.clone_from(state);
                    &mut child
                });
                puzzle.apply(next, action);
                if self.pruning.is_dead_end(puzzle, next) {
                    return Ok(());
                }
                self.meter.poll_if_slow::<P::State>().or_else(|stop| self.stop(stop))?;
                let estimate = heuristic.update(puzzle, state, estimate, action, next);
                let cost = cost.saturating_mul(heuristic.properties().scale);
                let Some(left) = self.budget_after(budget, cost, estimate) else {
                    return Ok(());
                };
                if let Some(small) = small {
                    child = small;
                }
                let came_by =
                    LastMove { last: Some(action), previous: (!is_forced).then_some(state) };
                let undo = puzzle.undo(action);
                if std::ptr::from_ref(&child).addr() <= self.plain_floor {
                    self.descend_with_checks(&child, estimate, left, came_by)
                } else if const { IS_FIRST && Self::IS_TINY } {
                    self.level::<H, false>(heuristic, &child, estimate, left, undo, came_by)
                } else {
                    self.descend(heuristic, &child, estimate, left, undo, came_by)
                }
                .inspect_err(|_| self.note_move(action))
            },
        )?;
        self.spares.give_back(child);
        Ok(())
    }

    /// Like [`descend`](Self::descend), with all children estimated first.
    #[inline(never)]
    fn descend_listed(
        &mut self,
        state: &P::State,
        estimate: Cost,
        budget: Cost,
        filter: MoveFilter<P>,
    ) -> Result<(), Ended> {
        let (puzzle, guarantee) = (self.puzzle, self.setting.guarantee);
        if (estimate == 0 || !guarantee.is_admissible()) && puzzle.is_goal(state) {
            return self.end_with(Ok(Vec::new()));
        }
        self.count_expansion()?;
        let sequence = self.sequence;
        let listed = self.listed.as_mut().expect("only a dive that lists comes here");
        let places =
            listed.add(state, sequence, filter, &self.meter).or_else(|stop| self.stop(stop))?;
        let pathmax = (guarantee == Guarantee::Admissible)
            .then(|| self.listed().pathmax(state, places.start, budget));
        let is_cut =
            pathmax.flatten().is_some_and(|bound| self.budget_after(budget, 0, bound).is_none());
        let mut child = self.spares.take(state).or_else(|stop| self.stop(stop))?;
        for place in places.clone() {
            let Child { action, is_forced, sequence, cost, estimate } =
                self.listed().children[place];
            let cost = self.count_move(cost)?.saturating_mul(self.setting.scale);
            let left = (!is_cut).then(|| self.budget_after(budget, cost, estimate));
            let Some(budget) = left.flatten() else { continue };
            child.clone_from(state);
            puzzle.apply(&mut child, action);
            self.sequence = sequence;
            let came_by = LastMove { last: Some(action), previous: (!is_forced).then_some(state) };
            self.descend_with_checks(&child, estimate, budget, came_by)
                .inspect_err(|_| self.note_move(action))?;
        }
        self.spares.give_back(child);
        self.listed().children.truncate(places.start);
        Ok(())
    }

    #[inline(always)]
    fn filter<'w>(&self, came_by: &LastMove<'w, P>) -> MoveFilter<'w, P> {
        MoveFilter::after(self.puzzle, self.pruning, came_by.last).with_swaps(came_by.previous)
    }

    #[inline(always)]
    fn listed(&mut self) -> &mut Listed<'a, P> {
        self.listed.as_mut().expect("only a dive that lists asks")
    }

    /// Searches the top of the tree and the subtrees in `share`, in move order, to the first goal.
    #[inline(never)]
    pub(super) fn run(
        setting: &'a DepthFirst<'a, P>,
        threshold: Cost,
        most_nodes: Option<u64>,
        share: &'a mut Share<'s>,
    ) -> Result<Descent, Abort> {
        let &DepthFirst { search, heuristic, cycles, table, .. } = setting;
        let puzzle = search.puzzle();
        let repeats = Repeats::new(search, cycles, table);
        // An admissible estimate within the threshold keeps the cost limit by itself.
        let keeps_limit = heuristic.guarantee().is_admissible() || search.ceiling() == INFINITE;
        let sequences = setting.sequences.as_ref();
        let lists = sequences.is_some() || heuristic.properties().prefers_batches;
        let mut dive = Dive {
            setting,
            puzzle,
            pruning: search.pruning(),
            threshold,
            is_plain: keeps_limit
                && search.pruning().undo
                && !repeats.is_active()
                && most_nodes.is_none(),
            plain_floor: usize::MAX,
            checked_depth: 0,
            repeats,
            listed: lists.then(|| Listed::new(search, heuristic, sequences)),
            sequence: 0,
            budgeted: most_nodes.map(|nodes| Budgeted::new(search, nodes)),
            share,
            stack: Stack::here(size_of::<P::State>()),
            spares: Spares { states: Vec::new(), lease: search.lease() },
            meter: search.meter(),
            least_excess: INFINITE,
            end: Err(Abort::Overtaken),
        };
        let start = &puzzle.start();
        let estimate = heuristic.estimate(puzzle, start);
        match dive.descend_with_checks(
            start,
            estimate,
            threshold,
            LastMove { last: None, previous: None },
        ) {
            Ok(()) => Ok(Descent::Exhausted {
                excess: dive.least_excess,
                expanded: dive.meter.expanded(),
            }),
            Err(Ended) => dive.end.map(|mut actions| {
                actions.reverse();
                Descent::Solved(BoxedAction::list(&actions))
            }),
        }
    }

    /// Without an objective, this spares the hot loop the way to the search.
    #[inline(always)]
    fn cost(&self, state: &P::State, action: P::Action) -> Cost {
        match self.puzzle.objective() {
            Some(_) => self.setting.search.cost(state, action),
            None => self.puzzle.cost(state, action),
        }
    }

    /// What a move of this `cost`, in the heuristic's units, leaves of `budget`,
    /// if that covers `estimate`. Otherwise it notes the excess.
    #[inline(always)]
    fn budget_after(&mut self, budget: Cost, cost: Cost, estimate: Cost) -> Option<Cost> {
        let excess = match budget.checked_sub(cost) {
            Some(left) if estimate <= left => return Some(left),
            Some(left) => estimate - left,
            None => {
                std::hint::cold_path();
                (cost - budget).saturating_add(estimate).min(INFINITE - 1)
            }
        };
        if excess < self.least_excess {
            self.note_excess(excess, estimate);
        }
        None
    }

    /// Descends from `state` unless it is too dear, repeated, or another thread's.
    #[cold]
    fn descend_with_checks(
        &mut self,
        state: &P::State,
        estimate: Cost,
        budget: Cost,
        came_by: LastMove<P>,
    ) -> Result<(), Ended> {
        let depth = self.checked_depth;
        let cost = (self.threshold - budget) / self.setting.scale.max(1);
        if cost >= self.setting.search.ceiling() {
            return Ok(());
        }
        let came_by = match self.repeats.enter(state, depth, cost) {
            Ok(Visit::Skip) => return Ok(()),
            Ok(Visit::AsPath) => came_by,
            Ok(Visit::AsState) => LastMove { previous: None, ..came_by },
            Err(stop) => return self.stop(stop),
        };
        if let Some(budgeted) = &mut self.budgeted {
            let is_bound = self.setting.guarantee.is_admissible();
            let total = self.threshold - budget + estimate;
            let visit = (total, depth, came_by.last);
            match budgeted.enter(self.setting.search, state, is_bound, visit, &mut self.meter) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(abort) => return self.end_with(Err(abort)),
            }
        }
        if self.share.enter(depth) {
            let (floor, is_plain) =
                (self.plain_floor, self.is_plain && depth >= self.share.depth());
            self.checked_depth = depth + 1;
            let undo = self.pruning.undo_of(self.puzzle, came_by.last);
            self.with_stack(depth, |dive| {
                dive.plain_floor = if is_plain { dive.stack.half_way() } else { usize::MAX };
                match dive.listed {
                    None => (dive.setting.descend)(dive, state, estimate, budget, undo, came_by),
                    Some(_) => dive.descend_listed(state, estimate, budget, dive.filter(&came_by)),
                }
            })?;
            (self.plain_floor, self.checked_depth) = (floor, depth);
        }
        self.share.leave(depth);
        Ok(())
    }

    /// Runs `work`, on a larger stack if this one is full or is expected to fill.
    fn with_stack(
        &mut self,
        depth: usize,
        mut work: impl FnMut(&mut Self) -> Result<(), Ended> + Send,
    ) -> Result<(), Ended> {
        let (stack, setting) = (self.stack, self.setting);
        let is_deep = stack.is_half_full() || depth == 0 && setting.is_deep.load(Relaxed);
        if is_deep {
            setting.is_deep.store(true, Relaxed);
        }
        if is_deep && (stack.is_full() || depth == 0) {
            return self.on_larger_stack(&mut work);
        }
        work(self)
    }

    #[cold]
    fn on_larger_stack(
        &mut self,
        work: &mut (dyn FnMut(&mut Self) -> Result<(), Ended> + Send),
    ) -> Result<(), Ended> {
        let (stack, search) = (self.stack, self.setting.search);
        let result = stack.enlarged(search, |larger| {
            self.stack = larger;
            work(self)
        });
        self.stack = stack;
        result.or_else(|stop| self.stop(stop))?
    }

    #[inline(always)]
    fn count_expansion(&mut self) -> Result<(), Ended> {
        if self.meter.expand_unless_due() { Ok(()) } else { self.count_expansion_and_poll() }
    }

    #[cold]
    #[inline(never)]
    fn count_expansion_and_poll(&mut self) -> Result<(), Ended> {
        if self.share.is_overtaken() {
            return self.end_with(Err(Abort::Overtaken));
        }
        self.meter.expand().or_else(|stop| self.stop(stop))
    }

    /// Gives `cost` back, unless the check for cycles is too weak for it.
    #[inline(always)]
    fn count_move(&mut self, cost: Cost) -> Result<Cost, Ended> {
        self.meter.generate(1);
        let cycles = Cycles::with_move_of(cost);
        if cycles > self.setting.cycles && !has_no_cycles(self.puzzle, &self.puzzle.start()) {
            return self.end_with(Err(Abort::Needs(cycles)));
        }
        Ok(cost)
    }

    #[cold]
    fn end_with<T>(&mut self, end: Result<Vec<P::Action>, Abort>) -> Result<T, Ended> {
        self.end = end;
        Err(Ended)
    }

    #[cold]
    fn stop<T>(&mut self, stop: Stop) -> Result<T, Ended> {
        self.end_with(Err(Abort::Stopped(stop)))
    }

    #[cold]
    fn note_excess(&mut self, excess: Cost, estimate: Cost) {
        if estimate != INFINITE {
            self.least_excess = excess;
        }
    }

    #[cold]
    fn note_move(&mut self, action: P::Action) {
        if let Ok(actions) = &mut self.end {
            actions.push(action);
        }
    }
}

/// States that keep their allocations for later children.
struct Spares<S> {
    states: Vec<S>,
    lease: Lease,
}

impl<S: State> Spares<S> {
    #[inline(always)]
    fn take(&mut self, like: &S) -> Result<S, Stop> {
        if needs_drop::<S>() {
            if let Some(spare) = self.states.pop() {
                return Ok(spare);
            }
            self.lease.grow(like.heap_bytes())?;
        }
        Ok(like.clone())
    }

    #[inline(always)]
    fn give_back(&mut self, state: S) {
        if needs_drop::<S>() {
            self.states.push(state);
        }
    }
}
