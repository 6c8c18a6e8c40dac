//! The recursion, and how a nogood is put together from those of the level below.

use std::cmp::Reverse;

use super::{
    MAX_MOVES, Prover,
    states::{Child, States},
    store::{Nogood, Store, meet},
};
use crate::{
    Cost, Lease, Meter, Monitor, Stop,
    simd::{BitSet, ones, vectorized},
};

pub(super) struct Learner<'a, const W: usize> {
    monitor: &'a Monitor<'a>,
    lease: Lease,
    states: Box<dyn States + 'a>,
    /// The facts that each move uses.
    used: Vec<BitSet<W>>,
    /// The words of a set that have facts.
    words: usize,
    forced_moves: Cost,
    levels: Vec<Store<W>>,
    /// The chosen moves from the start.
    path: Vec<usize>,
    /// The children that wait, for each state of the path.
    children: Vec<Child>,
    /// The places of the nogoods of the level below that each state of the path is clear of.
    reasons: Vec<u32>,
    /// For each of those, the moves after which the state is still clear of it.
    refuted_moves: Vec<u64>,
}

/// The nogoods of a level that are looked at.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    All,
    Newest,
}

impl<const W: usize> Prover for Learner<'_, W> {
    fn decide(&mut self, cost: Cost) -> Result<(), Stop> {
        let Some(level) = cost.checked_sub(self.forced_moves).map(|it| it as usize) else {
            self.monitor.raise_lower_bound(self.forced_moves);
            return Ok(());
        };
        self.levels.resize_with(self.levels.len().max(level + 1), Store::default);
        self.states.restart();
        self.path.clear();
        self.children.clear();
        self.drop_reasons(0);
        if self.refute(0, level, &mut self.monitor.meter())? {
            self.monitor.raise_lower_bound(cost + 1);
            return Ok(());
        }
        self.states.report(&self.path);
        if self.monitor.ceiling() > cost { Err(self.states.fail()) } else { Ok(()) }
    }
}

impl<'a, const W: usize> Learner<'a, W> {
    pub(super) fn new(
        monitor: &'a Monitor<'a>,
        states: Box<dyn States + 'a>,
        used: &[Vec<u64>],
        facts: usize,
        forced_moves: Cost,
    ) -> Self {
        let set = |words: &Vec<u64>| BitSet(std::array::from_fn(|at| *words.get(at).unwrap_or(&0)));
        Self {
            monitor,
            lease: monitor.lease(),
            states,
            used: used.iter().map(set).collect(),
            words: facts.div_ceil(64),
            forced_moves,
            levels: Vec::new(),
            path: Vec::new(),
            children: Vec::new(),
            reasons: Vec::new(),
            refuted_moves: Vec::new(),
        }
    }

    /// Whether `state` has no solution of at most `level` chosen moves. If so, the newest nogood of that
    /// level shows it. If not, `path` is a solution.
    fn refute(&mut self, state: usize, level: usize, meter: &mut Meter) -> Result<bool, Stop> {
        if self.states.is_goal(state) {
            return Ok(false);
        }
        meter.expand()?;
        let (first_reason, first_child) = (self.reasons.len(), self.children.len());
        if level > 0 {
            let mut held = BitSet::EMPTY;
            self.states.facts(state, &mut held.0[..self.words]);
            let all_moves = u64::MAX.unbounded_shr((MAX_MOVES - self.used.len()) as u32);
            let mut open = all_moves & !self.find_reasons(level - 1, &held, Among::All);
            let first_state = self.expand(state, open, meter);
            // One child's nogood often refutes its siblings too.
            while self.children.len() > first_child {
                let child = self.children.pop().expect("one is left");
                if open >> child.last_move & 1 == 1 {
                    self.path.push(child.last_move);
                    if !self.refute(child.state, level - 1, meter)? {
                        return Ok(false);
                    }
                    self.path.pop();
                    open &= !self.find_reasons(level - 1, &held, Among::Newest);
                }
            }
            if open != 0 {
                return Err(self.states.fail());
            }
            if let Some(first) = first_state {
                self.states.truncate(first);
            }
        }
        self.learn(state, level, first_reason)?;
        self.drop_reasons(first_reason);
        Ok(true)
    }

    /// Pushes the children after `moves`, the best last. Gives the place of the first new state.
    fn expand(&mut self, state: usize, moves: u64, meter: &mut Meter) -> Option<usize> {
        let first = self.children.len();
        if moves != 0 {
            self.states.expand(state, moves, &mut self.children);
        }
        let children = &mut self.children[first..];
        meter.generate(children.len() as u64);
        let first_state = children.first()?.state;
        // The best child's nogood is the likeliest to serve for the others.
        if children.len() > 1 {
            children.iter_mut().for_each(|child| child.rank = self.states.rank(child.state));
            sort_best_last(children);
        }
        Some(first_state)
    }

    /// Adds the reasons of this `level` for the state with the `held` facts. Gives the moves that they
    /// refute.
    fn find_reasons(&mut self, level: usize, held: &BitSet<W>, among: Among) -> u64 {
        vectorized(
            #[inline(always)]
            || {
                let (store, first) = (&mut self.levels[level], self.reasons.len());
                if among == Among::All {
                    store.find(held, &mut self.reasons);
                } else if store.nogoods.last().is_some_and(|newest| !meet(&newest.facts, held)) {
                    self.reasons.push(store.nogoods.len() as u32 - 1);
                }
                let mut all = 0;
                for &place in &self.reasons[first..] {
                    let sources = store.nogoods[place as usize].sources & *held;
                    let mut refuted = 0;
                    for used in self.used.iter().rev() {
                        refuted = refuted << 1 | u64::from(!meet(used, &sources));
                    }
                    self.refuted_moves.push(refuted);
                    all |= refuted;
                }
                all
            },
        )
    }

    fn drop_reasons(&mut self, first: usize) {
        self.reasons.truncate(first);
        self.refuted_moves.truncate(first);
    }

    /// Stores a nogood for `state`, each of whose moves is refuted by a reason from the `first` on.
    fn learn(&mut self, state: usize, level: usize, first: usize) -> Result<(), Stop> {
        vectorized(
            #[inline(always)]
            || {
                let mut nogood = Nogood { facts: BitSet::EMPTY, sources: BitSet::EMPTY };
                if level > 0 {
                    nogood.facts = self.join_reasons(&self.levels[level - 1].nogoods, first);
                }
                let Nogood { facts, sources } = &mut nogood;
                self.states.complete(
                    state,
                    &mut facts.0[..self.words],
                    &mut sources.0[..self.words],
                );
                self.levels[level].add(nogood, self.words, &mut self.lease)
            },
        )
    }

    /// Chooses a reason for each move, and unites what they need. Any choice is sound. A nogood rules
    /// out the more states the fewer facts it has, above all of those that are gained early.
    #[inline(always)]
    fn join_reasons(&self, nogoods: &[Nogood<W>], first: usize) -> BitSet<W> {
        let (reasons, refuted_moves) = (&self.reasons[first..], &self.refuted_moves[first..]);
        let count = |last_move| refuted_moves.iter().map(|it| it >> last_move & 1).sum::<u64>();
        let mut order = [0; MAX_MOVES];
        let order = &mut order[..self.used.len()];
        for (last_move, key) in (0..).zip(&mut *order) {
            *key = count(last_move) * MAX_MOVES as u64 + last_move;
        }
        // The moves with the least choice go first, and the others make use of their facts.
        order.sort_unstable();

        let mut union = BitSet::EMPTY;
        for last_move in order.iter().map(|&key| key as usize % MAX_MOVES) {
            let (mut best, mut least) = (BitSet::EMPTY, usize::MAX);
            'reasons: for (reasons, refuted) in reasons.chunks(64).zip(refuted_moves.chunks(64)) {
                let fitting =
                    refuted.iter().rev().fold(0, |bits, it| bits << 1 | it >> last_move & 1);
                for reason in ones(fitting) {
                    let Nogood { facts, sources } = nogoods[reasons[reason] as usize];
                    let added = (facts | sources & self.used[last_move]).without(&union);
                    let price = price(&added);
                    if price < least {
                        (best, least) = (added, price);
                        if price == 0 {
                            break 'reasons;
                        }
                    }
                }
            }
            union.union_with(&best);
        }
        union
    }
}

/// What it costs to add these facts to a nogood: the lowest one decides, and then their number.
#[inline(always)]
fn price<const W: usize>(facts: &BitSet<W>) -> usize {
    let filled = (0..W).fold(0, |bits, word| bits | u128::from(facts.0[word] != 0) << word);
    if filled == 0 {
        return 0;
    }
    let word = filled.trailing_zeros() as usize % W;
    let lowest = 64 * word + facts.0[word].trailing_zeros() as usize;
    (64 * W - lowest) * 64 * W + facts.len()
}

// Not generic, so that the sort is compiled once.
fn sort_best_last(children: &mut [Child]) {
    children.sort_unstable_by_key(|child| Reverse((child.rank, child.last_move)));
}
